"""Changes of hue, saturation, brightness and contrast, and ramps between two colours."""

import colorsys
import math
from typing import NamedTuple

import numpy as np

from core.imaging.pixels import Pixels, Rgba


class Adjustment(NamedTuple):
    hue: int = 0  # degrees round the wheel
    saturation: int = 0  # percent: -100 is grey, and 100 twice as strong
    brightness: int = 0  # percent of the way to white, or if negative to black
    contrast: int = 0  # percent: -100 is all mid grey, and 100 three times as far from it


def adjusted(colours: Pixels, by: Adjustment) -> Pixels:
    """Rows of RGBA, changed in HSL and in the order of the fields. Alpha is kept."""
    red, green, blue = levels = colours[:, :3].T / 255
    high, low = levels.max(0), levels.min(0)
    light, chroma = (high + low) / 2, high - low
    sixths = np.select(
        [high == red, high == green], [green - blue, blue - red + 2 * chroma], red - green + 4 * chroma
    ) / np.where(chroma, chroma, 1)
    chroma = np.minimum(chroma * (1 + by.saturation / 100), 1 - np.abs(2 * light - 1))
    from_peak = np.abs((sixths + by.hue / 60 - np.array([[0], [2], [4]]) + 3) % 6 - 3)
    levels = light + chroma * ((2 - from_peak).clip(0, 1) - 0.5)
    levels += by.brightness / 100 * (1 - levels if by.brightness > 0 else levels)
    levels = 0.5 + (levels - 0.5) * (1 + by.contrast / (50 if by.contrast > 0 else 100))
    result = colours.copy()
    result[:, :3] = (levels.T.clip(0, 1) * 255).round()
    return result


def ramp(start: Rgba, end: Rgba, count: int, hue_shift: int = 0) -> list[Rgba]:
    """`count` colours in even steps of HSV, the ends included. The hue bends by `hue_shift` degrees at the middle."""
    (first_hue, *first), (last_hue, *last) = (
        (*colorsys.rgb_to_hsv(*(level / 255 for level in colour[:3])), colour[3]) for colour in (start, end)
    )
    first_hue, last_hue = first_hue if first[0] else last_hue, last_hue if last[0] else first_hue  # a grey has none
    turn, between = (last_hue - first_hue + 0.5) % 1 - 0.5, []
    for part in (step / (count - 1) for step in range(1, count - 1)):
        saturation, value, alpha = (a + (b - a) * part for a, b in zip(first, last, strict=True))
        hue = first_hue + turn * part + hue_shift / 360 * math.sin(math.pi * part)
        red, green, blue = (round(level * 255) for level in colorsys.hsv_to_rgb(hue % 1, saturation, value))
        between.append((red, green, blue, round(alpha)))
    return [start, *between, end]
