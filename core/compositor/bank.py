"""Prepared sprites, cut into the square tiles that the kernel reads."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.compositor.blit_modes import Sprite
from core.compositor.buffers import aligned_empty, swap_red_and_blue
from core.imaging.pixels import as_words, ink_bounds

TILE = 16  # pixels a side: the masks of a tile's rows fill one vector register, or two


class SpriteBank:
    """Sprites are numbered as they are added, and never change. Only the box round a sprite's ink is kept."""

    def __init__(self) -> None:
        # A row at the target's edge is read with a few pixels on either side, so a spare tile stands at each end.
        self.tiles = np.empty((2, TILE, TILE), np.uint32)
        self.masks = np.empty((2, 2, TILE), np.uint16)  # of each tile: ink, then opaque; a row's first pixel is bit 0
        self._table = np.empty((0, 6), np.int32)
        self._tiles, self._sprites = 1, 0

    @property
    def table(self) -> NDArray[np.int32]:
        """Of each sprite: its ink's left, top, width and height, its first tile, and its mix."""
        return self._table[: self._sprites]

    @property
    def nbytes(self) -> int:
        return self._tiles * TILE * TILE * 4

    def add(self, sprite: Sprite) -> int:
        ink = ink_bounds(sprite.pixels[..., 3] > 0)
        down, across = -(-ink.h // TILE), -(-ink.w // TILE)
        words = np.zeros((down * TILE, across * TILE), np.uint32)
        words[: ink.h, : ink.w] = swap_red_and_blue(as_words(sprite.pixels)[ink.slices])
        tiles = words.reshape(down, TILE, across, TILE).swapaxes(1, 2).reshape(-1, TILE, TILE)
        bits = np.stack([tiles >= 0x01000000, tiles >= 0xFF000000], 1)
        masks = np.packbits(bits, axis=None, bitorder="little").view(np.uint16).reshape(-1, 2, TILE)
        self.tiles = _appended(self.tiles, self._tiles, tiles)
        self.masks = _appended(self.masks, self._tiles, masks)
        self._table = _appended(self._table, self._sprites, np.array([[*ink, self._tiles, sprite.mix]]))
        self._tiles += len(tiles)
        self._sprites += 1
        return self._sprites - 1


def _appended(array: NDArray[Any], used: int, more: NDArray[Any]) -> NDArray[Any]:
    """Always leaves a spare row at the end."""
    if used + len(more) >= len(array):
        grown = aligned_empty((2 * used + len(more) + 1, *array.shape[1:]), array.dtype)
        grown[:used] = array[:used]
        array = grown
    array[used : used + len(more)] = more
    return array
