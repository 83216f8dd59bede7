"""The handles round a selection: where they are on screen, which one a pointer is on, and how they look."""

import math
from enum import Enum, auto
from functools import cache
from itertools import product
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPainterPath, QPixmap, QPolygonF

from core.base.geometry import ORIGIN, Point
from core.tools.pointer import Pointer
from core.tools.transform import Transform
from widgets.common.drawing import outline_pen, scaled_pen
from widgets.common.theme import theme
from widgets.painting.brush_cursor import draw_two_tone
from widgets.viewer.viewport import Viewport

# All on screen.
_SIDE = 7
_STAND_OFF = 4  # handles lie outside the box, so that the smallest selection can still be dragged by its inside
_GRAB = 6
_OUTER_GRAB = 20
_LEAST_SIDE = 22  # a shorter side has no room for a handle of its own
MARGIN = _STAND_OFF * 2 + _SIDE + 2  # how far past the box and the pivot anything is drawn

_SIZE_CURSORS = (
    Qt.CursorShape.SizeHorCursor,
    Qt.CursorShape.SizeBDiagCursor,
    Qt.CursorShape.SizeVerCursor,
    Qt.CursorShape.SizeFDiagCursor,
)


class Action(Enum):
    SCALE = auto()
    ROTATE = auto()
    SKEW = auto()
    PIVOT = auto()


class Grip(NamedTuple):
    action: Action
    handle: Point = ORIGIN


class Handles:
    def __init__(self, transform: Transform, viewport: Viewport, with_pivot: bool) -> None:
        def on_screen(x: float, y: float) -> QPointF:
            return viewport.point(*transform.point((x, y)))

        self._viewport = viewport
        self.box = QPolygonF([on_screen(x, y) for x, y in ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))])
        self._pivot = on_screen(*transform.pivot) if with_pivot else None
        across, down = QLineF(self.box.at(0), self.box.at(1)), QLineF(self.box.at(0), self.box.at(3))
        self._across, self._down = (line.unitVector().p2() - line.p1() for line in (across, down))
        self._places = {
            Point(x, y): on_screen(x / 2, y / 2) + self._outwards(Point(x, y)) * _STAND_OFF
            for x, y in product((-1, 0, 1), repeat=2)
            if (x or y) and (x or across.length() >= _LEAST_SIDE) and (y or down.length() >= _LEAST_SIDE)
        }

    def grip_at(self, pointer: Pointer) -> Grip | None:
        """A handle scales. Just beyond a corner's rotates, and just beyond a side's skews."""
        at = self._viewport.point(pointer.x, pointer.y)
        if self._pivot is not None and QLineF(at, self._pivot).length() <= _GRAB:
            return Grip(Action.PIVOT)
        if self.box.containsPoint(at, Qt.FillRule.OddEvenFill):
            return None
        distance, handle = min((QLineF(at, place).length(), handle) for handle, place in self._places.items())
        if distance <= _GRAB:
            return Grip(Action.SCALE, handle)
        beyond = QPointF.dotProduct(at - self._places[handle], self._outwards(handle)) > 0
        if distance <= _OUTER_GRAB and beyond:
            return Grip(Action.ROTATE if all(handle) else Action.SKEW, handle)
        return None

    def cursor(self, grip: Grip) -> QCursor | Qt.CursorShape:
        if grip.action is Action.PIVOT:
            return Qt.CursorShape.PointingHandCursor
        way = self._outwards(grip.handle)
        eighths = round(math.degrees(math.atan2(-way.y(), way.x())) / 45) % 8
        return _SIZE_CURSORS[eighths % 4] if grip.action is Action.SCALE else _arrows(grip.action, eighths)

    def paint(self, painter: QPainter, active: bool) -> None:
        """While a transform is `active`, the box is drawn too, and the handles are coloured."""
        if active:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(scaled_pen(painter, theme().accent))
            painter.drawPolygon(self.box)
        if self._pivot is not None:
            mark = QPainterPath()
            mark.addEllipse(self._pivot, 4, 4)
            mark.addEllipse(self._pivot, 0.5, 0.5)
            draw_two_tone(painter, mark)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for place in self._places.values():
            square = QRectF(round(place.x() - _SIDE / 2), round(place.y() - _SIDE / 2), _SIDE, _SIDE)
            painter.fillRect(square, QColor("black"))
            painter.fillRect(square.adjusted(1, 1, -1, -1), QColor(theme().accent if active else "white"))

    def _outwards(self, handle: Point) -> QPointF:
        return self._across * handle.x + self._down * handle.y


@cache
def _arrows(action: Action, eighths: int) -> QCursor:
    """A bent double arrow for rotating, or two that pass each other for skewing, for a handle that faces this way."""
    if action is Action.ROTATE:
        strokes = [[(-2, -8), (2, -5), (3, 0), (2, 5), (-2, 8)]]
        strokes += [[(-1, 4 * end), (-2, 8 * end), (3, 9 * end)] for end in (-1, 1)]
    else:
        strokes = [[(2 * end, -6 * end), (2 * end, 8 * end), (6 * end, 4 * end)] for end in (-1, 1)]
    path = QPainterPath()
    for stroke in strokes:
        path.addPolygon(QPolygonF([QPointF(*point) for point in stroke]))
    pixmap = QPixmap(25, 25)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(12.5, 12.5)
        painter.rotate(-45 * eighths)
        for colour, width in (("black", 4), ("white", 2)):
            painter.strokePath(path, outline_pen(colour, width))
    return QCursor(pixmap, 12, 12)
