"""Growing, shrinking and filling the shapes in a mask."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from core.imaging.pixels import Bits

Level = TypeVar("Level", np.uint8, np.bool_)


def enclosed(ground: Bits) -> Bits:
    """Every pixel but the `ground` that is connected to the picture's edge."""
    from scipy import ndimage  # slow to import, and few sheets need it

    labels, _ = ndimage.label(np.pad(ground, 1, constant_values=True))
    return np.asarray(labels[1:-1, 1:-1] != labels[0, 0])


def grown_without_corners(bits: Bits, by: int) -> Bits:
    """`bits` and what lies within `by` steps across or down of them."""
    for _ in range(by):
        around = np.pad(bits, 1)
        bits = bits | around[2:, 1:-1] | around[:-2, 1:-1] | around[1:-1, 2:] | around[1:-1, :-2]
    return bits


def edge_ring(bits: Bits, width: int, inside: bool, corners: bool) -> Bits:
    """The pixels within `width` of the shapes' edge, on one side of it. All round the picture is clear."""
    spread = grown if corners else grown_without_corners
    if inside:
        return bits & spread(np.pad(~bits, 1, constant_values=True), width)[1:-1, 1:-1]
    return spread(bits, width) & ~bits


def grown(cover: NDArray[Level], by: int) -> NDArray[Level]:
    """Spread, or if `by` is negative shrunk, by a square brush. All round the picture is clear."""
    pick = np.maximum if by > 0 else np.minimum
    spread, span = np.pad(cover, abs(by)), 1
    while (step := min(span, 2 * abs(by) + 1 - span)) > 0:
        spread = pick(spread[step:], spread[:-step])
        spread = pick(spread[:, step:], spread[:, :-step])
        span += step
    return spread


def grown_round(bits: Bits, by: int) -> Bits:
    """`bits` and what lies within a distance `by` of them."""
    result, wide, reach = np.zeros_like(bits), bits.copy(), 0
    for rise in range(by, -1, -1):  # each row of the disc, from its narrow ends to its middle
        for reach in range(reach + 1, math.isqrt(by**2 - rise**2) + 1):  # noqa: B020
            wide[:, reach:] |= bits[:, :-reach]
            wide[:, :-reach] |= bits[:, reach:]
        result[rise:] |= wide[: max(0, len(wide) - rise)]
        result[: max(0, len(wide) - rise)] |= wide[rise:]
    return result
