"""The filters that enlarge pictures, and how to get the cells' colours back through one by least squares."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

import numpy as np

from core.analysis.restoration.arrays import Floats
from core.analysis.restoration.lattice import Lattice

Filter: TypeAlias = Callable[[Floats], Floats]  # a cell's weight, by the distance in cells from its centre

_CELLS_AT_ONCE, _OVERLAP = 24, 3  # that are solved together, and at each end for their sake
_CELLS_A_PRODUCT = 6  # fewer make smaller matrices, but more of them


def _blurred_box(blur: float, distance: Floats) -> Floats:
    steepness = 0.85 / blur  # tanh then follows the integral of a Gaussian
    return np.asarray((np.tanh((distance + 0.5) * steepness) - np.tanh((distance - 0.5) * steepness)) / 2)


def _linear(distance: Floats) -> Floats:
    return np.maximum(1 - distance, 0)


def _cubic(distance: Floats) -> Floats:
    far = np.minimum(distance, 2)
    return np.where(distance < 1, (1.5 * far - 2.5) * far * far + 1, ((2.5 - 0.5 * far) * far - 4) * far + 2)


def _lanczos(distance: Floats) -> Floats:
    return np.asarray(np.sinc(distance) * np.sinc(distance / 3) * (distance < 3))


BOXES: tuple[Filter, ...] = tuple(partial(_blurred_box, blur) for blur in (0.02, 0.1, 0.17, 0.25, 0.35))
CUBIC: Filter = _cubic
FILTERS: tuple[Filter, ...] = (*BOXES, _linear, CUBIC, _lanczos)


class Span:
    """Some neighbouring cells of a lattice, and every `stride`th of the pixels that they cover."""

    def __init__(self, lattice: Lattice, first: int, stop: int, extent: int, stride: int = 1) -> None:
        borders = lattice.borders[first : stop + 1]
        self.pixels = slice(max(0, round(borders[0])), min(extent, round(borders[-1])))
        places = np.interp(
            np.arange(self.pixels.start, self.pixels.stop, stride) + 0.5, borders, np.arange(len(borders))
        )
        places = places.astype(np.float32)
        self.inner = (places > 1) & (places < stop - first - 1)  # the pixels that cells outside the span hardly reach
        self._distances = np.abs(places[:, None] - np.arange(0.5, stop - first, dtype=np.float32))
        self._centrality = np.sin(np.pi * places)[:, None] ** 2

    def enlarging(self, filter: Filter) -> Floats:
        """The matrix from the cells to the pixels."""
        weights = filter(self._distances)
        weights[np.abs(weights) < 1e-4] = 0  # tiny numbers are slow to multiply
        return np.asarray(weights / np.maximum(weights.sum(1, keepdims=True), 1e-6))

    def reducing(self, enlarging: Floats) -> Floats:
        """The matrix from the pixels to the cells."""
        # A cell's middle is trusted most: its rim suffers from ringing, and from any error in the lattice. Where a
        # filter overshoots, all but the very middle may also have been clipped to black or white.
        overshoots = enlarging.min() < 0
        trusted = (
            enlarging
            * ((np.square(self._centrality**2 * self._centrality) if overshoots else self._centrality) + 0.002)
        ).T
        normal = trusted @ enlarging
        normal.flat[:: len(normal) + 1] += 1e-5
        inverse = np.linalg.inv(normal)
        inverse[np.abs(inverse) < 1e-6] = 0
        return np.asarray(inverse @ trusted)


class Reducer:
    """Reduces one axis to its cells, a few at a time, so that the cost follows the picture's size."""

    def __init__(self, lattice: Lattice, filter: Filter, extent: int, sparing: bool) -> None:
        """A `sparing` one reads only as many of a large cell's pixels as it needs."""
        stride = max(1, int(lattice.scale / (3.2 if filter in BOXES else 4))) if sparing else 1
        self._blocks = list(self._make_blocks(lattice, filter, extent, stride))

    @staticmethod
    def _make_blocks(lattice: Lattice, filter: Filter, extent: int, stride: int) -> Iterator[tuple[slice, Floats]]:
        for start in range(0, lattice.count, _CELLS_AT_ONCE):
            first = max(0, start - _OVERLAP)
            span = Span(lattice, first, min(lattice.count, start + _CELLS_AT_ONCE + _OVERLAP), extent, stride)
            matrix = span.reducing(span.enlarging(filter))[start - first :][:_CELLS_AT_ONCE]
            weights = np.abs(matrix)
            used = weights >= 0.01 * weights.max(1, keepdims=True)
            matrix = matrix * used
            matrix /= np.maximum(matrix.sum(1, keepdims=True), 1e-6)
            starts, stops = used.argmax(1).tolist(), (used.shape[1] - used[:, ::-1].argmax(1)).tolist()
            for top in range(0, len(matrix), _CELLS_A_PRODUCT):
                rows = slice(top, top + _CELLS_A_PRODUCT)
                left, right = min(starts[rows]), max(stops[rows])
                at = span.pixels.start
                yield slice(at + left * stride, at + (right - 1) * stride + 1, stride), matrix[rows, left:right]

    def __call__(self, read: Callable[[slice], Floats]) -> Floats:
        """`read` gives a range of the first axis of what is to be reduced."""
        parts = []
        for pixels, matrix in self._blocks:
            values = read(pixels)
            parts.append((matrix @ values.reshape(len(values), -1)).reshape(-1, *values.shape[1:]))
        return np.concatenate(parts)


def reduced(read: Callable[[slice], Floats], rows: Reducer, columns: Reducer) -> Floats:
    """A picture's cells. `read` gives a range of its rows."""
    halfway = rows(read)
    # As one item a pixel, which numpy turns far faster than it does channels.
    items = halfway.view(np.dtype((np.void, halfway.strides[1])))[..., 0]
    turned = np.ascontiguousarray(items.T)[..., None].view(halfway.dtype)
    return columns(turned.__getitem__).swapaxes(0, 1)
