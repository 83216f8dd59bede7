"""Finds out whether a document's source has changed, and takes the change in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core.base.errors import FileError, UserError, file_errors
from core.base.geometry import ORIGIN
from core.base.progress import Progress
from core.commands.layout import scale_down, scale_up
from core.commands.source_tracking import layer_record, why_misplaced
from core.importers.digests import sheet_digest, source_file
from core.importers.imported import Imported
from core.importers.opening import PixelChoice
from core.importers.reading import family_of, read_files
from core.importers.registry import Family
from core.model.document import Document
from core.model.placement import SourcePart
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.source import Source
from core.model.transparency import Key, Mask, Transparency
from core.sources.frame_merge import merge_frames, with_our_ids
from core.sources.pixel_placement import CannotPlace, grow_for_source, linked_layer_names, rects_of, with_pixels_placed
from core.sources.source_changes import reload_note


class SourceMissing(FileError):
    """The source has gone. The document holds its own pixels, so nothing is lost."""


@dataclass(frozen=True)
class SourceUpdate:
    theirs: Document  # as the source now reads
    conflict: bool  # the document's pixels were edited too, and would be replaced


def files_now(source: Source) -> list[Path]:
    """The files that reading the source would touch, as far as can be told without reading it."""
    with file_errors(source.path):
        if source.path.is_dir():
            from core.importers.image_sequence import pictures_in

            return pictures_in(source.path)
    return [file.path for file in source.files] or list(source.paths)


def has_changed(source: Source) -> bool:
    """Whether any byte differs. Raises SourceMissing if the only change is that files have gone."""
    files = [source_file(path) for path in files_now(source)]
    missing = [file.path for file in files if not file.digest] if files else [source.path]
    known = set(source.files)
    if missing and all(file in known for file in files if file.digest):
        raise SourceMissing(missing[0], "it is missing or cannot be read")
    return bool(missing) or tuple(files) != source.files


def read_source(source: Source, progress: Progress) -> Document:
    if family_of(source.paths) is Family.PROJECT:
        raise FileError(source.path, "one project cannot be the source of another")
    return read_files(source.paths, progress).document


def find_update(document: Document, progress: Progress) -> SourceUpdate | None:
    """None if the source would give nothing new. Refuses if it cannot be read, as when it is half written."""
    base = document.source
    if base is None or not has_changed(base):
        return None
    theirs = read_source(base, progress)
    now = theirs.source
    assert now
    if now.pixels == base.pixels:
        after = reloaded(document, theirs)
        same_cut = (after.frames, after.animations) == (document.frames, document.animations)
        if same_cut and after.colour_space == document.colour_space:
            return None
        if after.sheet is document.sheet:
            return SourceUpdate(theirs, False)
    return SourceUpdate(theirs, sheet_digest(document.sheet) not in (base.pixels, base.reloaded, now.pixels))


def reloaded(document: Document, theirs: Document, anyway: bool = False) -> Document:
    """Takes in the source's pixels, if new or wanted `anyway`. Raises CannotPlace if work added here would be lost."""
    base = document.source
    assert base and theirs.source
    document = document.but(colour_space=theirs.colour_space)
    if why_misplaced(document) and sheet_digest(document.sheet) == base.pixels:  # the source is just this sheet
        base = base.but(size=document.sheet.size, scales=(), parts=None, misplaced="", layers=base.layers or {})
        document = document.but(source=base)
    for scale in base.scales:
        theirs = scale_up(theirs, scale.numerator) if scale > 1 else scale_down(theirs, scale.denominator)
    now, misplaced = with_our_ids(document, theirs), why_misplaced(document)
    recut = rects_of(now) != rects_of(base)
    if not (anyway or now.pixels != base.pixels or (recut and (misplaced or base.parts is not None))):
        record = base.but(files=now.files, frames=now.frames, animations=now.animations)
        return merge_frames(document, now).but(source=record, grid=theirs.grid if recut else document.grid)
    if misplaced:
        raise CannotPlace(misplaced)
    if base.scales and not now.frames and now.size != base.size:
        raise CannotPlace("its size has changed, and the sheet was scaled here")
    if _holds_more_than(document, theirs, now):
        after = _reloaded_in_place(document, theirs, now)
    else:
        after = _replaced(document, theirs, now)
    assert after.source
    if after.source.scales or after.source.parts is not None or after.source.layers != now.layers:
        return after.but(source=after.source.but(reloaded=sheet_digest(after.sheet)))
    return after


def _holds_more_than(document: Document, theirs: Document, now: Source) -> bool:
    """Whether taking the source's sheet whole would lose something, or leave it on the wrong pixels."""
    base = document.source
    assert base
    moved = any(frame.rect != now.frames.get(id, frame).rect for id, frame in base.frames.items())
    follows_frames = isinstance(document.transparency, Mask) or bool(document.frames.keys() - base.frames.keys())
    added_layers = len(document.sheet.layers) > len(linked_layer_names(document, theirs.sheet))
    return base.parts is not None or added_layers or (moved and follows_frames)


def _replaced(document: Document, theirs: Document, now: Source) -> Document:
    assert document.source
    old, new = document.sheet, theirs.sheet
    sheet = _sharing_tiles(new, old, linked_layer_names(document, new))
    names = layer_record(new, sheet)
    return merge_frames(document, now).but(
        sheet=sheet,
        transparency=_transparency_for(document.transparency, old, new),
        grid=theirs.grid if now.frames and now.frames != document.source.frames else document.grid,
        source=now.but(layers=names),
    )


def _reloaded_in_place(document: Document, theirs: Document, now: Source) -> Document:
    base = document.source
    assert base
    document, parts, new_rects = grow_for_source(document, now)
    document, names = with_pixels_placed(document, theirs.sheet, parts)
    rects = rects_of(base) | new_rects  # the source's moves are in `parts`, so no frame moves here
    after = merge_frames(document, now.but(frames={id: f.but(rect=rects[id]) for id, f in now.frames.items()}))
    grid = after.grid
    on_grid = grid is not None and all(grid.cell_at(rect.origin) == rect for rect in new_rects.values())
    unmoved = parts == (SourcePart(after.sheet.rect, ORIGIN),) and now.size == after.sheet.size
    return after.but(grid=grid if on_grid else None, source=now.but(layers=names, parts=None if unmoved else parts))


def with_source_seen(document: Document, theirs: Document) -> Document:
    """The document with its own pixels, marked so that this version of its source no longer counts as a change."""
    ours, now = document.source, theirs.source
    if ours is None or now is None or ours.paths != now.paths:
        return document
    return document.but(source=ours.but(files=now.files, pixels=now.pixels, reloaded=""))


def relinked(document: Document, paths: Sequence[Path], progress: Progress) -> Document:
    """With its source in a new place. Whatever is there counts as a change to it."""
    now = read_source(Source(paths[0], tuple(paths[1:])), progress).source
    assert document.source and now
    unknown = tuple(file.but(digest="") for file in now.files)
    return document.but(source=document.source.but(path=now.path, others=now.others, files=unknown))


def update_from_source(project: Imported, choice: PixelChoice, progress: Progress) -> Imported:
    """Reloads a newly read project's source without asking. It keeps stale pixels only if `choice` says so."""
    document, source = project.document, project.document.source
    assert source
    project = replace(project, inputs=(*project.inputs, *(file.path for file in source.files)))
    if choice is PixelChoice.PROJECT:
        return project
    try:
        if choice is PixelChoice.SOURCE:
            update: SourceUpdate | None = SourceUpdate(read_source(source, progress), False)
        else:
            update = find_update(document, progress)
        if update is None:
            return project
        after = reloaded(document, update.theirs, anyway=choice is PixelChoice.SOURCE)
    except CannotPlace as cause:
        way_on = "give --pixels project to go on without it, or use the source itself"
        raise UserError(f"its source {source.path} cannot be reloaded, because {cause}; {way_on}") from cause
    except SourceMissing as missing:
        return replace(project, notes=(f"Its source {missing.path} is missing, so the project's own pixels are used.",))
    except FileError as error:
        raise UserError(f"its source cannot be read ({error}); give --pixels project to go on without it") from error
    if update.conflict:
        both = f"its source {source.path} has changed, and its own pixels were edited too"
        raise UserError(f"{both}; choose with --pixels source or --pixels project")
    note = f"Its source {source.path} was read again for the newest pixels.{reload_note(document, after)}"
    inputs = (*project.inputs, *(file.path for file in after.source.files)) if after.source else project.inputs
    return replace(project, document=after, notes=(note,), inputs=inputs)


def _sharing_tiles(new: Sheet, old: Sheet, names: dict[str, str]) -> Sheet:
    """`new`, stored as changes to `old` where it can be, so that undo keeps and views redraw only what differs."""
    olds = {layer.name: layer for layer in old.layers}
    layers, theirs = [], {layer.name for layer in new.layers}
    for layer in new.layers:
        was = olds.get(names.get(layer.name, ""))
        if was is not None:
            alike = (was.plane.size, was.plane.is_rgba) == (layer.plane.size, layer.plane.is_rgba)
            plane = was.plane.written(ORIGIN, layer.plane.read()) if alike else layer.plane
            layer = layer.but(name=layer.name if was.name in theirs else was.name, locked=was.locked, plane=plane)
        layers.append(layer)
    return new.but(layers=tuple(layers))


def _transparency_for(rule: Transparency, old: Sheet, new: Sheet) -> Transparency:
    if isinstance(rule, Mask) and new.size != old.size:
        mask = np.full((new.size.h, new.size.w), 255, np.uint8)  # new art shows until it is masked
        both = old.rect.intersection(new.rect)
        mask[both.slices] = rule.plane.read(both)
        return Mask(Plane(mask))
    if isinstance(rule, Key) and rule.index is not None and old.palette and rule.index < len(old.palette):
        colour, colours = old.palette[rule.index][:3], [entry[:3] for entry in new.palette or ()]
        recoloured = rule.index < len(colours) and (colours[rule.index] == colour or colour not in colours)
        if not recoloured:  # the other program sorted the palette, or dropped it
            return rule.but(ranges=(*rule.ranges, *Key.of(colour).ranges), index=None)
    return rule
