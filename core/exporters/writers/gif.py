"""Animated GIF: chooses its palettes, and the area that each frame must redraw."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from core.base.geometry import Rect, Size
from core.base.parallel import in_parallel
from core.base.progress import Progress, SubProgress
from core.codecs.gif import blocks
from core.exporters.colours.animation_palette import AnimationPalette, animation_palette, with_distinct_entries
from core.exporters.colours.reduction import picture_in_palette
from core.exporters.frames.animation_stream import AnimationStream, TimedPicture, changed_area, stream_animation
from core.exporters.output import Output
from core.imaging.colour_space import rgb_profile
from core.imaging.pixels import (
    ALPHA_BITS,
    COLOUR_BITS,
    Pixels,
    Words,
    as_rgba,
    distinct_colours,
    enlarged,
    ink_bounds,
    word_of,
)
from core.imaging.quantising import Histogram, in_palette, reduced_palette
from core.model.document import Document
from core.model.export_job import ExportJob

_MOST_COLOURS = 255  # entry 0 is clear
_SOLID = np.uint32(0x80000000)
_REDUCED_NOTE = "GIF holds 255 colours a frame, so some were changed. APNG and WebP keep them all."
_SOFT_NOTE = "GIF has no partial transparency: soft pixels became solid or clear. APNG keeps them."


class _IndexedFrame(NamedTuple):
    area: Rect
    ways: list[Pixels]  # its indices. Pixels that stay may be left clear or drawn again, and either can pack smaller
    palette: Words | None  # its own, if the file's is full
    disposal: int
    ticks: int


def write(document: Document, job: ExportJob, progress: Progress) -> Output:
    own, notes, palette = None, list[str](), None
    if job.colours or job.dither:
        palette, progress = _reduced_palette(document, job, SubProgress(progress, 0, 2)), SubProgress(progress, 1, 2)
    if document.sheet.palette and not job.stage_seconds and palette is None:
        document, own = _own_palette(document, job, SubProgress(progress, 0, 2))
        progress = SubProgress(progress, 1, 2)
        notes += [] if own else ["These colours do not fit in the sheet's palette, so the GIF has one of its own."]
    clip, indexer = _solid_stream(document, job, progress), _FrameIndexer(own)
    if palette is not None:
        notes += [] if job.colours else [_REDUCED_NOTE]
        clip.pictures = ((picture_in_palette(each, palette, job.dither), time) for each, time in clip.pictures)
    frames = indexer.frames(clip.timed_pictures())
    packed = list(in_parallel(lambda frame: _compressed(frame, job.enlargement, indexer.clear), frames))
    size, table = Size(clip.size.w * job.enlargement, clip.size.h * job.enlargement), _colour_table(indexer.palette)
    profile = blocks.profile_block(rgb_profile(document.colour_space.icc))
    content = blocks.encode(blocks.GifFile(size, table, packed, clip.plays, [profile], background=indexer.clear or 0))
    return Output({job.output: content}, (*clip.notes, *indexer.notes, *notes))


def _solid_stream(document: Document, job: ExportJob, progress: Progress) -> AnimationStream:
    """Its pixels are solid or zero."""
    clip = stream_animation(document, job, progress)

    def solid(picture: Words) -> Words:
        result = (picture | ALPHA_BITS) * (picture >= _SOLID)
        if _SOFT_NOTE not in clip.notes and not np.array_equal(result, picture):
            clip.notes.append(_SOFT_NOTE)
        return result

    clip.pictures = ((solid(picture), time) for picture, time in clip.pictures)
    return clip


def _reduced_palette(document: Document, job: ExportJob, progress: Progress) -> Words | None:
    """One for all the pictures. None if they have few enough colours as they are."""
    histogram = Histogram.of(picture for picture, _ in _solid_stream(document, job, progress).pictures)
    most = job.colours or _MOST_COLOURS
    return reduced_palette(histogram, most) if len(histogram.colours) > most else None


def _own_palette(document: Document, job: ExportJob, progress: Progress) -> tuple[Document, AnimationPalette | None]:
    """The document to draw from, and the sheet's palette for its pictures if they fit in it."""

    def palette_of(drawn_from: Document) -> AnimationPalette | None:
        pictures = (picture for picture, _ in _solid_stream(drawn_from, job, progress).pictures)
        return animation_palette(document, drawn_from, pictures)

    distinct = with_distinct_entries(document, job.background)
    if distinct.sheet.palette != document.sheet.palette:
        palette = palette_of(distinct)
        if palette and palette.added <= {int(word_of(job.background)) if job.background else None}:  # nothing blended
            return distinct, palette
    return document, palette_of(document)


class _FrameIndexer:
    """Turns pictures into indexed rectangles of what changes. Given no palette, it gathers one as it goes."""

    def __init__(self, given: AnimationPalette | None) -> None:
        self.palette: Words = given.colours if given else np.zeros(1, np.uint32)
        self.clear = given.clear if given else 0
        self.notes: dict[str, None] = {}
        self._given = given
        self._shared = np.zeros(2**24, np.uint8)  # colour -> entry; only the pages touched take memory
        self._own, self._own_colours = np.zeros(2**24, np.uint8), np.zeros(0, np.uint32)  # of the latest frame with any
        if given:
            self._shared[list(given.entries)] = list(given.entries.values())

    def frames(self, pictures: Iterator[TimedPicture]) -> Iterator[_IndexedFrame]:
        first = next(pictures)
        screen: Words | None = None
        for (picture, ticks), (following, _) in pairwise(chain([first], pictures, [first])):
            area = changed_area(screen, picture)
            # A frame can only add pixels, so the one before it must clear any that are to go.
            vanishing = ink_bounds((following == 0) & (picture != 0))
            area = Rect.around([area, vanishing])
            change = shown = picture[area.slices]
            if screen is not None and self.clear is not None:
                change = shown * (shown != screen[area.slices])
            indices, palette = self._indexed(change)
            ways = [indices]
            if (stays := change != shown).any():
                again = self._looked_up(shown, self._shared if palette is None else self._own)
                ways.append(np.where(stays, again, indices))
            yield _IndexedFrame(area, ways, palette, blocks.KEEP if vanishing.empty else blocks.THEN_CLEAR, ticks)
            screen = picture
            if not vanishing.empty:
                screen = picture.copy()
                screen[area.slices] = 0

    def _looked_up(self, picture: Words, entries: Pixels) -> Pixels:
        """A colour that a gathered palette lacks is clear."""
        return np.where(picture != 0, entries.take(picture & COLOUR_BITS), np.uint8(self.clear or 0))

    def _indexed(self, change: Words) -> tuple[Pixels, Words | None]:
        indices = self._looked_up(change, self._shared)
        if self._given:
            return indices, None
        drawn, colours = change != 0, change & COLOUR_BITS
        new = distinct_colours(colours[drawn & (indices == 0)])
        if not len(new):
            return indices, None
        if len(self.palette) - 1 + len(new) <= _MOST_COLOURS:
            self._shared[new] = np.arange(len(new)) + len(self.palette)
            self.palette = np.concatenate([self.palette, new])
            return self._looked_up(change, self._shared), None
        own = distinct_colours(colours[drawn])
        if len(own) > _MOST_COLOURS:
            self.notes[_REDUCED_NOTE] = None
            palette = reduced_palette(Histogram.of([change]), _MOST_COLOURS)
            colours, own = in_palette(change, palette) & COLOUR_BITS, palette & COLOUR_BITS
        self._own[self._own_colours], self._own_colours = 0, own
        self._own[own] = np.arange(len(own)) + 1
        return self._own.take(colours) * drawn, np.insert(own, 0, 0)


def _compressed(frame: _IndexedFrame, scale: int, clear: int | None) -> blocks.GifFrame:
    packed = min(
        (blocks.pack(enlarged(way, scale), max(2, int(way.max()).bit_length())) for way in frame.ways), key=len
    )
    area, table = Rect(*(value * scale for value in frame.area)), _colour_table(frame.palette)
    return blocks.GifFrame(area, packed, table, clear, frame.disposal, frame.ticks)


def _colour_table(palette: Words | None) -> bytes:
    return b"" if palette is None else as_rgba(palette)[:, :3].tobytes()
