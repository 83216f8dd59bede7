"""The performance overlay: frame rates, actors, dropped ticks, and a graph of the time that each picture took."""

from statistics import median

from PySide6.QtCore import QObject, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from core.playback.scene import Picture
from core.stage.messages import StageDetails
from widgets.common.controls import one_shot
from widgets.preview.game_loop import KEPT_TIMES
from widgets.stage.controller import StageController
from widgets.stage.overlay import TAG_GROUND, TAG_TEXT

_INTERVAL_MS = 100
_CORNER, _MARGIN, _GRAPH_HEIGHT = QPoint(4, 4), 5, 24
_IN_TIME, _LATE, _BUDGET = QColor(110, 210, 130), QColor(245, 100, 100), QColor(255, 255, 255, 110)


class PerformanceOverlay(QObject):
    """Drawn ten times a second into an image, so that showing it costs a picture next to nothing."""

    def __init__(self, controller: StageController) -> None:
        super().__init__(controller)
        self.lines: list[str] = []
        self._controller, self._loop = controller, controller.preview.loop
        self._image = QImage()
        self._restarts, self._dropped_before = -1, 0
        self._timer = one_shot(self, self._redraw)  # no pictures, no work
        controller.preview.presented.connect(self._schedule)
        controller.canvas.overlays.append(self._paint)

    def _schedule(self) -> None:
        if not self._controller.details:
            self._restarts = -1
        elif self._restarts != self._controller.view.restarts:
            self._restarts, self._dropped_before = self._controller.view.restarts, self._loop.dropped
        if self._controller.metered and not self._timer.isActive():
            self._timer.start(_INTERVAL_MS)

    def _paint(self, painter: QPainter, picture: Picture, transform: QTransform) -> None:
        if self._controller.metered and isinstance(picture.details, StageDetails):
            painter.drawImage(_CORNER, self._image)

    def _redraw(self) -> None:
        controller, canvas, times = self._controller, self._controller.canvas, self._loop.compose_times.copy()
        if (details := controller.details) is None:
            return
        composed, shown = (f"{rate:,.0f}" for rate in controller.preview.rates) if controller.preview.rates else "––"
        self.lines = [
            f"FPS {composed} composed, {shown} shown",
            f"Actors {details.count:,}, dropped ticks {self._loop.dropped - self._dropped_before:,}",
            f"{median(times) * 1000:.2f} ms a picture, {'OpenGL' if canvas.gl else 'raster'}",
        ]
        metrics, ratio, before = canvas.fontMetrics(), canvas.devicePixelRatioF(), self._image.deviceIndependentSize()
        width = -(-max(map(metrics.horizontalAdvance, self.lines)) // 24) * 24  # in steps, or it would twitch
        size = QSize(width + 2 * _MARGIN, len(self.lines) * metrics.lineSpacing() + _GRAPH_HEIGHT + 2 * _MARGIN)
        self._image = QImage(size * ratio, QImage.Format.Format_ARGB32_Premultiplied)
        self._image.setDevicePixelRatio(ratio)
        self._image.fill(TAG_GROUND)
        with QPainter(self._image) as painter:
            painter.setFont(canvas.font())
            painter.setPen(TAG_TEXT)
            painter.drawText(QRect(_MARGIN, 3, width, size.height()), Qt.AlignmentFlag.AlignLeft, "\n".join(self.lines))
            graph = QRectF(_MARGIN, size.height() - _MARGIN - _GRAPH_HEIGHT, width, _GRAPH_HEIGHT)
            _draw_graph(painter, graph, list(times), float(1 / details.stage.tick_rate))
        canvas.refresh(QRect(_CORNER, size.expandedTo(before.toSize())).adjusted(-1, -1, 1, 1))


def _draw_graph(painter: QPainter, area: QRectF, times: list[float], tick: float) -> None:
    """A bar a picture, the newest on the right. The line is one tick."""
    step, line = area.width() / KEPT_TIMES, area.height() * 0.75
    for age, time in enumerate(reversed(times), 1):
        height = min(max(1, time / tick * line), area.height())
        bar = QRectF(area.right() - age * step, area.bottom() - height, step, height)
        painter.fillRect(bar, _LATE if time > tick else _IN_TIME)
    painter.fillRect(QRectF(area.left(), area.bottom() - line, area.width(), 1), _BUDGET)
