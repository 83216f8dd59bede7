"""Tiled view: the frame in focus with copies of it alongside, for drawing a tile that joins up."""

from itertools import product

from PySide6.QtCore import QObject, QPointF, QTimer
from PySide6.QtGui import QPainter

from core.tools.tiling import tiled_rect
from widgets.common.images import fill_checker
from widgets.painting.brush_tools import BrushTool
from widgets.painting.focus_mode import FocusMode
from widgets.painting.paint_context import PaintContext
from widgets.viewer.viewport import Viewport


class TiledView(QObject):
    def __init__(self, paint_context: PaintContext, focus: FocusMode) -> None:
        super().__init__(paint_context)
        self._paint_context, self._focus, self._viewer = paint_context, focus, paint_context.viewer
        self._began_focus = False
        self._viewer.overlays.append(self._paint)
        self._viewer.pointed.connect(self._repaint)
        paint_context.editor.changed.connect(self._repaint)
        focus.toggled.connect(self._follow_focus)

    @property
    def on(self) -> bool:
        return any(self._paint_context.wraps)

    def toggle(self, wraps: tuple[bool, bool]) -> None:
        """Tiles across, down or both; or no longer, if that is how it is tiled now."""
        context = self._paint_context
        context.editor.interrupted.emit()
        if wraps == context.wraps:
            context.wraps = (False, False)
            self._focus.toggle() if self._began_focus else self._viewer.fit(self._viewer.focus_rect)
            return
        if not self.on:
            self._began_focus = not self._focus.on
        context.wraps = wraps if context.frame else (False, False)  # with no frame, focus refuses
        if not self._focus.on:
            self._focus.toggle()
        self._viewer.fit(tiled_rect(context.frame_target()))

    def _follow_focus(self, focused: bool) -> None:
        if not focused:
            self._paint_context.wraps = (False, False)

    def _repaint(self) -> None:
        if self.on:
            self._viewer.update_sheet(tiled_rect(self._paint_context.frame_target()))

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        viewer, document = self._viewer, self._paint_context.editor.document
        if not self.on or (frame := viewer.focus_rect) is None:
            return
        for column, row in product(*((-1, 0, 1) if wraps else (0,) for wraps in self._paint_context.wraps)):
            dx, dy = column * frame.w, row * frame.h
            seen = viewer.visible_rect.moved(-dx, -dy).intersection(frame)
            if seen.empty or not (column or row):
                continue
            shifted = viewport.panned(QPointF(dx, dy) * viewport.scale)
            painter.setClipRect(area := shifted.rect(frame))
            fill_checker(painter, area, shifted.point(0, 0), shifted.scale)
            if not viewer.tiles.paint(painter, document, viewer.view, shifted, seen):
                QTimer.singleShot(0, viewer, viewer.update)
            if isinstance(viewer.tool, BrushTool):
                viewer.tool.paint(painter, shifted)
