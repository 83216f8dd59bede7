"""Every use of what Pillow does not promise to keep: its raw codecs' arguments, its tiles and its pixel memory.

pyproject.toml bounds Pillow's version for this module's sake. Raise the bound when test_pillow_internals.py passes.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile

from core.base.geometry import Size
from core.imaging.pixels import Pixels

_MAPPED_MODES = {"P": "P", "RGBA": "RGBA", "RGB": "RGBX"}  # Pillow keeps RGB in four bytes, and sets the last to 255


def expand_png_rgba(packed: bytes, size: Size) -> Pixels:
    """From the IDAT of 8-bit RGBA that is not interlaced. Raises ValueError if it is damaged."""
    image = Image.frombytes("RGBA", size, packed, "zip", "RGBA")
    return np.frombuffer(bytearray(image.tobytes()), np.uint8).reshape(size.h, size.w, 4)


def compress_lzw(indices: Pixels, code_size: int) -> bytes:
    """A GIF's sub-blocks, without the empty one that ends them."""
    return Image.fromarray(indices).tobytes("gif", "L", code_size)


def expand_lzw(blocks: bytes, size: Size, code_size: int, interlaced: bool) -> Pixels:
    """Raises ValueError if they are damaged."""
    return np.asarray(Image.frombytes("P", size, blocks, "gif", code_size, interlaced, -1))


def expand_tga_runs(packed: bytes, row_bytes: int, height: int, pixel_bytes: int) -> Pixels:
    """Raises ValueError if a run crosses rows, or there are too few."""
    return np.asarray(Image.frombytes("L", (row_bytes, height), packed, "tga_rle", "L", 1, 8 * pixel_bytes))


def load_into(image: ImageFile.ImageFile, pixels: Pixels) -> bool:
    """Hands Pillow our array as the picture's memory, which halves the peak. False if the array was not filled."""
    if not (mode := _MAPPED_MODES.get(image.mode)):
        return False
    image.im = memory = Image.frombuffer(mode, image.size, pixels, "raw", mode, 0, 1).im
    image.load()
    return image.im is memory


def decoder_arguments(image: ImageFile.ImageFile) -> list[tuple[Any, ...]]:
    """For each tile of a picture that is not yet loaded. The first is its raw mode, such as "RGB;16B"."""
    return [tile.args if isinstance(tile.args, tuple) else (tile.args,) for tile in image.tile]


def load_as(image: ImageFile.ImageFile, raw_mode: str) -> NDArray[Any]:
    """The pixels, decoded as if the file stored them in this raw mode."""
    tiles = zip(image.tile, decoder_arguments(image), strict=True)
    image.tile = [tile._replace(args=(raw_mode, *rest)) for tile, (_, *rest) in tiles]
    return np.array(image)
