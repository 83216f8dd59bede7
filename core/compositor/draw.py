"""Draws sprites into a back buffer."""

import importlib
import threading
from collections.abc import Sequence
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from core.base.geometry import Point, Rect
from core.compositor.bank import TILE, SpriteBank
from core.compositor.blit_modes import Sprite
from core.compositor.buffers import aligned_empty
from core.compositor.thread_pool import THREADS, share
from core.imaging.pixels import Bits, Words

_PIXELS_A_THREAD = 350_000  # less work than this is done sooner than a thread wakes
_BAND_BYTES = 2**19
_BAND_SHIFTS = (8, 7, 6, 5, 4)  # a band's height is a power of two
_MAX_SEEN_TILES = 2**15
_TILES_A_RUN = 64  # whose rows are listed, then painted
_NO_BACKGROUND = np.empty((0, 0), np.uint32)
_scratch = threading.local()


@cache
def load_kernels() -> ModuleType:
    """Compile or load now, so that no later drawing waits. This imports numba."""
    return importlib.import_module("core.compositor.kernels")


class Batch:
    """Sprites of one bank in their places. `xs` and `ys` are top-left corners; the first is furthest back."""

    def __init__(self, bank: SpriteBank, xs: ArrayLike, ys: ArrayLike, numbers: ArrayLike) -> None:
        xs, ys, numbers = (np.ascontiguousarray(values, np.int32) for values in (xs, ys, numbers))
        if not len(xs) == len(ys) == len(numbers):
            raise ValueError("each sprite needs an x, a y and a number")
        self.bank = bank
        self.boxes = np.empty((len(xs), 3), np.int32)  # the left and top of each one's ink, and its number
        self.area: int = load_kernels().find_boxes(xs, ys, numbers, bank.table, self.boxes)
        if self.area < 0:
            raise IndexError("the bank has no such sprite")


def all_cells(height: int, width: int, value: bool = True) -> Bits:
    """One flag for each square of `TILE` pixels."""
    cells = np.empty((-(-height // TILE), -(-width // TILE)), bool)
    cells.fill(value)
    return cells


def draw_batch(
    target: Words,
    batch: Batch,
    background: Words | None = None,
    clips: Sequence[Rect] = (),
    dirty: Bits | None = None,
    threads: int = THREADS,
) -> None:
    """Copy `background`, if there is one, and draw over it. With `clips`, sprites show only inside those rectangles.

    Only the cells flagged in `dirty` are touched; by default, all.
    """
    height, width = target.shape
    whole = Rect(0, 0, width, height)
    areas = [area for clip in clips if not (area := clip.intersection(whole)).empty] if clips else [whole]
    dirty = all_cells(height, width) if dirty is None else dirty
    if background is not None and (background.shape != target.shape or not _has_plain_rows(background)):
        raise ValueError("the background must be rows of the target's size")
    if width >= TILE and _has_plain_rows(target):
        _draw_bands(target, batch, _NO_BACKGROUND if background is None else background, areas, dirty, threads)
    elif target.size:  # the kernel moves a whole row of a tile at a time
        padding = (0, 0), (0, max(0, TILE - width))
        wider = np.ascontiguousarray(np.pad(target, padding))
        behind = _NO_BACKGROUND if background is None else np.ascontiguousarray(np.pad(background, padding))
        _draw_bands(wider, batch, behind, areas, dirty, threads)
        target[:] = wider[:, :width]


def draw_sprites(target: Words, bank: SpriteBank, xs: ArrayLike, ys: ArrayLike, numbers: ArrayLike) -> None:
    """Draw over what `target` holds, clipped to it. `xs` and `ys` are top-left corners; the first is furthest back."""
    draw_batch(target, Batch(bank, xs, ys, numbers))


def draw_sprite(target: Words, sprite: Sprite, at: Point) -> None:
    bank = SpriteBank()
    number = bank.add(sprite)
    draw_sprites(target, bank, [at.x], [at.y], [number])


def _has_plain_rows(words: Words) -> bool:
    return words.strides[1] == words.itemsize or words.shape[1] == 1


def _draw_bands(target: Words, batch: Batch, background: Words, clips: list[Rect], dirty: Bits, threads: int) -> None:
    kernels, bank, table, (height, width) = load_kernels(), batch.bank, batch.bank.table, target.shape
    restored = int(np.count_nonzero(dirty)) * TILE * TILE if len(background) else 0
    threads = max(1, min(threads, (batch.area + restored) // _PIXELS_A_THREAD))
    for shift in _BAND_SHIFTS:
        if 4 * width << shift <= _BAND_BYTES and (threads - 1) * 2 << shift < height:
            break
    members = np.zeros(((len(batch.boxes) + 63) >> 6, -(-height >> shift)), np.int64)
    kernels.find_members(batch.boxes, table, shift, height, members)
    areas = np.array(clips, np.int32).reshape(-1, 4)
    shared = target, background, dirty, areas, batch.boxes, members, table, bank.tiles, bank.masks
    next_band = np.zeros(1, np.int32)

    def work() -> None:
        kernels.draw_bands(*shared, next_band, *_own_arrays(dirty.shape[1], 1 << shift, len(batch.boxes)))

    share(work, threads)


def _own_arrays(across: int, rows: int, sprites: int) -> tuple[NDArray[Any], ...]:
    """This thread's room to work in, kept for as long as the job keeps its shape."""
    shape = across, rows, sprites.bit_length(), _MAX_SEEN_TILES
    if getattr(_scratch, "shape", None) != shape:
        most, most_a_sprite = 1 << sprites.bit_length(), (across + 2) * (rows // TILE + 2)
        room = max(most_a_sprite, min(_MAX_SEEN_TILES, most_a_sprite * most))
        _scratch.shape, _scratch.arrays = (
            shape,
            (
                aligned_empty((across + 2, rows + 2 * TILE), np.uint16),
                aligned_empty((room, TILE), np.uint16),
                aligned_empty((room, 4), np.int32),
                np.empty((most, 3), np.int32),
                np.empty(across + most + 1, np.int32),
                np.empty((2, _TILES_A_RUN * TILE), np.uint16),
                np.empty((_TILES_A_RUN, 2), np.int64),
            ),
        )
    arrays: tuple[NDArray[Any], ...] = _scratch.arrays
    return arrays
