"""Measures what tells a sheet of directions: rows that mirror each other, and cells that belong together."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect
from core.compositor.cutout import cut_out
from core.model.document import Document
from core.model.grid import Grid

_MIRROR_SHARE = 0.7  # a flipped cell must differ from the other row by less than this share of what it did unflipped
_MOST_DIFFERENT = 0.25  # and by less than this share of its own weight
_MOST_COLUMNS = 13
_SHRUNK_SIDE = 48

Cell = NDArray[np.int32]


class SheetCells:
    """The cells of a grid. Each is read when it is first needed."""

    def __init__(self, document: Document, grid: Grid) -> None:
        self._document, self.grid = document, grid
        self.shape = grid.counts(document.sheet.size)
        self._cells: dict[tuple[int, int], Cell] = {}

    @cached_property
    def filled(self) -> NDArray[np.bool_]:
        """By row and column."""
        return np.array([[self._cell(r, c).any() for c in range(self.shape.w)] for r in range(self.shape.h)])

    def mirror(self, first: int, second: int, columns: Sequence[int] = ()) -> bool:
        """Whether one row shows the other's figure facing the other way. The steps may be in another order."""
        columns = columns or range(min(self.shape.w, _MOST_COLUMNS))
        ours, theirs = ([cell for c in columns if (cell := self._cell(row, c)).any()] for row in (first, second))
        if not ours or not theirs:
            return False
        others = np.array([np.roll(cell, shift, 1) for cell in theirs for shift in (-1, 0, 1)])
        ours = ours[:: -(-len(ours) // 3)]
        flipped, plain = (sum(_least_difference(cell[:, ::way], others) for cell in ours) for way in (-1, 1))
        return flipped < _MIRROR_SHARE * plain and flipped < _MOST_DIFFERENT * sum(int(cell.sum()) for cell in ours)

    def difference(self, row: int, first: int, second: int) -> int:
        """Between two cells of a row."""
        return _least_difference(self._cell(row, first), self._cell(row, second)[None])

    def colour_change(self, rows: range, first: int, second: int) -> float:
        """How far the colours of two columns differ, from 0 to 1. A figure that only moves keeps its colours."""
        ours, theirs = (sum(_colour_counts(self._cell(row, column)) for row in rows) for column in (first, second))
        return float(np.abs(ours - theirs).sum() / max(1, np.sum(ours + theirs)))

    def _cell(self, row: int, column: int) -> Cell:
        """With its colours multiplied by their alpha. A large one is shrunk, by as much from the left as the right."""
        if (row, column) not in self._cells:
            size, (w, h) = self._document.sheet.size, self.grid.cell
            pixels = cut_out(self._document, Rect(self.grid.lefts(size)[column], self.grid.tops(size)[row], w, h)).keyed
            by = max(1, min(w, h) // _SHRUNK_SIDE)
            cell = pixels[: h - h % by, w % by // 2 :][:, : w - w % by].astype(np.int32)
            cell[..., :3] = cell[..., :3] * cell[..., 3:] // 255
            self._cells[row, column] = cell.reshape(h // by, by, w // by, by, 4).sum((1, 3), np.int32)
        return self._cells[row, column]


def _colour_counts(cell: Cell) -> NDArray[np.int64]:
    """Of its pixels, in 16 levels to a channel."""
    shown = cell[cell[..., 3] > 0]
    return np.bincount((shown[:, :3] * 15 // shown[:, 3:]) @ (256, 16, 1), minlength=16**3)


def _least_difference(cell: Cell, others: Cell) -> int:
    return int(np.abs(others - cell).sum((1, 2, 3)).min())
