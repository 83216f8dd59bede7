"""Finds what repeats in a run of frames: a picture that is held, and a cycle."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageChops

from core.imaging.pixels import Pixels

# How far compression alone moves the mean of a block of each size, of 255. Colour is noisier than brightness.
_BRIGHTNESS_NOISE, _COLOUR_NOISE = 44, {4: 48, 16: 8, 64: 3}  # brightness is for blocks of 2
_THUMBNAIL = 96
_WORST_SEAM = 0.4  # as a share of how far the loop moves from its first picture
_AS_GOOD = 1.25  # times the best score: noise may favour two cycles over one, but half a walk must not pass
_STILL = 0.02  # of the widest difference in the clip: a pause matches itself, but is no loop


def is_repeat(before: Pixels, after: Pixels, noisy: bool) -> bool:
    """Whether they differ by no more than compression's noise: no detail has changed, and nothing has faded."""
    if not noisy:
        return np.array_equal(before, after)
    pair, reached = [_premultiplied(each).reduce(2) for each in (before, after)], 2
    if _widest_difference(*(Image.merge("RGB", image.split()[:3]).convert("L") for image in pair)) > _BRIGHTNESS_NOISE:
        return False
    for block, noise in _COLOUR_NOISE.items():
        pair, reached = [image.reduce(block // reached) for image in pair], block
        if _widest_difference(*pair) > noise:
            return False
    return True


def _widest_difference(one: Image.Image, other: Image.Image) -> int:
    return int(np.asarray(ImageChops.difference(one, other)).max())


def best_loop(pictures: Sequence[Pixels]) -> range | None:
    """The shortest run after which the pictures go on as they did at its start. None if they never do."""
    count = len(pictures)
    step = max(2, max(pictures[0].shape) // _THUMBNAIL + 1)  # averaging takes out most of the noise
    small = np.array([np.asarray(_premultiplied(each).reduce(step)).ravel() for each in pictures], np.float64)
    products = small @ small.T
    apart = np.sqrt((products.diagonal()[:, None] + products.diagonal() - 2 * products).clip(0))
    # The neighbours must match too, or a swing would be cut where it passes the same place on its way back.
    padded = np.pad(apart, 1, constant_values=np.nan)
    seam = np.nanmean([apart, padded[:-2, :-2], padded[2:, 2:]], 0)
    motion = np.maximum.accumulate(np.triu(apart), 1)
    first, after = np.triu_indices(count, 2)
    if not len(first) or not apart.max():
        return None
    score = (seam[first, after] + _STILL * apart.max()) / np.maximum(motion[first, after], 1e-9)
    if score.min() > _WORST_SEAM:
        return None
    good = np.flatnonzero(score <= _AS_GOOD * score.min())
    best = good[np.lexsort((first[good], score[good].round(2), (after - first)[good]))[0]]
    return range(first[best], after[best])


def _premultiplied(pixels: Pixels) -> Image.Image:
    return Image.fromarray(pixels).convert("RGBa")
