"""Prepared sprites, packed into the flat arrays that the kernel reads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.compositor.buffers import swap_red_and_blue
from core.compositor.modes import Sprite
from core.pixels import as_words


class SpriteBank:
    """Sprites are numbered as they are added, and never change."""

    def __init__(self) -> None:
        self.words = np.empty(0, np.uint32)
        self.extents = np.empty((0, 2), np.int32)  # of each row's ink: start, end
        self.table = np.empty((0, 5), np.int64)  # of each sprite: first word, first row, width, height, mix
        self._words = self._rows = self._sprites = 0

    @property
    def nbytes(self) -> int:
        return self._words * 4

    def add(self, sprite: Sprite) -> int:
        height, width = sprite.pixels.shape[:2]
        ink = sprite.pixels[..., 3] > 0
        extents = np.stack([ink.argmax(1), (width - ink[:, ::-1].argmax(1)) * ink.any(1)], 1)
        entry = np.array([[self._words, self._rows, width, height, sprite.mix]])
        self.words = _appended(self.words, self._words, swap_red_and_blue(as_words(sprite.pixels)).ravel())
        self.extents = _appended(self.extents, self._rows, extents)
        self.table = _appended(self.table, self._sprites, entry)
        self._words += width * height
        self._rows += height
        self._sprites += 1
        return self._sprites - 1


def _appended(array: NDArray[Any], used: int, more: NDArray[Any]) -> NDArray[Any]:
    if used + len(more) > len(array):
        grown = np.empty((2 * (used + len(more)), *array.shape[1:]), array.dtype)
        grown[:used] = array[:used]
        array = grown
    array[used : used + len(more)] = more
    return array
