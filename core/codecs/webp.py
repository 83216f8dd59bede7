"""WebP. Pillow decodes it and packs its pixels. The chunks are ours, as Pillow's animations merge and blend frames."""

import io
import struct
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import IO

import numpy as np
from PIL import Image

from core.base.geometry import Size
from core.base.limits import check_frame_count
from core.base.progress import Progress
from core.codecs import pillow
from core.codecs.binary import Cursor
from core.codecs.records import AnimatedPicture, EncodedFrame, Metadata, StillPicture
from core.imaging.colour_space import ColourSpace, rgb_profile
from core.imaging.pixels import Pixels

_PIXEL_CHUNKS = (b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF")  # the rest is metadata
_FLAGS = {b"ICCP": 0x20, b"EXIF": 0x08, b"XMP ": 0x04}
_ALPHA, _ANIMATED = 0x10, 0x02
_NO_BLENDING = b"\x02"  # nor is the frame disposed of
_RIFF_HEADER_BYTES = 12
_LONGEST_DELAY = 2**24 - 1

_Chunk = tuple[bytes, bytes]  # its kind and its content


def decode(file: IO[bytes], progress: Progress) -> StillPicture | AnimatedPicture:
    data = file.read()
    if not (data[12:16] == b"VP8X" and int.from_bytes(data[20:21]) & _ANIMATED):
        return pillow.decode(io.BytesIO(data), progress)

    def frames() -> Iterator[tuple[Pixels, Fraction]]:
        with pillow.opened(io.BytesIO(data)) as image:
            for number in progress.through(range(length)):
                image.seek(number)  # its duration is known only once it is loaded
                yield np.asarray(image.convert("RGBA")), Fraction(image.info["duration"], 1000)

    with pillow.opened(io.BytesIO(data)) as image:
        if (length := getattr(image, "n_frames", 1)) > 1:
            check_frame_count(length)
            repeat, space = image.info.get("loop", 0), pillow.colour_space_of(image)
            return AnimatedPicture(Size(*image.size), length, frames(), repeat, colour_space=space)
    return pillow.decode(io.BytesIO(data), progress)  # one frame is no animation


def delays(data: bytes) -> list[Fraction]:
    return [Fraction(int.from_bytes(b[12:15], "little"), 1000) for kind, b in _chunks(data) if kind == b"ANMF"]


def encode_still(rgba: Pixels, **effort: int) -> bytes:
    """Lossless, with the colour under clear pixels. `effort` is Pillow's method and quality."""
    return pillow.encode(Image.fromarray(rgba), "WEBP", lossless=True, exact=True, **effort)


def join_frames(frames: Sequence[EncodedFrame], repeat: int, space: ColourSpace | None = None) -> bytes:
    """The stills come from `encode_still`, and their corners lie on even coordinates."""
    pixels = [(b"ANIM", struct.pack("<4xH", repeat))]
    for (x, y, w, h), still, delay in frames:
        fields = _triples(x // 2, y // 2, w - 1, h - 1, min(round(delay * 1000), _LONGEST_DELAY))
        pixels.append((b"ANMF", fields + _NO_BLENDING + still[_RIFF_HEADER_BYTES:]))
    icc, (width, height) = rgb_profile(space.icc if space else b""), frames[0].rect.size
    return _extended_file(_ALPHA | _ANIMATED, _triples(width - 1, height - 1), pixels, [(b"ICCP", icc)] * bool(icc))


def metadata(data: bytes) -> Metadata:
    return [(f"{kind.decode('latin-1').strip()} chunk", b) for kind, b in _chunks(data) if kind not in _PIXEL_CHUNKS]


def copy_metadata(old: bytes, new: bytes) -> bytes:
    """`new` is lossless. An animation keeps its background colour too."""
    kept = [each for each in _chunks(old) if each[0] not in _PIXEL_CHUNKS]
    background = next((content[:4] for kind, content in _chunks(old) if kind == b"ANIM"), None)
    if not kept and background is None:
        return new
    pixels = [(kind, (background or b[:4]) + b[4:] if kind == b"ANIM" else b) for kind, b in _chunks(new)]
    kind, first = pixels[0]
    if kind == b"VP8X":
        return _extended_file(first[0], first[4:], pixels[1:], kept)
    (bits,) = struct.unpack_from("<I", first, 1)  # the sides less one, of 14 bits each, and the alpha flag
    return _extended_file(_ALPHA * (bits >> 28 & 1), _triples(bits & 0x3FFF, bits >> 14 & 0x3FFF), pixels, kept)


def _extended_file(flags: int, sides: bytes, pixels: list[_Chunk], others: list[_Chunk]) -> bytes:
    flags |= sum({_FLAGS.get(kind, 0) for kind, _ in others})
    profile, rest = ([each for each in others if (each[0] == b"ICCP") is first] for first in (True, False))
    ordered = [(b"VP8X", struct.pack("<I", flags) + sides), *profile, *pixels, *rest]
    return _chunk(b"RIFF", b"".join([b"WEBP", *(_chunk(*each) for each in ordered)]))


def _chunks(data: bytes) -> Iterator[_Chunk]:
    cursor = Cursor(data[: 8 + int.from_bytes(data[4:8], "little")], _RIFF_HEADER_BYTES)
    while cursor.left >= 8:
        kind, length = cursor.fields("4sI")
        yield kind, bytes(cursor.take(length))
        cursor.take(min(length % 2, cursor.left))


def _chunk(kind: bytes, content: bytes) -> bytes:
    return struct.pack("<4sI", kind, len(content)) + content + bytes(len(content) % 2)


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
