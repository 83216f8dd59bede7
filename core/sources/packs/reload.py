"""Reloads the files of a pack, each by itself."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from core.base.errors import FileError, UserError, file_errors
from core.base.progress import Progress
from core.importers.archives import Unpacked
from core.importers.packs.composing import record_of
from core.importers.packs.replay import Member, read_member, replayed
from core.model.document import Document
from core.model.recipe import Recipe
from core.model.source import Source
from core.sources.comparison import Comparison, Take, compare
from core.sources.merge import merge
from core.sources.source_changes import conflict_text
from core.sources.source_files import has_changed


@dataclass
class PackUpdate:
    after: Document
    reloaded: list[Path] = field(default_factory=list)
    conflicts: dict[Path, str] = field(default_factory=dict)  # names the cels that were changed on both sides
    problems: dict[Path, UserError] = field(default_factory=dict)


def source_at(document: Document, path: Path) -> Source | None:
    return next((source for source in document.pack.sources if source.path == path), None)


def with_source(document: Document, path: Path, source: Source) -> Document:
    """With another record for the pack's source at `path`."""
    sources = tuple(source if each.path == path else each for each in document.pack.sources)
    return document.but(pack=document.pack.but(sources=sources))


def compare_member(document: Document, base: Source, member: Member) -> Comparison:
    """`member` is the source `base`, freshly read and through its recipe.

    A merge is with a document's `source`, so in the comparison's document that is `base`, and the rest are its pack.
    """
    others = tuple(source for source in document.sources if source is not base)
    theirs = member.document.but(source=record_of(member, member.document))
    return compare(document.but(source=base, pack=document.pack.but(sources=others)), theirs)


def merge_member(document: Document, comparison: Comparison, take: Take) -> Document:
    """`document` is what `compare_member` was given."""
    merged = merge(comparison, take)
    assert merged.source
    sources = list(merged.pack.sources)
    main = sources.pop(0) if document.source else None
    sources.insert(
        next(n for n, each in enumerate(document.pack.sources) if each is comparison.document.source), merged.source
    )
    return merged.but(source=main, pack=merged.pack.but(sources=tuple(sources)))


def update_pack(
    document: Document, progress: Progress, take: Take | None = None, only: Collection[Path] | None = None
) -> PackUpdate:
    """Takes in the sources that have changed, or with Take.ALL every one. One that fails does not stop the rest.

    With no `take`, a source that has changed a cel that was also edited here is left as it is, and listed.
    """
    update = PackUpdate(document)
    numbers = [n for n, source in enumerate(document.pack.sources) if only is None or source.path in only]
    with Unpacked() as unpacked:
        for number in progress.through(numbers):
            before, base = update.after, update.after.pack.sources[number]
            try:
                with file_errors(base.path):
                    if not (has_changed(base) or take is Take.ALL):
                        continue
                    comparison = compare_member(before, base, read_again(base, unpacked))
                    if take is None and comparison.conflicts:
                        update.conflicts[base.path] = conflict_text(comparison)
                        continue
                    after = merge_member(before, comparison, take or Take.THEIRS)
            except FileError as error:
                update.problems[base.path] = error
                continue
            if take or comparison.there or after.but(pack=before.pack) != before:
                update.after = after
                update.reloaded.append(base.path)
    return update


def with_recipe(document: Document, path: Path, recipe: Recipe) -> Document:
    """With one file keyed, cut, scaled or aligned another way. Refused if that would lose paint."""
    if (base := source_at(document, path)) is None:
        raise UserError(f"{path.name} is no longer a source of this sheet")
    with Unpacked() as unpacked, file_errors(path):
        comparison = compare_member(document, base, read_again(base.but(recipe=recipe), unpacked))
        if comparison.conflicts:
            lost = f"what was painted on {conflict_text(comparison)} would be lost"
            raise UserError(f"{lost}; write the sheet back first, or reload this file to drop that paint")
        return merge_member(document, comparison, Take.THEIRS)


def read_again(source: Source, unpacked: Unpacked) -> Member:
    """Through its recipe."""
    assert source.recipe
    return replayed(read_member(source.paths, source.recipe, unpacked, Progress()))
