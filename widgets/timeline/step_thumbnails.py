"""Thumbnails of an animation's steps, all at one size and standing on their pivots, with blank margins cut away."""

import math
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter

from core.base.geometry import ORIGIN, Rect
from core.imaging.pixels import ink_bounds
from core.model.animation import Frame, Step
from widgets.common.controls import one_shot
from widgets.common.images import qrect
from widgets.session.thumbnails import Thumbnails

_SAMPLED = 16  # steps that are looked at to learn how large the figure is
_MAX_REMEMBERED = 512
_ALWAYS_WHOLE = 3  # from this zoom up, rounding it down loses little
_PAUSE_MS, _LONGEST_WAIT_MS = 120, 600  # a moving brush must seldom wait for the timeline to be redrawn
_LARGEST = 1024  # of a scaled picture's sides


@dataclass
class _TrimmedImage:
    image: QImage
    rect: Rect  # in its frame
    scaled: QImage = field(default_factory=QImage)

    def at_size(self, size: QSize) -> QImage:
        """Enlarged by a whole number and then averaged down, which keeps pixel art both sharp and even."""
        if self.scaled.size() != size:
            large = self.image.scaled(self.image.size() * math.ceil(size.width() / self.image.width()))
            self.scaled = large.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
        return self.scaled


class StepThumbnails(QObject):
    changed = Signal()  # some would now be drawn differently

    def __init__(self, thumbnails: Thumbnails) -> None:
        super().__init__(thumbnails)
        self._pause, self._longest_wait = one_shot(self, self._announce), one_shot(self, self._announce)
        thumbnails.changed.connect(self._follow_thumbnails)
        self._thumbnails = thumbnails
        self._cache: dict[int, _TrimmedImage] = {}  # by their thumbnails' cache keys

    def extent(self, steps: tuple[Step, ...], frames: dict[int, Frame]) -> Rect:
        """The area round the pivot that the figure takes up."""
        sampled = ((step, frames[step.frame]) for step in steps[:: -(-len(steps) // _SAMPLED) or 1])
        return Rect.around(_place(step, frame, ink) for step, frame in sampled if (ink := self._trimmed(step, frame)))

    def draw(self, painter: QPainter, step: Step, frame: Frame, extent: Rect, area: QRectF, crop: float = 1) -> None:
        """The figure may be `crop` times as wide as the area before it is made smaller."""
        ink, ratio = self._trimmed(step, frame), painter.device().devicePixelRatioF()
        if ink is None or area.isEmpty():
            return
        place = _place(step, frame, ink)
        extent = Rect.around([extent, place])
        zoom = min(area.width() * crop / extent.w, area.height() / extent.h, _LARGEST / max(extent.size)) * ratio
        zoom = zoom if zoom < _ALWAYS_WHOLE else int(zoom)
        left = round(area.center().x() * ratio + (place.x - extent.x - extent.w / 2) * zoom)
        top = round(area.center().y() * ratio + (place.y - extent.y - extent.h / 2) * zoom)
        image = ink.at_size(QSize(max(1, round(place.w * zoom)), max(1, round(place.h * zoom))))
        flush = round(area.left() * ratio), round(area.right() * ratio) - image.width()
        left = min(max(left, min(flush)), max(flush))  # a figure that roams its frame stays in sight
        painter.save()
        painter.setClipRect(area.adjusted(-1, -2, 1, 2))
        painter.drawImage(QRectF(left / ratio, top / ratio, image.width() / ratio, image.height() / ratio), image)
        painter.restore()

    def version(self, step: Step, frame: Frame) -> int | None:
        """It changes whenever the step's picture does."""
        image = self._thumbnails.of(frame.rect, step.flip_x, step.flip_y)
        return None if image is None else image.cacheKey()

    def _follow_thumbnails(self) -> None:
        self._pause.start(_PAUSE_MS)
        if not self._longest_wait.isActive():
            self._longest_wait.start(_LONGEST_WAIT_MS)

    def _announce(self) -> None:
        self._pause.stop()
        self._longest_wait.stop()
        self.changed.emit()

    def _trimmed(self, step: Step, frame: Frame) -> _TrimmedImage | None:
        """None for a blank frame, and until there are thumbnails."""
        if (image := self._thumbnails.of(frame.rect, step.flip_x, step.flip_y)) is None:
            return None
        if (key := image.cacheKey()) not in self._cache:
            if len(self._cache) >= _MAX_REMEMBERED:
                del self._cache[next(iter(self._cache))]
            bounds = ink_bounds(np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1) >= 0x01000000)
            sampling = max(frame.rect.size) / max(image.width(), image.height())
            self._cache[key] = _TrimmedImage(
                image.copy(qrect(bounds)), Rect(*(round(side * sampling) for side in bounds))
            )
        return None if self._cache[key].rect.empty else self._cache[key]


def _place(step: Step, frame: Frame, ink: _TrimmedImage) -> Rect:
    """The art's rectangle relative to the pivot. Offsets are left out, or a jump would shrink every thumbnail."""
    return ink.rect.moved(*(step if step.offset == ORIGIN else step.but(offset=ORIGIN)).place(frame).origin)
