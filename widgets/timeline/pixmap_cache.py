"""Small pictures that are drawn once and then only copied, so that scrolling and retiming redraw little."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QPainter, QPixmap

_MAX_PIXELS = 2**21


class PixmapCache:
    def __init__(self) -> None:
        self._pictures: dict[Hashable, QPixmap] = {}
        self._pixels = 0
        self._context: object = None

    def keep_if(self, context: object) -> None:
        """`context` is whatever all the pictures depend on."""
        if context != self._context:
            self._context = context
            self._clear()

    def put(self, painter: QPainter, area: QRect, key: Hashable, draw: Callable[[QPainter, QRect], None]) -> None:
        """`draw` must cover its area, and what it draws must follow from `key` and the area's size."""
        key = key, area.width(), area.height()
        if (picture := self._pictures.get(key)) is None:
            if self._pixels > _MAX_PIXELS:
                self._clear()
            ratio = painter.device().devicePixelRatioF()
            picture = self._pictures[key] = QPixmap(area.size() * ratio)
            picture.setDevicePixelRatio(ratio)
            self._pixels += picture.width() * picture.height()
            with QPainter(picture) as own:
                own.setFont(painter.font())
                whole = QRect(QPoint(), area.size())
                own.fillRect(whole.adjusted(0, 0, 1, 1), painter.background())  # scaling may leave part of a pixel
                draw(own, whole)
        painter.drawPixmap(area.topLeft(), picture)

    def _clear(self) -> None:
        self._pictures.clear()
        self._pixels = 0
