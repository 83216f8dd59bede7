"""Resizes by any factor: each new pixel is the average of the area that it covers, weighted by alpha."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Size
from core.imaging.pixels import Pixels

_BAND_PIXELS = 2**20


def exact_factor(scale: float) -> Fraction:
    """0.333 and 0.667 stand for thirds."""
    simple = Fraction(scale).limit_denominator(16)
    return simple if abs(simple - scale) < 0.0006 else Fraction(scale).limit_denominator(10_000)


def area_average(pixels: Pixels, factor: float, size: Size, corner: tuple[float, float] = (0, 0)) -> Pixels:
    """Straight RGBA of this size, whose top-left lies at `corner` in `pixels`. Past their edges they are clear."""
    height, width = pixels.shape[:2]
    columns, rows = _taps(corner[0], factor, size.w, width), _taps(corner[1], factor, size.h, height)
    result = np.empty((size.h, size.w, 4), np.uint8)
    band = max(1, int(_BAND_PIXELS * min(factor, 1) / max(width, size.w)))
    for top in range(0, size.h, band):
        sources, weights = rows[0][:, top : top + band], rows[1][:, top : top + band]
        first = sources.min()
        part = pixels[first : sources.max() + 1].astype(np.float32)
        part[..., :3] *= part[..., 3:]
        sums = _summed(_summed(part, sources - first, weights).swapaxes(0, 1), *columns).swapaxes(0, 1)
        sums[..., :3] /= np.where(sums[..., 3:] > 0.5, sums[..., 3:], np.float32("inf"))
        result[top : top + band] = np.rint(sums)
    return result


def _taps(start: float, factor: float, count: int, length: int) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """A column for each new pixel: the old pixels under it, and the share of it that each covers."""
    edges = np.clip(start + np.arange(count + 1) / factor, 0, length)
    sources = edges[:-1].astype(np.intp) + np.arange(math.ceil(1 / factor) + 1)[:, None]
    covered = np.maximum(np.minimum(sources + 1, edges[1:]) - np.maximum(sources, edges[:-1]), 0)
    return np.minimum(sources, length - 1), (covered * factor).astype(np.float32)


def _summed(rows: NDArray[np.float32], sources: NDArray[np.intp], weights: NDArray[np.float32]) -> NDArray[np.float32]:
    total = np.zeros((sources.shape[1], *rows.shape[1:]), np.float32)
    for source, weight in zip(sources, weights, strict=True):
        if weight.any():
            total += rows[source] * weight[:, None, None]
    return total
