"""The arrow keys as directions."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from core.base.geometry import Point

_WAYS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_LONG_NUDGE = 8


def arrow_direction(event: QKeyEvent, far: int = 1) -> Point | None:
    """The arrow's direction, `far` long; None for any other key."""
    way = _WAYS.get(Qt.Key(event.key()))
    return None if way is None else Point(way[0] * far, way[1] * far)


def arrow_nudge(event: QKeyEvent) -> Point | None:
    """How far an arrow nudges: a pixel, or several with Shift. None for any other key."""
    return arrow_direction(event, _LONG_NUDGE if Qt.KeyboardModifier.ShiftModifier in event.modifiers() else 1)
