"""Asks where to save a project, until the answer is a file that may be written."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.project_watch import project_stamp
from core.base.file_lookup import file_key
from core.base.files import stamp_of
from core.importers.registry import DEFAULTS, READABLE, WRITABLE, Family, format_for
from widgets.common.file_dialogs import ask_to_save
from widgets.common.questions import ask
from widgets.session.tab import Tab

_PROJECT = DEFAULTS[Family.PROJECT]
SUFFIX = _PROJECT.suffixes[0]
_RENAME = {"Choose Another Name": False}


def ask_where_to_save(window: QWidget, tab: Tab, tabs: Iterable[Tab]) -> Path | None:
    """A project's path; or one with the suffix of another format that we write, which the artist means to export."""
    suggested = tab.project or (tab.path.parent if tab.path else Path()) / f"{tab.name}{SUFFIX}"
    while path := ask_to_save(window, "Save project", {_PROJECT.label: _PROJECT.suffixes}, suggested, confirm=False):
        if format_for(path, WRITABLE) not in (None, _PROJECT):
            return path
        if (format := format_for(path, READABLE)) not in (None, _PROJECT) and format:
            path = path.with_suffix(SUFFIX)
            detail = "Save the work as a project, or use File > Export for the formats that it writes."
            accepted = ask(window, f"Spriteloom does not write {format.label} files.", detail, _RENAME)
        else:
            path = path if format else path.with_name(path.name + SUFFIX)  # hero.v2 keeps its dot
            accepted = _ask_if_taken(window, path, tab, tabs)
        if accepted is not False:
            return path if accepted else None
        suggested = path
    return None


def same_file(first: Path, second: Path) -> bool:
    """Whether two paths lead to one file. False if either is missing."""
    try:
        return first.samefile(second)
    except OSError:
        return False


def _ask_if_taken(window: QWidget, path: Path, tab: Tab, tabs: Iterable[Tab]) -> bool | None:
    """True if the path may be written, False to choose another, and None if the artist cancels."""
    for other in tabs:
        if other is not tab and other.project and _same_name(path, other.project):
            detail = "To replace it, close that tab first."
            return ask(window, f"{other.project.name} is open in another tab.", detail, _RENAME)
        if source := next((source for source in _sources_of(other) if _same_name(path, source)), None):
            detail = f"It is {source.name}, which {other.name} was made from."
            return ask(window, f"{path.name} cannot be replaced by a project.", detail, _RENAME)
    own = tab.project and same_file(path, tab.project) and project_stamp(path) == tab.stamp
    if stamp_of(path) and not own:
        return ask(window, f"{path.name} already exists.", f"In {path.parent}", _RENAME | {"Replace": True})
    return True


def _sources_of(tab: Tab) -> Iterator[Path]:
    yield from (path for path in tab.inputs if path.suffix.lower() != SUFFIX)
    for source in tab.document.sources:
        yield from (file.path for file in source.files)


def _same_name(first: Path, second: Path) -> bool:
    """Whether the paths are one file, or would be on a disk that ignores case and Unicode normalisation."""
    return same_file(first, second) or file_key(first) == file_key(second)
