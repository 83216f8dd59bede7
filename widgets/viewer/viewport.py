"""Where the sheet lies in the viewer, and how large."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF

from core.base.geometry import Rect

_SHRINKS = (256, 128, 64, 32, 24, 16, 12, 8, 6, 4, 3, 2)
ZOOMS = (*(1 / n for n in _SHRINKS), 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128)
_FIT_MARGIN = 12
_SLIVER, _STRIP = 48, 128  # across, on screen: too thin to make out, and comfortable


@dataclass(frozen=True)
class Viewport:
    """Counted in device pixels, so that columns are even at any display scaling. Its methods take Qt's units."""

    zoom: float = 1  # device pixels to a sheet pixel
    left: int = 0  # where the sheet's corner is
    top: int = 0
    ratio: float = 1  # device pixels to one of Qt's

    @classmethod
    def fitting(cls, rect: Rect, size: QSizeF, ratio: float) -> "Viewport":
        room_x, room_y = (size.width() - 2 * _FIT_MARGIN) * ratio, (size.height() - 2 * _FIT_MARGIN) * ratio
        fit = min(room_x / rect.w, room_y / rect.h)
        zoom = min(int(fit), ZOOMS[-1]) if fit >= 1 else max(z for z in ZOOMS if z <= fit or z == ZOOMS[0])
        return cls(zoom, ratio=ratio).centred_on(rect, size)

    @classmethod
    def initial(cls, sheet: Rect, size: QSizeF, ratio: float) -> "Viewport":
        """All of the sheet, or the start of a strip so long that all of it would be shrunk to a sliver."""
        whole, across = cls.fitting(sheet, size, ratio), min(sheet.size)
        if whole.zoom >= 1 or across * whole.scale >= _SLIVER:
            return whole
        zoom = max(z for z in ZOOMS if across * z <= _STRIP * ratio or z == whole.zoom)
        middle, margin = cls(zoom, ratio=ratio).centred_on(sheet, size), round(_FIT_MARGIN * ratio)
        return cls(zoom, max(middle.left, margin), max(middle.top, margin), ratio)

    @property
    def scale(self) -> float:
        """Qt's units to a sheet pixel."""
        return self.zoom / self.ratio

    def to_sheet(self, point: QPointF) -> QPointF:
        x, y = round(point.x() * self.ratio, 6), round(point.y() * self.ratio, 6)  # or an edge could fall just short
        return QPointF((x - self.left) / self.zoom, (y - self.top) / self.zoom)

    def point(self, x: float, y: float) -> QPointF:
        """A place on the sheet, in the widget."""
        return QPointF((x * self.zoom + self.left) / self.ratio, (y * self.zoom + self.top) / self.ratio)

    def rect(self, rect: Rect) -> QRectF:
        """A part of the sheet, in the widget."""
        return QRectF(self.point(rect.x, rect.y), self.point(rect.right, rect.bottom))

    def covering(self, area: QRectF) -> Rect:
        """The sheet pixels that a part of the widget shows."""
        first, last = self.to_sheet(area.topLeft()), self.to_sheet(area.bottomRight())
        x, y = math.floor(first.x()), math.floor(first.y())
        return Rect(x, y, math.ceil(last.x()) - x, math.ceil(last.y()) - y)

    def panned(self, by: QPointF) -> "Viewport":
        return self._at(self.zoom, QPointF(self.left, self.top) + by * self.ratio)

    def zoomed(self, zoom: float, about: QPointF) -> "Viewport":
        return self._at(zoom, about * self.ratio - self.to_sheet(about) * zoom)

    def stepped(self, steps: int, about: QPointF) -> "Viewport":
        beyond = [z for z in ZOOMS if z > self.zoom] if steps > 0 else [z for z in ZOOMS[::-1] if z < self.zoom]
        return self.zoomed(beyond[: abs(steps)][-1], about) if beyond and steps else self

    def centred_on(self, rect: Rect, size: QSizeF) -> "Viewport":
        return self.panned(QPointF(size.width() / 2, size.height() / 2) - self.rect(rect).center())

    def _at(self, zoom: float, corner: QPointF) -> "Viewport":
        return Viewport(zoom, round(corner.x()), round(corner.y()), self.ratio)
