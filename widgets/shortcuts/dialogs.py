"""The command palette and the shortcut editor."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QKeySequenceEdit, QPushButton, QVBoxLayout, QWidget

from widgets.common.controls import label, named, row
from widgets.common.questions import ask
from widgets.session.actions import Actions
from widgets.shortcuts.action_list import ActionList


class CommandPalette(QDialog):
    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Find a Command")
        self.resize(560, 380)
        self.commands = ActionList(actions, only_enabled=True)
        QVBoxLayout(self).addWidget(self.commands)
        self.commands.search.returnPressed.connect(self.accept)
        self.commands.rows.itemActivated.connect(self.accept)
        self.commands.rows.itemClicked.connect(self.accept)


class ShortcutEditor(QDialog):
    def __init__(self, parent: QWidget, actions: Actions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keyboard Shortcuts")
        self.resize(620, 520)
        self._actions = actions
        self._commands = ActionList(actions, only_enabled=False)
        self._keys = named(QKeySequenceEdit(), "New shortcut", "Click here, then press the keys")
        self._keys.setMaximumSequenceLength(1)
        self._said = label(
            "Choose a command, press Enter or click the field, and then press its new keys.", "hint", wrap=True
        )
        buttons = {
            "None": lambda: self._bind(QKeySequence()),
            "Default": lambda: self._bind(None),
            "Reset All": self._reset_all,
            "Close": self.accept,
        }
        widgets = [QPushButton(text) for text in buttons]
        for button, clicked in zip(widgets, buttons.values(), strict=True):
            button.setAutoDefault(False)
            button.clicked.connect(lambda _=False, clicked=clicked: clicked())
        layout = QVBoxLayout(self)
        layout.addWidget(self._commands)
        layout.addWidget(self._said)
        layout.addWidget(row(label("Shortcut"), self._keys, *widgets[:2], None, *widgets[2:]))
        self._commands.rows.currentItemChanged.connect(self._show_keys)
        self._commands.search.returnPressed.connect(self._keys.setFocus)
        self._commands.rows.itemActivated.connect(lambda: self._keys.setFocus())
        self._keys.editingFinished.connect(self._take_keys)
        self._keys.installEventFilter(self)
        self._show_keys()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Escape is never a shortcut: the window needs it to take back drags and to leave fields."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:
            self._back_to_search()
            return True
        return False

    def _show_keys(self) -> None:
        id = self._commands.current
        self._keys.setEnabled(id is not None or self._keys.hasFocus())  # a refill must not push the focus on to None
        self._keys.setKeySequence(self._actions[id].shortcut() if id else QKeySequence())

    def _take_keys(self) -> None:
        id, keys = self._commands.current, self._keys.keySequence()
        if id and not keys.isEmpty() and keys != self._actions[id].shortcut():
            self._bind(keys)
        if self._keys.hasFocus():  # or the next key would be bound in their place
            self._back_to_search()

    def _back_to_search(self) -> None:
        self._commands.search.setFocus()
        self._commands.search.selectAll()

    def _bind(self, keys: QKeySequence | None) -> None:
        if id := self._commands.current:
            losers = ", ".join(self._actions.entries[loser].title for loser in self._actions.rebind(id, keys))
            self._said.setText(f"Those keys were taken from {losers}." if losers else "Saved.")
            self._commands.refill(keep=id)

    def _reset_all(self) -> None:
        question = "Put every shortcut back to its default?"
        if not ask(self, question, "The keys that you chose are lost.", {"Reset All": True}):
            return
        self._actions.reset_keys()
        self._said.setText("Every shortcut is back to its default.")
        self._commands.refill(keep=self._commands.current)
