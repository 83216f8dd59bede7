"""Dragging pivots on the sheet."""

from collections.abc import Iterable

from core.base.geometry import Point
from core.model.animation import Frame
from core.tools.pointer import Pointer


def pivot_on_sheet(frame: Frame) -> Point:
    return Point(frame.rect.x + frame.pivot.x, frame.rect.y + frame.pivot.y)


def pivot_near(frames: Iterable[Frame], pointer: Pointer) -> Frame | None:
    """The frame whose pivot is nearest, if the pointer can grab it. Of equals, the first."""
    gaps = ((max(abs(x - pointer.x), abs(y - pointer.y)), f) for f in frames for x, y in [pivot_on_sheet(f)])
    gap, frame = min(gaps, key=lambda pair: pair[0], default=(0, None))
    return frame if gap <= pointer.reach * 1.5 else None


class PivotDrag:
    """A grabbed pivot takes the others along by as much. Otherwise they all go to the spot that is pointed at."""

    def __init__(self, held: Frame, frames: Iterable[Frame], pointer: Pointer) -> None:
        self._held, self._start = held, pointer
        self._pivots = {frame.id: frame.pivot for frame in frames}
        self.grabbed = pivot_near([held], pointer) is not None

    def pivots(self, pointer: Pointer) -> dict[int, Point]:
        """By frame id. Shift keeps the move level or upright."""
        held = self._held
        if self.grabbed:
            dx, dy = round(pointer.x - self._start.x), round(pointer.y - self._start.y)
        else:
            dx, dy = (to - now for to, now in zip(pointer.corner, pivot_on_sheet(held), strict=True))
        if pointer.shift:
            dx, dy = (dx, 0) if abs(dx) >= abs(dy) else (0, dy)
        if self.grabbed:
            return {id: Point(x + dx, y + dy) for id, (x, y) in self._pivots.items()}
        return dict.fromkeys(self._pivots, Point(held.pivot.x + dx, held.pivot.y + dy))
