"""A button of the tool box, for one tool or for a group of them."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QToolButton

from widgets.common.theme import theme


class ToolButton(QToolButton):
    """Shows whichever of its tools was used last. A right-click, or a click while it is chosen, lists them."""

    def __init__(self, tools: list[QAction]) -> None:
        super().__init__()
        self._list = QMenu(self)
        self._list.addActions(tools)
        self._is_group = len(tools) > 1
        for tool in tools:
            tool.toggled.connect(partial(self._show_tool, tool))
        self._show_tool(tools[0], True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_group and (self.isChecked() or event.button() == Qt.MouseButton.RightButton):
            self._list.popup(self.mapToGlobal(self.rect().topRight()))
        else:
            super().mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._is_group:
            corner = self.rect().bottomRight() - QPoint(1, 1)
            with QPainter(self) as painter:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme().faint))
                painter.drawPolygon([corner, corner - QPoint(5, 0), corner - QPoint(0, 5)])

    def _show_tool(self, tool: QAction, chosen: bool) -> None:
        if chosen:
            if shown := self.defaultAction():
                self.removeAction(shown)  # or Qt would give the button a menu of its own
            self.setDefaultAction(tool)
            self.setAccessibleName(tool.iconText())
