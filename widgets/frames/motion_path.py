"""The path of the in-betweens over the preview, whose points can be dragged or nudged."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QTransform

from core.base.geometry import Point
from core.commands.in_between_plan import InBetweens
from core.playback.animation_scene import AnimationDetails
from core.playback.scene import Picture
from widgets.common.arrow_keys import arrow_nudge
from widgets.common.drawing import outline_pen
from widgets.common.theme import theme
from widgets.frames.drawing import SHADE
from widgets.frames.in_between_dialog import InBetweenDialog
from widgets.preview.canvas import PreviewCanvas
from widgets.session.editor import Editor
from widgets.session.playback import Playback

_REACH = 9  # on screen
_PATH = QColor("#ffe14d")


@dataclass(frozen=True)
class _Drag:
    start: QPointF
    scale: float  # of the preview when it began
    plan: InBetweens


class MotionPath(QObject):
    """Lasts as long as its dialog is open."""

    def __init__(self, dialog: InBetweenDialog, editor: Editor, playback: Playback, canvas: PreviewCanvas) -> None:
        super().__init__(dialog)
        self._dialog, self._editor, self._playback, self._canvas = dialog, editor, playback, canvas
        self._chosen: int | None = None
        self._drag: _Drag | None = None
        canvas.overlays.append(self._paint)
        canvas.installEventFilter(self)
        dialog.path_changed.connect(canvas.refresh)
        dialog.finished.connect(self._remove)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            return self._mouse(event)
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if self._drag and event.key() == Qt.Key.Key_Escape:
                self._dialog.set_plan(self._drag.plan)
                self._end_drag()
                return True
            if by := arrow_nudge(event):
                return self._move_chosen(self._dialog.plan, by)
        return False

    def _mouse(self, event: QMouseEvent) -> bool:
        if drag := self._drag:
            if event.type() == QEvent.Type.MouseButtonRelease:
                self._end_drag()
            else:
                by = ((event.position() - drag.start) * (1 / drag.scale)).toPoint()
                self._move_chosen(drag.plan, Point(by.x(), by.y()))
            return True
        picture = self._canvas.picture
        if event.button() != Qt.MouseButton.LeftButton or event.type() == QEvent.Type.MouseButtonRelease or not picture:
            return False
        if (to_widget := self._to_widget(picture, self._canvas.transform(picture))) is None:
            return False
        away = [QLineF(to_widget.map(QPointF(*spot)), event.position()).length() for spot in self._dialog.path]
        # Of points that lie on each other the last is taken, so that a motion can be pulled out of a still pose.
        nearest = min(reversed(range(len(away))), key=away.__getitem__)
        self._chosen = nearest if away[nearest] <= _REACH else None
        if self._chosen is not None:
            self._drag = _Drag(event.position(), to_widget.m11(), self._dialog.plan)
            self._playback.set_view(steady=True)
        self._canvas.refresh()
        return self._chosen is not None

    def _move_chosen(self, plan: InBetweens, by: Point) -> bool:
        if self._chosen is None or self._chosen >= len(self._dialog.path) or len(self._dialog.path) != len(plan.steps):
            return False
        moved = (
            plan.dragged(self._editor.document.animations[plan.animation].steps, self._chosen, by) if any(by) else plan
        )
        if moved != self._dialog.plan:
            self._dialog.set_plan(moved)
        return True

    def _end_drag(self) -> None:
        self._drag = None
        self._playback.set_view(steady=False)

    def _remove(self) -> None:
        self._end_drag()
        self._canvas.overlays.remove(self._paint)
        self._canvas.removeEventFilter(self)
        self._canvas.refresh()

    def _to_widget(self, picture: Picture, transform: QTransform) -> QTransform | None:
        """From the actor's pixels to the canvas. None if there is no path, or its animation is not showing."""
        if self._dialog.path and isinstance(showing := picture.details, AnimationDetails):
            for cell in showing.cells:
                if cell.player.index == self._dialog.plan.animation:
                    return QTransform(1 / showing.shrink, 0, 0, 1 / showing.shrink, *cell.origin) * transform
        return None

    def _paint(self, painter: QPainter, picture: Picture, transform: QTransform) -> None:
        if (to_widget := self._to_widget(picture, transform)) is None:
            return
        points, bends = [to_widget.map(QPointF(*spot)) for spot in self._dialog.path], self._dialog.plan.bends
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for pen in (outline_pen(SHADE, 4), outline_pen(_PATH, 2)):
            painter.setPen(pen)
            painter.drawPolyline(points)
        painter.setPen(outline_pen(SHADE, 2))
        for place, point in enumerate(points):
            fixed = place in bends or place in (0, len(points) - 1)
            painter.setBrush(QColor(theme().accent) if place == self._chosen else QColor("white") if fixed else _PATH)
            painter.drawEllipse(point, *[5.5 if fixed else 4] * 2)
