"""A game's art: its sheets as they come, and sets of frames to lay out again."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from PIL import Image

from core.base.geometry import Rect
from tests.core.analysis.slicing.layouts import Case


class Art(NamedTuple):
    sheets: list  # of Case
    frame_sets: list  # each a list of RGBA arrays of one size


def read_pixels(file):
    with Image.open(file) as image:
        return np.array(image.convert("RGBA"))


def grid_sheets(labelled):
    """A sheet for each (pixels, cell size), less repeats and those with ink outside the cells. None means one cell."""
    sheets = {}
    for pixels, cell in labelled:
        ink = pixels[..., 3] > 0
        height, width = ink.shape
        w, h = cell or (width, height)
        rects = [Rect(x, y, w, h) for y in range(0, height - h + 1, h) for x in range(0, width - w + 1, w)]
        if ink.any() and ink[: height - height % h, : width - width % w].sum() == ink.sum():
            sheets.setdefault(pixels.tobytes(), Case("as it is" if len(rects) > 1 else "single", pixels, ink, rects))
    return list(sheets.values())


def sets_by_size(frames):
    """The different frames that have ink, in a set for each size that several have."""
    sets = defaultdict(dict)
    for frame in frames:
        if frame[..., 3].any():
            sets[frame.shape].setdefault(frame.tobytes(), frame)
    return [list(found.values()) for found in sets.values() if len(found) > 1]
