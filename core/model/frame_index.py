"""Finds frames by where they lie, fast enough to ask at every mouse move."""

from collections import deque
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Point, Rect
from core.model.animation import Frame


class FrameIndex:
    def __init__(self, frames: dict[int, Frame]) -> None:
        self.source = frames
        self.frames = list(frames.values())  # by number
        x, y, w, h = np.array([frame.rect for frame in self.frames], np.int32).reshape(-1, 4).T
        self.edges = np.array([x, y, x + w, y + h])

    @cached_property
    def numbers(self) -> dict[int, int]:
        """The number that the artist sees, for each frame id."""
        return {id: number for number, id in enumerate(self.source)}

    def touching(self, rect: Rect) -> list[Frame]:
        return [self.frames[number] for number in self.numbers_touching(rect).tolist()]

    def numbers_touching(self, rect: Rect) -> NDArray[np.intp]:
        left, top, right, bottom = self.edges
        return np.flatnonzero((left < rect.right) & (right > rect.x) & (top < rect.bottom) & (bottom > rect.y))

    def at(self, point: Point) -> Frame | None:
        """The smallest frame that holds the pixel."""
        return min(self.touching(Rect(*point, 1, 1)), key=lambda frame: frame.rect.w * frame.rect.h, default=None)


_recent: deque[FrameIndex] = deque(maxlen=4)


def index_of(frames: dict[int, Frame]) -> FrameIndex:
    """The index of a document's frames. Most edits keep the same frames, and so the same index."""
    for index in tuple(_recent):
        if index.source is frames:
            return index
    _recent.appendleft(index := FrameIndex(frames))
    return index
