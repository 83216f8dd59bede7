"""One drag of a selection, or of one of its handles."""

from dataclasses import replace

from PySide6.QtGui import QPainter

from core.base.geometry import Point, Rect
from core.imaging.region import Region
from core.model.frame_index import index_of
from core.tools.floating import Floating
from core.tools.pointer import Pointer
from core.tools.transform import Transform
from widgets.painting.paint_context import PaintContext
from widgets.painting.selection_edits import SelectionEdits
from widgets.painting.transform_handles import Action, Grip
from widgets.painting.transform_preview import TransformPreview
from widgets.painting.transform_session import LABEL
from widgets.viewer.viewport import Viewport

_LIVE_COST = 2**19  # what can be put down within a screen refresh; see `SelectionEdits.cost`


class TransformDrag:
    """With no grip it moves. What is too much to put down at every step is previewed, and put down on release."""

    def __init__(self, paint_context: PaintContext, edits: SelectionEdits, start: Pointer, grip: Grip | None) -> None:
        self._paint_context, self._edits, self._start, self.grip = paint_context, edits, start, grip
        self._target, self._layers = paint_context.selection_target(), edits.layers
        self._held = edits.held(self._target)
        self._region = self._target.selection or Region.of(self._target.bounds)
        self._first = self._held.transform if self._held else Transform(self._region.rect)
        self.wanted = self._done = self._first
        self._copy, self._at = start.ctrl and grip is None, start.pixel
        self._preview: TransformPreview | None = None
        self._note_state()

    @property
    def start_rect(self) -> Rect:
        """Where the pixels were when the drag began."""
        return self._region.rect

    def follow(self, pointer: Pointer) -> None:
        self.wanted = self._transform_for(pointer)
        if self._preview is None and self._edits.cost(self._target, self.wanted) <= _LIVE_COST:
            self.apply()
        elif self._preview is None and not (self.grip and self.grip.action is Action.PIVOT):
            self._preview = TransformPreview(
                self._paint_context.editor.document, self._layers, self._region, self._held
            )

    def apply(self) -> None:
        document, region = self._state
        # A keyboard command may have changed the document or the selection since the last step.
        stale = document is not self._paint_context.editor.document or region is not self._paint_context.pixels.region
        if self.wanted == self._done or stale:
            return
        wanted, copy, self._copy, self._done = self.wanted, self._copy, False, self.wanted
        frame, carried = (
            index_of(document.frames).at(self._at),
            self.grip is None and self._target.selection is not None,
        )

        def change(held: Floating) -> Floating:
            held = held.confined_to(frame.rect if frame else None) if held.confined and carried else held
            return replace(held, transform=wanted)

        self._edits.transform(LABEL if self.grip else "Move pixels", change, self, copy, expected=wanted)
        self._note_state()

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        if self._preview is not None:
            self._preview.paint(painter, viewport, self.wanted)

    def _note_state(self) -> None:
        self._state = self._paint_context.editor.document, self._paint_context.pixels.region

    def _transform_for(self, pointer: Pointer) -> Transform:
        start, first = self._start, self._first
        by = pointer.x - start.x, pointer.y - start.y
        match self.grip:
            case None:
                dx, dy = pointer.pixel.x - start.pixel.x, pointer.pixel.y - start.pixel.y
                dx, dy = (dx, dy) if not pointer.shift else (dx, 0) if abs(dx) > abs(dy) else (0, dy)
                self._at = Point(start.pixel.x + dx, start.pixel.y + dy)
                return first.moved(dx, dy)
            case Grip(Action.SCALE, handle):
                return first.scaled_by_drag(handle, by, pointer.shift, pointer.alt)
            case Grip(Action.SKEW, handle):
                return first.skewed_by_drag(handle, by, pointer.shift)
            case Grip(Action.ROTATE):
                return first.rotated_by_drag((start.x, start.y), (pointer.x, pointer.y), pointer.shift)
            case _:
                return first.with_pivot((pointer.x, pointer.y))
