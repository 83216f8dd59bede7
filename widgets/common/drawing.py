"""Pens, colours, text and cursors for what is drawn over the art."""

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

Cursor = Qt.CursorShape


def outline_pen(colour: str | QColor, width: int = 1) -> QPen:
    pen = QPen(QColor(colour), width)
    pen.setCosmetic(True)
    pen.setJoinStyle(Qt.PenJoinStyle.MiterJoin)
    return pen


def scaled_pen(painter: QPainter, colour: str | QColor, width: int = 1) -> QPen:
    """An outline pen that looks as thick on a scaled display: `outline_pen` counts device pixels."""
    return outline_pen(colour, width * round(painter.device().devicePixelRatioF()))


def faded(colour: str | QColor, alpha: int) -> QColor:
    result = QColor(colour)
    result.setAlpha(alpha)
    return result


def set_text_size(painter: QPainter, pixels: int) -> None:
    font = painter.font()
    font.setPixelSize(pixels)
    painter.setFont(font)


def draw_tag(painter: QPainter, area: QRect | QRectF, text: str, colour: str | QColor, ground: str | QColor) -> None:
    """Fills the area and centres the text on it."""
    painter.fillRect(area, QColor(ground))
    painter.setPen(QColor(colour))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)


def handle_cursor(x: int, y: int) -> Qt.CursorShape:
    """For a handle on a rectangle's left or top (-1), middle (0), or right or bottom (1)."""
    if x and y:
        return Cursor.SizeFDiagCursor if x == y else Cursor.SizeBDiagCursor
    return Cursor.SizeHorCursor if x else Cursor.SizeVerCursor if y else Cursor.SizeAllCursor


def drawn_position(widget: QWidget, position: QPointF) -> QPointF:
    """The pointer's position in what the widget has drawn.

    At a scaling such as 125% a widget can start part-way through a device pixel, but is drawn from the nearest.
    """
    corner = QPointF(widget.mapTo(widget.window(), QPoint())) * (ratio := widget.devicePixelRatioF())
    return position + (corner - QPointF(corner.toPoint())) * (1 / ratio)
