"""A colour space as PNG chunks, in and out."""

import struct
import zlib
from collections.abc import Mapping

from core.codecs.colour_spaces import rgb_profile
from core.codecs.png.chunks import chunk
from core.imaging.colour_space import ColourSpace

_LARGEST_PROFILE = 2**24


def colour_space_of(chunks: Mapping[bytes, bytes]) -> ColourSpace:
    """`chunks` are contents by kind. One that makes no sense is ignored, as browsers ignore it."""

    def numbers(kind: bytes, layout: str) -> tuple[int, ...]:
        content = chunks.get(kind, b"")
        values = struct.unpack(layout, content) if len(content) == struct.calcsize(layout) else ()
        return values if min(values, default=0) >= 0 else ()

    cicp, srgb, gamma = numbers(b"cICP", "4B"), numbers(b"sRGB", "B"), numbers(b"gAMA", ">i")
    return ColourSpace(
        icc=_profile(chunks.get(b"iCCP", b"")),
        cicp=(cicp[0], cicp[1], cicp[2], cicp[3]) if cicp else None,
        srgb=srgb[0] if srgb else None,
        gamma=gamma[0] if any(gamma) else None,
        chromaticities=numbers(b"cHRM", ">8i"),
    )


def colour_chunks(space: ColourSpace) -> bytes:
    """They belong before the palette and the pixels."""
    contents = {
        b"cICP": bytes(space.cicp or ()),
        b"iCCP": rgb_profile(space.icc) and b"ICC profile\0\0" + zlib.compress(space.icc),
        b"sRGB": b"" if space.srgb is None else bytes([space.srgb]),
        b"gAMA": space.gamma.to_bytes(4) if space.gamma else b"",
        b"cHRM": struct.pack(">8I", *space.chromaticities) if len(space.chromaticities) == 8 else b"",
    }
    return b"".join(chunk(kind, content) for kind, content in contents.items() if content)


def _profile(content: bytes) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        profile = unpacker.decompress(content.partition(b"\0")[2][1:], _LARGEST_PROFILE)
    except zlib.error:
        return b""
    return rgb_profile(profile) if unpacker.eof else b""
