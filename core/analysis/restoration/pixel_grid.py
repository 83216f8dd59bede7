"""Finds the grid of enlarged pixels that some pictures of one size share."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.restoration.axis import Axis, Lines, best_fitting
from core.analysis.restoration.ground import Ground
from core.analysis.restoration.lattice import (
    exact_lattice,
)
from core.imaging.pixels import Pixels, as_words

_FEWEST_CELLS = 8
_MOST_MISFIT, _MOST_LOOSE_MISFIT = 0.17, 0.55


@dataclass(frozen=True)
class PixelGrid:
    rows: Axis
    columns: Axis
    exact: bool = False  # each cell is of one colour

    @property
    def scale(self) -> tuple[float, float]:
        """Across and down."""
        return self.columns.lattice.scale, self.rows.lattice.scale


def exact_grid(pictures: Sequence[Pixels]) -> PixelGrid | None:
    """The grid of pictures that were enlarged by repeating pixels, and have not been damaged since."""
    sample = as_words(pictures[0])[:: len(pictures[0]) // 16 + 1]
    if (sample[:, 1:] != sample[:, :-1]).any(0).sum() > 0.75 * sample.shape[
        1
    ]:  # too many borders, as in nearly all pictures
        return None
    lattices, evidence = [], 0.0
    for words in ([as_words(each) for each in pictures], [as_words(each).T for each in pictures]):
        changes = np.flatnonzero(np.any([(each[1:] != each[:-1]).any(1) for each in words], 0)) + 1
        if (lattice := exact_lattice(changes, len(words[0]))) is None:
            return None
        lattices.append(lattice)
        evidence += (len(changes) - 2) * np.log(min(lattice.scale, 4))
    rows, columns = lattices
    return PixelGrid(Axis(rows), Axis(columns), exact=True) if evidence > 12 else None


def find_grid(pictures: Sequence[Pixels], ground: Ground | None, scale: tuple[float, float] | None) -> PixelGrid | None:
    """None if there is no evident grid. With a `scale`, across and down, there is always one."""
    across = Lines(pictures, ground, False, None)
    columns = across.axis_at(scale[0]) if scale else across.best_axis()
    if columns is None or (not scale and columns.misfit > 0.85):
        return None
    down = Lines(pictures, ground, True, columns)
    if scale:
        return PixelGrid(down.axis_at(scale[1]), columns)
    rows = down.best_axis()
    if rows is None or not _alike(rows, columns):  # pixels are mostly square, so the surer axis may correct the other
        if rows and rows.misfit < columns.misfit:
            columns = best_fitting(columns, across.best_axis(rows.lattice.scale))
        else:
            rows = best_fitting(rows, down.best_axis(columns.lattice.scale))
    if rows is None or columns is None or not (across.supports(columns) and down.supports(rows)):
        return None
    if min(rows.lattice.count, columns.lattice.count) < _FEWEST_CELLS:
        return None
    grid, doubt = PixelGrid(rows, columns), (rows.doubt * columns.doubt) ** 0.5
    if not _alike(rows, columns):
        plausible = 0.3 < rows.lattice.scale / columns.lattice.scale < 3.3
        return grid if plausible and max(rows.doubt, columns.doubt) < _MOST_MISFIT else None
    if doubt < _MOST_MISFIT:
        return grid
    # Wobbly pixels, as image generators draw them, fit loosely. Only many large ones in a row rule out chance.
    many = across.shows_most_borders(columns.lattice) and down.shows_most_borders(rows.lattice)
    return grid if many and rows.lattice.scale > 5 and doubt < _MOST_LOOSE_MISFIT else None


def _alike(first: Axis, second: Axis) -> bool:
    return abs(first.lattice.scale / second.lattice.scale - 1) < 0.08
