"""Reads one file of a pack and replays its recipe. A further step is a field of `Recipe` and a row of `_STEPS`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.analysis.slicing.cut import CAPTION
from core.base.errors import file_errors
from core.base.geometry import Point, bands
from core.base.names import valid_text
from core.base.progress import Progress
from core.commands.layout import scale_down, scale_up
from core.commands.pivots import steady_animations
from core.commands.slicing import cut_by_grid, cut_by_islands, cut_by_preset, cut_whole
from core.compositor.cutout import cut_out
from core.imaging.pixels import Pixels, as_rgba, as_words
from core.importers.archives import Unpacked
from core.importers.digests import source_file
from core.importers.imported import Imported
from core.importers.keying import KeyChoice, has_flat_frames, with_key
from core.importers.layered.after_cutting import with_covered_layers_hidden, with_off_sheet_art
from core.importers.mask_files import with_mask_file
from core.importers.packs.cutting import cut_like
from core.importers.reading import family_of, read_files
from core.importers.registry import PICTURE_SUFFIXES, Family
from core.model.animation import Frame
from core.model.document import Document
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.recipe import CutMethod, PivotPlace, Recipe
from core.model.source import Source
from core.model.transparency import Key, Mask, OwnAlpha

_CLEAR = 0, 0, 0, 0


class Member(NamedTuple):
    """A file, or a numbered series, on its way through its recipe."""

    source: Source  # its paths and their digests
    read: Imported  # as it is in the file
    document: Document  # after the steps so far
    recipe: Recipe  # with what those steps guessed


def read_member(paths: Sequence[Path], recipe: Recipe, unpacked: Unpacked, progress: Progress) -> Member:
    """Restored, if its recipe says so, but with no other step taken. The paths may lead into a zip."""
    pages = PICTURE_SUFFIXES if family_of(paths) is Family.ATLAS else ()
    with unpacked.naming_originals():
        read = read_files([unpacked.real(path, pages) for path in paths], progress, recipe.video)
        if recipe.restoration and not recipe.mask:
            from core.importers.restoring import with_restoration

            read = with_restoration(read, recipe.restoration, progress)
        document = read.document
        if recipe.mask:
            document = with_mask_file(document, unpacked.real(recipe.mask), None)
    own = document.source.files if document.source and family_of(paths) is not Family.PROJECT else ()
    files = [file.but(path=unpacked.original(file.path)) for file in own or map(source_file, read.inputs)]
    files += [source_file(recipe.mask)] if recipe.mask else []
    source = Source(paths[0], tuple(paths[1:]), tuple(files), lossy=bool(document.source and document.source.lossy))
    read = replace(read, inputs=tuple(file.path for file in files))
    return Member(source, read, Document(document.sheet, document.transparency).but(**_kept(document)), recipe)


def _kept(document: Document) -> dict[str, object]:
    return {name: getattr(document, name) for name in ("frames", "animations", "grid", "colour_space")}


def replayed(member: Member) -> Member:
    """After every step of its recipe."""
    return finished(cut(keyed(member)))


def keyed(member: Member) -> Member:
    """Atlases, projects and layered animations say for themselves what is clear, so no key is guessed for them."""
    document, recipe, family = member.document, member.recipe, family_of(member.source.paths)
    plain = not document.frames and family is not Family.PROJECT
    if recipe.mask or (recipe.guess_key and not plain and not has_flat_frames(member.source.path, family)):
        return member
    with file_errors(member.source.path):
        choice: KeyChoice = "auto" if recipe.guess_key else recipe.key or "none"
        document = with_key(document.but(source=member.source), choice, laid_out=not plain).but(source=None)
    key = document.transparency if isinstance(document.transparency, Key) else None
    document = with_covered_layers_hidden(document) if plain else document
    return member._replace(document=document, recipe=recipe.but(key=key))


def cut(member: Member) -> Member:
    document, recipe = member.document, member.recipe
    if document.frames and recipe.cut is CutMethod.AUTO:
        return member
    document = document.but(frames={}, animations=()) if not any(e.cels for e in document.sheet.layers) else document
    with file_errors(member.source.path):
        if recipe.cut is CutMethod.AUTO:
            document = cut_like(document, member.source.path.name, recipe.grid)
        elif recipe.cut is CutMethod.GRID and recipe.grid:
            document = cut_by_grid(document, recipe.grid)
        else:
            document = cut_whole(document) if recipe.cut is CutMethod.WHOLE else cut_by_islands(document)
        if recipe.preset or recipe.cut is CutMethod.AUTO:
            document = cut_by_preset(document, recipe.preset or "auto", member.source.path.name)
    document = with_off_sheet_art(document, member.read.off_sheet, {id: f.rect for id, f in document.frames.items()})
    grid = document.grid if recipe.cut is CutMethod.AUTO else recipe.grid
    return member._replace(document=document, recipe=recipe.but(grid=grid))


def finished(member: Member) -> Member:
    """After the steps that follow the cut."""
    document = member.document
    with file_errors(member.source.path):
        for step in _STEPS:
            document = step(document, member.recipe)
    return member._replace(document=document)


def _cleared(document: Document, _: Recipe) -> Document:
    """With what its key or mask clears made clear in the pixels, since the sheet has one rule for all its files."""
    sheet, rule = document.sheet, document.transparency
    if isinstance(rule, Mask) or (isinstance(rule, Key) and rule.outside_only):
        layers = []
        for layer in sheet.layers:
            alone = document.but(sheet=sheet.but(layers=(Layer("", layer.plane),)))
            pixels = np.zeros((sheet.size.h, sheet.size.w, 4), np.uint8)
            for band in () if layer.group else bands(sheet.rect):
                cutout = cut_out(alone, band)
                pixels[band.slices] = cutout.stored * cutout.ink[..., None]
            layers.append(layer.with_overflows(lambda art: art.mapped(sheet.colours_of)).but(plane=Plane(pixels)))
        sheet = sheet.but(layers=tuple(layers), palette=None)
    elif sheet.palette is not None:
        entries = np.arange(len(sheet.palette), dtype=np.uint8)
        gone = rule.matches(entries, sheet.palette_table) if isinstance(rule, Key) else np.zeros(len(entries), bool)
        sheet = sheet.but(palette=tuple(_CLEAR if gone[n] or not c[3] else c for n, c in enumerate(sheet.palette)))
    elif isinstance(rule, Key):

        def without_key(pixels: Pixels) -> Pixels:
            return as_rgba(as_words(pixels) * ~rule.matches(pixels, None))

        sheet = sheet.but(layers=tuple(layer.mapped(without_key) for layer in sheet.layers))
    return document.but(sheet=sheet, transparency=OwnAlpha())


def has_plain_pivot(frame: Frame) -> bool:
    return frame.pivot == (frame.rect.w // 2, frame.rect.h)


def _aligned(document: Document, recipe: Recipe) -> Document:
    def aligned(frame: Frame) -> Frame:
        w, h = frame.rect.size
        if recipe.alignment is PivotPlace.CENTRE:
            return frame.but(pivot=Point(w // 2, h // 2))
        return frame.but(pivot=Point(w // 2, max(0, h - recipe.lift))) if has_plain_pivot(frame) else frame

    if recipe.alignment is PivotPlace.BOTTOM and not recipe.lift:
        return document
    return document.but(frames={id: aligned(frame) for id, frame in document.frames.items()})


def _steadied(document: Document, recipe: Recipe) -> Document:
    return steady_animations(document) if recipe.steady else document


def _scaled(document: Document, recipe: Recipe) -> Document:
    return scale_down(scale_up(document, recipe.scale.numerator), recipe.scale.denominator)


def _named(document: Document, recipe: Recipe) -> Document:
    """Frames' own names get the file's name before them too, so that those of two files stay apart."""
    name, own = valid_text(recipe.name), document.animations if recipe.name else ()
    animations = tuple(each.but(name=f"{name}/{each.name}" if len(own) > 1 else name) for each in own)
    frames = {
        id: frame.but(name=f"{name}/{frame.name}") if name and frame.name and frame.name != CAPTION else frame
        for id, frame in document.frames.items()
    }
    return document.but(frames=frames, animations=animations)


_STEPS = _cleared, _aligned, _steadied, _scaled, _named
