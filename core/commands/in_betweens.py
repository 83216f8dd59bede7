"""Fills in the offsets, cel positions, opacities, boxes and points of the steps between two key steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Rect
from core.commands.boxes import put_boxes
from core.commands.cels import CelPlace, clear_cels, set_cels, unlink_cels
from core.commands.in_between_plan import InBetweens, middle, moving_layers, whole
from core.commands.layout_frames import make_unique
from core.commands.overflow import cel_art, overflow_of, set_overflow
from core.commands.pixels import show_pixels
from core.commands.points import put_points
from core.commands.steps import insert_steps
from core.commands.values import set_animation
from core.imaging.region import RegionPixels
from core.model.animation import MAX_REACH, AttachmentPoint, Frame, Step, wrapped_angle
from core.model.document import Document
from core.model.frame_index import index_of

MOST_ADDED = 64


@dataclass
class _FrameChange:
    """What a step needs its frame to have that it does not have yet."""

    art: dict[int, RegionPixels] = field(default_factory=dict)  # by layer, from the frame's corner
    opacities: dict[int, int] = field(default_factory=dict)
    boxes: dict[str, Rect] = field(default_factory=dict)
    points: list[AttachmentPoint] = field(default_factory=list)


def fill_in_betweens(document: Document, plan: InBetweens) -> Document:
    """A step whose frame has to change gets a copy of it, if another step of the animation shows it too."""
    steps = document.animations[plan.animation].steps
    if len(plan.steps) < 3:
        raise UserError("there are no steps between these two; add some")
    layers = moving_layers(document, plan) if plan.position or plan.opacity else []
    if (plan.position or plan.opacity) and not layers:
        raise UserError("no selected layer has art in both steps, so there is no cel to move or fade")
    document = insert_steps(document, plan.animation, plan.last, [steps[plan.last - 1].but(event="")] * plan.added)
    times = plan.times(document.animations[plan.animation].steps)
    shares, bends = [plan.easing.at(time) for time in times], plan.bent(times)
    changes = [_FrameChange() for _ in plan.steps]
    for layer in layers:
        if plan.position:
            for place, art in _moved_cels(document, plan, layer, shares, bends):
                changes[place].art[layer] = art
        if plan.opacity:
            for place, opacity in _opacities(document, plan, layer, shares):
                changes[place].opacities[layer] = opacity
    for place, name, rect in _boxes(document, plan, shares) if plan.boxes else ():
        changes[place].boxes[name] = rect
    for place, point in _points(document, plan, shares) if plan.boxes else ():
        changes[place].points.append(point)
    if plan.offset:
        document = _with_offsets(document, plan, shares, bends)
    # Backwards, since each copy of a frame goes straight after it on the sheet.
    for index, change in reversed(list(zip(plan.steps, changes, strict=True))):
        if change.art or change.opacities or change.boxes or change.points:
            document = _changed(_with_own_frame(document, plan.animation, index), plan.animation, index, change)
    return document


def _poses(document: Document, plan: InBetweens) -> list[tuple[Step, Frame]]:
    steps = document.animations[plan.animation].steps
    return [(steps[index], document.frames[steps[index].frame]) for index in plan.steps]


def _along(start: Sequence[float], end: Sequence[float], share: float) -> list[float]:
    return [b if share == 1 else a + whole((b - a) * share) for a, b in zip(start, end, strict=True)]


def _plus(spot: Sequence[float], by: Point) -> tuple[float, float]:
    return spot[0] + by.x, spot[1] + by.y


def _with_offsets(document: Document, plan: InBetweens, shares: list[float], bends: list[Point]) -> Document:
    steps = list(document.animations[plan.animation].steps)
    moves = (ORIGIN, ORIGIN) if plan.position else (plan.first_moved, plan.last_moved)
    start, end = _plus(steps[plan.first].offset, moves[0]), _plus(steps[plan.steps[-1]].offset, moves[1])
    for index, share, bend in zip(plan.steps, shares, bends, strict=True):
        x, y = _plus(_along(start, end, share), ORIGIN if plan.position else bend)
        if max(abs(x), abs(y)) > MAX_REACH:
            raise UserError(f"the path goes more than {MAX_REACH:,} pixels out")
        steps[index] = steps[index].but(offset=Point(int(x), int(y)))
    unchanged = tuple(steps) == document.animations[plan.animation].steps
    return document if unchanged else set_animation(document, plan.animation, steps=tuple(steps))


def _moved_cels(
    document: Document, plan: InBetweens, layer: int, shares: list[float], bends: list[Point]
) -> Iterator[tuple[int, RegionPixels]]:
    """Each cel keeps its drawing, with its middle on the path. An empty one takes the first key's drawing."""
    poses = _poses(document, plan)
    arts = [cel_art(document, layer, frame) for _, frame in poses]
    start = _plus(middle(*poses[0], arts[0].region.rect), plan.first_moved)
    end = _plus(middle(*poses[-1], arts[-1].region.rect), plan.last_moved)
    for place, ((step, frame), own) in enumerate(zip(poses, arts, strict=True)):
        art = arts[0] if own.region.empty else own
        (x, y), now = _along(start, end, shares[place]), middle(step, frame, art.region.rect)
        dx, dy = whole(x - now[0]) + bends[place].x, whole(y - now[1]) + bends[place].y
        if dx or dy or art is not own:
            yield place, art.moved(-dx if step.flip_x else dx, -dy if step.flip_y else dy)


def _opacities(document: Document, plan: InBetweens, layer: int, shares: list[float]) -> Iterator[tuple[int, int]]:
    old = [document.sheet.layers[layer].cel(frame.id).opacity for _, frame in _poses(document, plan)]
    for place, share in enumerate(shares):
        if (opacity := min(max(int(_along(old[:1], old[-1:], share)[0]), 0), 255)) != old[place]:
            yield place, opacity


def _boxes(document: Document, plan: InBetweens, shares: list[float]) -> Iterator[tuple[int, str, Rect]]:
    """Those that both key frames have, by name."""
    poses = [(step.but(offset=ORIGIN), frame) for step, frame in _poses(document, plan)]
    (first, first_frame), (last, last_frame) = poses[0], poses[-1]
    for box in first_frame.boxes:
        if (other := last_frame.box(box.name)) is None:
            continue
        start, end = first.place(first_frame, box.rect), last.place(last_frame, other.rect)
        for place, (step, frame) in enumerate(poses):
            x, y, w, h = map(int, _along(start, end, shares[place]))
            w, h = max(w, 1), max(h, 1)
            rect = Rect(-x - w if step.flip_x else x, -y - h if step.flip_y else y, w, h).moved(*frame.pivot)
            if (old := frame.box(box.name)) is None or old.rect != rect:
                yield place, box.name, rect


def _points(document: Document, plan: InBetweens, shares: list[float]) -> Iterator[tuple[int, AttachmentPoint]]:
    """Those that both key frames have, by name. Each turns the shorter way round."""
    poses = [(step.but(offset=ORIGIN), frame) for step, frame in _poses(document, plan)]
    (first, first_frame), (last, last_frame) = poses[0], poses[-1]
    for own in first_frame.points:
        if (other := last_frame.point(own.name)) is None:
            continue
        start, end = first.place_point(first_frame, own), last.place_point(last_frame, other)
        for place, (step, frame) in enumerate(poses[1:-1], 1):
            at = Point(*map(int, _along(start.at, end.at, shares[place])))
            angle = wrapped_angle(start.angle + wrapped_angle(end.angle - start.angle) * shares[place])
            seen = (start if shares[place] < 0.5 else end).but(at=at, angle=angle, unsure=False)
            if (point := seen.flipped(step.flip_x, step.flip_y).moved(*frame.pivot)) != frame.point(own.name):
                yield place, point


def _with_own_frame(document: Document, animation: int, index: int) -> Document:
    steps = document.animations[animation].steps
    touching = {frame.id for frame in index_of(document.frames).touching(document.frames[steps[index].frame].rect)}
    return make_unique(document, animation, index) if sum(step.frame in touching for step in steps) > 1 else document


def _changed(document: Document, animation: int, index: int, change: _FrameChange) -> Document:
    frame = document.frames[document.animations[animation].steps[index].frame]
    for layer, art in change.art.items():
        places, cel = [CelPlace(layer, frame.id)], document.sheet.layers[layer].cel(frame.id)
        inside = art.moved(*frame.rect.origin).clipped(frame.rect)
        document = show_pixels(clear_cels(document, places), layer, inside.region, inside.pixels)
        document = set_cels(document, places, opacity=cel.opacity, z_index=cel.z_index, user_data=cel.user_data)
        document = set_overflow(document, layer, frame.id, overflow_of(document, frame, [art]))
    for layer, opacity in change.opacities.items():
        places = [CelPlace(layer, frame.id)]
        document = set_cels(unlink_cels(document, places), places, opacity=opacity)
    for name, rect in change.boxes.items():
        document = put_boxes(document, name, {frame.id: rect})
    for point in change.points:
        document = put_points(document, {frame.id: point})
    return document
