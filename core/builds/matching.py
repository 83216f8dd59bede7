"""Finds the files that a build file names. Letter case never matters, so that every system finds the same ones."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from core.base.file_lookup import Spellings, folded
from core.base.names import natural_order


def is_glob(text: str) -> bool:
    """A name such as "hero [old].png" is none if there is such a file."""
    return bool(re.search(r"[*?\[]", text)) and not os.path.lexists(text)


def matches(glob: str, spellings: Spellings) -> list[Path]:
    """In natural order. ** is any depth of folders; hidden files are left out."""
    return sorted(set(_matches(Path(), Path(glob).parts, spellings)), key=natural_order)


def as_on_disk(path: Path, spellings: Spellings) -> Path:
    """With as much of it as exists spelt as it is on disk."""
    return spellings.as_listed(path) or (
        path if path.parent == path else as_on_disk(path.parent, spellings) / path.name
    )


def files_under(folder: Path) -> Iterator[Path]:
    """At any depth, without what file managers leave there. A folder that several links lead to comes once."""
    waiting, seen = [folder], set()
    while waiting:
        if (real := os.path.realpath(folder := waiting.pop())) not in seen:
            seen.add(real)
            for entry in _entries(folder):
                if entry.is_dir():
                    waiting.append(folder / entry.name)
                else:
                    yield folder / entry.name


def _matches(folder: Path, parts: Sequence[str], spellings: Spellings) -> Iterator[Path]:
    if not parts:
        yield folder
    elif parts[0] == "**":
        yield from _matches(folder, parts[1:], spellings) if parts[1:] else files_under(folder)
        for entry in _entries(folder) if parts[1:] else ():
            if entry.is_dir(follow_symlinks=False):
                yield from _matches(folder / entry.name, parts, spellings)
    elif not re.search(r"[*?]", parts[0]) and (named := spellings.as_listed(folder / parts[0])):
        yield from _matches(named, parts[1:], spellings)
    else:
        for entry in _entries(folder):
            if fnmatchcase(folded(entry.name), folded(parts[0])):
                yield from _matches(folder / entry.name, parts[1:], spellings)


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            shown = [entry for entry in entries if not entry.name.startswith((".", "__MACOSX"))]
    except OSError:
        return []
    return sorted((e for e in shown if e.name.lower() not in ("thumbs.db", "desktop.ini")), key=lambda e: e.name)
