"""The mouse in the preview: a click picks one of all the animations, and the pivot tool drags the figure."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from core.base.geometry import Point
from core.commands.pivots import set_pivots
from core.model.animation import Frame, Step
from core.playback.animation_scene import AnimationDetails
from widgets.frames.frame_edits import FrameEdits
from widgets.preview.canvas import PreviewCanvas
from widgets.viewer.viewer import SheetViewer


class PreviewInput(QObject):
    def __init__(self, edits: FrameEdits, canvas: PreviewCanvas, viewer: SheetViewer) -> None:
        super().__init__(canvas)
        self._editor, self._playback, self._canvas, self._viewer = edits.editor, edits.playback, canvas, viewer
        self._held: tuple[Step, Frame, QPointF] | None = None
        canvas.installEventFilter(self)
        self._editor.interrupted.connect(self._end_drag)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._held and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self._editor.cancel_gesture()
            self._end_drag()
            return True
        if not isinstance(event, QMouseEvent) or (picture := self._canvas.picture) is None:
            return False
        if not isinstance(showing := picture.details, AnimationDetails):
            return False
        at = self._canvas.to_picture(event.position())
        if event.type() == QEvent.Type.MouseMove:
            self._drag(at * showing.shrink)
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._end_drag()
        elif event.button() != Qt.MouseButton.LeftButton:
            return False
        elif showing.view.all_animations:
            self._pick(showing, at, and_leave=event.type() == QEvent.Type.MouseButtonDblClick)
        elif self._viewer.tool.id == "pivot":
            self._begin_drag(at * showing.shrink)
        return self._held is not None

    def _pick(self, showing: AnimationDetails, at: QPointF, and_leave: bool) -> None:
        for cell in showing.cells:
            if cell.player.index is not None and cell.area.contains(Point(int(at.x()), int(at.y()))):
                self._editor.select(animation=cell.player.index)
                if and_leave:
                    self._playback.set_view(all_animations=False)

    def _begin_drag(self, at: QPointF) -> None:
        self._playback.set_playing(False)
        animation, step, frame = self._editor.animation, self._playback.step, self._playback.frame
        if animation and step is not None and frame:
            self._editor.select(steps=(step,), frames=(frame.id,))
            self._editor.end_gesture()
            self._held = animation.steps[step], frame, at
            self._playback.set_view(steady=True)

    def _drag(self, at: QPointF) -> None:
        if self._held and self._held[1].id in self._editor.document.frames:
            step, frame, start = self._held
            dx, dy = round(at.x() - start.x()), round(at.y() - start.y())
            pivot = Point(frame.pivot.x + (dx if step.flip_x else -dx), frame.pivot.y + (dy if step.flip_y else -dy))
            self._editor.apply("Move pivot", lambda document: set_pivots(document, {frame.id: pivot}), self)

    def _end_drag(self) -> None:
        if self._held:
            self._held = None
            self._editor.end_gesture()
            self._playback.set_view(steady=False)
