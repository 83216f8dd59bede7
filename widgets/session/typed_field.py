"""Text fields that validate their value. An error shows at the field, and the text stays to be corrected."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from core.base.errors import UserError
from widgets.common.controls import label, named, one_shot
from widgets.common.theme import theme
from widgets.session.editor import Command, Editor

_ERROR_MS = 4000  # of a refusal, once the artist has moved on
_LONGEST = 200


def apply_typed(editor: Editor, name: str, command: Command) -> None:
    """`Editor.apply`, but a UserError is left for the field to show."""
    document = command(editor.document)
    editor.apply(name, lambda _: document)


class TypedField(QLineEdit):
    """`commit` gets the text on Enter or on leaving, if it was changed, and may raise a UserError."""

    done = Signal()  # Enter was accepted, or Escape pressed

    def __init__(
        self, name: str, commit: Callable[[str], object], tip: str = "", parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        named(self, name, tip)
        self.setMaxLength(_LONGEST)
        self.commit = commit
        self.error = ""
        self._shown = ""
        self._error_label: QLabel | None = None
        self._error_timer = one_shot(self, self._clear_error)
        self.textEdited.connect(self._clear_error)

    def show_text(self, text: str) -> None:
        """Shows a value. Text that is being typed is kept, unless the value has changed."""
        if text != self._shown or not self.isModified():
            self._shown = text
            if text != self.text():
                self._revert()

    def end_typing(self) -> None:
        if not self._try_commit():
            self._revert()
            self._error_timer.start(_ERROR_MS)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._revert()
            self._clear_error()
            self.done.emit()
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self._try_commit():
            self.done.emit()
        else:
            self.selectAll()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self.selectAll)  # after the click has placed the cursor

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.end_typing()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.error:
            self._error_timer.start(_ERROR_MS)

    def _try_commit(self) -> bool:
        if self.isModified():
            try:
                self.commit(self.text())
            except UserError as error:
                self._set_error(str(error))
                return False
            self._revert()
        return True

    def _revert(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)

    def _clear_error(self) -> None:
        if self.error:
            self._set_error("")

    def _set_error(self, text: str) -> None:
        self.error = text
        self._error_timer.stop()
        self.setAccessibleDescription(text)
        self.setProperty("refused", bool(text))
        self.style().polish(self)
        if self._error_label:
            self._error_label.hide()
            self._error_label.deleteLater()
        self._error_label = self._show_error_label(text) if text else None

    def _show_error_label(self, text: str) -> QLabel:
        error_label, window, colours = label(text), self.window(), theme()
        error_label.setParent(window)
        error_label.setStyleSheet(
            f"color: {colours.problem}; background: {colours.field}; padding: 3px 6px;"
            f"border: 1px solid {colours.problem}; border-radius: 3px;"
        )
        error_label.adjustSize()
        at = self.mapToGlobal(QPoint(0, -error_label.height() - 2)) - window.mapToGlobal(QPoint())
        error_label.move(max(0, min(at.x(), window.width() - error_label.width())), max(0, at.y()))
        error_label.show()
        return error_label


class InlineField(TypedField):
    """Appears over the thing that it edits, and goes when the typing ends."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__("", lambda _: None, parent=parent)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hide()
        self.done.connect(parent.setFocus)

    def open(self, name: str, text: str, area: QRect, commit: Callable[[str], object]) -> None:
        named(self, name)
        self.commit = commit
        self.show_text(text)
        self.setGeometry(area)
        self.show()
        self.raise_()
        self.setFocus()
        self.selectAll()

    def abandon(self) -> None:
        """Closes the field without committing, as when the thing that it edits has gone."""
        self.setModified(False)
        if self.hasFocus():
            self.done.emit()
        self.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        event.accept()  # or an arrow would move the parent's selection from under the typing

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self.hide()
