"""Dragging the selected layers to another place in the list."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QApplication, QTableView

from core.commands.layers import move_layers
from widgets.common.application import running_application
from widgets.common.drawing import outline_pen
from widgets.common.theme import theme
from widgets.layers.drop_place import DropPlace, drop_place
from widgets.layers.row_model import NAME, RowModel
from widgets.layers.row_painter import INDENT, MARGIN
from widgets.session.editor import Editor

_SCROLL_MS = 30


class RowDrag(QObject):
    def __init__(self, view: QTableView, model: RowModel, editor: Editor) -> None:
        super().__init__(view)
        self._view, self._model, self._editor = view, model, editor
        self._pressed: QPoint | None = None
        self._at = QPoint()
        self._scroller = QTimer(self)  # runs for as long as the drag
        self._scroller.timeout.connect(self._scroll)
        editor.interrupted.connect(self.cancel)

    @property
    def is_click(self) -> bool:
        """Whether the button is down and the pointer has not left its place."""
        return self._pressed is not None and not self._scroller.isActive()

    def press(self, at: QPoint) -> None:
        self._pressed = at

    def move(self, at: QPoint) -> None:
        if self._pressed is None:
            return
        self._at = at
        if self.is_click and (at - self._pressed).manhattanLength() >= QApplication.startDragDistance():
            self._scroller.start(_SCROLL_MS)
            running_application().installEventFilter(self)  # for Escape, since the list does not take the focus
        self._view.viewport().update()

    def release(self) -> None:
        drop, chosen = self._drop(), self._editor.selection.layers
        self.cancel()
        if drop:
            self._editor.apply("Move layer", lambda document: move_layers(document, chosen, drop.group, drop.place))

    def cancel(self) -> None:
        if self._pressed is not None:
            self._pressed = None
            self._scroller.stop()
            running_application().removeEventFilter(self)
            self._view.viewport().update()

    def paint(self) -> None:
        """A line where the layers would land, or an outline round the group that would take them."""
        if (drop := self._drop()) is None:
            return
        view, height = self._view, self._view.rowHeight(0)
        top, width = drop.row * height - view.verticalOffset(), view.viewport().width()
        with QPainter(view.viewport()) as painter:
            painter.setPen(outline_pen(theme().accent, 2))
            if drop.depth is None:
                painter.drawRect(QRect(1, top + 1, width - 2, height - 2))
            else:
                left = view.columnViewportPosition(NAME) + MARGIN + drop.depth * INDENT
                painter.drawLine(left, max(top, 1), width, max(top, 1))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        escaped = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if escaped and event.type() == QEvent.Type.KeyPress:
            self.cancel()
        return escaped

    def _drop(self) -> DropPlace | None:
        if not self._scroller.isActive():
            return None
        view, sheet = self._view, self._model.sheet
        y = (self._at.y() + view.verticalOffset()) / view.rowHeight(0)
        depth = (self._at.x() - view.columnViewportPosition(NAME) - MARGIN) // INDENT
        drop = drop_place(sheet, self._model.rows, y, depth)
        return None if drop.group in sheet.with_members(self._editor.selection.layers) else drop

    def _scroll(self) -> None:
        """Faster the further the pointer is past the list's top or bottom."""
        y, bar = self._at.y(), self._view.verticalScrollBar()
        bar.setValue(bar.value() + y - min(max(y, 0), self._view.viewport().height()))
