"""Collision polygons over the preview. They are traced in the background, so the game loop never waits for them."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPolygonF, QTransform

from core.base.geometry import Rect
from core.base.progress import Progress
from core.base.wording import count_text
from core.model.animation import DEFAULT_DURATION, Frame, Step
from core.model.change import Change
from core.model.document import Document
from core.model.export_job import ExportJob
from core.playback.animation_scene import AnimationDetails
from core.playback.scene import Picture
from widgets.common.controls import one_shot
from widgets.common.drawing import outline_pen
from widgets.frames.drawing import SHADE, paint_tag, step_transform
from widgets.preview.canvas import PreviewCanvas
from widgets.session.editor import Editor
from widgets.session.tasks import LatestTask

_COLOUR = QColor("#38e1ff")
_AHEAD = 32  # steps traced at a time
_MOST_DRAWN = 5000  # vertices of a frame; more would stall the window
_MOST_KEPT = 4096  # frames


class _Outline(NamedTuple):
    rings: list[QPolygonF]
    summary: str


@dataclass
class _Traced:
    """By a frame's rectangle. One that is out of date is shown until its successor is ready."""

    outlines: dict[Rect, _Outline] = field(default_factory=dict)
    fresh: set[Rect] = field(default_factory=set)


class PolygonOverlay(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, canvas: PreviewCanvas) -> None:
        super().__init__(canvas)
        self._editor, self._canvas = editor, canvas
        self.shown, self.job = False, ExportJob(Path(), "")
        self._traced, self._tracing = _Traced(), LatestTask()
        self._wanted: list[Frame] = []
        self._start = one_shot(self, self._trace)
        canvas.overlays.append(self._paint)
        editor.changed.connect(self._follow_change)
        editor.switched.connect(self._forget)

    def toggle(self) -> None:
        """It starts with the settings of the project's latest export that has polygons."""
        self.shown = not self.shown
        if self.shown and (saved := _saved_job(self._editor.document)):
            self.set(tolerance=saved.tolerance, convex=saved.convex, threshold=saved.threshold, grow=saved.grow)
        self._forget()
        self.changed.emit()

    def set(self, **fields: object) -> None:
        self.job = self.job.but(**fields)
        self._traced.fresh.clear()
        self._restart()
        self.changed.emit()

    def _forget(self) -> None:
        self._traced = _Traced()
        self._restart()

    def _restart(self) -> None:
        self._tracing.cancel()
        self._wanted = []
        self._canvas.refresh()

    def _follow_change(self, change: Change) -> None:
        if self.shown and change.regions:
            self._traced.fresh = {rect for rect in self._traced.fresh if not change.touches(rect)}
            self._restart()

    def _paint(self, painter: QPainter, picture: Picture, transform: QTransform) -> None:
        if not self.shown or not isinstance(showing := picture.details, AnimationDetails):
            return
        whole = QRectF(0, 0, painter.device().width(), painter.device().height())
        for cell in showing.cells:
            if not ((step := cell.step) and (frame := cell.frame)):
                continue
            if frame.rect not in self._traced.fresh and not self._wanted:
                steps = cell.player.animation.steps
                ahead = (steps[cell.step_index :] + steps[: cell.step_index])[:_AHEAD]
                self._wanted = [each for later in ahead if (each := cell.player.frames.get(later.frame))]
                self._start.start()
            if outline := self._traced.outlines.get(frame.rect):
                area = transform.mapRect(QRectF(*cell.area)).intersected(whole)
                painter.setClipRect(area)
                to_widget = QTransform(1 / showing.shrink, 0, 0, 1 / showing.shrink, *cell.origin) * transform
                _paint_rings(painter, outline.rings, step_transform(step, frame) * to_widget)
                if len(showing.cells) == 1:
                    paint_tag(painter, area.bottomRight() - QPointF(170, 16), outline.summary, _COLOUR, 168)

    def _trace(self) -> None:
        document, job = self._editor.document, self.job
        frames = {frame.id: frame for frame in self._wanted if frame.rect not in self._traced.fresh}

        def done(outlines: dict[Rect, _Outline]) -> None:
            if len(self._traced.outlines) > _MOST_KEPT:
                self._traced = _Traced()
            self._traced.outlines |= outlines
            self._traced.fresh |= outlines.keys()
            self._restart()

        work = partial(_outlines, document.but(frames=frames), job)
        self._tracing.replace(self._editor.tasks.run("", work, done, queue="polygons"))


def _saved_job(document: Document) -> ExportJob | None:
    from core.exporters.job.options import used_options
    from core.exporters.job.suggestions import runnable_jobs

    return next((job for job in reversed(runnable_jobs(document)) if "tolerance" in used_options(job)), None)


def _outlines(document: Document, job: ExportJob, progress: Progress) -> dict[Rect, _Outline]:
    from core.exporters.frames.frame_polygons import frame_polygons  # it loads shapely

    traced = frame_polygons(document, [Step(id, DEFAULT_DURATION) for id in document.frames], job, progress)
    outlines = {}
    for frame, polygons in zip(document.frames.values(), traced, strict=True):
        rings = [ring for polygon in polygons for ring in (polygon.points, *polygon.holes)]
        if (vertices := sum(map(len, rings))) > _MOST_DRAWN:
            outlines[frame.rect] = _Outline([], f"{vertices:,} vertices: too many")
        else:
            drawn = [QPolygonF([QPointF(*corner) for corner in ring]) for ring in rings]
            outlines[frame.rect] = _Outline(drawn, f"{count_text(len(polygons), 'polygon')}, {vertices:,} vertices")
    return outlines


def _paint_rings(painter: QPainter, rings: list[QPolygonF], to_widget: QTransform) -> None:
    """With pens one pixel wide, which Qt draws many times faster than wider ones."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, shift in ((SHADE, 1), (_COLOUR, 0)):
        painter.setPen(outline_pen(colour))
        for ring in rings:
            painter.drawPolygon(to_widget.map(ring).translated(shift, shift))
