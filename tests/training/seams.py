"""Fits the network that finds the seams in an atlas with no padding, and rewrites seams.json."""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")  # as in __main__

from itertools import chain, pairwise

import msgspec
import numpy as np

from core.analysis.slicing.seams import FILE, Network, SeamFinder
from core.analysis.slicing.sheet_ink import SheetInk
from tests.core.analysis.slicing import atlases, drawings
from tests.training.games import FITTED_ON
from tests.training.packages import CACHE

_SEED, _GENERATED, _OF_EACH_GAME = 1, 400, 150
_HIDDEN, _PASSES, _BATCH, _RATE = (96, 32), 14, 48, 0.004
_OTHER_LINES = 0.1  # the share of the plainly wrong lines that is learned from
_SHRINKAGE = 0.1


def examples(case, rng):
    """Features of the lines that splitting the atlas rightly comes across, and whether each is a seam."""
    finder, found = SeamFinder(SheetInk.of(case.document())), []

    def any_seam(rect):
        upright, level = np.ones(rect.w - 1, bool), np.ones(rect.h - 1, bool)
        for x, y, w, h in (sprite.intersection(rect).within(rect) for sprite in case.rects if sprite.overlaps(rect)):
            upright[x : x + w - 1] = level[y : y + h - 1] = False
        features, seams = finder.features(rect), np.append(upright, level)
        joined = np.pad(features[:, 3], 1, constant_values=1)
        kept = seams | ((joined[1:-1] < joined[:-2]) & (joined[1:-1] <= joined[2:]))
        kept |= np.convolve(seams, [1] * 5)[2:-2] > 0
        kept |= rng.random(len(kept)) < _OTHER_LINES
        found.append((features[kept], seams[kept]))
        return int(np.argmax(seams * (2 - features[:, 0] + 0.3 * rng.random(len(seams))))) if seams.any() else None

    finder.pieces(any_seam)
    return found


def fit(rectangles, rng):
    """Layers under which some seam outscores every other line and zero, by gradient descent with Adam's steps."""
    sample = np.concatenate([features for features, _ in rectangles[::10]])
    centre, spread = sample.mean(0), sample.std(0) + 0.01
    sizes = len(centre), *_HIDDEN, 1
    layers = [rng.normal(0, (1 / a) ** 0.5, (a + 1, b)).astype(np.float32) for a, b in pairwise(sizes)]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    order = np.concatenate([rng.permutation(len(rectangles)) for _ in range(_PASSES)])
    batches = np.array_split(order, len(order) // _BATCH)
    for step, batch in enumerate(batches):
        rate = _RATE * min(step / 200, 1 - step / len(batches))
        features, seams = zip(*(rectangles[number] for number in batch), strict=True)
        slopes = _slopes(layers, (np.concatenate(features) - centre) / spread, seams)
        for layer, slope, mean, square in zip(layers, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer -= rate * (mean / (np.sqrt(square) + 1e-6) + _SHRINKAGE * layer)
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= centre @ layers[0][:-1]
    return layers


def _slopes(layers, features, seams):
    inputs = [features]
    for layer in layers:
        sums = inputs[-1] @ layer[:-1] + layer[-1]
        inputs.append(np.maximum(sums, 0))
    counts, odds = list(map(len, seams)), np.exp(sums[:, 0].clip(-40, 40))
    starts, good = np.cumsum([0, *counts[:-1]]), odds * np.concatenate(seams)
    of_all, of_good = (np.add.reduceat(each, starts).repeat(counts) for each in (odds, good))
    error, slopes = (odds / (1 + of_all) - good / (of_good + 1e-30))[:, None] / len(seams), []
    for layer, given in zip(layers[::-1], inputs[-2::-1], strict=True):
        slopes.insert(0, np.vstack([given.T @ error, error.sum(0)]))
        error = error @ layer[:-1].T * (given > 0)
    return slopes


def training_atlases(cache):
    yield from atlases.unpadded(_SEED, _GENERATED, drawings.any_inked_art)
    for number, (read, package, _) in enumerate(FITTED_ON, 1):
        sets = read(package.unpacked(cache)).frame_sets
        yield from atlases.unpadded(_SEED + number, _OF_EACH_GAME, atlases.any_of(sets))


if __name__ == "__main__":
    rng = np.random.default_rng(_SEED)
    found = chain.from_iterable(examples(case, rng) for case in training_atlases(CACHE))
    fitted = fit([each for each in found if len(each[1])], rng)
    FILE.write_bytes(
        msgspec.json.encode(Network([np.round(layer.astype(float), 3).tolist() for layer in fitted])) + b"\n"
    )
    print(f"Wrote {FILE}")
