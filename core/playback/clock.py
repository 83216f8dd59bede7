"""A fixed-rate clock. Ticks are counted from one instant, so lateness never adds up."""

import math
from fractions import Fraction

_SECOND = 10**9


class TickClock:
    """Times are the system's monotonic nanoseconds."""

    def __init__(self, rate: Fraction, now: int) -> None:
        self.rate = rate
        self._started = now

    def ticks_at(self, now: int) -> int:
        return math.floor((now - self._started) * self.rate / _SECOND)

    def deadline(self, tick: int) -> int:
        return self._started + math.ceil(tick * _SECOND / self.rate)
