"""Marks on the sheet for where else a stroke will land: the mirror's axes, and the frames that an edit reaches."""

from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPainter

from widgets.common.drawing import scaled_pen
from widgets.common.theme import theme
from widgets.painting.paint_context import PaintContext
from widgets.painting.pixel_tool import PixelTool
from widgets.viewer.frame_outlines import is_crowded
from widgets.viewer.viewport import Viewport


def paint_guides(paint_context: PaintContext, painter: QPainter, viewport: Viewport) -> None:
    switches, viewer, index = paint_context.switches, paint_context.viewer, paint_context.editor.frame_index
    wanted = switches.across or switches.mirror_x or switches.mirror_y
    if not wanted or not isinstance(viewer.tool, PixelTool) or is_crowded(index, viewer.visible_rect):
        return
    frames = index.touching(viewer.visible_rect)
    pen = scaled_pen(painter, theme().accent)
    pen.setStyle(Qt.PenStyle.DashLine)
    painter.setPen(pen)
    for area in [viewport.rect(frame.rect) for frame in frames] or [
        viewport.rect(paint_context.editor.document.sheet.rect)
    ]:
        middle = area.center()
        if switches.mirror_x:
            painter.drawLine(QLineF(middle.x(), area.top(), middle.x(), area.bottom()))
        if switches.mirror_y:
            painter.drawLine(QLineF(area.left(), middle.y(), area.right(), middle.y()))
    if switches.across:
        linked = paint_context.linked
        painter.setPen(scaled_pen(painter, theme().warning))
        painter.drawRects([viewport.rect(frame.rect).adjusted(1, 1, -1, -1) for frame in frames if frame.id in linked])
