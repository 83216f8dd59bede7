"""Guesses how a sheet is laid out, by weighing every likely grid against its islands."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from core.errors import Refusal
from core.geometry import Rect
from core.slicing.cut import Cut, grid_cut, whole_cut
from core.slicing.grid import Grid
from core.slicing.grids import possible_grids
from core.slicing.gutters import without_extrusion
from core.slicing.hints import hints_in
from core.slicing.islands import Islands, gathered, island_clues, loose_islands
from core.slicing.picture import Picture
from core.slicing.profile import Profile, profiles_of
from core.slicing.rows import loose_cut
from core.slicing.seams import parted
from core.slicing.weights import BEYOND_DOUBT, Clues, score


@dataclass(frozen=True)
class Guess:
    layout: Grid | list[Rect]
    clues: list[Clues]

    @cached_property
    def score(self) -> float:
        return sum(map(score, self.clues))


def best_cut(picture: Picture, file_name: str) -> Cut:
    return next(likely_cuts(picture, file_name))


def likely_cuts(picture: Picture, file_name: str) -> Iterator[Cut]:
    """Different cuts, the likeliest first. There is always one. Work is done only as they are asked for."""
    if not picture.shapes.any():
        yield whole_cut(picture.size)
        return
    profiles = profiles_of(picture)
    seen: list[list[Rect]] = []
    for guess in _ranked(picture, profiles, file_name):
        try:
            cut = _cut_of(picture, profiles, guess.layout)
        except Refusal:  # too many frames
            continue
        if cut.rects and cut.rects not in seen:
            seen.append(cut.rects)
            yield cut
    if not seen:
        yield whole_cut(picture.size)


def found_sprites(picture: Picture) -> tuple[Islands, Clues]:
    """The sheet's sprites, taking it to have no grid."""
    islands = loose_islands(picture.shapes)
    pieces = parted(picture, islands)
    sprites = pieces or gathered(islands)
    gathering = 1 - len(sprites.areas) / len(islands.areas)
    return sprites, island_clues(sprites) | {"parted": pieces is not None, "gathered": max(0, gathering)}


def _ranked(picture: Picture, profiles: tuple[Profile, Profile], file_name: str) -> Iterator[Guess]:
    guesses = [Guess(*grid) for grid in possible_grids(*profiles, hints_in(file_name, picture.size))]
    guesses.sort(key=lambda guess: -guess.score)
    if guesses[0].score > BEYOND_DOUBT:
        yield guesses.pop(0)
    sprites, clues = found_sprites(picture)
    if len(sprites.areas) > 1:
        guesses.append(Guess(sprites.rects, [clues]))
    yield from sorted(guesses, key=lambda guess: -guess.score)


def _cut_of(picture: Picture, profiles: tuple[Profile, Profile], layout: Grid | list[Rect]) -> Cut:
    if isinstance(layout, Grid):
        return grid_cut(picture.ink, without_extrusion(layout, *profiles))
    return loose_cut(picture, layout)
