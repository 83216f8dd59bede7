"""Finds the files that other files name, perhaps as they were typed on another system."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path


def files_named(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    """In the order of `names`; in any letter case, and however accents are composed."""
    present: dict[str, list[str]] = {}
    for entry in sorted(os.listdir(folder)):  # noqa: PTH208 (a Path for each is slow in a large folder)
        present.setdefault(folded(entry), []).append(entry)
    paths = (folder / entry for name in names for entry in present.get(folded(name), ()))
    return (path for path in paths if path.is_file())


def folder_of(file: Path) -> Path:
    """Where the paths inside a file start from. For a link, that is where the file itself is."""
    return (Path(os.path.realpath(file)) if file.is_symlink() else file.absolute()).parent


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
