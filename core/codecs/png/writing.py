"""PNG files. Sprites compress better, and faster, without the filters that Pillow's writer always applies."""

import struct
from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image

from core.codecs.png.chunks import SIGNATURE, chunk
from core.codecs.png.colour import colour_chunks
from core.imaging.colour_space import ColourSpace
from core.imaging.pixels import Bits, Pixels, Rgba, distinct_colours

_GREY, _RGB, _INDEXED, _RGBA = 0, 2, 3, 6
_LEVEL, _MASK_LEVEL = 6, 3  # of deflating; a large mask gains little from more, and takes three times as long
_HEADER_END = 33
_SAMPLED_SIDE = 128
_SMOOTH_SHARE = 0.15  # of a sample's pixels: with more colours than this it is a painting, which filters do help


def png_of(pixels: Pixels | Bits, palette: Sequence[Rgba] = (), space: ColourSpace | None = None) -> bytes:
    """1-bit, grey, RGB or RGBA, as the array is; with a palette, 8-bit indices into it."""
    stated = colour_chunks(space) if space else b""
    if _is_smooth(pixels):
        Image.fromarray(pixels).save(content := BytesIO(), "PNG")
        return b"".join([content.getbuffer()[:_HEADER_END], stated, content.getbuffer()[_HEADER_END:]])
    height, width = pixels.shape[:2]
    one_bit = pixels.dtype == bool
    kind = _INDEXED if palette else _GREY if pixels.ndim == 2 else _RGB if pixels.shape[2] == 3 else _RGBA
    rows = np.packbits(pixels, axis=1) if one_bit else np.ascontiguousarray(pixels).reshape(height, -1)
    alphas = bytes(colour[3] for colour in palette).rstrip(b"\xff")
    return b"".join(
        [
            SIGNATURE,
            chunk(b"IHDR", struct.pack(">2I5B", width, height, 1 if one_bit else 8, kind, 0, 0, 0)),
            stated,
            chunk(b"PLTE", bytes(channel for colour in palette for channel in colour[:3])) if palette else b"",
            chunk(b"tRNS", alphas) if alphas else b"",
            # Pillow leaves rows of mode P unfiltered, and its deflate is faster than Python's.
            chunk(b"IDAT", Image.fromarray(rows, "P").tobytes("zip", "P", False, _MASK_LEVEL if one_bit else _LEVEL)),
            chunk(b"IEND", b""),
        ]
    )


def _is_smooth(pixels: Pixels | Bits) -> bool:
    if pixels.ndim == 2 or pixels.shape[0] * pixels.shape[1] < _SAMPLED_SIDE**2:
        return False
    sample = pixels[:: len(pixels) // _SAMPLED_SIDE + 1, :: pixels.shape[1] // _SAMPLED_SIDE + 1].astype(np.uint32)
    colours = sample[..., 0] | sample[..., 1] << 8 | sample[..., 2] << 16
    return bool(len(distinct_colours(colours.astype(np.uint32))) > max(256, colours.size * _SMOOTH_SHARE))
