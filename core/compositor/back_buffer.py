"""A buffer that remembers what it shows, and so redraws only what changed."""

from dataclasses import dataclass

import numpy as np

from core.base.geometry import Rect
from core.compositor.bank import TILE
from core.compositor.buffers import new_buffer
from core.compositor.draw import Batch, all_cells, draw_batch, load_kernels
from core.compositor.thread_pool import THREADS
from core.imaging.pixels import Bits, Words


@dataclass(frozen=True, eq=False)
class Composition:
    """All that decides a picture."""

    background: Words  # never written to; another object counts as another background
    batch: Batch
    clips: tuple[Rect, ...] = ()

    def cells_changed_since(self, old: "Composition | None") -> Bits:
        """Cells outside which the two pictures are known to be equal."""
        height, width = self.background.shape
        if old and old.background is self.background and (old.batch.bank, old.clips) == (self.batch.bank, self.clips):
            cells = all_cells(height, width, False)
            if load_kernels().mark_changes(self.batch.boxes, old.batch.boxes, self.batch.bank.table, cells):
                return cells
        return all_cells(height, width)


def cell_runs(cells: Bits) -> list[Rect]:
    """The flagged cells in pixels, as a rectangle for each run in a row."""
    rows, edges = np.nonzero(np.diff(cells, prepend=False, append=False))
    runs = zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True)
    return [Rect(left * TILE, row * TILE, (right - left) * TILE, TILE) for row, left, right in runs]


class BackBuffer:
    def __init__(self, threads: int = THREADS, words: Words | None = None) -> None:
        self.words: Words = np.empty((0, 0), np.uint32) if words is None else words
        self.shown: Composition | None = None
        self.redrawn = all_cells(0, 0)  # by the last `show`
        self._threads = threads

    def show(self, composition: Composition) -> Words:
        if self.words.shape != composition.background.shape:
            self.words = new_buffer(*composition.background.shape)
        self.redrawn = dirty = composition.cells_changed_since(self.shown)
        if np.count_nonzero(dirty):
            draw_batch(self.words, composition.batch, composition.background, composition.clips, dirty, self._threads)
        self.shown = composition
        return self.words
