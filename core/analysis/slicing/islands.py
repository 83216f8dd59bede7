"""Finds islands of ink. It works on runs of pixels, so it needs no label for each pixel, and no slow import."""

from dataclasses import dataclass

import numpy as np

from core.analysis.slicing.axis_profile import Ints
from core.base.errors import UserError
from core.base.geometry import Rect
from core.imaging.pixels import Bits

_MOST_RUNS = 6_000_000
_MOST_ISLANDS = 30_000  # more than this are noise, and near ones are joined first
_BAND_PIXELS = 2**20


@dataclass(frozen=True)
class Islands:
    edges: Ints  # a row for each: left, top, right, bottom
    areas: Ints

    @property
    def rects(self) -> list[Rect]:
        return [Rect.from_edges(*edges) for edges in self.edges.tolist()]

    @property
    def usual_area(self) -> float:
        """A weighted median of the islands' areas, which neither specks nor one huge island sway."""
        areas = np.sort(self.areas)
        weight = np.cumsum(areas**0.75)
        return float(areas[np.searchsorted(weight, weight[-1] / 2)])


def islands_within(ink: Bits, distance: int = 0) -> Islands:
    """Ink with at most `distance` clear pixels between counts as one island."""
    stride = ink.shape[1] + distance + 1
    starts, stops = _runs(_dilated(ink, distance) if distance else ink)
    roots = _roots(starts, stops, stride)
    firsts = np.flatnonzero(roots == np.arange(len(roots), dtype=roots.dtype))
    numbers = np.empty_like(roots)
    numbers[firsts] = np.arange(len(firsts))
    numbers = numbers[roots]
    ys, xs = np.divmod(starts, stride)
    lengths = stops - starts
    left, top, right, bottom = xs[firsts], ys[firsts], xs[firsts], ys[firsts]
    np.minimum.at(left, numbers, xs)
    np.maximum.at(right, numbers, xs + lengths)
    np.maximum.at(bottom, numbers, ys + 1)
    edges = np.stack([left, top, right - distance, bottom - distance], 1).astype(int)
    return Islands(edges, np.bincount(numbers, lengths).astype(int))


def find_islands(ink: Bits) -> Islands:
    """The islands, with near ones joined only if there would otherwise be too many."""
    distance = 0
    while True:
        try:
            if len((islands := islands_within(ink, distance)).areas) <= _MOST_ISLANDS:
                return islands
        except UserError:
            pass
        distance = 2 * distance + 1


def _dilated(ink: Bits, distance: int) -> Bits:
    """Each pixel as a square that reaches `distance` further right and down."""
    dilated, done = np.pad(ink, (0, distance)), 0
    while step := min(done + 1, distance - done):
        dilated[step:] |= dilated[:-step]
        dilated[:, step:] |= dilated[:, :-step]
        done += step
    return dilated


def _runs(ink: Bits) -> tuple[Ints, Ints]:
    """Where each run starts and stops, counting along rows that are one pixel longer than the picture's."""
    height, width = ink.shape
    band, parts = max(1, _BAND_PIXELS // width), []
    for top in range(0, height, band):
        changes = np.diff(ink[top : top + band], prepend=False, append=False)
        parts.append((np.flatnonzero(changes) + top * (width + 1)).astype(np.int32))
        if sum(map(len, parts)) > 2 * _MOST_RUNS:
            raise UserError("the picture is too finely scattered to find islands in; try a larger merge distance")
    places = np.concatenate(parts)
    return places[0::2].copy(), places[1::2].copy()


def _roots(starts: Ints, stops: Ints, stride: int) -> Ints:
    """For each run, the first run of its island.

    Of two runs that touch, one is always the first to touch the other from its side, so two links a run are enough.
    """
    runs: Ints = np.arange(len(starts), dtype=np.int32)

    def first_touching(shift: int) -> Ints:
        found = np.searchsorted(stops, starts + shift).astype(np.int32).clip(max=len(runs) - 1)
        return np.where((starts[found] <= stops + shift) & (stops[found] >= starts + shift), found, runs)

    roots, ours, theirs = first_touching(-stride), runs, first_touching(stride)
    while True:
        while not np.array_equal(further := roots[roots], roots):
            roots = further
        ours, theirs = roots[ours], roots[theirs]
        apart = ours != theirs
        if not apart.any():
            return roots
        ours, theirs = ours[apart], theirs[apart]
        np.minimum.at(roots, np.maximum(ours, theirs), np.minimum(ours, theirs))
