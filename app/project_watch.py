"""Notices when an open project is deleted or replaced on disk, which leaves its tab with the only copy."""

import zlib
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject

from core.base.files import Stamp, stamp_of
from widgets.common.application import running_application
from widgets.common.controls import one_shot
from widgets.session.editor import Editor
from widgets.session.tab import Tab

_DELAY_MS = 300  # some programs delete a file and then put it back


def project_stamp(path: Path) -> Stamp | None:
    """Identifies a project's content by its zip checksums, since syncing changes dates. None if there is no file."""
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            checksums = b"".join(entry.CRC.to_bytes(4) for entry in archive.filelist)
        return zlib.crc32(checksums), path.stat().st_size
    except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile):
        return stamp_of(path)


def loss_on_disk(tab: Tab) -> str | None:
    """A sentence on what has become of the tab's file, or None if that is still there."""
    if tab.project is None:  # a source that has only changed is the live link's to reload
        missing = next((path for path in tab.inputs if not stamp_of(path)), None)
        return f"{missing.name} has been deleted or moved." if missing else None
    stamp = project_stamp(tab.project)
    if stamp is None:
        return f"{tab.project.name} has been deleted or moved."
    return None if stamp == tab.stamp else f"{tab.project.name} has been replaced on disk."


class ProjectWatch(QObject):
    """Tells a tab when its project is lost or back, so that meanwhile it is unsaved and gets a recovery copy."""

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._watcher = QFileSystemWatcher(self)
        self._timer = one_shot(self, self._check)
        self._watcher.fileChanged.connect(self._check_soon)
        running_application().applicationStateChanged.connect(self._check_soon)  # a moved folder sends no event
        editor.tabs_changed.connect(self._watch)

    def _watch(self) -> None:
        """Watches the open projects. Call it after every change, since replacing a file drops its watch."""
        wanted, watched = {str(tab.project) for tab in self._editor.tabs if tab.project}, set(self._watcher.files())
        for path in watched - wanted:
            self._watcher.removePath(path)
        for path in wanted - watched:
            self._watcher.addPath(path)

    def _check_soon(self) -> None:
        self._timer.start(_DELAY_MS)

    def _check(self) -> None:
        if any(task.queue == "saving" for task in self._editor.tasks.running):  # the change may be our own
            self._check_soon()
            return
        self._watch()
        for tab in self._editor.tabs:
            if tab.project and tab.note_project_lost(bool(loss := loss_on_disk(tab))):
                self._editor.tabs_changed.emit()
                if loss:
                    self._editor.notify(f"{loss} This tab may hold the only copy: save it to keep it.", tab=tab)
