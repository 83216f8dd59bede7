"""Arrays as Qt images, and the checkerboard behind them."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from core.base.geometry import Point, Rect, Size
from core.base.limits import check_size
from core.imaging.pixels import Pixels, Rgb, Rgba, Words
from core.playback.backdrop import checkerboard
from widgets.common.theme import theme

_LEAST_SQUARE = 8  # of a checkerboard under a picture, on screen


def to_qimage(rgba: Pixels) -> QImage:
    """A copy for display. It is premultiplied, so never read colours back from it."""
    rgba = np.ascontiguousarray(rgba)
    view = QImage(rgba.data, rgba.shape[1], rgba.shape[0], rgba.shape[1] * 4, QImage.Format.Format_RGBA8888)
    return view.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def qimage_view(buffer: Words, opaque: bool = True) -> QImage:
    """A back buffer, not copied: keep the array for as long as the image."""
    format = QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32_Premultiplied
    return QImage(buffer.data, buffer.shape[1], buffer.shape[0], buffer.strides[0], format)


def checker_brush(square: int = 8) -> QBrush:
    return QBrush(_checker_tile(square, theme().checker))


def fill_checker(painter: QPainter, area: QRectF, corner: QPointF, scale: float) -> None:
    """A checkerboard whose squares are whole pixels of a picture that is drawn from `corner` at `scale`."""
    ratio = painter.device().devicePixelRatioF()
    pixels = 2 ** max(1, math.ceil(math.log2(_LEAST_SQUARE / scale)))
    square = round(pixels * scale * ratio)
    brush, (left, top) = checker_brush(square), (round(at * ratio) % (2 * square) for at in (corner.x(), corner.y()))
    brush.setTransform(QTransform(1 / ratio, 0, 0, 1 / ratio, left / ratio, top / ratio))
    painter.fillRect(area, brush)


@lru_cache(maxsize=16)
def _checker_tile(square: int, colours: tuple[Rgb, Rgb]) -> QImage:
    board = checkerboard(Size(2 * square, 2 * square), square, colours)
    return qimage_view(board).copy()


def fill_swatch(painter: QPainter, area: QRect, colour: Rgba) -> None:
    if colour[3] < 255:
        painter.setBrushOrigin(area.topLeft())
        painter.fillRect(area, checker_brush(5))
    painter.fillRect(area, QColor(*colour))


def qrect(rect: Rect) -> QRect:
    return QRect(*rect)


def draw_fitted(painter: QPainter, image: QImage, area: QRectF, checker: bool = False) -> QRectF:
    """Draw as large as fits, centred, at a whole number of device pixels unless it has to shrink."""
    ratio = painter.device().devicePixelRatioF()
    fit = min(area.width() * ratio / image.width(), area.height() * ratio / image.height())
    zoom = int(fit) or fit
    width, height = image.width() * zoom, image.height() * zoom
    corner = QPointF(round(area.center().x() * ratio - width / 2), round(area.center().y() * ratio - height / 2))
    target = QRectF(corner.x() / ratio, corner.y() / ratio, width / ratio, height / ratio)
    if checker:
        fill_checker(painter, target, target.topLeft(), zoom / ratio)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, fit < 1)
    painter.drawImage(target, image)
    return target


class ImageView(QWidget):
    """Shows one picture on a checkerboard, as large as fits."""

    pressed = Signal(object, bool)  # a Point of the picture, and whether with the right button

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(64, 64)
        self.image: QImage | None = None
        self.drawn = QRectF()

    def show_pixels(self, rgba: Pixels | None) -> None:
        self.image = None if rgba is None else to_qimage(rgba)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().canvas)
            if self.image is not None:
                self.drawn = draw_fitted(painter, self.image, QRectF(self.rect()).adjusted(4, 4, -4, -4), checker=True)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.image is not None and not self.drawn.isEmpty():
            at = (event.position() - self.drawn.topLeft()) * (self.image.width() / self.drawn.width())
            if 0 <= at.x() < self.image.width() and 0 <= at.y() < self.image.height():
                self.pressed.emit(Point(int(at.x()), int(at.y())), event.button() == Qt.MouseButton.RightButton)


def from_qimage(image: QImage) -> Pixels:
    """A copy as straight (not premultiplied) RGBA."""
    check_size(image.width(), image.height())
    straight = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(straight.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
