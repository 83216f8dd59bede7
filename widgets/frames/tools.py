"""The pivot tool and the box tool."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from core.base.geometry import Point, Rect
from core.commands.boxes import spread_box
from core.commands.pivots import set_pivots
from core.model.animation import Frame
from core.tools.box import BoxDrag, box_under, grip_at
from core.tools.pivot import PivotDrag, pivot_near
from core.tools.point import HANDLE_LENGTH
from core.tools.pointer import Pointer
from widgets.common.arrow_keys import arrow_nudge
from widgets.common.controls import action_button, label, row
from widgets.common.drawing import handle_cursor
from widgets.frames.frame_edits import USUAL_BOXES, FrameEdits
from widgets.frames.name_chooser import NameChooser
from widgets.session.actions import Actions
from widgets.viewer.select_tool import show_in_preview
from widgets.viewer.tool import ViewerTool
from widgets.viewer.viewer import SheetViewer

_MAX_SEARCHED = 64  # selected frames, for a handle that lies far outside its frame


class FrameTool(ViewerTool):
    def __init__(self, edits: FrameEdits, viewer: SheetViewer, actions: Actions) -> None:
        self._edits, self._editor, self._viewer, self._actions = edits, edits.editor, viewer, actions
        self._pressed: Pointer | None = None  # until it has moved far enough to be a drag

    def key_press(self, event: QKeyEvent) -> bool:
        by = arrow_nudge(event)
        if by is None or not self._edits.ids:
            return False
        self._nudge(by)
        return True

    def _nudge(self, by: Point) -> None:
        raise NotImplementedError

    def _candidates(self, pointer: Pointer) -> list[Frame]:
        """Frames that may have a handle under the pointer, the selected first."""
        frames, near = (
            self._editor.document.frames,
            Rect(*pointer.pixel, 1, 1).grown(int((HANDLE_LENGTH + 2) * pointer.reach) + 1),
        )
        selected = [frames[id] for id in self._edits.ids[-_MAX_SEARCHED:]]
        return selected if self._viewer.focus_rect else selected + self._editor.frame_index.touching(near)

    def _choose(self, frame: Frame, pointer: Pointer) -> None:
        """Selects the frame, unless it is selected already. With Ctrl, adds it to the selection."""
        selected = self._editor.selection.frames
        if frame.id not in selected:
            self._editor.select(frames=(*selected, frame.id) if pointer.ctrl else (frame.id,))
        show_in_preview(self._editor, self._edits.playback, frame.id)

    def _is_dragging(self, pointer: Pointer) -> bool:
        start = self._pressed
        if (
            start
            and max(abs(pointer.x - start.x), abs(pointer.y - start.y)) >= min(0.5, pointer.reach) + pointer.reach / 4
        ):
            self._pressed = None
        return self._pressed is None


class PivotTool(FrameTool):
    id, name, icon, keys, order = "pivot", "Pivot", "crosshairs", "P", 2
    hint = "Drag a pivot, or click in the selected frames; arrows nudge. Or drag the figure in the preview."
    _drag: PivotDrag | None = None

    def options(self) -> QWidget:
        ids = ("frame.align_steady", "frame.align_feet", "frame.align_mass", "frame.align_overlap")
        return row(label("Align", "hint"), *(action_button(self._actions[id], with_text=True) for id in ids), None)

    def hover(self, pointer: Pointer | None) -> None:
        grabs = pointer and pivot_near(self._candidates(pointer), pointer)
        self._viewer.setCursor(Qt.CursorShape.SizeAllCursor if grabs else self.cursor)

    def press(self, pointer: Pointer) -> None:
        frame = pivot_near(self._candidates(pointer), pointer) or self._editor.frame_index.at(pointer.pixel)
        if frame:
            was_selected = frame.id in self._edits.ids
            self._choose(frame, pointer)
            self._drag, self._pressed = PivotDrag(frame, self._edits.frames, pointer), pointer
            if was_selected:  # the click that selects a frame leaves its pivot alone
                self._move(pointer)

    def drag(self, pointer: Pointer) -> None:
        if self._is_dragging(pointer):
            self._move(pointer)

    def release(self, pointer: Pointer) -> None:
        self._drag = None

    def _move(self, pointer: Pointer) -> None:
        if drag := self._drag:
            pivots = {id: at for id, at in drag.pivots(pointer).items() if id in self._editor.document.frames}
            self._editor.apply("Move pivot", lambda document: set_pivots(document, pivots), drag)

    def _nudge(self, by: Point) -> None:
        self._edits.nudge_pivots(by)


class BoxTool(FrameTool):
    id, name, icon, keys, order = "box", "Boxes", "vector-square-edit", "H", 3
    hint = "Drag to draw, move or resize the named box on the selected frames. Click another box to switch to it."
    _drag: BoxDrag | None = None
    _names: NameChooser | None = None

    def options(self) -> QWidget:
        names = self._names = NameChooser("Box to draw", USUAL_BOXES, self._edits.choose_box)
        self._list_names()
        self._edits.changed.connect(lambda: names.show_name(self._edits.box_name))
        ids = ("frame.fit_box", "frame.copy_box", "frame.delete_box")
        return row(names, *(action_button(self._actions[id], with_text=True) for id in ids), None)

    def activate(self) -> None:
        self._list_names()

    def hover(self, pointer: Pointer | None) -> None:
        frame = pointer and self._frame_with_handle(pointer)
        grip = pointer and frame and grip_at(frame, self._edits.box_name, pointer)
        self._viewer.setCursor(handle_cursor(*grip) if grip else self.cursor)

    def press(self, pointer: Pointer) -> None:
        if frame := self._frame_with_handle(pointer) or self._editor.frame_index.at(pointer.pixel):
            self._choose(frame, pointer)
            self._drag, self._pressed = BoxDrag(frame, self._edits.box_name, pointer), pointer

    def drag(self, pointer: Pointer) -> None:
        drag, ids = self._drag, self._edits.ids
        if drag and self._is_dragging(pointer) and drag.frame.id in ids:
            rect = drag.rect(pointer)
            self._editor.apply("Draw box", lambda d: spread_box(d, drag.frame.id, drag.name, rect, ids), drag)

    def release(self, pointer: Pointer) -> None:
        if self._drag and self._pressed and (name := box_under(self._drag.frame, pointer)):
            self._edits.choose_box(name)
        self._drag = None
        self._list_names()

    def _frame_with_handle(self, pointer: Pointer) -> Frame | None:
        name = self._edits.box_name
        return next((frame for frame in self._candidates(pointer) if grip_at(frame, name, pointer)), None)

    def _nudge(self, by: Point) -> None:
        self._edits.nudge_box(by)

    def _list_names(self) -> None:
        if self._names:
            used = (box.name for frame in self._editor.document.frames.values() for box in frame.boxes)
            self._names.list_names(used, self._edits.box_name)
