"""Frames, which are rectangles on the sheet, and the animations that show them."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import Annotated

from msgspec import Meta

from core.base.geometry import ORIGIN, Point, Rect
from core.base.limits import MAX_SIDE
from core.base.value import Model
from core.timing.step_timing import Direction, Timing

DEFAULT_DURATION = Fraction(1, 10)
MAX_REPEAT = 65_535
MAX_REACH = 2 * MAX_SIDE  # of a rectangle, pivot or offset, from its origin


def _check_reach(what: str, *numbers: int) -> None:
    if max(numbers) > MAX_REACH or min(numbers) < -MAX_REACH:
        raise ValueError(f"{what} is more than {MAX_REACH:,} pixels out")


class Box(Model, frozen=True):
    name: str
    rect: Rect  # from the frame's top-left corner

    def __post_init__(self) -> None:
        _check_reach("a box", *self.rect)


class AttachmentPoint(Model, frozen=True, omit_defaults=True):
    """Where a game hangs something on a frame: a hand, a muzzle."""

    name: str
    at: Point  # a pixel corner, from the frame's top-left
    angle: float = 0.0  # the way it faces, in degrees clockwise from the right: over -180, up to 180
    mirrored: bool = False  # what hangs here is flipped top to bottom before it is turned
    unsure: bool = False  # tracking found no good match, and the artist has not placed it since

    def __post_init__(self) -> None:
        if not -180 < self.angle <= 180:
            raise ValueError("a point's angle must be over -180 and at most 180")

    def moved(self, dx: int, dy: int) -> "AttachmentPoint":
        return self.but(at=Point(self.at.x + dx, self.at.y + dy))

    def scaled(self, by: int) -> "AttachmentPoint":
        return self.but(at=Point(self.at.x * by, self.at.y * by))

    def flipped(self, flip_x: bool, flip_y: bool) -> "AttachmentPoint":
        """Its mirror image about (0, 0)."""
        if not (flip_x or flip_y):
            return self
        at = Point(-self.at.x if flip_x else self.at.x, -self.at.y if flip_y else self.at.y)
        angle = (-self.angle if flip_x != flip_y else self.angle) + (180 if flip_x else 0)
        return self.but(at=at, angle=wrapped_angle(angle), mirrored=self.mirrored ^ flip_x ^ flip_y)


def wrapped_angle(degrees: float) -> float:
    """The same direction, to a hundredth of a degree: over -180, up to 180."""
    return (18_000 - (18_000 - round(degrees * 100)) % 36_000) / 100


class Frame(Model, frozen=True):
    id: int
    rect: Rect  # may overhang the sheet, which is clear there
    pivot: Point  # a pixel corner, from the frame's top-left
    name: str = ""
    boxes: tuple[Box, ...] = ()
    points: tuple[AttachmentPoint, ...] = ()

    def __post_init__(self) -> None:
        _check_reach("a frame or its pivot", *self.rect, *self.pivot)
        for point in self.points:
            _check_reach("a point", *point.at)

    def box(self, name: str) -> Box | None:
        return next((box for box in self.boxes if box.name == name), None)

    def point(self, name: str) -> AttachmentPoint | None:
        return next((point for point in self.points if point.name == name), None)

    def reframed(self, rect: Rect) -> "Frame":
        """With another rectangle, while its pivot, boxes and points stay on the same pixels of the sheet."""
        dx, dy = self.rect.within(rect).origin
        boxes = tuple(box.but(rect=box.rect.moved(dx, dy)) for box in self.boxes)
        points = tuple(point.moved(dx, dy) for point in self.points)
        return self.but(rect=rect, pivot=Point(self.pivot.x + dx, self.pivot.y + dy), boxes=boxes, points=points)

    @classmethod
    def standing(cls, id: int, rect: Rect, name: str = "") -> "Frame":
        """A frame with its pivot at the middle of its bottom edge."""
        return cls(id, rect, Point(rect.w // 2, rect.h), name)


def shift_between(frame: Frame, other: Frame) -> Point:
    """From a pixel of `frame` to the pixel of `other` that is as far from its pivot."""
    return Point(
        other.rect.x + other.pivot.x - frame.rect.x - frame.pivot.x,
        other.rect.y + other.pivot.y - frame.rect.y - frame.pivot.y,
    )


class Step(Model, frozen=True):
    frame: int  # its id
    duration: Fraction  # seconds
    offset: Point = ORIGIN
    flip_x: bool = False
    flip_y: bool = False
    event: str = ""

    def __post_init__(self) -> None:
        if self.duration.numerator <= 0:
            raise ValueError("a step's duration must be more than zero")
        if self.offset is not ORIGIN:
            _check_reach("a step's offset", *self.offset)

    def mirrored(self) -> "Step":
        return self.but(flip_x=not self.flip_x, offset=Point(-self.offset.x, self.offset.y))

    def place(self, frame: Frame, part: Rect | None = None) -> Rect:
        """Where the frame, or a part such as a box, is drawn if the actor stands at (0, 0). Flips turn on the pivot."""
        x, y, w, h = (part or Rect(0, 0, *frame.rect.size)).moved(-frame.pivot.x, -frame.pivot.y)
        return Rect(-x - w if self.flip_x else x, -y - h if self.flip_y else y, w, h).moved(*self.offset)

    def place_point(self, frame: Frame, point: AttachmentPoint) -> AttachmentPoint:
        """Where one of the frame's points is, and the way it faces, if the actor stands at (0, 0)."""
        return point.moved(-frame.pivot.x, -frame.pivot.y).flipped(self.flip_x, self.flip_y).moved(*self.offset)


class Animation(Model, frozen=True, dict=True):
    name: str  # unique in its document
    steps: tuple[Step, ...] = ()
    direction: Direction = Direction.FORWARD
    repeat: Annotated[int, Meta(ge=0)] = 0  # whole cycles; 0 is for ever

    @cached_property
    def timing(self) -> Timing:
        return Timing.of([step.duration for step in self.steps], self.direction, self.repeat)

    def bounds(self, frames: dict[int, Frame]) -> Rect:
        """The area that it draws in, if the actor stands at (0, 0). Remembered for the frames last asked about."""
        known: tuple[dict[int, Frame], Rect] | None = self.__dict__.get("_bounds")
        if known is None or known[0] is not frames:
            poses = {(step.frame, step.offset, step.flip_x, step.flip_y): step for step in self.steps}
            known = frames, Rect.around(step.place(frames[step.frame]) for step in poses.values())
            self.__dict__["_bounds"] = known
        return known[1]

    def retimed(self, durations: Mapping[int, Fraction]) -> "Animation":
        """With new durations for some steps, by index. What was worked out for the others is carried over."""
        changed = {index: duration for index, duration in durations.items() if self.steps[index].duration != duration}
        if not changed:
            return self
        steps = list(self.steps)
        for index, duration in changed.items():
            steps[index] = steps[index].but(duration=duration)
        animation = self.but(steps=tuple(steps))
        animation.__dict__.update(self.__dict__, timing=self.timing.retimed(changed))
        return animation
