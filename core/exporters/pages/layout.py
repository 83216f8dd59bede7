"""A listing laid out on pages: their pixels, and where each entry is."""

from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Rect, Size
from core.base.limits import check_size
from core.base.progress import Progress, SubProgress
from core.exporters.frames.bitmap import Bitmap, cut_bitmap
from core.exporters.frames.frame_bitmaps import FrameBitmap, common_canvas, cut_frame_bitmaps, fingerprint, scaled
from core.exporters.frames.frame_list import FrameList
from core.exporters.job.options import depths_to_try, layout_of, merges_duplicates
from core.exporters.pages.packer import round_up
from core.exporters.pages.page_plan import Slot, plan_pages
from core.model.document import Document
from core.model.export_job import Depth, ExportJob, ExportLayout

Adjustment = Callable[[list[FrameBitmap]], list[FrameBitmap]]


class DescriptorKind(Enum):
    """What tells a game where the frames are."""

    NONE = auto()
    ONE_FOR_ALL_PAGES = auto()
    ONE_A_PAGE = auto()


class PlacedFrame(NamedTuple):
    page: int
    rect: Rect  # on the page
    drawn: Rect  # where that goes, with the actor standing at (0, 0)
    whole: Rect  # and where the untrimmed frame goes


class Atlas(NamedTuple):
    pages: list[Bitmap]
    regions: list[PlacedFrame]  # one for each entry
    frame_list: FrameList  # as it was written
    notes: tuple[str, ...] = ()

    def entries_by_page(self) -> list[list[int]]:
        pages: list[list[int]] = [[] for _ in self.pages]
        for entry, region in enumerate(self.regions):
            pages[region.page].append(entry)
        return pages

    def aligned(self, entries: Collection[int]) -> list[PlacedFrame]:
        """The regions, with these entries' frames widened to one canvas, on which they share a pivot."""
        canvas = Rect.around(self.regions[entry].whole for entry in entries)
        return [region._replace(whole=canvas) if n in entries else region for n, region in enumerate(self.regions)]


def lay_out(
    document: Document,
    job: ExportJob,
    frame_list: FrameList,
    descriptor: DescriptorKind,
    progress: Progress,
    adjust: Adjustment = list,
) -> Atlas:
    """`adjust` may change the pieces before they are packed, so it has no effect on the sheet as it is."""
    indices = Depth.INDEXED in depths_to_try(document, job)
    cut = partial(cut_bitmap, document, job=job, indices=indices, cover=job.with_mask)
    if layout_of(job) is ExportLayout.SHEET:
        return _in_place(document, job, frame_list, cut, progress)
    sprites = adjust(cut_frame_bitmaps(document, frame_list.entries, job, cut, SubProgress(progress, 0, 2)))
    cell = None if layout_of(job) is ExportLayout.PACKED else common_canvas(sprites)
    if cell and descriptor is DescriptorKind.NONE:  # the whole cell is the frame, so that is what is extruded
        check_size(cell.w, cell.h)
        sprites = [FrameBitmap(sprite.on_canvas(cell), cell, cell, False) for sprite in sprites]
    insets = [sprite.drawn.within(cell).origin if cell and not sprite.blank else ORIGIN for sprite in sprites]
    rim = job.extrude
    slots = [
        Slot(content, (cell or sprite.drawn).grown(rim).size, row)
        for sprite, content, row in zip(sprites, _contents(sprites, insets, job), _rows(frame_list), strict=True)
    ]
    atlas = Atlas([], [], frame_list)
    breaks = None if descriptor is DescriptorKind.ONE_FOR_ALL_PAGES else _breaks(frame_list)
    homes: dict[int, tuple[int, Rect]] = {}
    for number, plan in enumerate(plan_pages(slots, job, breaks, SubProgress(progress, 1, 2))):
        atlas.pages.append(_blank_like(sprites[0].bitmap, plan.size))
        for entry in plan.entries:
            sprite, content = sprites[entry], slots[entry].content
            if place := plan.places.pop(content, None):
                rect = Rect(*place, *sprite.bitmap.size).moved(*insets[entry]).moved(rim, rim)
                _stamp(atlas.pages[-1], sprite.bitmap, rect, rim)
                homes[content] = number, rect
            atlas.regions.append(PlacedFrame(*homes[content], sprite.drawn, sprite.whole))
    return atlas


def _in_place(
    document: Document, job: ExportJob, frame_list: FrameList, cut: Callable[[Rect], Bitmap], progress: Progress
) -> Atlas:
    """The sheet as it is, which has no flipped copies of its frames and nothing past its edges."""
    sheet = cut(document.sheet.rect)
    upright = [step.but(flip_x=False, flip_y=False) for step in frame_list.entries]
    regions = []
    for step, sprite in zip(upright, cut_frame_bitmaps(document, upright, job, cut, progress), strict=True):
        corner = scaled(document.frames[step.frame].rect, job.scale)
        dx, dy = corner.x - sprite.whole.x, corner.y - sprite.whole.y
        rect = sprite.drawn.moved(dx, dy).intersection(scaled(document.sheet.rect, job.scale))
        if rect.empty:
            raise UserError("a frame lies off the sheet, so the sheet as it is cannot hold it; choose another layout")
        regions.append(PlacedFrame(0, rect, rect.moved(-dx, -dy), sprite.whole))
    page = sheet.scaled(job.scale)
    if job.power_of_two:
        bitmap, page = page, _blank_like(page, Size(*map(round_up, page.size)))
        _stamp(page, bitmap, Rect(0, 0, *bitmap.size), 0)
    lost = "The sheet as it is has no flipped frames, so flips were left out. Any other layout keeps them."
    return Atlas([page], regions, FrameList(upright, frame_list.tags), () if upright == frame_list.entries else (lost,))


def _contents(sprites: Sequence[FrameBitmap], insets: Sequence[Point], job: ExportJob) -> Sequence[int]:
    """A number for each piece; the same for those that are to share a place."""
    if not merges_duplicates(job):
        return range(len(sprites))
    prints = {
        key: fingerprint(bitmap) for key, bitmap in {id(sprite.bitmap): sprite.bitmap for sprite in sprites}.items()
    }
    firsts: dict[tuple[bytes, Point], int] = {}
    return [
        firsts.setdefault((prints[id(sprite.bitmap)], insets[number]), number) for number, sprite in enumerate(sprites)
    ]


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
    return bitmap.mapped(lambda plane: np.zeros((size.h, size.w, *plane.shape[2:]), np.uint8))


def _stamp(page: Bitmap, bitmap: Bitmap, rect: Rect, rim: int) -> None:
    for target, plane in zip(page.planes, bitmap.planes, strict=True):
        target[rect.slices] = plane
        if rim:
            area = target[rect.grown(rim).slices]
            area[:rim], area[-rim:] = area[rim], area[-rim - 1]
            area[:, :rim], area[:, -rim:] = area[:, rim, None], area[:, -rim - 1, None]
