"""Blends one layer's pixels onto another's, in any of Aseprite's 19 modes."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.imaging.pixels import ALPHA_BITS, COLOUR_BITS, Pixels, as_rgba, as_words
from core.model.layer import BlendMode
from core.model.sheet import Arithmetic

Levels: TypeAlias = NDArray[np.int32]  # 0 to 255, with the channels along the first axis
Shares: TypeAlias = NDArray[np.float64]  # the same, from 0 to 1
Formula: TypeAlias = Callable[[Levels, Levels], Levels]  # of the colour below and the colour above

_BAND_PIXELS = 2**16


def blend_onto(below: Pixels, above: Pixels, mode: BlendMode, opacity: int, arithmetic: Arithmetic) -> None:
    """Changes `below`. Both are straight RGBA. Only where two colours meet is there any arithmetic to do."""
    formula, step = _FORMULAS.get(mode), max(1, _BAND_PIXELS // max(1, below.shape[1]))
    mix = _mix_as_aseprite if arithmetic is Arithmetic.ASEPRITE else _mix_as_standard
    for top in range(0, len(below), step):
        under, over = as_words(below[top : top + step]), as_words(faded(above[top : top + step], opacity))
        shown = over > COLOUR_BITS
        mixed = shown & (under > COLOUR_BITS)
        if formula is None:
            mixed &= over < ALPHA_BITS
        if mixed.any():
            under[mixed] = as_words(mix(as_rgba(under[mixed]), as_rgba(over[mixed]), formula))
            shown &= ~mixed
        np.copyto(under, over, where=shown)


def source_over(below: Pixels, above: Pixels) -> Pixels:
    """One straight RGBA picture on another of its size."""
    from PIL import Image

    return np.asarray(Image.alpha_composite(Image.fromarray(below), Image.fromarray(above)))


def cross_faded(start: Pixels, end: Pixels, amount: int) -> Pixels:
    """The picture that is `amount` 255ths of the way from one to the other."""
    first, second = start[..., 3:] * np.float32(255 - amount), end[..., 3:] * np.float32(amount)
    colour = (start[..., :3] * first + end[..., :3] * second) / np.maximum(first + second, 1)
    return np.asarray(np.concatenate([colour, (first + second) / 255], -1).round().astype(np.uint8))


def faded(rgba: Pixels, opacity: int) -> Pixels:
    if opacity == 255:
        return rgba
    result = rgba.copy()
    result[..., 3] = _times(rgba[..., 3].astype(np.int32), opacity)
    return result


def combined_opacity(first: int, second: int) -> int:
    return (first * second + 127) // 255


def _mix_as_aseprite(below: Pixels, above: Pixels, formula: Formula | None) -> Pixels:
    """A mode counts for less over faint pixels, and the normal one makes up the rest. Overwrites `below`."""
    under, over = below.T.astype(np.int32), above.T.astype(np.int32)
    back, cover = under[:3], over[3]
    both = _times(under[3], cover)
    alpha = cover + under[3] - both

    def laid_over(front: Levels) -> Levels:
        return np.asarray(back + ((front - back) * cover / alpha).astype(np.int32))  # towards zero, as C divides

    colour = laid_over(over[:3])
    if formula:
        blended = laid_over(formula(back, over[:3]))
        for weight in (under[3], both):
            colour += _times(blended - colour, weight)
    below[:, :3], below[:, 3] = colour.T, alpha
    return below


def _mix_as_standard(below: Pixels, above: Pixels, formula: Formula | None) -> Pixels:
    if formula:
        under, front, above = below.T.astype(np.int32), above.T[:3].astype(np.int32), above.copy()
        above[:, :3] = (front + _times(formula(under[:3], front) - front, under[3])).T
    return np.asarray(source_over(below[None], above[None])[0])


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


_FORMULAS: dict[BlendMode, Formula] = {
    BlendMode.MULTIPLY: _times,
    BlendMode.SCREEN: _screen,
    BlendMode.OVERLAY: lambda back, front: _hard_light(front, back),
    BlendMode.DARKEN: np.minimum,
    BlendMode.LIGHTEN: np.maximum,
    BlendMode.COLOUR_DODGE: lambda back, front: _divide(back, 255 - front),
    BlendMode.COLOUR_BURN: lambda back, front: 255 - _divide(255 - back, front),
    BlendMode.HARD_LIGHT: _hard_light,
    BlendMode.SOFT_LIGHT: _soft_light,
    BlendMode.DIFFERENCE: lambda back, front: np.abs(back - front),
    BlendMode.EXCLUSION: lambda back, front: back + front - 2 * _times(back, front),
    BlendMode.HUE: lambda back, front: _recomposed(front, back, back),
    BlendMode.SATURATION: lambda back, front: _recomposed(back, front, back),
    BlendMode.COLOUR: lambda back, front: _recomposed(front, front, back),
    BlendMode.LUMINOSITY: lambda back, front: _recomposed(back, back, front),
    BlendMode.ADDITION: lambda back, front: np.minimum(back + front, 255),
    BlendMode.SUBTRACT: lambda back, front: np.maximum(back - front, 0),
    BlendMode.DIVIDE: _divide,
}
