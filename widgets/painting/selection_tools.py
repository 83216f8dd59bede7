"""The marquee, the lasso, the wand and the move tool. Each of them can also drag the selected pixels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPainterPath, QPolygonF
from PySide6.QtWidgets import QWidget

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Rect
from core.commands.pixels import check_paintable
from core.imaging.region import Region
from core.model.document import Document
from core.model.frame_index import index_of
from core.tools import raster
from core.tools.floating import Floating
from core.tools.flood import flooded
from core.tools.pointer import Pointer
from core.tools.selection import BITS_A_PIXEL, Combine, combined
from core.tools.target import Target
from widgets.common.arrow_keys import arrow_nudge
from widgets.common.controls import SegmentedControl
from widgets.painting.brush_cursor import draw_size, draw_two_tone
from widgets.painting.paint_context import PaintContext
from widgets.painting.pixel_tool import FloodTool, PixelTool
from widgets.painting.selection_edits import SelectionEdits
from widgets.painting.selection_outline import SelectionOutline
from widgets.session.actions import Actions
from widgets.session.editor import QUICK_PIXELS
from widgets.viewer.viewport import Viewport

_COMBINING = "Shift adds; Alt or the right button subtracts."


@dataclass(eq=False)
class _MoveDrag:
    start: Point
    target: Target
    copy: bool
    shown: Document
    region: Region | None  # as this drag last left it
    shift: Point = ORIGIN  # asked for
    done: Point = ORIGIN


class Move(PixelTool):
    id, name, icon, keys, order = "move", "Move", "cursor-move", "V", 13
    hint = "Drag the selected pixels, or else a frame's art. Ctrl copies, Shift keeps straight, and arrows nudge."
    switches: tuple[str, ...] = (
        "pixels.flip_x",
        "pixels.flip_y",
        "pixels.rotate_left",
        "pixels.rotate_right",
        "paint.in_frame",
    )
    uses_right_button = False

    def __init__(
        self, paint_context: PaintContext, actions: Actions, edits: SelectionEdits, outline: SelectionOutline
    ) -> None:
        super().__init__(paint_context, actions)
        self._edits, self._outline = edits, outline
        self._moving: _MoveDrag | None = None
        self._nudge = object()
        if type(self) is Move:
            self.cursor = Qt.CursorShape.SizeAllCursor

    def press(self, pointer: Pointer) -> None:
        no_target = (
            self._paint_context.pixels.region is None and self._paint_context.begin_at(pointer.pixel).frame is None
        )
        if no_target and self._editor.document.frames:
            raise UserError("There is no frame here to move the art of; select some pixels first")
        target, document = self._paint_context.selection_target(), self._editor.document
        check_paintable(document, target.layer)
        self._moving = _MoveDrag(pointer.pixel, target, pointer.ctrl, document, target.selection)

    def drag(self, pointer: Pointer) -> None:
        if (moving := self._moving) is None:
            return
        dx, dy = pointer.pixel.x - moving.start.x, pointer.pixel.y - moving.start.y
        moving.shift = Point(dx, dy) if not pointer.shift else Point(dx, 0) if abs(dx) > abs(dy) else Point(0, dy)
        if moving.target.area <= QUICK_PIXELS:
            self._apply_shift(moving)
        else:  # too much to move at every step, so only its outline goes with the pointer
            self._outline.surround((moving.target.selection or Region.of(moving.target.bounds)).moved(*moving.shift))

    def release(self, pointer: Pointer) -> None:
        if moving := self._end_drag():
            self._apply_shift(moving)

    def cancel(self) -> None:
        self._end_drag()

    def key_press(self, event: QKeyEvent) -> bool:
        by = arrow_nudge(event)
        if by is None or (self._paint_context.pixels.region is None and type(self) is not Move):
            return super().key_press(event)
        if not event.isAutoRepeat():  # a held key is one undo step
            self._nudge = object()
        self._edits.transform("Nudge", lambda held: held.moved(*by), self._nudge)
        return True

    def _end_drag(self) -> _MoveDrag | None:
        moving, self._moving = self._moving, None
        self._outline.surround(self._paint_context.pixels.region)
        return moving

    def _is_stale(self, moving: _MoveDrag) -> bool:
        """Whether a keyboard command has changed the document or the selection since the drag last moved."""
        return moving.shown is not self._editor.document or moving.region is not self._paint_context.pixels.region

    def _apply_shift(self, moving: _MoveDrag) -> None:
        dx, dy = moving.shift.x - moving.done.x, moving.shift.y - moving.done.y
        if (dx or dy) and not self._is_stale(moving):
            copy, moving.copy, moving.done = moving.copy, False, moving.shift
            pointer = Point(moving.start.x + moving.shift.x, moving.start.y + moving.shift.y)
            frame = index_of(self._editor.document.frames).at(pointer)

            def move(held: Floating) -> Floating:
                return (held.confined_to(frame.rect if frame else None) if held.confined else held).moved(dx, dy)

            self._edits.transform("Move pixels", move, moving, copy)
            moving.shown, moving.region = self._editor.document, self._paint_context.pixels.region


class Selector(Move):
    """Selects, unless it is pressed on what is selected already."""

    uses_right_button = True
    _mode = Combine.REPLACE
    _how = Combine.REPLACE  # in this gesture
    _points: tuple[Point, ...] = ()
    _pressed = Pointer(0, 0)

    def enclosed(self, points: Sequence[Point], room: Rect) -> Region:
        raise NotImplementedError

    def controls(self) -> list[QWidget]:
        tips = {
            Combine.REPLACE: ("New", "Start a new selection"),
            Combine.ADD: ("+", "Add to the selection (Shift)"),
            Combine.SUBTRACT: ("−", "Subtract from the selection (Alt, or the right button)"),
            Combine.INTERSECT: ("∩", "Keep only what is in both (Ctrl+Shift)"),
        }
        modes = SegmentedControl("Selecting", tips)
        modes.chosen.connect(lambda mode: setattr(self, "_mode", mode))
        return [modes, *super().controls()]

    def hover(self, pointer: Pointer | None) -> None:
        would_move = pointer is not None and self._would_move(pointer)
        cursor = Qt.CursorShape.SizeAllCursor if would_move else self.cursor
        if self._viewer.cursor().shape() != Qt.CursorShape.OpenHandCursor:
            self._viewer.setCursor(cursor)

    def press(self, pointer: Pointer) -> None:
        if self._would_move(pointer):
            super().press(pointer)
        else:
            self._how, self._points, self._pressed = self._combine(pointer), (pointer.pixel,), pointer

    def drag(self, pointer: Pointer) -> None:
        if not self._points:
            super().drag(pointer)
            return
        slid = math.dist((pointer.x, pointer.y), (self._pressed.x, self._pressed.y)) > pointer.reach
        if pointer.pixel != self._points[-1] or (slid and len(self._points) == 1):  # a drag within one pixel selects it
            self._points += (pointer.pixel,)
            self._viewer.update()

    def release(self, pointer: Pointer) -> None:
        if not self._points:
            super().release(pointer)
            return
        self.finish()
        self._forget_points()

    def cancel(self) -> None:
        self._forget_points()
        super().cancel()

    def finish(self) -> None:
        if len(self._points) == 1 and self._how is Combine.REPLACE:
            self._paint_context.select_region(None)
            self._paint_context.begin_at(self._points[0])
        else:
            points, room, enclose = self._points, self._room, self.enclosed
            area = Rect.around(Rect(*point, 1, 1) for point in points).intersection(room)
            self._select(lambda _: enclose(points, room), area.w * area.h // BITS_A_PIXEL)

    @property
    def _room(self) -> Rect:
        sheet = self._editor.document.sheet.rect
        return sheet.intersection(self._viewer.focus_rect or sheet)

    def _forget_points(self) -> None:
        self._points = ()
        self._viewer.update()

    def _select(self, find: Callable[[Document], Region], cost: int) -> None:
        old, how = self._paint_context.pixels.region, self._how
        cost += old.bits.size // BITS_A_PIXEL if old and how is not Combine.REPLACE else 0
        self._paint_context.select_found(lambda document: combined(old, find(document), how), cost)

    def _combine(self, pointer: Pointer) -> Combine:
        if pointer.alt or pointer.secondary:
            return Combine.SUBTRACT
        return (Combine.INTERSECT if pointer.ctrl else Combine.ADD) if pointer.shift else self._mode

    def _would_move(self, pointer: Pointer) -> bool:
        region = self._paint_context.pixels.region
        return region is not None and self._combine(pointer) is Combine.REPLACE and region.contains(pointer.pixel)


class Marquee(Selector):
    id, name, icon, keys, order = "marquee", "Marquee", "select", "M", 10
    hint = f"Drag to select a rectangle, then drag it to move it. {_COMBINING}"

    def enclosed(self, points: Sequence[Point], room: Rect) -> Region:
        return Region.of(Rect.spanning(points[0], points[-1]).intersection(room))

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if len(self._points) > 1 and not (rect := self.enclosed(self._points, self._room).rect).empty:
            path = QPainterPath()
            path.addRect(viewport.rect(rect))
            draw_two_tone(painter, path)
            draw_size(painter, viewport, rect)


class Lasso(Selector):
    id, name, icon, keys, order = "lasso", "Lasso", "lasso", "Q", 11
    hint = f"Draw round pixels to select them, then drag to move them. {_COMBINING}"

    def enclosed(self, points: Sequence[Point], room: Rect) -> Region:
        return raster.polygon(list(points), room)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        path = QPainterPath()
        path.addPolygon(QPolygonF([viewport.point(x + 0.5, y + 0.5) for x, y in self._points]))
        draw_two_tone(painter, path)


class Wand(Selector, FloodTool):
    id, name, icon, keys, order = "wand", "Wand", "auto-fix", "W", 12
    hint = f"Click to select an area of one colour. {_COMBINING}"
    switches = ("paint.in_frame",)

    def finish(self) -> None:
        at, flood_options = self._points[0], self.flood_options
        target = replace(self._paint_context.target_at(at), others=(), selection=None, mirror_x=False, mirror_y=False)
        self._select(lambda document: Region.union(flooded(document, target, at, flood_options)), target.area)
