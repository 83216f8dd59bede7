"""Finds the ground that the opaque frames of an animation, a sequence or a video share."""

from collections.abc import Iterable

import numpy as np

from core.analysis.keying.detect import guess_key, is_usual_key
from core.analysis.slicing.islands import find_islands
from core.analysis.slicing.sheet_colours import SheetColours, ink_of
from core.imaging.pixels import Bits, word_of
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import Key

_SIDE = 256  # frames are reduced to about this, to find their figures
_SURROUNDED = 0.8  # the share of the frames' borders that is ground; a figure may stand on the bottom edge
_SMALLEST_FIGURE = 0.02  # of its frame


def guess_frames_key(sample: Iterable[Sheet], lossy: bool = False) -> Key | None:
    """None unless one ground lies round a figure throughout. A scene's sky or a tile's base colour is no ground."""
    frames = []
    for frame in sample:
        if not SheetColours.of(Document(frame)).opaque:
            return None
        frames.append(frame)
    key = next(filter(None, (guess_key(frame, lossy) for frame in frames)), None)
    if key is None or len(key.ranges) > 1:
        return None
    inks = [ink_of(Document(frame, key)) for frame in frames]
    if any(low == high and is_usual_key(int(word_of(low))) for low, high in key.ranges):
        return key
    clear = np.median([1 - np.concatenate([ink[0], ink[-1], ink[:, 0], ink[:, -1]]).mean() for ink in inks])
    letterboxed = sum(map(_is_rectangle, inks)) > len(inks) / 2
    return key if clear >= _SURROUNDED and not letterboxed and any(map(_has_figure, inks)) else None


def _is_rectangle(ink: Bits) -> bool:
    """Whether the ink is a picture in a plain frame."""
    box = np.count_nonzero(ink.any(0)) * np.count_nonzero(ink.any(1))
    return bool(np.count_nonzero(ink) > 0.97 * box > 0.5 * ink.size)


def _has_figure(ink: Bits) -> bool:
    """Whether much of the ink is in one piece, unlike a tile's specks and ripples."""
    step = max(ink.shape) // _SIDE + 1
    if not (ink := ink[::step, ::step]).any():
        return False
    areas = find_islands(ink).areas
    return bool(areas.max() >= max(_SMALLEST_FIGURE * ink.size / step, 0.35 * areas.sum()))
