"""Writes PNG. Pillow's writer lacks most depths, and always filters rows, which makes sprites larger and slower.

Exports use `png_of`, a sheet that is written back `encode_like`, and projects `deflate_band` and `join_bands`.
"""

import struct
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.base.geometry import Size
from core.codecs.binary import packed_rows
from core.codecs.bit_depth import Samples, keep_untouched, samples_of
from core.codecs.pillow_internals import deflate_png_rows
from core.codecs.png.chunks import GREY, GREY_ALPHA, INDEXED, RGB, RGBA, PngHeader, chunk, chunks, png_file
from core.codecs.png.metadata import colour_chunks
from core.imaging.colour_space import ColourSpace
from core.imaging.palettes import Palette
from core.imaging.pixels import Bits, Pixels, Rgba, distinct_colours

_CHANNELS = {GREY: 1, GREY_ALPHA: 2, RGB: 3, RGBA: 4}
_LEVEL, _FAST_LEVEL = 6, 3  # of deflating; a large mask gains little from more, and takes three times as long
_NO_FILTER, _UP_FILTER = 0, 2
_BAND_BYTES = 2**18
_ADLER_MODULUS = 65_521
_SAMPLED_SIDE = 128
_SMOOTH_SHARE = 0.15  # of a sample's pixels: with more colours than this it is a painting, which filters do help


class DeflatedBand(NamedTuple):
    """Rows that can be replaced without deflating the rest of the picture again."""

    chunk: bytes
    adler: int
    length: int  # before deflating


def png_of(pixels: Pixels | Bits, palette: Sequence[Rgba] = (), space: ColourSpace | None = None) -> bytes:
    """1-bit, grey, RGB or RGBA, as the array is; with a palette, 8-bit indices into it."""
    (height, width), one_bit = pixels.shape[:2], pixels.dtype == bool
    kind = INDEXED if palette else GREY if pixels.ndim == 2 else RGB if pixels.shape[2] == 3 else RGBA
    rows = np.packbits(pixels, axis=1) if one_bit else np.ascontiguousarray(pixels).reshape(height, -1)
    image = Image.fromarray(pixels) if _is_smooth(pixels) else Image.fromarray(rows, "P")
    packed = chunk(b"IDAT", deflate_png_rows(image, _FAST_LEVEL if one_bit else _LEVEL))
    header = PngHeader(width, height, 1 if one_bit else 8, kind, 0)
    return png_file(header, colour_chunks(space) if space else b"", _palette_chunks(palette), packed)


def encode_like(
    like: bytes, pixels: Pixels, palette: Palette | None, old: tuple[Samples, Pixels] | None = None
) -> bytes:
    """With the colour type and depth of the file `like`. A palette must fit that depth.

    `old` is a 16-bit file's samples and the RGBA that they read as. Pixels that are unchanged keep those samples.
    """
    header = PngHeader.of(like)._replace(width=pixels.shape[1], height=pixels.shape[0], interlace=0)
    clear = next((bytes(content) for kind, content in chunks(like) if kind == b"tRNS" and not palette), b"")
    packer, packed, step = zlib.compressobj(), [], max(1, _BAND_BYTES // pixels[0].size)
    for top in range(0, len(pixels), step):
        band = pixels[top : top + step]
        levels: NDArray[Any] = band if palette else _samples(band, header, clear)
        if old:
            levels = keep_untouched(levels, band, old[0][top : top + step], old[1][top : top + step])
        rows = _rows(levels, header.depth)
        packed.append(packer.compress(_unfiltered(rows).tobytes() if old else _filtered(rows)))
    return png_file(header, _palette_chunks(palette or (), clear), chunk(b"IDAT", b"".join([*packed, packer.flush()])))


def deflate_band(pixels: Pixels) -> DeflatedBand:
    rows = _unfiltered(pixels.reshape(len(pixels), -1)).tobytes()
    deflater = zlib.compressobj(_FAST_LEVEL, wbits=-zlib.MAX_WBITS)
    deflated = deflater.compress(rows) + deflater.flush(zlib.Z_FULL_FLUSH)
    return DeflatedBand(chunk(b"IDAT", deflated), zlib.adler32(rows), len(rows))


def join_bands(bands: Sequence[DeflatedBand], size: Size, is_rgba: bool) -> bytes:
    """An 8-bit file of RGBA, or else of grey."""
    low, high = 1, 0  # the halves of the checksum of all the rows
    for band in bands:
        high = (high + (band.adler >> 16) + band.length * (low - 1)) % _ADLER_MODULUS
        low = (low + (band.adler & 0xFFFF) - 1) % _ADLER_MODULUS
    # The zlib header; and an empty last block with the checksum.
    first, last = chunk(b"IDAT", b"\x78\x5e"), chunk(b"IDAT", b"\x03\x00" + struct.pack(">HH", high, low))
    return png_file(PngHeader(*size, 8, RGBA if is_rgba else GREY, 0), first, *(band.chunk for band in bands), last)


def _palette_chunks(palette: Sequence[Rgba], clear_colour: bytes = b"") -> bytes:
    table = b"".join(bytes(colour[:3]) for colour in palette)
    alphas = clear_colour or bytes(colour[3] for colour in palette).rstrip(b"\xff")
    return (table and chunk(b"PLTE", table)) + (alphas and chunk(b"tRNS", alphas))


def _samples(rgba: Pixels, header: PngHeader, clear: bytes) -> Samples:
    levels = samples_of(rgba, _CHANNELS[header.kind], (1 << header.depth) - 1)
    if len(clear) == 2 * levels.shape[2]:  # one colour stands for clear
        levels[rgba[..., 3] < 128] = np.frombuffer(clear, ">u2")
    return levels


def _rows(levels: NDArray[Any], depth: int) -> Pixels:
    flat = levels.reshape(len(levels), -1)
    return (
        np.ascontiguousarray(flat, ">u2").view(np.uint8) if depth == 16 else packed_rows(flat.astype(np.uint8), depth)
    )


def _unfiltered(rows: Pixels) -> Pixels:
    return np.pad(rows, ((0, 0), (1, 0)), constant_values=_NO_FILTER)


def _filtered(rows: Pixels) -> bytes:
    """Pixel art packs best as it is, and painted art as differences from the row above."""
    plain = _unfiltered(rows)
    up = plain.copy()
    up[1:, 1:] -= rows[:-1]
    up[1:, 0] = _UP_FILTER
    return min(plain.tobytes(), up.tobytes(), key=lambda data: len(zlib.compress(data, 1)))


def _is_smooth(pixels: Pixels | Bits) -> bool:
    if pixels.ndim == 2 or pixels.shape[0] * pixels.shape[1] < _SAMPLED_SIDE**2:
        return False
    sample = pixels[:: len(pixels) // _SAMPLED_SIDE + 1, :: pixels.shape[1] // _SAMPLED_SIDE + 1].astype(np.uint32)
    colours = sample[..., 0] | sample[..., 1] << 8 | sample[..., 2] << 16
    return bool(len(distinct_colours(colours.astype(np.uint32))) > max(256, colours.size * _SMOOTH_SHARE))
