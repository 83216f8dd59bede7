"""Finds the background colour of a sheet that has no transparency."""

import numpy as np

from core.compositor.cutout import cut_out
from core.document import Document
from core.pixels import as_words
from core.sheet import Sheet
from core.transparency import Key


def guess_key(sheet: Sheet) -> Key | None:
    """None if the sheet has transparency of its own or no evident background."""
    rgba = cut_out(Document(sheet)).stored
    if rgba[..., 3].min() < 255:
        return None
    words = as_words(rgba)
    border = np.concatenate([words[0], words[-1], words[:, 0], words[:, -1]])
    colours, counts = np.unique(border, return_counts=True)
    red, green, blue, _ = int(colours[counts.argmax()]).to_bytes(4, "little")
    return Key.of((red, green, blue)) if counts.max() > len(border) / 2 else None
