"""Back buffers: words of 0xAARRGGBB with premultiplied alpha, which screens take with no conversion."""

import numpy as np

from core.imaging.pixels import ALPHA_BITS, Pixels, Words, as_rgba, as_words


def new_buffer(height: int, width: int) -> Words:
    """Not filled in. It starts on a cache line, so that a row of a cell seldom lies across two."""
    words = np.empty(height * width + 16, np.uint32)
    return words[-words.ctypes.data % 64 // 4 :][: height * width].reshape(height, width)


def swap_red_and_blue(words: Words) -> Words:
    return np.asarray((words & 0xFF00FF00) | (words >> 16 & 0xFF) | (words & 0xFF) << 16, np.uint32)


def opaque_buffer(rgba: Pixels) -> Words:
    """A picture's colours as a back buffer, whatever its alpha."""
    return np.bitwise_or(swap_red_and_blue(as_words(rgba)), ALPHA_BITS, out=new_buffer(*rgba.shape[:2]))


def buffer_as_rgba(buffer: Words) -> Pixels:
    """An opaque back buffer as RGBA."""
    return as_rgba(swap_red_and_blue(buffer))
