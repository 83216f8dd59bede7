"""The sizes and dates of a source's files, and the paths to watch, which tell when it is worth reading again."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from core.base.errors import UserError
from core.base.files import Stamp, stamp_of
from core.importers.archives import archive_of
from core.model.source import Source
from core.sources.source_files import files_now

# Past this, only their folders are watched: some systems hold each watched file open.
_MOST_WATCHED_FILES = 4000 if sys.platform == "linux" else 200

Stamps = dict[Path, Stamp | None]


class SourceStamps(NamedTuple):
    stamps: Stamps
    watched: frozenset[str]  # files, for writes in place; and folders, for files that are replaced or come back


def stamp_sources(sources: Sequence[Source], folders: Sequence[Path] = ()) -> SourceStamps:
    """`folders` are listed too, so that a file that appears in one changes the stamps."""
    files = dict.fromkeys(path for source in sources for path in files_to_stamp(source))
    for folder in folders:
        from core.importers.packs.listing import files_in

        with suppress(UserError):
            files |= dict.fromkeys([archive] if (archive := archive_of(folder)) else files_in(folder))
    stamps = {path: stamp_of(path) for path in files}
    some = list(files)[:_MOST_WATCHED_FILES]
    targets = [Path(os.path.realpath(path)) for path in some]
    named = {*folders, *(source.path for source in sources if source.files and source.files[0].path != source.path)}
    parents = {path.parent for path in (*files, *targets)} | named
    # Where a folder has gone, the nearest above it tells of its return.
    there = {next(filter(os.path.exists, (path, *path.parents)), path) for path in (*some, *parents)}
    return SourceStamps(stamps, frozenset(path.as_posix() for path in there))


def files_to_stamp(source: Source) -> list[Path]:
    """A zip stands for the files in it."""
    files = list(source.paths)
    with suppress(UserError):
        files = files_now(source)
    return [archive_of(path) or path for path in files]
