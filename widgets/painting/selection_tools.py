"""The marquees, the lasso, the wand and the move tool. Each can also drag the selected pixels and their handles."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPainterPath, QPolygonF
from PySide6.QtWidgets import QWidget

from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.imaging.region import Region
from core.model.document import Document
from core.tools import raster
from core.tools.flood import flooded
from core.tools.pointer import Pointer
from core.tools.selection import BITS_A_PIXEL, Combine, combined
from widgets.common.arrow_keys import arrow_nudge
from widgets.common.controls import SegmentedControl
from widgets.painting.brush_cursor import draw_size, draw_two_tone
from widgets.painting.paint_context import PaintContext
from widgets.painting.pixel_tool import FloodTool, PixelTool
from widgets.painting.selection_edits import SelectionEdits
from widgets.painting.transform_drag import TransformDrag
from widgets.painting.transform_fields import TransformFields
from widgets.painting.transform_handles import MARGIN, Action, Grip, Handles
from widgets.session.actions import Actions
from widgets.viewer.viewport import Viewport

_COMBINING = "Shift adds; Alt or the right button subtracts."


_HANDLES = "Handles scale; drag just outside them to rotate or skew."
_COMMIT_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Move(PixelTool):
    id, name, icon, keys, order = "move", "Move", "cursor-move", "V", 14
    hint = f"Drag the selected pixels, or else a frame's art. Ctrl copies, and arrows nudge. {_HANDLES}"
    switches: tuple[str, ...] = ("paint.in_frame",)
    uses_right_button = False

    def __init__(self, paint_context: PaintContext, actions: Actions, edits: SelectionEdits) -> None:
        super().__init__(paint_context, actions)
        self._edits = edits
        self._moving: TransformDrag | None = None
        self._nudge = object()
        self._drawn = QRect()  # what the handles cover on screen
        if type(self) is Move:
            self.cursor = Qt.CursorShape.SizeAllCursor
        paint_context.region_changed.connect(self._repaint_handles)

    def controls(self) -> list[QWidget]:
        return [*super().controls(), TransformFields(self._paint_context, self._actions, self._edits)]

    def hover(self, pointer: Pointer | None) -> None:
        cursor, handles = self.cursor, self._handles()
        if pointer and handles and (grip := self._grip_at(pointer)):
            cursor = handles.cursor(grip)
        elif pointer and self._would_move(pointer):
            cursor = Qt.CursorShape.SizeAllCursor
        if self._viewer.cursor().shape() != Qt.CursorShape.OpenHandCursor:
            self._viewer.setCursor(cursor)

    def press(self, pointer: Pointer) -> None:
        no_target = (
            self._paint_context.pixels.region is None and self._paint_context.begin_at(pointer.pixel).frame is None
        )
        if no_target and self._editor.document.frames:
            raise UserError("There is no frame here to move the art of; select some pixels first")
        self._moving = TransformDrag(self._paint_context, self._edits, pointer, self._grip_at(pointer))

    def drag(self, pointer: Pointer) -> None:
        if self._moving is not None:
            self._moving.follow(pointer)
            self._edits.show_drag(self._moving.wanted)
            self._repaint_handles()

    def release(self, pointer: Pointer) -> None:
        if moving := self._end_drag():
            moving.apply()

    def cancel(self) -> None:
        self._end_drag()

    def wants_key(self, event: QKeyEvent) -> bool:
        return event.key() in _COMMIT_KEYS and self._edits.session.under_way

    def key_press(self, event: QKeyEvent) -> bool:
        session = self._edits.session
        if session.under_way and event.key() in (*_COMMIT_KEYS, Qt.Key.Key_Escape):
            session.take_back() if event.key() == Qt.Key.Key_Escape else session.commit()
            return True
        by = arrow_nudge(event)
        if by is None or (self._paint_context.pixels.region is None and type(self) is not Move):
            return super().key_press(event)
        if not event.isAutoRepeat():  # a held key is one undo step
            self._nudge = object()
        try:
            self._edits.transform("Nudge", lambda held: held.moved(*by), self._nudge)
        except UserError as error:
            self._editor.show_error(error)
        return True

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        painter.setClipping(False)  # in focus mode, handles may lie outside the frame
        if self._moving is not None:
            self._moving.paint(painter, viewport)
        if handles := self._handles():
            handles.paint(painter, self._transforming)
        self._drawn = self._covered()

    @property
    def _transforming(self) -> bool:
        return self._edits.session.active or (self._moving is not None and self._moving.grip is not None)

    def _handles(self) -> Handles | None:
        transform = self._edits.shown_transform
        return Handles(transform, self._viewer.viewport, with_pivot=self._transforming) if transform else None

    def _grip_at(self, pointer: Pointer) -> Grip | None:
        handles = self._handles()
        return handles.grip_at(pointer) if handles and not pointer.secondary else None

    def _would_move(self, pointer: Pointer) -> bool:
        return True

    def _covered(self) -> QRect:
        """The part of the viewer that the handles and a drag's preview take."""
        if (transform := self._moving.wanted if self._moving else self._edits.shown_transform) is None:
            return QRect()
        pivot = Rect(*Pointer(*transform.point(transform.pivot)).pixel, 1, 1)
        area = self._viewer.viewport.rect(
            Rect.around([transform.bounds, pivot, self._moving.start_rect if self._moving else pivot])
        )
        return area.adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN).intersected(QRectF(self._viewer.rect())).toAlignedRect()

    def _repaint_handles(self) -> None:
        if self._viewer.tool is self:
            self._viewer.update(self._drawn.united(self._covered()))

    def _end_drag(self) -> TransformDrag | None:
        moving, self._moving = self._moving, None
        self._edits.show_drag(None)
        self._repaint_handles()
        return moving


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
        for how in (Combine.ADD, Combine.SUBTRACT, Combine.INTERSECT):
            modes.buttons[how].setStyleSheet("padding-left: 1px; padding-right: 1px")
        modes.chosen.connect(lambda mode: setattr(self, "_mode", mode))
        return [modes, *super().controls()]

    def press(self, pointer: Pointer) -> None:
        if self._grip_at(pointer) or self._would_move(pointer):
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
            self._paint_context.visit(self._paint_context.target_at(self._points[0]).frame)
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

    def _grip_at(self, pointer: Pointer) -> Grip | None:
        """Until a transform has begun, adding to the selection comes before rotating or skewing it."""
        grip, combining = super()._grip_at(pointer), self._combine(pointer) is not Combine.REPLACE
        return None if grip and combining and grip.action is not Action.SCALE and not self._transforming else grip

    def _would_move(self, pointer: Pointer) -> bool:
        region, transform = self._paint_context.pixels.region, self._edits.shown_transform
        if transform is not None and self._transforming:
            return max(map(abs, transform.spot((pointer.x, pointer.y)))) <= 0.5
        return region is not None and self._combine(pointer) is Combine.REPLACE and region.contains(pointer.pixel)


class Marquee(Selector):
    id, name, icon, keys, order = "marquee", "Marquee", "select", "M", 10
    hint = f"Drag to select a rectangle. {_COMBINING} {_HANDLES}"
    oval = False

    def drag(self, pointer: Pointer) -> None:
        """Shift makes it square, unless it was held from the start, to add."""
        if self._points and pointer.shift and not self._pressed.shift:
            x, y = raster.square_end(self._points[0], pointer.pixel)
            pointer = replace(pointer, x=x + 0.5, y=y + 0.5)
        super().drag(pointer)

    def enclosed(self, points: Sequence[Point], room: Rect) -> Region:
        return raster.solid(Rect.spanning(points[0], points[-1]), self.oval, room)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        super().paint(painter, viewport)
        if len(self._points) > 1:
            rect = Rect.spanning(self._points[0], self._points[-1])
            if not (rect := rect if self.oval else rect.intersection(self._room)).empty:
                path = QPainterPath()
                (path.addEllipse if self.oval else path.addRect)(viewport.rect(rect))
                draw_two_tone(painter, path)
                draw_size(painter, viewport, rect)


class EllipticalMarquee(Marquee):
    id, name, icon, keys, order = "oval_marquee", "Elliptical Marquee", "selection-ellipse", "Shift+M", 11
    hint = f"Drag to select an ellipse. {_COMBINING} {_HANDLES}"
    oval = True


class Lasso(Selector):
    id, name, icon, keys, order = "lasso", "Lasso", "lasso", "Q", 12
    hint = f"Draw round pixels to select them, then drag to move them. {_COMBINING}"

    def enclosed(self, points: Sequence[Point], room: Rect) -> Region:
        return raster.polygon(list(points), room)

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        super().paint(painter, viewport)
        path = QPainterPath()
        path.addPolygon(QPolygonF([viewport.point(x + 0.5, y + 0.5) for x, y in self._points]))
        draw_two_tone(painter, path)


class Wand(Selector, FloodTool):
    id, name, icon, keys, order = "wand", "Wand", "auto-fix", "W", 13
    hint = f"Click to select an area of one colour. {_COMBINING}"
    switches = ("paint.in_frame",)

    def finish(self) -> None:
        at, flood_options = self._points[0], self.flood_options
        target = replace(self._paint_context.target_at(at), others=(), selection=None, mirror_x=False, mirror_y=False)
        self._select(lambda document: Region.union(flooded(document, target, at, flood_options)), target.area)
