"""Where playback is and how it moves, as the window hands it to the game loop."""

import math
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Transport:
    playing: bool = True
    speed: Fraction = Fraction(1)
    start: Fraction = Fraction(0)  # the loop's clock, in seconds, at the last seek
    seeks: int = 0  # the loop jumps to `start` whenever this changes
    shift: Fraction = Fraction(0)  # how far the animation is behind the clock; changing it does not stop the clock
    loop: range | None = None  # the steps that play, if not the whole animation

    def time_at(self, clock: Fraction, rate: Fraction) -> Fraction:
        """The animation's time. Playing, it moves by whole ticks, so slow motion too shows what a game would."""
        time = max(clock - self.shift, Fraction(0))
        return math.floor(time * rate) / rate if self.playing else time
