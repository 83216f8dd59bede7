"""Splits an atlas that has no padding along the seams between its sprites, which a small fitted network scores."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from core.analysis.slicing.axis_profile import Floats, premultiplied
from core.analysis.slicing.sheet_ink import SheetInk
from core.base.geometry import Rect
from core.imaging.pixels import Bits, ink_bounds

FILE = Path(__file__).with_suffix(".json")  # which `python -m tests.training.seams` writes
_FAIR_SEAM, _PLAIN_SEAM = 2.0, 5.0  # the logarithms of their odds
_FAINTEST = 0.3  # packers trim only what is wholly clear, so faint pixels count for more than their alpha


class Network(msgspec.Struct):
    """Each layer's last row is its bias."""

    layers: list[list[list[float]]]


class SeamFinder:
    def __init__(self, picture: SheetInk) -> None:
        self._shapes: Bits = picture.shapes
        colours = premultiplied(picture.words[:] * picture.shapes)
        rim = _rim_likeness(colours)
        self._across, self._down = _pair_measures(colours, rim), _pair_measures(colours.swapaxes(1, 2), rim.T)

    def features(self, rect: Rect) -> Floats:
        """A row for each upright line within the rectangle, and then for each level one."""
        x, y, w, h = rect
        across = self._across[:, y + h, x : x + w - 1] - self._across[:, y, x : x + w - 1]
        down = self._down[:, x + w, y : y + h - 1] - self._down[:, x, y : y + h - 1]
        return np.vstack([_line_features(across, h), _line_features(down, w)])

    def pieces(self, choose: Callable[[Rect], int | None]) -> list[Rect]:
        """Splits again and again, as packers fill a sheet. `choose` gives a row of `features`, or None for a sprite."""
        pieces, pending = [], [ink_bounds(self._shapes)]
        while pending:
            x, y, w, h = rect = pending.pop()
            if (line := choose(rect) if w * h > 1 else None) is None:
                pieces.append(rect)
                continue
            if (left := line + 1) < w:
                halves = Rect(x, y, left, h), Rect(x + left, y, w - left, h)
            else:
                halves = Rect(x, y, w, top := left - w + 1), Rect(x, y + top, w, h - top)
            pending += [ink_bounds(self._shapes[half.slices]).moved(*half.origin) for half in halves]
        return pieces


def split_at_seams(picture: SheetInk) -> list[Rect]:
    """Twice: a rectangle of the size that several sprites have the first time needs a plain seam to be split."""
    finder = SeamFinder(picture)

    @cache
    def likeliest(rect: Rect) -> tuple[int, float]:
        scores = finder.features(rect)
        for layer in _layers():
            scores = np.maximum(scores @ layer[:-1] + layer[-1], 0)
        return int(scores.argmax()), float(scores.max())

    def seam_over(least: float, rect: Rect) -> int | None:
        line, score = likeliest(rect)
        return line if score > least else None

    sizes = np.array([rect.size for rect in finder.pieces(lambda rect: seam_over(_FAIR_SEAM, rect))])

    def seam(rect: Rect) -> int | None:
        usual = np.count_nonzero((np.abs(sizes - rect.size) <= 0.2 * np.array(rect.size)).all(1)) >= 2
        return seam_over(_PLAIN_SEAM if usual else 0, rect)

    return finder.pieces(seam)


@cache
def _layers() -> list[Floats]:
    return [np.array(layer, np.float32) for layer in msgspec.json.decode(FILE.read_bytes(), type=Network).layers]


def _rim_likeness(colours: Floats) -> Floats:
    """How often each pixel's colour borders on nothing. At a seam, two outlines meet."""
    kinds = np.tensordot([1, 16, 256, 4096], (colours * 15.9).astype(np.int32), 1)
    solid = np.pad(colours[3] > 0, 1)
    bare = ~(solid[:-2, 1:-1] & solid[2:, 1:-1] & solid[1:-1, :-2] & solid[1:-1, 2:])
    shares = np.bincount(kinds.ravel(), bare.ravel()) / (np.bincount(kinds.ravel()) + 1)
    return np.asarray(np.sqrt(shares).astype(np.float32)[kinds])


def _pair_measures(colours: Floats, rim: Floats) -> Floats:
    """How each pixel and the one to its right compare, summed down the columns so that any span is one subtraction."""
    alpha = np.where(colours[3] > 0, np.maximum(colours[3], _FAINTEST), 0)
    left, right = alpha[:, :-1], alpha[:, 1:]
    shared, change = np.minimum(left, right), np.abs(np.diff(colours)).max(0)
    light = colours[:3].max(0)
    alike, lighter = np.maximum(0, 1 - 4 * change), np.maximum(light[:, :-1], light[:, 1:])
    measures = (
        left,
        right,
        shared,
        *(shared * each for each in (alike, change, lighter, np.minimum(rim[:, :-1], rim[:, 1:]))),
    )
    sums = np.zeros((len(measures), len(left) + 1, left.shape[1]), np.float32)
    for total, measure in zip(sums, measures, strict=True):
        np.cumsum(measure, 0, out=total[1:])
    return sums


def _line_features(measures: Floats, breadth: int) -> Floats:
    left, right, shared, alike, change, lighter, rim = measures.clip(0)
    count, either = len(left), left + right - shared + 0.5
    local = np.array(
        [
            np.sqrt(shared / breadth),
            np.sqrt(either / breadth),
            shared / either,
            alike / either,
            np.sqrt(change / (shared + 0.5)),
            np.abs(left - right) / either,
            lighter / (shared + 0.5),
            rim / (shared + 0.5),
        ]
    )
    padded = np.zeros((len(local), count + 6), np.float32)
    padded[:, 3:-3] = local
    # Each pair is given as its lesser and greater, so that left and right are alike.
    pairs: list[tuple[Floats, Floats]] = [
        (padded[:, 3 - by : 3 - by + count], padded[:, 3 + by : 3 + by + count]) for by in (1, 2, 3)
    ]
    steps = np.arange(1, count + 1)
    sides = [np.array([each.cumsum() / steps, np.maximum.accumulate(each)]) for each in (local[0], local[0, ::-1])]
    pairs.append((sides[0], sides[1][:, ::-1]))
    spans = np.array([np.log(steps) / 3, np.log(steps / breadth) / 2, np.log(steps * breadth) / 8])
    pairs.append((spans, spans[:, ::-1]))
    usual = local - local.mean(1, keepdims=True) if count else local
    rows = [local, usual, *(pick(*pair) for pair in pairs for pick in (np.minimum, np.maximum))]
    return np.vstack(rows).T.astype(np.float32)
