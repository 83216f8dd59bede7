"""Finds where the figure is in each frame of an animation, by comparing each frame with those near it.

A pair of frames gets a score for each shift between them: the logarithm of how likely it is that an artist drew the
two poses so. It rises where their edges and colours match, and where their soles, middles and sides are level.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.progress import Progress
from core.imaging.pixels import Pixels, as_words, ink_bounds

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Spectrum = NDArray[np.complexfloating]

_NEARBY = 8  # frames on either side
_LEAST_REACH, _MOST_REACH = 12, 40  # pixels searched each way from where the figures' middles and soles meet
_LARGEST_TILE = 256
_MOST_ROUNDS = 6
# Fitted to how the poses of real games' animations are placed.
_EDGE_WEIGHT, _COLOUR_WEIGHT = 6.5, 2.7
_BODY_LANDMARK_WEIGHT = 0.3  # when matching the whole body, its picture counts most
_UPPER_WEIGHT = 0.1  # of the rows above the feet, when matching by the feet
_ACROSS_WEIGHTS, _DOWN_WEIGHTS = np.array([0.7, 0.6, 0.6, 0.9, 0.6]), np.array([0.5, 0.75, 1.9])  # of `landmarks`


class Figure(NamedTuple):
    pixels: Pixels  # straight RGBA, all zeros wherever the figure is not; there is some ink
    corner: tuple[int, int]  # of the pixels, from the point on which the frame stands


class Registration(NamedTuple):
    places: Ints  # x and y of the figure in each frame, from a common origin
    gains: Floats  # across and down: how much each frame's score rises if all figures are moved to one place
    similarity: float  # how well the edges of nearby frames match at best, from 0 to 1


class _Pose(NamedTuple):
    across: Floats
    down: Floats
    edges: Spectrum
    colours: Spectrum

    @property
    def start(self) -> Ints:
        """A first guess at its place."""
        return np.asarray(np.floor(np.array([self.across[0], self.down[2]]) + 0.5), np.int64)


class _Pairs:
    """The score of each shift between nearby frames. Shifts are counted from the frames' first guesses."""

    def __init__(self, figures: Sequence[Figure], by_feet: bool, progress: Progress) -> None:
        side = max(max(figure.pixels.shape[:2]) for figure in figures)
        self.reach = reach = min(max(side // 4, _LEAST_REACH), _MOST_REACH)
        self.shifts = np.arange(-reach, reach + 1)
        tile = min(-(-(max(side, reach) + reach + 2) // 16) * 16, _LARGEST_TILE)
        self.scores: list[dict[int, NDArray[np.float32]]] = [{} for _ in figures]  # by the other frame, then y and x
        self.starts = np.zeros((len(figures), 2), np.int64)
        self.similarities: list[float] = []
        recent: deque[tuple[int, _Pose]] = deque(maxlen=_NEARBY)
        for number, figure in enumerate(progress.through(figures)):
            pose = _Pose(*landmarks(figure), *_spectra(figure, tile, by_feet))
            self.starts[number] = pose.start
            for other, earlier in recent:
                xs, ys = (self.starts[number] - self.starts[other])[:, None] + self.shifts
                scores, similarity = _compare(pose, earlier, xs, ys, 1 if by_feet else _BODY_LANDMARK_WEIGHT)
                self.scores[number][other], self.scores[other][number] = scores, scores[::-1, ::-1]
                self.similarities.append(similarity)
            recent.append((number, pose))

    def choices(self, number: int, places: Ints, known: int | None = None) -> Floats:
        """A frame's mean score at each y and x, with the others at their places. Only the first `known` count."""
        others = [other for other in self.scores[number] if known is None or other < known]
        spots = np.clip(self.shifts - places[others][..., None] + self.reach, 0, 2 * self.reach)
        tables = (self.scores[number][other][ys][:, xs] for other, (xs, ys) in zip(others, spots, strict=True))
        return np.asarray(sum(tables) / len(others))

    def fits(self, places: Ints) -> Floats:
        """Each frame's mean score."""
        fits = []
        for place, tables in zip(places, self.scores, strict=True):
            spots = np.clip(place - places[list(tables)] + self.reach, 0, 2 * self.reach).tolist()
            fits.append(sum(table[y, x] for table, (x, y) in zip(tables.values(), spots, strict=True)) / len(tables))
        return np.array(fits, float)

    def best(self, scores: Floats) -> Ints:
        return self.shifts[list(divmod(int(scores.argmax()), len(self.shifts)))][::-1]


def register(figures: Sequence[Figure], by_feet: bool, progress: Progress) -> Registration:
    """Takes two figures or more, in the order in which they play. With `by_feet`, their lowest rows count most."""
    pairs = _Pairs(figures, by_feet, progress)
    in_turn = np.zeros_like(pairs.starts)
    for number in range(1, len(figures)):
        in_turn[number] = pairs.best(pairs.choices(number, in_turn, known=number))
    tries = (_settled(pairs, start, progress) for start in (np.zeros_like(in_turn), in_turn))
    places = max(tries, key=lambda places: pairs.fits(places).sum())
    as_drawn = (np.where(np.arange(2) == axis, -pairs.starts, places) for axis in range(2))
    gains = pairs.fits(places)[:, None] - np.array([pairs.fits(each) for each in as_drawn]).T
    return Registration(pairs.starts + places, gains, float(np.mean(pairs.similarities)))


def _settled(pairs: _Pairs, start: Ints, progress: Progress) -> Ints:
    """After moving one frame at a time to its best place, until none moves."""
    places, unsettled = start.copy(), set(range(len(start)))
    for _ in range(_MOST_ROUNDS):
        for number in sorted(unsettled):
            progress.report(0, 0)
            unsettled.remove(number)
            if ((best := pairs.best(pairs.choices(number, places))) != places[number]).any():
                places[number] = best
                unsettled.update(pairs.scores[number])
    return places


def _compare(
    pose: _Pose, other: _Pose, xs: Ints, ys: Ints, landmark_weight: float
) -> tuple[NDArray[np.float32], float]:
    """The score of `pose` being each y and x away from `other`, and the best match of their edges."""
    products = np.stack([(pose.edges * other.edges.conj()).sum(0), (pose.colours * other.colours.conj()).sum(0)])
    tile = products.shape[1]
    edges, colours = np.maximum(np.fft.irfft2(products)[:, ys % tile][:, :, xs % tile], 0)
    across = _ACROSS_WEIGHTS @ np.log1p(2 * np.abs((pose.across - other.across)[:, None] - xs))
    down = _DOWN_WEIGHTS @ np.log1p(2 * np.abs((pose.down - other.down)[:, None] - ys))
    scores = (
        _EDGE_WEIGHT * np.sqrt(edges) + _COLOUR_WEIGHT * np.sqrt(colours) - landmark_weight * (across + down[:, None])
    )
    return scores.astype(np.float32), float(edges.max())


def landmarks(figure: Figure) -> tuple[Floats, Floats]:
    """Across and down: its centre of mass and its two ends. Across, also the centres of its upper and lower halves."""
    alpha = figure.pixels[..., 3]
    body = alpha > alpha.max() // 2
    box = ink_bounds(body)
    middle = box.y + box.h // 2
    across = _mean(alpha.sum(0)), box.x, box.right, _mean(body[: middle + 1].sum(0)), _mean(body[middle:].sum(0))
    return np.add(across, figure.corner[0]), np.add((_mean(alpha.sum(1)), box.y, box.bottom), figure.corner[1])


def _mean(weights: Ints) -> float:
    return float(weights @ np.arange(len(weights)) / weights.sum())


def _spectra(figure: Figure, tile: int, by_feet: bool) -> tuple[Spectrum, Spectrum]:
    """The transforms of its edges and of its colours, scaled so that a perfect match scores 1."""
    pixels = np.pad(figure.pixels, ((1, 1), (1, 1), (0, 0)))
    shades = np.moveaxis(pixels, 2, 0).astype(np.float32) / 255
    alpha = shades[3]
    shades[:3] = (2 * shades[:3] - 1) * alpha  # so that dark ink counts as much as light
    slopes = np.stack([shades - np.roll(shades, 1, axis) for axis in (1, 2)])
    slopes /= np.sqrt((slopes**2).sum(1, keepdims=True)) + 0.1  # a faint line counts nearly as much as a strong one
    # Each colour is a random direction, so that only equal colours agree on average.
    mixed = as_words(pixels) * np.uint32(2654435761)
    mixed = (mixed ^ mixed >> 15) * np.uint32(2246822519)
    colours = np.stack([np.where(mixed >> bit & 1, alpha, -alpha) for bit in range(26, 32)])
    weights = _UPPER_WEIGHT + np.linspace(0, 1, len(alpha), dtype=np.float32)[:, None] ** 8 if by_feet else 1
    spectra = []
    for planes in (slopes.reshape(-1, *alpha.shape), colours):
        wrapped = _wrapped(planes * weights, figure.corner, tile)
        spectra.append(np.fft.rfft2(wrapped / max(float(np.linalg.norm(wrapped)), 1e-6)))
    return spectra[0], spectra[1]


def _wrapped(planes: NDArray[np.float32], corner: tuple[int, int], tile: int) -> NDArray[np.float32]:
    """Cut into square tiles that are added together, which keeps a match exact to the pixel at any size."""
    total = np.zeros((len(planes), tile, tile), np.float32)
    for y in range(0, planes.shape[1], tile):
        for x in range(0, planes.shape[2], tile):
            part = planes[:, y : y + tile, x : x + tile]
            total[:, : part.shape[1], : part.shape[2]] += part
    return np.roll(total, corner, (2, 1))
