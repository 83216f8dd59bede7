"""Finds the files that other files name, perhaps as they were typed on another system."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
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


def file_key(path: Path) -> str:
    """Equal for two paths that are one file on some system: many ignore letter case and how accents are spelt."""
    return folded(os.path.realpath(path))


class Spellings:
    """Finds what is on disk under a path in any letter case or Unicode form. Each folder is listed only once."""

    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, list[str]]] = {}

    def existing(self, path: Path) -> Path | None:
        """The path itself if something is there, else another spelling of it that exists."""
        if os.path.exists(path):  # noqa: PTH110 (Path's raises for a name that is too long)
            return path
        if path.parent == path or not (folder := self.existing(path.parent)):
            return None
        names = self._names_like(path.name, folder)
        return folder / names[-1] if names and (folder / names[-1]).exists() else None

    def as_listed(self, path: Path) -> Path | None:
        """Like `existing`, but spelt as it is on disk even on a drive that finds it by any spelling."""
        if not (found := self.existing(path)):
            return None
        listed = Path()
        for part in found.parts:
            names = self._names_like(part, listed)
            listed /= part if part in names or not names else names[-1]
        return listed

    def _names_like(self, name: str, folder: Path) -> list[str]:
        if folder not in self._folders:
            names: dict[str, list[str]] = {}
            with suppress(OSError):
                for entry in os.listdir(folder):  # noqa: PTH208
                    names.setdefault(folded(entry), []).append(entry)
            self._folders[folder] = names
        return self._folders[folder].get(folded(name), [])
