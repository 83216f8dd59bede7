"""Text fields whose value can be refused. The refusal shows at the field, and the typing stays there to be mended."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from core.base.errors import UserError
from widgets.common.controls import label, named, one_shot
from widgets.common.theme import theme
from widgets.session.editor import Command, Editor

_LINGER_MS = 4000  # of a refusal, once the artist has moved on
_LONGEST = 200


def apply_typed(editor: Editor, name: str, command: Command) -> None:
    """`Editor.apply`, but a Refusal is left for the field to show."""
    document = command(editor.document)
    editor.apply(name, lambda _: document)


class TypedField(QLineEdit):
    """`commit` gets the text on Enter or on leaving, if it was changed, and may raise a Refusal."""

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
        self._bubble: QLabel | None = None
        self._linger = one_shot(self, self._forget_refusal)
        self.textEdited.connect(self._forget_refusal)

    def show_text(self, text: str) -> None:
        """Typing is disturbed only if the value has changed under it."""
        if text != self._shown or not self.isModified():
            self._shown = text
            if text != self.text():
                self._revert()

    def end_typing(self) -> None:
        if not self._try_commit():
            self._revert()
            self._linger.start(_LINGER_MS)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._revert()
            self._forget_refusal()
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
            self._linger.start(_LINGER_MS)

    def _try_commit(self) -> bool:
        if self.isModified():
            try:
                self.commit(self.text())
            except UserError as error:
                self._show_refusal(str(error))
                return False
            self._revert()
        return True

    def _revert(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)

    def _forget_refusal(self) -> None:
        if self.error:
            self._show_refusal("")

    def _show_refusal(self, text: str) -> None:
        self.error = text
        self._linger.stop()
        self.setAccessibleDescription(text)
        self.setProperty("refused", bool(text))
        self.style().polish(self)
        if self._bubble:
            self._bubble.hide()
            self._bubble.deleteLater()
        self._bubble = self._bubble_of(text) if text else None

    def _bubble_of(self, text: str) -> QLabel:
        bubble, window, colours = label(text), self.window(), theme()
        bubble.setParent(window)
        bubble.setStyleSheet(
            f"color: {colours.problem}; background: {colours.field}; padding: 3px 6px;"
            f"border: 1px solid {colours.problem}; border-radius: 3px;"
        )
        bubble.adjustSize()
        at = self.mapToGlobal(QPoint(0, -bubble.height() - 2)) - window.mapToGlobal(QPoint())
        bubble.move(max(0, min(at.x(), window.width() - bubble.width())), max(0, at.y()))
        bubble.show()
        return bubble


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
        """What it was opened on is no longer there."""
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
