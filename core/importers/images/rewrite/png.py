"""A PNG's ancillary chunks, and its samples of 16 bits."""

import zlib
from collections.abc import Iterator
from fractions import Fraction
from itertools import takewhile

from core.codecs.binary import Cursor
from core.codecs.png import chunks as png
from core.importers.images.rewrite.deep import Samples, read_samples

_OF_PIXELS = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT")
# Still true of edited pixels, though not marked safe to copy. The format forbids copying other such chunks.
_STILL_TRUE = (b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"mDCV", b"cLLI", b"sBIT", b"bKGD", b"sPLT", b"tIME")
_STILL_TRUE_EXTENSIONS = (b"sCAL", b"pCAL", b"sTER")
_NAMES = {b"hIST": "palette histogram", b"PLTE": "suggested palette", b"bKGD": "background colour"}
_END = png.chunk(b"IEND")


def items(data: bytes) -> list[tuple[str, object]]:
    found: list[tuple[str, object]] = [
        (_NAMES.get(kind, f"{kind.decode('latin-1')} chunk"), content) for kind, content in _ancillary(data)
    ]
    return found + [("data after the picture", _tail(data))] * bool(_tail(data))


def carry(old: bytes, new: bytes) -> bytes:
    true = (*_STILL_TRUE, *_STILL_TRUE_EXTENSIONS, b"PLTE")
    kept = [(kind, content) for kind, content in _ancillary(old) if kind in true or kind[3:].islower()]
    # EXIF after the pixels does not turn them, so it stays there.
    before = {kind for kind, _ in takewhile(lambda chunk: chunk[0] != b"IDAT", png.chunks(old))}
    last = [each for each in kept if each[0] == b"eXIf" and b"eXIf" not in before]
    header, *pixels = ((kind, bytes(content)) for kind, content in png.chunks(new) if kind in _OF_PIXELS)
    # Colour chunks must come before the palette, and the background after it.
    early = [each for each in kept if each[0] not in (b"PLTE", b"bKGD") and each not in last]
    palette = [each for each in (*kept, *pixels) if each[0] == b"PLTE"]
    late = [each for each in kept if each[0] == b"bKGD"]
    ordered = [header, *early, *palette, *late, *(each for each in pixels if each[0] != b"PLTE"), *last]
    return b"".join([png.SIGNATURE, *(png.chunk(*each) for each in ordered), _END, _tail(old)])


def samples(data: bytes) -> Samples:
    """Of a 16-bit file. Pillow is not shown the metadata, some of which it would refuse."""
    pixels = (png.chunk(*each) for each in png.chunks(data) if each[0] in (b"IHDR", b"IDAT"))
    found = read_samples(b"".join([png.SIGNATURE, *pixels, _END]))
    assert found is not None
    return found


def delays(data: bytes) -> list[Fraction]:
    """Of each frame, in seconds."""
    pairs = (Cursor(content).fields("20xHH", ">") for kind, content in png.chunks(data) if kind == b"fcTL")
    return [Fraction(delay, per_second or 100) for delay, per_second in pairs]


def with_samples(data: bytes, levels: Samples) -> bytes:
    """A 16-bit file of the same size that is not interlaced, with other pixels."""
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in levels)
    others = (png.chunk(kind, content) for kind, content in png.chunks(data) if kind != b"IDAT")
    return b"".join([png.SIGNATURE, *others, png.chunk(b"IDAT", zlib.compress(rows)), _END])


def _ancillary(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    indexed = png.Header.of(data).kind == png.INDEXED
    for kind, content in png.chunks(data):
        if kind not in _OF_PIXELS or (kind == b"PLTE" and not indexed):
            yield kind, bytes(content)


def _tail(data: bytes) -> bytes:
    at, kind = len(png.SIGNATURE), b""
    while at < len(data) and kind != b"IEND":
        at, kind = at + int.from_bytes(data[at : at + 4]) + len(_END), data[at + 4 : at + 8]
    return data[at:]
