"""Weighs every likely grid against the sheet's islands."""

from collections.abc import Iterator
from typing import NamedTuple

from core.analysis.slicing import weights
from core.analysis.slicing.axis_profile import profiles_of
from core.analysis.slicing.file_name_hints import CellHint
from core.analysis.slicing.grid_candidates import possible_grids
from core.analysis.slicing.island_sprites import find_sprites
from core.analysis.slicing.sheet_ink import SheetInk
from core.base.geometry import Rect
from core.model.grid import Grid


class Guess(NamedTuple):
    layout: Grid | list[Rect]
    features: weights.GuessFeatures
    score: float = 0


def guesses(picture: SheetInk, hints: list[CellHint], thorough: bool = True) -> Iterator[Guess]:
    """Every grid considered, and the islands; the likeliest first. Unless `thorough`, only those that could win."""
    if not picture.shapes.any():
        return
    across, down = profiles_of(picture)
    batches = possible_grids(across, down, hints)
    found = _scored([Guess(*grid) for grid in next(batches)])
    best = max(found, key=lambda guess: guess.score)
    if decided := best.score > weights.fitted().beyond_doubt:
        found.remove(best)
        yield best
    if thorough or not decided:
        sprites, features = find_sprites(picture)
        if len(sprites.areas) > 1:
            found += _scored([Guess(sprites.rects, ({}, {}, features | across.context))])
    if not decided:
        found = _ranked(found)
        yield found.pop(0)
    yield from _ranked(found + _scored([Guess(*grid) for grid in next(batches)]) if thorough else found)


def _scored(found: list[Guess]) -> list[Guess]:
    scores = weights.guess_scores([guess.features for guess in found]).tolist()
    return [guess._replace(score=score) for guess, score in zip(found, scores, strict=True)]


def _ranked(found: list[Guess]) -> list[Guess]:
    return sorted(found, key=lambda guess: -guess.score)
