"""Drawing, moving and resizing a frame's boxes on the sheet."""

from typing import NamedTuple

from core.base.geometry import Rect
from core.model.animation import Frame
from core.tools.pointer import Pointer, side_at


class BoxHandle(NamedTuple):
    """Which edges are held: -1 the left or top, 1 the right or bottom. With neither, the whole box is."""

    x: int
    y: int


def grip_at(frame: Frame, name: str, pointer: Pointer) -> BoxHandle | None:
    """None if the frame has no such box, or the pointer is not on it."""
    if (box := frame.box(name)) is None:
        return None
    rect = box.rect.moved(*frame.rect.origin)
    x, y = side_at(pointer.x - rect.x, rect.w, pointer.reach), side_at(pointer.y - rect.y, rect.h, pointer.reach)
    return None if x is None or y is None else BoxHandle(x, y)


def box_under(frame: Frame, pointer: Pointer) -> str | None:
    """The name of the smallest box that the pointer is on."""
    boxes = [box for box in frame.boxes if grip_at(frame, box.name, pointer) is not None]
    return min(boxes, key=lambda box: box.rect.w * box.rect.h).name if boxes else None


class BoxDrag:
    """Moves or resizes the box of this name if the pointer is on it, and otherwise draws it anew."""

    def __init__(self, frame: Frame, name: str, pointer: Pointer) -> None:
        self.frame, self.name, self._start = frame, name, pointer
        self._grip = grip_at(frame, name, pointer)

    def rect(self, pointer: Pointer) -> Rect:
        """From the frame's corner. It is never empty: an edge dragged past its opposite turns the box over."""
        box = self.frame.box(self.name)
        if box is None or self._grip is None:
            return Rect.spanning(self._start.pixel, pointer.pixel).within(self.frame.rect)
        dx, dy = round(pointer.x - self._start.x), round(pointer.y - self._start.y)
        if self._grip == (0, 0):
            return box.rect.moved(dx, dy)
        x, w = _stretched(box.rect.x, box.rect.w, self._grip.x, dx)
        y, h = _stretched(box.rect.y, box.rect.h, self._grip.y, dy)
        return Rect(x, y, w, h)


def _stretched(start: int, length: int, side: int, by: int) -> tuple[int, int]:
    low, high = sorted((start + by * (side < 0), start + length + by * (side > 0)))
    return low, max(1, high - low)
