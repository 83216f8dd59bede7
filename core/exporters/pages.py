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
from core.exporters.arrange import Slot, plan_pages
from core.exporters.art import Art, cut_art
from core.exporters.frame_art import FrameArt, common_canvas, cut_frame_art, fingerprint, scaled
from core.exporters.listing import Listing
from core.exporters.options import depths_to_try, layout_of, merges
from core.exporters.packer import round_up
from core.model.document import Document
from core.model.export_job import Depth, ExportJob, ExportLayout

Adjustment = Callable[[list[FrameArt]], list[FrameArt]]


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
    pages: list[Art]
    regions: list[PlacedFrame]  # one for each entry
    listing: Listing  # as it was written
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
    listing: Listing,
    descriptor: DescriptorKind,
    progress: Progress,
    adjust: Adjustment = list,
) -> Atlas:
    """`adjust` may change the pieces before they are packed, so it has no effect on the sheet as it is."""
    indices = Depth.INDEXED in depths_to_try(document, job)
    cut = partial(cut_art, document, job=job, indices=indices, cover=job.with_mask)
    if layout_of(job) is ExportLayout.SHEET:
        return _in_place(document, job, listing, cut, progress)
    pieces = adjust(cut_frame_art(document, listing.entries, job, cut, SubProgress(progress, 0, 2)))
    cell = None if layout_of(job) is ExportLayout.PACKED else common_canvas(pieces)
    if cell and descriptor is DescriptorKind.NONE:  # the whole cell is the frame, so that is what is extruded
        check_size(cell.w, cell.h)
        pieces = [FrameArt(piece.on_canvas(cell), cell, cell, False) for piece in pieces]
    insets = [piece.drawn.within(cell).origin if cell and not piece.blank else ORIGIN for piece in pieces]
    rim = job.extrude
    slots = [
        Slot(content, (cell or piece.drawn).grown(rim).size, row)
        for piece, content, row in zip(pieces, _contents(pieces, insets, job), _rows(listing), strict=True)
    ]
    atlas = Atlas([], [], listing)
    breaks = None if descriptor is DescriptorKind.ONE_FOR_ALL_PAGES else _breaks(listing)
    homes: dict[int, tuple[int, Rect]] = {}
    for number, plan in enumerate(plan_pages(slots, job, breaks, SubProgress(progress, 1, 2))):
        atlas.pages.append(_blank_like(pieces[0].art, plan.size))
        for entry in plan.entries:
            piece, content = pieces[entry], slots[entry].content
            if place := plan.places.pop(content, None):
                rect = Rect(*place, *piece.art.size).moved(*insets[entry]).moved(rim, rim)
                _stamp(atlas.pages[-1], piece.art, rect, rim)
                homes[content] = number, rect
            atlas.regions.append(PlacedFrame(*homes[content], piece.drawn, piece.whole))
    return atlas


def _in_place(
    document: Document, job: ExportJob, listing: Listing, cut: Callable[[Rect], Art], progress: Progress
) -> Atlas:
    """The sheet as it is, which has no flipped copies of its frames and nothing past its edges."""
    sheet = cut(document.sheet.rect)
    upright = [step.but(flip_x=False, flip_y=False) for step in listing.entries]
    regions = []
    for step, piece in zip(upright, cut_frame_art(document, upright, job, cut, progress), strict=True):
        corner = scaled(document.frames[step.frame].rect, job.scale)
        dx, dy = corner.x - piece.whole.x, corner.y - piece.whole.y
        rect = piece.drawn.moved(dx, dy).intersection(scaled(document.sheet.rect, job.scale))
        if rect.empty:
            raise UserError("a frame lies off the sheet, so the sheet as it is cannot hold it; choose another layout")
        regions.append(PlacedFrame(0, rect, rect.moved(-dx, -dy), piece.whole))
    page = sheet.scaled(job.scale)
    if job.power_of_two:
        art, page = page, _blank_like(page, Size(*map(round_up, page.size)))
        _stamp(page, art, Rect(0, 0, *art.size), 0)
    lost = "The sheet as it is has no flipped frames, so flips were left out. Any other layout keeps them."
    return Atlas([page], regions, Listing(upright, listing.tags), () if upright == listing.entries else (lost,))


def _contents(pieces: Sequence[FrameArt], insets: Sequence[Point], job: ExportJob) -> Sequence[int]:
    """A number for each piece; the same for those that are to share a place."""
    if not merges(job):
        return range(len(pieces))
    prints = {key: fingerprint(art) for key, art in {id(piece.art): piece.art for piece in pieces}.items()}
    firsts: dict[tuple[bytes, Point], int] = {}
    return [firsts.setdefault((prints[id(piece.art)], insets[number]), number) for number, piece in enumerate(pieces)]


def _rows(listing: Listing) -> list[int]:
    """The frames of no animation come last, in rows no longer than the longest animation."""
    longest = max((len(tag.span) for tag in listing.tags), default=len(listing.entries))
    used = max((tag.span.stop for tag in listing.tags), default=0)
    rows = [len(listing.tags) + (number - used) // longest for number in range(len(listing.entries))]
    for row, (_, span) in enumerate(listing.tags):
        rows[span.start : span.stop] = [row] * len(span)
    return rows


def _breaks(listing: Listing) -> list[int]:
    """The entries before which a page can end without splitting an animation."""
    inside = {number for tag in listing.tags for number in tag.span[1:]}
    return [number for number in range(1, len(listing.entries) + 1) if number not in inside]


def _blank_like(art: Art, size: Size) -> Art:
    check_size(*size)
    return art.mapped(lambda plane: np.zeros((size.h, size.w, *plane.shape[2:]), np.uint8))


def _stamp(page: Art, art: Art, rect: Rect, rim: int) -> None:
    for target, plane in zip(page.planes, art.planes, strict=True):
        target[rect.slices] = plane
        if rim:
            area = target[rect.grown(rim).slices]
            area[:rim], area[-rim:] = area[rim], area[-rim - 1]
            area[:, :rim], area[:, -rim:] = area[:, rim, None], area[:, -rim - 1, None]
