"""The In-betweens dialog. It leaves the window usable, and its result is in the document while it is open."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QPushButton, QWidget

from core.base.errors import UserError
from core.base.geometry import ORIGIN
from core.base.wording import count_text
from core.commands.in_between_plan import InBetweens, Spot, motion_path
from core.commands.in_betweens import MOST_ADDED, fill_in_betweens
from core.model.document import Document
from core.timing.easing import Easing
from widgets.common.controls import NumberBox, named, row
from widgets.session.editor import Editor
from widgets.session.form_dialog import FormDialog
from widgets.session.tasks import LatestTask

_LABEL = "In-betweens"
_FILLS = {
    "offset": ("Offset", "Moves each whole step; the sheet is not changed"),
    "position": ("Cel position", "Moves the selected layers' art within each frame"),
    "opacity": ("Cel opacity", "Fades the selected layers"),
    "boxes": ("Boxes and points", "Moves, resizes and turns those that both steps have"),
}
_Result = tuple[Document, list[Spot]] | UserError


class InBetweenDialog(FormDialog):
    path_changed = Signal()

    def __init__(self, parent: QWidget, editor: Editor, plan: InBetweens) -> None:
        super().__init__(parent, f"In-betweens from Step {plan.first} to {plan.last}", "Fill In")
        self.setWindowFlag(Qt.WindowType.Tool)
        self.plan = plan
        self.path: list[Spot] = []  # empty if nothing moves
        self._editor, self._tab, self._task = editor, editor.tab, LatestTask()
        self._before = self._shown = editor.document
        added = NumberBox("New steps", 0, MOST_ADDED, tip="Added to those that lie between already", value=plan.added)
        added.valueChanged.connect(lambda count: self._set(added=count, bends={}))
        self.fields.addRow("New steps", added)
        easing = named(QComboBox(), "Easing", "How the motion speeds up and slows down")
        easing.addItems([each.value for each in Easing])
        easing.currentTextChanged.connect(lambda text: self._set(easing=Easing(text)))
        self.fields.addRow("Easing", easing)
        switches = [self._switch(field, *words) for field, words in _FILLS.items()]
        self.fields.addRow("Fill in", row(*switches[:2], None, spacing=12))
        self.fields.addRow("", row(*switches[2:], None, spacing=12))
        self._straighten = named(QPushButton("Reset Path"), "Reset Path", "Take back what was dragged in the preview")
        self._straighten.setAutoDefault(False)
        self._straighten.clicked.connect(lambda: self._set(bends={}, first_moved=ORIGIN, last_moved=ORIGIN))
        self.fields.addRow("", row(self._straighten, None))
        editor.changed.connect(self._follow_change)

    def present(self) -> None:
        self.show()
        self.set_plan(self.plan)

    def set_plan(self, plan: InBetweens) -> None:
        self.plan, before = plan, self._before
        self._straighten.setEnabled(bool(plan.bends) or plan.first_moved != ORIGIN or plan.last_moved != ORIGIN)

        def work(*_: object) -> _Result:
            try:
                after = fill_in_betweens(before, plan)
            except UserError as error:
                return error
            return after, motion_path(before, after, plan) if plan.offset or plan.position else []

        self._task.cancel()
        if task := self._editor.compute(_LABEL, work, self._show_result, self._cost(plan)):
            self._task.replace(task)

    def done(self, result: int) -> None:
        if result and self._editor.tab is self._tab:
            self._editor.finish_pending(self._tab)
        self._task.cancel()
        if self._editor.document is self._shown:
            if not result:
                self._show(self._before)
            elif self.path and self._editor.selection.animation == self.plan.animation:
                self._editor.select(steps=tuple(self.plan.steps))
        super().done(result)

    def _switch(self, field: str, name: str, tip: str) -> QCheckBox:
        switch = named(QCheckBox(name), name, tip)
        switch.setMinimumWidth(110)
        switch.setChecked(getattr(self.plan, field))
        switch.toggled.connect(lambda on: self._set(**{field: on}))
        return switch

    def _set(self, **fields: Any) -> None:
        self.set_plan(replace(self.plan, **fields))

    def _cost(self, plan: InBetweens) -> int:
        """Each new frame may move the rest of its row along the sheet."""
        if not (plan.position or plan.opacity or plan.boxes):
            return 0
        sheet, step = self._before.sheet, self._before.animations[plan.animation].steps[plan.first]
        w, h = self._before.frames[step.frame].rect.size
        return len(plan.steps) * max(h, 64) * (sheet.size.w + w * plan.added) * len(sheet.layers)

    def _show_result(self, result: _Result) -> None:
        after, self.path = (self._before, []) if isinstance(result, UserError) else result
        self._show(after)
        self.path_changed.emit()
        if isinstance(result, UserError):
            self.show_outcome(str(result), problem=True)
            return
        text, frames = (
            f"Fills in {count_text(len(self.plan.steps) - 2, 'step')}",
            len(after.frames) - len(self._before.frames),
        )
        text += f", on {count_text(frames, 'new frame')}." if frames else "."
        self.show_outcome(text + " Drag the points in the preview to shape the path." * bool(self.path))

    def _show(self, document: Document) -> None:
        made, self._shown = self._shown is not self._before, document
        self._editor.revise(_LABEL, made, document)

    def _follow_change(self) -> None:
        """Any other edit, an undo or a switch of tabs closes it, and leaves the document as that made it."""
        if self._editor.document is not self._shown and self.isVisible():
            self.reject()
