"""Shows, under the pointer, the very pixels that a click would paint."""

from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QPainter, QPainterPath, QPixmap, QRegion, QTransform

from core.base.geometry import ORIGIN, Point, Rect
from core.imaging.pixels import Rgba, as_rgba, word_of
from core.imaging.region import Region
from core.tools import raster
from core.tools.strokes import Brush
from widgets.common.drawing import draw_tag, outline_pen
from widgets.common.images import to_qimage
from widgets.viewer.viewer import SheetViewer
from widgets.viewer.viewport import Viewport

_ERASING: Rgba = (255, 255, 255, 110)
_SMALLEST_OUTLINED = 16  # on screen; round a smaller brush the line would hide the colour


@cache
def open_cross() -> QCursor:
    """A cross with nothing at its middle, where the pixel is."""
    pixmap = QPixmap(23, 23)
    pixmap.fill(Qt.GlobalColor.transparent)
    arms = [QLineF(*arm) for arm in ((11, 2, 11, 6), (11, 16, 11, 20), (2, 11, 6, 11), (16, 11, 20, 11))]
    with QPainter(pixmap) as painter:
        for colour, width in (("black", 3), ("white", 1)):
            painter.setPen(outline_pen(colour, width))
            painter.drawLines(arms)
    return QCursor(pixmap, 11, 11)


def draw_two_tone(painter: QPainter, path: QPainterPath) -> None:
    """A line that shows on any colour."""
    painter.strokePath(path, outline_pen(QColor(0, 0, 0, 150), 3))
    painter.strokePath(path, outline_pen("white"))


@lru_cache(maxsize=8)
def _outline(size: int, round_tip: bool) -> QPainterPath:
    tip = raster.dab(ORIGIN, size, round_tip)
    shape = QRegion()
    for y, row in enumerate(tip.bits):
        shape += QRegion(tip.rect.x + int(row.argmax()), tip.rect.y + y, int(row.sum()), 1)
    path = QPainterPath()
    path.addRegion(shape)
    return path.simplified()


class BrushCursor:
    def __init__(self, viewer: SheetViewer) -> None:
        self._viewer = viewer
        self._tip: tuple[Point, Brush] | None = None
        self._regions: list[Region] = []
        self._colour = _ERASING

    def show(self, at: Point, brush: Brush, regions: list[Region], colour: Rgba) -> None:
        """The brush's outline, and `regions` in its colour."""
        self.hide()
        self._tip, self._regions, self._colour = (at, brush), regions, colour if colour[3] else _ERASING
        self._repaint()

    def hide(self) -> None:
        self._repaint()
        self._tip, self._regions = None, []

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self._tip is None:
            return
        for region in self._regions:
            tinted = to_qimage(as_rgba(np.where(region.bits, word_of(self._colour), np.uint32(0))))
            painter.drawImage(viewport.rect(region.rect), tinted)
        at, brush = self._tip
        if brush.size * viewport.scale >= _SMALLEST_OUTLINED or self._colour is _ERASING:
            corner = viewport.point(*at)
            place = QTransform(viewport.scale, 0, 0, viewport.scale, corner.x(), corner.y())
            draw_two_tone(painter, place.map(_outline(brush.size, brush.round)))

    def _repaint(self) -> None:
        if self._tip is not None:
            at, brush = self._tip
            for rect in (raster.dab(at, brush.size, False).rect, *(region.rect for region in self._regions)):
                self._viewer.update_sheet(rect)


def draw_size(painter: QPainter, viewport: Viewport, rect: Rect) -> None:
    """A tag with the width and height, by the corner of a rectangle that is being dragged out."""
    text = f"{rect.w} × {rect.h}"
    metrics, corner = painter.fontMetrics(), viewport.rect(rect).bottomRight()
    tag = QRectF(corner.x() + 6, corner.y() + 6, metrics.horizontalAdvance(text) + 8, metrics.height() + 2)
    painter.setClipping(False)
    draw_tag(painter, tag, text, QColor("white"), QColor(20, 22, 28, 200))
