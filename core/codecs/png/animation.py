"""APNG. Pillow only unpacks the frames: it would blend palette indices, and clear to black or to entry 0."""

import io
import struct
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

import numpy as np
from PIL import Image

from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.limits import check_area, check_frame_count
from core.base.progress import Progress
from core.codecs import pillow
from core.codecs.binary import CUT_SHORT, Cursor
from core.codecs.png.chunks import PngHeader, bare_file, before_pixels, chunk, chunks, image_data, png_file
from core.codecs.png.metadata import colour_chunks
from core.codecs.records import AnimatedPicture, EncodedFrame, StillPicture
from core.imaging.colour_space import ColourSpace
from core.imaging.palettes import Palette, with_clear_entry
from core.imaging.pixels import Pixels

_THEN_CLEAR, _THEN_RESTORE = 1, 2
_FRAME_CONTROL = "5IHHBB"  # number, width, height, x, y, delay as a fraction, disposal, blending
_LARGEST_TERM = 2**16 - 1


class _ApngFrame(NamedTuple):
    rect: Rect
    delay: Fraction
    disposal: int
    blends: bool
    packed: list[memoryview]


def decode(data: bytes, progress: Progress) -> AnimatedPicture:
    header, (patches, colours, repeat) = PngHeader.of(data), _parse(data)
    screen = Rect(0, 0, header.width, header.height)
    check_area(screen.w * screen.h * len(patches))

    def unpacked(patch: _ApngFrame) -> StillPicture:
        still = bare_file(header._replace(width=patch.rect.w, height=patch.rect.h), colours, patch.packed)
        return pillow.decode_pixels(io.BytesIO(still))

    def frames() -> Iterator[tuple[Pixels, Fraction]]:
        canvas = np.full((screen.h, screen.w, *(() if palette else (4,))), clear or 0, np.uint8)
        for patch in progress.through(patches):
            picture, area = unpacked(patch), canvas[patch.rect.slices]
            before = area.copy() if patch.disposal == _THEN_RESTORE else clear or 0
            if palette:
                np.copyto(area, picture.pixels, where=not patch.blends or picture.rgba()[..., 3] > 0)
            elif patch.blends:
                area[:] = np.asarray(Image.alpha_composite(Image.fromarray(area), Image.fromarray(picture.rgba())))
            else:
                area[:] = picture.rgba()
            yield canvas, patch.delay
            if patch.disposal in (_THEN_CLEAR, _THEN_RESTORE):
                area[:] = before

    palette, clear = _shared_palette(unpacked(patches[0]).palette, patches, screen)
    return AnimatedPicture(screen.size, len(patches), frames(), repeat, palette, clear)


def delays(data: bytes) -> list[Fraction]:
    return [patch.delay for patch in _parse(data)[0]]


def join_frames(frames: Sequence[EncodedFrame], repeat: int, space: ColourSpace | None = None) -> bytes:
    """The stills share the first one's colour type and palette."""
    first, numbers = frames[0].still, count()
    parts = [chunk(*each) for each in before_pixels(first).items() if each[0] != b"IHDR"]
    parts += [chunk(b"acTL", struct.pack(">II", len(frames), repeat))]
    for index, (rect, still, delay) in enumerate(frames):
        # The two zeros: nothing is disposed of, and the frame replaces what it covers, alpha too.
        control = struct.pack(">" + _FRAME_CONTROL, next(numbers), *rect.size, *rect.origin, *_ratio(delay), 0, 0)
        kind, number = (b"fdAT", next(numbers).to_bytes(4)) if index else (b"IDAT", b"")
        parts += [chunk(b"fcTL", control), chunk(kind, b"".join([number, *image_data(still)]))]
    return png_file(PngHeader.of(first), colour_chunks(space) if space else b"", *parts)


def _parse(data: bytes) -> tuple[list[_ApngFrame], dict[bytes, bytes], int]:
    """The frames, the chunks that give their colours, and the number of plays. A poster before them is no frame."""
    patches: list[_ApngFrame] = []
    colours: dict[bytes, bytes] = {}
    screen, length, repeat = Rect(0, 0, *PngHeader.of(data)[:2]), 0, 0
    for kind, content in chunks(data):
        if kind == b"acTL":
            length, repeat = Cursor(content).fields("II", ">")
            check_frame_count(length)
        elif kind in (b"PLTE", b"tRNS"):
            colours[kind] = bytes(content)
        elif kind == b"fcTL" and len(patches) < length:
            _, w, h, x, y, delay, per_second, disposal, blend = Cursor(content).fields(_FRAME_CONTROL, ">")
            if (rect := Rect(x, y, w, h)).empty or rect.intersection(screen) != rect:
                raise UserError(f"the file is damaged: frame {len(patches)} lies outside the picture")
            patches.append(_ApngFrame(rect, Fraction(delay, per_second or 100), disposal, bool(blend and patches), []))
        elif kind in (b"IDAT", b"fdAT") and patches:
            patches[-1].packed.append(content[4:] if kind == b"fdAT" else content)
    if not patches or len(patches) < length:
        raise UserError(CUT_SHORT)
    return patches, colours, repeat


def _shared_palette(
    palette: Palette | None, patches: list[_ApngFrame], screen: Rect
) -> tuple[Palette | None, int | None]:
    """The palette and its clear entry, unless blending makes colours that it lacks."""
    if not palette or (any(p.blends for p in patches) and any(0 < colour[3] < 255 for colour in palette)):
        return None, None
    covered = patches[0].rect == screen and not any(patch.disposal for patch in patches[:-1])
    return (palette, 0) if covered and all(colour[3] for colour in palette) else with_clear_entry(palette)


def _ratio(seconds: Fraction) -> tuple[int, int]:
    """The nearest whose terms fit in 16 bits."""
    if seconds <= 1:
        return seconds.limit_denominator(_LARGEST_TERM).as_integer_ratio()
    return (1 / min(seconds, Fraction(_LARGEST_TERM))).limit_denominator(_LARGEST_TERM).as_integer_ratio()[::-1]
