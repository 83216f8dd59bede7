"""Guesses how a sheet is laid out, and says when another cut is nearly as likely."""

import math
from collections.abc import Hashable, Iterator
from itertools import takewhile
from typing import NamedTuple

from core.analysis.slicing.annotations import AnnotatedSheet
from core.analysis.slicing.cell_bounds import as_strip, labels_shown, settled, whole_cells
from core.analysis.slicing.cut import Cut, Suggestion, whole_cut
from core.analysis.slicing.file_name_hints import hints_in
from core.analysis.slicing.guesses import Guess, guesses
from core.analysis.slicing.guide_boxes import boxed_layout
from core.analysis.slicing.island_sprites import find_sprites, with_seams_refined
from core.analysis.slicing.sheet_ink import SheetInk
from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.model.grid import Grid, GridShape

_DOUBT = 2.5  # a cut that scores within this of the best is a runner-up
_DOUBT_OF_ISLANDS = 5.0  # they are wrong more often than a grid with the same lead
_SHOWS_LABEL = 6.0  # taken from the score of a grid that would play a credit or a heading


class Detection(NamedTuple):
    cut: Cut
    runner_up: Suggestion | None  # only if the cut is unsure


def best_cut(sheet: AnnotatedSheet, file_name: str) -> Detection:
    found = list(_distinct(sheet, _close_to_best(_layouts(sheet, file_name, thorough=False)), most=3))
    return Detection(found[0].cut or sheet.islands_cut(found[0].rects), runner_up_among(found))


def runner_up_among(ranked: list[Suggestion]) -> Suggestion | None:
    """The cut that is so nearly as likely as the first that the artist should choose, if there is one."""
    best, *others = ranked
    least = _least_rival_score(best.score, bool(best.grid))
    # Islands that are as many as a grid's frames bear the grid out.
    return next(
        (each for each in others if each.score > least and (each.grid or len(each.rects) != len(best.rects))), None
    )


def best_grid(sheet: AnnotatedSheet, shape: GridShape, file_name: str) -> Grid:
    """The likeliest grid of a shape; failing any, one of cells that are as square as may be."""
    size = sheet.picture.size
    across, down = shape in (GridShape.TABLE, GridShape.ROW), shape in (GridShape.TABLE, GridShape.COLUMN)
    for layout, *_ in _layouts(sheet, file_name):
        if isinstance(layout, Grid):
            (w, h), (left, top), (gap_x, gap_y) = layout.cell, layout.offset, layout.spacing
            cell = Size(w if across else size.w, h if down else size.h)  # a strip is as broad as the sheet
            grid = Grid(cell, Point(left * across, top * down), Point(gap_x * across, gap_y * down))
            if grid.shape(size) is shape:
                return settled(grid, sheet)
    side = min(size) / (1 + (across and down))
    grid = Grid(size).with_columns(max(2, round(size.w / side)) if across else 1, size)
    return grid.with_rows(max(2, round(size.h / side)) if down else 1, size)


def sprite_rects(sheet: AnnotatedSheet) -> list[Rect]:
    """A rectangle for each sprite, whatever grid they may be on."""
    boxed = boxed_layout(sheet.boxes, sheet.picture.art)
    if isinstance(boxed, list):
        return boxed
    sprites, features = find_sprites(sheet.picture)
    return with_seams_refined(sheet.picture, sprites.rects, features)


def suggestions(sheet: AnnotatedSheet, file_name: str) -> Iterator[Suggestion]:
    """Cuts that differ to the eye, the likeliest first. There is always one. Each is worked out when asked for."""
    return _distinct(sheet, _layouts(sheet, file_name))


def _close_to_best(found: Iterator[Guess]) -> Iterator[Guess]:
    if best := next(found, None):
        yield best
        if (least := _least_rival_score(best.score, isinstance(best.layout, Grid))) < math.inf:
            yield from takewhile(lambda guess: guess.score > least, found)


def _least_rival_score(best: float, is_grid: bool) -> float:
    return best - (_DOUBT if is_grid else _DOUBT_OF_ISLANDS)


def _distinct(sheet: AnnotatedSheet, found: Iterator[Guess], most: float = math.inf) -> Iterator[Suggestion]:
    seen: set[Hashable] = set()
    for layout, (*_, features), score in found:
        if not isinstance(layout, Grid):
            layout = with_seams_refined(sheet.picture, layout, features) if features else layout
            suggestion = Suggestion(None, [rect for rect in layout if sheet.picture.art[rect.slices].any()], score)
            kind: Hashable = None
        else:
            if _pitch(layout) in seen:
                continue
            try:
                cut = sheet.grid_cut(grid := layout if score == math.inf else settled(layout, sheet))
            except UserError:  # too many frames
                continue
            if (strip := as_strip(grid, cut.playing, sheet.between_labels)) != grid:
                cut = sheet.grid_cut(grid := strip)
            suggestion = Suggestion(grid, cut.playing, score, cut)
            kind = _pitch(grid) if len(suggestion.rects) > 1 else "whole"
        if suggestion.rects and kind not in seen:
            seen.add(kind)
            yield suggestion
            if len(seen) >= most:
                return
    if "whole" not in seen:
        cut = whole_cut(sheet.picture.size)
        yield Suggestion(cut.grid, cut.rects, cut=cut)


def _pitch(grid: Grid) -> Size:
    return Size(grid.cell.w + grid.spacing.x, grid.cell.h + grid.spacing.y)


def _layouts(sheet: AnnotatedSheet, file_name: str, thorough: bool = True) -> Iterator[Guess]:
    """Guide boxes decide. A grid may start or end at a label, so the part between labels is guessed at as well."""
    picture, part = sheet.picture, sheet.between_labels
    if boxed := boxed_layout(sheet.boxes, picture.art):
        yield Guess(boxed, ({}, {}, {}), math.inf)
    found = guesses(picture, hints_in(file_name, picture.size), thorough)
    if not sheet.labels:
        yield from found
        return
    candidates = list(found)
    if part.size != picture.size:
        candidates += _grids_in(part, picture, file_name, thorough)
        grids = [guess for guess in candidates if isinstance(guess.layout, Grid)]
        best = max(grids, key=lambda guess: guess.score).layout
        if isinstance(best, Grid) and (cells := whole_cells(best, sheet)) != part:
            candidates += _grids_in(cells, picture, file_name, thorough)
    yield from _labels_weighed(sorted(candidates, key=lambda guess: -guess.score), sheet)


def _grids_in(part: Rect, picture: SheetInk, file_name: str, thorough: bool) -> Iterator[Guess]:
    for guess in guesses(picture.cropped(part), hints_in(file_name, part.size), thorough):
        if isinstance(grid := guess.layout, Grid):
            yield guess._replace(layout=grid.but(offset=Point(grid.offset.x + part.x, grid.offset.y + part.y)))


def _labels_weighed(ranked: list[Guess], sheet: AnnotatedSheet) -> Iterator[Guess]:
    """In order again after the grids that show labels have lost score. Each is looked at only when its turn comes."""
    demoted: list[Guess] = []
    for guess in ranked:
        while demoted and demoted[0].score >= guess.score:
            yield demoted.pop(0)
        try:
            shows = isinstance(guess.layout, Grid) and labels_shown(settled(guess.layout, sheet), sheet)
        except UserError:  # too many frames
            continue
        if shows:
            demoted.append(guess._replace(score=guess.score - _SHOWS_LABEL))
        else:
            yield guess
    yield from demoted
