"""Splits a figure's path through an animation into the movement that was meant and the noise.

Each account of the path has a cost, which is minus the logarithm of its likelihood, and the cheapest is believed.
Noise is independent from frame to frame and about as large across as down. Meant movement rests, keeps its speed or
repeats itself. A figure may also only seem to move, because its poses differ.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from core.analysis.alignment.registration import Figure, Floats, Ints, Registration, landmarks, register
from core.base.progress import Progress, SubProgress

_POSE_WEIGHT = 0.85  # below 1, since the pairs of frames that make up a gain are not independent
_MOVEMENT_COST = 4.0  # of an axis along which the whole figure is meant to move
_NOISY_AXES = {(0, 1): 0.5, (0,): 4.0, (1,): 6.0}  # with the cost of each; a run bounces, so noise is rarely only down
_TREND_COST = 6.0
_MATCH_PREFERENCE, _SIMILARITY_WEIGHT = 2.0, 6.0  # a matched picture is surer than a landmark
_MOST_EVIDENCE = 16  # the poses of a long animation repeat, and add no evidence
_LEAST_NOISE = 1.0  # pixels; less than this is a bob
_LEAST_STRAY, _STRAY_GAIN = 2, 5.0  # pixels, and the gain that tells a slip from another pose
_LEAST_CURVE = 6  # frames; with fewer, noise often makes an arc on both axes


def jitter(figures: Sequence[Figure], progress: Progress) -> Ints:
    """How far right of its place each frame is, and how far below."""
    found = register(figures, True, SubProgress(progress, 0, 2))  # a body bobs and leans over feet that stay
    if not (axes := _noisy_axes(found)):
        return _strays(found)
    body = register(figures, False, SubProgress(progress, 1, 2))
    shifts, lead = np.zeros_like(found.places), found.similarity - body.similarity
    for axis, marks in enumerate(zip(*map(landmarks, figures), strict=True)):
        paths = np.transpose(marks)
        middle = paths[1:3].mean(0)  # between the figure's two ends
        shifts[:, axis] = _steadiest(np.vstack([found.places[:, axis], body.places[:, axis], middle, paths]), lead)
    shifts[:, axes] = _noise(shifts[:, axes])[0]
    return shifts * np.isin(range(2), axes)


def _noisy_axes(found: Registration) -> list[int]:
    if _is_plain_movement(found.places):
        return []
    seeming = _POSE_WEIGHT * found.gains.sum(0)
    meant = np.minimum(seeming, [_MOVEMENT_COST + _movement_cost(path) for path in found.places.T])
    costs: dict[tuple[int, ...], float] = {(): 0}
    for axes, cost in _NOISY_AXES.items():
        costs[axes] = cost + _noise(found.places[:, axes])[1] - meant[list(axes)].sum()
    return list(min(costs, key=costs.__getitem__))


def _steadiest(paths: Floats, feet_lead: float) -> Ints:
    """A mean of the paths of a figure's feet, its body and its landmarks, that favours those which move least.

    Jitter moves all parts alike, so the part that moves least is the one that the artist held still. `feet_lead` is
    how much more alike the feet are than the body, from frame to frame: planted feet keep their shape.
    """
    evidence = -min(paths.shape[1] - 1, _MOST_EVIDENCE) / 2 * np.log(paths.var(1) + 0.5)
    evidence[:2] += _MATCH_PREFERENCE + _SIMILARITY_WEIGHT * np.array([feet_lead, -feet_lead])
    weights = np.exp(evidence - evidence.max())
    path = weights @ (paths - paths[:, :1]) / weights.sum()
    fraction = np.angle(np.exp(2j * np.pi * path).sum()) / (2 * np.pi)  # so that all places round alike
    return np.asarray(np.rint(path - fraction), np.int64)


def _is_plain_movement(places: Ints) -> bool:
    """Whether the path is a bob, one arc or a bounce along one axis, or a long enough curve along both."""
    level = np.ptp(places, axis=0) <= 1
    turns = np.array([np.count_nonzero(np.diff(steps[steps != 0])) for steps in np.sign(np.diff(places.T))])
    bounce = [False, (places[2:, 1] == places[:-2, 1]).all()]
    return bool((level | (turns <= 1) | bounce).all() and (level.any() or len(places) >= _LEAST_CURVE))


def _movement_cost(path: Ints) -> float:
    """The least cost of telling each place from those before it."""
    steps = np.diff(path)
    errors = [steps, np.diff(steps, prepend=0)]
    errors += [np.append(steps[: period - 1], path[period:] - path[:-period]) for period in (2, 3, 4)]
    return min(_spread_cost(each) for each in errors)


def _spread_cost(errors: Ints) -> float:
    """The cost of whole numbers of which many may be zero, and the others are more often small than large."""
    sizes = np.abs(errors[errors != 0])
    share, mean = (len(sizes) + 0.5) / (len(errors) + 1), (sizes.sum() + 2) / (len(sizes) + 1)
    which = -len(sizes) * np.log(share / 2) - (len(errors) - len(sizes)) * np.log(1 - share)
    return float(which + len(sizes) * np.log(mean) - (sizes - 1).sum() * np.log(1 - 1 / mean))


def _noise(places: Ints) -> tuple[Ints, float]:
    """What is left of the path without its likeliest smooth trend, and the cost of that account."""
    count, axes = places.shape
    waves = np.fft.rfft(np.concatenate([places, places[::-1]]), axis=0)[:count]  # mirrored, so that its ends meet
    power = np.abs(waves[1:]) ** 2 / (2 * count)
    bends = (2 * np.sin(np.pi * np.arange(1, count) / (2 * count))) ** 4
    freedom = np.append(0, np.geomspace(1e-4, 1e3, 22))  # how much a trend bends, beside the noise; 0 is no trend
    spreads = 1 + freedom[:, None] / bends
    squares = (1 / spreads) @ power  # by freedom and axis
    fixed = np.log(spreads).sum(1) / 2 + _TREND_COST * (freedom > 0)
    trends = np.array(list(product(range(len(freedom)), repeat=axes)))  # each choice of a freedom for each axis
    total, samples = squares[trends, np.arange(axes)].sum(1), axes * (count - 1)
    variance = np.maximum(total / samples, _LEAST_NOISE**2)
    costs = (samples * np.log(2 * np.pi * variance) + total / variance) / 2 + fixed[trends].sum(1)
    chosen = trends[costs.argmin()]
    waves[1:] *= 1 - 1 / spreads[chosen].T
    trend = np.fft.irfft(waves, 2 * count, axis=0)[:count]
    noise = places - np.rint(trend - trend[0]).astype(np.int64)
    return noise - _middle(noise), float(costs.min())


def _middle(places: Ints) -> Ints:
    return np.asarray(np.sort(places, 0)[(len(places) - 1) // 2])


def _strays(found: Registration) -> Ints:
    """The shifts of single frames that plainly leave the place where most frames are, and come straight back."""
    away = found.places - _middle(found.places)
    near = np.abs(away) < _LEAST_STRAY
    alone = np.roll(near, 1, 0) & np.roll(near, -1, 0) & (near.mean(0) > 0.5)
    far = alone & ~near & (found.gains >= _STRAY_GAIN)
    if np.count_nonzero(far[:, 1]) > max(1, len(away) // 5):  # a bounce
        far[:, 1] = False
    return np.asarray(away * alone * far.any(1, keepdims=True))
