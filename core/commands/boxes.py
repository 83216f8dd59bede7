"""Commands on frames' named boxes. A frame has at most one box of each name."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache

from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.commands.values import put_frames
from core.compositor.cutout import cut_out
from core.imaging.pixels import ink_bounds
from core.model.animation import MAX_REACH, Box, Frame
from core.model.document import Document


def put_boxes(document: Document, name: str, rects: Mapping[int, Rect]) -> Document:
    """Give each frame, by id, a box of this name, in place of any that it has."""
    name = _checked_name(name)
    return put_frames(document, (_with_box(document.frames[id], _box(name, rect)) for id, rect in rects.items()))


def spread_box(document: Document, source: int, name: str, rect: Rect, ids: Collection[int]) -> Document:
    """Put a box on one frame, and on the others at the same place from their pivots."""
    document = put_boxes(document, name, {source: rect})
    return copy_boxes(document, source, ids, [name]) if len(ids) > 1 else document


def fit_boxes(
    document: Document, ids: Collection[int], name: str, shrink: bool = False, progress: Progress | None = None
) -> Document:
    """Put the box round each frame's ink. With `shrink`, only a box that a frame has: it closes in on its ink."""
    rects = {}
    for id in (progress or Progress()).through(ids):
        frame = document.frames[id]
        area = Rect(0, 0, *frame.rect.size)
        if shrink:
            area = area.intersection(box.rect if (box := frame.box(name)) else Rect(0, 0, 0, 0))
        if not area.empty:
            ink = ink_bounds(cut_out(document, area.moved(*frame.rect.origin)).ink)
            if not ink.empty:
                rects[id] = ink.moved(*area.origin)
    if not rects:
        raise UserError("There is no ink there to fit a box to")
    return put_boxes(document, name, rects)


def copy_boxes(document: Document, source: int, ids: Iterable[int], names: Collection[str] | None = None) -> Document:
    """Copy a frame's boxes, by default all. They keep their place from the pivot, so they hold still in the game."""
    original = document.frames[source]
    boxes = [box for box in original.boxes if names is None or box.name in names]
    if not boxes:
        raise UserError("This frame has no box to copy")

    @cache  # thousands of frames may share a few pivots
    def boxes_for(pivot: Point) -> list[Box]:
        return [_box(box.name, box.rect.moved(pivot.x - original.pivot.x, pivot.y - original.pivot.y)) for box in boxes]

    frames = []
    for frame in (document.frames[id] for id in ids):
        for box in boxes_for(frame.pivot):
            frame = _with_box(frame, box)
        frames.append(frame)
    return put_frames(document, frames)


def rename_boxes(document: Document, ids: Iterable[int], old: str, new: str) -> Document:
    new = _checked_name(new)
    frames = [frame for id in ids if (frame := document.frames[id]).box(old)]
    if new != old and any(frame.box(new) for frame in frames):
        raise UserError(f"There is already a box called “{new}”")
    return put_frames(
        document, (f.but(boxes=tuple(b.but(name=new) if b.name == old else b for b in f.boxes)) for f in frames)
    )


def delete_boxes(document: Document, ids: Iterable[int], name: str) -> Document:
    frames = (document.frames[id] for id in ids)
    return put_frames(document, (f.but(boxes=tuple(box for box in f.boxes if box.name != name)) for f in frames))


def _box(name: str, rect: Rect) -> Box:
    if rect.empty:
        raise UserError("A box must be at least one pixel wide and high")
    if max(map(abs, rect)) > MAX_REACH:
        raise UserError("That box is too far from its frame")
    return Box(name, rect)


def _with_box(frame: Frame, box: Box) -> Frame:
    boxes, names = frame.boxes, [old.name for old in frame.boxes]
    place = names.index(box.name) if box.name in names else len(boxes)
    return frame.but(boxes=(*boxes[:place], box, *boxes[place + 1 :]))


def _checked_name(name: str) -> str:
    if not name.strip():
        raise UserError("A box needs a name, such as hit or hurt")
    return name
