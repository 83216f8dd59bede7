"""Finds out whether a document's source has changed, and takes the change in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core.base.errors import FileRefusal, Refusal, naming
from core.base.geometry import ORIGIN
from core.base.progress import Progress
from core.formats.imported import Imported
from core.formats.reading import family_of, read_files
from core.formats.registry import Family
from core.link.digests import sheet_digest, source_file
from core.link.merge import merged_cut
from core.link.news import reload_note
from core.model.document import Document
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.source import Source
from core.model.transparency import Key, Mask, Transparency
from core.opening.documents import PixelChoice


class SourceMissing(FileRefusal):
    """The source has gone. The document holds its own pixels, so nothing is lost."""


@dataclass(frozen=True)
class Update:
    theirs: Document  # as the source now reads
    conflict: bool  # the document's pixels were edited too, and would be replaced


def files_now(source: Source) -> list[Path]:
    """The files that reading the source would touch, as far as can be told without reading it."""
    with naming(source.path):
        if source.path.is_dir():
            from core.formats.sequence import pictures_in

            return pictures_in(source.path)
    return [file.path for file in source.files] or list(source.paths)


def has_changed(source: Source) -> bool:
    """Whether any byte differs. Raises SourceMissing if the only news is that files have gone."""
    files = [source_file(path) for path in files_now(source)]
    missing = [file.path for file in files if not file.digest] if files else [source.path]
    known = set(source.files)
    if missing and all(file in known for file in files if file.digest):
        raise SourceMissing(missing[0], "it is missing or cannot be read")
    return bool(missing) or tuple(files) != source.files


def read_source(source: Source, progress: Progress) -> Document:
    if family_of(source.paths) is Family.PROJECT:
        raise FileRefusal(source.path, "one project cannot be the source of another")
    return read_files(source.paths, progress).document


def find_update(document: Document, progress: Progress) -> Update | None:
    """None if the source would give nothing new. Refuses if it cannot be read, as when it is half written."""
    base = document.source
    if base is None or not has_changed(base):
        return None
    theirs = read_source(base, progress)
    now = theirs.source
    assert now
    if now.pixels != base.pixels:
        return Update(theirs, sheet_digest(document.sheet) not in (base.pixels, now.pixels))
    merged = merged_cut(document, theirs, with_pixels=False)
    return (
        None if (merged.frames, merged.animations) == (document.frames, document.animations) else Update(theirs, False)
    )


def reloaded(document: Document, theirs: Document, anyway: bool = False) -> Document:
    """With the source's pixels, if they are new or wanted `anyway`. What was done here to frames and timing stays."""
    assert document.source and theirs.source
    with_pixels = anyway or theirs.source.pixels != document.source.pixels
    merged = merged_cut(document, theirs, with_pixels)
    if not with_pixels:
        return merged
    old, new = document.sheet, theirs.sheet
    return merged.but(sheet=_sharing(new, old), transparency=_carried_rule(document.transparency, old, new))


def kept_against(document: Document, theirs: Document) -> Document:
    """The same document, which has now seen this version of its source and is not asked about it again."""
    ours, now = document.source, theirs.source
    if ours is None or now is None or ours.paths != now.paths:
        return document
    return document.but(source=ours.but(files=now.files, pixels=now.pixels))


def relinked(document: Document, paths: Sequence[Path], progress: Progress) -> Document:
    """With its source in a new place. Whatever is there counts as a change to it."""
    now = read_source(Source(paths[0], tuple(paths[1:])), progress).source
    assert document.source and now
    unknown = tuple(file.but(digest="") for file in now.files)
    return document.but(source=document.source.but(path=now.path, others=now.others, files=unknown))


def brought_up_to_date(project: Imported, choice: PixelChoice, progress: Progress) -> Imported:
    """For the command line, which cannot ask: it never goes on with stale pixels unless told to."""
    document, source = project.document, project.document.source
    assert source
    project = replace(project, inputs=(*project.inputs, *(file.path for file in source.files)))
    if choice is PixelChoice.PROJECT:
        return project
    try:
        if choice is PixelChoice.SOURCE:
            update: Update | None = Update(read_source(source, progress), False)
        else:
            update = find_update(document, progress)
    except SourceMissing as missing:
        return replace(project, notes=(f"Its source {missing.path} is missing, so the project's own pixels are used.",))
    except FileRefusal as refusal:
        raise Refusal(f"its source cannot be read ({refusal}); give --pixels project to go on without it") from refusal
    if update is None:
        return project
    if update.conflict:
        both = f"its source {source.path} has changed, and its own pixels were edited too"
        raise Refusal(f"{both}; choose with --pixels source or --pixels project")
    after = reloaded(document, update.theirs, anyway=choice is PixelChoice.SOURCE)
    note = f"Its source {source.path} was read again for the newest pixels.{reload_note(document, after)}"
    inputs = (*project.inputs, *(file.path for file in after.source.files)) if after.source else project.inputs
    return replace(project, document=after, notes=(note,), inputs=inputs)


def _sharing(new: Sheet, old: Sheet) -> Sheet:
    """`new`, stored as changes to `old` where it can be, so that undo keeps and views redraw only what differs."""
    olds = {layer.name: layer for layer in old.layers}
    layers = []
    for layer in new.layers:
        was = old.layers[0] if len(old.layers) == len(new.layers) == 1 else olds.get(layer.name)
        if was is not None:
            alike = (was.plane.size, was.plane.is_rgba) == (layer.plane.size, layer.plane.is_rgba)
            plane = was.plane.written(ORIGIN, layer.plane.read()) if alike else layer.plane
            layer = layer.but(name=was.name, locked=was.locked, plane=plane)
        layers.append(layer)
    return new.but(layers=tuple(layers))


def _carried_rule(rule: Transparency, old: Sheet, new: Sheet) -> Transparency:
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
