"""Commands that make a new frame, finding or making room for it on the sheet."""

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Rect
from core.base.limits import MAX_PIXELS, MAX_SIDE, check_frame_count
from core.commands.animations import create_animation
from core.commands.layout import blank_value, grow_to_hold, moved_pieces, plane_numbers, with_planes
from core.commands.pixels import has_ink, plane_of, with_layers
from core.commands.source_tracking import track_move, track_new_art
from core.commands.values import set_animation
from core.imaging.pixels import filled_with
from core.model.animation import DEFAULT_DURATION, Frame, Step
from core.model.document import Document
from core.model.frame_index import index_of


def insert_frame(document: Document, like: int, animation: int, at: int, copy: bool, before: bool = False) -> Document:
    """A new frame beside `like`, blank or a copy of it, and a step at index `at` that shows it.

    An animation with no steps yet gets a row of its own, and a sheet with no animation gets one.
    """
    if not document.animations:
        document = create_animation(document, [])
    steps, new = document.animations[animation].steps, document.next_frame_id
    neighbour = steps[at if before and at < len(steps) else at - 1] if steps else Step(new, DEFAULT_DURATION)
    added = neighbour.but(frame=new, event="") if neighbour.frame == like else Step(new, neighbour.duration)
    document = _add_frame(document, like, copy, before=before, new_row=not steps)
    return set_animation(document, animation, steps=(*steps[:at], added, *steps[at:]))


def start_animation(document: Document, like: int) -> Document:
    """A new animation of one blank frame, on a new row."""
    count = len(document.animations)
    return insert_frame(create_animation(document, [], f"Animation {count + 1}"), like, count, 0, copy=False)


def is_shared(document: Document, id: int) -> bool:
    """Whether painting this frame would show in more than one step."""
    touching = {frame.id for frame in index_of(document.frames).touching(document.frames[id].rect)}
    return sum(step.frame in touching for animation in document.animations for step in animation.steps) > 1


def make_unique(document: Document, animation: int, step: int) -> Document:
    """Give a step a copy of its frame, which it can then change alone."""
    steps = list(document.animations[animation].steps)
    if not is_shared(document, steps[step].frame):
        raise UserError("no other step shows this frame, so it is unique already")
    copied = _add_frame(document, steps[step].frame, copy=True)
    steps[step] = steps[step].but(frame=document.next_frame_id)
    return set_animation(copied, animation, steps=tuple(steps))


def _add_frame(document: Document, like: int, copy: bool, before: bool = False, new_row: bool = False) -> Document:
    """A frame of the size and pivot of `like`: beside it, with the rest of its row moved along, or else below all."""
    check_frame_count(len(document.frames) + 1)
    id, model = document.next_frame_id, document.frames[like]
    opened = None if new_row else _open_beside(document, model.rect, before)
    document, rect = opened or _open_below(document, model.rect)
    document = track_new_art(document, rect)
    source = document.frames[like].rect.intersection(document.sheet.rect)
    if copy and not source.empty:
        document = _copy(document, source, source.within(document.frames[like].rect).moved(*rect.origin).origin)
    document = _with_copied_records(document, like, id) if copy else document
    frames = list(document.frames.values())
    at = len(frames) if new_row else index_of(document.frames).numbers[like] + (not before)
    frames.insert(at, model.but(id=id, rect=rect, name="") if copy else Frame(id, rect, model.pivot))
    return document.but(frames={frame.id: frame for frame in frames})


def _gap(document: Document) -> Point:
    """Frames that were not cut by a grid are kept apart, so that slicing again tells them apart."""
    return Point(max(0, document.grid.spacing.x), max(0, document.grid.spacing.y)) if document.grid else Point(1, 1)


def _open_beside(document: Document, rect: Rect, before: bool) -> tuple[Document, Rect] | None:
    sheet, index = document.sheet.rect, index_of(document.frames)
    pitch = rect.w + _gap(document).x
    if rect.intersection(sheet) != rect:
        return None
    slot = free = rect if before else rect.moved(pitch, 0)
    while in_the_way := index.touching(free):
        free = free.moved(max(frame.rect.right for frame in in_the_way) + _gap(document).x - free.x, 0)
    moving = Rect(slot.x, slot.y, free.x - slot.x, slot.h)
    moved = [] if moving.empty else index.touching(moving)
    whole = all(frame.rect.intersection(moving) == frame.rect for frame in moved)
    fits = free.right <= MAX_SIDE and free.right * sheet.h <= MAX_PIXELS
    if not (whole and fits) or _has_ink(document, free):
        return None
    document = grow_to_hold(document, free)
    if moved:
        moving = moving._replace(w=max(frame.rect.right for frame in moved) - moving.x)
        document = _copy(document, moving, Point(slot.x + pitch, slot.y), leaving_blank=slot._replace(w=pitch))
        document = track_move(document, moving, Point(slot.x + pitch, slot.y))
        document = document.but(frames=document.frames | {f.id: f.but(rect=f.rect.moved(pitch, 0)) for f in moved})
    return document, slot


def _open_below(document: Document, like: Rect) -> tuple[Document, Rect]:
    """The first blank cell at the left edge under every frame."""
    left, top = document.grid.offset if document.grid else ORIGIN
    bottom = max(frame.rect.bottom for frame in document.frames.values())
    rect = Rect(max(0, left), max(0, top, bottom + _gap(document).y), *like.size)
    while _has_ink(document, rect):
        rect = rect.moved(0, rect.h + _gap(document).y)
    return grow_to_hold(document, rect), rect


def _has_ink(document: Document, rect: Rect) -> bool:
    return any(has_ink(document, layer, rect) for layer in document.sheet.pixel_layers)


def _copy(document: Document, source: Rect, to: Point, leaving_blank: Rect | None = None) -> Document:
    """In every layer and the mask."""
    planes = []
    for layer in plane_numbers(document):
        plane = plane_of(document, layer)
        document, value = blank_value(document, layer)
        if plane.is_sparse and plane.can_grow_with(value):
            copied = plane.cleared(Rect(*to, *source.size)).with_pieces(moved_pieces(plane, [(source, to)]))
            planes.append(copied.cleared(leaving_blank) if leaving_blank else copied)
        else:
            copied = plane.written(to, plane.read(source))
            if leaving_blank:
                copied = copied.written(leaving_blank.origin, filled_with(leaving_blank.size, value))
            planes.append(copied)
    return with_planes(document, planes)


def _with_copied_records(document: Document, source: int, target: int) -> Document:
    copies = (
        layer.with_cels({target: layer.cels[source].but(link=0)}) if source in layer.cels else layer
        for layer in document.sheet.layers
    )
    return with_layers(document, copies)
