"""One way to cut a sheet, before it is applied to a document."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.base.geometry import Point, Rect, Size
from core.base.limits import check_frame_count
from core.imaging.pixels import Bits
from core.model.grid import Grid

CAPTION = "caption"  # the name of such a frame


class CutFrame(NamedTuple):
    rect: Rect
    pivot: Point


@dataclass(frozen=True)
class Cut:
    rows: list[list[CutFrame]]  # in reading order; each is one animation
    grid: Grid | None = None
    captions: frozenset[Rect] = frozenset()  # pieces that become frames but not steps

    @property
    def rects(self) -> list[Rect]:
        return [piece.rect for row in self.rows for piece in row]

    @property
    def playing(self) -> list[Rect]:
        return [rect for rect in self.rects if rect not in self.captions] if self.captions else self.rects


class Suggestion(NamedTuple):
    """A cut that the detector offers."""

    grid: Grid | None  # None for islands
    rects: list[Rect]  # of the frames that play
    score: float = -math.inf
    cut: Cut | None = None  # if it is known: the pivots of islands are slow to find

    @property
    def title(self) -> str:
        if self.grid is None:
            return "Islands"
        return "Whole" if len(self.rects) == 1 else f"{self.grid.cell.w}×{self.grid.cell.h}"


def whole_cut(size: Size) -> Cut:
    return Cut([[CutFrame(Rect(0, 0, *size), Point(size.w // 2, size.h))]], Grid(size))


def grid_cut(ink: Bits, grid: Grid) -> Cut:
    """The cells that hold ink, or all of a blank sheet's. Those at the edge keep their full size and hang over it."""
    size = Size(ink.shape[1], ink.shape[0])
    (w, h), lefts, tops = grid.cell, grid.lefts(size), grid.tops(size)
    filled = _any_in_bands(np.ascontiguousarray(_any_in_bands(ink, tops, h).T), lefts, w).T
    if not filled.any() and not ink.any():
        filled = ~filled
    check_frame_count(int(np.count_nonzero(filled)))
    pivot = Point(w // 2, h)
    rows = [
        [CutFrame(Rect(lefts[column], top, w, h), pivot) for column in np.flatnonzero(columns).tolist()]
        for top, columns in zip(tops, filled, strict=True)
    ]
    if np.count_nonzero(filled.any(0)) == 1:
        rows = [[piece for row in rows for piece in row]]
    return Cut([row for row in rows if row], grid)


def _any_in_bands(bits: Bits, starts: range, length: int) -> Bits:
    bands = np.zeros((len(starts), bits.shape[1]), bool)
    for band, start in zip(bands, starts, strict=True):
        bits[max(start, 0) : max(start + length, 0)].any(0, out=band)
    return bands
