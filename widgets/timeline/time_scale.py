"""Converts between seconds and x positions on the timeline."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.timing.step_timing import Timing

MARGIN = 10  # before the first step
END_ROOM = 70  # after the last, so that its edge can be dragged
_WIDEST_FITTED, _NARROWEST_FITTED = 150, 58  # a step of average length
_TOLERATED = 3  # times too wide or too narrow
_MAX_ZOOM = 200_000
_FINEST = 3  # pixels: of steps narrower than this, only some are drawn


@dataclass(frozen=True)
class TimeScale:
    zoom: float = 600  # pixels a second
    scroll: float = 0  # pixels that lie to the left of the track

    @classmethod
    def showing_all(cls, timing: Timing, width: int) -> "TimeScale":
        return cls(min(max(1, width - MARGIN - END_ROOM) / timing.seconds[-1], _MAX_ZOOM))

    @classmethod
    def readable(cls, timing: Timing, width: int) -> "TimeScale":
        """All of the animation, unless its steps would then be too narrow to read, or absurdly wide."""
        lengths = np.diff(timing.seconds)
        typical = float(np.sort(lengths)[(len(lengths) - 1) // 2])  # np.median's first call imports numpy.ma
        widest = max(_WIDEST_FITTED / typical, _NARROWEST_FITTED / float(lengths.min()))  # a blink after a long hold
        zoom = max(cls.showing_all(timing, width).zoom, _NARROWEST_FITTED / typical / 1.5)
        return cls(min(zoom, widest, _MAX_ZOOM))

    def refitted(self, timing: Timing, width: int) -> "TimeScale":
        """This scale; or a readable one, if edits have pushed steps out of view or made them far too wide or narrow."""
        best = TimeScale.readable(timing, width)
        overflows = self.most_scroll(timing, width) > END_ROOM - MARGIN and best.most_scroll(timing, width) < 1
        if not overflows and 1 / _TOLERATED < self.zoom / best.zoom < _TOLERATED:
            return self
        return TimeScale(best.zoom, self.scroll * best.zoom / self.zoom)

    def x(self, seconds: float) -> float:
        return MARGIN + seconds * self.zoom - self.scroll

    def xs(self, seconds: NDArray[np.float64]) -> NDArray[np.float64]:
        return seconds * self.zoom + self.x(0)

    def seconds(self, x: float) -> float:
        return (x + self.scroll - MARGIN) / self.zoom

    def zoomed(self, factor: float, about: float, least: float) -> "TimeScale":
        zoom = min(max(self.zoom * factor, min(least, self.zoom)), _MAX_ZOOM)
        return TimeScale(zoom, self.seconds(about) * zoom + MARGIN - about)

    def most_scroll(self, timing: Timing, width: int) -> float:
        return max(0.0, float(timing.seconds[-1]) * self.zoom + MARGIN + END_ROOM - width)

    def step_at(self, timing: Timing, x: float) -> int:
        """-1 before the first, and the number of steps after the last."""
        return int(np.searchsorted(timing.seconds, self.seconds(x), "right")) - 1

    def gap_at(self, timing: Timing, x: float) -> int:
        """The nearest edge: 0 is before the first step."""
        step = min(max(self.step_at(timing, x), 0), len(timing.lengths) - 1)
        return step + int(self.seconds(x) > (timing.seconds[step] + timing.seconds[step + 1]) / 2)

    def steps_in(self, timing: Timing, width: int) -> NDArray[np.intp]:
        """The indices of the steps to draw. Their number is bounded by the width."""
        count = len(timing.lengths)
        first, last = max(0, self.step_at(timing, 0)), min(count - 1, self.step_at(timing, width))
        if last - first < width // _FINEST:
            return np.arange(first, last + 1)
        samples = (np.arange(0, width, _FINEST) + self.scroll - MARGIN) / self.zoom
        return np.unique((np.searchsorted(timing.seconds, samples, "right") - 1).clip(0, count - 1))
