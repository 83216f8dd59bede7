"""The pencil, the eraser and the shapes: tools that leave a mark from a press to its release."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from core.base.geometry import Point, Rect
from core.commands.inks import CLEAR, Ink
from core.commands.pixels import check_paintable
from core.model.document import Document
from core.tools import raster
from core.tools.pointer import Pointer
from core.tools.strokes import LIVE_FRAMES, MAX_BRUSH, Brush, Mark, Shape, ShapeKind, Stroke
from core.tools.target import Target
from widgets.common.controls import NumberBox, label
from widgets.painting.brush_cursor import BrushCursor
from widgets.painting.hints import hint_key_colour, hint_no_frame, hint_outside_selection
from widgets.painting.paint_context import PaintContext
from widgets.painting.pixel_tool import PixelTool, switch, with_text
from widgets.session.actions import Actions
from widgets.session.editor import QUICK_PIXELS
from widgets.viewer.viewport import Viewport


@dataclass(eq=False)
class _Gesture:
    mark: Mark
    before: Document
    shown: Document


class BrushTool(PixelTool):
    order = 20

    def __init__(self, paint_context: PaintContext, actions: Actions) -> None:
        super().__init__(paint_context, actions)
        self.brush = Brush()
        self._cursor = BrushCursor(paint_context.viewer)
        self._gesture: _Gesture | None = None
        self._pointer: Pointer | None = None
        self._size_box: NumberBox | None = None
        paint_context.inks_changed.connect(self._show_cursor)
        paint_context.switches_changed.connect(self._show_cursor)

    def begin(self, target: Target, ink: Ink, pointer: Pointer) -> Mark:
        raise NotImplementedError

    def ink(self, secondary: bool) -> Ink:
        return self._paint_context.inks[secondary]

    def hovered_path(self, pointer: Pointer, target: Target) -> raster.Path:
        """Where the brush would go at a click."""
        return raster.line(pointer.pixel, pointer.pixel)

    def set_brush(self, **fields: Any) -> None:
        self.brush = replace(self.brush, **fields)
        if self._size_box:
            self._size_box.show_value(self.brush.size)
        self._show_cursor()

    def resize_brush(self, by: int) -> None:
        self.set_brush(size=min(max(self.brush.size + by, 1), MAX_BRUSH))

    def controls(self) -> list[QWidget]:
        self._size_box = NumberBox("Brush size", 1, MAX_BRUSH, " px", "Brush size ([ and ])", self.brush.size)
        self._size_box.valueChanged.connect(lambda size: self.set_brush(size=size))
        tip = "Off, the brush is round"
        square = switch("square-outline", "Square brush", tip, False, lambda on: self.set_brush(round=not on))
        return [self._size_box, label(" "), square]

    def deactivate(self) -> None:
        self.hover(None)

    def hover(self, pointer: Pointer | None) -> None:
        before, self._pointer = self._pointer, pointer
        if not (before and pointer) or _cursor_key(before) != _cursor_key(pointer):
            self._show_cursor()

    def press(self, pointer: Pointer) -> None:
        target, ink = self._paint_context.begin_at(pointer.pixel, self.brush.size // 2), self.ink(pointer.secondary)
        document = self._editor.document
        check_paintable(document, target.layer)
        hint_key_colour(self._paint_context, ink, pointer.secondary)
        hint_no_frame(self._paint_context, target)
        self._gesture = _Gesture(self.begin(target, ink, pointer), document, document)
        self._cursor.hide()
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        self.hover(pointer)
        gesture, self._gesture = self._gesture, None
        # A command from the keyboard or the background ends the mark, which would otherwise paint over its result.
        if gesture and gesture.shown is self._editor.document:
            gesture.mark.move_to(pointer)
            gesture.shown, self._gesture = gesture.mark.document, gesture
            self._editor.apply(self.name, lambda _: gesture.shown, gesture)

    def release(self, pointer: Pointer) -> None:
        gesture, self._gesture = self._gesture, None
        if gesture is None or gesture.shown is not self._editor.document:
            return
        mark = gesture.mark
        if (area := mark.area_left) > QUICK_PIXELS:
            self._editor.apply(self.name, lambda _: gesture.before, gesture)
            self._editor.apply_slowly(self.name, mark.finished, pixels=area)
        elif area:
            self._editor.apply(self.name, mark.finished, gesture)
        elif gesture.shown is gesture.before and mark.missed:
            hint_outside_selection(self._paint_context)

    def cancel(self) -> None:
        self._gesture = None

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        self._cursor.paint(painter, viewport)

    def _show_cursor(self) -> None:
        pointer, brush = self._pointer, self.brush
        if pointer is None or pointer.alt:
            self._cursor.hide()
            return
        regions = []
        if self._gesture is None:
            target = self._paint_context.target_at(pointer.pixel, brush.size // 2)
            seen = self._viewer.visible_rect
            in_sight = islice((frame for frame in target.others if frame.rect.overlaps(seen)), LIVE_FRAMES)
            covered = raster.trace(self.hovered_path(pointer, target), brush.size, brush.round)
            regions = replace(target, others=tuple(in_sight)).spread(covered)
        self._cursor.show(pointer.pixel, brush, regions, self.ink(False).colour)


def _cursor_key(pointer: Pointer) -> tuple[Point, bool, bool]:
    return pointer.pixel, pointer.shift, pointer.alt


class Pencil(BrushTool):
    id, name, icon, keys = "pencil", "Pencil", "pencil-outline", "B"
    hint = "Draw; the right button uses the second colour. Shift draws a line from the last point, and Alt picks."

    _last: Point | None = None
    _straight = False

    def begin(self, target: Target, ink: Ink, pointer: Pointer) -> Mark:
        start = self._line_start(pointer, target)
        self._straight = start is not None
        if start is not None:
            return Shape(self._editor.document, target, ink, self.brush, start, ShapeKind.LINE, filled=False)
        return Stroke(self._editor.document, target, ink, self.brush, pointer.pixel)

    def hovered_path(self, pointer: Pointer, target: Target) -> raster.Path:
        return raster.line(self._line_start(pointer, target) or pointer.pixel, pointer.pixel)

    def drag(self, pointer: Pointer) -> None:
        # Shift asked for the line, so it is Ctrl that snaps its angle.
        super().drag(replace(pointer, shift=pointer.ctrl, ctrl=False) if self._straight else pointer)

    def release(self, pointer: Pointer) -> None:
        snapped = self._straight and pointer.ctrl and self._last
        self._last = raster.snapped_line_end(snapped, pointer.pixel) if snapped else pointer.pixel
        super().release(pointer)

    def controls(self) -> list[QWidget]:
        corners = "Leaves out the doubled corners of a one-pixel line"
        pressure = "A lighter touch of the pen makes the brush smaller"
        return [
            *super().controls(),
            with_text(switch("stairs", "Pixel-perfect", corners, False, lambda on: self.set_brush(pixel_perfect=on))),
            switch("draw", "Pen pressure", pressure, True, lambda on: self.set_brush(pressure=on)),
        ]

    def _line_start(self, pointer: Pointer, target: Target) -> Point | None:
        reach = self.brush.size
        if pointer.shift and self._last and target.bounds.overlaps(Rect(*self._last, 1, 1).grown(reach)):
            return self._last
        return None


class Eraser(Pencil):
    id, name, icon, keys, order = "eraser", "Eraser", "eraser", "E", 21
    hint = "Erase; on a keyed sheet this paints the key. Shift erases a line from the last point."

    def ink(self, secondary: bool) -> Ink:
        return CLEAR


class Line(BrushTool):
    id, name, icon, keys, order = "line", "Line", "vector-line", "L", 24
    hint = "Drag a line. Shift snaps it to a clean angle, and Ctrl draws it from its middle."
    form = ShapeKind.LINE
    filled = False

    def begin(self, target: Target, ink: Ink, pointer: Pointer) -> Mark:
        return Shape(self._editor.document, target, ink, self.brush, pointer.pixel, self.form, self.filled)


class Rectangle(Line):
    id, name, icon, keys, order = "rectangle", "Rectangle", "rectangle-outline", "U", 25
    hint = "Drag a rectangle. Shift makes it square, and Ctrl draws it from its middle."
    form = ShapeKind.RECTANGLE

    def controls(self) -> list[QWidget]:
        def fill(on: bool) -> None:
            self.filled = on

        return [*super().controls(), with_text(switch("texture-box", "Filled", "Paint the inside too", False, fill))]


class Ellipse(Rectangle):
    id, name, icon, keys, order = "ellipse", "Ellipse", "ellipse-outline", "Shift+U", 26
    hint = "Drag an ellipse. Shift makes it a circle, and Ctrl draws it from its middle."
    form = ShapeKind.ELLIPSE
