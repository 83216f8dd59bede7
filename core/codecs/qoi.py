"""QOI. Pillow decodes it in Python, a pixel at a time, which stalls the window on any real sheet."""

from typing import IO

import numpy as np
from numpy.typing import NDArray

from core.base.errors import UserError
from core.base.jit import kernel
from core.base.limits import check_size
from core.base.progress import Progress
from core.codecs.binary import CUT_SHORT, Cursor
from core.codecs.records import StillPicture
from core.imaging.colour_space import ColourSpace
from core.imaging.pixels import Pixels

_HEADER_BYTES = 14
_LONGEST_OPERATION = 5  # the end marker is longer, so a whole file always has this much left
# Pillow marks every QOI as linear unless told otherwise. Passed on, that would wash out the exports in a browser.
_LINEAR_NOTE = "It is marked as linear, as some programs mark every QOI; exports will not say so."
_RGB, _RGBA = 0xFE, 0xFF
_INDEX, _DIFFERENCE, _LUMA = range(3)  # the fourth is a run


def decode(file: IO[bytes], progress: Progress) -> StillPicture:
    data = file.read()
    width, height, channels, linear = Cursor(data).fields("4xIIBB", ">")
    check_size(width, height)
    progress.report(0, 0)
    pixels = np.empty((height, width, 4), np.uint8)
    if not _expand(np.frombuffer(data, np.uint8), np.zeros((64, 4), np.int64), pixels.reshape(-1, 4)):
        raise UserError(CUT_SHORT)
    if channels == 3:
        pixels[..., 3] = 255
    return (
        StillPicture(pixels, notes=(_LINEAR_NOTE,))
        if linear
        else StillPicture(pixels, colour_space=ColourSpace(srgb=0))
    )


@kernel
def _expand(data: Pixels, seen: NDArray[np.int64], out: Pixels) -> bool:
    """False if the data ends too soon. `seen` is room for the format's table of recent colours."""
    at, alpha = _HEADER_BYTES, np.int64(255)
    run = red = green = blue = np.int64(0)
    for pixel in range(len(out)):
        if run:
            run -= 1
        elif at + _LONGEST_OPERATION > len(data):
            return False
        else:
            code = np.int64(data[at])
            at += 1
            if code >= _RGB:
                red, green, blue = np.int64(data[at]), np.int64(data[at + 1]), np.int64(data[at + 2])
                alpha = np.int64(data[at + 3]) if code == _RGBA else alpha
                at += 4 if code == _RGBA else 3
            elif code >> 6 == _INDEX:
                red, green, blue, alpha = seen[code, 0], seen[code, 1], seen[code, 2], seen[code, 3]
            elif code >> 6 == _DIFFERENCE:
                red, green, blue = red + (code >> 4 & 3) - 2, green + (code >> 2 & 3) - 2, blue + (code & 3) - 2
            elif code >> 6 == _LUMA:
                shift, rest = (code & 63) - 32, np.int64(data[at])
                red, green, blue = red + shift + (rest >> 4) - 8, green + shift, blue + shift + (rest & 15) - 8
                at += 1
            else:
                run = code & 63
            red, green, blue = red & 255, green & 255, blue & 255
            slot = (3 * red + 5 * green + 7 * blue + 11 * alpha) % 64
            seen[slot, 0], seen[slot, 1], seen[slot, 2], seen[slot, 3] = red, green, blue, alpha
        out[pixel, 0], out[pixel, 1], out[pixel, 2], out[pixel, 3] = red, green, blue, alpha
    return True
