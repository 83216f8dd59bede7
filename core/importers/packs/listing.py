"""Lists the files of a folder or a zip, and tells by their names which are not art."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from core.base.errors import UserError, file_errors
from core.base.limits import MAX_FRAMES
from core.base.names import natural_order
from core.importers.archives import archive_of, entries_of, is_hidden
from core.importers.registry import READABLE, Family, format_for

PREVIEW, PROJECT = "a preview", "a project"
_PREVIEW = re.compile(r"(?<![a-z])(preview|screenshot|thumbnail|mock-?up|promo|showcase)s?(?![a-z])")
_PERHAPS_PREVIEW = re.compile(r"(sample|cover|demo|example|banner|thumb)s?[ _-]?\d*")
_LICENCE = re.compile(r"licen[cs]e|copying|credits|readme")


def files_in(folder: Path) -> list[Path]:
    """At any depth, in natural order, without hidden ones. Links to folders are not followed."""
    with file_errors(folder):
        if archive := archive_of(folder):
            return sorted((path for path in entries_of(archive) if folder in path.parents), key=natural_order)
        files: list[Path] = []
        for path in _walk(folder):
            files.append(path)
            if len(files) > MAX_FRAMES:
                raise UserError(f"it holds more than the limit of {MAX_FRAMES:,} files")
    return sorted(files, key=natural_order)


def _walk(folder: Path) -> Iterator[Path]:
    os.scandir(folder).close()  # `os.walk` says nothing of a folder that cannot be read
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_hidden(name)]
        yield from (Path(parent, name) for name in names if not is_hidden(name))


def reason_by_name(path: Path, folder: Path) -> str:
    """Why a file that was found in `folder` is set aside unread; empty if it is not."""
    format = format_for(path, READABLE)
    if format is None:
        return "a licence or notes" if _LICENCE.search(path.stem.lower()) else "not a picture"
    if format.family is Family.PROJECT:
        return PROJECT
    if format.video:  # in a pack it is a trailer more often than art
        return "a video"
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", path.relative_to(folder).as_posix()).lower()
    return PREVIEW if _PREVIEW.search(words) else ""


def may_be_preview(path: Path) -> bool:
    """By a name that an animation could have too, so only a picture with nothing clear in it counts."""
    return bool(_PERHAPS_PREVIEW.fullmatch(path.stem.lower()))
