"""Which step of an animation shows at a given time. Exact, so playback cannot drift."""

import math
from collections.abc import Sequence
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Direction(StrEnum):
    FORWARD = "forward"
    REVERSE = "reverse"
    PINGPONG = "pingpong"
    PINGPONG_REVERSE = "pingpong_reverse"


class Timing:
    """One cycle of an animation. Times are counted in whole units of 1/`unit` s."""

    def __init__(self, lengths: NDArray[Any], unit: int, direction: Direction, repeat: int) -> None:
        self.lengths = lengths  # of the steps, in stored order
        self.unit, self.direction, self.repeat = unit, direction, repeat

    @classmethod
    def of(cls, durations: Sequence[Fraction], direction: Direction, repeat: int) -> "Timing":
        ratios = [duration.as_integer_ratio() for duration in durations]
        unit = math.lcm(*{denominator for _, denominator in ratios})
        lengths = [numerator * (unit // denominator) for numerator, denominator in ratios]
        # Many unrelated denominators can outgrow 64 bits; numpy then works on Python's integers.
        return cls(np.array(lengths, np.int64 if sum(lengths) < 2**61 else object), unit, direction, repeat)

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """The steps of one cycle, as played. A ping-pong does not double its ends."""
        order = np.arange(len(self.lengths))
        if self.direction in (Direction.REVERSE, Direction.PINGPONG_REVERSE):
            order = order[::-1]
        if self.direction in (Direction.PINGPONG, Direction.PINGPONG_REVERSE):
            order = np.concatenate([order, order[-2:0:-1]])
        return order

    @cached_property
    def ends(self) -> NDArray[Any]:
        """When each entry of `order` ends."""
        return np.cumsum(self.lengths[self.order])

    @property
    def cycle(self) -> Fraction:
        """Seconds that one cycle lasts."""
        return Fraction(int(self.ends[-1]), self.unit) if len(self.lengths) else Fraction(0)

    def finished(self, time: Fraction) -> bool:
        return self.repeat > 0 and time >= self.cycle * self.repeat

    def position_at(self, time: Fraction) -> int:
        """The entry of `order` that shows `time` seconds from the start. A finished animation holds its last."""
        if self.finished(time):
            return len(self.order) - 1
        return int(np.searchsorted(self.ends, math.floor(time * self.unit) % int(self.ends[-1]), "right"))

    def step_at(self, time: Fraction) -> int:
        return int(self.order[self.position_at(time)])

    def start_of(self, position: int) -> Fraction:
        """When an entry of `order` starts."""
        return Fraction(int(self.ends[position - 1]), self.unit) if position else Fraction(0)
