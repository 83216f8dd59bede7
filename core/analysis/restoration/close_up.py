"""The same part of a picture before and after restoration, to compare by eye."""

import numpy as np

from core.analysis.restoration.restore import Restored
from core.base.geometry import Size
from core.imaging.pixels import Pixels


def close_up(before: Pixels, restored: Restored, size: Size, cells: int) -> tuple[Pixels, Pixels]:
    """Two pictures of `size` or less, of where the art is densest. They show about `cells` of its pixels down."""
    after = restored.pictures[0]
    grid = restored.grids[0] if restored.grids else None
    zoom = max(1, size.h // (cells if grid else 3 * cells))
    stride = max(after.shape) // 512 + 1
    ink = after[::stride, ::stride, 3] > 0
    width = min(size.w // zoom, after.shape[1])
    height = min(size.h // zoom, after.shape[0])
    top = min(_densest(ink.sum(1), height // stride) * stride, after.shape[0] - height)
    band = ink[top // stride : (top + height) // stride + 1]
    left = min(_densest(band.sum(0), width // stride) * stride, after.shape[1] - width)
    ys, xs = (start + (np.arange(count * zoom) + 0.5) / zoom for start, count in ((top, height), (left, width)))
    shown = _sampled(after, ys, xs)
    if grid:
        ys, xs = grid.rows.lattice.places_of(ys), grid.columns.lattice.places_of(xs)
    return _sampled(before, ys, xs), shown


def _densest(counts: np.ndarray, span: int) -> int:
    """The start of the span that has most of the counts near its middle."""
    span = min(max(span, 1), len(counts))
    return int(np.convolve(counts, np.hanning(span + 2)[1:-1], "valid").argmax())


def _sampled(pixels: Pixels, ys: np.ndarray, xs: np.ndarray) -> Pixels:
    return pixels.take(ys.astype(int), 0, mode="clip").take(xs.astype(int), 1, mode="clip")
