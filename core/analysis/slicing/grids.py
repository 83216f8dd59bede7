"""The grids that a picture might be laid out on."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from core.analysis.slicing.cells import bands_of, content_clues, shape_clues
from core.analysis.slicing.grid_candidates import AxisCuts, cuts_along, likely_pitches
from core.analysis.slicing.gutters import Span, grid_of, spans_of
from core.analysis.slicing.hints import Hint
from core.analysis.slicing.profile import Floats, Profile
from core.analysis.slicing.weights import Evidence
from core.model.grid import Grid

_EXACT, _OTHERS = 3, 4  # how many combs a side keeps: those that divide it, and the best of the rest
_OUT_OF_REACH = 10  # a comb that scores this much under its side's best is only ever a runner-up

Found = list[tuple[Grid, Evidence]]


def possible_grids(across: Profile, down: Profile, hints: list[Hint]) -> Iterator[Found]:
    """Each side is judged alone, and then one with the other. The contenders come first, and then all the rest."""
    widths, heights = {hint.cell.w for hint in hints}, {hint.cell.h for hint in hints}
    columns = cuts_along(across, likely_pitches(across) | widths | {down.length})
    rows = cuts_along(down, likely_pitches(down) | heights | {across.length})
    # Cells are often square, so a side that says little borrows the other's pitch.
    widths, heights = widths | {_best(rows).pitch, down.length}, heights | {_best(columns).pitch, across.length}
    columns, rows = _shortlist(across, columns, widths), _shortlist(down, rows, heights)

    @cache
    def parts(comb: AxisCuts, profile: Profile, other: Profile) -> tuple[list[Span], Floats]:
        return spans_of(profile, comb), bands_of(other, profile, comb)

    def found(x: AxisCuts, y: AxisCuts) -> tuple[Grid, Evidence]:
        (x_spans, x_bands), (y_spans, y_bands) = parts(x, across, down), parts(y, down, across)
        grid = grid_of(x_spans, y_spans)
        whole = shape_clues(grid, x, y, across.picture.size, hints) | across.context
        return grid, (x.clues | content_clues(y_bands, x), y.clues | content_clues(x_bands, y), whole)

    contenders = list(product(_within_reach(columns, hints), _within_reach(rows, hints)))
    yield [found(*pair) for pair in contenders]
    yield [found(*pair) for pair in product(columns, rows) if pair not in contenders]


def _best(combs: list[AxisCuts]) -> AxisCuts:
    return max((comb for comb in combs if not comb.single), key=lambda comb: comb.score, default=combs[0])


def _within_reach(combs: list[AxisCuts], hints: list[Hint]) -> list[AxisCuts]:
    least = max(comb.score for comb in combs) - _OUT_OF_REACH
    return [comb for comb in combs if hints or comb.score >= least]


def _shortlist(profile: Profile, combs: list[AxisCuts], wanted: set[int]) -> list[AxisCuts]:
    ranked = sorted((comb for comb in combs if not comb.single), key=lambda comb: -comb.score)
    kept = [combs[0], *[comb for comb in ranked if comb.clues["exact"]][:_EXACT]]
    kept += [comb for comb in ranked if comb not in kept][:_OTHERS]
    for pitch in sorted(wanted - {comb.pitch for comb in kept}):
        kept += sorted(cuts_along(profile, [pitch])[1:], key=lambda comb: -comb.score)[:1]
    return kept
