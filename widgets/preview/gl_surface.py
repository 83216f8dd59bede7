"""Presents from video memory: the picture becomes a texture, which the GPU scales and swaps in on vsync."""

from collections.abc import Callable

import shiboken6
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QOffscreenSurface, QOpenGLContext, QPainter, QSurfaceFormat
from PySide6.QtOpenGL import QOpenGLWindow
from PySide6.QtWidgets import QWidget

_DRAWING_EVENTS = (QEvent.Type.Expose, QEvent.Type.Paint, QEvent.Type.UpdateRequest, QEvent.Type.Resize)


def _format() -> QSurfaceFormat:
    format = QSurfaceFormat()
    format.setSwapInterval(1)
    format.setStencilBufferSize(8)  # QPainter clips with it
    format.setOption(QSurfaceFormat.FormatOption.ResetNotification)
    return format


def available() -> bool:
    """Whether OpenGL 2 works here. Check before making a GlSurface: Qt crashes in a window that has no context."""
    context, surface = QOpenGLContext(), QOffscreenSurface()
    context.setFormat(_format())
    if not context.create():
        return False
    surface.setFormat(context.format())
    surface.create()
    works = context.makeCurrent(surface) and context.format().majorVersion() >= 2
    context.doneCurrent()
    return works


class GlSurface(QOpenGLWindow):
    """A native window of its own, so the rest of the editor never depends on OpenGL. Input passes through it."""

    lost = Signal()

    def __init__(self, canvas: QWidget, paint: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._paint, self._font = paint, canvas.font()
        self.setFormat(_format())
        self.setFlags(Qt.WindowType.WindowTransparentForInput | Qt.WindowType.WindowDoesNotAcceptFocus)
        self.installEventFilter(self)
        self.holder = QWidget.createWindowContainer(self, canvas)
        self.holder.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.holder.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.holder.setGeometry(canvas.rect())
        self.holder.show()

    def dispose(self) -> None:
        """Deletes the surface at once: a holder that outlives its window crashes Qt when it is moved."""
        shiboken6.delete(self.holder)

    def paintGL(self) -> None:
        with QPainter(self) as painter:
            painter.setFont(self._font)
            self._paint(painter)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _DRAWING_EVENTS or not self.isExposed() or (context := self.context()) is None:
            return False
        if context.makeCurrent(self) and context.isValid():
            return False
        self.lost.emit()
        return True
