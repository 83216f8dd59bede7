"""Keeps a recovery copy of every unsaved document, and offers back those that a crash left."""

import os
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from app.documents import Documents
from app.recovery import RecoveryFolder, RecoveryOrigin, origin_of, remove_copies, write_copy
from core.base.errors import UserError, file_errors
from core.base.progress import Progress
from core.importers.imported import Imported
from core.importers.registry import DEFAULTS, Family
from core.model.document import Document
from widgets.common.controls import one_shot
from widgets.common.questions import ask
from widgets.session.editor import Editor
from widgets.session.tab import Tab
from widgets.session.tasks import Task

_DELAY_MS = 2000  # from the first change that no copy holds


@dataclass
class _Copy:
    path: Path
    document: Document | None = None  # what is in it, or on its way


class Autosave(QObject):
    def __init__(self, window: QWidget, editor: Editor, documents: Documents) -> None:
        super().__init__(editor)
        self._window, self._editor, self._documents = window, editor, documents
        self._own: RecoveryFolder | None = None
        self._found: list[RecoveryFolder] = []
        self._copies: dict[Tab, _Copy] = {}
        self._writing: list[Task] = []
        self._failing = False
        self._timer = one_shot(self, self._save_unless_busy)
        editor.changed.connect(self._schedule)
        editor.tabs_changed.connect(self._drop_needless_copies)
        editor.tabs_changed.connect(self._schedule)

    def save_now(self) -> None:
        self._drop_needless_copies()
        for tab in self._editor.tabs:
            if tab.modified:
                try:
                    self._save(tab)
                except UserError as error:
                    self._warn(error)

    def offer_abandoned_work(self) -> None:
        self._found = list(RecoveryFolder.abandoned())
        if copies := [copy for folder in self._found for copy in folder.copies()]:
            self._offer(copies)

    def discard_all(self) -> None:
        """Deletes every recovery copy, once the artist has saved or discarded every open document."""
        self._timer.stop()
        for tab in list(self._copies):
            self._drop(tab)

    def shut_down(self) -> None:
        """Unlocks the recovery folders. Call it after the tasks have ended."""
        self._timer.stop()
        for folder in filter(None, [self._own, *self._found]):
            folder.release()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start(_DELAY_MS)

    def _save_unless_busy(self) -> None:
        self._writing = [task for task in self._writing if task in self._editor.tasks.running]
        if self._writing:
            self._timer.start(_DELAY_MS // 4)
        else:
            self.save_now()

    def _save(self, tab: Tab) -> None:
        if tab not in self._copies:
            self._own = self._own or RecoveryFolder.create()
            self._copies[tab] = _Copy(self._own.path / f"{os.urandom(6).hex()}.loom")
        copy, document = self._copies[tab], tab.document
        if copy.document is document:
            return
        copy.document, encoder = document, self._documents.encoder_of(tab)
        project = os.fsencode(tab.project) if tab.project else None
        origin = RecoveryOrigin(os.fsencode(tab.name), project, tuple(map(os.fsencode, tab.inputs)), tab.stamp)

        def work(progress: Progress) -> None:
            with file_errors(copy.path):
                write_copy(copy.path, encoder.encode(document, copy.path, progress), origin)

        def done(_: object) -> None:
            self._failing = False

        def failed(error: UserError) -> None:
            copy.document = None
            self._warn(error)

        self._writing.append(self._editor.tasks.run("", work, done, failed=failed, queue="saving", must_finish=True))

    def _warn(self, error: UserError) -> None:
        if not self._failing:
            self._editor.show_global_error(UserError(f"No recovery copy can be kept, so save often. {error}"))
        self._failing = True

    def _drop_needless_copies(self) -> None:
        for tab in [tab for tab in self._copies if tab not in self._editor.tabs or not tab.modified]:
            self._drop(tab)

    def _drop(self, tab: Tab) -> None:
        path = self._copies.pop(tab).path
        self._editor.tasks.run("", lambda _: remove_copies(path), lambda _: None, queue="saving", must_finish=True)

    def _offer(self, copies: list[Path]) -> None:
        names = ", ".join(os.fsdecode(origin_of(copy).name) for copy in copies)
        when = time.strftime("%d %b, %H:%M", time.localtime(max(copy.stat().st_mtime for copy in copies)))

        def discard() -> None:
            question = f"Delete the unsaved work on {names}?"
            answers = {"Recover It": partial(self._recover, copies), "Delete": partial(remove_copies, *copies)}
            (ask(self._window, question, "It cannot be brought back.", answers) or partial(self._offer, copies))()

        self._editor.notify_globally(
            f"Spriteloom stopped with unsaved work on {names} ({when}).",
            {"Recover": partial(self._recover, copies), "Discard…": discard},
        )

    def _recover(self, copies: list[Path]) -> None:
        for copy in copies:
            read = partial(DEFAULTS[Family.PROJECT].read, copy)
            self._editor.tasks.run("Recovering", read, partial(self._adopt, copy), queue="opening")

    def _adopt(self, copy: Path, imported: Imported) -> None:
        origin = origin_of(copy)
        project = Path(os.fsdecode(origin.project)) if origin.project else None
        inputs = tuple(Path(os.fsdecode(name)) for name in origin.inputs)
        tab = Tab(imported.document, os.fsdecode(origin.name), project, inputs)
        tab.stamp = origin.stamp
        tab.note_in_no_file()

        def show() -> None:
            self._copies[tab] = _Copy(copy, tab.document)  # it stays until the work is saved or given up
            self._documents.add(tab)

        self._documents.after_dialogs(show)
