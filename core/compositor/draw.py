"""Draws sprites into a back buffer."""

import importlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from types import ModuleType

import numpy as np
from numpy.typing import ArrayLike

from core.compositor.bank import TILE, SpriteBank
from core.compositor.modes import Sprite
from core.geometry import Point, Rect
from core.pixels import Bits, Words

THREADS = min(4, os.cpu_count() or 1)  # more would only wait for memory
_PIXELS_A_THREAD = 120_000  # less work than this is done sooner than a thread wakes
_BAND_BYTES = 2**19
_MAX_BAND_ROWS = 256
_MAX_SEEN_TILES = 2**15
_NO_BACKGROUND = np.empty((0, 0), np.uint32)
_helpers = ThreadPoolExecutor(max(1, THREADS - 1), "compositor")


def load_kernels() -> ModuleType:
    """Compile or load now, so that no later drawing waits. This imports numba."""
    return importlib.import_module("core.compositor.kernels")


class Batch:
    """Sprites of one bank in their places. `xs` and `ys` are top-left corners; the first is furthest back."""

    def __init__(self, bank: SpriteBank, xs: ArrayLike, ys: ArrayLike, numbers: ArrayLike) -> None:
        columns = [np.require(values, np.int32, "CW") for values in (xs, ys, numbers)]
        if len({len(column) for column in columns}) > 1:
            raise ValueError("each sprite needs an x, a y and a number")
        self.bank = bank
        self.boxes = np.empty((5, len(columns[0])), np.int32)  # round their ink: left, top, right, bottom, number
        self.area: int = load_kernels().find_boxes(*columns, bank.table, self.boxes)
        if self.area < 0:
            raise IndexError("the bank has no such sprite")


def all_cells(height: int, width: int, value: bool = True) -> Bits:
    """One flag for each square of `TILE` pixels."""
    return np.full((-(-height // TILE), -(-width // TILE)), value)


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
    areas = [area for clip in clips or [whole] if not (area := clip.intersection(whole)).empty]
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
    kernels, bank, count = load_kernels(), batch.bank, batch.boxes.shape[1]
    down, across = dirty.shape
    restored = np.count_nonzero(dirty) * TILE * TILE if len(background) else 0
    threads = max(1, min(threads, (batch.area + restored) // _PIXELS_A_THREAD))
    band_cells = max(1, min(_BAND_BYTES // (across * TILE * TILE * 4), _MAX_BAND_ROWS // TILE, -(-down // threads)))
    most_a_sprite = (across + 2) * (band_cells + 2)
    room = max(most_a_sprite, min(_MAX_SEEN_TILES, most_a_sprite * count))
    shared = target, background, dirty, np.array(clips, np.int32).reshape(-1, 4), batch.boxes
    next_band = np.zeros(1, np.int32)

    def work() -> None:
        kernels.draw_bands(
            *shared,
            bank.table,
            bank.tiles,
            bank.masks,
            next_band,
            np.empty((across + 2, (band_cells + 2) * TILE), np.uint16),
            np.empty((room, TILE), np.uint16),
            np.empty((room, 4), np.int32),
            np.empty((count, 3), np.int32),
            np.empty(max(count, across) + 1, np.int32),
        )

    helpers = [_helpers.submit(work) for _ in range(threads - 1)]
    work()
    for helper in helpers:
        if not helper.cancel():  # one that has not started has nothing left to do
            helper.result()
