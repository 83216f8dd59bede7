"""Turns a pair of combs into a grid, by deciding how much of each pitch is cell and how much is spacing."""

from itertools import product
from typing import NamedTuple

import numpy as np

from core.analysis.slicing.grid_candidates import AxisCuts, folded, roundness
from core.analysis.slicing.picture import SheetInk
from core.analysis.slicing.profile import Profile
from core.base.geometry import Point, Size
from core.imaging.pixels import Words
from core.model.grid import Grid

_WIDEST_GUTTER = 64
_KEPT = 12


class Span(NamedTuple):
    """One side of a grid."""

    merit: float
    offset: int
    cell: int
    spacing: int


def spans_of(profile: Profile, comb: AxisCuts) -> list[Span]:
    """The likeliest ways to place cells between the cuts without losing ink."""
    length, pitch, phase = profile.length, comb.pitch, comb.phase
    before, after = _room(profile, comb)
    if pitch == length:
        margins = range(min(before, after) + 1)
        return [Span(-1.5 * (margin > 0), margin, length - 2 * margin, 0) for margin in margins[: _WIDEST_GUTTER // 2]]
    spans = []
    ruled = np.flatnonzero(folded(profile.lines, pitch, phase)).tolist()
    # The cell starts `lead` after its cut and ends `trail` before the next. One may be negative if the other pays.
    for lead in range(max(-after, -phase), before + 1):
        for trail in range(max(-before, -lead), min(after, _WIDEST_GUTTER - lead) + 1):
            offset, spacing = phase + lead, lead + trail
            far = (length - offset + spacing) % pitch
            if spacing < pitch and (far == offset or offset in (0, spacing) or spacing == 0):
                merit = 3.0 * (far == offset) + (offset == 0) + (offset in (0, spacing)) + (spacing == 0)
                tight = (lead, trail) == (before, after)
                merit += 2.5 * bool(ruled and all((line - lead) % pitch >= pitch - spacing for line in ruled))
                spans.append(Span(merit + tight + 2 * roundness(pitch - spacing), offset, pitch - spacing, spacing))
    spans.sort(key=lambda span: (-span.merit, span.spacing, abs(span.offset - phase)))
    return spans[:_KEPT] or [Span(0, phase, pitch, 0)]


def grid_of(across: list[Span], down: list[Span]) -> Grid:
    """Sheets mostly have square cells, and the same margin and spacing both ways."""

    def merit(pair: tuple[Span, Span]) -> float:
        x, y = pair
        return x.merit + y.merit + 2 * (x.cell == y.cell) + 2 * (x.offset == y.offset) + (x.spacing == y.spacing)

    x, y = max(product(across, down), key=merit)
    return Grid(Size(x.cell, y.cell), Point(x.offset, y.offset), Point(x.spacing, y.spacing))


def without_extrusion(grid: Grid, picture: SheetInk) -> Grid:
    """Packers repeat each cell's edge pixels outwards, so that a filtered texture does not bleed."""
    (w, h), size = grid.cell, picture.size
    if grid != Grid(grid.cell) or grid.cell == size or size.w % w or size.h % h:
        return grid
    for by in (1, 2):
        cell = Size(w - 2 * by, h - 2 * by)
        rounder = min(cell) > 0 and min(map(roundness, cell)) > max(roundness(w), roundness(h))
        if rounder and _repeats_edges(picture, w, by) and _repeats_edges(picture.turned(), h, by):
            return Grid(cell, Point(by, by), Point(2 * by, 2 * by))
    return grid


def _repeats_edges(picture: SheetInk, pitch: int, by: int) -> bool:
    def columns(at: int) -> Words:
        return picture.words[:, at::pitch] * picture.ink[:, at::pitch]

    repeats = all(
        np.array_equal(columns(at), columns(at + 1)) for at in (*range(by), *range(pitch - by - 1, pitch - 1))
    )
    enlarged = all(np.array_equal(columns(at), columns(at + 1)) for at in range(0, pitch - 1, by + 1))
    return repeats and not enlarged


def _room(profile: Profile, comb: AxisCuts) -> tuple[int, int]:
    """How many columns every cell has blank after its first cut, and before its last."""
    inked = np.flatnonzero(folded(profile.mass, comb.pitch, comb.phase))
    return min(int(inked[0]), _WIDEST_GUTTER), min(comb.pitch - 1 - int(inked[-1]), _WIDEST_GUTTER)
