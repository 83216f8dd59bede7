"""Doubles pixel art by the rules of MMPX (McGuire and Gagiu, 2021), which round its slants and add no colours.

The rules are symmetric, so each is written for one corner or side and tried in every orientation.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect, bands
from core.imaging.pixels import Bits, Words, enlarged, neighbours

Brightness = Callable[[Words], NDArray[np.int32]]
Orientation = Callable[[NDArray[Any]], NDArray[Any]]
Neighbours = Callable[[int, int], NDArray[Any]]

_REACH = 3
_TURNS: list[Orientation] = [partial(np.rot90, k=turns) for turns in range(4)]
_REFLECTIONS: list[Orientation] = [lambda array, turn=turn: turn(array).T for turn in _TURNS]  # type: ignore[misc]


def doubled(values: Words, brightness: Brightness) -> Words:
    """Twice as wide and high. All round the picture is the value 0. Of two values, the darker is taken as the line."""
    result, padded = enlarged(values, 2), np.pad(values, _REACH)
    for band in bands(Rect(0, 0, values.shape[1], values.shape[0])):
        part, into = padded[band.y : band.bottom + 2 * _REACH], result[band.scaled(2).slices]
        light = brightness(part)
        for rule in (_diagonal, _crossing, _triangle_tip, _long_step):
            for turn in _TURNS + _REFLECTIONS if rule is _long_step else _TURNS:
                top = turn(into)[::2]
                at, light_at = partial(neighbours, turn(part), _REACH), partial(neighbours, turn(light), _REACH)
                rule(at, light_at, top[:, ::2], top[:, 1::2])
    return result


def _all(value: Words, *others: Words) -> Bits:
    return np.asarray(reduce(np.logical_and, (other == value for other in others)))


def _any(value: Words, *others: Words) -> Bits:
    return np.asarray(reduce(np.logical_or, (other == value for other in others)))


def _diagonal(at: Neighbours, light: Neighbours, top_left: Words, top_right: Words) -> None:
    """A 1:1 edge passes the top-left corner."""
    own, left, corner = at(0, 0), at(-1, 0), at(-1, -1)
    edge = (left == at(0, -1)) & ~_any(left, at(0, 1), at(1, 0)) & _any(own, corner, at(1, -1), at(-1, 1))
    darker = light(0, 0) < light(-1, 0)
    bump = (corner == left) & _all(own, at(0, -2), at(-2, 0))
    np.copyto(top_left, left, where=edge & np.where(darker, own == corner, ~bump))


def _crossing(at: Neighbours, light: Neighbours, top_left: Words, top_right: Words) -> None:
    """Two lines meet just above, and are no part of a dither."""
    own, above = at(0, 0), at(0, -1)
    meet = _all(own, at(-1, -1), at(1, -1), at(0, 1), at(0, 2)) & _all(above, at(-1, 0), at(1, 0))
    for quarter in (top_left, top_right):
        np.copyto(quarter, above, where=meet & ~_any(above, own, at(0, -3)))


def _triangle_tip(at: Neighbours, light: Neighbours, top_left: Words, top_right: Words) -> None:
    """The pixel is the top of a bright triangle."""
    own = at(0, 0)
    base = _all(own, at(-1, 1), at(0, 1), at(1, 1), at(0, 2))
    tip = base & (light(0, -1) < light(0, 0)) & ~_any(own, at(-1, -1), at(-1, 0), at(1, -1), at(1, 0))
    for quarter in (top_left, top_right):
        np.copyto(quarter, at(0, -1), where=tip)


def _long_step(at: Neighbours, light: Neighbours, top_left: Words, top_right: Words) -> None:
    """A 2:1 edge comes down from the top left, so what the right corner took reaches the left one too."""
    above = at(0, -1)
    others = at(-1, 1), at(0, 1), at(1, 1), at(0, 0), at(-1, 0), at(2, 1)
    np.copyto(top_left, top_right, where=_all(above, at(-1, -1), at(1, 0), at(2, 0)) & ~_any(above, *others))
