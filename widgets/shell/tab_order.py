"""Makes Tab follow what is on screen. Qt's own order is that in which the controls happened to be made."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from widgets.common.application import running_application

_TABS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)


class TabOrder(QObject):
    """The order is worked out at each Tab, because panels move, and pages and notices come and go."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        running_application().focusChanged.connect(self._watch)
        self._watch(None, window.focusWidget())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _TABS:
            for first, second in pairwise(list(_stops_in(self._window))):
                QWidget.setTabOrder(first, second)
        return False

    def _watch(self, left: QWidget | None, focused: QWidget | None) -> None:
        if left:
            left.removeEventFilter(self)
        if focused and focused.window() is self._window:
            focused.installEventFilter(self)


def _stops_in(widget: QWidget) -> Iterator[QWidget]:
    """In reading order, one part of the window after another."""
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
        yield widget
    parts = [each for each in widget.children() if isinstance(each, QWidget) and each.isVisible()]
    bottoms = [part.geometry().bottom() for part in parts]
    for part in sorted(parts, key=lambda part: (sum(bottom < part.y() for bottom in bottoms), part.x())):
        if not part.isWindow():
            yield from _stops_in(part)
