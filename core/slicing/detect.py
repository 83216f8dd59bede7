"""Guesses how a sheet is laid out, by weighing every likely grid against its islands."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from core.errors import Refusal
from core.geometry import Rect
from core.slicing.cut import Cut, grid_cut
from core.slicing.grid import Grid, Shape
from core.slicing.grids import possible_grids
from core.slicing.gutters import without_extrusion
from core.slicing.hints import hints_in
from core.slicing.picture import Picture
from core.slicing.profile import profiles_of
from core.slicing.rows import loose_cut
from core.slicing.sprites import found_sprites
from core.slicing.weights import BEYOND_DOUBT, Clues, score


@dataclass(frozen=True)
class Guess:
    layout: Grid | list[Rect]
    clues: list[Clues]

    @cached_property
    def score(self) -> float:
        return sum(map(score, self.clues))


class Suggestion(NamedTuple):
    grid: Grid | None  # None for islands
    rects: list[Rect]


def best_cut(picture: Picture, file_name: str) -> Cut:
    best = next(suggestions(picture, file_name))
    return grid_cut(picture.art, best.grid) if best.grid else loose_cut(picture, best.rects)


def best_grid(picture: Picture, shape: Shape, file_name: str) -> Grid:
    """The likeliest grid of a shape; failing any, one of cells that are as square as may be."""
    size = picture.size
    grids = (guess.layout for guess in guesses(picture, file_name) if isinstance(guess.layout, Grid))
    if grid := next((grid for grid in grids if grid.shape(size) is shape), None):
        return without_extrusion(grid, picture)
    across, down = shape in (Shape.TABLE, Shape.ROW), shape in (Shape.TABLE, Shape.COLUMN)
    side = min(size) / (1 + (across and down))
    grid = Grid(size).with_columns(max(2, round(size.w / side)) if across else 1, size)
    return grid.with_rows(max(2, round(size.h / side)) if down else 1, size)


def suggestions(picture: Picture, file_name: str) -> Iterator[Suggestion]:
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
                suggestion = Suggestion(grid, grid_cut(picture.art, grid).rects)
            except Refusal:  # too many frames
                continue
            kind = kind if len(suggestion.rects) > 1 else "whole"
        if suggestion.rects and kind not in seen:
            seen.add(kind)
            yield suggestion
    if "whole" not in seen:
        yield Suggestion(Grid(picture.size), [Rect(0, 0, *picture.size)])


def guesses(picture: Picture, file_name: str) -> Iterator[Guess]:
    """The likeliest first."""
    if not picture.shapes.any():
        return
    ranked = [Guess(*grid) for grid in possible_grids(*profiles_of(picture), hints_in(file_name, picture.size))]
    ranked.sort(key=lambda guess: -guess.score)
    if ranked[0].score > BEYOND_DOUBT:
        yield ranked.pop(0)
    sprites, clues = found_sprites(picture)
    if len(sprites.areas) > 1:
        ranked.append(Guess(sprites.rects, [clues]))
    yield from sorted(ranked, key=lambda guess: -guess.score)
