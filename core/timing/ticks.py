"""For how many ticks a game that draws once a tick shows each step of an animation."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.timing.step_timing import Timing, exact_type

PC_TIMER = Fraction(1_193_182, 65_536)
USUAL_RATES = (PC_TIMER, Fraction(20), Fraction(30), Fraction(50), Fraction(60), Fraction(120))


@dataclass(frozen=True)
class TickFit:
    """One entry for each step that was asked about."""

    fewest: NDArray[np.int64]  # ticks for which it is on screen, over all the loops
    most: NDArray[np.int64]
    uneven: NDArray[np.bool_]  # not a whole number of ticks, so it is cut short or held over

    @property
    def skipped(self) -> NDArray[np.bool_]:
        """In some loop no tick falls inside it. Such a step is uneven too."""
        return self.fewest < 1


def tick_fit(timing: Timing, rate: Fraction, steps: ArrayLike | None = None) -> TickFit:
    """How these steps, by default all, fare in a game that starts the animation on a tick and carries its remainder."""
    indices = np.arange(len(timing.lengths)) if steps is None else np.asarray(steps, np.intp)
    # In these units both a tick and every step are whole.
    tick, cycle = timing.unit * rate.denominator, int(timing.cycle * timing.unit) * rate.numerator
    dtype = exact_type(max(tick, cycle, rate.numerator))
    lengths = timing.lengths[indices].astype(dtype) * rate.numerator
    whole, rest = (lengths // tick).astype(np.int64), lengths % tick
    positions = np.array(timing.positions_of(indices))
    ends = timing.ends[positions].astype(dtype) * rate.numerator
    if timing.returns_to_start:
        ends[1, positions[1] == 0] += cycle
    # A step gets an extra tick if it waits less than `rest` for its first. Loops shift the wait by multiples of `gap`.
    gap = tick if timing.repeat == 1 else math.gcd(cycle, tick)
    least_wait = (lengths - ends) % gap
    longest_wait = least_wait + (tick - gap)
    return TickFit(whole + (longest_wait < rest).all(0), whole + (least_wait < rest).any(0), np.asarray(rest != 0))


def snapped(duration: Fraction, rate: Fraction) -> Fraction:
    """The nearest whole number of ticks, and at least one, in seconds."""
    return max(1, math.floor(duration * rate + Fraction(1, 2))) / rate


def count_misfits(timing: Timing, rate: Fraction) -> tuple[int, int]:
    """How many steps are uneven, and how many of those a game would skip."""
    tick = timing.unit * rate.denominator
    dtype = exact_type(max(tick, rate.numerator * int(timing.edges[-1]), rate.numerator))
    lengths = timing.lengths.astype(dtype, copy=False) * rate.numerator
    short = np.flatnonzero(lengths < tick)
    skipped = np.count_nonzero(tick_fit(timing, rate, short).skipped) if len(short) else 0
    return int(np.count_nonzero(lengths // tick * tick != lengths)), int(skipped)
