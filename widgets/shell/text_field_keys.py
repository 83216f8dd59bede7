"""Decides which keys go to the focused text field, and which to the window's shortcuts."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QDialog, QLineEdit, QWidget

from widgets.common.application import running_application
from widgets.session.editor import Editor
from widgets.session.typed_field import TypedField

_ENDS_TYPING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
_HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
_TERMINAL_KEYS = (Qt.Key.Key_D, Qt.Key.Key_E, Qt.Key.Key_K, Qt.Key.Key_U)  # with Ctrl, a field on Linux would take them


class TextFieldKeys(QObject):
    """Enter and Escape end typing and are no shortcuts. Undo means the document, unless there is typing to undo."""

    def __init__(self, editor: Editor, home: QWidget) -> None:
        super().__init__(home)
        self._home = home
        editor.interrupted.connect(self._end_typing)
        running_application().focusChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            if event.key() in _ENDS_TYPING:
                event.accept()
                return True
            if event.key() in _TERMINAL_KEYS and event.modifiers() == Qt.KeyboardModifier.ControlModifier:
                return True
            typed = isinstance(watched, QLineEdit) and watched.isModified()
            return not typed and any(event.matches(keys) for keys in _HISTORY_KEYS)
        if event.type() == QEvent.Type.KeyRelease and event.key() == Qt.Key.Key_Escape:
            self._home.setFocus()
        return False

    def _end_typing(self) -> None:
        field = self._home.window().focusWidget()  # even while a menu or dialog has the keyboard
        if isinstance(field, TypedField):
            field.end_typing()
        elif isinstance(field, QAbstractSpinBox):
            field.interpretText()

    def _watch(self, _: QWidget | None, focused: QWidget | None) -> None:
        is_field = isinstance(focused, QLineEdit | QAbstractSpinBox) or (
            isinstance(focused, QComboBox) and focused.isEditable()
        )
        if focused and is_field and not isinstance(focused.window(), QDialog):
            focused.installEventFilter(self)
