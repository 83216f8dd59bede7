"""What the arrow keys mean on a picture."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from core.base.geometry import Point

_WAYS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
_LONG_NUDGE = 8


def way_of(event: QKeyEvent, far: int = 1) -> Point | None:
    """None unless the key is an arrow."""
    way = _WAYS.get(Qt.Key(event.key()))
    return None if way is None else Point(way[0] * far, way[1] * far)


def nudge_of(event: QKeyEvent) -> Point | None:
    """A pixel, or several with Shift."""
    return way_of(event, _LONG_NUDGE if Qt.KeyboardModifier.ShiftModifier in event.modifiers() else 1)
