"""Commands that make and change single frames. The pixels stay where they are."""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from core.analysis.slicing.island_rows import reading_rows, steady_pivots
from core.analysis.slicing.recut import with_frames_replaced
from core.base.errors import UserError
from core.base.geometry import Halves, Point, Rect, halves_at
from core.base.limits import check_frame_count
from core.commands.overflow import refit_cels
from core.commands.values import put_frames, set_animation, set_document
from core.compositor.cutout import cut_out
from core.imaging.pixels import Words, as_words, ink_bounds
from core.model.animation import DEFAULT_DURATION, Animation, Frame, Step
from core.model.document import Document


def add_frame(document: Document, rect: Rect, animation: int | None = None) -> Document:
    """A new last frame. With an `animation`, also its last step, standing where the step before does."""
    frame = Frame.standing(document.next_frame_id, rect)
    if animation is None:
        return reshape_frames(document, [frame])
    document = document.but(animations=document.animations or (Animation("animation"),))
    steps = document.animations[animation].steps
    if steps:
        frame = frame.but(pivot=_pivot_after(document, document.frames[steps[-1].frame], rect))
    step = Step(frame.id, steps[-1].duration if steps else DEFAULT_DURATION)
    return set_animation(reshape_frames(document, [frame]), animation, steps=(*steps, step))


def reshape_frames(document: Document, frames: Iterable[Frame]) -> Document:
    """Put in frames with new rectangles, after which no grid describes the sheet."""
    after = put_frames(document, frames)
    return document if after is document else refit_cels(document, set_document(after, grid=None))


def fit_frames(document: Document, ids: Iterable[int]) -> Document:
    """Shrink each to its art, which does not move in any animation."""
    fitted = []
    for frame in map(document.frames.__getitem__, ids):
        if not (bounds := ink_bounds(cut_out(document, frame.rect).ink)).empty:
            fitted.append(frame.reframed(bounds.moved(*frame.rect.origin)))
    return reshape_frames(document, fitted)


def split_frames(document: Document, splits: dict[int, Halves]) -> Document:
    """A step that showed a frame shows its halves in turn. The first keeps the name; each its boxes and points."""
    check_frame_count(len(document.frames) + len(splits))
    ids = {id: [id, new] for new, id in enumerate(splits, document.next_frame_id)}
    frames = []
    for frame in document.frames.values():
        if frame.id not in splits:
            frames.append(frame)
            continue
        second = splits[frame.id][1].within(frame.rect)
        axis = 0 if second.x > 0 else 1
        for id, half in zip(ids[frame.id], splits[frame.id], strict=True):
            moved = frame.reframed(half)
            boxes = tuple(box for box in moved.boxes if box.rect.overlaps(Rect(0, 0, *half.size)))
            on_this_side = [(point.at[axis] < second[axis]) == (id == frame.id) for point in frame.points]
            standing = Frame.standing(id, half, frame.name if id == frame.id else "")
            frames.append(standing.but(boxes=boxes, points=tuple(compress(moved.points, on_this_side))))
    return _with_frames(document, frames, ids)


def split_in_two(document: Document, ids: Iterable[int]) -> Document:
    """Each along the line that parts its art most cleanly."""
    splits = {id: halves for id in ids if (halves := _cleanest_halves(document, document.frames[id].rect))}
    if not splits:
        raise UserError("A frame of one pixel cannot be split.")
    return split_frames(document, splits)


def merge_frames(document: Document, ids: Sequence[int]) -> Document:
    """One frame round them all. The largest lends it its name and pivot, so that the body stays where it stood."""
    parts = [document.frames[id] for id in ids]
    if len(parts) < 2:
        raise UserError("Select two or more frames to merge.")
    rect, body = Rect.around(part.rect for part in parts), max(parts, key=lambda part: part.rect.w * part.rect.h)
    merged = body.reframed(rect)
    if all(part.rect.size == body.rect.size for part in parts):  # cells, none of which is the body
        merged = merged.but(pivot=Frame.standing(0, rect).pivot)
    boxes = {box.name: box for part in (*parts, body) for box in part.reframed(rect).boxes}
    points = {point.name: point for part in (*parts, body) for point in part.reframed(rect).points}
    merged = merged.but(boxes=tuple(boxes.values()), points=tuple(points.values()))
    heirs = {id: [body.id] for id in ids}
    frames = [merged if f is body else f for f in document.frames.values() if f is body or f.id not in heirs]
    return _with_frames(document, frames, heirs)


def renumber_frames(document: Document) -> Document:
    """In reading order. The animations do not change."""
    rects = [rect for row in reading_rows(list({frame.rect for frame in document.frames.values()})) for rect in row]
    places = {rect: place for place, rect in enumerate(rects)}
    frames = {frame.id: frame for frame in sorted(document.frames.values(), key=lambda frame: places[frame.rect])}
    return document if list(frames) == list(document.frames) else document.but(frames=frames)


def _with_frames(document: Document, frames: list[Frame], heirs: dict[int, list[int]]) -> Document:
    animations = tuple(with_frames_replaced(animation, heirs) for animation in document.animations)
    after = document.but(frames={frame.id: frame for frame in frames}, animations=animations, grid=None)
    return refit_cels(document, after)


def _pivot_after(document: Document, before: Frame, rect: Rect) -> Point:
    def art(part: Rect) -> Words:
        cutout = cut_out(document, part)
        return as_words(cutout.stored) * cutout.ink

    first, second = steady_pivots(art, [before.rect, rect])
    return Point(second.x + before.pivot.x - first.x, second.y + before.pivot.y - first.y)


def _cleanest_halves(document: Document, rect: Rect) -> Halves | None:
    ink = cut_out(document, rect).ink
    options = []
    for stacked, bits in ((False, ink), (True, ink.T)):
        length, mass = bits.shape[1], bits.sum(0)
        if length > 1:
            before = mass.cumsum()[:-1] / max(1, int(mass.sum()))
            severed = (bits[:, 1:] & bits[:, :-1]).sum(0) / max(1, int(mass.max()))
            off_centre = np.abs(np.arange(1, length) / length - 0.5)
            # Among cuts that are as clean, the one nearest the middle of the longer side.
            cost = severed + 2 * np.abs(before - 0.5) ** 2 + 0.1 * off_centre - 0.05 * length / max(rect.size)
            at = int(cost.argmin()) + 1
            options.append((cost.min(), halves_at(rect, Point(rect.x + at, rect.y + at), stacked)))
    return min(options, key=lambda option: option[0])[1] if options else None
