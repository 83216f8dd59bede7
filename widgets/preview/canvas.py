"""Presents the game loop's newest picture, from system memory or through OpenGL. It composes nothing."""

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHideEvent,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
    QShowEvent,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from core.base.geometry import Rect, Size
from core.compositor.back_buffer import cell_runs
from core.playback.scene import Picture
from widgets.common.drawing import drawn_position
from widgets.common.images import qimage_view
from widgets.common.theme import theme

if TYPE_CHECKING:
    from widgets.preview.gl_surface import GlSurface

# Paints in widget coordinates; the transform leads there from the picture's buffer.
Overlay = Callable[[QPainter, Picture, QTransform], None]

_LEAST = Size(160, 100)
_MAX_AREAS = 96  # Qt repaints one large area sooner than more small ones than this


class PreviewCanvas(QWidget):
    focus_changed = Signal()
    exposure_changed = Signal()  # its size, or whether it can be seen
    fell_back = Signal(str)  # from OpenGL to raster, for this reason

    def __init__(self) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.overlays: list[Overlay] = []
        self.shown = 0  # pictures that reached the screen
        self.exposed = False
        self.gl: GlSurface | None = None  # covers the canvas, and paints in its place
        self._painted: Picture | None = None
        self.setAccessibleName("Preview")
        self.make_room()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def viewport(self) -> Size:
        ratio = self.devicePixelRatioF()
        return Size(round(self.width() * ratio), round(self.height() * ratio))

    def make_room(self, size: Size = _LEAST) -> None:
        """Be large enough to show so many pixels unshrunk."""
        ratio = self.devicePixelRatioF()
        self.setMinimumSize(max(_LEAST.w, math.ceil(size.w / ratio)), max(_LEAST.h, math.ceil(size.h / ratio)))

    def use_opengl(self, wanted: bool) -> None:
        if self.gl and not wanted:
            self.gl.dispose()
            self.gl = None
        elif wanted and not self.gl:
            from widgets.preview import gl_surface

            if not gl_surface.available():
                self.fell_back.emit("OpenGL is not available here")
                return
            self.gl = gl_surface.GlSurface(self, self._paint)
            self.gl.lost.connect(self._fall_back, Qt.ConnectionType.QueuedConnection)
        self.refresh()

    def present(self, picture: Picture) -> None:
        old, self.picture = self.picture, picture
        if not (old and old.source and picture.source and old.zoom == picture.zoom):
            self.refresh()
        elif (cells := picture.source.cells_changed_since(old.source)).any():
            few = np.count_nonzero(cells) < min(cells.size // 2, 16 * _MAX_AREAS)
            self.refresh_parts(cell_runs(cells)) if few else self.refresh()
        elif self._painted is old:  # the screen already shows just this
            self.shown, self._painted = self.shown + 1, picture

    def refresh(self, area: QRect | QRegion | None = None) -> None:
        """As `update`, whichever way the canvas presents."""
        if self.gl:
            self.gl.update()
        else:
            self.update(self.rect() if area is None else area)

    def refresh_parts(self, areas: Iterable[Rect], margin: int = 1) -> None:
        """`areas` are in the picture's pixels, and `margin` in the widget's."""
        if self.picture and (areas := list(areas)):
            transform, region = self.transform(self.picture), QRegion()
            for area in areas if len(areas) <= _MAX_AREAS else [Rect.around(areas)]:
                region += transform.mapRect(QRectF(*area)).toAlignedRect().adjusted(-margin, -margin, margin, margin)
            self.refresh(region)

    def transform(self, picture: Picture) -> QTransform:
        (height, width), room, ratio = picture.buffer.shape, self.viewport, self.devicePixelRatioF()
        left, top = (room.w - width * picture.zoom) // 2, (room.h - height * picture.zoom) // 2
        return QTransform(picture.zoom / ratio, 0, 0, picture.zoom / ratio, left / ratio, top / ratio)

    def to_picture(self, position: QPointF) -> QPointF:
        """Where the pointer is in the picture's buffer."""
        assert self.picture
        at = self.transform(self.picture).inverted()[0].map(drawn_position(self, position))
        return QPointF(round(at.x(), 6), round(at.y(), 6))  # or an edge could fall just short

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.gl:
                painter.fillRect(event.rect(), QColor(theme().canvas))
                self.gl.update()
            else:
                painter.translate(-drawn_position(self, QPointF()))  # from half-way, a row would come out short
                self._paint(painter)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.focus_changed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.focus_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.gl:
            self.gl.holder.setGeometry(self.rect())
        self.exposure_changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self.exposed = True
        self.exposure_changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.exposed = False  # also when the window is minimised
        self.exposure_changed.emit()

    def _paint(self, painter: QPainter) -> None:
        """The one routine for both ways of presenting."""
        if (picture := self.picture) is None:
            painter.fillRect(self.rect(), QColor(theme().canvas))
            painter.setPen(QColor(theme().faint))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Preparing the preview…")
            return
        image, transform = qimage_view(picture.buffer), self.transform(picture)
        target = transform.mapRect(QRectF(image.rect()))
        if not target.contains(QRectF(self.rect())):
            painter.fillRect(self.rect(), QColor(theme().canvas))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, picture.zoom < 1)
        painter.drawImage(target, image)
        for overlay in self.overlays:
            painter.save()
            overlay(painter, picture, transform)
            painter.restore()
        self.shown += picture is not self._painted
        self._painted = picture

    def _fall_back(self) -> None:
        if self.gl:
            self.use_opengl(False)
            self.fell_back.emit("The OpenGL context was lost")
