"""The array types and colour arithmetic that restoration's steps share."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.imaging.pixels import ALPHA_BITS, Pixels, as_words

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]

# From RGBA to luma, two chromas and alpha, as JPEG has them: it damages chroma far more than luma.
TO_YCC: Floats = np.array(
    [[0.299, -0.1687, 0.5, 0], [0.587, -0.3313, -0.4187, 0], [0.114, 0.5, -0.0813, 0], [0, 0, 0, 1]], np.float32
)
TO_RGB: Floats = np.linalg.inv(TO_YCC)


def is_opaque(pixels: Pixels) -> bool:
    return bool(as_words(pixels).min(initial=ALPHA_BITS) >= ALPHA_BITS)


def premultiplied(pixels: Pixels) -> Floats:
    values = pixels.astype(np.float32)
    if not is_opaque(pixels):
        alpha = values[..., 3] / 255
        for channel in range(3):  # far faster than broadcasting over so short an axis
            values[..., channel] *= alpha
    return values


def as_levels(values: Floats) -> Pixels:
    return np.asarray(np.rint(values).clip(0, 255), np.uint8)


def squared_length(vectors: Floats) -> Floats:
    """Along the last axis."""
    return np.asarray((vectors * vectors) @ np.ones(vectors.shape[-1], vectors.dtype))


def length(vectors: Floats) -> Floats:
    return np.sqrt(squared_length(vectors))


def squared_distances(points: Floats, others: Floats) -> Floats:
    """A row for each of `points` and a column for each of `others`."""
    return np.asarray(np.maximum(squared_length(points)[:, None] - 2 * points @ others.T + squared_length(others), 0))


def weighted_median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    running = np.cumsum(weights[order])
    return float(values[order[np.searchsorted(running, running[-1] / 2)]])


def beside(values: NDArray[Any], outside: float = 0) -> list[NDArray[Any]]:
    """For each pixel, the values above it, below it, left and right of it: four arrays."""
    padded = np.full((len(values) + 2, values.shape[1] + 2), outside, values.dtype)
    padded[1:-1, 1:-1] = values
    return [padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]]
