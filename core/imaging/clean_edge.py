"""Samples pixel art between its pixels, with stair steps taken as straight edges. It adds no colours.

The idea is that of torcado's cleanEdge: where two like neighbours meet at a pixel's corner, that corner is sliced off
along a 1:1 or 2:1 line, placed so that a line one pixel wide is that wide at any slant. Only equality of values counts,
so palette indices do as well as colours. The value 0 is clear.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect, bands
from core.imaging.pixels import Bits, Pixels, Words, neighbours

_CORNERS = ((1, 1), (-1, 1), (1, -1), (-1, -1))
_REACH = 2

# A corner is sliced off where a * u + b * v > c, with u and v measured from the pixel's middle towards the corner.
# After the row for no slice, each slant has three: the slice is of a line, of neither or both, or from a line.
# A slant's third number widens a line to one pixel; the diagonal's, a little more, so that its joins stay closed.
_SLANTS = ((1.0, 1.0, 0.25), (0.5, 1.0, 0.06), (1.0, 0.5, 0.06))
_SLICES = np.array([(0, 0, 1)] + [(a, b, a * b / 2 + side * wider) for a, b, wider in _SLANTS for side in (-1, 0, 1)]).T

Neighbours = Callable[[int, int], Words]


class CleanEdges:
    def __init__(self, values: Words) -> None:
        """`values` has a clear border, one pixel wide."""
        self._width = values.shape[1]
        slices, lines = np.zeros((len(_CORNERS), *values.shape), np.uint8), np.zeros(values.shape, bool)
        padded = np.pad(values, _REACH + 1)
        for band in bands(Rect(0, 0, values.shape[1], values.shape[0])):
            part = padded[band.y : band.bottom + 2 * _REACH + 2]
            at, thin = partial(neighbours, part, _REACH + 1), _thin(part)
            for number, corner in enumerate(_CORNERS):
                slices[number][band.slices] = _slices(at, thin, *corner)
            bend = ((at(-1, 0) == at(0, 0)) | (at(1, 0) == at(0, 0))) & (
                (at(0, -1) == at(0, 0)) | (at(0, 1) == at(0, 0))
            )
            lines[band.slices] = neighbours(thin, _REACH, 0, 0) & ~bend
        self._slices = slices.reshape(len(_CORNERS), -1)
        self._sliced = np.asarray(self._slices.any(0))
        self.lines = lines.ravel()  # the pixels of lines one pixel wide, but for their square bends

    def owners(self, places: NDArray[np.intp], u: NDArray[np.float64], v: NDArray[np.float64]) -> NDArray[np.intp]:
        """The flat index of the pixel whose value is found at (u, v) from the middle of each of `places`."""
        owners = places.copy()
        near = np.flatnonzero(self._sliced[places])
        places, u, v = places.ravel()[near], u.ravel()[near], v.ravel()[near]
        for slices, (x, y) in zip(self._slices, _CORNERS, strict=True):
            a, b, c = _SLICES[:, slices[places]]
            cut = a * x * u + b * y * v > c
            owners.ravel()[near[cut]] = (places + np.where(x * u > y * v, x, y * self._width))[cut]
        return owners


def _thin(values: Words) -> Bits:
    """Which pixels, but for the outermost, show and are in no 2x2 block of one value."""
    first = values[:-1, :-1]
    block = (first == values[1:, :-1]) & (first == values[:-1, 1:]) & (first == values[1:, 1:])
    return np.asarray((values[1:-1, 1:-1] > 0) & ~(block[:-1, :-1] | block[1:, :-1] | block[:-1, 1:] | block[1:, 1:]))


def _slices(at: Neighbours, thin: Bits, x: int, y: int) -> Pixels:
    """For one corner of every pixel, its row of `_SLICES`."""
    own, beside, below, opposite = at(0, 0), at(x, 0), at(0, y), at(x, y)
    sliced = (beside != own) & (below != own) & ((beside == below) | ((own == 0) & (opposite != own)))
    if (crossing := sliced & (opposite == own)).any():  # two diagonals cross: the rarer value is the line
        where = np.nonzero(crossing)
        around = np.array([at(x * dx, y * dy)[where] for dx in range(-1, 3) for dy in range(-1, 3)])
        sliced[where] = (around == beside[where]).sum(0) < (around == own[where]).sum(0)
    runs_across, runs_down = at(-x, y) == below, at(x, -y) == beside
    sliced &= ~(runs_across & runs_down & (opposite == beside))  # a square corner, a dot or a line's end
    shallow = runs_across & ~runs_down & (at(-x, 0) == own)
    steep = runs_down & ~runs_across & (at(0, -y) == own)
    is_thin = partial(neighbours, thin.view(np.uint8), _REACH)
    side = 1 + is_thin(0, 0) - (is_thin(x, 0) | is_thin(0, y))
    return np.asarray(sliced * (1 + side + shallow * np.uint8(3) + steep * np.uint8(6)), np.uint8)


def thin_lines(values: Words, lines: Bits) -> None:
    """Where sampling has doubled a pixel of `lines` into an L, gives that pixel the value beside it, in place."""
    width, flat = values.shape[1], values.ravel()
    rows, columns = np.nonzero(lines[1:-1, 1:-1])
    places = (rows + 1) * width + columns + 1
    for x, y in _CORNERS:
        own, down = flat[places], y * width
        bends = places[(flat[places + x] == own) & (flat[places + down] == own) & (flat[places + x + down] != own)]
        own, beside, above, behind = flat[bends], flat[bends - x], flat[bends - down], flat[bends - x - down]
        spare = (beside != own) & (above != own) & (behind != own) & ((beside == 0) == (above == 0))
        flat[bends[spare]] = np.where(above == behind, above, beside)[spare]
        places = np.setdiff1d(places, bends[spare], assume_unique=True) if spare.any() else places
