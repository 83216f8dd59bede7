"""The grids that a picture might be laid out on."""

from itertools import product

from core.slicing.cells import bands_of, content_clues, shape_clues
from core.slicing.combs import Comb, combs_along, likely_pitches
from core.slicing.grid import Grid
from core.slicing.gutters import grid_of, spans_of
from core.slicing.hints import Hint
from core.slicing.profile import Profile
from core.slicing.weights import Clues, score

_EXACT, _OTHERS = 3, 4  # how many combs a side keeps: those that divide it, and the best of the rest


def possible_grids(across: Profile, down: Profile, hints: list[Hint]) -> list[tuple[Grid, list[Clues]]]:
    """Each side is judged alone, and then the best of one with the best of the other."""
    widths, heights = {hint.cell.w for hint in hints}, {hint.cell.h for hint in hints}
    columns = combs_along(across, likely_pitches(across) | widths | {down.length})
    rows = combs_along(down, likely_pitches(down) | heights | {across.length})
    # Cells are often square, so a side that says little borrows the other's pitch.
    widths, heights = widths | {_best(rows).pitch, down.length}, heights | {_best(columns).pitch, across.length}
    columns, rows = _shortlist(across, columns, widths), _shortlist(down, rows, heights)

    column_parts = [(comb, spans_of(across, comb), bands_of(down, across, comb)) for comb in columns]
    row_parts = [(comb, spans_of(down, comb), bands_of(across, down, comb)) for comb in rows]
    grids = []
    for (x, x_spans, x_bands), (y, y_spans, y_bands) in product(column_parts, row_parts):
        grid = grid_of(x_spans, y_spans)
        shape = shape_clues(grid, x, y, across.picture.size, hints)
        clues = [x.clues, y.clues, content_clues(y_bands, x), content_clues(x_bands, y), shape]
        grids.append((grid, clues))
    return grids


def _best(combs: list[Comb]) -> Comb:
    return max((comb for comb in combs if not comb.single), key=lambda comb: score(comb.clues), default=combs[0])


def _shortlist(profile: Profile, combs: list[Comb], wanted: set[int]) -> list[Comb]:
    ranked = sorted((comb for comb in combs if not comb.single), key=lambda comb: -score(comb.clues))
    exact = [comb for comb in ranked if comb.clues["exact"]]
    kept = [combs[0], *exact[:_EXACT]]
    kept += [comb for comb in ranked if comb not in kept][:_OTHERS]
    for pitch in sorted(wanted - {comb.pitch for comb in kept}):
        kept += sorted(combs_along(profile, [pitch])[1:], key=lambda comb: -score(comb.clues))[:1]
    return kept
