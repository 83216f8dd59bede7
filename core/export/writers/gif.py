"""GIF. Pillow only compresses the pixels: its own writer rounds delays down, guesses palettes and leaves trails."""

import struct
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image

from core.base.geometry import Rect
from core.base.parallel import in_parallel
from core.base.pixels import ALPHA_BITS, COLOUR_BITS, Pixels, Words, as_rgba, distinct_colours, enlarged, ink_bounds
from core.base.progress import Progress
from core.export.clip import Clock, Shot, changed_area, clip_of
from core.export.output import Output
from core.model.document import Document
from core.model.export_job import ExportJob

_CLOCK = Clock("GIF", 100, 2, 65_535)
_KEEP, _CLEAR = 1, 2  # what becomes of a frame's area before the next is drawn
_MOST_COLOURS = 255  # entry 0 is clear
_SOLID = np.uint32(0x80000000)


class _Frame(NamedTuple):
    area: Rect
    indices: Pixels
    palette: Words | None  # its own, if the file's is full
    disposal: int
    ticks: int


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    clip = clip_of(document, job, progress)
    encoder = _Encoder()
    frames = list(in_parallel(lambda frame: _compressed(frame, job.scale), encoder.frames(clip.shots(_CLOCK))))
    bits, table = _colour_table(encoder.palette)
    size = struct.pack("<HHBBB", clip.size.w * job.scale, clip.size.h * job.scale, 0xF0 | bits - 1, 0, 0)
    # The count is of plays after the first, and zero is for ever, so a single play has no count.
    loop = b"" if clip.plays == 1 else b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<HB", max(0, clip.plays - 1), 0)
    return Output({job.output: b"".join([b"GIF89a", size, table, loop, *frames, b";"])}, (*clip.notes, *encoder.notes))


class _Encoder:
    """Turns pictures into the patches that change one into the next, and gathers the file's palette as it goes."""

    def __init__(self) -> None:
        self.palette: Words = np.zeros(0, np.uint32)
        self.notes: dict[str, None] = {}
        self._shared = np.zeros(2**24, np.uint8)  # colour -> entry; only the pages touched take memory
        self._own = np.zeros(2**24, np.uint8)

    def frames(self, shots: Iterator[Shot]) -> Iterator[_Frame]:
        first = self._one_bit(next(shots))
        screen: Words | None = None
        for (picture, ticks), (following, _) in pairwise(chain([first], map(self._one_bit, shots), [first])):
            area = changed_area(screen, picture)
            # A frame can only add pixels, so the one before it must clear any that are to go.
            vanishing = ink_bounds((following == 0) & (picture != 0))
            area = Rect.around([area, vanishing])
            patch = picture[area.slices]
            if screen is not None:
                patch = patch * (patch != screen[area.slices])
            yield _Frame(area, *self._indexed(patch), _KEEP if vanishing.empty else _CLEAR, ticks)
            screen = picture
            if not vanishing.empty:
                screen = picture.copy()
                screen[area.slices] = 0

    def _one_bit(self, shot: Shot) -> Shot:
        picture = (shot.picture | ALPHA_BITS) * (shot.picture >= _SOLID)
        if not np.array_equal(picture, shot.picture):
            self.notes["GIF has no partial transparency: soft pixels became solid or clear. APNG keeps them."] = None
        return Shot(picture, shot.ticks)

    def _indexed(self, patch: Words) -> tuple[Pixels, Words | None]:
        drawn, colours = patch != 0, patch & COLOUR_BITS
        indices = self._shared.take(colours) * drawn
        new = distinct_colours(colours[drawn & (indices == 0)])
        if not len(new):
            return indices, None
        if len(self.palette) + len(new) <= _MOST_COLOURS:
            self._shared[new] = np.arange(len(new)) + len(self.palette) + 1
            self.palette = np.concatenate([self.palette, new])
            return self._shared.take(colours) * drawn, None
        own = distinct_colours(colours[drawn])
        if len(own) <= _MOST_COLOURS:
            self._own[own] = np.arange(len(own)) + 1
            return self._own.take(colours) * drawn, own
        self.notes["GIF holds 255 colours a frame, so some were changed. APNG and WebP keep them all."] = None
        reduced = Image.fromarray(as_rgba(colours[drawn])[None, :, :3]).quantize(_MOST_COLOURS)
        indices[drawn] = np.asarray(reduced)[0] + 1
        return indices, np.array(reduced.getpalette("RGBA"), np.uint8).view(np.uint32)[:_MOST_COLOURS]


def _compressed(frame: _Frame, scale: int) -> bytes:
    control = struct.pack("<3sBHBB", b"!\xf9\x04", frame.disposal << 2 | 1, frame.ticks, 0, 0)
    flags, table = 0, b""
    if frame.palette is not None:
        bits, table = _colour_table(frame.palette)
        flags = 0x80 | bits - 1
    descriptor = struct.pack("<cHHHHB", b",", *(value * scale for value in frame.area), flags)
    code_size = max(2, int(frame.indices.max()).bit_length())
    pixels = Image.fromarray(enlarged(frame.indices, scale)).tobytes("gif", "L", code_size)
    return b"".join([control, descriptor, table, bytes([code_size]), pixels, b"\0"])


def _colour_table(palette: Words) -> tuple[int, bytes]:
    bits = max(2, len(palette).bit_length())
    return bits, (b"\0\0\0" + as_rgba(palette)[:, :3].tobytes()).ljust(3 << bits, b"\0")
