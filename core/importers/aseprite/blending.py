"""Aseprite's blend modes, rounded as it rounds them, so that a flattened sprite looks as it does there."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.base.errors import UserError
from core.imaging.pixels import Pixels, as_words

Levels: TypeAlias = NDArray[np.int32]  # 0 to 255, with the channels along the first axis
Shares: TypeAlias = NDArray[np.float64]  # the same, from 0 to 1

NORMAL = 0
_BAND_PIXELS = 2**15


def blend_onto(below: Pixels, above: Pixels, mode: int, opacity: int) -> None:
    """Changes `below`. Only where two colours meet is there any arithmetic to do."""
    if mode != NORMAL and mode not in _MODES:
        raise UserError(f"it uses blend mode {mode}, which is newer than this version of Spriteloom")
    step = max(1, _BAND_PIXELS // below.shape[1])
    for top in range(0, len(below), step):
        under, over = below[top : top + step], faded(above[top : top + step], opacity)
        shown = over[..., 3] > 0
        mixed = shown & (under[..., 3] > 0)
        if mode == NORMAL:
            mixed &= over[..., 3] < 255
        np.copyto(as_words(under), as_words(over), where=shown & ~mixed)
        if mixed.any():
            under[mixed] = _blend(under[mixed].T.astype(np.int32), over[mixed].T.astype(np.int32), mode).T


def faded(rgba: Pixels, opacity: int) -> Pixels:
    if opacity == 255:
        return rgba
    result = rgba.copy()
    result[..., 3] = _times(rgba[..., 3].astype(np.int32), opacity)
    return result


def combined_opacity(first: int, second: int) -> int:
    return (first * second + 127) // 255


def _blend(under: Levels, over: Levels, mode: int) -> Levels:
    """A mode counts for less where what lies under it is faint, and the normal one makes up the rest."""
    back, cover = under[:3], over[3]
    alpha = cover + under[3] - _times(under[3], cover)

    def laid_over(front: Levels) -> Levels:
        return np.asarray(back + np.trunc((front - back) * cover / alpha), np.int32)

    colour = laid_over(over[:3])
    if mode != NORMAL:
        blended = laid_over(_MODES[mode](back, over[:3]))
        for weight in (under[3], _times(under[3], cover)):
            colour += _times(blended - colour, weight)
    return np.vstack([colour, alpha])


def _times(a: Levels, b: Levels | int) -> Levels:
    product = a * b + 128
    return np.asarray((product + (product >> 8)) >> 8)


def _screen(back: Levels, front: Levels) -> Levels:
    return back + front - _times(back, front)


def _hard_light(back: Levels, front: Levels) -> Levels:
    return np.where(front < 128, _times(back, 2 * front), _screen(back, 2 * front - 255))


def _divide(back: Levels, front: Levels) -> Levels:
    return np.asarray(np.minimum(255, (back * 255 + front // 2) // np.maximum(front, 1)))


def _soft_light(back: Levels, front: Levels) -> Levels:
    b, f = back / 255, front / 255
    lightest = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    return (255 * (b + (2 * f - 1) * np.where(f <= 0.5, b * (1 - b), lightest - b)) + 0.5).astype(np.int32)


def _luminosity(colour: Shares) -> Shares:
    return np.asarray(0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2])


def _recomposed(hue: Levels, saturation: Levels, luminosity: Levels) -> Levels:
    """The colour that takes one of these qualities from each of three colours."""
    colour = hue / 255
    if saturation is not hue:
        colour = (hue - hue.min(0)) / np.maximum(np.ptp(hue, 0), 1) * np.ptp(saturation, 0) / 255
    level = _luminosity(luminosity / 255)
    spread = colour - _luminosity(colour)
    with np.errstate(divide="ignore", invalid="ignore"):  # draw the colour towards grey until it fits
        room = np.fmin(level / np.abs(spread.min(0)), (1 - level) / np.abs(spread.max(0)))
    return np.asarray(255 * (level + spread * np.fmin(room, 1)) + 1e-9).astype(np.int32)


_MODES: dict[int, Callable[[Levels, Levels], Levels]] = {
    1: _times,  # multiply
    2: _screen,
    3: lambda back, front: _hard_light(front, back),  # overlay
    4: np.minimum,  # darken
    5: np.maximum,  # lighten
    6: lambda back, front: _divide(back, 255 - front),  # colour dodge
    7: lambda back, front: 255 - _divide(255 - back, front),  # colour burn
    8: _hard_light,
    9: _soft_light,
    10: lambda back, front: np.abs(back - front),  # difference
    11: lambda back, front: back + front - 2 * _times(back, front),  # exclusion
    12: lambda back, front: _recomposed(front, back, back),  # hue
    13: lambda back, front: _recomposed(back, front, back),  # saturation
    14: lambda back, front: _recomposed(front, front, back),  # colour
    15: lambda back, front: _recomposed(back, back, front),  # luminosity
    16: lambda back, front: np.minimum(back + front, 255),  # addition
    17: lambda back, front: np.maximum(back - front, 0),  # subtract
    18: _divide,
}
