"""The steps that the play head runs through, and where on the timeline it stands at a given time."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from core.model.animation import Step
from core.timing.step_timing import Timing


class PlayRange:
    """An animation with at least one step, or a looped range of it. Steps are counted in the whole animation.

    A time is seconds of playing. A spot is seconds along the timeline, where the steps lie in stored order.
    """

    def __init__(self, whole: Timing, loop: range | None) -> None:
        self._whole = whole
        every = range(len(whole.lengths))
        looped = every[loop.start : loop.stop] if loop else None
        self.steps = looped or every
        self.timing = whole
        if looped:
            self.timing = Timing(whole.lengths[looped.start : looped.stop], whole.unit, whole.direction, 0)

    def step_at(self, time: Fraction) -> int:
        return self.steps[self.timing.step_at(time)]

    def spot_at(self, time: Fraction) -> Fraction:
        position = self.timing.position_at(time)
        step, into = self.steps[self.timing.order[position]], self._into(position, time)
        return self._edge(step + 1) - into if self.runs_backwards(position) else self._edge(step) + into

    def time_at(self, spot: Fraction) -> Fraction:
        """When the play head first passes a spot, or the nearest that it ever passes."""
        under = int(np.searchsorted(self._whole.seconds, float(spot), "right")) - 1
        step = min(max(under, self.steps.start), self.steps[-1])
        position, length = self._position_of(step), self._edge(step + 1) - self._edge(step)
        into = self._edge(step + 1) - spot if self.runs_backwards(position) else spot - self._edge(step)
        return self.timing.start_of(position) + min(max(into, Fraction(0)), length * Fraction(9999, 10_000))

    def start_of(self, step: int) -> Fraction:
        return self.timing.start_of(self._position_of(step))

    def after_steps(self, time: Fraction, count: int) -> Fraction:
        """The start of the step that plays `count` later, or earlier. It wraps round."""
        return self.timing.start_of((self.timing.position_at(time) + count) % len(self.timing.order))

    def after_ticks(self, time: Fraction, count: int, rate: Fraction) -> Fraction:
        """The time of the tick that comes `count` later, or earlier. It wraps round at the start and at an end."""
        ticks = math.ceil(self.timing.total * rate)
        now = min(time * rate, Fraction(ticks)) if self.timing.repeat else time * rate
        tick = (math.floor(now) if count > 0 else math.ceil(now)) + count
        return (tick % ticks if self.timing.repeat or tick < 0 else tick) / rate

    def carried_over(self, time: Fraction, old: "PlayRange") -> Fraction:
        """The time at which the play head is as far through the same step as it was before an edit."""
        if old.timing.finished(time):
            return max(time, self.timing.total) if self.timing.repeat else Fraction(0)
        was = old.timing.position_at(time)
        same_order = (old.steps, old.timing.direction) == (self.steps, self.timing.direction)
        step = old.step_at(time)
        position = was if same_order else self._position_of(min(max(step, self.steps.start), self.steps[-1]))
        # A step that grew keeps its head where it is; one that shrank past the head still shows for a moment.
        length = self.timing.start_of(position + 1) - self.timing.start_of(position)
        into = old._into(was, time)
        most = self.timing.repeat - (0 if self.timing.returns_to_start and position == 0 else 1)
        cycles = min(time // old.timing.cycle, most) if old.timing.repeat and self.timing.repeat else 0
        return cycles * self.timing.cycle + self.timing.start_of(position) + (into if into < length else length / 2)

    def _edge(self, step: int) -> Fraction:
        return Fraction(int(self._whole.edges[step]), self._whole.unit)

    def _position_of(self, step: int) -> int:
        return int(self.timing.positions_of(np.array([step - self.steps.start]))[0][0])

    def _into(self, position: int, time: Fraction) -> Fraction:
        return self.timing.time_in_cycle(time) - self.timing.start_of(position)

    def runs_backwards(self, position: int) -> bool:
        return self.timing.direction.backwards != (position >= len(self.steps))


def loop_after_edit(loop: range, old: Sequence[Step], new: Sequence[Step]) -> range | None:
    """The range that holds the same steps once others have been added or removed. None if none of them is left."""
    gained = len(new) - len(old)
    if gained:
        at = next((i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a is not b), min(len(old), len(new)))
        start = max(at, loop.start + gained) if at < loop.start or (at == loop.start and gained > 0) else loop.start
        loop = range(start, max(at, loop.stop + gained) if at < loop.stop or len(loop) == len(old) else loop.stop)
    return range(len(new))[loop.start : loop.stop] or None


@lru_cache(maxsize=4)
def play_range_of(timing: Timing, loop: range | None) -> PlayRange:
    """The same object for as long as the timing and the range are the same."""
    return PlayRange(timing, loop)
