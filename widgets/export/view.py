"""Shows an export's pictures side by side, playing if they move, with one zoom for all."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QElapsedTimer, QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from widgets.common.arrow_keys import arrow_direction
from widgets.common.controls import named
from widgets.common.images import fill_checker
from widgets.common.theme import theme
from widgets.common.trackpad import is_two_finger_scroll, pinched_notches

_TITLE_HEIGHT, _MARGIN = 20, 6
_MOST_ZOOM, _MOST_FITTED_ZOOM = 32, 10
_WHEEL_NOTCH = 120
_KEY_PAN = 40
_ZOOM_KEYS = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


class ShownPane(NamedTuple):
    title: str
    images: list[QImage]
    milliseconds: list[float]


class OutputView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        named(self, "Picture of the output", "Wheel or + and − to zoom, drag or arrows to move, 0 to fit")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(240, 160)
        self.panes: Sequence[ShownPane] = ()
        self.frame = 0
        self._message = ""
        self._zoom: float | None = None  # device pixels to one of the picture's; None is to fit
        self._shift = QPointF()  # of the picture's middle from its pane's, in its own pixels
        self._grabbed = QPointF()
        self._turned = 0.0  # of a notch
        self._ends: list[float] = []
        self._clock = QElapsedTimer()
        self._timer = QTimer(self)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)

    def show_panes(self, panes: Sequence[ShownPane], message: str = "") -> None:
        """`message` is shown if there are none."""
        if panes and self.panes and panes[0].images[0].size() != self.panes[0].images[0].size():
            self._fit()
        self.panes, self._message = panes, message
        self._ends = list(accumulate(panes[0].milliseconds)) if panes else []
        self._clock.start()
        self._advance()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme().canvas)
            painter.setPen(QColor(theme().faint))
            if not self.panes:
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(24, 0, -24, 0), flags, self._message)
                return
            zoom = self._current_zoom()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, zoom < 1)
            for pane, area in zip(self.panes, self._areas(), strict=True):
                image = pane.images[self.frame]
                target = self._place(image, area, zoom)
                seen = target.intersected(area)
                painter.setClipping(False)
                title = QRectF(area.left(), seen.top() - _TITLE_HEIGHT, area.width(), _TITLE_HEIGHT)
                painter.drawText(title, Qt.AlignmentFlag.AlignCenter, pane.title)
                painter.setClipRect(area)
                fill_checker(painter, seen, target.topLeft(), target.width() / image.width())
                painter.drawImage(target, image)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if is_two_finger_scroll(event) and Qt.KeyboardModifier.ControlModifier not in event.modifiers():
            self._pan(QPointF(event.pixelDelta()))
        else:
            self._turn(event.angleDelta().y() / _WHEEL_NOTCH, event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            self._turn(pinched_notches(event), event.position())
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pan(event.position() - self._grabbed)
        self._grabbed = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _ZOOM_KEYS and self.panes:
            self._zoom_by(_ZOOM_KEYS[key], QPointF())
        elif way := arrow_direction(event, _KEY_PAN):
            self._pan(-QPointF(*way))
        elif key == Qt.Key.Key_0:
            self._fit()
        else:
            super().keyPressEvent(event)

    def _advance(self) -> None:
        self.frame = 0
        self._timer.stop()
        if self._ends:
            time = self._clock.elapsed() % self._ends[-1]
            self.frame = bisect_right(self._ends, time)
            self._timer.start(min(1000, int(self._ends[self.frame] - time) + 1))
        self.update()

    def _fit(self) -> None:
        self._zoom, self._shift = None, QPointF()
        self.update()

    def _turn(self, by: float, at: QPointF) -> None:
        self._turned += by
        if self.panes and (notches := int(self._turned)):
            self._turned = 0
            self._zoom_by(notches, min((at - area.center() for area in self._areas()), key=QPointF.manhattanLength))

    def _zoom_by(self, notches: int, about: QPointF) -> None:
        before = self._current_zoom()
        fit = self._fitting_zoom(self._areas()[0])
        zoom = max(min(1, fit), min(_MOST_ZOOM, before * 2.0**notches))
        self._zoom = int(zoom) or zoom
        self._pan(about * (1 - self._zoom / before))

    def _pan(self, by: QPointF) -> None:
        if self._zoom and self.panes:
            shift, image = self._shift + by * (self.devicePixelRatioF() / self._zoom), self.panes[0].images[0]
            area, pixel = self._areas()[0], self.devicePixelRatioF() / self._zoom
            x, y = max(0, image.width() - area.width() * pixel) / 2, max(0, image.height() - area.height() * pixel) / 2
            self._shift = QPointF(max(-x, min(x, shift.x())), max(-y, min(y, shift.y())))
            self.update()

    def _current_zoom(self) -> float:
        if self._zoom:
            return self._zoom
        fit = min(_MOST_FITTED_ZOOM * self.devicePixelRatioF(), self._fitting_zoom(self._areas()[0]))
        return int(fit) or fit

    def _fitting_zoom(self, area: QRectF) -> float:
        image = self.panes[0].images[0]
        return min(area.width() / image.width(), area.height() / image.height()) * self.devicePixelRatioF()

    def _areas(self) -> list[QRectF]:
        """In as many columns as shows the pictures largest."""
        count, top = len(self.panes), _TITLE_HEIGHT if self.panes[0].title else _MARGIN

        def cells(columns: int) -> list[QRectF]:
            w, h = self.width() / columns, self.height() / -(-count // columns)
            whole = [QRectF(n % columns * w, n // columns * h, w, h) for n in range(count)]
            whole[-1].setRight(self.width())  # an odd one out has its row to itself
            return [cell.adjusted(_MARGIN, top, -_MARGIN, -_MARGIN) for cell in whole]

        return max(map(cells, range(count, 0, -1)), key=lambda areas: self._fitting_zoom(areas[0]))

    def _place(self, image: QImage, area: QRectF, zoom: float) -> QRectF:
        """On whole device pixels."""
        ratio, width, height = self.devicePixelRatioF(), image.width() * zoom, image.height() * zoom
        corner = area.center() * ratio + self._shift * zoom - QPointF(width / 2, height / 2)
        return QRectF(round(corner.x()) / ratio, round(corner.y()) / ratio, width / ratio, height / ratio)
