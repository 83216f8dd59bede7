"""Ordered dither and patterns. Both are laid out from each frame's pivot, so they hold still as frames play."""

from enum import Enum
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import ORIGIN, Point, Rect
from core.imaging.pixels import Bits
from core.model.document import Document
from core.model.frame_index import index_of

DITHER_STEPS = 128  # from one ink to the next


class Pattern(Enum):
    SOLID = "Solid"
    DENSE = "Dots 75%"
    CHECKER = "Checker 50%"
    SPARSE = "Dots 25%"
    FAINT = "Dots 12%"
    ROWS = "Rows"
    COLUMNS = "Columns"
    DIAGONAL = "Diagonal"

    @property
    def tile(self) -> Bits:
        """The pixels that it paints, in one repeat."""
        return _pattern_tiles()[self]


@cache
def _pattern_tiles() -> dict[Pattern, Bits]:
    ranks, (y, x) = _bayer_ranks(4), np.indices((4, 4))
    dots = {Pattern.SOLID: 16, Pattern.DENSE: 12, Pattern.CHECKER: 8, Pattern.SPARSE: 4, Pattern.FAINT: 2}
    lines = {Pattern.ROWS: y % 2 == 0, Pattern.COLUMNS: x % 2 == 0, Pattern.DIAGONAL: (x + y) % 4 == 0}
    return {pattern: ranks < count for pattern, count in dots.items()} | lines


def _bayer_ranks(side: int) -> NDArray[np.int32]:
    if side == 1:
        return np.zeros((1, 1), np.int32)
    quarter = 4 * _bayer_ranks(side // 2)
    return np.block([[quarter, quarter + 2], [quarter + 3, quarter + 1]])


@cache
def bayer_thresholds(side: int) -> NDArray[np.int32]:
    """Bayer's matrix, spread evenly between 0 and `DITHER_STEPS`."""
    return (2 * _bayer_ranks(side) + 1) * DITHER_STEPS // (2 * side * side)


def repeated_over(document: Document, rect: Rect, tile: NDArray[Any]) -> NDArray[Any]:
    """`tile`, repeated over `rect` from the pivot of each frame there, and elsewhere from the sheet's corner."""

    def repeated(part: Rect, anchor: Point) -> NDArray[Any]:
        rows = tile.take((np.arange(part.y, part.bottom) - anchor.y) % tile.shape[0], 0)
        return np.asarray(rows.take((np.arange(part.x, part.right) - anchor.x) % tile.shape[1], 1))

    values = repeated(rect, ORIGIN)
    for frame in index_of(document.frames).touching(rect):
        part, pivot = frame.rect.intersection(rect), frame.rect.moved(*frame.pivot).origin
        values[part.within(rect).slices] = repeated(part, pivot)
    return values
