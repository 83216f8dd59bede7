"""Draws sprites into a back buffer."""

import numpy as np
from numpy.typing import ArrayLike

from core.compositor.bank import SpriteBank
from core.compositor.modes import Sprite
from core.geometry import Point
from core.pixels import Words


def draw_sprites(target: Words, bank: SpriteBank, xs: ArrayLike, ys: ArrayLike, numbers: ArrayLike) -> None:
    """Draw over what `target` holds, clipped to it. `xs` and `ys` are top-left corners; the first is furthest back."""
    from core.compositor import kernels  # loads numba, so only when something is drawn

    places = (np.ascontiguousarray(values, np.int32) for values in (xs, ys, numbers))
    kernels.draw_band(target, 0, len(target), bank.words, bank.extents, bank.table, *places)


def draw_sprite(target: Words, sprite: Sprite, at: Point) -> None:
    bank = SpriteBank()
    number = bank.add(sprite)
    draw_sprites(target, bank, [at.x], [at.y], [number])


def load_kernels() -> None:
    """Compile or load now, so that no later drawing waits."""
    draw_sprite(np.zeros((1, 1), np.uint32), Sprite(np.zeros((1, 1, 4), np.uint8)), Point(0, 0))
