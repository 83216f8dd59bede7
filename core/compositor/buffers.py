"""Back buffers: words of 0xAARRGGBB with premultiplied alpha, which screens take with no conversion."""

import numpy as np

from core.pixels import ALPHA_BITS, Pixels, Words, as_rgba, as_words


def swap_red_and_blue(words: Words) -> Words:
    return np.asarray((words & 0xFF00FF00) | (words >> 16 & 0xFF) | (words & 0xFF) << 16, np.uint32)


def opaque_buffer(rgba: Pixels) -> Words:
    """A picture's colours as a back buffer, whatever its alpha."""
    return swap_red_and_blue(as_words(rgba)) | ALPHA_BITS


def rgba_of(buffer: Words) -> Pixels:
    """An opaque back buffer as RGBA."""
    return as_rgba(swap_red_and_blue(buffer))
