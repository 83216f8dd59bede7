"""The shades of one colour, and moving them together to another."""

import colorsys
from collections.abc import Iterable

from core.imaging.pixels import Rgb

_GREY = 0.12  # less saturated than this, a colour has no hue to speak of
_NEAR_HUE = 22 / 360


def shades_of(colour: Rgb, among: Iterable[Rgb]) -> list[Rgb]:
    """Those of about its hue; or for a grey, the greys."""
    hue, saturation, _ = _hsv(colour)

    def belongs(other: Rgb) -> bool:
        other_hue, other_saturation, _ = _hsv(other)
        if min(saturation, other_saturation) < _GREY:
            return max(saturation, other_saturation) < _GREY
        return abs((other_hue - hue + 0.5) % 1 - 0.5) <= _NEAR_HUE

    return list(filter(belongs, among))


def moved_with(shade: Rgb, old: Rgb, new: Rgb) -> Rgb:
    """What a shade of `old` becomes when that becomes `new`. Lighter shades stay lighter, and a hue shift is kept."""
    if shade == old or old == new:
        return new if shade == old else shade
    own, start, end = _hsv(shade), _hsv(old), _hsv(new)
    hue = end[0] if min(own[1], start[1]) < _GREY else own[0] + end[0] - start[0]
    saturation, value = (_stretched(own[n], start[n], end[n]) for n in (1, 2))
    red, green, blue = (round(channel * 255) for channel in colorsys.hsv_to_rgb(hue % 1, saturation, value))
    return red, green, blue


def _stretched(level: float, start: float, end: float) -> float:
    """In proportion, towards 0 or towards 1, so that no level is clipped."""
    if start == end:
        return level
    return level * end / start if end < start else 1 - (1 - level) * (1 - end) / (1 - start)


def _hsv(colour: Rgb) -> tuple[float, float, float]:
    return colorsys.rgb_to_hsv(*(channel / 255 for channel in colour))
