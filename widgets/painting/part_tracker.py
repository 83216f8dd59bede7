"""Aims edits across frames at the part that they are made on, and keeps the last ones adjustable."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.base.progress import Progress
from core.base.wording import count_text
from core.imaging.region import Region
from core.model.change import Change, ChangeKind
from core.model.document import Document
from core.tools.landing import Edit, Landing, MadeEdit
from core.tools.target import Target
from core.tools.tracked_part import FramePictures, TrackedPart, reached, track_part, tracking_cost
from widgets.common.controls import one_shot
from widgets.session.editor import QUICK_PIXELS, Editor
from widgets.session.tasks import LatestTask

_PARTS_REMEMBERED, _DOCUMENTS_REMEMBERED = 8, 4
_REST_MS = 60  # the pointer or the selection rests this long before the art there is looked for


class _UsedParts:
    """For a tab's latest documents, the parts that edits have followed. Later edits on one go to the same places."""

    def __init__(self) -> None:
        self._known: deque[tuple[Document, list[TrackedPart]]] = deque(maxlen=_DOCUMENTS_REMEMBERED)

    def of(self, document: Document) -> list[TrackedPart]:
        return next((parts for known, parts in reversed(self._known) if known is document), [])

    def set(self, document: Document, parts: list[TrackedPart]) -> None:
        self._known.append((document, parts[:_PARTS_REMEMBERED]))


class PartTracker(QObject):
    changed = Signal()  # the landing, or what is known of the art under the pointer

    def __init__(self, editor: Editor, is_on: Callable[[], bool]) -> None:
        super().__init__(editor)
        self._editor, self._is_on = editor, is_on
        self._landing: Landing | None = None
        self._document = editor.document
        self._glimpsed: tuple[Document, TrackedPart] | None = None  # tracked ahead of an edit that may not come
        self._pictures: FramePictures | None = None
        self._last: TrackedPart | None = None
        self._wanted: Callable[[], object] = lambda: None
        self._rest, self._task = one_shot(self, lambda: self._wanted(), _REST_MS), LatestTask()
        self._remaking = LatestTask()
        editor.changed.connect(self._follow_change)
        editor.switched.connect(self.forget)

    @property
    def landing(self) -> Landing | None:
        """None once anything else has been done to the document."""
        return self._landing if self._landing and self._landing.after is self._editor.document else None

    def follows(self, target: Target) -> bool:
        return self._is_on() and target.frame is not None and bool(reached(target))

    def aim(self, target: Target, marked: Region, wait: bool = True) -> Target:
        """For an edit of the marked pixels. Unless it is to `wait`, slow tracking is left for `apply` to do."""
        document, marked = self._editor.document, target.selection or marked
        if not self.follows(target):
            return target
        if (part := self._known(target, marked)) is None:
            if not wait and tracking_cost(document, target) > QUICK_PIXELS:
                return target
            part = track_part(self._pictures_of(document), target, marked, Progress())
            self._glimpsed = document, part
        self._last = part
        return part.aim(target)

    def aim_as_before(self, target: Target) -> Target:
        """For pixels that have been lifted: they keep to the part that they were lifted from or pasted on."""
        return self._last.aim(target) if self.follows(target) and self._last and self._last.reaches(target) else target

    def aim_if_known(self, target: Target, marked: Region) -> Target:
        """For the brush's cursor. Until the art there has been tracked, the target has no other frames."""
        if not self.follows(target):
            return target
        marked = target.selection or marked
        if part := self._known(target, marked):
            return part.aim(target)
        self._track_soon(target, marked, lambda _: self.changed.emit())
        return replace(target, others=())

    def show_selection(self, target: Target | None) -> None:
        """Make the target's selection the landing, so that it can be adjusted before it is edited."""
        if self._landing and not self._landing.edits:
            self.forget()
        if target and (marked := target.selection) and self.follows(target) and not self.landing:
            document = self._editor.document
            self._track_soon(
                target, marked, lambda part: self._land(Landing(part.aim(target), marked, part, document, document))
            )

    def forget(self) -> None:
        self._landing = self._glimpsed = self._pictures = None
        self._wanted = lambda: None
        self._rest.stop()
        self._task.cancel()
        self.changed.emit()

    def apply(self, label: str, target: Target, marked: Region | None, edit: Edit, pixels: int = 0) -> None:
        """Make an edit of the marked or the selected pixels, as one undo step that `adjust` can make again."""
        tab, marked, pixels = self._editor.tab, target.selection or marked, max(pixels, target.area)
        if marked is None or not self.follows(target):
            self._editor.apply_slowly(label, lambda document: edit(document, target), pixels=pixels)
            return
        shown, made = self._pictures_of(tab.document), MadeEdit(edit, target, marked.rect)
        used, known = self._used(target, marked), self._known(target, marked)
        if known is not used and known and known.unplaced:
            known = None  # it was tracked from where the stroke began, and all of the stroke may do better

        def work(document: Document, progress: Progress) -> Landing:
            if document is shown.document:
                part = known or track_part(shown, target, marked, progress)
            else:
                part = track_part(FramePictures(document), target, marked, progress)
            aimed = part.aim(target)
            return Landing(aimed, marked, part, document, edit(document, aimed), label, (made,))

        def done(landing: Landing) -> None:
            self._editor.apply(label, lambda _: landing.after, tab=tab)
            if tab is self._editor.tab:
                self._land(landing, earlier=self._landing)
                if landing.part is not used:
                    self._report_unplaced(landing.target)

        self._editor.compute(label, work, done, max(pixels, 0 if known else tracking_cost(shown.document, target)))

    def offer(self, label: str, target: Target, marked: Region, before: Document, edit: Edit) -> None:
        """An edit of a target from `aim` has just been made from `before`; let `adjust` make it again."""
        if self.follows(target) and self._last and self._last.reaches(target):
            if not (self._landing and self._landing.edits and self._landing.before is before):
                self._report_unplaced(target)
            edits = (MadeEdit(edit, target, marked.rect),)
            self._land(Landing(target, marked, self._last, before, self._editor.document, label, edits))

    def adjust(self, part: TrackedPart) -> None:
        """Make the landing's edits again with other placements, in place of the last undo step."""
        if (old := self.landing) is None:
            return
        new = self._landing = replace(old, target=part.aim(old.target), part=part)

        def done(after: Document) -> None:
            if self.landing is new:
                self._editor.revise(new.label, new.after is not new.before, after)
                self._land(replace(new, after=after))

        self._remaking.cancel()
        self.changed.emit()
        cost = sum(made.target.area for made in new.edits)
        if task := self._editor.compute(new.label, lambda *_: new.remade(part), done, cost):
            self._remaking.replace(task)

    def _report_unplaced(self, target: Target) -> None:
        if target.unplaced:
            frames = count_text(len(target.unplaced), "frame")
            self._editor.notify(f"Left out {frames} with no clear match. Click a frame's ? to place the edit there.")

    def _land(self, landing: Landing, earlier: Landing | None = None) -> None:
        used = self._editor.tab.state(_UsedParts)
        # Adjusted forms of a part share its figure, and the newest replaces the rest.
        parts = [landing.part, *(part for part in used.of(landing.before) if part.figure is not landing.part.figure)]
        used.set(landing.before, parts)
        if landing.after.frames is landing.before.frames:
            used.set(landing.after, parts)
        self._landing, self._last = landing.joined_to(earlier), landing.part
        self.changed.emit()

    def _pictures_of(self, document: Document) -> FramePictures:
        if self._pictures is None or self._pictures.document is not document:
            self._pictures = FramePictures(document)
        return self._pictures

    def _used(self, target: Target, marked: Region) -> TrackedPart | None:
        if (landing := self.landing) and landing.marked is marked and landing.part.reaches(target):
            return landing.part
        parts = self._editor.tab.state(_UsedParts).of(self._editor.document)
        return next((part for part in parts if part.holds(target, marked)), None)

    def _known(self, target: Target, marked: Region) -> TrackedPart | None:
        if used := self._used(target, marked):
            return used
        document, part = self._glimpsed or (None, None)
        return part if part and document is self._editor.document and part.holds(target, marked) else None

    def _track_soon(self, target: Target, marked: Region, then: Callable[[TrackedPart], object]) -> None:
        document = self._editor.document

        def done(part: TrackedPart) -> None:
            if document is self._editor.document:
                self._glimpsed = document, part
                then(part)

        def start() -> None:
            if document is not self._editor.document:
                return
            if part := self._known(target, marked):
                then(part)
                return
            work = partial(track_part, self._pictures_of(document), target, marked)
            self._task.replace(self._editor.tasks.run("", work, done, queue="tracking"))

        self._wanted = start
        self._rest.start()

    def _follow_change(self, change: Change) -> None:
        """What is known outlives a change that moves no art, such as a new layer."""
        before, self._document = self._document, self._editor.document
        used = self._editor.tab.state(_UsedParts)
        if not change.regions and ChangeKind.FRAMES not in change.kinds and (parts := used.of(before)):
            used.set(self._document, parts)
        if self._landing and self._landing.after is before:
            self.changed.emit()
