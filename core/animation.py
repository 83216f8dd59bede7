"""Frames, which are rectangles on the sheet, and the animations that show them."""

from fractions import Fraction
from functools import cached_property

from core.geometry import ORIGIN, Point, Rect
from core.model import Model
from core.timing import Direction, Timing

DEFAULT_DURATION = Fraction(1, 10)


class Box(Model, frozen=True):
    name: str
    rect: Rect  # from the frame's top-left corner


class Frame(Model, frozen=True):
    id: int
    rect: Rect  # may overhang the sheet, which is clear there
    pivot: Point  # a pixel corner, from the frame's top-left
    name: str = ""
    boxes: tuple[Box, ...] = ()

    @classmethod
    def standing(cls, id: int, rect: Rect, name: str = "") -> "Frame":
        """A frame with its pivot at the middle of its bottom edge."""
        return cls(id, rect, Point(rect.w // 2, rect.h), name)


class Step(Model, frozen=True):
    frame: int  # its id
    duration: Fraction  # seconds
    offset: Point = ORIGIN
    flip_x: bool = False
    flip_y: bool = False
    event: str = ""

    def place(self, frame: Frame, part: Rect | None = None) -> Rect:
        """Where the frame, or a part such as a box, is drawn if the actor stands at (0, 0). Flips turn on the pivot."""
        x, y, w, h = (part or Rect(0, 0, *frame.rect.size)).moved(-frame.pivot.x, -frame.pivot.y)
        return Rect(-x - w if self.flip_x else x, -y - h if self.flip_y else y, w, h).moved(*self.offset)


class Animation(Model, frozen=True, dict=True):
    name: str  # unique in its document
    steps: tuple[Step, ...] = ()
    direction: Direction = Direction.FORWARD
    repeat: int = 0  # whole cycles; 0 is for ever

    @cached_property
    def timing(self) -> Timing:
        return Timing.of([step.duration for step in self.steps], self.direction, self.repeat)
