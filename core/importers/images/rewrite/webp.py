"""A WebP's colour profile, EXIF, XMP, background colour and unknown chunks."""

import struct
from collections.abc import Iterator
from fractions import Fraction

from core.codecs.binary import Cursor, riff_chunk

_OF_PIXELS = (b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF")
_FLAGS = {b"ICCP": 0x20, b"EXIF": 0x08, b"XMP ": 0x04}
_ALPHA = 0x10


def items(data: bytes) -> list[tuple[str, object]]:
    return [(f"{kind.decode('latin-1').strip()} chunk", content) for kind, content in _metadata(data)]


def carry(old: bytes, new: bytes) -> bytes:
    """`new` is lossless."""
    kept, pixels = _metadata(old), [each for each in _chunks(new) if each[0] in _OF_PIXELS]
    background = next((content[:4] for kind, content in _chunks(old) if kind == b"ANIM"), None)
    if not kept and background is None:
        return new
    if pixels[0][0] == b"VP8X":
        header = pixels.pop(0)[1]
    else:
        (bits,) = struct.unpack_from("<I", pixels[0][1], 1)  # the sides less one, of 14 bits each, and the alpha flag
        sides = (bits & 0x3FFF).to_bytes(3, "little") + (bits >> 14 & 0x3FFF).to_bytes(3, "little")
        header = struct.pack("<I", _ALPHA * (bits >> 28 & 1)) + sides
    flags = header[0] | sum({_FLAGS.get(kind, 0) for kind, _ in kept})
    pixels = [(kind, (background or b[:4]) + b[4:] if kind == b"ANIM" else b) for kind, b in pixels]
    profile, rest = ([each for each in kept if (each[0] == b"ICCP") is first] for first in (True, False))
    ordered = [(b"VP8X", bytes([flags]) + header[1:]), *profile, *pixels, *rest]
    return riff_chunk(b"RIFF", b"WEBP" + b"".join(riff_chunk(*each) for each in ordered))


def delays(data: bytes) -> list[Fraction]:
    """Of each frame, in seconds."""
    return [Fraction(int.from_bytes(b[12:15], "little"), 1000) for kind, b in _chunks(data) if kind == b"ANMF"]


def _metadata(data: bytes) -> list[tuple[bytes, bytes]]:
    return [each for each in _chunks(data) if each[0] not in _OF_PIXELS]


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    cursor = Cursor(data[: 8 + int.from_bytes(data[4:8], "little")], 12)
    while cursor.left >= 8:
        kind, length = cursor.fields("4sI")
        yield kind, bytes(cursor.take(length))
        cursor.take(min(length % 2, cursor.left))
