"""Commands that cut the whole sheet into frames. Each keeps what animations it can."""

from core.analysis.presets.animations import grid_for, with_plain_rows, with_preset_animations
from core.analysis.presets.catalogue import PRESETS
from core.analysis.presets.recognition import recognise
from core.analysis.slicing.cut import Cut, grid_cut, whole_cut
from core.analysis.slicing.recut import recut, untouched_rows
from core.analysis.slicing.sheet_colours import ink_of
from core.analysis.slicing.sheet_ink import SheetInk
from core.base.errors import UserError
from core.commands.overflow import refit_cels
from core.commands.source_tracking import track_cut
from core.imaging.pixels import Bits
from core.model.document import Document
from core.model.grid import Grid, GridShape


def cut_by_grid(document: Document, grid: Grid) -> Document:
    ink = ink_of(document)
    return _applied(document, grid_cut(ink, grid), ink)


def cut_whole(document: Document) -> Document:
    return _applied(document, whole_cut(document.sheet.size), ink_of(document))


def cut_automatically(document: Document, file_name: str) -> Document:
    from core.analysis.slicing.detect import best_cut  # a given grid needs none of the detector

    picture = SheetInk.of(document)
    return cut_by_preset(_found(document, best_cut(picture, file_name), picture), "auto", file_name)


def cut_by_preset(document: Document, preset_id: str, file_name: str) -> Document:
    """By a standard layout, with its animations. "auto" takes one that is certain, and "none" gives plain rows."""
    if preset_id == "none":
        return with_plain_rows(document)
    if preset_id != "auto":
        if (preset := PRESETS.get(preset_id)) is None:
            raise UserError(f"this version of Spriteloom has no layout called '{preset_id}'")
        grid = grid_for(document, preset)
    elif untouched_rows(document) and (match := recognise(document, file_name, only_certain=True)):
        preset, grid, _ = match
    else:
        return document
    return with_preset_animations(cut_by_grid(with_plain_rows(document), grid), preset, file_name)


def cut_as_suggested(document: Document, grid: Grid) -> Document:
    """Unlike a grid that the artist gives, this makes no frames of cells that hold only grid lines."""
    picture = SheetInk.of(document)
    return _found(document, grid_cut(picture.art, grid), picture)


def cut_in_shape(document: Document, shape: GridShape, file_name: str) -> Document:
    """By the likeliest grid that is a horizontal strip, a vertical strip, or several of both."""
    from core.analysis.slicing.detect import best_grid

    picture = SheetInk.of(document)
    return _found(document, grid_cut(picture.art, best_grid(picture, shape, file_name)), picture)


def cut_by_islands(document: Document, distance: int | None = None) -> Document:
    """Ink with at most `distance` clear pixels between is one sprite. With None, fragments find their own sprites."""
    from core.analysis.slicing.island_rows import islands_cut
    from core.analysis.slicing.island_sprites import find_sprites
    from core.analysis.slicing.islands import islands_within

    picture = SheetInk.of(document)
    if not picture.art.any():
        raise UserError("There is nothing on the sheet to find sprites in.")
    islands = find_sprites(picture)[0] if distance is None else islands_within(picture.shapes, distance)
    return _found(document, islands_cut(picture, islands.rects), picture)


def without_cut(document: Document) -> Document:
    return refit_cels(document, document.but(frames={}, animations=(), grid=None))


def _found(document: Document, cut: Cut, picture: SheetInk) -> Document:
    from core.analysis.slicing.captions import with_captions

    return _applied(document, with_captions(cut, picture), picture.ink)


def _applied(document: Document, cut: Cut, ink: Bits) -> Document:
    if not cut.rows:
        raise UserError("no cell of that grid has anything in it")
    same_cells = cut.rects == [frame.rect for frame in document.frames.values()]
    after = recut(document if same_cells else with_plain_rows(document), cut, ink)
    same = list(after.frames.values()) == list(document.frames.values()) and after.animations == document.animations
    return document if same and after.grid == document.grid else track_cut(refit_cels(document, after))
