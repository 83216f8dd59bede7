"""Back buffers: words of 0xAARRGGBB with premultiplied alpha, which screens take with no conversion."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from core.imaging.pixels import ALPHA_BITS, Pixels, Words, as_rgba, as_words

_CACHE_LINE = 64


def aligned_empty(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Not filled in. It starts on a cache line, so that a row of a tile lies across as few as it can."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    room = np.empty(size + _CACHE_LINE, np.uint8)
    return room[-room.ctypes.data % _CACHE_LINE :][:size].view(dtype).reshape(shape)


def new_buffer(height: int, width: int) -> Words:
    return aligned_empty((height, width), np.uint32)


def swap_red_and_blue(words: Words) -> Words:
    return np.asarray((words & 0xFF00FF00) | (words >> 16 & 0xFF) | (words & 0xFF) << 16, np.uint32)


def opaque_buffer(rgba: Pixels) -> Words:
    """A picture's colours as a back buffer, whatever its alpha."""
    return np.bitwise_or(swap_red_and_blue(as_words(rgba)), ALPHA_BITS, out=new_buffer(*rgba.shape[:2]))


def buffer_as_rgba(buffer: Words) -> Pixels:
    """An opaque back buffer as RGBA."""
    return as_rgba(swap_red_and_blue(buffer))
