"""A searchable list of actions, with their menus and shortcuts."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from widgets.common.controls import label, lay_out, named
from widgets.common.theme import theme
from widgets.session.actions import ActionEntry, Actions

_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)
_OUR_WORDS = {  # for what other editors, or Americans, call it
    "anchor": "pivot",
    "bucket": "fill",
    "canvas": "sheet",
    "color": "colour",
    "colors": "colours",
    "eyedropper": "pick",
    "fullscreen": "full screen",
    "hitbox": "box",
    "hotkeys": "shortcuts",
    "origin": "pivot",
    "tag": "animation",
}
_ID = Qt.ItemDataRole.UserRole


def keys_text(entry: ActionEntry) -> str:
    return entry.action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


class ActionList(QWidget):
    def __init__(self, actions: Actions, only_enabled: bool) -> None:
        super().__init__()
        self._entries = {
            id: entry
            for id, entry in actions.entries.items()
            if not entry.action.menu() and (entry.action.isEnabled() or not only_enabled)
        }
        self.search = named(QLineEdit(), "Search commands")
        self.search.setPlaceholderText("Type a command, such as export, onion or mirror")
        self.rows = named(QTreeWidget(), "Commands")
        self.rows.setObjectName("commands")
        self.rows.setColumnCount(3)
        self.rows.setHeaderHidden(True)
        self.rows.setRootIsDecorated(False)
        self.rows.setUniformRowHeights(True)
        header = self.rows.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._nothing = label("No command matches. Try fewer words.", "hint")
        lay_out(QVBoxLayout(self), self.search, self._nothing, self.rows)
        self.search.installEventFilter(self)
        self.search.textChanged.connect(lambda: self.refill())
        self.refill()

    @property
    def current(self) -> str | None:
        """An action's id."""
        item = self.rows.currentItem()
        return str(item.data(0, _ID)) if item else None

    def refill(self, keep: str | None = None) -> None:
        words = [_OUR_WORDS.get(word, word) for word in self.search.text().casefold().split()]
        ranked = {id: rank for id, entry in self._entries.items() if (rank := _rank(entry, words))}
        self.rows.clear()
        for id in sorted(ranked, key=ranked.__getitem__):
            entry = self._entries[id]
            item = QTreeWidgetItem(self.rows, [entry.title, entry.menu.replace("/", " / "), keys_text(entry)])
            item.setData(0, _ID, id)
            item.setToolTip(0, entry.tip)
            item.setForeground(1, QColor(theme().faint))
            if id == keep or self.rows.topLevelItemCount() == 1:
                self.rows.setCurrentItem(item)
        self._nothing.setVisible(not ranked)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _LIST_KEYS:
            return QApplication.sendEvent(self.rows, event)
        return False


def _rank(entry: ActionEntry, words: list[str]) -> tuple[object, ...] | None:
    """Lower is better: words in the name come before words in the menu or the tip. None if one is nowhere."""
    name = entry.title.casefold()
    if not all(word in f"{name} {entry.menu} {entry.tip} {keys_text(entry)}".casefold() for word in words):
        return None
    if not words:
        return entry.menu, entry.group
    return sum(word not in name for word in words), not name.startswith(words[0]), len(name)
