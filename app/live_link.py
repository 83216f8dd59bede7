"""Reloads each open sheet when another program saves its source."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from PySide6.QtCore import QFileSystemWatcher, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from core.base.errors import UserError
from core.base.progress import Progress
from core.model.change import Change, ChangeKind
from core.model.document import Document
from core.model.source import Source
from widgets.common.application import running_application
from widgets.common.controls import one_shot
from widgets.session.editor import Editor
from widgets.session.tab import Tab
from widgets.session.tasks import LatestTask

if TYPE_CHECKING:
    from core.sources.comparison import Take
    from core.sources.file_stamps import SourceStamps
    from core.sources.reload import SourceUpdate

Result = TypeVar("Result")

QUIET_MS = 100  # a file is read once it has stayed the same for this long
PATIENCE_MS = 2000  # and for this long before we believe that it is broken, gone, or has lost frames


class _CheckResult(NamedTuple):
    update: "SourceUpdate | None" = None  # None if there is nothing to take in
    new_cells: bool = False
    problem: UserError | None = None


class LiveLinks(QObject):
    missing = Signal(object, object)  # a Tab, and the path of its source that has gone
    misplaced = Signal(object, str)  # a Tab, and why its source's pixels have no place on it

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self.editor = editor
        self._links: dict[Tab, _Link] = {}
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._path_changed)
        self._watcher.directoryChanged.connect(self._path_changed)
        editor.tabs_changed.connect(self._follow_tabs)
        editor.changed.connect(self._follow_change)
        running_application().applicationStateChanged.connect(self._check_all)  # network drives send no event
        self._follow_tabs()

    def reload(self, tab: Tab) -> None:
        """Takes the source's pixels, whatever was painted here."""
        from core.sources.comparison import Take

        self._merge(tab, Take.ALL)

    def keep(self, tab: Tab) -> None:
        """Leaves the document as it is, and takes nothing from this version of the source."""
        from core.sources.reload import with_source_seen

        self._with_source(
            tab, lambda _, theirs: theirs, lambda theirs: self.amend(tab, partial(with_source_seen, theirs=theirs))
        )

    def ask(self, tab: Tab, update: "SourceUpdate", then: Callable[[], object] | None = None) -> None:
        """Asks whose cels to take where both sides changed them. Until the answer, the document stays as it is."""
        from core.sources.comparison import Take
        from core.sources.source_changes import changed_name

        name = changed_name(tab.document, update.after)
        text = f"Another program has changed {name}, and {update.conflict} was edited here too."
        answers = {"Load Theirs": Take.THEIRS, "Keep Mine": Take.MINE}
        buttons = {label: partial(self._merge, tab, take, update.conflict, then) for label, take in answers.items()}
        self.editor.notify(f"{text} All other changes are merged either way.", buttons, tab)

    def apply_reload(self, tab: Tab, after: Document, new_cells: bool = False) -> None:
        from core.sources.source_changes import changed_name, reload_note

        before = tab.document
        name = changed_name(before, after)
        with tab.staying_unmodified():
            self.editor.apply(f"Reload {name}", lambda _: after, tab=tab)
        assert after.source
        tab.inputs = tuple(dict.fromkeys((*tab.inputs, *(file.path for file in after.source.files))))
        self.editor.tabs_changed.emit()
        self.editor.notify(f"Reloaded {name}.{reload_note(before, after)}", tab=tab)
        if new_cells:
            self.editor.notify("There is new art in cells that are not frames.", {"Cut Again": self._cut_again}, tab)

    def amend(self, tab: Tab, update: Callable[[Document], Document]) -> None:
        """Replaces the source record in every undo state. It is no undo step, because undo cannot change a file."""
        amended: dict[object, Document] = {}  # states that shared a record still do: "modified" goes by identity

        def correct(document: Document) -> Document:
            if (key := (id(document.source), id(document.frames))) not in amended:
                amended[key] = update(document)
            new = amended[key]
            return document.but(source=new.source, carried=new.carried)

        self.editor.amend(tab, correct)

    def rewatch(self) -> bool:
        """Updates the watched paths. True if one was added, since it may have changed while unwatched."""
        wanted = set().union(*(link.watched for link in self._links.values()))
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if watched - wanted:
            self._watcher.removePaths(list(watched - wanted))
        new = list(wanted - watched)
        return bool(new) and len(self._watcher.addPaths(new)) < len(new)

    def stop(self) -> None:
        self.editor.tabs_changed.disconnect(self._follow_tabs)
        self.editor.changed.disconnect(self._follow_change)
        for tab in list(self._links):
            self._links.pop(tab).stop()
        self.rewatch()

    def _merge(self, tab: Tab, take: "Take", asked: str = "", then: Callable[[], object] | None = None) -> None:
        """An answer holds for the cels that were `asked` about. If others have come to conflict, it asks again."""
        from core.sources.pixel_placement import CannotPlace
        from core.sources.reload import SourceUpdate, reloaded, update_between

        def combine(document: Document, theirs: Document) -> Document | SourceUpdate | CannotPlace:
            try:
                if asked and (update := update_between(document, theirs)) and update.conflict not in ("", asked):
                    return update
                return reloaded(document, theirs, take)
            except CannotPlace as cause:
                return cause

        def done(result: Document | SourceUpdate | CannotPlace) -> None:
            if isinstance(result, CannotPlace):
                self.misplaced.emit(tab, str(result))
            elif isinstance(result, SourceUpdate):
                self.ask(tab, result, then)
            else:
                self.apply_reload(tab, result)
                if then:
                    then()

        self._with_source(tab, combine, done)

    def _cut_again(self) -> None:
        from core.commands.slicing import cut_by_grid

        if grid := self.editor.document.grid:
            self.editor.apply_slowly("Cut again", partial(cut_by_grid, grid=grid))

    def _with_source(
        self, tab: Tab, combine: Callable[[Document, Document], Result], done: Callable[[Result], object]
    ) -> None:
        from core.sources.reload import read_source

        before, source = tab.document, tab.document.source
        if source is not None:
            self.editor.tasks.run(
                f"Reading {source.path.name}",
                lambda progress: combine(before, read_source(source, progress)),
                lambda after: done(after) if tab.document is before else self._with_source(tab, combine, done),
                queue="live link",
            )

    def _follow_change(self, change: Change) -> None:
        if ChangeKind.LINKS in change.kinds:
            self._follow_tabs()

    def _follow_tabs(self) -> None:
        sources = {tab: tab.document.source for tab in self.editor.tabs}
        for tab, link in list(self._links.items()):
            if (source := sources.get(tab)) is None or source.paths != link.paths:
                self._links.pop(tab).stop()
                self.rewatch()
        for tab, source in sources.items():
            if source is not None and tab not in self._links:
                self._links[tab] = _Link(self, tab, source)

    def _path_changed(self, path: str) -> None:
        for link in self._links.values():
            if path in link.watched:
                link.check_soon()

    def _check_all(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            for link in self._links.values():
                link.check_soon()


class _Link(QObject):
    """Watches one tab's source. All file access is in tasks, since even reading a date can stall."""

    def __init__(self, links: LiveLinks, tab: Tab, source: Source) -> None:
        super().__init__(links)
        self.paths, self.watched = source.paths, frozenset[str]()
        self._links, self._editor, self._tab = links, links.editor, tab
        self._handled: object = None  # the stamps of the version that has been dealt with
        self._latest: object = None
        self._latest_since = 0.0
        self._reading = LatestTask()
        self._timer = one_shot(self, self._check)
        self._timer.start(0)

    def check_soon(self) -> None:
        """Schedules a check, without postponing one that is due: a busy folder would do so for ever."""
        if not 0 <= self._timer.remainingTime() <= QUIET_MS:
            self._timer.start(QUIET_MS)

    def stop(self) -> None:
        self._timer.stop()
        self._reading.cancel()
        self.deleteLater()

    def _run(self, label: str, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        self._reading.replace(self._editor.tasks.run(label, work, done, queue="live link"))

    def _check(self) -> None:
        if self._reading.task in self._editor.tasks.running:
            self.check_soon()
        elif source := self._tab.document.source:
            self._run("", lambda _: _read_stamps(source), self._stamps_read)

    def _stamps_read(self, current: "SourceStamps") -> None:
        self.watched = current.watched
        if self._links.rewatch():
            self.check_soon()
        if current.stamps != self._latest:
            self._latest, self._latest_since = current.stamps, time.monotonic()
            self._timer.start(QUIET_MS)
        elif current.stamps != self._handled:
            before = self._tab.document
            label = "" if self._handled is None else f"Reloading {self.paths[0].name}"
            self._run(label, partial(_find_update, before, current), partial(self._handle_result, before))

    def _handle_result(self, before: Document, result: _CheckResult | None) -> None:
        # A drag in progress works from the document as it was, and would put the old pixels back.
        dragging = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        if result is None or (result.update and (dragging or self._tab.document is not before)):
            self.check_soon()
            return
        update, new_cells, problem = result
        suspect = problem or (update and before.frames.keys() - update.after.frames.keys())
        wait = PATIENCE_MS - round(1000 * (time.monotonic() - self._latest_since))
        if suspect and wait > 0:
            if not self._timer.isActive():
                self._timer.start(wait)
            return
        self._handled = self._latest
        if problem:
            self._report(problem)
        elif update and update.conflict:
            self._links.ask(self._tab, update)
        elif update:
            self._links.apply_reload(self._tab, update.after, new_cells)

    def _report(self, problem: UserError) -> None:
        from core.sources.pixel_placement import CannotPlace
        from core.sources.source_files import SourceMissing

        if isinstance(problem, SourceMissing):
            self._links.missing.emit(self._tab, problem.path)
        elif isinstance(problem, CannotPlace):
            self._links.misplaced.emit(self._tab, str(problem))
        else:
            self._editor.notify(f"The source was not reloaded, so the sheet is as it was. {problem}", tab=self._tab)


def _read_stamps(source: Source) -> "SourceStamps":
    from core.sources.file_stamps import stamp_sources

    return stamp_sources([source])


def _find_update(document: Document, current: "SourceStamps", progress: Progress) -> _CheckResult | None:
    """None if the source changed again while it was being read."""
    from core.sources.reload import find_update
    from core.sources.source_changes import has_new_cells

    assert document.source
    try:
        result = _CheckResult()
        if update := find_update(document, progress):
            result = _CheckResult(update, has_new_cells(document, update.after))
    except UserError as error:
        result = _CheckResult(problem=error)
    return result if _read_stamps(document.source).stamps == current.stamps else None
