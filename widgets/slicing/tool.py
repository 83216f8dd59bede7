"""The Slice tool: draws, moves, resizes and splits frames."""

from enum import StrEnum
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QCheckBox, QWidget

from core.base.geometry import Halves, Point, Rect, halves_at
from core.model.animation import Frame
from core.tools.pointer import Pointer
from core.tools.slice import FrameHandle, dragged, grip_at, sprite_at
from widgets.common.arrow_keys import arrow_direction
from widgets.common.controls import SegmentedControl, action_button, named, row
from widgets.common.drawing import handle_cursor, outline_pen
from widgets.common.theme import theme
from widgets.session.actions import Actions
from widgets.session.editor import Editor
from widgets.session.tab import Tab
from widgets.slicing.cutter import Cutter
from widgets.viewer.tool import ViewerTool
from widgets.viewer.viewer import SheetViewer
from widgets.viewer.viewport import Viewport

_MAX_WITH_HANDLES = 64
_HANDLE = 6


class SliceMode(StrEnum):
    EDIT = "edit"
    DRAW = "draw"
    SPLIT = "split"


_MODES = {
    SliceMode.EDIT: ("Edit", "Move and resize frames, and draw new ones where there are none"),
    SliceMode.DRAW: ("Draw", "Draw a frame or click a sprite, even inside another frame"),
    SliceMode.SPLIT: ("Knife", "Click a frame to split it into left and right; with Shift, into top and bottom"),
}


class SliceTool(ViewerTool):
    id, name, icon, keys, order = "slice", "Slice Frames", "content-cut", "Shift+C", 1
    hint = (
        "Click a sprite or drag to make a frame. Drag frames or their edges; arrows nudge. Shift adds to the selection."
    )

    def __init__(self, editor: Editor, viewer: SheetViewer, actions: Actions, cutter: Cutter) -> None:
        self._editor, self._viewer, self._actions, self._cutter = editor, viewer, actions, cutter
        self._mode, self._animates = SliceMode.EDIT, True
        self._start: Pointer | None = None
        self._moved = False
        self._grip: FrameHandle | None = None
        self._held: list[Frame] = []  # as they were when the drag began
        self._band: Rect | None = None
        self._knife: tuple[int, Halves] | None = None

    def options(self) -> QWidget:
        modes = SegmentedControl("Slice mode", _MODES)
        modes.chosen.connect(self._set_mode)
        animates = named(QCheckBox("Animate"), "Animate new frames", "Add each new frame to the current animation")
        animates.setChecked(self._animates)
        animates.toggled.connect(lambda on: setattr(self, "_animates", on))
        ids = ("frame.split", "frame.merge", "frame.fit", "frame.remove")
        return row(modes, *(action_button(self._actions[id]) for id in ids), animates, None, spacing=6)

    def hover(self, pointer: Pointer | None) -> None:
        knife = self._knife_at(pointer) if pointer and self._mode is SliceMode.SPLIT else None
        if knife != self._knife:
            self._knife = knife
            self._viewer.update()
        grip = self._grip_at(pointer) if pointer else None
        self.cursor = handle_cursor(grip.x, grip.y) if grip else Qt.CursorShape.CrossCursor
        self._viewer.setCursor(self.cursor)

    def press(self, pointer: Pointer) -> None:
        editor = self._editor
        editor.end_gesture()
        self._start, self._moved, self._held = pointer, False, []
        self._grip = grip = self._grip_at(pointer)
        if grip and not (pointer.shift or pointer.ctrl):
            if grip.frame.id not in editor.selection.frames:
                editor.select(frames=(grip.frame.id,))
            self._held = self._selected()

    def drag(self, pointer: Pointer) -> None:
        if (start := self._start) is None:
            return
        self._moved |= max(abs(pointer.x - start.x), abs(pointer.y - start.y)) >= start.reach
        if self._mode is SliceMode.SPLIT:
            self.hover(pointer)
        elif self._moved and self._grip and self._held:
            self._drag_frames(self._held, self._grip, Point(round(pointer.x - start.x), round(pointer.y - start.y)))
        elif self._moved:
            self._band = Rect.spanning(start.pixel, pointer.pixel).intersection(self._editor.document.sheet.rect)
            self._viewer.update()

    def release(self, pointer: Pointer) -> None:
        from core.commands.slicing_by_hand import split_frames

        editor, start, band, grip = self._editor, self._start, self._band, self._grip
        self._start = self._band = None
        self._viewer.update()
        editor.end_gesture()
        if start is None:
            return
        selected, adding = editor.selection.frames, self._mode is SliceMode.EDIT and (start.shift or start.ctrl)
        if self._mode is SliceMode.SPLIT:
            if knife := self._knife_at(pointer):
                editor.apply("Split frame", lambda document: split_frames(document, dict([knife])))
            self.hover(pointer)
        elif band and adding:
            editor.select(frames=tuple(dict.fromkeys([*selected, *(f.id for f in editor.frame_index.touching(band))])))
        elif band:
            self._add(editor.tab, None if band.empty else band)
        elif grip and adding:
            id = grip.frame.id
            editor.select(frames=tuple(each for each in selected if each != id) if id in selected else (*selected, id))
        elif grip and not self._moved:
            editor.select(frames=(grip.frame.id,))
        elif not grip:
            at, distance = pointer.pixel, self._cutter.distance
            editor.compute(
                "Finding the sprite",
                lambda document, _: sprite_at(document, at, distance),
                partial(self._add, editor.tab),
            )

    def cancel(self) -> None:
        self._start = self._band = None

    def key_press(self, event: QKeyEvent) -> bool:
        """Arrows move the selected frames; with Shift, their right and bottom edges."""
        frames, by = self._selected(), arrow_direction(event)
        if not frames or not by:
            return False
        resizing = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._drag_frames(frames, FrameHandle(frames[0], resizing, resizing), by)
        return True

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        colours = theme()
        if self._knife:
            first, second = self._knife[1]
            painter.setPen(outline_pen(colours.problem, 2))
            painter.drawLine(viewport.point(*second.origin), viewport.point(first.right, first.bottom))
        if self._band:
            area = viewport.rect(self._band)
            painter.setPen(outline_pen(colours.accent))
            painter.drawRect(area)
            size = f" {self._band.w}×{self._band.h} "
            tag = painter.boundingRect(QRectF(area.bottomRight() + QPointF(4, 4), area.size()), 0, size)
            painter.fillRect(tag, QColor(colours.accent))
            painter.setPen(QColor(colours.on_accent))
            painter.drawText(tag, size)
        if self._mode is SliceMode.EDIT and len(self._editor.selection.frames) <= _MAX_WITH_HANDLES:
            painter.setPen(outline_pen(colours.on_accent))
            painter.setBrush(QColor(colours.accent))
            for x, y, w, h in (frame.rect for frame in self._selected()):
                for across, down in ((a, d) for a in (0, 0.5, 1) for d in (0, 0.5, 1) if (a, d) != (0.5, 0.5)):
                    at = viewport.point(x + across * w, y + down * h)
                    painter.drawRect(QRectF(at.x() - _HANDLE / 2, at.y() - _HANDLE / 2, _HANDLE, _HANDLE))

    def _set_mode(self, mode: str) -> None:
        self._mode = SliceMode(mode)
        self._viewer.setFocus()
        self._viewer.update()

    def _selected(self) -> list[Frame]:
        return [self._editor.document.frames[id] for id in self._editor.selection.frames]

    def _grip_at(self, pointer: Pointer) -> FrameHandle | None:
        editor = self._editor
        return grip_at(editor.document, editor.selection.frames, pointer) if self._mode is SliceMode.EDIT else None

    def _knife_at(self, pointer: Pointer) -> tuple[int, Halves] | None:
        frame = self._editor.frame_index.at(pointer.pixel)
        halves = frame and halves_at(frame.rect, pointer.corner, stacked=pointer.shift)
        return (frame.id, halves) if frame and halves else None

    def _drag_frames(self, frames: list[Frame], grip: FrameHandle, by: Point) -> None:
        from core.commands.slicing_by_hand import reshape_frames

        after = dragged(frames, grip, by, self._editor.document.sheet.rect)
        label = ("Resize frame" if grip.resizes else "Move frame") + "s" * (len(frames) > 1)
        self._editor.apply(label, lambda document: reshape_frames(document, after), (label, frames[0].id))

    def _add(self, tab: Tab, rect: Rect | None) -> None:
        from core.commands.slicing_by_hand import add_frame

        editor = self._editor
        if tab is not editor.tab:
            return
        same = [frame.id for frame in editor.frame_index.touching(rect) if frame.rect == rect] if rect else []
        if rect is None or same:
            editor.select(frames=tuple(same[:1]))
            return
        animation = editor.selection.animation if self._animates else None
        editor.apply_slowly(
            "Add frame",
            lambda document: add_frame(document, rect, animation),
            lambda: editor.select(frames=(next(reversed(editor.document.frames)),)),
            pixels=rect.w * rect.h,
        )
