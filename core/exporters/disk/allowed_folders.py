"""Where a project's saved jobs may write: in its own folder, and where this user has said that they may."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from core.base.file_lookup import folder_of
from core.base.files import write_files


def folders_of(files: Iterable[Path]) -> set[Path]:
    """The folders that these files are really in: writing follows links."""
    return {Path(os.path.realpath(file)).parent for file in files}


class AllowedFolders:
    """The folders that the user has allowed, by project. Kept outside the project, where anyone could add to them."""

    def __init__(self, folder: Path) -> None:
        self._store = folder / "export-consents.json"

    def not_allowed(self, project: Path, folders: Iterable[Path]) -> set[Path]:
        """Those of the folders that the project may not write in."""
        allowed = self._read().get(os.path.realpath(project), [])
        return {folder for folder in folders if not _is_own(project, folder) and str(folder) not in allowed}

    def allow(self, project: Path, folders: Iterable[Path]) -> None:
        if new := self.not_allowed(project, folders):
            allowed_folders = self._read()
            allowed_folders.setdefault(os.path.realpath(project), []).extend(sorted(map(str, new)))
            write_files([(self._store, json.dumps(allowed_folders, indent=1).encode())])

    def _read(self) -> dict[str, list[str]]:
        try:
            return {key: list(folders) for key, folders in json.loads(self._store.read_bytes()).items()}
        except (OSError, ValueError, TypeError, AttributeError):  # none yet, or damaged: the user is asked again
            return {}


def _is_own(project: Path, folder: Path) -> bool:
    """Whether it is inside the project's folder. A hidden folder, such as .git, is not."""
    home = Path(os.path.realpath(folder_of(project)))
    return folder.is_relative_to(home) and not any(part.startswith(".") for part in folder.relative_to(home).parts)
