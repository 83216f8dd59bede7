"""Sheets of plain blocks, and short ways to read a cut."""

import numpy as np

from core.base.geometry import Rect
from core.model.document import Document
from core.model.sheet import Sheet


def blocks(size, *rects):
    pixels = np.zeros((size[1], size[0], 4), np.uint8)
    for rect in rects:
        pixels[Rect(*rect).slices] = (200, 80, 40, 255)
    return Document(Sheet.of(pixels))


def ambiguous():
    """Cells of 24x16, or of 12x16 with every other column empty."""
    return blocks((48, 32), *[(x, y, 9, 14) for x in (3, 27) for y in (1, 17)])


def rects_of(document):
    return [frame.rect for frame in document.frames.values()]


def steps_of(document):
    return {each.name: [document.frames[step.frame].rect for step in each.steps] for each in document.animations}
