"""Generated walk cycles whose frames are placed as a test asks."""

import numpy as np

from core.base.geometry import Rect
from core.model.animation import DEFAULT_DURATION, Animation, Frame, Step
from core.model.document import Document
from core.model.sheet import Sheet

WIDTH, HEIGHT = 48, 72


def noise(seed, count):
    return np.random.default_rng([seed, count]).integers(-3, 4, (count, 2))


def walker_pixels(seed, shifts, scale=1, bob=1):
    """A row of cells. The legs stride, an arm swings, and the body bobs by `bob` pixels."""
    chance = np.random.default_rng(seed)
    colours = np.c_[chance.integers(0, 256, (6, 3)), [255] * 6].astype(np.uint8)
    body = colours[chance.integers(0, 4, (16, 10))]
    cells = []
    for number, shift in enumerate(shifts):
        cell = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
        stride, top = (0, 1, 2, 1)[number % 4], 40 - bob * (number % 2)
        cell[54:62, 20 - stride : 23 - stride] = cell[54:62, 25 + stride : 28 + stride] = colours[4]
        cell[top : top + 16, 19:29] = body
        cell[top + 6 : top + 8, 27 : 30 + stride] = colours[5]
        cells.append(np.roll(cell.repeat(scale, 0).repeat(scale, 1), shift, (1, 0)))
    return np.hstack(cells)


def walker(seed, shifts, scale=1, bob=1):
    w, h = WIDTH * scale, HEIGHT * scale
    frames = {id: Frame.standing(id, Rect(id * w, 0, w, h)) for id in range(len(shifts))}
    walk = Animation("walk", tuple(Step(id, DEFAULT_DURATION) for id in frames))
    return Document(Sheet.of(walker_pixels(seed, shifts, scale, bob)), frames=frames, animations=(walk,))
