"""Durations and rates as artists type and read them."""

import re
from enum import StrEnum
from fractions import Fraction

from core.base.errors import UserError

SHORTEST = Fraction(1, 10_000)
LONGEST = Fraction(3600)
SLOWEST_RATE, FASTEST_RATE = 1, 1000

_NUMBER = r"(?:[0-9]{1,12}(?:[.,][0-9]{0,12})?|[.,][0-9]{1,12})"
_QUANTITY = re.compile(rf"([-−+]?) ?({_NUMBER})(?: ?/ ?({_NUMBER}))? ?([a-z]*)")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_RATE_UNITS = ("fps", "hz")
_DURATION_HELP = "Type a duration such as 100ms, 6t or 12fps"
_RATE_HELP = "Type a rate such as 60 or 59.94"


class Unit(StrEnum):
    MS = "ms"
    TICKS = "t"


def parse_duration(text: str, rate: Fraction, bare: Unit = Unit.MS) -> Fraction:
    """Seconds, from `100ms`, `0,1s`, `1/60s`, `6t` or `12fps`. A number alone is in the `bare` unit."""
    number, unit = _quantity(text, _DURATION_HELP)
    seconds_in = {"ms": Fraction(1, 1000), "s": Fraction(1), "t": 1 / rate, "tick": 1 / rate, "ticks": 1 / rate}
    unit = unit or bare.value
    if unit not in seconds_in and unit not in _RATE_UNITS:
        raise UserError(_DURATION_HELP)
    if number <= 0:
        raise UserError("A duration must be more than zero")
    return checked_duration(1 / number if unit in _RATE_UNITS else number * seconds_in[unit])


def checked_duration(duration: Fraction) -> Fraction:
    if not SHORTEST <= duration <= LONGEST:
        raise UserError("A duration must be between 0.1 ms and an hour")
    return duration


def parse_rate(text: str) -> Fraction:
    """Ticks a second, from `60`, `59,94 Hz` or `60000/1001`."""
    number, unit = _quantity(text, _RATE_HELP)
    if unit and unit not in _RATE_UNITS:
        raise UserError(_RATE_HELP)
    if not SLOWEST_RATE <= number <= FASTEST_RATE:
        raise UserError(f"A tick rate must be between {SLOWEST_RATE} and {FASTEST_RATE} Hz")
    return number


def duration_text(duration: Fraction, rate: Fraction, unit: Unit = Unit.MS) -> str:
    """Rounded for reading: `83.3 ms` or `5 t`. A step that is not a whole number of ticks never looks as if it were."""
    if unit is Unit.MS:
        return f"{_decimal(duration * 1000, 1)} ms"
    ticks = duration * rate
    return f"{ticks} t" if ticks.denominator == 1 else f"{float(ticks):.2f} t"


def real_length_text(fewest: int, most: int, rate: Fraction, unit: Unit) -> str:
    """How long a step that a game shows for so many ticks is on screen: `4–5 t` or `67–83 ms`."""
    lengths = [ticks if unit is Unit.TICKS else round(ticks * 1000 / rate) for ticks in sorted({fewest, most})]
    return f"{'–'.join(map(str, lengths))} {unit}"


def rate_text(rate: Fraction) -> str:
    return f"{_decimal(rate, 1 if rate < 20 else 2)} Hz"


def _decimal(number: Fraction, places: int) -> str:
    return f"{float(number):.{places}f}".rstrip("0").rstrip(".")


def _quantity(text: str, help: str) -> tuple[Fraction, str]:
    match = _QUANTITY.fullmatch(" ".join(text.lower().split()))
    if not match:
        raise UserError(help)
    sign, above, below, unit = match.groups()
    if unit in ("", "ms") and _THOUSANDS.fullmatch(above):
        raise UserError(f"{above} could mean {above.replace(',', '')} or {above.replace(',', '.')}; type one of those")
    number, divisor = (Fraction(part.replace(",", ".")) for part in (above, below or "1"))
    if not divisor:
        raise UserError(help)
    return (-number if sign in ("-", "−") else number) / divisor, unit
