"""The base of the small dialogs: a form, and a line that says what confirming it will do."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from core.base.errors import UserError
from core.base.wording import capitalised
from widgets.common.controls import Widget, form, label
from widgets.session.tasks import LatestTask, Result, Tasks


class FormDialog(QDialog):
    """Call `add_field` for each field, and override `outcome`."""

    in_corner = False  # it opens at the window's bottom right, clear of the sheet and the preview

    def __init__(self, parent: QWidget, title: str, verb: str, about: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        holder = QWidget()
        self.fields = form(holder)
        self._outcome, self._problem = label(" ", "hint", wrap=True), label(role="problem", wrap=True)
        self._outcome.setAccessibleName("Outcome")
        self._problem.setAccessibleName("Problem")
        buttons = QDialogButtonBox(self)
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
        self._confirm = buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self._confirm.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.column = QVBoxLayout(self)
        self.column.setSpacing(10)
        if about:
            self.column.addWidget(label(about, wrap=True))
        for widget in (holder, self._outcome, self._problem, buttons):
            self.column.addWidget(widget)
        self._problem.hide()
        self.column.addStrut(358)  # a minimum on the dialog itself would let wider fields be cut off
        self._pending = LatestTask()
        self.finished.connect(lambda: self._pending.cancel())

    def add_field(self, title: str, field: Widget) -> Widget:
        """Adds a row, and refreshes the outcome whenever its field changes. Returns the field."""
        self.fields.addRow(title, field)
        self.signal_of(field).connect(self.refresh)
        return field

    @staticmethod
    def signal_of(field: QWidget) -> Any:
        """The signal by which a field says that the artist changed it."""
        return next(getattr(field, name) for name in ("valueChanged", "chosen", "changed") if hasattr(field, name))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self.in_corner:
            window = self.parentWidget()
            self.move(window.mapToGlobal(window.rect().bottomRight() - self.rect().bottomRight() - QPoint(12, 40)))

    def outcome(self) -> str:
        """What confirming would do. A UserError says why it cannot be done."""
        return ""

    def refresh(self) -> None:
        try:
            self.show_outcome(self.outcome())
        except UserError as error:
            self.show_outcome(str(error), problem=True)

    def show_outcome_later(self, tasks: Tasks, work: Callable[[], Result], describe: Callable[[Result], str]) -> None:
        """`refresh` for an outcome that is slow to find. Only the latest is shown."""
        task = tasks.run(
            "",
            lambda _: work(),
            lambda result: self.show_outcome(describe(result)),
            failed=lambda error: self.show_outcome(str(error), problem=True),
            queue="dialog",
        )
        self._pending.replace(task)

    def show_outcome(self, text: str, problem: bool = False) -> None:
        self._confirm.setEnabled(not problem)
        shown, hidden = (self._problem, self._outcome) if problem else (self._outcome, self._problem)
        shown.setText(capitalised(text))
        shown.show()
        hidden.hide()
        if self.isVisible():  # Qt does not make room for a text that now wraps
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def present(self) -> None:
        """Returns at once; `accepted` follows if the artist confirms."""
        self.refresh()
        self.open()
