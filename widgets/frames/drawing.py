"""How pivots, boxes and points are drawn, on the sheet and in the preview alike."""

import zlib

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from core.model.animation import AttachmentPoint, Frame, Step
from core.tools.point import HANDLE_LENGTH
from widgets.common.drawing import draw_tag, faded, scaled_pen, set_text_size
from widgets.viewer.input import REACH

SHADE = QColor(16, 18, 22, 200)  # behind a mark, so that it shows on any art
_USUAL_COLOURS = {"hit": "#ff5252", "hurt": "#58e06a", "body": "#4aa8ff", "hand": "#ff8be6", "muzzle": "#ff9a3c"}
_OTHER_COLOURS = ("#ffd23f", "#ff8be6", "#38e1d4", "#ff9a3c", "#b79bff")
_HANDLE = 2.5


def box_colour(name: str) -> QColor:
    other = _OTHER_COLOURS[zlib.crc32(name.encode(errors="replace")) % len(_OTHER_COLOURS)]
    return QColor(_USUAL_COLOURS.get(name.casefold(), other))


def step_transform(step: Step, frame: Frame) -> QTransform:
    """From a frame's corner to where the step draws it."""
    place = step.place(frame)
    x, y = place.right if step.flip_x else place.x, place.bottom if step.flip_y else place.y
    return QTransform(-1 if step.flip_x else 1, 0, 0, -1 if step.flip_y else 1, x, y)


def paint_pivot(painter: QPainter, at: QPointF, strong: bool = True) -> None:
    arm = 7 if strong else 4
    x, y = round(at.x()), round(at.y())
    cross = [QLineF(x - arm, y, x + arm, y), QLineF(x, y - arm, x, y + arm)]
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (scaled_pen(painter, SHADE, 3), scaled_pen(painter, "#ffe14d" if strong else "#ffffff")):
        painter.setPen(pen)
        painter.drawLines(cross)
        if strong:
            painter.drawEllipse(QPointF(x, y), 4, 4)


def paint_point(painter: QPainter, at: QPointF, point: AttachmentPoint, named: bool, handle: bool) -> None:
    """A diamond, and a line the way it faces with a barb on its upper side. An unsure one is hollow and has a "?"."""
    colour, length = box_colour(point.name), HANDLE_LENGTH * REACH if handle else 14
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(at)
    painter.rotate(point.angle)
    barb = QPointF(length - 9 * handle - 5 * (not handle), 5 if point.mirrored else -5)
    tip = QPointF(length - 4 * handle, 0)
    for pen in (scaled_pen(painter, SHADE, 3), scaled_pen(painter, colour)):
        painter.setPen(pen)
        painter.drawPolyline([QPointF(4, 0), tip, barb])
        painter.setBrush(Qt.BrushStyle.NoBrush if point.unsure else colour)
        painter.drawPolygon([QPointF(4, 0), QPointF(0, 4), QPointF(-4, 0), QPointF(0, -4)])
        if handle:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(length, 0), 4, 4)
    painter.restore()
    if text := f"{point.name if named else ''}{' ?' * point.unsure}".strip():
        below = point.angle < 0 or abs(point.angle) > 170  # on the side away from the line
        paint_tag(painter, at + QPointF(2, 9 if below else -23), text, colour)


def paint_box(painter: QPainter, area: QRectF, name: str, named: bool = False, handles: bool = False) -> None:
    colour = box_colour(name)
    painter.setBrush(faded(colour, 32))
    painter.setPen(scaled_pen(painter, QColor(16, 18, 22, 120), 3))
    painter.drawRect(area)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(scaled_pen(painter, colour))
    painter.drawRect(area)
    if named:
        paint_tag(painter, area.topLeft() - QPointF(0, 14), name, colour)
    if handles:
        painter.setBrush(colour)
        painter.setPen(scaled_pen(painter, SHADE))
        xs, ys = (area.left(), area.center().x(), area.right()), (area.top(), area.center().y(), area.bottom())
        spots = [(x, y) for x in xs for y in ys]
        del spots[4]
        painter.drawRects([QRectF(x - _HANDLE, y - _HANDLE, 2 * _HANDLE, 2 * _HANDLE) for x, y in spots])


def paint_tag(painter: QPainter, corner: QPointF, text: str, colour: QColor, widest: float = 120) -> QRectF:
    """Small text on a dark ground."""
    set_text_size(painter, 11)
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(widest) - 6)
    tag = QRectF(corner.x(), corner.y(), painter.fontMetrics().horizontalAdvance(text) + 6, 14)
    draw_tag(painter, tag, text, colour, SHADE)
    return tag
