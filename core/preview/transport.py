"""Where playback is and how it moves, as the window hands it to the game loop."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Transport:
    playing: bool = True
    speed: Fraction = Fraction(1)
    start: Fraction = Fraction(0)  # animation time, in seconds, at the last seek
    seeks: int = 0  # the loop jumps to `start` whenever this changes
