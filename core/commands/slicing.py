"""Commands that cut the whole sheet into frames. Each keeps what animations it can."""

from typing import TYPE_CHECKING

import numpy as np

from core.analysis.presets.animations import grid_for, with_plain_rows, with_preset_animations
from core.analysis.presets.catalogue import PRESETS
from core.analysis.presets.recognition import recognise
from core.analysis.slicing.cut import Cut, Suggestion, grid_cut, whole_cut
from core.analysis.slicing.recut import recut, untouched_rows
from core.analysis.slicing.sheet_colours import ink_of
from core.base.errors import UserError
from core.commands.overflow import refit_cels
from core.commands.source_tracking import track_cut
from core.imaging.pixels import Bits
from core.model.document import Document
from core.model.grid import Grid, GridShape

if TYPE_CHECKING:
    from core.analysis.slicing.annotations import AnnotatedSheet


def cut_by_grid(document: Document, grid: Grid) -> Document:
    ink = ink_of(document)
    return _applied(document, grid_cut(ink, grid), ink)


def cut_whole(document: Document) -> Document:
    ink = ink_of(document) if document.frames else np.zeros((0, 0), bool)  # it only tells where old frames went
    return _applied(document, whole_cut(document.sheet.size), ink)


def cut_automatically(document: Document, file_name: str) -> Document:
    return detect_and_cut(document, file_name)[0]


def detect_and_cut(document: Document, file_name: str) -> tuple[Document, Suggestion | None]:
    """The document cut automatically, and the runner-up if that cut is unsure."""
    from core.analysis.slicing.detect import best_cut

    sheet = _annotated(document)
    cut, runner_up = best_cut(sheet, file_name)
    found = _applied(document, cut, sheet.picture.ink)
    named = cut_by_preset(found, "auto", file_name)
    return named, runner_up if named is found else None  # a standard layout settles it


def cut_by_preset(document: Document, preset_id: str, file_name: str) -> Document:
    """By a standard layout, with its animations. "auto" takes one that is certain, and "none" gives plain rows."""
    if preset_id == "none":
        return with_plain_rows(document)
    if preset_id != "auto":
        if (preset := PRESETS.get(preset_id)) is None:
            raise UserError(f"this version of Spriteloom has no layout called '{preset_id}'")
        grid = grid_for(document, preset)
    elif (match := recognise(document, file_name, only_certain=True)) and untouched_rows(document):
        preset, grid, _ = match
    else:
        return document
    return with_preset_animations(cut_by_grid(with_plain_rows(document), grid), preset, file_name)


def cut_as_suggested(document: Document, grid: Grid) -> Document:
    """Unlike a grid that the artist gives, this plays no cells that hold only grid lines, guides or lettering."""
    sheet = _annotated(document)
    return _applied(document, sheet.grid_cut(grid), sheet.picture.ink)


def cut_in_shape(document: Document, shape: GridShape, file_name: str) -> Document:
    """By the likeliest grid that is a horizontal strip, a vertical strip, or several of both."""
    from core.analysis.slicing.detect import best_grid

    sheet = _annotated(document)
    return _applied(document, sheet.grid_cut(best_grid(sheet, shape, file_name)), sheet.picture.ink)


def cut_by_islands(document: Document, distance: int | None = None) -> Document:
    """Ink with at most `distance` clear pixels between is one sprite. With None, fragments find their own sprites."""
    from core.analysis.slicing.detect import sprite_rects
    from core.analysis.slicing.islands import islands_within

    sheet = _annotated(document)
    if not sheet.picture.art.any():
        raise UserError("There is nothing on the sheet to find sprites in.")
    rects = sprite_rects(sheet) if distance is None else islands_within(sheet.picture.shapes, distance).rects
    return _applied(document, sheet.islands_cut(rects), sheet.picture.ink)


def without_cut(document: Document) -> Document:
    return refit_cels(document, document.but(frames={}, animations=(), grid=None))


def _annotated(document: Document) -> "AnnotatedSheet":
    from core.analysis.slicing.annotations import AnnotatedSheet  # a given grid needs none of the detector

    return AnnotatedSheet.of(document)


def _applied(document: Document, cut: Cut, ink: Bits) -> Document:
    if not cut.rows:
        raise UserError("no cell of that grid has anything in it")
    same_cells = cut.rects == [frame.rect for frame in document.frames.values()]
    after = recut(document if same_cells else with_plain_rows(document), cut, ink)
    same = list(after.frames.values()) == list(document.frames.values()) and after.animations == document.animations
    return document if same and after.grid == document.grid else track_cut(refit_cels(document, after))
