"""Lossless animated WebP, written a frame at a time."""

import struct

from PIL import Image

from core.base.progress import Progress
from core.codecs.binary import riff_chunk
from core.codecs.colour_spaces import rgb_profile
from core.codecs.images import encoded
from core.exporters.frames.animation_stream import encoded_patches, stream_animation
from core.exporters.output import Output
from core.imaging.pixels import Pixels
from core.model.document import Document
from core.model.export_job import ExportJob

_LARGEST_SIDE = 16_383
_ANIMATED_WITH_ALPHA, _HAS_PROFILE = 0x12, 0x20
_REPLACE = b"\x02"  # a frame is not blended with the one before, nor disposed of
_RIFF_HEADER = 12


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    clip = stream_animation(document, job, progress, _LARGEST_SIDE)
    frames = [
        riff_chunk(b"ANMF", _triples(x // 2, y // 2, w - 1, h - 1, ticks) + _REPLACE + still)
        for (x, y, w, h), still, ticks in encoded_patches(clip.shots(), job.scale, _bitstream, grid=2)
    ]
    size = _triples(clip.size.w * job.scale - 1, clip.size.h * job.scale - 1)
    icc = rgb_profile(document.colour_space.icc)
    header = riff_chunk(b"VP8X", struct.pack("<I", _ANIMATED_WITH_ALPHA | (_HAS_PROFILE if icc else 0)) + size)
    profile = riff_chunk(b"ICCP", icc) if icc else b""
    loop = riff_chunk(b"ANIM", struct.pack("<IH", 0, clip.plays))
    content = riff_chunk(b"RIFF", b"".join([b"WEBP", header, profile, loop, *frames]))
    return Output({job.output: content}, tuple(clip.notes))


def _bitstream(pixels: Pixels) -> bytes:
    """A lossless still is one VP8L chunk, which is just what a frame holds."""
    return encoded(Image.fromarray(pixels), "WEBP", lossless=True, exact=True, method=1, quality=50)[_RIFF_HEADER:]


def _triples(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
