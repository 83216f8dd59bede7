"""Docks with a slim grip in place of a title bar, which a small screen has no room for."""

from collections.abc import Callable
from itertools import product

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QVBoxLayout, QWidget

from widgets.common.controls import lay_out, scroll_area
from widgets.common.drawing import faded, set_text_size
from widgets.common.theme import theme

_GRIP_HEIGHT = 16


class _Grip(QWidget):
    """All of it drags the dock. It names the dock unless a tab does."""

    def __init__(self, dock: QDockWidget, window: QMainWindow) -> None:
        super().__init__()
        self._dock, self._window = dock, window
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setToolTip("Drag to move this panel; double-click to float it or put it back")

    def sizeHint(self) -> QSize:
        return QSize(40, _GRIP_HEIGHT)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.underMouse() or self._dock.isFloating():
                painter.fillRect(self.rect(), QColor(theme().raised))
            for x, y in product(range(-14, 15, 4), (-3, 1)):
                painter.fillRect(self.width() // 2 + x, _GRIP_HEIGHT // 2 + y, 2, 2, faded(theme().faint, 130))
            if not self._window.tabifiedDockWidgets(self._dock):
                set_text_size(painter, 11)
                painter.setPen(QColor(theme().faint))
                painter.drawText(
                    self.rect().adjusted(8, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._dock.windowTitle()
                )


class Dock(QDockWidget):
    def __init__(self, name: str, content: QWidget, window: QMainWindow) -> None:
        super().__init__(name, window)
        self.setObjectName(name)
        self.setAccessibleName(name)
        self.setTitleBarWidget(_Grip(self, window))
        self.setWidget(content)


class PanelDock(Dock):
    """Builds its content when first seen, and hides it while another tab is in front, which Qt does not."""

    leaving_with_focus = Signal()  # unless the focus is taken now, Qt hands it to any control, even a text field

    def __init__(self, name: str, window: QMainWindow) -> None:
        holder = QWidget()
        super().__init__(name, holder, window)
        self.build: Callable[[], QWidget] | None = None
        self._scroller = scroll_area()
        lay_out(QVBoxLayout(holder), self._scroller)
        self._scroller.hide()
        self.visibilityChanged.connect(self.follow_visibility)

    def build_if_visible(self) -> None:
        self.follow_visibility(not self._scroller.isHidden())

    def bring_forward(self) -> QWidget:
        self.show()
        self.raise_()
        self.follow_visibility(True)
        content = self._scroller.widget()
        assert content is not None
        return content

    def follow_visibility(self, visible: bool) -> None:
        if visible and self.build and self._scroller.widget() is None:
            self._scroller.setWidget(self.build())
        if not visible and (focused := QApplication.focusWidget()) and self.isAncestorOf(focused):
            self.leaving_with_focus.emit()
        self._scroller.setVisible(visible)
