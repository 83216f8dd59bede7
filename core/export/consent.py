"""Where a project's saved jobs may write: in its own folder, and where this user has said that they may."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from platformdirs import user_state_path

from core.files import write_files


def folders_of(files: Iterable[Path]) -> set[Path]:
    """With links followed, as writing follows them."""
    return {Path(os.path.realpath(file)).parent for file in files}


def folders_needing_consent(project: Path | None, files: Iterable[Path]) -> set[Path]:
    """A hidden folder, such as .git, is no part of the project's."""
    folders = folders_of(files)
    if project is None:
        return folders
    home, allowed = Path(os.path.realpath(project.absolute().parent)), _consents().get(_key(project), [])
    return {
        folder
        for folder in folders
        if str(folder) not in allowed
        and not (folder.is_relative_to(home) and not any(part[0] == "." for part in folder.relative_to(home).parts))
    }


def give_consent(project: Path, folders: Iterable[Path]) -> None:
    """It is kept with the user's settings: in the project, anyone could have put it there."""
    consents = _consents()
    before = consents.get(_key(project), [])
    if (after := sorted({*before, *map(str, folders)})) != before:
        write_files([(_store(), json.dumps(consents | {_key(project): after}, indent=1).encode())])


def _consents() -> dict[str, list[str]]:
    try:
        consents = json.loads(_store().read_bytes())
    except (OSError, ValueError):
        return {}
    return {key: each for key, each in consents.items() if isinstance(each, list)} if isinstance(consents, dict) else {}


def _key(project: Path) -> str:
    return os.path.realpath(project)


def _store() -> Path:
    return user_state_path("spriteloom", appauthor=False) / "export-consents.json"
