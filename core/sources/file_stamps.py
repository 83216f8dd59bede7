"""The sizes and dates of a source's files, and the paths to watch, which tell when it is worth reading again."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from core.base.errors import UserError
from core.base.files import Stamp, stamp_of
from core.model.source import Source
from core.sources.reload import files_now

_MOST_WATCHED_FILES = 200  # some systems hold each one open; past this, only their folders are watched


class SourceStamps(NamedTuple):
    stamps: dict[Path, Stamp | None]
    watched: frozenset[str]  # files, for writes in place; and folders, for files that are replaced or come back


def stamp_source(source: Source) -> SourceStamps:
    files = list(source.paths)
    with suppress(UserError):
        files = files_now(source)
    stamps = {path: stamp_of(path) for path in files}
    some = files[:_MOST_WATCHED_FILES]
    targets = [Path(os.path.realpath(path)) for path in some]
    folders = {path.parent for path in (*files, *targets)} | {source.path}
    # Where a folder has gone, the nearest above it tells of its return.
    there = {next(filter(os.path.exists, (path, *path.parents)), path) for path in (*some, *folders)}
    return SourceStamps(stamps, frozenset(path.as_posix() for path in there))
