"""Makes room on the sheet for the frames of one file of a pack. No other file's frames move."""

from collections.abc import Iterator

import numpy as np

from core.base.geometry import Point, Rect
from core.commands.layout import blank_value, grow_to_hold
from core.commands.overflow import cel_art, overflow_of
from core.commands.pixels import FIGURE, MASK, has_ink, plane_of, with_layer, with_plane
from core.compositor.cutout import cut_out
from core.imaging.pixels import filled_with
from core.model.animation import Animation, Frame
from core.model.document import Document
from core.model.frame_index import FrameIndex
from core.model.placement import SourcePart, copied
from core.model.source import Source
from core.model.transparency import Mask
from core.sources.cel_places import CelPlaces
from core.sources.frame_merge import merge_frames

_ROOMY_WIDTH = 1024  # a sheet may always grow as wide as this


def place_frames(document: Document, theirs: Document) -> tuple[Document, Source]:
    """`make_room` for a source that has a recipe.

    A frame that is new, or of a new size, goes after the one before it if there is room, and else below the sheet.
    All that was added to it here goes with it, and keeps its distance from the source's pivot.
    """
    base, now = document.source, theirs.source
    assert base and now and base.parts is not None
    corners, parts = CelPlaces(document, base).corners, FrameIndex(_as_frames(base.parts))
    own = {id: f for id in base.frames if (f := document.frames.get(id)) and parts.touching(f.rect)}
    staying = set(_staying(base, now))
    leaving = {id: frame for id, frame in own.items() if id not in staying}
    others = FrameIndex({id: frame for id, frame in document.frames.items() if id not in leaving})
    after = _cleared(document, [frame.rect for frame in leaving.values() if not others.touching(frame.rect)])
    wanted = [id for id in now.frames if id in leaving or id not in base.frames]
    start = next((frame.rect.origin for frame in leaving.values()), None)
    rects = _free_rects(after, others, now, wanted, {id: own[id].rect for id in staying & own.keys()}, start)
    after = grow_to_hold(after, Rect.around(rects.values()))
    if isinstance(after.transparency, Mask):
        for id, rect in rects.items():
            figure = cut_out(theirs, now.frames[id].rect).ink * FIGURE
            after = with_plane(after, MASK, plane_of(after, MASK).written(rect.origin, figure))
    was, frames = dict(base.frames), dict(after.frames)
    for id in leaving.keys() & rects.keys():
        (x, y), old, (left, top) = now.frames[id].pivot, base.frames[id], corners.get(id, (0, 0))
        shift = Point(x - old.pivot.x, y - old.pivot.y)
        was[id] = _moved(old, rects[id], shift)
        frames[id] = _moved(own[id], rects[id], shift := Point(shift.x + left, shift.y + top))
        after = _with_art_moved(document, after, own[id], frames[id], shift)
    here = {id: frames[id].rect for id in own} | rects
    names = _names_here(document, base)
    before, new = (_as_here(record, here, names) for record in (base.but(frames=was), now))
    after = merge_frames(after.but(frames=frames if leaving else document.frames, source=before), new).but(source=base)
    grid = after.grid
    on_grid = grid is not None and all(grid.cell_at(rect.origin) == rect for rect in rects.values())
    placed = (SourcePart(rect, now.frames[id].rect.origin) for id, rect in rects.items())
    kept, cropped = _following(document, base, now, staying, corners)
    record = now.but(parts=tuple(dict.fromkeys((*kept, *placed))), cropped=cropped)
    return after.but(grid=grid if on_grid else None), record


def _as_frames(parts: tuple[SourcePart, ...]) -> dict[int, Frame]:
    return {number: Frame.standing(number, part.rect) for number, part in enumerate(parts)}


def _staying(base: Source, now: Source) -> Iterator[int]:
    """Frames of the same size as before. Of those that shared their pixels and no longer do, only the first."""
    moves: dict[Rect, Rect] = {}
    for id, was in base.frames.items():
        if (
            (new := now.frames.get(id))
            and new.rect.size == was.rect.size
            and moves.setdefault(was.rect, new.rect) == new.rect
        ):
            yield id


def _following(
    document: Document, base: Source, now: Source, staying: set[int], corners: dict[int, Point]
) -> tuple[list[SourcePart], tuple[Rect, ...]]:
    """The parts and the cropped rectangles of the frames that stay, wherever the source now has them."""
    parts, cropped = list[SourcePart](), list[Rect]()
    inverted = tuple(part.inverted() for part in base.parts or ())
    for id in sorted(staying):
        was, new = base.frames[id].rect, now.frames[id].rect
        holes = [hole.intersection(was).within(was).moved(*new.origin) for hole in base.cropped if hole.overlaps(was)]
        cropped += holes
        if corners.get(id) == (0, 0) and document.frames[id].rect.size == was.size and not holes:
            parts.append(SourcePart(document.frames[id].rect, new.origin))
        else:
            parts += [part.inverted() for part in copied(inverted, [(was, new.origin)])]
    return parts, tuple(cropped)


def _free_rects(
    document: Document, others: FrameIndex, now: Source, wanted: list[int], kept: dict[int, Rect], start: Point | None
) -> dict[int, Rect]:
    """A place for each of the `wanted` frames. Those that share their pixels in the source share it."""
    if not wanted:
        return {}
    whole = Rect.around([document.sheet.rect, *(frame.rect for frame in others.source.values())])
    widest, grid = max(whole.right, _ROOMY_WIDTH), document.grid
    gap = grid.spacing if grid else Point(0, 0)
    if last := max(kept.values(), key=lambda rect: (rect.y, rect.x), default=None):
        start = Point(last.right + gap.x, last.y)
    areas = list(dict.fromkeys(now.frames[id].rect for id in wanted))

    def in_rows(corner: Point, right: int) -> list[Rect]:
        (x, y), bottom, rects = corner, corner.y, []
        for area in areas:
            if x > corner.x and x + area.w > right:
                x, y = corner.x, bottom + gap.y
            rects.append(Rect(x, y, *area.size))
            x, bottom = x + area.w + gap.x, max(bottom, y + area.h)
        return rects

    def is_free(rect: Rect) -> bool:
        on_sheet = rect.intersection(document.sheet.rect)
        inked = not on_sheet.empty and any(has_ink(document, n, on_sheet) for n in document.sheet.pixel_layers)
        return min(rect.origin) >= 0 and not (inked or others.touching(rect))

    rects = in_rows(start, start.x + sum(area.w + gap.x for area in areas)) if start else []
    if not rects or rects[-1].right > 2 * widest or not all(map(is_free, rects)):
        below = (grid.offset.y - whole.bottom) % (grid.cell.h + gap.y) if grid else 0
        rects = in_rows(Point(max(grid.offset.x, 0) if grid else 0, whole.bottom + below), widest)
    places = dict(zip(areas, rects, strict=True))
    return {id: places[now.frames[id].rect] for id in wanted}


def _cleared(document: Document, rects: list[Rect]) -> Document:
    for number in document.sheet.pixel_layers if rects else ():
        document, blank = blank_value(document, number)
        plane = plane_of(document, number)
        for rect in rects:
            area = plane.bounds(rect) if np.array_equal(plane.fill, blank) else rect
            plane = plane if area.empty else plane.written(area.origin, filled_with(area.size, blank))
        document = with_plane(document, number, plane)
    return document


def _moved(frame: Frame, rect: Rect, shift: Point) -> Frame:
    return frame.reframed(frame.rect.moved(-shift.x, -shift.y)).but(rect=rect)


def _with_art_moved(before: Document, after: Document, old: Frame, new: Frame, shift: Point) -> Document:
    """What no longer fits the frame is kept as overflow."""
    for number in before.sheet.pixel_layers:
        if not (art := cel_art(before, number, old).moved(*shift)).region.empty:
            layer, inside = after.sheet.layers[number], art.clipped(Rect(0, 0, *new.rect.size))
            if not inside.region.empty:
                at = inside.region.rect.moved(*new.rect.origin).origin
                layer = layer.but(plane=layer.plane.written(at, inside.pixels, inside.region.bits))
            if (overflow := overflow_of(after, new, [art])) != layer.cel(new.id).overflow:
                layer = layer.but(cels=layer.cels | {new.id: layer.cel(new.id).but(overflow=overflow)})
            after = with_layer(after, number, layer)
    return after


def _names_here(document: Document, base: Source) -> dict[str, str]:
    """What the source's animations have been renamed to: the first that shows the very same frames."""

    def shown(animation: Animation) -> frozenset[int]:
        return frozenset(step.frame for step in animation.steps)

    names = {animation.name for animation in document.animations}
    if not (lost := [animation for animation in base.animations if animation.name not in names]):
        return {}
    known = {animation.name for animation in base.animations}
    found = {shown(each): each.name for each in reversed(document.animations) if each.name not in known}
    return {each.name: found.pop(shown(each)) for each in lost if shown(each) in found}


def _as_here(source: Source, rects: dict[int, Rect], names: dict[str, str]) -> Source:
    frames = {id: frame.but(rect=rects.get(id, frame.rect)) for id, frame in source.frames.items()}
    return source.but(frames=frames, animations=tuple(a.but(name=names.get(a.name, a.name)) for a in source.animations))
