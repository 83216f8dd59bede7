"""Shows, under the pointer, the very pixels that a click would paint."""

from functools import cache, lru_cache

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QCursor, QImage, QPainter, QPainterPath, QPixmap, QRegion, QTransform

from core.base.geometry import ORIGIN, Point, Rect
from core.imaging.pixels import Rgba
from core.imaging.region import Region
from core.model.document import Document
from core.tools import raster
from core.tools.brush import Brush
from core.tools.paint import InkMode, Paint, numbered
from widgets.common.drawing import draw_tag, outline_pen, scaled_pen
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
    painter.strokePath(path, scaled_pen(painter, QColor(0, 0, 0, 150), 3))
    painter.strokePath(path, scaled_pen(painter, "white"))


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
        self._previews: list[tuple[Rect, QImage]] = []
        self._colourless = True

    def show(self, document: Document, at: Point, brush: Brush, regions: list[Region], paint: Paint) -> None:
        """The brush's outline, and `regions` in the paint's colours and pattern. Shading leaves the art in sight."""
        self.hide()
        shading, colours = paint.mode is InkMode.SHADE, paint.table.colours
        self._tip, self._colourless = (at, brush), shading or not colours[:, 3].any()
        for region, numbers in () if shading else (numbered(document, region, paint) for region in regions):
            pixels = colours.take(numbers, 0)
            pixels[pixels[..., 3] == 0] = _ERASING
            pixels[~region.bits] = 0
            self._previews.append((region.rect, to_qimage(pixels)))
        self._repaint()

    def hide(self) -> None:
        self._repaint()
        self._tip, self._previews = None, []

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self._tip is None:
            return
        for rect, image in self._previews:
            painter.drawImage(viewport.rect(rect), image)
        at, brush = self._tip
        if brush.picture is not None:
            if self._colourless:
                (box := QPainterPath()).addRect(viewport.rect(brush.tip.rect.moved(*at)))
                draw_two_tone(painter, box)
        elif brush.size * viewport.scale >= _SMALLEST_OUTLINED or self._colourless:
            corner = viewport.point(*at)
            place = QTransform(viewport.scale, 0, 0, viewport.scale, corner.x(), corner.y())
            draw_two_tone(painter, place.map(_outline(brush.size, brush.round)))

    def _repaint(self) -> None:
        if self._tip is not None:
            at, brush = self._tip
            for rect in (brush.tip.rect.moved(*at), *(rect for rect, _ in self._previews)):
                self._viewer.update_sheet(rect)


def draw_size(painter: QPainter, viewport: Viewport, rect: Rect) -> None:
    """A tag with the width and height, by the corner of a rectangle that is being dragged out."""
    text = f"{rect.w} × {rect.h}"
    metrics, corner = painter.fontMetrics(), viewport.rect(rect).bottomRight()
    tag = QRectF(corner.x() + 6, corner.y() + 6, metrics.horizontalAdvance(text) + 8, metrics.height() + 2)
    painter.setClipping(False)
    draw_tag(painter, tag, text, QColor("white"), QColor(20, 22, 28, 200))
