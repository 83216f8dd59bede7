"""Reads a video's pictures by their times, and decodes no more than leads up to them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from itertools import islice
from typing import IO, Any, cast

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from core.base.errors import UserError
from core.base.geometry import Size
from core.base.limits import check_size
from core.base.progress import Progress
from core.codecs.video.containers import open_container
from core.codecs.video.pictures import Orientation, rgba_of
from core.imaging.pixels import Pixels

_DAMAGED = "the video is damaged"
_LOSSLESS = "qtrle", "png", "rawvideo", "ffv1", "utvideo"
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}  # FFmpeg's own decoders leave the alpha out
_ALPHA_NOISE = 6
_WITHOUT_NOISE = np.array([0] * _ALPHA_NOISE + [*range(_ALPHA_NOISE, 256 - _ALPHA_NOISE)] + [255] * _ALPHA_NOISE, "u1")
_ROUNDING = Fraction(1, 1000)  # WebM counts whole milliseconds
_REORDERED = 16  # the most frames that may be stored ahead of an earlier one


@contextmanager
def open_video(open_file: Callable[[], IO[bytes]], progress: Progress) -> Iterator["Video"]:
    """`open_file` is called twice. Any failure of FFmpeg's inside the block becomes a `UserError`."""
    try:
        with ExitStack() as stack:
            main, index = (stack.enter_context(open_container(stack.enter_context(open_file()))) for _ in range(2))
            yield Video(main, index, progress)
    except av.FFmpegError as error:
        raise UserError(f"{_DAMAGED} ({error.strerror})") from error


class Video:
    """Times are in seconds from its first picture. `index` is the same file, for looking ahead without decoding."""

    def __init__(self, main: InputContainer, index: InputContainer, progress: Progress) -> None:
        self._main, self._index, self._progress = main, index, progress
        streams = [each for each in main.streams.video if not each.disposition & Disposition.attached_pic]
        if not streams:
            raise UserError("there are no pictures in this video")
        self._stream = stream = streams[0]
        if not stream.codec_context or not stream.time_base:
            raise UserError("the video is damaged, or its codec is unknown; convert it to H.264 or VP9")
        self._tick = _fraction(stream.time_base)
        self._decoder = stream.codec_context
        check_size(self._decoder.width or 1, self._decoder.height or 1)
        if (first := next(self._decoded(), None)) is None or first.pts is None:
            raise UserError(f"{_DAMAGED} (no picture can be decoded)")
        self._origin, self._stored, self._orientation = first.pts, (first.width, first.height), Orientation.of(first)
        self.size = Size(*self._stored[:: -1 if self._orientation.transposed else 1])
        self.lossy = self._decoder.name not in _LOSSLESS or not (first.format.is_rgb or first.format.has_palette)
        self.noisy_repeats = self.lossy and not self._decoder.codec.intra_only  # a held picture changes a little
        self.rate = _fraction(stream.guessed_rate) if stream.guessed_rate else Fraction(30)  # as stated
        has_alpha = any(key.lower() == "alpha_mode" and value == "1" for key, value in stream.metadata.items())
        self._noisy_alpha = has_alpha and self._decoder.name in _ALPHA_DECODERS
        if self._noisy_alpha:
            name = _ALPHA_DECODERS[self._decoder.name]
            self._decoder = cast("av.VideoCodecContext", av.CodecContext.create(name, "r"))
        self.seconds = self._length()
        if self.seconds <= 0:
            raise UserError(f"{_DAMAGED} (it has no length)")

    def frame_times(self, start: Fraction, end: Fraction, most: int) -> list[Fraction]:
        """`start`, and then when each picture before `end` appears; but no more than `most` times in all."""
        times, past = set[Fraction](), 0
        for packet in self._packets_from(start):
            time = self._time(packet.pts)
            past += time >= end
            if past > _REORDERED or len(times) > most + _REORDERED:
                break
            if start + _ROUNDING < time < end - _ROUNDING:
                times.add(time)
        exact = {time: self._on_rate(time) for time in times}
        regular = self._tick >= _ROUNDING and None not in exact.values()
        return [start, *sorted({exact[time] or time for time in times} if regular else times)][:most]

    def pictures_at(self, times: Sequence[Fraction], slack: Fraction = Fraction(0)) -> Iterator[Pixels]:
        """What shows at each of these rising times. A key frame less than `slack` earlier will do, being quicker."""
        frames: Iterator[av.VideoFrame] = iter(())
        shown = ahead = None
        reformatter = VideoReformatter()
        for number, time in enumerate(times):
            far = ahead is not None and time - self._time(ahead.pts) > 8 / self.rate
            if shown is None or far:
                key = next((self._time(packet.pts) for packet in self._packets_from(time)), Fraction(0))
                if ahead is None or key > self._time(ahead.pts):
                    self._seek(self._main, key)
                    self._decoder.flush_buffers()
                    frames = self._decoded()
                    shown, ahead = next(frames, None), next(frames, None)
                    time = key if time - key < slack else time
            while ahead is not None and self._time(ahead.pts) <= time + _ROUNDING:
                self._progress.report(number, len(times))
                shown, ahead = ahead, next(frames, None)
            if shown is None:
                raise UserError(f"{_DAMAGED} at {float(time):.1f} s")
            self._progress.report(number, len(times))
            pixels = rgba_of(shown, reformatter, *self._stored)
            if self._noisy_alpha:
                pixels[..., 3] = _WITHOUT_NOISE[pixels[..., 3]]
                pixels[pixels[..., 3] == 0] = 0
            yield np.ascontiguousarray(self._orientation.upright(pixels))

    def _decoded(self) -> Iterator[av.VideoFrame]:
        for packet in self._main.demux(self._stream):
            for frame in self._decoder.decode(packet if packet.size else None):
                if frame.is_corrupt:
                    raise UserError(f"{_DAMAGED} (a picture cannot be decoded)")
                yield frame
            if not packet.size:
                return

    def _packets_from(self, time: Fraction) -> Iterator["av.Packet[Any]"]:
        """From a key frame that shows at or before `time`."""
        for earlier in (time, time - 1, Fraction(0)):  # an index may go by when frames are decoded, which is sooner
            self._seek(self._index, earlier)
            stored = self._index.demux(self._index.streams[self._stream.index])
            packets = (packet for packet in stored if packet.size and packet.pts is not None)
            first = list(islice(packets, 1))
            if earlier <= 0 or (first and self._time(first[0].pts) <= time + _ROUNDING):
                yield from first
                yield from packets
                return

    def _seek(self, container: InputContainer, time: Fraction) -> None:
        container.seek(
            self._origin + int(max(time, Fraction(0)) / self._tick), stream=container.streams[self._stream.index]
        )

    def _length(self) -> Fraction:
        if self._stream.duration and self._tick < _ROUNDING:
            return self._stream.duration * self._tick
        end = Fraction(0)  # WebM states only a length that counts the sound too, and a live recording states none
        for packet in self._packets_from(Fraction(self._main.duration or 0, av.time_base)):
            self._progress.report(0, 0)
            end = max(end, self._time(packet.pts) + ((packet.duration or 0) * self._tick or 1 / self.rate))
        return self._on_rate(end) or end

    def _on_rate(self, time: Fraction) -> Fraction | None:
        """The time of a frame at the stated rate, if `time` is that but for rounding."""
        exact = round(time * self.rate) / self.rate
        return exact if abs(exact - time) <= _ROUNDING else None

    def _time(self, stamp: int | None) -> Fraction:
        if stamp is None:
            raise UserError(f"{_DAMAGED} (a picture has no time)")
        return (stamp - self._origin) * self._tick


def _fraction(ratio: "av.AVRational") -> Fraction:
    return Fraction(ratio.numerator, ratio.denominator)
