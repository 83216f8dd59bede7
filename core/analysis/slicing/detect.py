"""Guesses how a sheet is laid out, by weighing every likely grid against its islands."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from core.analysis.slicing import weights
from core.analysis.slicing.axis_profile import profiles_of
from core.analysis.slicing.cut import Cut, grid_cut, whole_cut
from core.analysis.slicing.file_name_hints import hints_in
from core.analysis.slicing.grid_candidates import possible_grids
from core.analysis.slicing.gutters import without_extrusion
from core.analysis.slicing.island_rows import islands_cut
from core.analysis.slicing.island_sprites import find_sprites
from core.analysis.slicing.sheet_ink import SheetInk
from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.model.grid import Grid, GridShape


class Guess(NamedTuple):
    layout: Grid | list[Rect]
    features: weights.GuessFeatures


class Suggestion(NamedTuple):
    grid: Grid | None  # None for islands
    rects: list[Rect]
    cut: Cut | None = None  # if it is known: the pivots of islands are slow to find


def best_cut(picture: SheetInk, file_name: str) -> Cut:
    best = next(suggestions(picture, file_name))
    return best.cut or islands_cut(picture, best.rects)


def best_grid(picture: SheetInk, shape: GridShape, file_name: str) -> Grid:
    """The likeliest grid of a shape; failing any, one of cells that are as square as may be."""
    size = picture.size
    across, down = shape in (GridShape.TABLE, GridShape.ROW), shape in (GridShape.TABLE, GridShape.COLUMN)
    for layout, _ in guesses(picture, file_name):
        if isinstance(layout, Grid):
            (w, h), (left, top), (gap_x, gap_y) = layout.cell, layout.offset, layout.spacing
            cell = Size(w if across else size.w, h if down else size.h)  # a strip is as broad as the sheet
            grid = Grid(cell, Point(left * across, top * down), Point(gap_x * across, gap_y * down))
            if grid.shape(size) is shape:
                return without_extrusion(grid, picture)
    side = min(size) / (1 + (across and down))
    grid = Grid(size).with_columns(max(2, round(size.w / side)) if across else 1, size)
    return grid.with_rows(max(2, round(size.h / side)) if down else 1, size)


def suggestions(picture: SheetInk, file_name: str) -> Iterator[Suggestion]:
    """Cuts that differ to the eye, the likeliest first. There is always one. Each is worked out when asked for."""
    seen: set[Hashable] = set()
    for guess in guesses(picture, file_name):
        if not isinstance(guess.layout, Grid):
            suggestion = Suggestion(None, [rect for rect in guess.layout if picture.ink[rect.slices].any()])
            kind: Hashable = None
        else:
            grid = without_extrusion(guess.layout, picture)
            if (kind := (grid.cell.w + grid.spacing.x, grid.cell.h + grid.spacing.y)) in seen:
                continue
            try:
                cut = grid_cut(picture.art, grid)
            except UserError:  # too many frames
                continue
            suggestion = Suggestion(grid, cut.rects, cut)
            kind = kind if len(suggestion.rects) > 1 else "whole"
        if suggestion.rects and kind not in seen:
            seen.add(kind)
            yield suggestion
    if "whole" not in seen:
        cut = whole_cut(picture.size)
        yield Suggestion(cut.grid, cut.rects, cut)


def guesses(picture: SheetInk, file_name: str) -> Iterator[Guess]:
    """Every grid considered, and the islands, with their features; the likeliest first."""
    if not picture.shapes.any():
        return
    across, down = profiles_of(picture)
    batches = possible_grids(across, down, hints_in(file_name, picture.size))
    found = [Guess(*grid) for grid in next(batches)]
    scores = weights.guess_scores([guess.features for guess in found])
    if decided := max(scores) > weights.fitted().beyond_doubt:
        yield found.pop(int(scores.argmax()))
    sprites, features = find_sprites(picture)
    if len(sprites.areas) > 1:
        found.append(Guess(sprites.rects, ({}, {}, features | across.context)))
    if not decided:
        found = _ranked(found)
        yield found.pop(0)
    yield from _ranked([*found, *(Guess(*grid) for grid in next(batches))])


def _ranked(found: list[Guess]) -> list[Guess]:
    scores = weights.guess_scores([guess.features for guess in found])
    return [found[place] for place in (-scores).argsort(kind="stable").tolist()]
