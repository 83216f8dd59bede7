"""Finds the place for a source's new pixels, when its sheet or the document's was laid out differently."""

import numpy as np

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Rect
from core.commands.layout import grow_to_hold, rearranged
from core.commands.pixels import FIGURE, MASK, has_ink, plane_of, with_plane
from core.commands.source_tracking import parts_of
from core.model.animation import Frame
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.placement import SourcePart, copied, without
from core.model.plane import Plane
from core.model.source import Source
from core.model.transparency import Mask
from core.sources.frame_merge import merge_frames


class CannotPlace(UserError):
    """There is no right place for the source's pixels. The message is a clause to follow "because"."""


def is_laid_out_anew(base: Source, now: Source) -> bool:
    return rects_of(base) != rects_of(now) or base.size not in (None, now.size)


def make_room(document: Document, theirs: Document, painted: set[int]) -> tuple[Document, Source]:
    """The document with room for the source and with its frames, and the source's record with where it then lies.

    `painted` are the frames with art of the document's own, which must not be cut.
    """
    base, now = document.source, theirs.source
    assert base and now and now.size
    if is_laid_out_anew(base, now) and base.parts is None and _can_follow(document, now, painted):
        after = merge_frames(_laid_out_as_source(document, now), now)
        return after.but(grid=theirs.grid if now.frames else after.grid), now
    document, parts, new_rects = _grow_for_source(document, now)
    rects = rects_of(base) | new_rects  # the source's moves are in `parts`, so no frame moves here
    after = merge_frames(document, now.but(frames={id: f.but(rect=rects[id]) for id, f in now.frames.items()}))
    grid = after.grid
    on_grid = grid is not None and all(grid.cell_at(rect.origin) == rect for rect in new_rects.values())
    unmoved = now.size == after.sheet.size and all(part.rect == part.source_rect for part in parts)
    unmoved = unmoved and sum(part.rect.w * part.rect.h for part in parts) == now.size.w * now.size.h
    cropped = base.cropped
    if rects_of(base) != rects_of(now):
        pairs = [(frame.rect, now.frames[id].rect) for id, frame in base.frames.items() if id in now.frames]
        holes = ((hole.intersection(was), was, to) for hole in cropped for was, to in pairs if hole.overlaps(was))
        cropped = tuple(hole.within(was).moved(*to.origin) for hole, was, to in holes)
    return after.but(grid=grid if on_grid else None), now.but(parts=None if unmoved else parts, cropped=cropped)


def _can_follow(document: Document, now: Source, painted: set[int]) -> bool:
    """Whether the sheet can take the source's new layout and keep all that was done here."""
    base = document.source
    assert base and now.size
    if base.frames and now.frames:
        fitting = {id for id, f in now.frames.items() if id in base.frames and f.rect.size == base.frames[id].rect.size}
        return document.frames.keys() <= base.frames.keys() and painted <= fitting
    whole, areas = Rect(0, 0, *now.size), base.areas
    return all(whole.intersection(rect := areas.get(id, document.sheet.rect)) == rect for id in painted)


def _laid_out_as_source(document: Document, now: Source) -> Document:
    """The document's pixels, moved to where the source now has each frame. Its frames are not moved."""
    base, rule = document.source, document.transparency
    assert base and now.size
    whole = Rect(0, 0, *now.size)
    copies = [(document.sheet.rect.intersection(whole), ORIGIN)]
    if base.frames and now.frames:
        pairs = ((frame.rect, now.frames[id].rect) for id, frame in base.frames.items() if id in now.frames)
        copies = [(Rect(*was.origin, min(was.w, to.w), min(was.h, to.h)), to.origin) for was, to in pairs]
    moved = rearranged(document, now.size, copies).but(source=base)
    if isinstance(rule, Mask):  # new art shows until it is masked
        pieces = ((to, rule.plane.read(rect)) for rect, to in copies)
        return moved.but(transparency=Mask(Plane(Plane.filled(now.size, FIGURE).with_pieces(pieces).read())))
    return moved


def _grow_for_source(document: Document, now: Source) -> tuple[Document, tuple[SourcePart, ...], dict[int, Rect]]:
    """The document, grown for what is new in the source; where the source's pixels go; and its new frames' places."""
    base = document.source
    assert base and now.size
    if not is_laid_out_anew(base, now):
        return document, parts_of(document), {}
    if now.frames and base.frames:
        parts, added, rects = _follow_frames(document, base, now)
    else:
        parts, added, rects = parts_of(document), _new_margins(document, base, now), {}
    document = grow_to_hold(document, Rect.around(part.rect for part in added))
    if isinstance(document.transparency, Mask):  # new art shows until it is masked
        for part in added:
            opened = plane_of(document, MASK).written(part.rect.origin, np.full(part.rect.size[::-1], FIGURE))
            document = with_plane(document, MASK, opened)
    return document, parts + added, rects


def rects_of(source: Source) -> dict[int, Rect]:
    return {id: frame.rect for id, frame in source.frames.items()}


def _follow_frames(
    document: Document, base: Source, now: Source
) -> tuple[tuple[SourcePart, ...], tuple[SourcePart, ...], dict[int, Rect]]:
    """Frames stay where they are here, wherever the source has moved them. New ones get rows below the sheet."""
    kept = [(frame.rect, now.frames[id].rect) for id, frame in base.frames.items() if id in now.frames]
    if any(was.size != rect.size for was, rect in kept):
        raise CannotPlace("its frames have changed size, and the sheet holds work that would not fit them")
    moves = dict.fromkeys((was, rect.origin) for was, rect in kept)
    if len({was for was, _ in moves}) < len(moves):
        raise CannotPlace("frames that shared their pixels no longer do, and the sheet has one place for them")
    parts = tuple(part.inverted() for part in copied(tuple(part.inverted() for part in parts_of(document)), moves))
    whole = Rect.around([document.sheet.rect, *(frame.rect for frame in document.frames.values())])
    x, y, bottom, rects = 0, whole.bottom, whole.bottom, {}
    for id, frame in now.frames.items():
        if id not in base.frames:
            if x and x + frame.rect.w > whole.right:
                x, y = 0, bottom
            rects[id] = Rect(x, y, *frame.rect.size)
            x, bottom = x + frame.rect.w, max(bottom, y + frame.rect.h)
    return parts, tuple(SourcePart(rect, now.frames[id].rect.origin) for id, rect in rects.items()), rects


def _new_margins(document: Document, base: Source, now: Source) -> tuple[SourcePart, ...]:
    """Where the new right and bottom of a picture that has grown go."""
    assert now.size
    parts, was = parts_of(document), base.size or document.sheet.size
    shifts = {Point(part.rect.x - part.origin.x, part.rect.y - part.origin.y) for part in parts}
    if base.frames or now.frames:
        raise CannotPlace("it has changed between a picture and an animation")
    if len(shifts) != 1:
        raise CannotPlace("its size has changed, and its frames were laid out differently here")
    shift = shifts.pop()
    whole = Rect(*shift, *now.size)
    on_sheet = SourcePart(whole, ORIGIN).clipped(Rect(0, 0, max(0, whole.right), max(0, whole.bottom)))
    margins = without((on_sheet,), Rect(*shift, *was)) if not on_sheet.rect.empty else ()

    def is_added(frame: Frame) -> bool:
        return not any(frame.rect.overlaps(part.rect) for part in parts)

    for rect in (margin.rect for margin in margins):
        inked = (has_ink(document, layer, rect) for layer in document.sheet.pixel_layers)
        if any(map(is_added, index_of(document.frames).touching(rect))) or any(inked):
            raise CannotPlace("it has grown into the place of frames or art that were added here")
    return margins
