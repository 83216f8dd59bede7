"""Turns cuts along both axes into a grid, by deciding how much of each pitch is cell and how much is spacing."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy as np

from core.analysis.slicing.axis_cuts import AxisCuts, folded, roundness
from core.analysis.slicing.axis_profile import AxisProfile
from core.analysis.slicing.sheet_ink import SheetInk
from core.base.geometry import Point, Size
from core.imaging.pixels import Words
from core.model.grid import Grid

_WIDEST_GUTTER = 64
_KEPT = 12


class AxisLayout(NamedTuple):
    """A grid along one axis."""

    score: float
    offset: int
    cell: int
    spacing: int


def axis_layouts(profile: AxisProfile, cuts: AxisCuts) -> list[AxisLayout]:
    """The likeliest ways to place cells between the cuts without losing ink."""
    length, pitch, phase = profile.length, cuts.pitch, cuts.phase
    before, after = _blank_margins(profile, cuts)
    if pitch == length:
        margins = range(min(before, after) + 1)[: _WIDEST_GUTTER // 2]
        return [AxisLayout(-1.5 * (margin > 0), margin, length - 2 * margin, 0) for margin in margins]
    layouts = []
    grid_lines = np.flatnonzero(folded(profile.lines, pitch, phase)).tolist()
    # The cell starts `lead` after its cut and ends `trail` before the next. One may be negative, but not their sum.
    for lead in range(max(-after, -phase), before + 1):
        for trail in range(max(-before, -lead), min(after, _WIDEST_GUTTER - lead) + 1):
            offset, spacing = phase + lead, lead + trail
            far = (length - offset + spacing) % pitch
            if spacing < pitch and (far == offset or offset in (0, spacing) or spacing == 0):
                score = 3.0 * (far == offset) + (offset == 0) + (offset in (0, spacing)) + (spacing == 0)
                score += 2.5 * bool(grid_lines and all((line - lead) % pitch >= pitch - spacing for line in grid_lines))
                score += ((lead, trail) == (before, after)) + 2 * roundness(pitch - spacing)
                layouts.append(AxisLayout(score, offset, pitch - spacing, spacing))
    layouts.sort(key=lambda layout: (-layout.score, layout.spacing, abs(layout.offset - phase)))
    return layouts[:_KEPT] or [AxisLayout(0, phase, pitch, 0)]


def grid_of(across: list[AxisLayout], down: list[AxisLayout]) -> Grid:
    """The best pair of layouts, favouring square cells and the same margin and spacing both ways."""

    def score(pair: tuple[AxisLayout, AxisLayout]) -> float:
        x, y = pair
        return x.score + y.score + 2 * (x.cell == y.cell) + 2 * (x.offset == y.offset) + (x.spacing == y.spacing)

    x, y = max(product(across, down), key=score)
    return Grid(Size(x.cell, y.cell), Point(x.offset, y.offset), Point(x.spacing, y.spacing))


def without_extrusion(grid: Grid, picture: SheetInk) -> Grid:
    """The grid less the edge pixels that a packer has repeated round each cell, if it has."""
    (w, h), size, ink = grid.cell, picture.size, picture.ink
    if grid != Grid(grid.cell) or grid.cell == size or size.w % w or size.h % h:
        return grid
    if not any(rim.any() for rim in (ink[::h], ink[h - 1 :: h], ink[:, ::w], ink[:, w - 1 :: w])):
        return grid  # a blank margin repeats too, but is part of the cell
    for by in (1, 2):
        cell = Size(w - 2 * by, h - 2 * by)
        rounder = min(cell) > 0 and min(map(roundness, cell)) > max(roundness(w), roundness(h))
        if rounder and _repeats_edges(picture, w, by) and _repeats_edges(picture.transposed(), h, by):
            return Grid(cell, Point(by, by), Point(2 * by, 2 * by))
    return grid


def _repeats_edges(picture: SheetInk, pitch: int, by: int) -> bool:
    def columns(at: int) -> Words:
        return picture.words[:, at::pitch] * picture.ink[:, at::pitch]

    def repeated(places: Iterable[int]) -> bool:
        return all(np.array_equal(columns(at), columns(at + 1)) for at in places)

    # Enlarged art repeats all its columns, not only those at the edges.
    return repeated((*range(by), *range(pitch - by - 1, pitch - 1))) and not repeated(range(0, pitch - 1, by + 1))


def _blank_margins(profile: AxisProfile, cuts: AxisCuts) -> tuple[int, int]:
    """How many columns every cell has blank after its first cut, and before its last."""
    inked = np.flatnonzero(folded(profile.mass, cuts.pitch, cuts.phase))
    return min(int(inked[0]), _WIDEST_GUTTER), min(cuts.pitch - 1 - int(inked[-1]), _WIDEST_GUTTER)
