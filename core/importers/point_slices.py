"""Attachment points as Aseprite's slices. A slice of one pixel named point:hand, or point:hand@45, is a point."""

import re

from core.base.geometry import Rect
from core.model.animation import AttachmentPoint, Frame, Step, wrapped_angle

_NAME = re.compile(r"point:(.+?)(?:@(-?\d{1,3}(?:\.\d{1,20})?)( mirrored)?( unsure)?)?", re.DOTALL)


def placed_slices(frame: Frame, step: Step, scale: int = 1) -> list[tuple[str, Rect]]:
    """The names of the frame's boxes and points, and where the step shows them if the actor stands at (0, 0)."""
    boxes = [(box.name, step.place(frame, box.rect).scaled(scale)) for box in frame.boxes]
    return boxes + [_as_slice(step.place_point(frame, point).scaled(scale)) for point in frame.points]


def point_of(name: str, rect: Rect) -> AttachmentPoint | None:
    """The point at the slice's top-left corner, if its name is that of one."""
    if match := _NAME.fullmatch(name):
        angle = wrapped_angle(float(match[2] or 0))
        return AttachmentPoint(match[1], rect.origin, angle, bool(match[3]), bool(match[4]))
    return None


def _as_slice(point: AttachmentPoint) -> tuple[str, Rect]:
    facts = f"@{point.angle:g}{' mirrored' * point.mirrored}{' unsure' * point.unsure}"
    return f"point:{point.name}{'' if facts == '@0' and '@' not in point.name else facts}", Rect(*point.at, 1, 1)
