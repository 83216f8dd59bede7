"""Splits a build file into targets, each of which is built or left alone as a whole, and says which are stale.

All of this runs in the build file's folder.
"""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from core.base.file_lookup import Spellings, folded
from core.base.files import digest_of
from core.base.names import valid_text
from core.builds.build_file import BuildFileError, OutputTable, parse_outputs, read_text
from core.builds.lock import ABSENT, Built, Digests, lock_name, lock_path, read_lock
from core.builds.matching import as_on_disk, is_glob, matches

_NAME = "{name}"


@dataclass(frozen=True)
class BuildTarget:
    """An [[output]]; or, if it has {name} in its path, its part for one input."""

    table: OutputTable
    to: Path  # with its placeholders
    sources: tuple[Path, ...]

    @property
    def id(self) -> str:
        """Its key in the lock file."""
        to = valid_text(self.table.to)
        return f"{to} from {lock_name(self.sources[0])}" if _NAME in to else to

    @property
    def label(self) -> str:
        return self.table.to.replace(_NAME, self.sources[0].stem)

    @property
    def options_digest(self) -> str:
        return digest_of(json.dumps(self.table.options, sort_keys=True, default=str).encode())


@dataclass(frozen=True)
class Build:
    path: Path
    targets: list[BuildTarget]
    mistakes: list[BuildFileError]
    lock: dict[str, Built]


def read_build(path: Path) -> Build:
    outputs, lock, spellings = parse_outputs(read_text(path)), read_lock(lock_path(path)), Spellings()
    if not outputs:
        raise BuildFileError(1, "there is no [[output]] in this file")
    # A glob such as *.png must not feed the build its own files.
    patterns = {valid_text(table.to) for table in outputs if isinstance(table, OutputTable)}
    written = [name for built in lock.values() if built.to in patterns for name in built.outputs]
    own = {folded(name) for name in (*written, path.name, lock_path(path).name)}
    targets: dict[str, BuildTarget] = {}
    mistakes = []
    for table in outputs:
        for each in [table] if isinstance(table, BuildFileError) else _targets(table, own, spellings):
            if isinstance(each, BuildFileError):
                mistakes.append(each)
            elif (first := targets.setdefault(folded(each.id), each)) is not each:
                cause = f"{each.label} is also the output at line {first.table.line}"
                mistakes.append(BuildFileError(each.table.line_of("to"), cause))
    return Build(path, list(targets.values()), mistakes, lock)


def why_stale(target: BuildTarget, built: Built | None, digests: Digests) -> str:
    """Empty if it is up to date."""
    if built is None:
        return "it is new"
    if built.problem:
        return "some of its art could not be read"
    if built.version != program_version():
        return f"it was built by Spriteloom {built.version}"
    if built.options != target.options_digest:
        return "its options have changed"
    if built.sources != (sources := list(map(lock_name, target.sources))):
        added, gone = sorted({*sources} - {*built.sources}), sorted({*built.sources} - {*sources})
        return f"{added[0]} is new" if added else f"{gone[0]} has gone" if gone else "its inputs are in a new order"
    for name, digest in reversed((built.outputs | built.inputs).items()):
        if (now := digests.of(name)) != digest:
            return f"{name} is missing" if now == ABSENT else f"{name} has changed"
    return ""


@cache
def program_version() -> str:
    from importlib.metadata import version  # slow to import

    return version("spriteloom")


def _targets(table: OutputTable, own: set[str], spellings: Spellings) -> Iterator[BuildTarget | BuildFileError]:
    to = as_on_disk(Path(table.to).parent, spellings) / Path(table.to).name
    real_to = Path(os.path.realpath(to))
    sources: dict[str, Path] = {}
    causes = []
    for text in table.sources:
        if is_glob(text):
            found = [path for path in matches(text, spellings) if folded(lock_name(path)) not in own]
        else:
            found = list(filter(None, [spellings.as_listed(Path(text))]))
        if not found:
            causes.append(f"nothing matches {text}" if is_glob(text) else f"{text} is missing")
        for path in found:
            real = os.path.realpath(path)
            if path.is_dir() and real_to.is_relative_to(real):
                causes.append(f"{table.to} is inside {path}, so the next build would take it for art")
            elif not path.is_dir() and not path.is_file():
                causes.append(f"{path} is not a file or a folder")
            else:
                sources.setdefault(real, path)
    yield from (BuildFileError(table.line_of("from"), cause) for cause in causes)
    if _NAME in table.to:
        yield from (BuildTarget(table, to, (source,)) for source in sources.values())
    elif not causes:  # the game is better off with the last whole atlas than with a part of one
        yield BuildTarget(table, to, tuple(sources.values()))
