"""Finds the lattice and the filter that enlarged some pictures along one axis, from a sample of their lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from core.analysis.restoration.arrays import TO_YCC, Floats, premultiplied, squared_length
from core.analysis.restoration.filters import BOXES, CUBIC, FILTERS, Filter, Span
from core.analysis.restoration.ground import Ground
from core.analysis.restoration.lattice import (
    Lattice,
    even_lattice,
    plain_peaks,
    share_on_borders,
    uneven_lattice,
)
from core.imaging.pixels import Pixels, as_rgba, as_words

_LINES = 48  # of a picture, that are looked at along each axis
_TEST_CELLS, _TEST_LINES = 20, 16
_MOST_NOISE = 20

_Errors = Callable[[Filter], tuple[float, float]]  # of luma and chroma


@dataclass(frozen=True)
class Axis:
    lattice: Lattice
    luma_filter: Filter = BOXES[0]
    chroma_filter: Filter = BOXES[0]
    noise: tuple[float, float] = 0, 0  # levels of luma and of chroma that the filters leave unexplained
    misfit: float = 0  # that error squared, over the same for a lattice half a cell aside: 1 if there is no grid

    @property
    def doubt(self) -> float:
        """Its misfit; more if it is uneven or very fine, since such a lattice fits any picture somewhat."""
        return self.misfit * (1 if self.lattice.even else 1.4) * (2 if self.lattice.scale < 1.9 else 1)


def best_fitting(*axes: Axis | None) -> Axis | None:
    return min(filter(None, axes), key=lambda axis: axis.doubt, default=None)


class Lines:
    """A sample of the pictures' rows, or if `turned` of their columns. `other` is the axis across them, if known."""

    def __init__(self, pictures: Sequence[Pixels], ground: Ground | None, turned: bool, other: Axis | None) -> None:
        self._other = other
        words = [as_words(each).T if turned else as_words(each) for each in pictures]
        height, self._extent = words[0].shape
        count = min(height, max(8, _LINES * 2 // (len(words) + 1)))
        chosen = _spread_lines(words, count)
        values = premultiplied(as_rgba(np.concatenate([np.ascontiguousarray(each[chosen]) for each in words])))
        if ground and ground.checks:
            values = ground.without_checks(values)
        self._values = values
        self._steps = np.diff(values, axis=1) @ TO_YCC
        self._energy = squared_length(self._steps)
        self._profile = _profile(self._energy, (1, 1))

    def shows_most_borders(self, lattice: Lattice) -> bool:
        """Whether, where the lines are busiest, most of the lattice's borders are plain to see."""
        first = self._busy_spans(lattice, 1)[0]
        borders = lattice.borders[first : first + _TEST_CELLS + 1]
        off = np.abs(plain_peaks(self._profile)[:, None] - borders).min(0, initial=np.inf)
        return bool(np.count_nonzero(off < 0.25 * lattice.scale) >= 0.85 * _TEST_CELLS)

    def supports(self, axis: Axis) -> bool:
        """Whether what the axis leaves unexplained can be damage."""
        # Damage leaves many faint steps. In a picture with few, whatever a grid does not explain was drawn.
        energy = self._energy[::2]
        crisp = np.count_nonzero((energy > 0) & (energy < 30)) < 0.1 * np.count_nonzero(energy)
        return axis.noise[0] < (2 if crisp else _MOST_NOISE)

    def best_axis(self, scale: float | None = None) -> Axis | None:
        axes = []
        if even := even_lattice(self._profile, scale):
            axes.append(self._refined(even))
            if axes[0].misfit < 0.3 and share_on_borders(self._profile, even) > 0.9:
                return axes[0]
            if not scale and 2.05 < even.scale < 3.1:  # a scale under 2 has the same period as one over it
                axes += map(self._refined, filter(None, [even_lattice(self._profile, even.scale / (even.scale - 1))]))
        if uneven := uneven_lattice(self._profile, scale):
            axes.append(self._fitted(uneven))
        if not axes or min(axis.misfit for axis in axes) > 0.1:
            # Linear enlargement has no steps at the borders, but it bends at the centres.
            bends = _profile(squared_length(np.diff(self._steps, axis=1)), (1, 2))
            if bent := even_lattice(bends, scale, shift=0.5):
                axes.append(self._refined(Lattice.regular(bent.scale, bent.borders[0] + 0.5, self._extent)))
        return best_fitting(*axes)

    def axis_at(self, scale: float) -> Axis:
        """The best axis near `scale` if it fits the picture, else one of just that scale."""
        axis = self.best_axis(scale)
        if axis and axis.misfit < 0.9 and abs(axis.lattice.scale / scale - 1) < 0.05:
            return axis
        fitted = self._fitted(Lattice.regular(scale, 0, self._extent))
        return Axis(fitted.lattice, noise=fitted.noise)

    def _refined(self, lattice: Lattice) -> Axis:
        """Smooth borders give only a rough lattice, so it is moved and stretched to where the filter fits best."""
        whole = Lattice(np.linspace(0, self._extent, lattice.count + 1))  # most pictures were not cropped
        off = np.abs(lattice.borders - whole.borders).max() / lattice.scale
        if off < 0.25 and (axis := self._fitted(whole)).misfit < (0.2 if off < 0.05 else 0.03):
            return axis
        axis = self._fitted(lattice)
        if axis.luma_filter in BOXES[:3] or axis.misfit > 0.85:
            return axis
        for _ in range(2):
            normal, pull = 1e-3 * np.eye(2), np.zeros(2)
            for first in self._busy_spans(lattice, 4):
                span = Span(lattice, first, min(first + _TEST_CELLS, lattice.count), self._extent)
                stiffness, force = _pull(span, axis.luma_filter, self._busy_lines(span))
                terms = np.stack([np.ones(len(force)), np.arange(span.pixels.start, span.pixels.stop) / self._extent])
                normal, pull = normal + terms * stiffness @ terms.T, pull + terms @ force
            move, stretch = np.linalg.solve(normal, pull).clip(-lattice.scale, lattice.scale)
            factor = 1 + stretch / self._extent
            lattice = Lattice.regular(lattice.scale * factor, lattice.borders[0] * factor + move, self._extent)
        return min(self._fitted(lattice), axis, key=lambda each: each.misfit * (1.2 if each is axis else 1))

    def _busy_spans(self, lattice: Lattice, count: int) -> list[int]:
        """The first cell of the busiest span in each of up to `count` parts of the lines."""
        cells = min(_TEST_CELLS, lattice.count - 1)
        running = np.interp(lattice.borders, np.arange(len(self._profile)), np.cumsum(self._profile))
        busy = running[cells:-1] - running[: -cells - 1]
        parts = np.array_split(np.arange(len(busy)), min(count, len(busy), lattice.count // _TEST_CELLS + 1))
        return [int(part[busy[part].argmax()]) for part in parts]

    def _busy_lines(self, span: Span) -> Floats:
        """A row for each pixel of the span, with the channels of its busiest lines."""
        chosen = np.argsort(-self._energy[:, span.pixels].sum(1))[:_TEST_LINES]
        return self._values[chosen, span.pixels].swapaxes(0, 1).reshape(span.pixels.stop - span.pixels.start, -1)

    def _fitted(self, lattice: Lattice) -> Axis:
        """With the filters that fit the busiest part of the lines best."""
        if lattice.count < 4:
            return Axis(lattice, misfit=1)
        first, count = self._busy_spans(lattice, 1)[0], min(_TEST_CELLS, lattice.count - 1)
        spans = [Span(each, first, first + count, self._extent) for each in (lattice, Lattice(lattice.centres))]
        on, aside = (cache(partial(_errors, span, lines=self._busy_lines(span))) for span in spans)
        if other := self._other:  # the two axes were most likely enlarged alike
            axis = _best_of(lattice, list(dict.fromkeys([other.luma_filter, other.chroma_filter])), on, aside)
            if axis.misfit < min(1.5 * other.misfit + 0.01, 0.2):
                return axis
        if sum(on(BOXES[0])) < sum(on(BOXES[2])):  # so sharp that no smooth filter can have made it
            return _best_of(lattice, BOXES[:3], on, aside)
        return _best_of(lattice, FILTERS[1:] if lattice.even else BOXES[1:], on, aside)


def _best_of(lattice: Lattice, filters: Sequence[Filter], on: _Errors, aside: _Errors) -> Axis:
    errors = np.array([on(filter) for filter in filters])
    # A box that is blurred enough looks like any smooth filter, but undoing it sharpens far more.
    scores = errors * np.array([1.5 if filter in BOXES[3:] else 1 for filter in filters])[:, None]
    best = int(scores.sum(1).argmin())
    luma, chroma = (int(each.argmin()) if each.min() < 0.7 * each[best] else best for each in scores.T)
    rival = min(sum(aside(filter)) for filter in {filters[best], CUBIC})
    noise = float(errors[luma, 0]) ** 0.5, float(errors[chroma, 1] / 2) ** 0.5
    return Axis(lattice, filters[luma], filters[chroma], noise, float(errors[best].sum() + 0.5) / (rival + 0.5))


def _spread_lines(words: Sequence[np.ndarray], count: int) -> np.ndarray:
    """The numbers of lines spread over the parts of the pictures that are not blank."""
    width = words[0].shape[1]
    sample = [np.ascontiguousarray(each[:, :: width // 40 | 1]).view(np.uint8).astype(np.int16) for each in words[:4]]
    busy = sum(np.abs(each[:, 4:] - each[:, :-4]).max(1, initial=0) for each in sample)
    running = np.cumsum(busy + 2.0)
    return np.unique(np.searchsorted(running, (np.arange(count) + 0.5) * running[-1] / count))


def _profile(energy: Floats, padding: tuple[int, int]) -> Floats:
    """The lines' changes taken together, without those that noise explains."""
    sample = np.sort(energy[::5, ::7], None)
    floor = 6 * float(sample[len(sample) // 2]) if len(sample) else 0
    return np.pad(np.sqrt(np.maximum(energy - min(floor, 400), 0).sum(0).astype(float)), padding)


def _errors(span: Span, filter: Filter, lines: Floats) -> tuple[float, float]:
    """The mean squared error left when the lines are reduced and enlarged again: of luma, and of chroma."""
    enlarging = span.enlarging(filter)
    fitted = (enlarging[span.inner] @ (span.reducing(enlarging) @ lines)).reshape(-1, 4)
    np.clip(fitted, 0, 255, out=fitted)
    if fitted[:, 3].min(initial=255) < 250:  # premultiplied colour cannot overshoot its alpha
        fitted = np.minimum(fitted, fitted[:, 3:])
    left = (lines[span.inner].reshape(-1, 4) - fitted) @ TO_YCC
    luma, blue, red, alpha = np.ones(len(left), np.float32) @ (left * left) / max(len(left), 1)
    return float(luma + alpha), float(blue + red)


def _pull(span: Span, filter: Filter, lines: Floats) -> tuple[Floats, Floats]:
    """For each pixel, the two sides of the least-squares equation for how far the lattice should move there."""
    enlarging = span.enlarging(filter)
    reducing = span.reducing(enlarging)
    fitted = enlarging @ (reducing @ lines)
    slope = np.gradient(fitted, axis=0)
    slope -= enlarging @ (reducing @ slope)  # what other colours of the cells could explain says nothing
    slope *= (lines > 0) & (lines < 255)
    return (slope * slope).sum(1) * span.inner, (slope * (fitted - lines)).sum(1) * span.inner
