"""Colour reduction: chooses a few colours for a picture, and redraws it in them.

Colours are compared as points whose squared distance is the mean squared error of drawing them on black and on white.
A fifth coordinate keeps solid pixels solid. It is `_APART` for a solid colour, 0 for a soft pixel and `-_APART` for a
soft palette entry, so a soft pixel may take any entry.
"""

import heapq
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.imaging.palettes import nearest
from core.imaging.pixels import Words, as_rgba, as_words

Floats: TypeAlias = NDArray[np.float32]

_VISIBLE = 1 << 24
_APART = 256
_ALPHA_WEIGHT = 0.75**0.5
_MOST_POINTS = 2**14  # that are clustered; more colours are first merged with their neighbours
_MOST_ROUNDS, _LEAST_GAIN = 12, 0.005  # of refining the clusters
_GRAIN_COST = 0.1  # of the error of a dither's single pixels, beside that of their mean
_MIXES_AT_ONCE = 2**10


class Histogram(NamedTuple):
    colours: Words  # sorted, and none is clear
    counts: NDArray[np.float64]

    @classmethod
    def of(cls, pictures: Iterable[Words]) -> "Histogram":
        parts = [cls(np.zeros(0, np.uint32), np.zeros(0))]
        for picture in pictures:
            colours, counts = np.unique(picture[picture >= _VISIBLE], return_counts=True)
            parts.append(cls(colours, counts.astype(float)))
            if len(parts) > 64:
                parts = [cls._merged(parts)]
        return cls._merged(parts)

    @classmethod
    def _merged(cls, parts: list["Histogram"]) -> "Histogram":
        colours, places = np.unique(np.concatenate([part.colours for part in parts]), return_inverse=True)
        return cls(colours, np.bincount(places, np.concatenate([part.counts for part in parts])).astype(float))


def reduced_palette(histogram: Histogram, most: int) -> Words:
    """At most so many colours, sorted, that stand for the histogram's with the least error. None is clear."""
    if len(histogram.colours) <= most:
        return histogram.colours
    points, weights = _coarse_points(histogram)
    centres = _refined(_split(points, weights, most), points, weights)
    alpha = np.maximum(centres[:, 3:4] / _ALPHA_WEIGHT, 1)
    colour = (centres[:, :3] / alpha + 0.5) * 255
    return np.unique(as_words(np.hstack([colour, alpha]).round().clip(0, 255).astype(np.uint8)))


def in_palette(picture: Words, palette: Words, thresholds: NDArray[np.floating] | None = None) -> Words:
    """Each pixel becomes the nearest of `palette`, or zero where it is clear.

    With `thresholds`, from 0 to 1 for each pixel, it is an ordered dither between that colour and another. A pixel's
    result depends on nothing but its own colour and threshold.
    """
    shown, result = picture >= _VISIBLE, np.zeros(picture.shape, np.uint32)
    colours, places = np.unique(picture[shown], return_inverse=True)
    choices = np.append(palette, np.uint32(0))  # the faintest pixels are nearest to clear
    points, targets = _points(colours), _as_entries(_points(choices))
    first = nearest(points, targets)
    entries = first[places]
    if thresholds is not None:
        second, shares = _mixes(points, targets, first)
        entries = np.where(thresholds[shown] < shares[places], second[places], entries)
    result[shown] = choices[entries]
    return result


def _points(colours: Words) -> Floats:
    rgba = as_rgba(colours).astype(np.float32)
    alpha = rgba[:, 3:]
    return np.hstack(
        [(rgba[:, :3] / 255 - 0.5) * alpha, alpha * _ALPHA_WEIGHT, (alpha == 255) * _APART], dtype=np.float32
    )


def _as_entries(centres: Floats) -> Floats:
    """As a palette can hold them: one that stands for any solid pixel is solid."""
    entries = centres.copy()
    entries[:, 4] = -_APART
    entries[centres[:, 4] > 0, 3:] = 255 * _ALPHA_WEIGHT, _APART
    return entries


def _coarse_points(histogram: Histogram) -> tuple[Floats, NDArray[np.float64]]:
    points, weights = _points(histogram.colours), histogram.counts
    step = 2.0
    while len(points) > _MOST_POINTS:
        cells = np.ravel_multi_index(((points + 128) / step).astype(np.intp).T, (512,) * 5)
        points, weights = _means(np.unique(cells, return_inverse=True)[1], points, weights)
        step *= 1.5
    return points, weights


def _means(
    groups: NDArray[np.intp], points: Floats, weights: NDArray[np.float64]
) -> tuple[Floats, NDArray[np.float64]]:
    """The centre and the weight of each group that is not empty."""
    totals = np.bincount(groups, weights).astype(float)
    sums = np.column_stack([np.bincount(groups, weights * axis) for axis in points.T])
    return (sums[totals > 0] / totals[totals > 0, None]).astype(np.float32), totals[totals > 0]


def _split(points: Floats, weights: NDArray[np.float64], count: int) -> Floats:
    """The centres of clusters, made by always cutting the one that gains most, across its longest axis."""

    def cut(members: NDArray[np.intp]) -> tuple[float, int, NDArray[np.intp], int]:
        """The gain, negated; a number that breaks ties; the members in order; and where to part them."""
        if len(members) < 2:
            return 0, members[0], members, 0
        weight = weights[members]
        offsets = points[members] - weight @ points[members] / (total := weight.sum())
        pulls = offsets * weight[:, None]
        order = (offsets @ np.linalg.eigh(pulls.T @ offsets)[1][:, -1]).argsort()
        before = weight[order[:-1]].cumsum()
        gains = (pulls[order[:-1]].cumsum(0) ** 2).sum(1) * total / (before * (total - before))
        return -gains.max(), members[0], members[order], int(gains.argmax()) + 1

    clusters = [cut(np.arange(len(points)))]
    while len(clusters) < count and clusters[0][0] < 0:
        *_, members, place = heapq.heappop(clusters)
        heapq.heappush(clusters, cut(members[:place]))
        heapq.heappush(clusters, cut(members[place:]))
    groups = np.empty(len(points), np.intp)
    for number, (*_, members, _) in enumerate(clusters):
        groups[members] = number
    return _means(groups, points, weights)[0]


def _refined(centres: Floats, points: Floats, weights: NDArray[np.float64]) -> Floats:
    """By k-means. Clear costs no entry, so the pixels that are nearest to it count for none."""
    before, clear = np.inf, np.zeros((1, 5), np.float32)
    for _ in range(_MOST_ROUNDS):
        targets = _as_entries(np.vstack([centres, clear]))
        groups = nearest(points, targets)
        error = weights @ ((points - targets[groups])[:, :4] ** 2).sum(1)
        if (shown := groups < len(centres)).any():
            centres = _means(groups, points, weights * shown)[0]
        if error >= before * (1 - _LEAST_GAIN):
            break
        before = error
    return _as_entries(centres)


def _mixes(points: Floats, targets: Floats, first: NDArray[np.intp]) -> tuple[NDArray[np.intp], Floats]:
    """For each point, the target to mix with its nearest one, and that target's share of the mix."""
    second, shares = np.empty_like(first), np.empty(len(points), np.float32)
    unlike, points, targets = targets[:, 4:] != targets[:, 4], points[:, :4], targets[:, :4]
    gaps = np.where(
        unlike, 1e30, np.maximum(((targets[:, None] - targets) ** 2).sum(2), 1)
    )  # solid never mixes with soft
    for start in range(0, len(points), _MIXES_AT_ONCE):
        part = slice(start, start + _MIXES_AT_ONCE)
        base, gap = targets[first[part]], gaps[first[part]]
        error = points[part] - base
        along = error @ targets.T - (error * base).sum(1, keepdims=True)
        share = (along / gap).clip(0, 0.5)
        second[part] = (share * (along - _GRAIN_COST * (1 - share) * gap)).argmax(1)
        shares[part] = share[np.arange(len(share)), second[part]]
    return second, shares
