"""Finds out whether a document's source has changed, and takes the change in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.base.errors import FileError, UserError
from core.base.progress import Progress
from core.importers.imported import Imported
from core.importers.layered.after_cutting import with_off_sheet_art
from core.importers.opening import PixelChoice
from core.importers.reading import family_of, read_files
from core.importers.registry import Family
from core.model.document import Document
from core.model.source import Source
from core.sources.comparison import Take, compare
from core.sources.merge import merge
from core.sources.pixel_placement import CannotPlace
from core.sources.source_changes import conflict_text, reload_note
from core.sources.source_files import SourceMissing, has_changed


@dataclass(frozen=True)
class SourceUpdate:
    theirs: Document  # as the source now reads
    after: Document  # with its changes taken in, even where they conflict
    conflict: str = ""  # names the cels that were changed on both sides, if any were


def read_source(source: Source, progress: Progress) -> Document:
    if family_of(source.paths) is Family.PROJECT:
        raise FileError(source.path, "one project cannot be the source of another")
    return read_again(source, progress).document


def read_again(source: Source, progress: Progress) -> Imported:
    """A layered picture has no frames of its own, so its art off the canvas goes to the cels that were cut from it."""
    imported = read_files(source.paths, progress, source.video)
    if source.restoration:
        from core.importers.restoring import with_restoration

        imported = with_restoration(imported, source.restoration, progress)
    document = with_off_sheet_art(imported.document, imported.off_sheet, source.cuts)
    series = family_of(source.paths) is Family.FRAMES
    if series and len(source.animations) == len(document.animations) == 1 and document.source:
        # A series may be named after its folder, and keeps that name wherever it is moved to.
        named = (document.animations[0].but(name=source.animations[0].name),)
        document = document.but(animations=named, source=document.source.but(animations=named))
    return replace(imported, document=document)


def find_update(document: Document, progress: Progress) -> SourceUpdate | None:
    """None if the source would give nothing new. Refuses if it cannot be read, as when it is half written."""
    base = document.source
    if base is None or not has_changed(base):
        return None
    return update_between(document, read_source(base, progress))


def update_between(document: Document, theirs: Document) -> SourceUpdate | None:
    """None if `theirs`, which is the source freshly read, gives nothing new."""
    comparison = compare(document, theirs)
    after = merge(comparison, Take.THEIRS)
    if not comparison.there and after.but(source=document.source) == document:
        return None
    return SourceUpdate(theirs, after, conflict_text(comparison))


def reloaded(document: Document, theirs: Document, take: Take = Take.THEIRS) -> Document:
    """With the source's changes merged in. Raises CannotPlace if work that was done here would be lost."""
    base = document.source
    assert base
    # Format 1 merged some layers on reading. Keeping such a layer beside those that it was made of would double them.
    if take is Take.MINE and base.pixels and len(base.layers or ()) != len(theirs.sheet.pixel_layers):
        return with_source_seen(document, theirs)
    return merge(compare(document, theirs), take)


def with_source_seen(document: Document, theirs: Document) -> Document:
    """The document as it is, marked so that this version of its source's files no longer counts as a change."""
    ours, now = document.source, theirs.source
    if ours is None or now is None or ours.paths != now.paths:
        return document
    return document.but(source=ours.but(files=now.files))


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
            after, conflict = reloaded(document, read_source(source, progress), Take.ALL), ""
        elif update := find_update(document, progress):
            after, conflict = update.after, update.conflict
        else:
            return project
    except CannotPlace as cause:
        way_on = "give --pixels project to go on without it, or use the source itself"
        raise UserError(f"its source {source.path} cannot be reloaded, because {cause}; {way_on}") from cause
    except SourceMissing as missing:
        return replace(project, notes=(f"Its source {missing.path} is missing, so the project's own pixels are used.",))
    except FileError as error:
        raise UserError(f"its source cannot be read ({error}); give --pixels project to go on without it") from error
    if conflict:
        both = f"its source {source.path} has changed, and {conflict} was edited in both"
        raise UserError(f"{both}; choose with --pixels source or --pixels project")
    note = f"Its source {source.path} was read again for the newest pixels.{reload_note(document, after)}"
    inputs = (*project.inputs, *(file.path for file in after.source.files)) if after.source else project.inputs
    return replace(project, document=after, notes=(note,), inputs=inputs)
