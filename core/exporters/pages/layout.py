"""Frames laid out on pages: the pages' pixels, and where each frame is."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Rect, Size
from core.base.limits import check_size
from core.base.progress import Progress
from core.exporters.frames.alignment import entries_to_align, on_one_canvas, stored_at_one_size
from core.exporters.frames.bitmap import (
    Bitmap,
    FrameBitmap,
    common_canvas,
    cut_bitmap,
    cut_frame_bitmaps,
    fingerprint,
)
from core.exporters.frames.frame_list import FrameList, moving_entries
from core.exporters.job.options import depths_to_try, format_of, layout_of, merges_duplicates
from core.exporters.pages.packer import round_up
from core.exporters.pages.page_plan import Slot, plan_pages
from core.importers.registry import Family, Holds
from core.model.document import Document
from core.model.export_job import Depth, ExportJob, ExportLayout


class PlacedFrame(NamedTuple):
    page: int
    rect: Rect  # on the page
    drawn: Rect  # where that goes, measured from the pivot
    whole: Rect  # and where the untrimmed frame goes

    @property
    def rotated(self) -> bool:
        """Whether it lies on its side on the page. A square never does."""
        return self.rect.size != self.drawn.size

    @property
    def upright(self) -> Rect:
        """Its corner on the page, with the size that it has when it is drawn."""
        return Rect(*self.rect.origin, *self.drawn.size)


class Atlas(NamedTuple):
    pages: list[Bitmap]
    regions: list[PlacedFrame]  # one for each entry
    frame_list: FrameList  # as it is on the pages

    def entries_by_page(self) -> list[list[int]]:
        pages: list[list[int]] = [[] for _ in self.pages]
        for entry, region in enumerate(self.regions):
            pages[region.page].append(entry)
        return pages

    def aligned(self, entries: Collection[int]) -> list[PlacedFrame]:
        """The regions, with these entries' frames widened to one canvas, on which they share a pivot."""
        canvas = Rect.around(self.regions[entry].whole for entry in entries)
        return [region._replace(whole=canvas) if n in entries else region for n, region in enumerate(self.regions)]


def prepare_frames(document: Document, job: ExportJob, frame_list: FrameList, progress: Progress) -> list[FrameBitmap]:
    """The bitmap of each entry, as it is to be stored on a page."""
    cut, one_size = _cutter(document, job), format_of(job).one_stored_size and job.align
    if layout_of(job) is ExportLayout.SHEET:
        check_size(*document.sheet.rect.scaled(job.enlargement).size)
        job = job.but(trim=False) if one_size else job  # it would save nothing, and vary the stored size
        return cut_frame_bitmaps(document, frame_list.unflipped().entries, job, cut, progress)
    sprites = cut_frame_bitmaps(document, frame_list.entries, job, cut, progress)
    if one_size:
        sprites = on_one_canvas(sprites, entries_to_align(document, job, frame_list))
        return stored_at_one_size(sprites, moving_entries(document, frame_list))
    return sprites


def lay_out(
    document: Document, job: ExportJob, frame_list: FrameList, sprites: Sequence[FrameBitmap], progress: Progress
) -> Atlas:
    if layout_of(job) is ExportLayout.SHEET:
        return _in_place(document, job, frame_list.unflipped(), sprites)
    cell = None if layout_of(job) is ExportLayout.PACKED else common_canvas(sprites)
    if cell and format_of(job).family is Family.SHEET:  # the whole cell is the frame, so that is what is extruded
        check_size(cell.w, cell.h)
        sprites = [FrameBitmap(sprite.on_canvas(cell), cell, cell, False) for sprite in sprites]
    insets = [sprite.drawn.within(cell).origin if cell and not sprite.blank else ORIGIN for sprite in sprites]
    extrude = job.extrude
    slots = [
        Slot(content, (cell or sprite.drawn).grown(extrude).size, row)
        for sprite, content, row in zip(sprites, _contents(sprites, insets, job), _rows(frame_list), strict=True)
    ]
    atlas = Atlas([], [], frame_list)
    breaks = None if Holds.PAGES in format_of(job).holds else _breaks(frame_list)
    placed: dict[int, tuple[int, Rect]] = {}
    for number, plan in enumerate(plan_pages(slots, job, breaks, progress)):
        atlas.pages.append(_blank_like(sprites[0].bitmap, plan.size))
        for entry in plan.entries:
            sprite, content = sprites[entry], slots[entry].content
            if place := plan.places.pop(content, None):
                bitmap = sprite.bitmap.turned(format_of(job).turn) if content in plan.turned else sprite.bitmap
                rect = Rect(*place, *bitmap.size).moved(*insets[entry]).moved(extrude, extrude)
                _paste(atlas.pages[-1], bitmap, rect, extrude)
                placed[content] = number, rect
            atlas.regions.append(PlacedFrame(*placed[content], sprite.drawn, sprite.whole))
    return atlas


def _cutter(document: Document, job: ExportJob) -> Callable[[Rect], Bitmap]:
    indices = Depth.INDEXED in depths_to_try(document, job)
    return partial(cut_bitmap, document, job=job, indices=indices, cover=job.with_mask)


def _in_place(document: Document, job: ExportJob, frame_list: FrameList, sprites: Sequence[FrameBitmap]) -> Atlas:
    """The sheet as it is, which has no flipped copies of its frames and nothing past its edges."""
    regions = []
    for step, sprite in zip(frame_list.entries, sprites, strict=True):
        corner = document.frames[step.frame].rect.scaled(job.enlargement)
        dx, dy = corner.x - sprite.whole.x, corner.y - sprite.whole.y
        rect = sprite.drawn.moved(dx, dy).intersection(document.sheet.rect.scaled(job.enlargement))
        if rect.empty:
            raise UserError("a frame lies off the sheet, so the sheet as it is cannot hold it; choose another layout")
        regions.append(PlacedFrame(0, rect, rect.moved(-dx, -dy), sprite.whole))
    page = _cutter(document, job)(document.sheet.rect).scaled(job.enlargement)
    if job.power_of_two:
        bitmap, page = page, _blank_like(page, Size(*map(round_up, page.size)))
        _paste(page, bitmap, Rect(0, 0, *bitmap.size), 0)
    return Atlas([page], regions, frame_list)


def _contents(sprites: Sequence[FrameBitmap], insets: Sequence[Point], job: ExportJob) -> Sequence[int]:
    """A number for each sprite; the same for those that are to share a place."""
    if not merges_duplicates(job):
        return range(len(sprites))
    bitmaps = {id(sprite.bitmap): sprite.bitmap for sprite in sprites}
    digests = {key: fingerprint(bitmap) for key, bitmap in bitmaps.items()}
    firsts: dict[tuple[bytes, Point], int] = {}
    return [firsts.setdefault((digests[id(sprite.bitmap)], insets[n]), n) for n, sprite in enumerate(sprites)]


def _rows(frame_list: FrameList) -> list[int]:
    """The frames of no animation come last, in rows no longer than the longest animation."""
    longest = max((len(tag.span) for tag in frame_list.tags), default=len(frame_list.entries))
    used = max((tag.span.stop for tag in frame_list.tags), default=0)
    rows = [len(frame_list.tags) + (number - used) // longest for number in range(len(frame_list.entries))]
    for row, (_, span) in enumerate(frame_list.tags):
        rows[span.start : span.stop] = [row] * len(span)
    return rows


def _breaks(frame_list: FrameList) -> list[int]:
    """The entries before which a page can end without splitting an animation."""
    inside = {number for tag in frame_list.tags for number in tag.span[1:]}
    return [number for number in range(1, len(frame_list.entries) + 1) if number not in inside]


def _blank_like(bitmap: Bitmap, size: Size) -> Bitmap:
    check_size(*size)
    return replace(bitmap, signature=None).mapped(lambda plane: np.zeros((size.h, size.w, *plane.shape[2:]), np.uint8))


def _paste(page: Bitmap, bitmap: Bitmap, rect: Rect, extrude: int) -> None:
    for target, plane in zip(page.planes, bitmap.planes, strict=True):
        target[rect.slices] = plane
        if extrude:
            area = target[rect.grown(extrude).slices]
            area[:extrude], area[-extrude:] = area[extrude], area[-extrude - 1]
            area[:, :extrude], area[:, -extrude:] = area[:, extrude, None], area[:, -extrude - 1, None]
