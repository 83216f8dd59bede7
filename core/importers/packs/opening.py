"""Opens a folder, a zip or several files as one document."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from core.base.errors import FileError, file_errors
from core.base.progress import Progress, SubProgress
from core.base.wording import count_text
from core.importers.archives import Unpacked, archive_of
from core.importers.file_groups import group_paths
from core.importers.image_sequence import pictures_in
from core.importers.imported import Imported
from core.importers.keying import with_key
from core.importers.opening import OpenOptions, at_rate
from core.importers.packs.composing import compose
from core.importers.packs.listing import PROJECT
from core.importers.packs.members import (
    EXPORTED,
    UNREADABLE,
    PackScan,
    group_files,
    key_and_cut_members,
    list_files,
    read_members,
)
from core.importers.packs.naming import files_of, member_names
from core.importers.packs.replay import Member, finished
from core.importers.reading import absolute, family_of
from core.importers.registry import Family
from core.model.pack import SetAside
from core.model.recipe import CutMethod, Recipe
from core.model.transparency import Key
from core.model.video_choice import VideoChoice

OpenOne = Callable[[Sequence[Path], OpenOptions, Progress], Imported]


def open_pack(paths: Sequence[Path], options: OpenOptions, progress: Progress, open_one: OpenOne) -> Imported:
    """The options hold for each file. `open_one` opens a project, or what proves to be only one numbered series."""
    scan, whole_paths = PackScan(), [absolute(path) for path in paths]
    with file_errors(paths[0]), Unpacked() as unpacked:
        files = list_files(whole_paths, scan)
        groups = group_paths(files) if options.whole else group_files(files, unpacked)
        if _is_one_series(whole_paths, groups):
            return open_one(paths, options, progress)
        method = CutMethod.GRID if options.grid else CutMethod.WHOLE if options.whole else CutMethod.AUTO
        recipe = Recipe(
            guess_key=not options.key,
            mask=options.mask and absolute(options.mask),
            cut=method,
            grid=options.grid,
            preset=options.preset,
            restoration=options.restoration,
            video=options.video or VideoChoice(),
            steady=options.steady,
        )
        members = read_members(groups, recipe, scan, unpacked, SubProgress(progress, 0, 3))
        members = [each for member in members if (each := _as_asked(member, options, open_one, scan))]
        members = key_and_cut_members(members, scan, SubProgress(progress, 1, 3))
        if not members:
            raise scan.failure()
        if cleanup := options.cleanup:  # each file has its own key, which the pack's sheet no longer has
            members = [member._replace(document=cleanup.without_fringe(member.document)) for member in members]
        members = [finished(member) for member in _named(members)]
        document, notes = compose(members, SubProgress(progress, 2, 3))
    used = dict.fromkeys(path for member in members for path in member.read.inputs)
    aside = tuple(SetAside(path, reason) for path, reason in scan.set_aside.items() if path not in used)
    document = document.but(pack=document.pack.but(folders=tuple(scan.folders), set_aside=aside))
    notes += tuple(f"{member.source.path.name}: {note}" for member in members for note in member.read.notes)
    if needless := [each for each in aside if not each.reason.startswith(UNREADABLE)]:
        notes += (_set_aside_note(needless),)
    kept = (each.path for each in aside if each.reason not in (EXPORTED, PROJECT))
    inputs = tuple(dict.fromkeys(archive_of(path) or path for path in (*used, *kept)))
    with file_errors(paths[0]):
        document = cleanup.apply(document) if cleanup else document
    document = at_rate(document, options.fps) if options.fps else document
    return Imported(document, notes, inputs, problems=tuple(scan.problems))


def _named(members: Sequence[Member]) -> list[Member]:
    names = member_names([files_of(member.source) for member in members])
    return [each._replace(recipe=each.recipe.but(name=name)) for each, name in zip(members, names, strict=True)]


def _set_aside_note(aside: Sequence[SetAside], most: int = 5) -> str:
    """Lists them, as in "2 files set aside: Preview.png (a preview), ..."."""
    listed = [f"{each.path.name} ({each.reason})" for each in aside[:most]] + ["…"] * (len(aside) > most)
    return f"{count_text(len(aside), 'file')} set aside: {', '.join(listed)}"


def _is_one_series(paths: Sequence[Path], groups: Sequence[Sequence[Path]]) -> bool:
    """Whether the paths are just numbered frames, or a folder of nothing else."""
    if len(groups) != 1 or archive_of(groups[0][0]):
        return False
    if len(paths) == 1:
        return len(groups[0]) > 1 and groups[0][0].parent == paths[0] and pictures_in(paths[0]) == groups[0]
    return set(groups[0]) == set(paths)


def _as_asked(member: Member, options: OpenOptions, open_one: OpenOne, scan: PackScan) -> Member | None:
    """With the key that the options give it. A project takes in its own sources first."""
    try:
        with file_errors(member.source.path):
            if family_of(member.source.paths) is Family.PROJECT:
                read = open_one(member.source.paths, OpenOptions(pixels=options.pixels), Progress())
                parts = {
                    name: getattr(read.document, name) for name in ("sheet", "transparency", "frames", "animations")
                }
                member = member._replace(read=replace(read, pages=()), document=member.document.but(**parts))
            if options.key:
                rule = with_key(member.document, options.key, laid_out=bool(member.document.frames)).transparency
                member = member._replace(recipe=member.recipe.but(key=rule if isinstance(rule, Key) else None))
    except FileError as error:
        scan.note(error, member.source.path)
        return None
    return member
