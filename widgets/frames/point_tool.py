"""The tool that places and turns attachment points."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.base.geometry import Point
from core.model.animation import Frame
from core.tools.point import PointDrag, PointGrip, grip_near
from core.tools.pointer import Pointer
from widgets.common.controls import action_button, row
from widgets.frames.name_chooser import NameChooser
from widgets.frames.point_edits import USUAL_POINTS, PointEdits
from widgets.frames.tools import FrameTool
from widgets.session.actions import Actions
from widgets.viewer.viewer import SheetViewer


class PointTool(FrameTool):
    id, name, icon, keys, order, shares_button = "point", "Points", "map-marker-plus-outline", "J", 2, "pivot"
    hint = "Click to place the named point, on the sheet or in the preview. Drag it, or its handle to turn it."
    _drag: PointDrag | None = None
    _names: NameChooser | None = None

    def __init__(self, points: PointEdits, viewer: SheetViewer, actions: Actions) -> None:
        super().__init__(points.frames, viewer, actions)
        self._points = points

    def options(self) -> QWidget:
        names = self._names = NameChooser("Point to place", USUAL_POINTS, self._points.choose)
        self.activate()
        self._edits.changed.connect(lambda: names.show_name(self._points.name))
        ids = ("frame.track_point", "frame.copy_point", "frame.delete_point")
        return row(names, *(action_button(self._actions[id], with_text=True) for id in ids), None)

    def activate(self) -> None:
        if self._names:
            used = (point.name for frame in self._editor.document.frames.values() for point in frame.points)
            self._names.list_names(used, self._points.name)

    def hover(self, pointer: Pointer | None) -> None:
        if grip := pointer and grip_near(self._candidates(pointer), self._points.name, pointer):
            self._viewer.setCursor(Qt.CursorShape.PointingHandCursor if grip.turns else Qt.CursorShape.SizeAllCursor)
        else:
            self._viewer.setCursor(self.cursor)

    def press(self, pointer: Pointer) -> None:
        grip = grip_near(self._candidates(pointer), self._points.name, pointer)
        if frame := grip.frame if grip else self._editor.frame_index.at(pointer.pixel):
            was_selected = frame.id in self._edits.ids
            self._choose(frame, pointer)
            self.begin(frame, grip, pointer, was_selected)

    def begin(self, frame: Frame, grip: PointGrip | None, pointer: Pointer, was_selected: bool = True) -> None:
        """Starts a drag in one of the selected frames. The click that selects a frame leaves its point alone."""
        if grip:
            self._points.choose(grip.point.name)
        self._drag, self._pressed = PointDrag(frame, self._edits.frames, self._points.name, pointer), pointer
        if not (grip and grip.turns) and (was_selected or not (frame.point(self._points.name) or pointer.ctrl)):
            self._move(pointer)

    def drag(self, pointer: Pointer) -> None:
        if self._is_dragging(pointer):
            self._move(pointer)

    def release(self, pointer: Pointer) -> None:
        self._drag = None
        self.activate()

    def _move(self, pointer: Pointer) -> None:
        if drag := self._drag:
            label = "Turn point" if drag.grip and drag.grip.turns else "Place point"
            self._editor.apply(label, lambda document: drag.applied(document, pointer), drag)

    def _nudge(self, by: Point) -> None:
        self._points.nudge(by)
