"""Animated PNG, written a frame at a time, with delays as exact fractions."""

import struct
from collections.abc import Iterator
from fractions import Fraction

from core.base.progress import Progress
from core.codecs.png.chunks import SIGNATURE, chunk
from core.codecs.png.colour import colour_chunks
from core.codecs.png.writing import png_of
from core.exporters.frames.animation_stream import encoded_patches, stream_animation
from core.exporters.output import Output
from core.model.document import Document
from core.model.export_job import ExportJob


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    clip = stream_animation(document, job, progress)
    chunks: list[bytes] = []
    frames = 0
    for area, png, ticks in encoded_patches(clip.shots(), job.scale, png_of):
        delay = Fraction(ticks, clip.time_base.ticks_a_second).as_integer_ratio()
        number = max(0, len(chunks) - 1)  # every chunk is numbered but the first frame's pixels
        # The two zeros: nothing is disposed of, and the patch replaces what it covers, alpha too.
        chunks.append(chunk(b"fcTL", struct.pack(">5I2H2B", number, *area.size, *area.origin, *delay, 0, 0)))
        pixels = b"".join(_image_data(png))
        chunks.append(chunk(b"fdAT", struct.pack(">I", number + 1) + pixels) if frames else chunk(b"IDAT", pixels))
        frames += 1
    header = chunk(b"IHDR", struct.pack(">2I5B", clip.size.w * job.scale, clip.size.h * job.scale, 8, 6, 0, 0, 0))
    control = chunk(b"acTL", struct.pack(">2I", frames, clip.plays))
    content = b"".join([SIGNATURE, header, colour_chunks(document.colour_space), control, *chunks, chunk(b"IEND", b"")])
    return Output({job.output: content}, tuple(clip.notes))


def _image_data(png: bytes) -> Iterator[bytes]:
    at = len(SIGNATURE)
    while at < len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        if kind == b"IDAT":
            yield png[at + 8 : at + 8 + length]
        at += length + 12
