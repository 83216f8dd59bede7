"""A PNG's ancillary chunks: its colour space, and what a rewritten file keeps."""

import struct
import zlib
from collections.abc import Iterator, Mapping

from core.codecs.png.chunks import INDEXED, PIXEL_CHUNKS, SIGNATURE, PngHeader, before_pixels, chunk, chunks, png_file
from core.codecs.records import Metadata
from core.imaging.colour_space import ColourSpace, rgb_profile

_LARGEST_PROFILE = 2**24
# Still true of edited pixels, though not marked safe to copy. The format forbids copying other such chunks.
_STILL_TRUE = (b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"mDCV", b"cLLI", b"sBIT", b"bKGD", b"sPLT", b"tIME")
_STILL_TRUE_TOO = (b"sCAL", b"pCAL", b"sTER", b"PLTE")  # extensions, and a suggested palette
_NAMES = {b"hIST": "palette histogram", b"PLTE": "suggested palette", b"bKGD": "background colour"}


def colour_space_of(contents: Mapping[bytes, bytes]) -> ColourSpace:
    """`contents` are those of the chunks, by kind. One that makes no sense is ignored, as browsers ignore it."""

    def numbers(kind: bytes, layout: str) -> tuple[int, ...]:
        content = contents.get(kind, b"")
        values = struct.unpack(layout, content) if len(content) == struct.calcsize(layout) else ()
        return values if min(values, default=0) >= 0 else ()

    cicp, srgb, gamma = numbers(b"cICP", "4B"), numbers(b"sRGB", "B"), numbers(b"gAMA", ">i")
    return ColourSpace(
        icc=_profile(contents.get(b"iCCP", b"")),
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


def metadata(data: bytes) -> Metadata:
    named = [(_NAMES.get(kind, f"{kind.decode('latin-1')} chunk"), content) for kind, content in _ancillary(data)]
    return [*named, *[("data after the picture", _tail(data))] * bool(_tail(data))]


def copy_metadata(old: bytes, new: bytes) -> bytes:
    kept = [each for each in _ancillary(old) if each[0] in (*_STILL_TRUE, *_STILL_TRUE_TOO) or each[0][3:].islower()]
    # Colour chunks must come before the palette, and the background after it.
    places = {b"PLTE": 1, b"bKGD": 2} | {kind: 3 for kind in PIXEL_CHUNKS if kind != b"PLTE"}
    places[b"eXIf"] = 0 if b"eXIf" in before_pixels(old) else 4  # after the pixels it does not turn them, so it stays
    pixels = [(kind, bytes(content)) for kind, content in chunks(new) if kind in PIXEL_CHUNKS[1:]]
    ordered = sorted(kept + pixels, key=lambda each: places.get(each[0], 0))
    return png_file(PngHeader.of(new), *(chunk(*each) for each in ordered)) + _tail(old)


def _profile(content: bytes) -> bytes:
    unpacker = zlib.decompressobj()
    try:
        profile = unpacker.decompress(content.partition(b"\0")[2][1:], _LARGEST_PROFILE)
    except zlib.error:
        return b""
    return rgb_profile(profile) if unpacker.eof else b""


def _ancillary(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    indexed = PngHeader.of(data).kind == INDEXED
    for kind, content in chunks(data):
        if kind not in PIXEL_CHUNKS or (kind == b"PLTE" and not indexed):
            yield kind, bytes(content)


def _tail(data: bytes) -> bytes:
    """What follows the end marker."""
    at, kind = len(SIGNATURE), b""
    while at < len(data) and kind != b"IEND":
        at, kind = at + int.from_bytes(data[at : at + 4]) + 12, data[at + 4 : at + 8]
    return data[at:]
