"""Presents the game loop's newest picture. It composes nothing."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent, QTransform
from PySide6.QtWidgets import QWidget

from core.geometry import Size
from core.preview.scene import Picture
from widgets.pictures import view_of
from widgets.theme import theme

# Paints in widget coordinates; the transform leads there from the picture's buffer.
Overlay = Callable[[QPainter, Picture, QTransform], None]


class PreviewCanvas(QWidget):
    exposure_changed = Signal()  # its size, or whether it can be seen

    def __init__(self) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.overlays: list[Overlay] = []
        self.shown = 0  # pictures that reached the screen
        self.exposed = False
        self._painted: Picture | None = None
        self.setAccessibleName("Preview")
        self.setMinimumSize(160, 100)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def viewport(self) -> Size:
        ratio = self.devicePixelRatioF()
        return Size(round(self.width() * ratio), round(self.height() * ratio))

    def present(self, picture: Picture) -> None:
        self.picture = picture
        self.update()

    def transform(self, picture: Picture) -> QTransform:
        (height, width), room, ratio = picture.buffer.shape, self.viewport, self.devicePixelRatioF()
        left, top = (room.w - width * picture.zoom) // 2, (room.h - height * picture.zoom) // 2
        return QTransform(picture.zoom / ratio, 0, 0, picture.zoom / ratio, left / ratio, top / ratio)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(theme().canvas))
            if (picture := self.picture) is None:
                painter.setPen(QColor(theme().faint))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Preparing the preview…")
                return
            image, transform = view_of(picture.buffer), self.transform(picture)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, picture.zoom < 1)
            painter.drawImage(transform.mapRect(QRectF(image.rect())), image)
            for overlay in self.overlays:
                painter.save()
                overlay(painter, picture, transform)
                painter.restore()
        self.shown += picture is not self._painted
        self._painted = picture

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.exposure_changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self.exposed = True
        self.exposure_changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.exposed = False  # also when the window is minimised
        self.exposure_changed.emit()
