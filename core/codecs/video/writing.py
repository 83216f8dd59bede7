"""Encodes timed pictures as a video. The same pictures always give the same bytes."""

import math
from collections.abc import Iterable
from fractions import Fraction
from io import BytesIO
from itertools import chain
from typing import NamedTuple

import av
from av.video.reformatter import (
    ChromaLocation,
    ColorPrimaries,
    ColorRange,
    Colorspace,
    ColorTrc,
    Interpolation,
    VideoReformatter,
)

from core.base.errors import UserError
from core.base.geometry import Size
from core.base.limits import check_frame_count
from core.imaging.pixels import Pixels

LARGEST_SIDE = 8192
_THREADS = 2  # fixed, as the bytes depend on it
_NOMINAL_RATE = 30  # each picture has its own duration
_SHORTEST_LOOP = 3  # seconds
_EXACT = Interpolation.AREA | Interpolation.ACCURATE_RND | Interpolation.BITEXACT
_BT709 = 1


class Encoding(NamedTuple):
    container: str
    codec: str
    codec_options: dict[str, str]
    pixel_format: str


# No frame refers to a later one, so that a loop is encoded once and its packets are stored again for each repeat.
MP4 = Encoding("mp4", "libx264", {"crf": "12", "preset": "veryfast", "tune": "animation", "bf": "0"}, "yuv420p")
WEBM = Encoding(
    "webm", "libvpx-vp9", {"crf": "8", "b": "0", "cpu-used": "5", "auto-alt-ref": "0", "lag-in-frames": "0"}, "yuva420p"
)


def encode_video(
    encoding: Encoding, size: Size, pictures: Iterable[tuple[Pixels, int]], ticks_a_second: int, plays: int
) -> bytes:
    """`pictures` are RGBA with even sides, each with its ticks. With `plays` at 0, they repeat for a few seconds."""
    file, tick = BytesIO(), Fraction(1, ticks_a_second)
    options = {"fflags": "+bitexact"}
    try:
        with av.open(file, "w", format=encoding.container, container_options=options) as container:
            stream = container.add_stream(
                encoding.codec, _NOMINAL_RATE, {"flags": "+bitexact", **encoding.codec_options}
            )
            assert isinstance(stream, av.VideoStream)
            _set_up(stream, encoding, size, tick)
            packets, durations = _encoded(stream, pictures, tick)
            plays = plays or math.ceil(_SHORTEST_LOOP / (sum(durations) * tick))
            check_frame_count(plays * len(packets))
            time = 0
            for packet, ticks in chain.from_iterable(zip(packets, durations, strict=True) for _ in range(plays)):
                packet.time_base = tick
                packet.pts, packet.dts, packet.duration = time, time, ticks
                container.mux(packet)
                time += ticks
    except av.FFmpegError as error:
        raise UserError(f"the video cannot be encoded ({error.strerror})") from error
    return file.getvalue()


def _set_up(stream: av.VideoStream, encoding: Encoding, size: Size, tick: Fraction) -> None:
    codec = stream.codec_context
    codec.width, codec.height, codec.pix_fmt = size.w, size.h, encoding.pixel_format
    stream.time_base = codec.time_base = tick
    codec.thread_count = _THREADS
    codec.colorspace, codec.color_range = _BT709, ColorRange.MPEG
    codec.chroma_sample_location = ChromaLocation.CENTER
    codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.IEC61966_2_1


def _encoded(
    stream: av.VideoStream, pictures: Iterable[tuple[Pixels, int]], tick: Fraction
) -> tuple[list["av.Packet[av.VideoStream]"], list[int]]:
    packets, durations, time, reformatter = [], [], 0, VideoReformatter()
    for pixels, ticks in pictures:
        frame = reformatter.reformat(
            av.VideoFrame.from_ndarray(pixels, "rgba"),
            format=stream.codec_context.pix_fmt,
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            interpolation=_EXACT,
        )
        frame.pts, frame.time_base = time, tick
        packets += stream.encode(frame)
        durations.append(ticks)
        time += ticks
    return packets + stream.encode(None), durations
