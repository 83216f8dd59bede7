"""Thumbnails of an animation's steps, all at one zoom and standing on their pivots, with blank margins cut away."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from core.animation import Frame, Step
from core.geometry import ORIGIN, Rect
from core.pixels import ink_bounds
from widgets.thumbnails import Thumbnails

_SAMPLED = 16  # steps that are looked at to learn how large the figure is
_MOST_REMEMBERED = 1024


class Poses:
    def __init__(self, thumbnails: Thumbnails) -> None:
        self._thumbnails = thumbnails
        self._inks: dict[int, Rect] = {}  # in a thumbnail's own pixels, by its cache key

    def extent(self, steps: tuple[Step, ...], frames: dict[int, Frame]) -> Rect:
        """The area round the pivot that the figure takes up."""
        inks = []
        for step in steps[:: -(-len(steps) // _SAMPLED) or 1]:
            frame = frames[step.frame]
            if image := self._thumbnails.of(frame.rect, step.flip_x, step.flip_y):
                sampling = -(-frame.rect.w // image.width())
                inks.append(Rect(*(n * sampling for n in self._ink_of(image))).moved(*_place(step, frame).origin))
        return Rect.around(inks)

    def draw(self, painter: QPainter, step: Step, frame: Frame, extent: Rect, area: QRectF, crop: float = 1) -> None:
        """The figure may be `crop` times as wide as the area before it is made smaller."""
        image = self._thumbnails.of(frame.rect, step.flip_x, step.flip_y)
        place, ratio = _place(step, frame), painter.device().devicePixelRatioF()
        if image is None or area.isEmpty():
            return
        extent = place if extent.empty else extent
        fit = min(area.width() * crop / extent.w, area.height() / extent.h) * ratio
        zoom = int(fit) or fit
        left = round(area.center().x() * ratio + (place.x - extent.x - extent.w / 2) * zoom)
        top = round(area.center().y() * ratio + (place.y - extent.y - extent.h / 2) * zoom)
        painter.save()
        painter.setClipRect(area.adjusted(-1, -2, 1, 2))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, fit < 1)
        painter.drawImage(QRectF(left / ratio, top / ratio, place.w * zoom / ratio, place.h * zoom / ratio), image)
        painter.restore()

    def _ink_of(self, image: QImage) -> Rect:
        if (key := image.cacheKey()) not in self._inks:
            if len(self._inks) >= _MOST_REMEMBERED:
                self._inks.clear()
            words = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
            self._inks[key] = ink_bounds(words >= 0x01000000)
        return self._inks[key]


def _place(step: Step, frame: Frame) -> Rect:
    """Offsets are left out, or a leap would shrink every thumbnail."""
    return (step if step.offset == ORIGIN else step.but(offset=ORIGIN)).place(frame)
