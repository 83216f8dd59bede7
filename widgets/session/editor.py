"""The open documents, the current one, and the methods that change it. Every view connects to its signals."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.base.errors import UserError
from core.base.progress import Progress
from core.imaging.pixels import Pixels
from core.model.animation import Animation, Step
from core.model.change import ChangeKind, change_between, full_change
from core.model.document import Document
from core.model.frame_index import FrameIndex, index_of
from core.model.history import History
from core.model.sheet import Sheet
from widgets.session.tab import Selection, Tab
from widgets.session.tasks import Result, Task, Tasks

Command = Callable[[Document], Document]
Work = Callable[[Document, Progress], Result]

QUICK_PIXELS = 2**20  # a whole-sheet command on fewer than these takes too little time to leave the UI thread
ALWAYS_SLOW = 2**62  # as the `pixels` of work that reads files, which may be of any size


@dataclass(frozen=True)
class Notice:
    text: str
    buttons: Mapping[str, Callable[[], object]] = field(default_factory=dict)
    problem: bool = False
    tab: Tab | None = None  # shown only while this tab is the current one; with none, over every tab
    pictures: Mapping[str, Pixels] = field(default_factory=dict, compare=False)  # by name, shown before the text
    applies: Callable[[Document], bool] | None = None  # makes it a suggestion, shown only while its tab's passes this
    first: bool = False  # the tab's other suggestions wait for this one's answer, which may make them needless


class Editor(QObject):
    changed = Signal(object)  # a Change to the current document; of every kind after a switch of tabs
    selection_changed = Signal()
    interrupted = Signal()  # undo, redo or a switch of tabs is about to happen: end any gesture now
    switched = Signal()  # another tab became the current one; `changed` follows
    tabs_changed = Signal()  # the list, a name, or what is saved
    saved = Signal(object)  # a Tab, whose project has just been written
    reloaded = Signal(object)  # a Tab, which has just taken in a change to its sources
    notified = Signal(object)  # a Notice

    def __init__(self, tab: Tab, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tabs = [tab]  # never empty
        self.tab = tab
        self.tasks = Tasks(self)
        self.tasks.failed.connect(self.show_global_error)

    @property
    def document(self) -> Document:
        return self.tab.document

    @property
    def selection(self) -> Selection:
        return self.tab.selection

    @property
    def animation(self) -> Animation | None:
        return self.document.animations[self.selection.animation] if self.document.animations else None

    @property
    def frame_index(self) -> FrameIndex:
        return index_of(self.document.frames)

    @property
    def steps(self) -> tuple[Step, ...]:
        """The current animation's; none if there is no animation."""
        return self.animation.steps if self.animation else ()

    def watch(self, kinds: ChangeKind, slot: Callable[[], object]) -> None:
        """Call `slot` after each change of any of these kinds."""
        self.changed.connect(lambda change: slot() if change.kinds & kinds else None)

    def select(self, **parts: Any) -> None:
        """Set fields of the selection. Choosing another animation lets go of the steps, and a layer of the others."""
        if "layer" in parts:
            parts.setdefault("other_layers", ())
        if parts.get("animation", self.selection.animation) != self.selection.animation:
            parts.setdefault("steps", ())
        selection = replace(self.selection, **parts).fitted_to(self.document)
        if selection != self.selection:
            self.tab.selection = selection
            self.selection_changed.emit()

    def apply(self, label: str, command: Command, gesture: Hashable = None, tab: Tab | None = None) -> bool:
        """Run a command as an undo step. Calls in a row with the same `gesture` are one step. False if refused."""
        tab = tab or self.tab
        before, dropped = tab.document, tab.history.dropped
        tab.history.note_place(tab.selection)
        try:
            tab.history.record(label, command(before), gesture)
        except UserError as error:
            self.show_error(error, tab)
            return False
        self._emit_changes(tab, before)
        self._report_dropped_steps(tab, tab.history.dropped - dropped)
        return True

    def apply_slowly(
        self, label: str, command: Command, then: Callable[[], object] | None = None, pixels: int | None = None
    ) -> None:
        """`apply` for a command whose cost follows the sheet's art, or `pixels`. A large one leaves the UI thread."""
        self.apply_with_progress(label, lambda document, _: command(document), then, pixels)

    def apply_with_progress(
        self, label: str, work: Work[Document], then: Callable[[], object] | None = None, pixels: int | None = None
    ) -> None:
        tab = self.tab

        def done(after: Document) -> None:
            if self.apply(label, lambda _: after, tab=tab) and then and tab is self.tab:
                then()

        self.compute(label, work, done, pixels)

    def compute(
        self, label: str, work: Work[Result], done: Callable[[Result], object], pixels: int | None = None
    ) -> Task | None:
        """Calls `done` with `work`'s result for the up-to-date document. Large work runs in the returned task."""
        if _is_slow(self.document.sheet) if pixels is None else pixels > QUICK_PIXELS:
            return self._work_in_background(label, work, done, self.tab)
        try:
            done(work(self.document, Progress()))
        except UserError as error:
            self.show_error(error)
        return None

    def amend(self, tab: Tab, correct: Command) -> None:
        """See `History.amend`."""
        before = tab.document
        tab.history.amend(correct)
        self._emit_changes(tab, before)

    def revise(self, label: str, made: bool, document: Document) -> None:
        """Show a new result of a command that is being adjusted. If it `made` the last undo step, that is replaced."""
        gesture = object()
        self.tab.history.resume_gesture(gesture if made else None)
        self.apply(label, lambda _: document, gesture)
        self.end_gesture()

    def end_gesture(self) -> None:
        self.tab.history.end_gesture()

    def cancel_gesture(self) -> None:
        before = self.document
        self.tab.history.cancel_gesture()
        self._emit_changes(self.tab, before)

    def pending(self, tab: Tab) -> list[Task]:
        """This tab's commands that are still running in the background, oldest first."""
        return [task for task in self.tasks.running if task.owner is tab and task.label and not task.progress.cancelled]

    def finish_pending(self, tab: Tab) -> None:
        """Ends any typing or drag, and waits for the tab's background commands."""
        self.interrupted.emit()
        while pending := self.pending(tab):
            self.tasks.wait_for(pending[0])

    def undo(self) -> None:
        if pending := self.pending(self.tab):
            pending[-1].cancel()
            self.notify(f"Cancelled: {pending[-1].label}")
        else:
            self._move_in_history(History.undo)

    def redo(self) -> None:
        self._move_in_history(History.redo)

    def go_to(self, position: int) -> None:
        self._move_in_history(lambda history: history.go_to(position))

    def _move_in_history(self, move: Callable[[History], None]) -> None:
        self.interrupted.emit()
        for task in self.pending(self.tab):
            task.cancel()
        before, history = self.document, self.tab.history
        history.note_place(self.selection)
        move(history)
        place = history.states[history.position].place
        assert isinstance(place, Selection)  # a state that can be come back to has been left
        self._emit_changes(self.tab, before, self.selection.returned_to(place, before, self.document))

    def add_tab(self, tab: Tab) -> None:
        self.tabs.append(tab)
        self.switch_to(tab)

    def remove_tab(self, tab: Tab) -> None:
        """Removes a tab, which must not be the only one."""
        position = self.tabs.index(tab)
        self.tabs.remove(tab)
        if tab is self.tab:
            self.switch_to(self.tabs[min(position, len(self.tabs) - 1)])
        else:
            self.tabs_changed.emit()

    def switch_to(self, tab: Tab) -> None:
        if tab is self.tab:
            return
        self.interrupted.emit()
        self.end_gesture()
        self.tab = tab
        self.switched.emit()
        self.changed.emit(full_change(tab.document))
        self.selection_changed.emit()
        self.tabs_changed.emit()

    def notify(
        self, text: str, buttons: Mapping[str, Callable[[], object]] | None = None, tab: Tab | None = None
    ) -> None:
        """Show a notice over a tab, by default the current one. One with buttons stays until answered or dismissed."""
        self.notified.emit(Notice(text, buttons or {}, tab=tab or self.tab))

    def suggest(
        self, text: str, buttons: Mapping[str, Callable[[], object]], tab: Tab, applies: Callable[[Document], bool]
    ) -> None:
        """Offer an edit. The notice is hidden while the tab's document fails `applies`, so Undo can bring it back."""
        self.notified.emit(Notice(text, buttons, tab=tab, applies=applies))

    def notify_globally(self, text: str, buttons: Mapping[str, Callable[[], object]] | None = None) -> None:
        """Show a notice over every tab. Its buttons must not act on the current document."""
        self.notified.emit(Notice(text, buttons or {}))

    def show_error(self, error: UserError, tab: Tab | None = None) -> None:
        self.notified.emit(Notice(str(error), problem=True, tab=tab or self.tab))

    def show_global_error(self, error: UserError) -> None:
        """Show an error over every tab, such as for a file that could not be opened or written."""
        self.notified.emit(Notice(str(error), problem=True))

    def _report_dropped_steps(self, tab: Tab, count: int) -> None:
        """Says that undo steps were dropped: the first time, and when half or more go at once."""
        history = tab.history
        if count and (count == history.dropped or count >= history.position):
            full = f"The undo history is full ({history.max_bytes / 2**20:,.0f} MB)"
            self.notify(f"{full}, so its oldest steps are being dropped.", tab=tab)

    def _work_in_background(self, label: str, work: Work[Result], done: Callable[[Result], object], tab: Tab) -> Task:
        before = tab.document

        def check(result: Result) -> None:
            if tab.document is before:
                done(result)
            elif label and _indexed_parts(tab.document) != _indexed_parts(before):
                raise UserError(f"“{label}” was not done, because the sheet changed meanwhile. Please choose it again.")
            else:  # edited meanwhile, and that edit must not be lost
                self._work_in_background(label, work, done, tab)

        failed = partial(self.show_error, tab=tab)
        task = self.tasks.run(label, lambda progress: work(before, progress), check, failed=failed, queue="commands")
        task.owner = tab
        return task

    def _emit_changes(self, tab: Tab, before: Document, place: Selection | None = None) -> None:
        if tab.document is before:
            return
        change, selection = change_between(before, tab.document), tab.selection
        if change.kinds & (ChangeKind.FRAMES | ChangeKind.ANIMATIONS | ChangeKind.LAYERS):
            tab.selection = (place or selection.following(before.sheet, tab.document.sheet)).fitted_to(tab.document)
        if tab is not self.tab:
            self.tabs_changed.emit()
            return
        self.changed.emit(change)
        if tab.selection != selection:
            self.selection_changed.emit()


def stored_area(sheet: Sheet, numbers: Iterable[int]) -> int:
    """How many pixels a command on these layers has to look at."""
    bounds = (sheet.layers[number].plane.bounds(sheet.rect) for number in numbers)
    return sum(rect.w * rect.h for rect in bounds)


def _is_slow(sheet: Sheet) -> bool:
    return sheet.size.w * sheet.size.h > QUICK_PIXELS or stored_area(sheet, sheet.pixel_layers) > QUICK_PIXELS


def _indexed_parts(document: Document) -> object:
    """The parts that commands refer to by index. If they change, a background command cannot safely be run again."""
    sheet, animations = document.sheet, document.animations
    steps = [(animation.name, [step.frame for step in animation.steps]) for animation in animations]
    return sheet.size, sheet.palette, [(layer.id, layer.parent) for layer in sheet.layers], steps
