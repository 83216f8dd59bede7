"""The point tool in the preview: the mouse is carried over to the sheet, through the step's flips and offset."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QTransform

from core.playback.animation_scene import AnimationDetails
from core.tools.point import grip_near
from core.tools.pointer import Pointer
from widgets.frames.drawing import step_transform
from widgets.frames.point_edits import PointEdits
from widgets.frames.point_tool import PointTool
from widgets.preview.canvas import PreviewCanvas
from widgets.viewer.input import REACH
from widgets.viewer.viewer import SheetViewer


class PreviewPointInput(QObject):
    def __init__(self, points: PointEdits, tool: PointTool, canvas: PreviewCanvas, viewer: SheetViewer) -> None:
        super().__init__(canvas)
        self._points, self._tool, self._canvas, self._viewer = points, tool, canvas, viewer
        self._editor, self._playback = points.editor, points.frames.playback
        self._to_sheet: QTransform | None = None  # from the picture, during a drag
        canvas.installEventFilter(self)
        self._editor.interrupted.connect(self._end_drag)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if self._to_sheet is None:
            pressed = event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)
            if pressed and isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.LeftButton:
                self._begin_drag(event)
            return self._to_sheet is not None and pressed
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self._editor.cancel_gesture()
            self._end_drag()
        elif isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            self._tool.drag(self._pointer(event, self._to_sheet))
        elif event.type() == QEvent.Type.MouseButtonRelease:
            self._end_drag()
        else:
            return False
        return True

    def _begin_drag(self, event: QMouseEvent) -> None:
        showing = self._canvas.picture and self._canvas.picture.details
        if self._viewer.tool is not self._tool or not isinstance(showing, AnimationDetails):
            return
        at = self._canvas.to_picture(event.position())
        cell = next((each for each in showing.cells if QRectF(*each.area).contains(at)), showing.cells[-1])
        step, frame = cell.step, cell.frame and self._editor.document.frames.get(cell.frame.id)
        if showing.view.all_animations or cell.player.index is None or cell.step_index is None or not (step and frame):
            return
        to_sheet = (
            QTransform.fromTranslate(-cell.origin.x, -cell.origin.y)
            * QTransform.fromScale(showing.shrink, showing.shrink)
            * step_transform(step, frame).inverted()[0]
            * QTransform.fromTranslate(*frame.rect.origin)
        )
        self._playback.set_playing(False)
        self._playback.show_step(cell.step_index)  # the one that was clicked on, though the clock may have gone on
        self._editor.select(steps=(cell.step_index,), frames=(frame.id,))
        self._editor.end_gesture()
        self._playback.set_view(steady=True)
        self._to_sheet, pointer = to_sheet, self._pointer(event, to_sheet)
        self._tool.begin(frame, grip_near([frame], self._points.name, pointer), pointer)

    def _pointer(self, event: QMouseEvent, to_sheet: QTransform) -> Pointer:
        at, beside = (to_sheet.map(self._canvas.to_picture(event.position() + QPointF(x, 0))) for x in (0, REACH))
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return Pointer(at.x(), at.y(), shift=shift, reach=abs(beside.x() - at.x()))

    def _end_drag(self) -> None:
        if self._to_sheet is not None:
            self._to_sheet = None
            self._editor.end_gesture()
            self._playback.set_view(steady=False)
            self._tool.activate()
