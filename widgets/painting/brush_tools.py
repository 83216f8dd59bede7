"""The tools that draw with a brush: the pencil, the eraser, the spray, the shapes and the contour."""

from dataclasses import replace
from itertools import islice
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QWidget

from core.base.geometry import Point, Rect
from core.commands.inks import CLEAR
from core.imaging.region import Region
from core.tools import raster, shapes, strokes
from core.tools.brush import MAX_BRUSH, Brush
from core.tools.mark import LIVE_FRAMES, Mark
from core.tools.paint import Paint
from core.tools.pointer import Pointer
from core.tools.shapes import Shape, ShapeKind
from core.tools.strokes import Stroke
from core.tools.target import Target
from core.tools.tiling import tiled_rect, wrapped, wrapped_point
from widgets.common.controls import NumberBox, label
from widgets.painting.brush_cursor import BrushCursor
from widgets.painting.ink_controls import RampStrip, brush_button, ink_button, pattern_button
from widgets.painting.mark_tool import MarkTool
from widgets.painting.paint_context import PaintContext
from widgets.painting.pixel_tool import switch, with_text
from widgets.session.actions import Actions
from widgets.viewer.viewport import Viewport


class BrushTool(MarkTool):
    order = 20
    uses_ink = True

    def __init__(self, paint_context: PaintContext, actions: Actions) -> None:
        super().__init__(paint_context, actions)
        self._plain_brush = Brush()
        self._cursor = BrushCursor(paint_context.viewer)
        self._pointer: Pointer | None = None
        self._size_box: NumberBox | None = None
        paint_context.inks_changed.connect(self._show_cursor)
        paint_context.switches_changed.connect(self._show_cursor)
        paint_context.tracker.changed.connect(self._show_cursor)

    @property
    def brush(self) -> Brush:
        context = self._paint_context
        if (picture := context.brush_picture) and (context.on_mask or not self.uses_ink):
            picture = replace(picture, own_colours=False)
        return replace(self._plain_brush, picture=picture)

    @property
    def rim(self) -> int:
        return self.brush.width // 2

    @property
    def outlined_brush(self) -> Brush:
        """The one whose outline follows the pointer."""
        return self.brush

    def hovered(self, brush: Brush, pointer: Pointer, target: Target) -> list[Region]:
        """What a click would cover."""
        return brush.trace(raster.line(pointer.pixel, pointer.pixel))

    def set_brush(self, **fields: Any) -> None:
        """A size or a tip takes the place of a brush from a selection."""
        self._plain_brush = replace(self._plain_brush, **fields)
        if self._size_box:
            self._size_box.show_value(self._plain_brush.size)
        if self._paint_context.brush_picture and fields.keys() & {"size", "round"}:
            self._paint_context.set_brush_picture(None)
        self._show_cursor()

    def resize_brush(self, by: int) -> None:
        self.set_brush(size=min(max(self.brush.size + by, 1), MAX_BRUSH))

    def controls(self) -> list[QWidget]:
        self._size_box = NumberBox("Brush size", 1, MAX_BRUSH, " px", "Brush size ([ and ])", self.brush.size)
        self._size_box.valueChanged.connect(lambda size: self.set_brush(size=size))
        tip, shared = "Off, the brush is round", (self._paint_context, self._actions)
        square = switch("square-outline", "Square brush", tip, False, lambda on: self.set_brush(round=not on))
        ink = [ink_button(*shared), RampStrip(self._paint_context)] if self.uses_ink else []
        return [self._size_box, label(" "), square, brush_button(*shared), pattern_button(*shared), *ink]

    def deactivate(self) -> None:
        self.hover(None)

    def hover(self, pointer: Pointer | None) -> None:
        super().hover(pointer)
        self._follow(pointer)

    def press(self, pointer: Pointer) -> None:
        self._pointer = None  # so that the cursor is shown again, without the paint
        super().press(pointer)

    def drag(self, pointer: Pointer) -> None:
        self._follow(pointer)
        super().drag(pointer)

    def key_press(self, event: QKeyEvent) -> bool:
        context = self._paint_context
        nothing_else_to_escape = context.pixels.region is None and not self.expects_click
        if event.key() == Qt.Key.Key_Escape and context.brush_picture and nothing_else_to_escape:
            context.set_brush_picture(None)
            return True
        return super().key_press(event)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        self._cursor.paint(painter, viewport)

    def _pixel_perfect_switch(self) -> QWidget:
        tip = "Leaves out the doubled corners of a one-pixel line"
        return with_text(switch("stairs", "Pixel-perfect", tip, False, lambda on: self.set_brush(pixel_perfect=on)))

    def _follow(self, pointer: Pointer | None) -> None:
        before, self._pointer = self._pointer, pointer
        if not (before and pointer) or _cursor_key(before) != _cursor_key(pointer):
            self._show_cursor()

    def _show_cursor(self) -> None:
        pointer = self._pointer
        if pointer is None or pointer.alt:
            self._cursor.hide()
            return
        target, regions = self._paint_context.target_at(pointer.pixel, self.rim), []
        brush, paint = self.brush.loaded(self.paint_for(False), target)
        if self.mark is None:
            under = Region.of(Rect(*pointer.pixel, 1, 1).grown(self.rim))
            target, seen = self._paint_context.tracker.aim_if_known(target, under), self._viewer.visible_rect
            in_sight = islice((frame for frame in target.others if frame.rect.overlaps(seen)), LIVE_FRAMES)
            covered = wrapped(target, self.hovered(brush, pointer, target))
            regions = replace(target, others=tuple(in_sight)).spread(covered)
        at = wrapped_point(target, pointer.pixel)
        self._cursor.show(self._editor.document, at, self.outlined_brush, regions, paint)


def _cursor_key(pointer: Pointer) -> tuple[Point, bool, bool]:
    return pointer.pixel, pointer.shift, pointer.alt


class Pencil(BrushTool):
    id, name, icon, keys = "pencil", "Pencil", "pencil-outline", "B"
    hint = "Draw; the right button uses the second colour. Shift draws a line from the last point, and Alt picks."

    _last: Point | None = None
    _straight = False

    def begin(self, target: Target, paint: Paint, pointer: Pointer) -> Mark:
        start = self._line_start(pointer, target)
        self._straight = start is not None
        if start is not None:
            return Shape(self._editor.document, target, paint, self.brush, start, ShapeKind.LINE, filled=False)
        return Stroke(self._editor.document, target, paint, self.brush, pointer.pixel)

    def hovered(self, brush: Brush, pointer: Pointer, target: Target) -> list[Region]:
        return brush.trace(raster.line(self._line_start(pointer, target) or pointer.pixel, pointer.pixel))

    def drag(self, pointer: Pointer) -> None:
        # Shift asked for the line, so it is Ctrl that snaps its angle.
        super().drag(replace(pointer, shift=pointer.ctrl, ctrl=False) if self._straight else pointer)

    def release(self, pointer: Pointer) -> None:
        snapped = self._straight and pointer.ctrl and self._last
        self._last = raster.snapped_line_end(snapped, pointer.pixel) if snapped else pointer.pixel
        super().release(pointer)

    def controls(self) -> list[QWidget]:
        pressure = "A lighter touch of the pen makes the brush smaller"
        return [
            *super().controls(),
            self._pixel_perfect_switch(),
            switch("draw", "Pen pressure", pressure, True, lambda on: self.set_brush(pressure=on)),
        ]

    def _line_start(self, pointer: Pointer, target: Target) -> Point | None:
        reach = self.brush.width
        if pointer.shift and self._last and tiled_rect(target).overlaps(Rect(*self._last, 1, 1).grown(reach)):
            return self._last
        return None


class Eraser(Pencil):
    id, name, icon, keys, order = "eraser", "Eraser", "eraser", "E", 21
    hint = "Erase; on a keyed sheet this paints the key. Shift erases a line from the last point."
    uses_ink = False

    def paint_for(self, secondary: bool) -> Paint:
        return Paint((CLEAR,), pattern=self._paint_context.ink_options.pattern)


class SprayTool(BrushTool):
    id, name, icon, keys, shares_button = "spray", "Spray", "spray", "Shift+B", "pencil"
    hint = "Scatter the brush as you drag; the right button uses the second colour."
    width, density = 16, 10

    @property
    def outlined_brush(self) -> Brush:
        return Brush(self.width)

    def begin(self, target: Target, paint: Paint, pointer: Pointer) -> Mark:
        return strokes.Spray(self._editor.document, target, paint, self.brush, self.width, self.density, None)

    def hovered(self, brush: Brush, pointer: Pointer, target: Target) -> list[Region]:
        return []

    def controls(self) -> list[QWidget]:
        width = NumberBox("Spray width", 2, 2 * MAX_BRUSH, tip="How wide the spray is, in pixels", value=self.width)
        width.setPrefix("Ø ")
        width.valueChanged.connect(lambda value: setattr(self, "width", value))
        density = NumberBox("Spray density", 1, 100, "%", "About how much one pass covers", self.density)
        density.valueChanged.connect(lambda value: setattr(self, "density", value))
        return [*super().controls(), width, density]


class ContourTool(BrushTool):
    id, name, icon, keys, order = "contour", "Contour", "draw-pen", "D", 27
    hint = "Draw round a shape, and it is closed and filled when you let go."

    def begin(self, target: Target, paint: Paint, pointer: Pointer) -> Mark:
        return strokes.Contour(self._editor.document, target, paint, self.brush, pointer.pixel)

    def controls(self) -> list[QWidget]:
        return [*super().controls(), self._pixel_perfect_switch()]


class Line(BrushTool):
    id, name, icon, keys, order = "line", "Line", "vector-line", "L", 24
    hint = "Drag a line. Shift snaps it to a clean angle, and Ctrl draws it from its middle."
    form = ShapeKind.LINE
    filled = False

    def begin(self, target: Target, paint: Paint, pointer: Pointer) -> Mark:
        return Shape(self._editor.document, target, paint, self.brush, pointer.pixel, self.form, self.filled)


class CurveTool(BrushTool):
    id, name, icon, keys, order, shares_button = "curve", "Curve", "vector-curve", "Shift+L", 24, "line"
    hint = "Drag from one end to the other, and then click twice to bend it. Esc takes it back."

    def begin(self, target: Target, paint: Paint, pointer: Pointer) -> Mark:
        return shapes.Curve(self._editor.document, target, paint, self.brush, pointer.pixel)


class Rectangle(Line):
    id, name, icon, keys, order = "rectangle", "Rectangle", "rectangle-outline", "U", 25
    hint = "Drag a rectangle. Shift makes it square, and Ctrl draws it from its middle."
    form = ShapeKind.RECTANGLE

    def controls(self) -> list[QWidget]:
        def fill(on: bool) -> None:
            self.filled = on

        tip = "Paint the inside too; or press the tool's key again"
        self._fill_switch = with_text(switch("texture-box", "Filled", tip, self.filled, fill))
        return [*super().controls(), self._fill_switch]

    def wants_key(self, event: QKeyEvent) -> bool:
        return QKeySequence(event.keyCombination()) in self._actions[f"tool.{self.id}"].shortcuts()

    def key_press(self, event: QKeyEvent) -> bool:
        if not self.wants_key(event):
            return super().key_press(event)
        if not event.isAutoRepeat():
            self._fill_switch.toggle()
        return True


class Ellipse(Rectangle):
    id, name, icon, keys, order = "ellipse", "Ellipse", "ellipse-outline", "Shift+U", 26
    hint = "Drag an ellipse. Shift makes it a circle, and Ctrl draws it from its middle."
    form = ShapeKind.ELLIPSE


class PolygonTool(Rectangle):
    id, name, icon, keys, order, shares_button = "polygon", "Polygon", "vector-polygon", "Shift+D", 27, "contour"
    hint = "Click each corner, then the first again, or double-click the last. Shift snaps a side, and Esc cancels."
    filled = True

    def begin(self, target: Target, paint: Paint, pointer: Pointer) -> Mark:
        return shapes.PolygonShape(self._editor.document, target, paint, self.brush, pointer.pixel, self.filled)
