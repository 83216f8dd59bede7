"""Which step of an animation shows at a given time. Exact, so playback cannot drift."""

import math
from collections.abc import Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

_INT64_ROOM = 2**61


def exact_type(largest: int) -> np.dtype[Any]:
    """Many unrelated denominators can outgrow 64 bits; numpy then works on Python's integers."""
    return np.dtype(np.int64 if largest < _INT64_ROOM else object)


class Direction(StrEnum):
    FORWARD = "forward"
    REVERSE = "reverse"
    PINGPONG = "pingpong"
    PINGPONG_REVERSE = "pingpong_reverse"

    @property
    def ping_pong(self) -> bool:
        return self in (Direction.PINGPONG, Direction.PINGPONG_REVERSE)

    @property
    def backwards(self) -> bool:
        """Whether it starts at the last step."""
        return self in (Direction.REVERSE, Direction.PINGPONG_REVERSE)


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
        return cls(np.array(lengths, exact_type(sum(lengths))), unit, direction, repeat)

    def retimed(self, durations: Mapping[int, Fraction]) -> "Timing":
        """This timing with new durations for some steps. The others are never visited one by one."""
        unit = math.lcm(self.unit, *{duration.denominator for duration in durations.values()})
        scale = unit // self.unit
        changed = [duration.numerator * (unit // duration.denominator) for duration in durations.values()]
        lengths = self.lengths.astype(exact_type(int(self.edges[-1]) * scale + sum(changed)))
        if scale > 1:
            lengths *= scale
        lengths[list(durations)] = changed
        return Timing(lengths, unit, self.direction, self.repeat)

    @cached_property
    def edges(self) -> NDArray[Any]:
        """Where each step starts when they are laid end to end in stored order, and where the last one ends."""
        edges = np.zeros(len(self.lengths) + 1, self.lengths.dtype)
        np.cumsum(self.lengths, out=edges[1:])
        return edges

    @cached_property
    def seconds(self) -> NDArray[np.float64]:
        """`edges` in seconds, rounded: for drawing, never for playing."""
        edges = self.edges if self.unit < _INT64_ROOM else self.edges.astype(object)
        return np.asarray(edges / self.unit, np.float64)

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """The steps of one cycle, as played. A ping-pong does not double its ends."""
        order = np.arange(len(self.lengths))
        if self.direction.backwards:
            order = order[::-1]
        if self.direction.ping_pong:
            order = np.concatenate([order, order[-2:0:-1]])
        return order

    @cached_property
    def ends(self) -> NDArray[Any]:
        """When each entry of `order` ends."""
        return self.edges[1:] if self.direction is Direction.FORWARD else np.cumsum(self.lengths[self.order])

    def positions_of(self, steps: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The first and the last entry of `order` that show each step. They differ only inside a ping-pong."""
        last = len(self.lengths) - 1
        out = last - steps if self.direction.backwards else steps
        if not self.direction.ping_pong:
            return out, out
        return out, np.where(out > 0, 2 * last - out, out)

    @property
    def cycle(self) -> Fraction:
        """Seconds that one cycle lasts."""
        return Fraction(int(self.ends[-1]), self.unit) if len(self.lengths) else Fraction(0)

    @property
    def returns_to_start(self) -> bool:
        """A ping-pong that ends shows its first step once more, after its last cycle."""
        return self.direction.ping_pong and self.repeat > 0 and len(self.lengths) > 1

    @property
    def total(self) -> Fraction:
        """Seconds until it ends, or of one cycle if it never does."""
        return self.cycle * max(self.repeat, 1) + self.start_of(1 if self.returns_to_start else 0)

    def finished(self, time: Fraction) -> bool:
        return self.repeat > 0 and time >= self.total

    def time_in_cycle(self, time: Fraction) -> Fraction:
        """Seconds since the present cycle began. A finished animation rests at the end of the step that it holds."""
        return self.start_of(self.position_at(time) + 1) if self.finished(time) else time % self.cycle

    def position_at(self, time: Fraction) -> int:
        """The entry of `order` that shows `time` seconds from the start. A finished animation holds the last shown."""
        if self.finished(time):
            return 0 if self.returns_to_start else len(self.order) - 1
        return int(np.searchsorted(self.ends, math.floor(time * self.unit) % int(self.ends[-1]), "right"))

    def step_at(self, time: Fraction) -> int:
        return int(self.order[self.position_at(time)])

    def start_of(self, position: int) -> Fraction:
        """When an entry of `order` starts."""
        return Fraction(int(self.ends[position - 1]), self.unit) if position else Fraction(0)
