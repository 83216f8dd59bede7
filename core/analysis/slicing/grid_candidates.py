"""The grids that a picture might be laid out on."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from core.analysis.slicing.axis_cuts import AxisCuts, cuts_along, likely_pitches
from core.analysis.slicing.axis_profile import AxisProfile, Floats
from core.analysis.slicing.cell_features import bands_of, content_features, shape_features
from core.analysis.slicing.file_name_hints import CellHint
from core.analysis.slicing.gutters import AxisLayout, axis_layouts, grid_of
from core.analysis.slicing.weights import GuessFeatures
from core.model.grid import Grid

_EXACT, _OTHERS = 3, 4  # how many sets of cuts an axis keeps: those that divide it, and the best of the rest
_SCORE_MARGIN = 10  # cuts that score this much under their axis's best are never the first guess

Candidates = list[tuple[Grid, GuessFeatures]]


def possible_grids(across: AxisProfile, down: AxisProfile, hints: list[CellHint]) -> Iterator[Candidates]:
    """Pairs the best cuts of each axis into grids. Yields two lists: the likely grids, then all the rest."""
    widths, heights = {hint.cell.w for hint in hints}, {hint.cell.h for hint in hints}
    columns = cuts_along(across, likely_pitches(across) | widths | {down.length})
    rows = cuts_along(down, likely_pitches(down) | heights | {across.length})
    # Cells are often square, so a side that says little borrows the other's pitch.
    widths, heights = widths | {_best(rows).pitch, down.length}, heights | {_best(columns).pitch, across.length}
    columns, rows = _shortlist(across, columns, widths), _shortlist(down, rows, heights)

    @cache
    def parts(cuts: AxisCuts, profile: AxisProfile, other: AxisProfile) -> tuple[list[AxisLayout], Floats]:
        return axis_layouts(profile, cuts), bands_of(other, profile, cuts)

    def found(x: AxisCuts, y: AxisCuts) -> tuple[Grid, GuessFeatures]:
        (x_layouts, x_bands), (y_layouts, y_bands) = parts(x, across, down), parts(y, down, across)
        grid = grid_of(x_layouts, y_layouts)
        whole = shape_features(grid, x, y, across.picture.size, hints) | across.context
        return grid, (x.features | content_features(y_bands, x), y.features | content_features(x_bands, y), whole)

    contenders = list(product(_near_best(columns, hints), _near_best(rows, hints)))
    yield [found(*pair) for pair in contenders]
    yield [found(*pair) for pair in product(columns, rows) if pair not in contenders]


def _best(candidates: list[AxisCuts]) -> AxisCuts:
    return max((cuts for cuts in candidates if not cuts.single), key=lambda cuts: cuts.score, default=candidates[0])


def _near_best(candidates: list[AxisCuts], hints: list[CellHint]) -> list[AxisCuts]:
    least = max(cuts.score for cuts in candidates) - _SCORE_MARGIN
    return [cuts for cuts in candidates if hints or cuts.score >= least]


def _shortlist(profile: AxisProfile, candidates: list[AxisCuts], wanted: set[int]) -> list[AxisCuts]:
    ranked = sorted((cuts for cuts in candidates if not cuts.single), key=lambda cuts: -cuts.score)
    kept = [candidates[0], *[cuts for cuts in ranked if cuts.features["exact"]][:_EXACT]]
    kept += [cuts for cuts in ranked if cuts not in kept][:_OTHERS]
    for pitch in sorted(wanted - {cuts.pitch for cuts in kept}):
        kept += sorted(cuts_along(profile, [pitch])[1:], key=lambda cuts: -cuts.score)[:1]
    return kept
