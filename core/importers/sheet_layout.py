"""Places frames on a new sheet, for a source that is not one upright sheet."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from core.base.geometry import Rect, Size
from core.base.limits import MAX_PIXELS, MAX_SIDE, check_area, check_frame_count, check_size
from core.imaging.pixels import Pixels
from core.model.animation import Animation, Frame
from core.model.document import Document
from core.model.grid import Grid
from core.model.sheet import Sheet

_ROOMY_WIDTH = 1024  # a row this short is never wrapped
_MOST_WASTE = 3  # times the frames' own area that a row for each animation may take


class SheetLayout:
    """Where each frame goes. Each animation starts a row, unless that would leave most of the sheet empty."""

    def __init__(self, sizes: Sequence[Size], animations: Iterable[Animation] = ()) -> None:
        """Steps name frames by their position in `sizes`."""
        check_frame_count(len(sizes))
        for size in set(sizes):
            check_size(*size)
        area = sum(w * h for w, h in sizes)
        check_area(area)
        widest, side = max(w for w, _ in sizes), math.isqrt(area)
        rows = _rows(len(sizes), animations)
        self.rects = _shelves(sizes, rows, min(max(widest, 2 * side, _ROOMY_WIDTH), MAX_SIDE))
        size = Rect.around(self.rects).size
        if size.w * size.h > min(max(_MOST_WASTE * area, _ROOMY_WIDTH**2), MAX_PIXELS) or size.h > MAX_SIDE:
            tallest_first = sorted((number for row in rows for number in row), key=lambda number: -sizes[number].h)
            self.rects = _shelves(sizes, [tallest_first], max(widest, side))
        self.size = Rect.around(self.rects).size
        self.grid = Grid(sizes[0]) if len(set(sizes)) == 1 else None
        check_size(*self.size)

    def blank(self, index: int | None = None) -> Pixels:
        """A plane to copy the frames into: of this palette index, or else of clear RGBA."""
        shape = self.size.h, self.size.w
        return np.zeros((*shape, 4), np.uint8) if index is None else np.full(shape, index, np.uint8)

    def document(self, sheet: Sheet, animations: Iterable[Animation], frames: Sequence[Frame] = ()) -> Document:
        """`frames` are moved to their places. Without them, the frames are plain ones."""
        if frames:
            placed = [frame.but(rect=rect) for frame, rect in zip(frames, self.rects, strict=True)]
        else:
            placed = [Frame.standing(id, rect) for id, rect in enumerate(self.rects)]
        return Document(sheet, frames={f.id: f for f in placed}, animations=tuple(animations), grid=self.grid)


def _rows(count: int, animations: Iterable[Animation]) -> list[list[int]]:
    """Frames that no animation of several frames shows share the last row."""
    left = dict.fromkeys(range(count), True)
    runs = (animation.steps for animation in animations if len(animation.steps) > 1)
    rows = [[step.frame for step in steps if left.pop(step.frame, False)] for steps in runs]
    return [row for row in (*rows, list(left)) if row]


def _shelves(sizes: Sequence[Size], rows: list[list[int]], width: int) -> list[Rect]:
    rects = [Rect(0, 0, 0, 0)] * len(sizes)
    bottom = 0
    for row in rows:
        x, y = 0, bottom
        for number in row:
            w, h = sizes[number]
            if x + w > width:
                x, y = 0, bottom
            rects[number] = Rect(x, y, w, h)
            x, bottom = x + w, max(bottom, y + h)
    return rects
