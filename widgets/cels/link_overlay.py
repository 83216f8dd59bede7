"""Marks, on the sheet, the frames that will change along with the one being painted."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPainter

from widgets.common.drawing import outline_pen
from widgets.common.theme import theme
from widgets.painting.paint_context import PaintContext
from widgets.timeline.step_cards import BADGE, LINK_MARK, paint_badge
from widgets.viewer.frame_outlines import is_crowded
from widgets.viewer.viewport import Viewport


def paint_linked_frames(context: PaintContext, painter: QPainter, viewport: Viewport) -> None:
    editor, viewer = context.editor, context.viewer
    layer = editor.document.sheet.layers[editor.selection.layer]
    if not (layer.links and editor.selection.frames) or context.on_mask or (current := context.frame) is None:
        return
    if not (link := layer.cel(current.id).link) or is_crowded(editor.frame_index, viewer.visible_rect):
        return
    dashes = outline_pen(theme().accent, 2)
    dashes.setStyle(Qt.PenStyle.DashLine)
    painter.setPen(dashes)
    for frame in editor.frame_index.touching(viewer.exposed.grown(1)):
        if layer.cel(frame.id).link == link:
            area = viewport.rect(frame.rect)
            if frame.id != current.id:
                painter.drawRect(area.adjusted(1, 1, -1, -1))
            if min(area.width(), area.height()) >= 2.5 * BADGE:
                paint_badge(painter, area.topRight().toPoint() + QPoint(-BADGE - 3, 3), LINK_MARK)
