"""Decides what a pack's files are, reads them, and gives each its recipe. One bad file does not stop the rest."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from core.analysis.slicing.sheet_colours import ink_of
from core.base.errors import FileError, UserError, file_errors
from core.base.geometry import Size
from core.base.limits import check_area
from core.base.progress import Progress, SubProgress
from core.importers.archives import Unpacked, archive_of, is_folder
from core.importers.file_groups import group_paths, masks_among
from core.importers.image_sequence import pictures_in
from core.importers.mask_files import is_mask_of
from core.importers.packs.cutting import looks_like_a_sheet, may_be_a_sheet
from core.importers.packs.duplicates import duplicates
from core.importers.packs.listing import PREVIEW, files_in, may_be_preview, reason_by_name
from core.importers.packs.replay import Member, cut, has_plain_pivot, keyed, read_member
from core.importers.registry import READABLE, Family, format_for
from core.importers.tags import is_generic_name, stem_and_number
from core.model.grid import Grid
from core.model.recipe import CutMethod, Recipe

_LONG_STRIP = 5
_LONG_SERIES = 10
_FEWEST_IN_A_SHEET = 6  # one frame of a burst may have a part in each of its corners
_SAMPLES = 3  # pictures of one height that are cut by themselves, to learn the cell size
_MARK_BYTES = 2**22
_MOST_LISTED = 12
UNREADABLE, EXPORTED = "unreadable", "exported by Spriteloom"


@dataclass
class PackScan:
    """The folders, set-aside files and errors met while reading a pack."""

    folders: list[Path] = field(default_factory=list)
    chosen: set[Path] = field(default_factory=set)  # named by the artist, so never set aside as needless
    set_aside: dict[Path, str] = field(default_factory=dict)
    problems: list[FileError] = field(default_factory=list)

    def note(self, error: FileError, path: Path) -> None:
        """Many a JSON or XML file beside the art is no atlas, and that is nobody's mistake."""
        format = format_for(path, READABLE)
        if path in self.chosen or format is None or format.family is not Family.ATLAS:
            self.problems.append(error)
        self.set_aside[path] = f"{UNREADABLE}: {error.cause}"

    def failure(self) -> UserError:
        """The error to raise when no file could be read."""
        if not self.problems:
            return UserError("there are no pictures in this folder")
        first, *rest = self.problems[:_MOST_LISTED]
        return FileError(first.path, "\n".join([first.cause, *map(str, rest)]))


def list_files(paths: Sequence[Path], scan: PackScan) -> list[Path]:
    """The files that may be art, with folders and zips opened out."""
    files: list[Path] = []
    for path in paths:
        if not is_folder(path):
            scan.chosen.add(path)
            files.append(path)
            continue
        try:
            reasons = {file: reason_by_name(file, path) for file in files_in(path)}
        except FileError as error:
            scan.problems.append(error)
            continue
        if all(reasons.values()):  # with nothing else, the previews are the art
            reasons |= {file: "" for file, reason in reasons.items() if reason == PREVIEW}
        scan.folders.append(path)
        scan.set_aside |= {file: reason for file, reason in reasons.items() if reason}
        files += [file for file, reason in reasons.items() if not reason]
    return list(dict.fromkeys(files))


def group_files(files: Sequence[Path], unpacked: Unpacked) -> list[list[Path]]:
    """Numbered pictures go together, unless they are sheets themselves, as Attack1 and Attack2 may be."""
    groups = []
    for group in group_paths(files):
        apart = len(group) > 1 and not _named_as_frames(group) and _are_sheets(group, unpacked)
        groups += [[path] for path in group] if apart else [group]
    return groups


def read_members(
    groups: Sequence[Sequence[Path]], recipe: Recipe, scan: PackScan, unpacked: Unpacked, progress: Progress
) -> list[Member]:
    """As they are in their files, without those that cannot be read or are not needed."""
    masks = dict(_masks(groups, unpacked)) if recipe.guess_key and not recipe.mask else {}
    members, area, mask_files = [], 0, set(masks.values())
    for group in progress.through([group for group in groups if group[0] not in mask_files]):
        own = recipe.but(mask=masks.get(group[0], recipe.mask))
        if member := _read_what_can_be(list(group), own, scan, unpacked):
            members.append(member)
            check_area(area := area + member.document.sheet.size.w * member.document.sheet.size.h)
    exports = {each.source.path for each in members if _is_an_export(each.source.path, unpacked)} - scan.chosen
    parts = {file.path for each in members if each.source.path in exports for file in each.source.files}
    if any(each.source.path not in parts for each in members):
        scan.set_aside |= dict.fromkeys(parts - scan.chosen, EXPORTED)
        members = [each for each in members if each.source.path not in parts - scan.chosen]
    needless = {p: why for p, why in duplicates(members).items() if p not in scan.chosen or why.startswith("part")}
    for member in members:
        if (why := needless.get(member.source.path)) and not why.startswith("part"):
            scan.set_aside |= dict.fromkeys((file.path for file in member.source.files), why)
    return [member for member in members if member.source.path not in needless]


def key_and_cut_members(
    members: Sequence[Member], scan: PackScan, progress: Progress, known: Sequence[Grid] = ()
) -> list[Member]:
    """`known` are the grids of siblings that were opened before."""
    members = list(_each(keyed, members, scan, SubProgress(progress, 0, 2)))
    previews = {m.source.path for m in members if may_be_preview(m.source.path) and ink_of(m.document).all()}
    if len(previews := previews - scan.chosen) < len(members):
        scan.set_aside |= dict.fromkeys(previews, PREVIEW)
        members = [member for member in members if member.source.path not in previews]
    by_height: dict[int, list[Member]] = {}
    for member in filter(_awaits_a_guess, members):
        by_height.setdefault(member.document.sheet.size.h, []).append(member)
    samples = [each for alike in by_height.values() for each in alike[:: -(-len(alike) // _SAMPLES)]]
    alone = {each.source.path: each for each in _each(cut, samples, PackScan(), SubProgress(progress, 1, 2))}
    votes = Counter(known)
    for each in alone.values():
        if each.recipe.grid and len(each.document.frames) > 1:  # a long strip says more than a short one
            votes[each.recipe.grid] += min(len(each.document.frames), _LONG_STRIP)
    grids = [grid for grid, _ in votes.most_common()]

    def cut_like_siblings(member: Member) -> Member:
        if not _awaits_a_guess(member):
            return cut(member)
        size, own = member.document.sheet.size, alone.get(member.source.path)
        fitting = [grid for grid in grids if not (size.w % grid.cell.w or size.h % grid.cell.h)]
        grid = min(fitting, key=lambda grid: grid.cell.h != size.h and grid.cell.w != size.w, default=None)
        return (
            own
            if own and grid in (None, own.recipe.grid)
            else cut(member._replace(recipe=member.recipe.but(grid=grid)))
        )

    return _on_one_ground(list(_each(cut_like_siblings, members, scan, SubProgress(progress, 1, 2))))


def _awaits_a_guess(member: Member) -> bool:
    return member.recipe.cut is CutMethod.AUTO and not member.document.frames


def _on_one_ground(members: list[Member]) -> list[Member]:
    """Cells of different sizes have different margins under the feet, so there the pivots go up to the feet."""
    by_size: dict[Size, list[Member]] = {}
    for member in members:
        frames = member.document.frames.values()
        pictures = member.read.pages and (not member.read.document.frames or len(member.source.files) > 1)
        if pictures and len(sizes := {f.rect.size for f in frames}) == 1 and all(map(has_plain_pivot, frames)):
            by_size.setdefault(sizes.pop(), []).append(member)
    if len({size.h for size in by_size}) < 2:
        return members
    lifts: dict[Path, int] = {}
    for alike in by_size.values():
        margins = Counter(margin for member in alike[:_SAMPLES] for margin in _margins_below(member))
        lift = min(margins, key=lambda margin: (-margins[margin], margin), default=0)
        lifts |= {member.source.path: lift for member in alike}
    return [member._replace(recipe=member.recipe.but(lift=lifts.get(member.source.path, 0))) for member in members]


def _margins_below(member: Member) -> Iterator[int]:
    ink, sheet = ink_of(member.document), member.document.sheet.rect
    for frame in member.document.frames.values():
        if len(rows := np.flatnonzero(ink[(area := frame.rect.intersection(sheet)).slices].any(1))):
            yield frame.rect.bottom - area.y - int(rows[-1]) - 1


def _each(
    step: Callable[[Member], Member], members: Sequence[Member], scan: PackScan, progress: Progress
) -> Iterator[Member]:
    for member in progress.through(members):
        try:
            yield step(member)
        except FileError as error:
            scan.note(error, member.source.path)


def _read_what_can_be(group: list[Path], recipe: Recipe, scan: PackScan, unpacked: Unpacked) -> Member | None:
    """A series that is all of a folder is linked as that folder, so that it follows frames that come and go."""
    while group:
        folder, series = group[0].parent, len(group) > 1
        whole = series and group[0] not in scan.chosen and not archive_of(folder) and pictures_in(folder) == group
        try:
            return read_member([folder] if whole else group, recipe, unpacked, Progress())
        except FileError as error:
            bad = [error.path] if error.path in group else group
            scan.note(error, bad[0])
            group = [path for path in group if path not in bad]
    return None


def _masks(groups: Sequence[Sequence[Path]], unpacked: Unpacked) -> Iterator[tuple[Path, Path]]:
    for sprite, mask in masks_among(groups).items():
        try:
            if is_mask_of(unpacked.real(sprite), unpacked.real(mask)):
                yield sprite, mask
        except UserError:  # reading each by itself will say what is wrong
            continue


def _named_as_frames(group: Sequence[Path]) -> bool:
    return len(group) > _LONG_SERIES and is_generic_name(stem_and_number(group[0].stem)[0])


def _are_sheets(group: Sequence[Path], unpacked: Unpacked) -> bool:
    """By at least half of the first, the middle and the last."""
    samples = dict.fromkeys([group[0], group[len(group) // 2], group[-1]])
    return 2 * sum(_is_sheet(path, unpacked) for path in samples) >= len(samples)


def _is_sheet(path: Path, unpacked: Unpacked) -> bool:
    try:
        member = read_member([path], Recipe(), unpacked, Progress())
        if member.document.frames:
            return len(member.document.frames) > 1
        member = keyed(member)
        return may_be_a_sheet(member.document) and looks_like_a_sheet(cut(member).document, _FEWEST_IN_A_SHEET)
    except UserError:
        return False


def _is_an_export(path: Path, unpacked: Unpacked) -> bool:
    if (format := format_for(path, READABLE)) is None or not format.mark or path.is_dir():
        return False
    with file_errors(path), unpacked.real(path).open("rb") as file:
        return bool(re.search(format.mark.encode(), file.read(_MARK_BYTES)))
