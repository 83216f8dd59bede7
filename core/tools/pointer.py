"""The mouse or pen, as tools see it."""

import math
from dataclasses import dataclass

from core.base.geometry import Point


@dataclass(frozen=True)
class Pointer:
    x: float  # in sheet coordinates
    y: float
    secondary: bool = False  # the right button
    shift: bool = False
    ctrl: bool = False
    alt: bool = False
    pressure: float = 1.0
    reach: float = 0.5  # how many sheet pixels away a handle can be grabbed, at this zoom

    @property
    def pixel(self) -> Point:
        return Point(math.floor(self.x), math.floor(self.y))

    @property
    def corner(self) -> Point:
        """The nearest corner between pixels."""
        return Point(round(self.x), round(self.y))


def side_at(at: float, length: int, reach: float) -> int | None:
    """Which end of a side is within reach, 0 for its middle, or None if it is out of reach."""
    inner = min(reach, length / 4)  # a small frame keeps a middle to be moved by
    if not -reach <= at <= length + reach:
        return None
    return -1 if at <= inner else 1 if at >= length - inner else 0
