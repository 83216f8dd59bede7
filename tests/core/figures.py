"""Small documents for the tests of timing, pivots and boxes."""

from fractions import Fraction

import numpy as np

from core.base.geometry import Rect
from core.model.animation import Animation, Frame, Step
from core.model.document import Document
from core.model.sheet import Sheet

CELL = 24


def strip(shifts, ms=None):
    """One 6x10 figure a cell, with its top-left corner at (9, 10) plus that cell's shift; None leaves a cell empty."""
    figure = np.random.default_rng(0).integers(0, 256, (10, 6, 4), np.uint8)
    figure[..., 3] = 255
    pixels = np.zeros((CELL, CELL * len(shifts), 4), np.uint8)
    for cell, shift in enumerate(shifts):
        if shift is not None:
            pixels[Rect(cell * CELL + 9, 10, 6, 10).moved(*shift).slices] = figure
    frames = {i: Frame.standing(i, Rect(i * CELL, 0, CELL, CELL)) for i in range(len(shifts))}
    steps = tuple(Step(i, Fraction(length, 1000)) for i, length in enumerate(ms or [100] * len(shifts)))
    return Document(Sheet.of(pixels), frames=frames, animations=(Animation("walk right", steps),))


def still(*ms):
    return strip([(0, 0)] * len(ms), ms)


def milliseconds(document, animation=0):
    return [step.duration * 1000 for step in document.animations[animation].steps]


def shown(document, animation=0):
    return [step.frame for step in document.animations[animation].steps]
