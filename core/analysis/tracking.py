"""Finds a part of one picture again in others: where it has moved to, whether it has turned round, and how surely.

The part is compared with every place in each picture at once, by least squares through the FFT. The best few places
are then judged by a measure that forgives a few pixels for being quite different, as where a sword crosses a face.
Where that leaves doubt, a second search allows for a part that was tilted or shaded afresh.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Point, Rect
from core.imaging.pixels import Pixels, as_rgba, as_words, ink_bounds
from core.imaging.placement import Placement
from core.imaging.region import Region

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]

SURE = 0.5  # a match of less confidence than this should be shown to the artist, not used

_RADIUS = 0.25  # of a part, as a share of the figure's size
_LEAST_RADIUS = 2.5
_FURTHEST = 0.75  # from the figure that a mark can be and still belong to it, as a share of its size
_TILT_RATIO = 1.05  # how much better a part must look tilted
_BEYOND_DOUBT = 0.7  # the confidence that needs no second search
_DISSENT = 0.3  # the share of the weaker search's confidence that the stronger loses if they disagree
_CLEAR_WEIGHT = 0.5  # of the clear pixels along the outline
_COARSE_RADIUS = 5  # a part larger than this is first looked for in reduced pictures
_CANDIDATES = 5  # for each way of facing
_DISTANCE_COST = 0.04  # for moving by the figure's size, so that the nearest of equal places wins
_FLIP_RATIO, _FLIP_COST = 1.35, 0.03  # a part must look clearly better flipped, or a symmetric head would flicker
_RIVAL = 0.8  # the ratio of the best place's cost to that of another at which confidence falls to SURE


class _Search(NamedTuple):
    context: float  # the weight of the art round a part, which decides between places that look alike
    unlike: float  # colours this far apart, summed over channels from 0 to 1, are simply different
    worst: float  # the difference at which confidence falls to SURE
    tilts: tuple[float, ...]  # in degrees


_STRICT = _Search(context=0.15, unlike=0.45, worst=0.58, tilts=(0,))
_FORGIVING = _Search(context=0.03, unlike=0.7, worst=0.5, tilts=(0, -15, 15))


class Match(NamedTuple):
    placement: Placement  # from the part's picture to the other
    confidence: float  # from 0 to 1


class Figure:
    """A picture whose parts can be tracked: straight RGBA, all zeros where it is clear."""

    def __init__(self, picture: Pixels) -> None:
        self.picture, ink = picture, picture[..., 3] > 0
        self.size = math.sqrt(np.count_nonzero(ink))  # the side of a square with as many pixels
        self._ink = _some_points(ink, 2048)

    def part_at(self, marked: Region) -> "Part | None":
        """The art under the marked pixels, or nearest to them. None if there is none near."""
        if not self.size or marked.empty:
            return None
        ink, marks = self._ink, _some_points(marked.bits, 64) + marked.rect.origin
        distance = np.hypot(ink[:, :1] - marks[:, 0], ink[:, 1:] - marks[:, 1]).min(1)
        if distance.min() > max(4, _FURTHEST * self.size):
            return None
        radius = max(_LEAST_RADIUS, _RADIUS * self.size)
        weights = np.exp((distance.min() - distance) / (radius / 3))
        centre = np.average(ink, 0, weights)
        spread = math.sqrt(np.average(((ink - centre) ** 2).sum(1), weights=weights) / 2)
        return Part(self, Point(*np.rint(centre).astype(int).tolist()), max(radius, spread))


@dataclass(frozen=True, eq=False)
class Part:
    """The art round a point of a figure."""

    figure: Figure
    centre: Point
    radius: float

    def is_like(self, other: "Part") -> bool:
        """Whether two parts of one figure are near enough to be the same."""
        least, most = sorted((self.radius, other.radius))
        return math.dist(self.centre, other.centre) <= 1.25 * least and most <= 2 * least


def track(part: Part, pictures: Sequence[Pixels], expected: Sequence[Point]) -> list[Match]:
    """The part's place in each picture. `expected` is the shift to each if nothing moves; it settles ties.

    Memory follows the number of pictures times the largest, so give a long animation in batches.
    """
    step = max(1, round(part.radius / _COARSE_RADIUS))
    crops = [_crop(picture, math.ceil(part.radius / 2)) for picture in pictures]
    stack = _stacked([picture[crop.slices] for picture, crop in zip(pictures, crops, strict=True)], step)
    homes = np.array(expected) + part.centre - [crop.origin for crop in crops]
    matches = _best_matches(part, step, _STRICT, stack, homes)
    doubtful = [n for n, match in enumerate(matches) if match.confidence < _BEYOND_DOUBT and stack[n].any()]
    if doubtful:
        again = _best_matches(part, step, _FORGIVING, stack[doubtful], homes[doubtful])
        for number, match in zip(doubtful, again, strict=True):
            matches[number] = _likelier(part, matches[number], match)
    return [Match(place.moved(*crop.origin), sure) for (place, sure), crop in zip(matches, crops, strict=True)]


class _Template:
    """A part as a square of reduced pixels for the search, and as a list of whole ones for the judging."""

    def __init__(self, part: Part, step: int, search: _Search, tilt: float) -> None:
        self.part, self.step, self.unlike, self.reach = part, step, search.unlike, math.ceil(2.4 * part.radius / step)
        corner = self.reach * step + step // 2
        pixels = _square_round(part, np.arange((2 * self.reach + 1) * step) - corner, tilt)
        self.colours = _reduced(pixels[None], step)[0]
        ys, xs = np.mgrid[-self.reach : self.reach + 1, -self.reach : self.reach + 1] * step
        ink = self.colours[3] > 0
        near = np.lib.stride_tricks.sliding_window_view(np.pad(ink, 2), (5, 5)).any((2, 3))
        weights = np.exp(-(xs**2 + ys**2) / (2 * part.radius**2)) + search.context
        weights *= np.where(ink, 1, near * _CLEAR_WEIGHT) + 1e-6
        self.weights = (weights / weights.sum()).astype(np.float32)
        used = near | (xs == 0) & (ys == 0)
        # Each is taken from anywhere in its square, or in enlarged pixel art several shifts would look the same.
        dx, dy = np.random.default_rng(0).integers(0, step, (2, used.sum())) - step // 2
        self.xs, self.ys, self.point_weights = xs[used] + dx, ys[used] + dy, self.weights[used]
        self.point_colours = _premultiplied(pixels[self.ys + corner, self.xs + corner])

    def differences(self, stack: Pixels, centres: Ints) -> Floats:
        """From 0 to 1, for centres that are indexed by picture, flip, candidate and then x or y."""
        count, height, width = stack.shape[:3]
        xs = np.clip(centres[..., :1] + np.array([1, -1])[:, None, None] * self.xs, -1, width - 1)
        ys = np.clip(centres[..., 1:] + self.ys, -1, height - 1)  # the last row and column are clear
        seen = _premultiplied(as_rgba(as_words(stack)[np.arange(count)[:, None, None, None], ys, xs]))
        apart = np.abs(seen - self.point_colours[:, None, None, None]).sum(0)
        return np.asarray((np.minimum(apart / self.unlike, 1) * self.point_weights).sum(-1))


def _square_round(part: Part, offsets: Ints, tilt: float) -> Pixels:
    """The pixels at these offsets from the part's centre, both ways, after it is tilted by so many degrees."""
    picture, sine, cosine = part.figure.picture, math.sin(math.radians(tilt)), math.cos(math.radians(tilt))
    xs = np.rint(cosine * offsets + sine * offsets[:, None]).astype(np.intp) + part.centre.x
    ys = np.rint(cosine * offsets[:, None] - sine * offsets).astype(np.intp) + part.centre.y
    inside = (xs >= 0) & (ys >= 0) & (xs < picture.shape[1]) & (ys < picture.shape[0])
    return as_rgba(as_words(picture)[ys * inside, xs * inside] * inside)


def _likelier(part: Part, first: Match, second: Match) -> Match:
    """The surer of two matches, made less sure if the other is elsewhere."""
    weaker, stronger = sorted((first, second), key=lambda match: match.confidence)
    (x, y), (other_x, other_y) = (match.placement.pixel(part.centre) for match in (first, second))
    if max(abs(x - other_x), abs(y - other_y)) <= 1 and first.placement.flipped == second.placement.flipped:
        return stronger
    return stronger._replace(confidence=stronger.confidence - _DISSENT * weaker.confidence)


def _best_matches(part: Part, step: int, search: _Search, stack: Pixels, homes: Ints) -> list[Match]:
    templates = [_Template(part, step, search, tilt) for tilt in search.tilts]
    searches = zip(templates, _squared_differences(templates, stack), strict=True)
    found = [_refined(template, stack, _candidates(template, errors, homes)) for template, errors in searches]
    centres, differences = (np.concatenate(arrays, 2) for arrays in zip(*found, strict=True))
    differences *= np.repeat([_TILT_RATIO if tilt else 1 for tilt in search.tilts], _CANDIDATES)
    costs = differences + _DISTANCE_COST * np.linalg.norm(centres - homes[:, None, None], axis=-1) / part.figure.size
    flips = costs[:, 1].min(1) * _FLIP_RATIO + _FLIP_COST < costs[:, 0].min(1)
    matches = []
    for number, flipped in enumerate(flips.tolist()):
        places, cost = centres[number, int(flipped)], costs[number, int(flipped)]
        best = cost.argmin()
        rivals = cost[np.abs(places - places[best]).max(1) > max(2, part.radius / 2)]
        ambiguity = cost[best] / (rivals.min(initial=1) + 1e-6)
        doubt = max(differences[number, int(flipped), best] / search.worst, ambiguity / _RIVAL)
        x, y = places[best].tolist()
        shift = Point(x + part.centre.x + 1 if flipped else x - part.centre.x, y - part.centre.y)
        matches.append(Match(Placement(shift, flipped), max(0.0, 1 - (1 - SURE) * float(doubt) ** 2)))
    return matches


def _squared_differences(templates: Sequence[_Template], stack: Pixels) -> Iterator[Floats]:
    """For each template, less a constant; indexed by picture, flip, and the reduced row and column of its centre."""
    reach, colours = templates[0].reach, _reduced(stack, templates[0].step)
    height, width = colours.shape[2:]
    shape = _fast_length(max(height, reach + 1) + reach), _fast_length(max(width, reach + 1) + reach)
    pictures = np.fft.rfft2(np.concatenate([colours, (colours**2).sum(1, keepdims=True)], 1), shape)
    for template in templates:
        kernel = np.concatenate([-2 * template.colours, np.ones_like(template.colours[:1])]) * template.weights
        kernels = np.zeros((2, 5, *shape), np.float32)
        kernels[..., : 2 * reach + 1, : 2 * reach + 1] = kernel, kernel[..., ::-1]
        spectra = np.fft.rfft2(np.roll(kernels, (-reach, -reach), (2, 3))).conj()
        products = sum(pictures[:, None, channel] * spectra[:, channel] for channel in range(5))
        yield np.asarray(np.fft.irfft2(products, shape)[..., :height, :width], np.float32)


def _candidates(template: _Template, errors: Floats, homes: Ints) -> Ints:
    """Where the part's centre may be: the places of least error, each well apart from the others."""
    step, (count, _, height, width) = template.step, errors.shape
    ys, xs = np.arange(height)[:, None] * step + step // 2, np.arange(width) * step + step // 2
    away = np.abs(xs - homes[:, :1, None]) + np.abs(ys - homes[:, 1:, None])
    errors = errors + (away * (1e-3 / template.part.figure.size)).astype(np.float32)[:, None]
    found, numbers = np.zeros((count, 2, _CANDIDATES, 2), np.intp), np.arange(count)[:, None, None, None]
    around = np.arange(-1, 2)
    for candidate in range(_CANDIDATES):
        y, x = np.divmod(errors.reshape(count, 2, -1).argmin(2), width)
        found[:, :, candidate] = np.stack([x, y], -1) * step + step // 2
        rows = np.clip(y[..., None, None] + around[:, None], 0, height - 1)
        columns = np.clip(x[..., None, None] + around, 0, width - 1)
        errors[numbers, np.arange(2)[:, None, None], rows, columns] = np.inf
    return found


def _refined(template: _Template, stack: Pixels, centres: Ints) -> tuple[Ints, Floats]:
    """With their differences. The likeliest for each way of facing are moved to the pixel at which they differ least.

    Those are the first, which in fine detail may differ greatly until it is moved, and then the best.
    """
    differences = template.differences(stack, centres)
    around = np.array([(x, y) for x in (0, -1, 1) for y in (0, -1, 1)])
    for _ in range(2):
        for power in reversed(range((template.step - 1).bit_length())):
            tried = centres[:, :, :1] + around * 2**power
            found = np.concatenate([differences[:, :, :1], template.differences(stack, tried[:, :, 1:])], 2)
            centres[:, :, :1] = np.take_along_axis(tried, found.argmin(2)[..., None, None], 2)
            differences[:, :, 0] = found.min(2)
        order = differences.argsort(2, kind="stable")
        centres, differences = np.take_along_axis(centres, order[..., None], 2), np.sort(differences, 2)
    return centres, differences


def _some_points(bits: NDArray[np.bool_], most: int) -> Ints:
    """The x and y of set pixels, evenly thinned to about `most`."""
    stride = max(1, math.isqrt(bits.size // 2**18))
    if not (points := np.argwhere(bits[::stride, ::stride]) * stride).size:
        points = np.argwhere(bits)
    return points[:: max(1, -(-len(points) // most)), ::-1]


def _crop(picture: Pixels, margin: int) -> Rect:
    return ink_bounds(picture[..., 3] > 0).grown(margin).intersection(Rect(0, 0, *picture.shape[1::-1]))


def _stacked(pictures: Sequence[Pixels], step: int) -> Pixels:
    """Padded to one size, a multiple of `step`, with at least one clear row and column at the end."""
    height, width = ((max(picture.shape[axis] for picture in pictures) // step + 1) * step for axis in (0, 1))
    stack = np.zeros((len(pictures), height, width, 4), np.uint8)
    for padded, picture in zip(stack, pictures, strict=True):
        padded[: picture.shape[0], : picture.shape[1]] = picture
    return stack


def _premultiplied(pixels: Pixels) -> Floats:
    """From 0 to 1, with the channels first."""
    channels = np.moveaxis(pixels, -1, 0).astype(np.float32, order="C")
    channels *= np.float32(1 / 255)
    channels[:3] *= channels[3]
    return channels


def _reduced(stack: Pixels, step: int) -> Floats:
    """Indexed by picture, channel, row and column. Each pixel is the mean of up to 16 in a square of `step`."""
    picks = range(0, step, -(-step // 4))
    total = sum(_premultiplied(stack[:, y::step, x::step]) for y in picks for x in picks)
    return np.moveaxis(np.asarray(total / len(picks) ** 2, np.float32), 0, 1)


def _fast_length(least: int) -> int:
    """A length with only small factors, which the FFT is quick at."""
    return min(odd << (-(-least // odd) - 1).bit_length() for odd in (1, 3, 5, 9, 15))
