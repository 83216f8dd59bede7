"""The PNG container: the one reader and the one writer of its chunks."""

import struct
import zlib
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from core.base.errors import UserError
from core.codecs.binary import CUT_SHORT, Cursor

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY, RGB, INDEXED, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
# Our own empty chunk: the art is RGBA, and has a palette or no alpha only to be smaller. Other editors drop it.
FULL_COLOUR = b"slFC"
PIXEL_CHUNKS = (b"IHDR", b"PLTE", b"tRNS", FULL_COLOUR, b"IDAT", b"acTL", b"fcTL", b"fdAT")  # the rest is metadata
_CLEAR_COLOUR_BYTES = {GREY: 2, RGB: 6}


class PngHeader(NamedTuple):
    width: int
    height: int
    depth: int
    kind: int
    interlace: int

    @classmethod
    def of(cls, data: bytes) -> "PngHeader":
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
        if kind == b"IEND" or (length + 4 > cursor.left and kind not in PIXEL_CHUNKS):
            return
        content = cursor.take(length)
        if cursor.fields("I", ">")[0] == zlib.crc32(content, zlib.crc32(kind)):
            yield kind, content
        elif kind in PIXEL_CHUNKS:
            raise UserError(f"{CUT_SHORT} (a checksum is wrong)")


def before_pixels(data: bytes) -> dict[bytes, memoryview]:
    """The chunks that come before the first IDAT, by kind."""
    return dict(takewhile(lambda each: each[0] != b"IDAT", chunks(data)))


def is_full_colour(before: Container[bytes]) -> bool:
    """Whether a file with these chunks before its pixels is a still that stands for RGBA."""
    return FULL_COLOUR in before and b"acTL" not in before


def image_data(data: bytes) -> list[memoryview]:
    return [content for kind, content in chunks(data) if kind == b"IDAT"]


def chunk(kind: bytes, content: bytes | memoryview = b"") -> bytes:
    return struct.pack(">I4s", len(content), kind) + content + struct.pack(">I", zlib.crc32(content, zlib.crc32(kind)))


def png_file(header: PngHeader, *parts: bytes | memoryview) -> bytes:
    """`parts` make up the chunks between the header and the end marker."""
    return b"".join([SIGNATURE, header.chunk(), *parts, chunk(b"IEND")])


def bare_file(header: PngHeader, others: Mapping[bytes, bytes], packed: Iterable[memoryview]) -> bytes:
    """A file for Pillow: these pixels, and of the `others` only the palette and what is clear."""
    palette, clear = others.get(b"PLTE", b"")[: 3 * 256], others.get(b"tRNS", b"")
    parts: list[bytes | memoryview] = []
    if header.kind == INDEXED:
        if not palette:
            raise UserError(f"{CUT_SHORT} (it has no palette)")
        parts += [chunk(b"PLTE", palette), chunk(b"tRNS", clear[: len(palette) // 3]) if clear else b""]
    elif len(clear) == _CLEAR_COLOUR_BYTES.get(header.kind):
        parts.append(chunk(b"tRNS", clear))
    for content in packed:  # Pillow does not look at these checksums, and `chunks` has
        parts += [struct.pack(">I4s", len(content), b"IDAT"), content, bytes(4)]
    return png_file(header, *parts)
