"""The undo history as a list. Choosing a row goes to that state."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QListView, QVBoxLayout, QWidget

from core.base.wording import count_text
from widgets.common.controls import label, lay_out, named
from widgets.common.theme import theme
from widgets.session.editor import Editor

Index = QModelIndex | QPersistentModelIndex


class _States(QAbstractListModel):
    def __init__(self, editor: Editor, parent: QWidget) -> None:
        super().__init__(parent)
        self._editor = editor

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._editor.tab.history.states)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        tab = self._editor.tab
        if index.row() >= self.rowCount():
            return None
        state = tab.history.states[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return state.label + ("  (saved)" if tab.project and state.document is tab.saved else "")
        if role == Qt.ItemDataRole.ForegroundRole and index.row() > tab.history.position:
            return QColor(theme().faint)
        return None


class HistoryPanel(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor = editor
        self._states = _States(editor, self)
        self._list = named(QListView(), "History", "Choose a step to go back or forward to it")
        self._list.setUniformItemSizes(True)
        self._list.setModel(self._states)
        self._memory = label(role="hint")
        self._shown: object = None
        lay_out(QVBoxLayout(self), self._list, self._memory, margins=(8, 4, 8, 6))
        self._list.selectionModel().currentRowChanged.connect(self._go)
        editor.changed.connect(self._follow)
        editor.tabs_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def _go(self, index: QModelIndex) -> None:
        if index.isValid() and index.row() != self._editor.tab.history.position:
            self._editor.go_to(index.row())

    def _follow(self) -> None:
        if not self.isVisible():
            self._shown = None  # or a closed document would stay in memory
            return
        history = self._editor.tab.history
        count = len(history.states)
        if self._shown != (shown := (history, count, history.states[-1].label)):
            self._shown = shown
            self._states.beginResetModel()
            self._states.endResetModel()
        self._list.setCurrentIndex(self._states.index(history.position))
        self._list.viewport().update()
        used = f"{count_text(count - 1, 'step')}, {history.nbytes / 2**20:.1f} MB"
        if history.dropped:
            used += f"; {history.dropped:,} older dropped"
        self._memory.setText(used if count > 1 else "Each change that you make is listed here.")
