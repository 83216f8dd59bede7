"""Joins still pictures into an animation file, a whole frame each, so that none is merged or re-indexed."""

import struct
from collections.abc import Sequence
from fractions import Fraction
from itertools import count

from core.base.geometry import Size
from core.codecs.binary import riff_chunk
from core.codecs.png import chunks as png
from core.importers.images import gif

_MOST = 2**16 - 1
_GIF_THEN_CLEAR = 2 << 2
_WEBP_ALPHA_AND_ANIMATION, _WEBP_NO_BLENDING = 0x12, 2


def joined_gif(stills: Sequence[bytes], size: Size, delays: Sequence[Fraction], repeat: int) -> bytes:
    patches = [gif.parse(still)[1][0] for still in stills]
    shared = patches[0].palette
    parts = [b"GIF89a", struct.pack("<HHB2x", *size, 0x70 | _table_flags(shared)), shared]
    if repeat != 1:  # the count is of plays after the first
        parts.append(b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<Hx", max(0, repeat - 1)))
    # Clearing only where it is needed keeps an opaque file free of a clear entry.
    disposal = _GIF_THEN_CLEAR * any(patch.transparent is not None for patch in patches)
    for patch, delay in zip(patches, delays, strict=True):
        own, options = b"" if patch.palette == shared else patch.palette, disposal | (patch.transparent is not None)
        parts.append(
            b"!\xf9\x04" + struct.pack("<BHBx", options, min(round(delay * 100), _MOST), patch.transparent or 0)
        )
        parts += [b"," + struct.pack("<4xHHB", *size, _table_flags(own)), own, bytes([patch.code_size]) + patch.packed]
    return b"".join([*parts, b";"])


def joined_png(stills: Sequence[bytes], size: Size, delays: Sequence[Fraction], repeat: int) -> bytes:
    parts = [png.SIGNATURE, *(png.chunk(*each) for each in png.chunks(stills[0]) if each[0] != b"IDAT")]
    parts.append(png.chunk(b"acTL", struct.pack(">II", len(stills), repeat)))
    order = count()
    for number, (still, delay) in enumerate(zip(stills, delays, strict=True)):
        parts.append(png.chunk(b"fcTL", struct.pack(">3I8xHH2x", next(order), *size, *_ratio(delay))))
        packed = b"".join(content for kind, content in png.chunks(still) if kind == b"IDAT")
        parts.append(png.chunk(b"fdAT", next(order).to_bytes(4) + packed) if number else png.chunk(b"IDAT", packed))
    return b"".join([*parts, png.chunk(b"IEND")])


def joined_webp(stills: Sequence[bytes], size: Size, delays: Sequence[Fraction], repeat: int) -> bytes:
    """The stills are lossless, and have no chunk but their pixels."""
    extent = (size.w - 1).to_bytes(3, "little") + (size.h - 1).to_bytes(3, "little")
    parts = [b"WEBP", riff_chunk(b"VP8X", struct.pack("<I", _WEBP_ALPHA_AND_ANIMATION) + extent)]
    parts.append(riff_chunk(b"ANIM", struct.pack("<4xH", repeat)))
    for still, delay in zip(stills, delays, strict=True):
        timing = min(round(delay * 1000), 2**24 - 1).to_bytes(3, "little") + bytes([_WEBP_NO_BLENDING])
        parts.append(riff_chunk(b"ANMF", bytes(6) + extent + timing + still[12:]))
    return riff_chunk(b"RIFF", b"".join(parts))


def _ratio(seconds: Fraction) -> tuple[int, int]:
    """The nearest whose terms fit in 16 bits."""
    if seconds <= 1:
        return seconds.limit_denominator(_MOST).as_integer_ratio()
    return (1 / min(seconds, Fraction(_MOST))).limit_denominator(_MOST).as_integer_ratio()[::-1]


def _table_flags(palette: bytes) -> int:
    return 0x80 | (len(palette) // 3).bit_length() - 2 if palette else 0
