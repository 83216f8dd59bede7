"""A cel's art as a whole: the part in its frame, and the overflow that lies outside it."""

from collections.abc import Iterable

import numpy as np

from core.base.geometry import Point, Rect
from core.base.limits import check_size
from core.commands.cel_links import linked_frames, without_broken_links
from core.commands.pixels import cut_layer, ink_area, show_pixels, with_layer
from core.imaging.region import Region, RegionPixels
from core.model.animation import Frame
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.layer import PLAIN_CEL, Overflow


def cel_art(document: Document, layer: int, frame: Frame) -> RegionPixels:
    """Every pixel of a cel that shows or would show, measured from its frame's top-left corner."""
    own, rect = document.sheet.layers[layer], ink_area(document, layer, frame.rect)
    ink = np.zeros((rect.h, rect.w), bool) if rect.empty else cut_layer(document, layer, rect).ink
    inside = RegionPixels(Region(rect.within(frame.rect), ink), own.plane.read(rect)).trimmed()
    overflow = own.cel(frame.id).overflow
    return RegionPixels.stacked([overflow.art, inside]) if overflow else inside


def overflow_of(document: Document, frame: Frame, parts: Iterable[RegionPixels]) -> Overflow | None:
    """What of this art, measured from the frame's corner, has no place on the sheet within the frame."""
    inside = Region.of(frame.rect.intersection(document.sheet.rect).within(frame.rect))
    outside = [rest for part in parts if not (rest := part.without(inside).trimmed()).region.empty]
    return _joined(outside)


def set_overflow(document: Document, layer: int, frame: int, overflow: Overflow | None) -> Document:
    """For this cel and those linked to it."""
    own = document.sheet.layers[layer]
    if own.cel(frame).overflow is overflow:
        return document
    changed = {id: own.cel(id).but(overflow=overflow) for id in linked_frames(document, layer, frame)}
    return with_layer(document, layer, own.with_cels(changed))


def add_overflow(document: Document, layer: int, frame: Frame, art: RegionPixels) -> Document:
    """Keep with a cel what `art`, which is placed on the sheet, has outside the frame."""
    if (added := overflow_of(document, frame, [art.moved(-frame.rect.x, -frame.rect.y)])) is None:
        return document
    old = document.sheet.layers[layer].cel(frame.id).overflow
    return set_overflow(document, layer, frame.id, _joined([old.art, added.art]) if old else added)


def refit_cels(before: Document, after: Document) -> Document:
    """Call after a command that changes frames' rectangles or removes frames, and leaves the pixels where they are.

    Each cel record follows its place on the sheet. Overflow that a frame now covers comes back into it.
    """
    recorded = [number for number, layer in enumerate(after.sheet.layers) if layer.cels]
    if not recorded or _rects(before) == _rects(after):
        return after
    parents = {frame.id: parent for frame in after.frames.values() if (parent := _counterpart(frame, before))}
    heirs = {frame.id: heir for frame in before.frames.values() if (heir := _counterpart(frame, after))}
    for number in recorded:
        old = after.sheet.layers[number]
        cels = {
            id: cel if parent.rect == after.frames[id].rect else cel.but(link=0, overflow=None)
            for id, parent in parents.items()
            if (cel := old.cel(parent.id)) is not PLAIN_CEL
        }
        after = with_layer(after, number, old.but(cels={}).with_cels(cels))
    after = without_broken_links(after)
    for number in recorded:
        for id, overflow in before.sheet.layers[number].overflows.items():
            if id in heirs and heirs[id].rect != before.frames[id].rect:
                after = _take_in(after, number, heirs[id], overflow.art.moved(*before.frames[id].rect.origin))
    return after


def _take_in(document: Document, layer: int, frame: Frame, art: RegionPixels) -> Document:
    """Art that falls on a blank part of the frame that no other frame shares is put down. The rest stays overflow."""
    own, inside = document.sheet.layers[layer], art.clipped(frame.rect.intersection(document.sheet.rect))
    free = inside.region
    if not free.rect.empty:
        free = free.where(~cut_layer(document, layer, free.rect).ink)
    for other in index_of(document.frames).touching(free.rect):
        if other.rect != frame.rect:
            free -= Region.of(other.rect)
    cel = own.cel(frame.id)
    rest = [art.without(free).moved(-frame.rect.x, -frame.rect.y), *([cel.overflow.art] if cel.overflow else [])]
    document = set_overflow(document, layer, frame.id, _joined(rest))
    return show_pixels(document, layer, free, inside.pixels)


def _joined(parts: list[RegionPixels]) -> Overflow | None:
    if (rect := Rect.around(part.region.rect for part in parts)).empty:
        return None
    check_size(*rect.size)
    return Overflow.of(RegionPixels.stacked(parts))


def _rects(document: Document) -> dict[int, Rect]:
    return {id: frame.rect for id, frame in document.frames.items()}


def _counterpart(frame: Frame, document: Document) -> Frame | None:
    """The frame of another document that has this one's id and some of its pixels, else the one at its middle."""
    if (same := document.frames.get(frame.id)) and same.rect.overlaps(frame.rect):
        return same
    return index_of(document.frames).at(Point(frame.rect.x + frame.rect.w // 2, frame.rect.y + frame.rect.h // 2))
