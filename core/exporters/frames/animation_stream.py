"""An animation, or a recording of the stage, as a stream of whole pictures in its format's time base."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect, Size
from core.base.limits import MAX_SIDE, check_frame_count, check_size
from core.base.parallel import in_parallel
from core.base.progress import Progress
from core.codecs.records import EncodedFrame
from core.compositor.blending import source_over
from core.compositor.blit_modes import GHOST_GROUND, prepare, with_ghosts_on
from core.compositor.cutout import cut_out
from core.exporters.frames.shared_layout import versions_of
from core.exporters.job.options import format_of
from core.exporters.job.selection import animations_to_play, as_cycles, played_steps
from core.imaging.area_average import area_average, exact_factor
from core.imaging.pixels import Pixels, Words, as_rgba, as_words, enlarged, ink_bounds, word_of
from core.importers.registry import Format, TimeBase
from core.model.animation import Animation, Step
from core.model.blit import Blit
from core.model.document import Document
from core.model.export_job import ExportJob

_MOST_PLAYS = 65_535
_CACHED_PIXELS = 2**24
_HELD_BACK = 4  # enough pictures to pay back what the last one overruns
_RAW_NOTE = "The preview is set to Raw, so any ghosting is exported too: on grey, where there is no background."


class TimedPicture(NamedTuple):
    picture: Words  # unscaled, and zero wherever it is clear
    ticks: int


@dataclass
class AnimationStream:
    format: Format
    size: Size  # unscaled
    length: int  # about how many pictures there are
    plays: int  # 0 is for ever
    pictures: Iterator[tuple[Words, Fraction]]
    notes: list[str]  # complete once the pictures have been read

    @property
    def time_base(self) -> TimeBase:
        assert self.format.time_base
        return self.format.time_base

    def timed_pictures(self) -> Iterator[TimedPicture]:
        """The pictures, timed in ticks. Each ends on the tick nearest to its true end, so rounding never adds up."""
        for picture, ticks in self._rounded(self.time_base):
            parts = -(-ticks // self.time_base.longest)
            check_frame_count(parts)
            yield from (TimedPicture(picture, (ticks + part) // parts) for part in range(parts))

    def _rounded(self, clock: TimeBase) -> Iterator[TimedPicture]:
        held: list[TimedPicture] = []
        time, given, dropped, total = Fraction(0), 0, 0, 0
        for picture, duration, is_last in _without_repeats(self.pictures):
            time, total = time + duration, total + 1
            due = round(time * clock.ticks_a_second) - given
            if 2 * due < clock.shortest and not is_last:  # the last stays on screen when the animation ends
                dropped += 1
                continue
            held.append(TimedPicture(picture, max(due, clock.shortest)))
            given += held[-1].ticks
            if len(held) > _HELD_BACK:
                yield held.pop(0)
        overrun = given - round(time * clock.ticks_a_second)
        while overrun > 0 and len(held) > 1:
            picture, ticks = held.pop(-2)
            if ticks - overrun >= clock.shortest:
                held.insert(-1, TimedPicture(picture, ticks - overrun))
            else:
                dropped += 1
                held[-1] = TimedPicture(held[-1].picture, held[-1].ticks + max(0, ticks - overrun))
            overrun -= ticks
        yield from held
        if dropped:
            least = clock.shortest * 1000 // clock.ticks_a_second
            verb = "Players skip" if self.format.video else "Browsers slow down"
            cause = f"{verb} {self.format.image_type} frames shorter than {least} ms"
            self.notes.append(f"{cause}, so {dropped} of {total} were dropped to keep time.")


def stream_animation(
    document: Document, job: ExportJob, progress: Progress, largest_side: int = MAX_SIDE
) -> AnimationStream:
    clip = _stage_clip(document, job, progress) if job.stage_seconds else _animation_clip(document, job, progress)
    if not job.is_whole_scale:
        clip = _rescaled(clip, exact_factor(job.scale), opaque=job.background is not None)
    width, height = clip.size.w * job.enlargement, clip.size.h * job.enlargement
    check_size(width, height)
    if max(width, height) > largest_side:
        raise UserError(f"{width}x{height} is past this format's limit of {largest_side:,} pixels a side")
    return clip


def _rescaled(clip: AnimationStream, factor: Fraction, opaque: bool) -> AnimationStream:
    """A picture with a background loses its last part of a pixel, which would be half clear."""
    size = Size(*(max(1, (math.floor if opaque else math.ceil)(side * factor)) for side in clip.size))
    pictures = ((as_words(area_average(as_rgba(each), float(factor), size)), time) for each, time in clip.pictures)
    return replace(clip, size=size, pictures=pictures)


def changed_area(before: Words | None, after: Words) -> Rect:
    """The rectangle round the pixels that differ. Never empty, as every frame of a file has at least a pixel."""
    if before is None:
        return Rect(0, 0, after.shape[1], after.shape[0])
    area = ink_bounds(before != after)
    return Rect(0, 0, 1, 1) if area.empty else area


def _stage_clip(document: Document, job: ExportJob, progress: Progress) -> AnimationStream:
    from core.stage.recording import record_stage  # loads the compositor's kernels

    seconds, stage = Fraction(str(job.stage_seconds)), document.stage
    if stage.blit.is_raw_mask:  # on a clear stage its ghosts would be lost
        behind = stage.background.but(colour=stage.background.colour or job.background or GHOST_GROUND)
        document = document.but(stage=stage.but(background=behind))

    def pictures() -> Iterator[tuple[Words, Fraction]]:
        time = Fraction(0)
        for pixels, duration in record_stage(document, seconds):
            progress.report(float(time), float(seconds))
            time += duration
            yield _finished(pixels, job), duration

    notes = [_RAW_NOTE] if stage.blit.is_raw_mask else []
    return AnimationStream(format_of(job), stage.size, math.ceil(seconds * stage.tick_rate), 0, pictures(), notes)


def _animation_clip(document: Document, job: ExportJob, progress: Progress) -> AnimationStream:
    animations = [as_cycles(animation) for animation in animations_to_play(document, job)]
    steps = _steps(animations)
    blit = Blit(job.mode) if job.mode else document.stage.blit

    def sprite(step: Step, version: Document = document) -> tuple[Pixels, Rect]:
        frame = document.frames[step.frame]
        cutout = cut_out(version, frame.rect).flipped(step.flip_x, step.flip_y)
        return with_ghosts_on(prepare(cutout, blit), job.background or GHOST_GROUND), step.place(frame)

    canvas = Rect.around(map(document.bounds_of, animations))
    if job.trim:
        documents = versions.documents if (versions := versions_of(job)) else [document]
        sprites = (sprite(step, version) for version in documents for step in set(steps))
        ink = Rect.around(ink_bounds(pixels[..., 3] > 0).moved(*at.origin) for pixels, at in sprites)
        canvas = canvas if ink.empty else ink

    @lru_cache(max(1, _CACHED_PIXELS // (canvas.w * canvas.h)))
    def picture(step: Step) -> Words:
        pixels, place = sprite(step)
        if place != canvas:
            part, whole = place.intersection(canvas), np.zeros((canvas.h, canvas.w, 4), np.uint8)
            if not part.empty:
                whole[part.within(canvas).slices] = pixels[part.within(place).slices]
            pixels = whole
        return _finished(pixels, job)

    def pictures() -> Iterator[tuple[Words, Fraction]]:
        for step in progress.through(steps):
            yield picture(step), step.duration

    plays = animations[0].repeat if len(animations) == 1 else 0
    notes = [_RAW_NOTE] if blit.is_raw_mask else []
    return AnimationStream(format_of(job), canvas.size, len(steps), plays * (plays <= _MOST_PLAYS), pictures(), notes)


def _steps(animations: Sequence[Animation]) -> list[Step]:
    """A file has one repeat count, so among several animations each one's repeats are written out."""
    if len(animations) == 1:
        return played_steps(animations[0])
    cycles = [(played_steps(animation), max(1, animation.repeat)) for animation in animations]
    check_frame_count(sum(len(steps) * (count - 1) for steps, count in cycles))
    return [step for steps, count in cycles for step in steps * count]


def _finished(pixels: Pixels, job: ExportJob) -> Words:
    if job.background:
        ground = np.full(pixels.shape[:2], word_of((*job.background, 255)))
        pixels = source_over(as_rgba(ground), pixels)
    words = as_words(pixels)
    return words * (words >= 1 << 24)


def _without_repeats(pictures: Iterable[tuple[Words, Fraction]]) -> Iterator[tuple[Words, Fraction, bool]]:
    """Equal neighbours become one longer picture. The flag marks the last."""
    shown, length = None, Fraction(0)
    for picture, duration in pictures:
        if shown is not None and not np.array_equal(picture, shown):
            yield shown, length, False
            length = Fraction(0)
        shown, length = picture, length + duration
    if shown is not None:
        yield shown, length, True


def encoded_frames(
    clip: AnimationStream, scale: int, encode: Callable[[Pixels], bytes], grid: int = 1
) -> list[EncodedFrame]:
    """The area that changes in each picture, scaled and encoded. Its corner lies on a multiple of `grid`."""

    def areas() -> Iterator[tuple[Rect, TimedPicture]]:
        before = None
        for timed in clip.timed_pictures():
            x, y, w, h = changed_area(before, timed.picture)
            yield Rect(x - x % grid, y - y % grid, w + x % grid, h + y % grid), timed
            before = timed.picture

    def finish(change: tuple[Rect, TimedPicture]) -> EncodedFrame:
        area, (picture, ticks) = change
        still, delay = (
            encode(enlarged(as_rgba(picture[area.slices]), scale)),
            Fraction(ticks, clip.time_base.ticks_a_second),
        )
        return EncodedFrame(area.scaled(scale), still, delay)

    return list(in_parallel(finish, areas()))
