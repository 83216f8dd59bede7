"""How one cel of the grid is drawn."""

from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from core.imaging.pixels import Rgba
from widgets.common.drawing import faded, set_text_size
from widgets.common.theme import icon, theme
from widgets.timeline.step_cards import LINK_MARK

ROW_HEIGHT = 19
_DOT = 4.5  # its radius
_ICON = 12
_NARROWEST_MARKED = 32  # in less there is room only for the dot


class CelLook(NamedTuple):
    """All that a cel's picture depends on, besides its size and the theme."""

    selected: bool = False
    active: bool = False  # selected, in the grid that the Edit menu acts on
    current: bool = False  # in the row of the current layer, or in a selected step
    group: bool = False
    art: bool | None = None  # None until it is known
    hidden: bool = False
    linked: bool = False
    joins_left: bool = False
    joins_right: bool = False
    lit: bool = False  # linked to a selected cel
    opacity: int = 255
    z_index: int = 0
    colour: Rgba | None = None
    note: bool = False
    overflow: bool = False


def paint_cel(look: CelLook, painter: QPainter, area: QRect) -> None:
    """`area` includes the lines to the right and below."""
    colours, cell = theme(), area.adjusted(0, 0, -1, -1)
    painter.fillRect(area, QColor(colours.canvas))
    _paint_ground(look, painter, cell)
    if look.group or look.art is None:
        return
    ink = QColor(colours.on_accent if look.active else colours.accent if look.lit else colours.text)
    painter.setOpacity(0.4 if look.hidden else 1)
    middle = QRectF(cell).center()
    for joined, end in ((look.joins_left, area.left()), (look.joins_right, area.right() + 1)):
        if joined:
            start = middle.x() + (_DOT if end > middle.x() else -_DOT)
            painter.fillRect(QRectF(start, middle.y() - 1, end - start, 2).normalized(), ink)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _paint_dot(look, painter, middle, min(_DOT, cell.width() / 2), ink)
    if look.note:
        _paint_corner(painter, cell.topLeft(), 1, ink)
    if look.overflow:
        _paint_corner(painter, area.bottomRight(), -1, QColor(colours.on_accent if look.active else colours.warning))
    if cell.width() >= _NARROWEST_MARKED:
        _paint_side_marks(look, painter, cell, ink)


def _paint_ground(look: CelLook, painter: QPainter, cell: QRect) -> None:
    colours = theme()
    painter.fillRect(cell, QColor(colours.window if look.group else colours.field))
    if look.selected:
        painter.fillRect(cell, QColor(colours.accent) if look.active else faded(colours.accent, 115))
    elif look.current or look.lit:
        painter.fillRect(cell, faded(colours.accent, 70 if look.lit else 26))
    if look.colour:
        if not look.selected:
            painter.fillRect(cell, faded(QColor(*look.colour[:3]), 70))
        painter.fillRect(cell.adjusted(0, cell.height() - 3, 0, 0), QColor(*look.colour[:3]))


def _paint_dot(look: CelLook, painter: QPainter, middle: QPointF, radius: float, ink: QColor) -> None:
    """Solid for art, half filled for art with its own opacity, and a small faint ring for none."""
    dot = QRectF(middle.x() - radius, middle.y() - radius, 2 * radius, 2 * radius)
    painter.setPen(QPen(ink if look.art or look.linked else faded(ink, 85), 1))
    if not look.art:
        painter.drawEllipse(middle, radius * 0.6, radius * 0.6)
        return
    painter.drawEllipse(dot)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    painter.drawChord(dot, 90 * 16, (360 if look.opacity == 255 else 180) * 16)


def _paint_corner(painter: QPainter, corner: QPoint, way: int, colour: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon([corner, corner + QPoint(7 * way, 0), corner + QPoint(0, 7 * way)])


def _paint_side_marks(look: CelLook, painter: QPainter, cell: QRect, ink: QColor) -> None:
    """The link mark before the first dot of a run, and the z-index after the dot."""
    middle = cell.center()
    if look.linked and not look.joins_left:
        mark = icon(LINK_MARK).pixmap(round(_ICON * painter.device().devicePixelRatioF())).copy()
        with QPainter(mark) as tint:
            tint.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            tint.fillRect(mark.rect(), ink)
        painter.drawPixmap(QRect(max(0, middle.x() - _ICON - 6), middle.y() - _ICON // 2 + 1, _ICON, _ICON), mark)
    if look.z_index:
        set_text_size(painter, 9)
        painter.setPen(ink)
        place = Qt.AlignmentFlag.AlignTop if look.joins_right else Qt.AlignmentFlag.AlignVCenter
        painter.drawText(cell.adjusted(cell.width() // 2 + 6, -2 * look.joins_right, 0, 0), place, f"{look.z_index:+}")
