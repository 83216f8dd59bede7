"""The marching ants round the selected pixels. They are worked out on screen, so their cost follows the window."""

import numpy as np
from PySide6.QtCore import QObject, QPointF, QTimer
from PySide6.QtGui import QImage, QPainter

from core.base.geometry import Rect
from core.imaging.region import Region
from widgets.painting.paint_context import PaintContext
from widgets.viewer.viewport import Viewport

_PERIOD = 8  # device pixels from one dash to the next
_STEP_MS = 120
_BLACK, _WHITE = 0xFF000000, 0xFFFFFFFF


class SelectionOutline(QObject):
    def __init__(self, paint_context: PaintContext) -> None:
        super().__init__(paint_context)
        self._paint_context, self._viewer = paint_context, paint_context.viewer
        self._region: Region | None = None
        self._drawn: tuple[object, QImage, QPointF] | None = None
        self._phase = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._march)
        paint_context.region_changed.connect(lambda: self.surround(paint_context.pixels.region))
        paint_context.viewer.overlays.append(self._paint)

    def surround(self, region: Region | None) -> None:
        self._repaint()
        self._region, self._drawn = region, None
        self._repaint()
        if region is None:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start(_STEP_MS)

    def _march(self) -> None:
        self._phase = (self._phase + 1) % _PERIOD
        self._repaint()

    def _repaint(self) -> None:
        if self._region is not None:
            self._viewer.update_sheet(self._region.rect.intersection(self._viewer.visible_rect))

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self._region is None:
            return
        seen = self._viewer.visible_rect
        if self._drawn is None or self._drawn[0] != (viewport, seen):
            self._drawn = (viewport, seen), *_edge_image(self._region, viewport, seen)
        _, image, corner = self._drawn
        if not image.isNull():
            dashes = (_WHITE if (place + self._phase) % _PERIOD < _PERIOD // 2 else _BLACK for place in range(_PERIOD))
            image.setColorTable([0, *dashes])
            painter.drawImage(corner, image)


def _edge_image(region: Region, viewport: Viewport, seen: Rect) -> tuple[QImage, QPointF]:
    """Indexed by the place in a dash, so that marching only turns its colour table."""
    zoom, part = viewport.zoom, region.clipped(seen.grown(1 + int(1 / viewport.zoom)))
    if part.rect.empty:
        return QImage(), QPointF()
    columns, rows = ((np.arange(max(1, int(side * zoom))) / zoom).astype(np.intp) for side in part.rect.size)
    inside = np.pad(part.bits[rows][:, columns], 1)
    ys, xs = np.nonzero(
        inside[1:-1, 1:-1] & ~(inside[:-2, 1:-1] & inside[2:, 1:-1] & inside[1:-1, :-2] & inside[1:-1, 2:])
    )
    places = np.zeros((len(rows), len(columns)), np.uint8)
    places[ys, xs] = 1 + (xs + ys) % _PERIOD
    image = QImage(places.data, len(columns), len(rows), len(columns), QImage.Format.Format_Indexed8).copy()
    image.setDevicePixelRatio(viewport.ratio)
    return image, viewport.point(*part.rect.origin)
