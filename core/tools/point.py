"""Dragging attachment points, and the handles that turn them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from core.base.geometry import Point
from core.commands.points import place_points, set_points
from core.model.animation import AttachmentPoint, Frame
from core.model.document import Document
from core.tools.pivot import pivot_on_sheet
from core.tools.pointer import Pointer

HANDLE_LENGTH = 5  # in reaches of the pointer, so that it is the same on screen at any zoom
_SNAP = 15  # degrees, with Shift


class PointGrip(NamedTuple):
    frame: Frame
    point: AttachmentPoint
    turns: bool  # it is the handle, not the point


def grip_near(frames: Iterable[Frame], name: str, pointer: Pointer) -> PointGrip | None:
    """The nearest point that the pointer can grab. Only those of this name have handles, and they win ties."""
    gaps = []
    for frame in frames:
        for point in frame.points:
            x, y = point.moved(*frame.rect.origin).at
            spots: dict[bool, tuple[float, float]] = {False: (x, y)}
            if point.name == name:
                length, angle = HANDLE_LENGTH * pointer.reach, math.radians(point.angle)
                spots[True] = x + length * math.cos(angle), y + length * math.sin(angle)
            for turns, spot in spots.items():
                gaps.append((math.dist(spot, (pointer.x, pointer.y)), PointGrip(frame, point, turns)))
    gap, grip = min(gaps, key=lambda pair: (pair[0], pair[1].point.name != name), default=(0, None))
    return grip if gap <= 1.5 * pointer.reach else None


class PointDrag:
    """A grabbed point takes those of the other frames along. Otherwise all go to one place from their pivots."""

    def __init__(self, held: Frame, frames: Iterable[Frame], name: str, pointer: Pointer) -> None:
        self._held, self._frames, self._name, self._start = held, list(frames), name, pointer
        self.grip = grip_near([held.but(points=tuple(p for p in held.points if p.name == name))], name, pointer)

    def applied(self, document: Document, pointer: Pointer) -> Document:
        """Shift keeps a move level or upright, and a turn to steps of 15 degrees."""
        frames, name = [frame for frame in self._frames if frame.id in document.frames], self._name
        if self.grip is None:
            pivot = pivot_on_sheet(self._held)
            x, y = pointer.corner.x - pivot.x, pointer.corner.y - pivot.y
            return place_points(document, name, {f.id: Point(f.pivot.x + x, f.pivot.y + y) for f in frames})
        if self.grip.turns:
            x, y = self.grip.point.moved(*self._held.rect.origin).at
            step = _SNAP if pointer.shift else 1
            angle = round(math.degrees(math.atan2(pointer.y - y, pointer.x - x)) / step) * step
            return set_points(document, [frame.id for frame in frames], name, angle=angle)
        dx, dy = round(pointer.x - self._start.x), round(pointer.y - self._start.y)
        if pointer.shift:
            dx, dy = (dx, 0) if abs(dx) >= abs(dy) else (0, dy)
        return place_points(document, name, {f.id: p.moved(dx, dy).at for f in frames if (p := f.point(name))})
