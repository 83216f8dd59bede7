"""Atlases with no padding, as two kinds of packer make them."""

import math

import numpy as np

from core.base.geometry import Rect
from tests.core.analysis.slicing import layouts

_LARGEST_FRAME = 130


def unpadded(seed, count, sets):
    """Of one set of frames each, or of a few mixed. `sets` gives them for a random generator."""
    for number in range(count):
        rng = np.random.default_rng([seed, number, 4])
        mixed = number % 3 == 0
        chosen = [(sets(rng) * 2)[: 8 if mixed else rng.integers(8, 40)] for _ in range(4 if mixed else 1)]
        sprites = [layouts.trimmed(frame) for frames in chosen for frame in frames]
        case = rng.choice([_on_shelves, _in_corners])(rng, sprites)
        pixels, ink, rects = case.pixels, case.ink, case.rects
        if rng.random() < 0.3:
            pixels, ink, rects = pixels.swapaxes(0, 1).copy(), ink.T, [Rect(y, x, h, w) for x, y, w, h in rects]
        yield layouts.Case("mixed atlas" if mixed else "atlas", pixels, ink, rects, aligned=False)


def any_of(sets):
    """For `unpadded`: one of these sets. Those of large frames are left out."""
    sets = [frames for frames in sets if max(frames[0].shape) <= _LARGEST_FRAME]
    return lambda rng: sets[rng.integers(len(sets))]


def _width_for(rng, sprites):
    side = math.sqrt(sum(sprite[..., 0].size for sprite in sprites)) * rng.uniform(1, 1.6)
    return max(int(side), *(sprite.shape[1] for sprite in sprites))


def _on_shelves(rng, sprites):
    sprites = sorted(sprites, key=len, reverse=True) if rng.random() < 0.8 else sprites
    width, rects, x, y = _width_for(rng, sprites), [], 0, 0
    for sprite in sprites:
        if x + sprite.shape[1] > width:
            x, y = 0, Rect.around(rects).bottom
        rects.append(Rect(x, y, sprite.shape[1], len(sprite)))
        x = rects[-1].right
    return layouts.placed(sprites, rects, 0)


def _in_corners(rng, sprites):
    """Each in the corner of the highest free rectangle that holds it, whose rest is split in two."""
    sprites = sorted(sprites, key=lambda sprite: -max(sprite.shape[:2]))
    free, rects = [Rect(0, 0, _width_for(rng, sprites), 10**6)], []
    for h, w, _ in (sprite.shape for sprite in sprites):
        free.remove(room := min((each for each in free if each.w >= w and each.h >= h), key=lambda each: each.y))
        rects.append(Rect(room.x, room.y, w, h))
        free += [Rect(room.x + w, room.y, room.w - w, h), Rect(room.x, room.y + h, room.w, room.h - h)]
    return layouts.placed(sprites, rects, 0)
