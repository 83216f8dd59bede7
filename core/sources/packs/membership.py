"""Adds files to a document as sources, unlinks them, and finds those that have appeared in its folders."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from core.base.errors import UserError, file_errors
from core.base.names import unused_name
from core.base.progress import Progress, SubProgress
from core.commands.pixels import check_paintable
from core.importers.archives import Unpacked
from core.importers.file_groups import group_paths
from core.importers.packs.composing import record_of
from core.importers.packs.listing import files_in, reason_by_name
from core.importers.packs.members import PackScan, group_files, key_and_cut_members, list_files, read_members
from core.importers.packs.naming import files_of, member_names
from core.importers.packs.replay import Member, finished
from core.importers.reading import absolute
from core.model.animation import DEFAULT_DURATION, Step
from core.model.document import Document
from core.model.grid import Grid
from core.model.pack import SetAside
from core.model.recipe import Recipe
from core.model.source import Source, SourceLayer
from core.sources.comparison import Take
from core.sources.packs.reload import compare_member, merge_member, source_at, update_pack, with_source
from core.sources.source_files import files_now


def with_files_added(
    document: Document,
    paths: Sequence[Path],
    progress: Progress,
    layer: int | None = None,
    animation: int | None = None,
) -> tuple[Document, list[UserError]]:
    """Each is keyed and cut by itself, and becomes a source. Also gives the errors of those that cannot be read.

    A file with one layer goes on `layer`, and a lone frame joins `animation`, where those are given.
    """
    if layer is not None:
        check_paintable(document, layer)
    scan, before = PackScan(), document
    with Unpacked() as unpacked:
        files = list_files([absolute(path) for path in paths], scan)
        document, files = _with_series_extended(document, files, progress)
        members = read_members(group_files(files, unpacked), Recipe(), scan, unpacked, SubProgress(progress, 0, 3))
    members = key_and_cut_members(members, scan, SubProgress(progress, 1, 3), _known_grids(document))
    if not members and document is before:
        raise scan.failure()
    siblings = [files_of(source) for source in document.pack.sources]
    names = member_names([*siblings, *(files_of(each.source) for each in members)])[len(siblings) :]
    for member, name in zip(SubProgress(progress, 2, 3).through(members), names, strict=True):
        with file_errors(member.source.path):
            document = _with_member(document, member, name, layer, animation)
    used = {file.path for source in document.pack.sources for file in source.files}
    aside = {each.path: each.reason for each in document.pack.set_aside} | scan.set_aside
    pack = document.pack.but(
        folders=tuple(dict.fromkeys((*document.pack.folders, *scan.folders))),
        set_aside=tuple(SetAside(path, reason) for path, reason in aside.items() if path not in used),
    )
    return document.but(pack=pack), list(scan.problems)


def unlinked(document: Document, path: Path) -> Document:
    """Its frames stay as they are. If it lies in a linked folder, it is listed as set aside."""
    if (source := source_at(document, path)) is None:
        return document.but(source=None) if document.source and document.source.path == path else document
    pack = document.pack.but(sources=tuple(each for each in document.pack.sources if each is not source))
    listed = [file.path for file in source.files if any(folder in file.path.parents for folder in pack.folders)]
    return with_set_aside(document.but(pack=pack), listed, "unlinked")


def with_set_aside(document: Document, paths: Sequence[Path], reason: str) -> Document:
    """So that they are not offered again."""
    known = {each.path for each in document.pack.set_aside}
    added = (SetAside(path, reason) for path in paths if path not in known)
    return document.but(pack=document.pack.but(set_aside=(*document.pack.set_aside, *added)))


def new_files(document: Document) -> list[Path]:
    """Those that have appeared in the linked folders, and may be art. The document's own exports are not."""
    known, found = {each.path for each in document.pack.set_aside}, []
    for source in document.sources:
        with suppress(UserError):
            known.update(files_now(source))
    for folder in document.pack.folders:
        with suppress(UserError):
            found += [path for path in files_in(folder) if path not in known and not reason_by_name(path, folder)]
    exports = {job.output.with_suffix("") for job in document.jobs}
    return [path for path in dict.fromkeys(found) if exports.isdisjoint((path.with_suffix(""), path.parent))]


def _known_grids(document: Document) -> list[Grid]:
    grids = [source.recipe.grid for source in document.pack.sources if source.recipe and source.recipe.grid]
    return grids or [Grid(size) for size in dict.fromkeys(frame.rect.size for frame in document.frames.values())][:1]


def _with_series_extended(document: Document, files: list[Path], progress: Progress) -> tuple[Document, list[Path]]:
    """Numbered pictures that continue a source's series join that. Gives the files that are left."""
    for source in [each for each in document.pack.sources if each.others]:
        near = [path for path in files if path.parent == source.path.parent and path not in source.paths]
        series = next(group for group in group_paths([*source.paths, *near]) if source.path in group)
        if set(series) > set(source.paths):
            longer = with_source(document, source.path, source.but(path=series[0], others=tuple(series[1:])))
            update = update_pack(longer, progress, Take.MINE, [series[0]])
            if update.problems:
                raise update.problems[series[0]]
            document, files = update.after, [path for path in files if path not in series]
    return document, files


def _with_member(document: Document, member: Member, name: str, layer: int | None, animation: int | None) -> Document:
    """It is merged as a source that has held nothing until now. A file that is linked already stays linked once."""
    joins = animation is not None and bool(document.animations) and len(member.document.frames) == 1
    taken = {part for each in document.animations for part in (each.name, each.name.rpartition("/")[0])}
    member = finished(
        member._replace(recipe=_like_siblings(document, member).but(name="" if joins else unused_name(name, taken)))
    )
    held = record_of(member, member.document)
    layers: dict[int, SourceLayer] = {}
    if _picture_layer(held) is not None and (id := _layer_for_pictures(document, layer)) is not None:
        layers = {id: next(iter((held.layers or {}).values())).but(cels={})}
    base = held.but(frames={}, animations=(), layers=layers, parts=())
    before = document.but(pack=document.pack.but(sources=(*document.pack.sources, base)))
    after = merge_member(before, compare_member(before, base, member), Take.THEIRS)
    if joins and animation is not None:
        target, step = after.animations[animation], Step(next(iter(after.pack.sources[-1].frames)), DEFAULT_DURATION)
        step = step.but(duration=target.steps[-1].duration) if target.steps else step
        animations = list(after.animations)
        animations[animation] = target.but(steps=(*target.steps, step))
        after = after.but(animations=tuple(animations))
    if any(source.path == base.path for source in document.sources):
        return after.but(pack=after.pack.but(sources=after.pack.sources[:-1]))
    return after


def _like_siblings(document: Document, member: Member) -> Recipe:
    """It stands on the same ground as the files that have its cell size."""
    recipes = (source.recipe for source in document.pack.sources if source.recipe and source.recipe.grid)
    sibling = next((recipe for recipe in recipes if recipe.grid == member.recipe.grid), member.recipe)
    return member.recipe.but(lift=sibling.lift, alignment=sibling.alignment, scale=sibling.scale)


def _layer_for_pictures(document: Document, layer: int | None) -> int | None:
    if layer is not None:
        return document.sheet.layers[layer].id
    lone = map(_picture_layer, document.pack.sources)
    return next((id for id in lone if id in document.sheet.numbers), None)


def _picture_layer(source: Source) -> int | None:
    """The id of its only layer, if that is drawn just as it is."""
    (id, layer), *more = (source.layers or {0: SourceLayer("")}).items()
    return None if more or layer.settings.keys() - {"name", "locked", "background"} else id
