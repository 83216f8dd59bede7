"""Which of the files that were chosen together make one document."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from core.base.file_lookup import folded
from core.importers.reading import family_of
from core.importers.registry import PICTURE_SUFFIXES, Family
from core.importers.tags import stem_and_number

_MASK_ENDINGS = ("_mask", "-mask", " mask", ".mask", "mask", "_m", "_msk")
_WIDEST_STRIDE = 3  # between the numbers of a series, on average; run_strip8 and run_strip24 are no series


def group_paths(paths: Sequence[Path]) -> list[list[Path]]:
    """The files of each document. Numbered pictures go together, and an atlas needs no second copy of its picture."""
    atlases = {path.with_suffix("") for path in paths if path.suffix and family_of([path]) is Family.ATLAS}
    series: dict[object, list[tuple[int, Path]]] = {}
    for path in dict.fromkeys(paths):
        stem, number = stem_and_number(path.stem)
        picture = path.suffix.lower() in PICTURE_SUFFIXES and not path.is_dir()
        if not (picture and atlases and path.with_suffix("") in atlases):
            key = (path.parent, stem.casefold(), path.suffix.lower()) if picture and number is not None else path
            series.setdefault(key, []).append((number or 0, path))
    groups = []
    for members in map(sorted, series.values()):
        files = [path for _, path in members]
        runs_on = members[-1][0] - members[0][0] <= _WIDEST_STRIDE * (len(members) - 1) or len(members) > 4
        groups += [files] if runs_on else [[path] for path in files]
    return groups


def mask_names(sprite: Path) -> list[str]:
    """What a picture's mask may be called: hero_mask.bmp and the like, for hero.bmp."""
    return [sprite.stem + ending + suffix for ending in _MASK_ENDINGS for suffix in PICTURE_SUFFIXES]


def masks_among(groups: Sequence[Sequence[Path]]) -> dict[Path, Path]:
    """For each lone picture, another that is named as its mask."""
    lone = [path for path, *more in groups if not more and path.suffix.lower() in PICTURE_SUFFIXES]
    by_name = {(path.parent, folded(path.name)): path for path in lone}
    masks: dict[Path, Path] = {}
    for sprite in sorted(lone, key=lambda path: len(path.stem)):  # a mask has no mask of its own
        named = (by_name.get((sprite.parent, folded(name))) for name in mask_names(sprite))
        if sprite not in masks.values() and (mask := next(filter(None, named), None)):
            masks[sprite] = mask
    return masks


def name_of(paths: Sequence[Path]) -> str:
    """The name of the document that these files make."""
    if len(paths) > 1:
        return stem_and_number(paths[0].stem)[0] or paths[0].absolute().parent.name
    return paths[0].stem


def pack_name(paths: Sequence[Path]) -> str:
    """The name for a document of several files: the word that theirs all start with, or else their folder's."""
    shared = {re.split(r"[ _-]", path.stem)[0] for path in paths} if len(paths) > 1 else {paths[0].stem}
    return (shared.pop() if len(shared) == 1 else "") or common_folder(paths).name or paths[0].stem


def common_folder(paths: Sequence[Path]) -> Path:
    try:
        return Path(os.path.commonpath([path.parent for path in paths]))
    except ValueError:  # on different Windows drives
        return Path()
