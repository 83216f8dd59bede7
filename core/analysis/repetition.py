"""Finds what repeats in a run of frames: a picture that is held, and a cycle."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageChops

from core.imaging.pixels import Pixels

# For the mean colours of blocks of each size: how far compression alone moves them, of 255.
_NOISE = {2: 22, 16: 4}
_THUMBNAIL = 96
_WORST_SEAM = 0.4  # as a share of how far the loop moves from its first picture
_STILL = 0.02  # of the widest difference in the clip: a pause matches itself, but is no loop


def is_repeat(before: Pixels, after: Pixels, lossy: bool) -> bool:
    """Whether they differ by no more than compression's noise: no detail has changed, and nothing has faded."""
    if not lossy:
        return np.array_equal(before, after)
    pair, reached = [_premultiplied(before), _premultiplied(after)], 1
    for block, noise in _NOISE.items():
        pair, reached = [image.reduce(block // reached) for image in pair], block
        if np.asarray(ImageChops.difference(*pair)).max() > noise:
            return False
    return True


def best_loop(pictures: Sequence[Pixels]) -> range | None:
    """The shortest run after which the pictures go on as they did at its start. None if they never do."""
    count = len(pictures)
    step = max(pictures[0].shape) // _THUMBNAIL + 1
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
    good = np.flatnonzero(score <= 1.5 * score.min() + _STILL)  # two cycles are no better than one
    best = good[np.lexsort((first[good], score[good].round(2), (after - first)[good]))[0]]
    return range(first[best], after[best])


def _premultiplied(pixels: Pixels) -> Image.Image:
    return Image.fromarray(pixels).convert("RGBa")
