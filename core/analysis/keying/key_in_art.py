"""Tells whether a key is likely to be clearing parts of the figures, such as their eyes."""

import numpy as np

from core.compositor.cutout import cut_out
from core.model.document import Document
from core.model.transparency import Key

_DARK, _LIGHT = 32, 224
_MOST_FRAMES, _LARGEST_FRAME = 64, 2**22


def key_clears_art(document: Document) -> bool:
    """Whether a black or white key clears pixels inside a figure. Other key colours there are taken to be gaps."""
    key, frames = document.transparency, list(document.frames.values())
    if not isinstance(key, Key) or key.outside_only:
        return False
    outside_only_key = document.but(transparency=key.but(outside_only=True))
    for frame in frames[:: len(frames) // _MOST_FRAMES + 1]:
        if frame.rect.w * frame.rect.h <= _LARGEST_FRAME:
            cutout = cut_out(document, frame.rect)
            colours = cutout.stored[..., :3]
            suspect = cutout.cleared & ((colours.max(2) < _DARK) | (colours.min(2) > _LIGHT))
            if suspect.any() and np.any(suspect & cut_out(outside_only_key, frame.rect).ink):
                return True
    return False
