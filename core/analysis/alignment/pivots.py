"""Aligns frames by steadying them, or by their feet, their centre of mass or their best overlap."""

from collections.abc import Iterable
from enum import Enum
from statistics import median_low

import numpy as np
from numpy.typing import NDArray

from core.analysis.alignment.foot_alignment import misplacements
from core.analysis.alignment.steadying import steadied_pivots
from core.base.errors import UserError
from core.base.geometry import Point
from core.base.progress import Progress
from core.compositor.cutout import Cutout, cut_out
from core.imaging.pixels import Bits, ink_bounds
from core.model.animation import Frame
from core.model.document import Document

_MAX_OVERLAP_PIXELS = 2**21  # the transform needs about 400 bytes for each


class Alignment(Enum):
    STEADY = "steady"
    FEET = "feet"
    MASS = "centre of mass"
    OVERLAP = "best overlap"


def aligned_pivots(
    document: Document, ids: Iterable[int], method: Alignment, progress: Progress | None = None
) -> dict[int, Point]:
    """A pivot for each of these frames that has ink. The figure stays where most frames have it, so few pivots move."""
    if method is Alignment.STEADY:
        return steadied_pivots(document, (document.frames[id] for id in ids), progress or Progress())
    frames = (document.frames[id] for id in (progress or Progress()).through(list(dict.fromkeys(ids))))
    inked = ((frame, cutout) for frame in frames if (cutout := cut_out(document, frame.rect)).ink.any())
    if method is Alignment.FEET:
        return _foot_pivots(inked)
    tracker = _OverlapTracker()
    anchors = {  # the same spot on the figure, in each frame
        frame.id: tracker.track(frame, cutout) if method is Alignment.OVERLAP else centre_of_mass(body_of(cutout))
        for frame, cutout in inked
    }
    if not anchors:
        return {}
    pivots = [document.frames[id].pivot for id in anchors]
    dx, dy = (median_low(gaps) for gaps in (np.array(pivots) - np.array(list(anchors.values()))).T.tolist())
    return {id: Point(_rounded(x + dx), _rounded(y + dy)) for id, (x, y) in anchors.items()}


def _foot_pivots(inked: Iterable[tuple[Frame, Cutout]]) -> dict[int, Point]:
    frames, positions = [], []
    for frame, cutout in inked:
        body = body_of(cutout)
        frames.append(frame)
        positions.append(np.subtract([feet_of(body), _head_of(body)], frame.pivot))
    if not frames:
        return {}
    xs, ys = misplacements(*np.moveaxis(np.array(positions), 2, 0))
    return {f.id: Point(f.pivot.x + int(x), f.pivot.y + int(y)) for f, x, y in zip(frames, xs, ys, strict=True)}


def body_of(cutout: Cutout) -> Bits:
    """The figure's solid pixels, without a faint shadow or glow; all its ink if none is solid."""
    ink = cutout.ink
    figure = cutout.figure & ink
    return figure if figure.any() else ink


def centre_of_mass(ink: Bits) -> tuple[float, float]:
    """From the top-left corner. There must be some ink."""
    return _centroid(ink.sum(0)), _centroid(ink.sum(1))


def feet_of(ink: Bits) -> tuple[float, float]:
    """The point on the ground under the middle of the figure's lower half. Its lowest rows alone would jump about."""
    bounds = ink_bounds(ink)
    return _centroid(ink[bounds.bottom - max(1, bounds.h // 2) : bounds.bottom].sum(0)), bounds.bottom


def _head_of(ink: Bits) -> tuple[float, float]:
    bounds = ink_bounds(ink)
    return _centroid(ink[bounds.y : bounds.y + max(1, bounds.h // 3)].sum(0)), bounds.y


def _centroid(weights: NDArray[np.int64]) -> float:
    return float(weights @ np.arange(len(weights)) / weights.sum()) + 0.5


def _rounded(value: float) -> int:
    return int(np.floor(value + 0.5 + 1e-6))  # halves go one way, whatever the rounding error


class _OverlapTracker:
    """Tracks one spot through the frames, by laying each on the one before where their pixels differ least."""

    def __init__(self) -> None:
        self._picture: NDArray[np.float64] | None = None
        self._spot = self._pivot = np.zeros(2, int)  # (y, x) in that picture

    def track(self, frame: Frame, cutout: Cutout) -> tuple[float, float]:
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
