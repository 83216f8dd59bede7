"""Pictures as indices into one palette: the sheet's own, in its order, wherever that holds their colours."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.exporters.frames.bitmap import Bitmap
from core.imaging.palettes import palette_indices
from core.imaging.pixels import Bits, Pixels, Rgba, Words, as_rgba, as_words, distinct_colours
from core.model.document import Document

PALETTE_SIZE = 256


class TooManyColours(UserError):
    def __init__(self, count: int) -> None:
        super().__init__(
            f"8-bit pixels cannot hold this art's {count:,} colours and a clear one; "
            "choose a greater depth, or reduce the colours to 255"
        )


class Indexed(NamedTuple):
    pictures: list[Pixels]  # meaningless where nothing is drawn
    palette: list[Rgba]
    used: set[int]
    own: bool  # it is the sheet's palette; if not, entry 0 is spare


def indexed(document: Document, bitmaps: Sequence[Bitmap], drawn: Sequence[Bits]) -> Indexed:
    pairs = list(zip(bitmaps, drawn, strict=True))
    if (palette := document.sheet.palette) is not None:
        stored = [
            bitmap.indices
            for bitmap, shown in pairs
            if bitmap.indices is not None and indices_hold(document, bitmap, shown)
        ]
        if len(stored) == len(bitmaps):
            used = colours_among(each[shown].astype(np.uint32) for each, shown in zip(stored, drawn, strict=True))
            padding: list[Rgba] = [(0, 0, 0, 255)] * (int(used.max(initial=0)) + 1 - len(palette))
            return Indexed(stored, [*palette, *padding], set(used.tolist()), own=True)
    colours = colours_among(as_words(bitmap.colours)[shown] for bitmap, shown in pairs)
    if len(colours) >= PALETTE_SIZE:
        raise TooManyColours(len(colours))
    pictures = [palette_indices(as_words(bitmap.colours), colours) + np.uint8(1) for bitmap in bitmaps]
    entries: list[Rgba] = [(0, 0, 0, 0), *map(tuple, as_rgba(colours).tolist())]
    return Indexed(pictures, entries, set(range(1, len(entries))), own=False)


def indices_hold(document: Document, bitmap: Bitmap, drawn: Bits) -> bool:
    """Whether its indices give its colours, which they do not where layers blend."""
    assert bitmap.indices is not None
    return not ((as_words(document.sheet.colours_of(bitmap.indices)) != as_words(bitmap.colours)) & drawn).any()


def colours_among(pictures: Iterable[Words]) -> Words:
    return distinct_colours(np.concatenate([distinct_colours(words) for words in pictures]))
