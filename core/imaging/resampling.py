"""Scales, rotates and skews stored pixels. Every result is made of the source's own values."""

import math
from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect, bands
from core.base.limits import check_size
from core.imaging.affine import Affine
from core.imaging.clean_edge import CleanEdges, thin_lines
from core.imaging.mmpx import doubled
from core.imaging.pixels import Pixels, Words, as_rgba, one_per_pixel
from core.imaging.region import Region, RegionPixels

_SAMPLES_AT_ONCE = 2**16
_MOST_DOUBLED = 2**26  # pixels; past these, what has been doubled so far is enlarged as it is
_THIN_UP_TO = 1.25  # enlarged by more, a line is meant to be thicker than a pixel
_TIE = 1e-6  # a sample on the edge between two pixels always goes the same way
_CLEAR_BRIGHTNESS = 1000

Floats = NDArray[np.float64]


class Method(StrEnum):
    CLEAN = "Clean Edges"
    NEAREST = "Nearest Pixel"
    MMPX = "Round Off (MMPX)"


class Resampler:
    """One piece of art, with what has been worked out from it, so that each step of a drag costs little."""

    def __init__(self, art: RegionPixels, palette: Pixels | None = None) -> None:
        self.art, self.palette = art, palette
        self._doublings: dict[int, Words] = {}
        self._last: tuple[object, RegionPixels] | None = None

    def resampled(self, matrix: Affine, method: Method) -> RegionPixels:
        """Flips and right angles are exact. So are whole multiples, unless MMPX is asked to round them off."""
        x, y = matrix.map(*self.art.region.rect.origin)
        left, top = math.floor(x + _TIE), math.floor(y + _TIE)
        local = matrix.linear.moved(round(x - left, 7), round(y - top, 7))  # from the art's corner, less whole pixels
        if (last := self._last) is None or last[0] != (local, method):
            last = self._last = (local, method), self._resampled(local, method)
        return last[1].moved(left, top)

    def _resampled(self, matrix: Affine, method: Method) -> RegionPixels:
        own = Rect(0, 0, *self.art.region.rect.size)
        if matrix == Affine() or own.empty:
            return RegionPixels(Region(own, self.art.region.bits), self.art.pixels)
        rect = matrix.bounds(own).grown(0 if matrix.is_upright else 1)
        check_size(*rect.size)
        back = matrix.inverse().moved(1, 1)
        if method is Method.MMPX and (times := self._times_to_double(matrix)):
            values = _nearest(self._doubled(times), Affine(2**times, 0, 0, 2**times).after(back), rect)
        elif method is Method.CLEAN and not matrix.is_whole:
            values = self._clean(back, rect, matrix.stretch <= _THIN_UP_TO and not matrix.is_upright)
        else:
            values = _nearest(self._values, back, rect)
        pixels = as_rgba(values) if self.art.pixels.ndim == 3 else values.astype(np.uint8)
        return RegionPixels(Region(rect, values > 0), pixels).trimmed()

    @cached_property
    def _values(self) -> Words:
        """A number for each pixel, 0 where there is none, with a clear border. An index is the lowest byte."""
        numbers = one_per_pixel(self.art.pixels).astype(np.uint32)
        return np.pad((numbers if self.art.pixels.ndim == 3 else numbers + 256) * self.art.region.bits, 1)

    @cached_property
    def _edges(self) -> CleanEdges:
        return CleanEdges(self._values)

    def _clean(self, back: Affine, rect: Rect, thin: bool) -> Words:
        values, lines = np.empty((rect.h, rect.w), np.uint32), np.empty((rect.h, rect.w), bool)
        for band, places, x, y in _samples(self._values, back, rect):
            owners = self._edges.owners(places, x - np.floor(x) - 0.5, y - np.floor(y) - 0.5)
            values[band], lines[band] = self._values.ravel()[owners], self._edges.lines[owners]
        if thin:
            thin_lines(values, lines)
        return values

    def _times_to_double(self, matrix: Affine) -> int:
        wanted = max(0, math.ceil(math.log2(matrix.stretch)), 0 if matrix.is_upright else 2)
        return min(wanted, max(0, int(math.log(_MOST_DOUBLED / self._values.size, 4))))

    def _doubled(self, times: int) -> Words:
        if times and times not in self._doublings:
            self._doublings[times] = doubled(self._doubled(times - 1), self._brightness)
        return self._doublings[times] if times else self._values

    def _brightness(self, values: Words) -> NDArray[np.int32]:
        """What is clear or faint counts as bright, so that it is the ground and not the line."""
        if self.art.pixels.ndim == 3:
            colours = as_rgba(values)
        else:
            colours = (np.full((256, 4), 255, np.uint8) if self.palette is None else self.palette)[values % 256]
        light = colours[..., :3].sum(-1, dtype=np.int32) + (255 - colours[..., 3])
        return np.where(values > 0, light, _CLEAR_BRIGHTNESS)


def mapped_region(region: Region, matrix: Affine) -> Region:
    """The pixels whose middles the region comes to cover."""
    rect = matrix.bounds(region.rect)
    if matrix.linear == Affine():
        return Region(rect, region.bits)
    if region.is_rectangle and matrix.is_upright:
        return Region.of(rect)
    check_size(*rect.size)
    back = matrix.inverse().moved(1 - region.rect.x, 1 - region.rect.y)
    return Region(rect, _nearest(np.pad(region.bits, 1), back, rect)).trimmed()


def _nearest(values: NDArray[Any], back: Affine, rect: Rect) -> NDArray[Any]:
    result = np.empty((rect.h, rect.w), values.dtype)
    for band, places, _, _ in _samples(values, back, rect):
        result[band] = values.ravel()[places]
    return result


def _samples(
    values: NDArray[Any], back: Affine, rect: Rect
) -> Iterator[tuple[slice, NDArray[np.intp], Floats, Floats]]:
    """For each band of `rect`: its rows, and where in `values` its pixels come from, as indices and exactly."""
    height, width = values.shape
    columns = np.arange(rect.x, rect.right) + 0.5
    for band in bands(rect, _SAMPLES_AT_ONCE):
        rows = np.arange(band.y, band.bottom)[:, None] + 0.5
        x = (back.xx * columns + (back.xy * rows + back.dx + _TIE)).clip(0.5, width - 0.5)
        y = (back.yx * columns + (back.yy * rows + back.dy + _TIE)).clip(0.5, height - 0.5)
        yield band.within(rect).slices[0], y.astype(np.intp) * width + x.astype(np.intp), x, y
