"""Every blend mode against exact arithmetic on one pixel at a time, after the W3C's Compositing and Blending."""

import itertools
import math
import random
from fractions import Fraction as F

import numpy as np
import pytest

from core.compositor.blending import blend_onto
from core.model.layer import BlendMode
from core.model.sheet import Arithmetic


def hard_light(b, s):
    return 2 * b * s if s <= 0.5 else 1 - 2 * (1 - b) * (1 - s)


def soft_light(b, s):
    if s <= 0.5:
        return b - (1 - 2 * s) * b * (1 - b)
    return b + (2 * s - 1) * ((16 * b**3 - 12 * b**2 + 4 * b if b <= 0.25 else math.sqrt(b)) - b)


def quotient(a, b):
    return 0 if a == 0 else 1 if a >= b else a / b


def lum(colour):
    return (30 * colour[0] + 59 * colour[1] + 11 * colour[2]) / F(100)


def with_lum(colour, source):
    level = lum(source)
    colour = [c + level - lum(colour) for c in colour]
    if (low := min(colour)) < 0:
        return [level + (c - level) * level / (level - low) for c in colour]
    if (high := max(colour)) > 1:
        return [level + (c - level) * (1 - level) / (high - level) for c in colour]
    return colour


def with_sat(colour, source):
    low, high = min(colour), max(colour)
    return [(c - low) * (max(source) - min(source)) / (high - low) if high > low else 0 for c in colour]


def each(blend):
    return lambda back, front: list(map(blend, back, front))


MODES = {  # in the order of their numbers
    "normal": each(lambda b, s: s),
    "multiply": each(lambda b, s: b * s),
    "screen": each(lambda b, s: 1 - (1 - b) * (1 - s)),
    "overlay": each(lambda b, s: hard_light(s, b)),
    "darken": each(min),
    "lighten": each(max),
    "colour dodge": each(lambda b, s: quotient(b, 1 - s)),
    "colour burn": each(lambda b, s: 1 - quotient(1 - b, s)),
    "hard light": each(hard_light),
    "soft light": each(soft_light),
    "difference": each(lambda b, s: abs(b - s)),
    "exclusion": each(lambda b, s: b + s - 2 * b * s),
    "hue": lambda back, front: with_lum(with_sat(front, back), back),
    "saturation": lambda back, front: with_lum(with_sat(back, front), back),
    "colour": lambda back, front: with_lum(front, back),
    "luminosity": lambda back, front: with_lum(back, front),
    "addition": each(lambda b, s: min(1, b + s)),
    "subtract": each(lambda b, s: max(0, b - s)),
    "divide": each(quotient),
}


def expected(mode, under, over, opacity, arithmetic):
    """Aseprite moves from the normal result to the mode's by the alpha below, and again by both alphas."""
    *back, below = (F(level, 255) for level in under)
    *front, above = (F(level, 255) for level in over)
    above *= F(opacity, 255)
    alpha = above + below - above * below
    weight = 1 - (1 - below) * (1 - below * above) if arithmetic is Arithmetic.ASEPRITE else below
    mixed = [s + (m - s) * weight for s, m in zip(front, MODES[mode](back, front), strict=True)]
    return [
        float(255 * level)
        for level in (*(b + (m - b) * above / alpha for b, m in zip(back, mixed, strict=True)), alpha)
    ]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("alphas", "opacity", "tolerance"), [((255,), 255, 1), ((90, 180, 255), 200, 3)])
@pytest.mark.parametrize("arithmetic", Arithmetic)
def test_blend_mode(mode, alphas, opacity, tolerance, arithmetic):
    rng = random.Random(mode)
    ends = itertools.product([(0, 0, 0), (255, 255, 255), (127, 128, 128), (255, 0, 0), (0, 64, 64)], repeat=2)
    colours = [*ends, *((rng.randbytes(3), rng.randbytes(3)) for _ in range(150))]
    pairs = [[(*colour, rng.choice(alphas)) for colour in pair] for pair in colours]
    below, above = (np.array([side], np.uint8) for side in zip(*pairs, strict=True))
    blend_onto(below, above, BlendMode(mode.replace(" ", "-")), opacity, arithmetic)
    assert np.abs(below[0] - [expected(mode, *pair, opacity, arithmetic) for pair in pairs]).max() <= tolerance
