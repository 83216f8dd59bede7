"""The base of the tools that leave a mark: it shows the mark as it grows, and makes it one undo step."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from core.commands.pixels import check_paintable
from core.model.document import Document
from core.tools.mark import Mark
from core.tools.paint import InkMode, Paint
from core.tools.pointer import Pointer
from core.tools.target import Target
from widgets.painting.hints import (
    check_ramp,
    hint_key_colour,
    hint_no_frame,
    hint_nothing_shaded,
    hint_outside_selection,
)
from widgets.painting.paint_context import PaintContext
from widgets.painting.pixel_tool import PixelTool
from widgets.session.actions import Actions
from widgets.session.editor import QUICK_PIXELS


@dataclass(eq=False)
class _Gesture:
    mark: Mark
    before: Document
    shown: Document
    target: Target
    shades: bool


class MarkTool(PixelTool):
    def __init__(self, paint_context: PaintContext, actions: Actions) -> None:
        super().__init__(paint_context, actions)
        self._gesture: _Gesture | None = None
        self._between_clicks = False
        self._editor.interrupted.connect(self._finish_between_clicks)

    @property
    def mark(self) -> Mark | None:
        """The one being drawn. A command from the keyboard or the background ends it, or it would undo that command."""
        gesture = self._gesture
        return gesture.mark if gesture and gesture.shown is self._editor.document else None

    @property
    def expects_click(self) -> bool:
        return self._between_clicks and self.mark is not None

    @property
    def rim(self) -> int:
        """How far from the pointer it paints."""
        return 0

    def begin(self, target: Target, paint: Paint, pointer: Pointer) -> Mark:
        raise NotImplementedError

    def paint_for(self, secondary: bool) -> Paint:
        return self._paint_context.paint(secondary)

    def hover(self, pointer: Pointer | None) -> None:
        if self.expects_click:
            self._move(pointer)

    def press(self, pointer: Pointer) -> None:
        if not self.expects_click:
            self._gesture = None
            target, paint = self._paint_context.begin_at(pointer.pixel, self.rim), self.paint_for(pointer.secondary)
            document = self._editor.document
            check_paintable(document, target.layer)
            check_ramp(paint)
            hint_key_colour(self._paint_context, paint, pointer.secondary)
            hint_no_frame(self._paint_context, target)
            mark = self.begin(target, paint, pointer)
            self._gesture = _Gesture(mark, document, document, target, paint.mode is InkMode.SHADE)
        self._between_clicks = False
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        self._move(pointer)

    def release(self, pointer: Pointer) -> None:
        if mark := self.mark:
            self._between_clicks = not mark.release(pointer)
            self._show(mark)
        if not self.expects_click:
            self._finish()

    def cancel(self) -> None:
        self._gesture = None

    def key_press(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Escape and self.expects_click:
            self.cancel()
            self._editor.cancel_gesture()
            return True
        return super().key_press(event)

    def _move(self, pointer: Pointer | None) -> None:
        mark, gesture, self._gesture = self.mark, self._gesture, None  # an error ends the mark
        if mark:
            mark.move_to(pointer) if pointer else mark.drop_loose_point()
            self._gesture = gesture
            self._show(mark)

    def _show(self, mark: Mark) -> None:
        if (gesture := self._gesture) and gesture.shown is not mark.document:
            gesture.shown = mark.document
            self._editor.apply(self.name, lambda _: mark.document, gesture)

    def _finish(self) -> None:
        mark, gesture, self._gesture = self.mark, self._gesture, None
        if mark is None or gesture is None:
            return
        tracker = self._paint_context.tracker
        if tracker.follows(gesture.target) and not mark.missed:
            self._editor.apply(self.name, lambda _: gesture.before, gesture)
            tracker.apply(self.name, gesture.target, mark.covered, mark.repeated, mark.area_left)
        elif (area := mark.area_left) > QUICK_PIXELS:
            self._editor.apply(self.name, lambda _: gesture.before, gesture)
            self._editor.apply_slowly(self.name, mark.finished, pixels=area)
        elif area:
            self._editor.apply(self.name, lambda _: mark.finished(gesture.before), gesture)
        elif gesture.shown is gesture.before and mark.missed:
            hint_outside_selection(self._paint_context)
        elif gesture.shown is gesture.before and gesture.shades:
            hint_nothing_shaded(self._paint_context)

    def _finish_between_clicks(self) -> None:
        if self.expects_click:
            self._move(None)
            self._finish()
            self._editor.end_gesture()
