"""Watches the files of each open document, and has them read once they have settled."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt
from PySide6.QtGui import QGuiApplication

from core.base.progress import Progress
from core.model.change import Change, ChangeKind
from core.model.document import Document
from widgets.common.application import running_application
from widgets.common.controls import one_shot
from widgets.session.editor import Editor
from widgets.session.tab import Tab
from widgets.session.tasks import LatestTask

if TYPE_CHECKING:
    from core.sources.file_stamps import SourceStamps, Stamps

Found = TypeVar("Found")

QUIET_MS = 100  # a file is read once it has stayed the same for this long
PATIENCE_MS = 2000  # and for this long before we believe that it is broken, gone, or has lost frames


class SourceWatches(QObject):
    """Keeps a watch for each tab that has files to watch. A subclass says which those are."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.editor = editor
        self._watches: dict[Tab, SourceWatch[Any]] = {}
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._path_changed)
        self._watcher.directoryChanged.connect(self._path_changed)
        editor.tabs_changed.connect(self._follow_tabs)
        editor.changed.connect(self._follow_change)
        running_application().applicationStateChanged.connect(self._check_all)  # network drives send no event
        self._follow_tabs()

    def paths_of(self, document: Document) -> tuple[Path, ...]:
        raise NotImplementedError

    def new_watch(self, tab: Tab) -> "SourceWatch[Any]":
        raise NotImplementedError

    def rewatch(self) -> bool:
        """Updates the watched paths. True if one was added, since it may have changed while unwatched."""
        wanted = set().union(*(watch.watched for watch in self._watches.values()))
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if watched - wanted:
            self._watcher.removePaths(list(watched - wanted))
        new = list(wanted - watched)
        return bool(new) and len(self._watcher.addPaths(new)) < len(new)

    def stop(self) -> None:
        self.editor.tabs_changed.disconnect(self._follow_tabs)
        self.editor.changed.disconnect(self._follow_change)
        for tab in list(self._watches):
            self._watches.pop(tab).stop()
        self.rewatch()

    def _follow_change(self, change: Change) -> None:
        if ChangeKind.LINKS in change.kinds:
            self._follow_tabs()

    def _follow_tabs(self) -> None:
        paths = {tab: self.paths_of(tab.document) for tab in self.editor.tabs}
        for tab, watch in list(self._watches.items()):
            if paths.get(tab) != watch.paths:
                self._watches.pop(tab).stop()
                self.rewatch()
        for tab, own in paths.items():
            if own and tab not in self._watches:
                self._watches[tab] = self.new_watch(tab)

    def _path_changed(self, path: str) -> None:
        for watch in self._watches.values():
            if path in watch.watched:
                watch.check_soon()

    def _check_all(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            for watch in self._watches.values():
                watch.check_soon()


class SourceWatch(QObject, Generic[Found]):
    """Watches one tab's files. All file access is in tasks, since even reading a date can stall."""

    def __init__(self, watches: SourceWatches, tab: Tab) -> None:
        super().__init__(watches)
        self.tab, self.paths, self.watched = tab, watches.paths_of(tab.document), frozenset[str]()
        self._watches, self._tasks = watches, watches.editor.tasks
        self._handled: Stamps | None = None  # those of the version that has been dealt with
        self._latest: Stamps | None = None
        self._latest_since = 0.0
        self._reading = LatestTask()
        self._timer = one_shot(self, self._check)
        self._timer.start(0)

    def read_stamps(self, document: Document) -> "SourceStamps":
        raise NotImplementedError

    def find_changes(self, document: Document, was: "Stamps | None", now: "Stamps", progress: Progress) -> Found:
        """Runs in a task. `was` is None the first time."""
        raise NotImplementedError

    def changes_document(self, found: Found) -> bool:
        raise NotImplementedError

    def is_suspect(self, before: Document, found: Found) -> bool:
        """Whether the files may only be half written."""
        raise NotImplementedError

    def handle(self, found: Found) -> None:
        raise NotImplementedError

    def check_soon(self) -> None:
        """Schedules a check, without postponing one that is due: a busy folder would do so for ever."""
        if not 0 <= self._timer.remainingTime() <= QUIET_MS:
            self._timer.start(QUIET_MS)

    def stop(self) -> None:
        self._timer.stop()
        self._reading.cancel()
        self.deleteLater()

    def _run(self, label: str, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        self._reading.replace(self._tasks.run(label, work, done, queue="live link"))

    def _check(self) -> None:
        if self._reading.task in self._tasks.running:
            self.check_soon()
        elif self._watches.paths_of(document := self.tab.document):
            self._run("", lambda _: self.read_stamps(document), self._stamps_read)

    def _stamps_read(self, current: "SourceStamps") -> None:
        self.watched = current.watched
        if self._watches.rewatch():
            self.check_soon()
        if current.stamps != self._latest:
            self._latest, self._latest_since = current.stamps, time.monotonic()
            self._timer.start(QUIET_MS)
        elif current.stamps != self._handled:
            before = self.tab.document
            label = "" if self._handled is None else f"Reloading {self.paths[0].name}"
            self._run(
                label, partial(self._read, before, self._handled, current.stamps), partial(self._was_read, before)
            )

    def _read(self, document: Document, was: "Stamps | None", now: "Stamps", progress: Progress) -> Found | None:
        """None if the files changed again while they were being read."""
        found = self.find_changes(document, was, now, progress)
        return found if self.read_stamps(document).stamps == now else None

    def _was_read(self, before: Document, found: Found | None) -> None:
        # A drag in progress works from the document as it was, and would put the old pixels back.
        dragging = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        if found is None or (self.changes_document(found) and (dragging or self.tab.document is not before)):
            self.check_soon()
            return
        wait = PATIENCE_MS - round(1000 * (time.monotonic() - self._latest_since))
        if self.is_suspect(before, found) and wait > 0:
            if not self._timer.isActive():
                self._timer.start(wait)
            return
        self._handled = self._latest
        self.handle(found)
