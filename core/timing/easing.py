"""Curves that say how far a motion has got, from 0 to 1, at each share of its time."""

from enum import Enum

_OVERSHOOT = 1.7  # goes about a tenth too far


class Easing(Enum):
    EVEN = "Even"
    IN = "Ease in"
    OUT = "Ease out"
    IN_OUT = "Ease in and out"
    ANTICIPATE = "Anticipate"
    OVERSHOOT = "Overshoot"

    def at(self, time: float) -> float:
        match self:
            case Easing.EVEN:
                return time
            case Easing.IN:
                return time**2
            case Easing.OUT:
                return 1 - Easing.IN.at(1 - time)
            case Easing.IN_OUT:
                return time**2 * (3 - 2 * time)
            case Easing.ANTICIPATE:
                return time**2 * ((_OVERSHOOT + 1) * time - _OVERSHOOT)
            case Easing.OVERSHOOT:
                return 1 - Easing.ANTICIPATE.at(1 - time)
