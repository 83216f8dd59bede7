"""Finds the pivots that keep a figure steady from frame to frame."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from statistics import median_low

import numpy as np
from numpy.typing import NDArray

from core.analysis.alignment.foot_alignment import misplacements
from core.base.errors import UserError
from core.base.geometry import Point
from core.base.progress import Progress
from core.compositor.cutout import Cutout, cut_out
from core.imaging.pixels import Bits, ink_bounds
from core.model.animation import Frame
from core.model.document import Document

_MAX_OVERLAP_PIXELS = 2**21  # the transform needs about 400 bytes for each


class Alignment(Enum):
    FEET = "feet"
    MASS = "centre of mass"
    OVERLAP = "best overlap"


def aligned_pivots(
    document: Document, ids: Iterable[int], method: Alignment, progress: Progress | None = None
) -> dict[int, Point]:
    """A pivot for each of these frames that has ink. The figure stays where most frames have it, so few pivots move."""
    inked = _inked(document, list(dict.fromkeys(ids)), progress)
    if method is Alignment.FEET:
        return _on_their_feet(inked)
    follower = _Follower()
    anchors = {  # the same spot on the figure, in each frame
        frame.id: follower.follow(frame, cutout) if method is Alignment.OVERLAP else centre_of_mass(body_of(cutout))
        for frame, cutout in inked
    }
    if not anchors:
        return {}
    pivots = [document.frames[id].pivot for id in anchors]
    dx, dy = (median_low(gaps) for gaps in (np.array(pivots) - np.array(list(anchors.values()))).T.tolist())
    return {id: Point(_nearest(x + dx), _nearest(y + dy)) for id, (x, y) in anchors.items()}


def _inked(document: Document, ids: Sequence[int], progress: Progress | None) -> Iterator[tuple[Frame, Cutout]]:
    for id in (progress or Progress()).through(ids):
        cutout = cut_out(document, document.frames[id].rect)
        if cutout.ink.any():
            yield document.frames[id], cutout


def _on_their_feet(inked: Iterable[tuple[Frame, Cutout]]) -> dict[int, Point]:
    frames, parts = [], []
    for frame, cutout in inked:
        body = body_of(cutout)
        frames.append(frame)
        parts.append(np.subtract([feet_of(body), _head_of(body)], frame.pivot))
    if not frames:
        return {}
    xs, ys = misplacements(*np.moveaxis(np.array(parts), 2, 0))
    return {f.id: Point(f.pivot.x + int(x), f.pivot.y + int(y)) for f, x, y in zip(frames, xs, ys, strict=True)}


def body_of(cutout: Cutout) -> Bits:
    """A faint shadow or glow is not the body, unless there is nothing else."""
    ink = cutout.ink
    figure = cutout.figure & ink
    return figure if figure.any() else ink


def centre_of_mass(ink: Bits) -> tuple[float, float]:
    """From the top-left corner. There must be some ink."""
    return _middle(ink.sum(0)), _middle(ink.sum(1))


def feet_of(ink: Bits) -> tuple[float, float]:
    """The ground under the figure's lower half: its lowest rows alone would hop from foot to foot."""
    bounds = ink_bounds(ink)
    return _middle(ink[bounds.bottom - max(1, bounds.h // 2) : bounds.bottom].sum(0)), bounds.bottom


def _head_of(ink: Bits) -> tuple[float, float]:
    bounds = ink_bounds(ink)
    return _middle(ink[bounds.y : bounds.y + max(1, bounds.h // 3)].sum(0)), bounds.y


def _middle(weights: NDArray[np.int64]) -> float:
    return float(weights @ np.arange(len(weights)) / weights.sum()) + 0.5


def _nearest(value: float) -> int:
    return int(np.floor(value + 0.5 + 1e-6))  # halves go one way, whatever the rounding error


class _Follower:
    """Tracks one spot through the frames, by laying each on the one before where their pixels differ least."""

    def __init__(self) -> None:
        self._picture: NDArray[np.float64] | None = None
        self._spot = self._pivot = np.zeros(2, int)  # (y, x) in that picture

    def follow(self, frame: Frame, cutout: Cutout) -> tuple[float, float]:
        bounds = ink_bounds(cutout.ink)
        if bounds.w * bounds.h > _MAX_OVERLAP_PIXELS:
            raise UserError(f"A figure of {bounds.w}x{bounds.h} is too large to align by overlap; use feet or mass")
        picture = np.moveaxis(cutout.keyed[bounds.slices], 2, 0) / 255
        picture[:3] = (2 * picture[:3] - 1) * picture[3]  # so that dark ink counts as much as light
        pivot = np.array([frame.pivot.y - bounds.y, frame.pivot.x - bounds.x])
        spot = pivot
        if self._picture is not None:
            spot = self._spot + _best_shift(self._picture, picture, pivot - self._pivot)
        self._picture, self._spot, self._pivot = picture, spot, pivot
        return float(spot[1] + bounds.x), float(spot[0] + bounds.y)


def _best_shift(before: NDArray[np.float64], after: NDArray[np.float64], now: NDArray[np.int64]) -> NDArray[np.int64]:
    """How far (y, x) the figure has moved. Of shifts that fit equally well, the nearest to `now`."""
    shape = [-(-(a + b) // 16) * 16 for a, b in zip(before.shape[1:], after.shape[1:], strict=True)]
    spectrum = (np.fft.rfft2(after, shape) * np.fft.rfft2(before, shape).conj()).sum(0)
    scores = np.fft.irfft2(spectrum, shape)
    best = np.argwhere(scores >= scores.max() - 1e-6)
    shifts = np.where(best < after.shape[1:], best, best - shape)
    return np.asarray(shifts[((shifts - now) ** 2).sum(1).argmin()])
