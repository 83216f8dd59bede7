"""The press, drag and release that the timeline's track and its grid of cels have in common."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent

_AUTOSCROLL_MS = 30  # the track scrolls while something is dragged past its end


class GestureInput(QObject):
    """A subclass starts a gesture in `_press`, by setting `_drag` and perhaps `_drop`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._drag: Callable[[], None] | None = None  # the present gesture; it reads `_at` and `_keys`
        self._drop: Callable[[], None] | None = None  # what letting go does
        self._at, self._keys = QPointF(), Qt.KeyboardModifier.NoModifier
        self._autoscroll = QTimer(self)
        self._autoscroll.timeout.connect(self._scroll_at_ends)

    def _mouse(self, event: QMouseEvent, can_press: bool) -> None:
        self._at, self._keys = event.position(), event.modifiers()
        if event.type() == QEvent.Type.MouseMove:
            (self._drag or self._hover)()
        elif event.type() == QEvent.Type.MouseButtonRelease:
            drop = self._drop
            self._end_gesture()
            if drop and event.button() == Qt.MouseButton.LeftButton:
                drop()
            self._hover()
        elif can_press and not self._drag:
            self._press(event)

    def _begin(self, drag: Callable[[], None]) -> None:
        """Starts a drag that scrolls at the ends."""
        self._drag = drag
        self._autoscroll.start(_AUTOSCROLL_MS)

    def _end_gesture(self) -> None:
        self._drag = self._drop = None
        self._autoscroll.stop()

    def _hover(self) -> None:
        raise NotImplementedError

    def _press(self, event: QMouseEvent) -> None:
        raise NotImplementedError

    def _scroll_at_ends(self) -> None:
        raise NotImplementedError
