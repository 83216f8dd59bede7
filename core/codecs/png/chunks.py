"""PNG chunks, and a writer for every colour type and depth, of which Pillow writes only some."""

import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.codecs.binary import CUT_SHORT, Cursor, packed_rows
from core.imaging.pixels import Pixels, Rgba

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY, RGB, INDEXED, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
_CHANNELS = {GREY: [0], RGB: [0, 1, 2], GREY_ALPHA: [0, 3], RGBA: [0, 1, 2, 3]}
_OF_THE_PICTURE = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT")  # the rest is metadata
_CLEAR_COLOUR_BYTES = {GREY: 2, RGB: 6}
_NO_FILTER, _UP_FILTER = 0, 2
_BAND_BYTES = 2**18


class Header(NamedTuple):
    width: int
    height: int
    depth: int
    kind: int
    interlace: int

    @classmethod
    def of(cls, data: bytes) -> "Header":
        at = data.find(b"IHDR", 12, 32)  # Xcode puts a chunk of its own first
        if at < 0 or not data.startswith(SIGNATURE):
            raise UserError(CUT_SHORT)
        return cls(*Cursor(data, at + 4).fields("IIBB2xB", ">"))

    def chunk(self) -> bytes:
        return chunk(b"IHDR", struct.pack(">IIBB2xB", *self))


def chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """Each kind and content. Damaged metadata is left out, and the end marker may be missing."""
    cursor = Cursor(data, len(SIGNATURE))
    while cursor.left >= 8:
        length, kind = cursor.fields("I4s", ">")
        if kind == b"IEND" or (length + 4 > cursor.left and kind not in _OF_THE_PICTURE):
            return
        content = cursor.take(length)
        if cursor.fields("I", ">")[0] == zlib.crc32(content, zlib.crc32(kind)):
            yield kind, content
        elif kind in _OF_THE_PICTURE:
            raise UserError(f"{CUT_SHORT} (a checksum is wrong)")


def still(header: Header, others: Mapping[bytes, bytes], packed: Iterable[memoryview]) -> bytes:
    """A file for Pillow: these pixels, and of the `others` only the palette and what is clear."""
    palette, clear = others.get(b"PLTE", b"")[: 3 * 256], others.get(b"tRNS", b"")
    parts: list[bytes | memoryview] = [SIGNATURE, header.chunk()]
    if header.kind == INDEXED:
        if not palette:
            raise UserError(f"{CUT_SHORT} (it has no palette)")
        parts += [chunk(b"PLTE", palette), chunk(b"tRNS", clear[: len(palette) // 3]) if clear else b""]
    elif len(clear) == _CLEAR_COLOUR_BYTES.get(header.kind):
        parts.append(chunk(b"tRNS", clear))
    for content in packed:  # Pillow does not look at these checksums, and `chunks` has
        parts += [struct.pack(">I4s", len(content), b"IDAT"), content, bytes(4)]
    return b"".join([*parts, chunk(b"IEND")])


def chunk(kind: bytes, content: bytes | memoryview = b"") -> bytes:
    return struct.pack(">I4s", len(content), kind) + content + struct.pack(">I", zlib.crc32(content, zlib.crc32(kind)))


def encode(pixels: Pixels, palette: tuple[Rgba, ...] | None, like: bytes) -> bytes:
    """With the colour type and depth of `like`. A palette must fit that depth."""
    header = Header.of(like)._replace(width=pixels.shape[1], height=pixels.shape[0], interlace=0)
    old, kept = list(chunks(like)), []
    clear = next((bytes(content) for kind, content in old if kind == b"tRNS" and not palette), b"")
    if palette:
        kept.append(chunk(b"PLTE", b"".join(bytes(colour[:3]) for colour in palette)))
    if alphas := clear or bytes(colour[3] for colour in palette or ()).rstrip(b"\xff"):
        kept.append(chunk(b"tRNS", alphas))
    packer, packed = zlib.compressobj(), []
    step = max(1, _BAND_BYTES // pixels[0].size)
    for top in range(0, len(pixels), step):
        band = pixels[top : top + step]
        rows = packed_rows(band, header.depth) if palette else _rows(band, header, clear)
        packed.append(packer.compress(_filtered(rows)))
    return b"".join(
        [SIGNATURE, header.chunk(), *kept, chunk(b"IDAT", b"".join(packed) + packer.flush()), chunk(b"IEND")]
    )


def _rows(rgba: Pixels, header: Header, clear: bytes) -> Pixels:
    levels = rgba[..., _CHANNELS[header.kind]].astype(np.uint32)
    if header.kind in (GREY, GREY_ALPHA):
        levels[..., 0] = (rgba[..., :3] @ np.array([299, 587, 114], np.uint32) + 500) // 1000
    levels = (levels * ((1 << header.depth) - 1) + 127) // 255
    if len(clear) == 2 * levels.shape[2]:  # one colour stands for clear
        levels[rgba[..., 3] < 128] = np.frombuffer(clear, ">u2")
    flat = levels.reshape(len(rgba), -1)
    if header.depth == 16:
        return np.ascontiguousarray(flat, ">u2").view(np.uint8)
    return packed_rows(flat.astype(np.uint8), header.depth)


def _filtered(rows: Pixels) -> bytes:
    """Pixel art packs best as it is, and painted art as differences from the row above."""
    plain = np.pad(rows, ((0, 0), (1, 0)), constant_values=_NO_FILTER)
    up = plain.copy()
    up[1:, 1:] -= rows[:-1]
    up[1:, 0] = _UP_FILTER
    return min(plain.tobytes(), up.tobytes(), key=lambda data: len(zlib.compress(data, 1)))
