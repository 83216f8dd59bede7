"""Commands on the stage's actors, crowd, states, clip rectangles and background."""

import math
from typing import Any, TypeVar

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.commands.values import set_stage
from core.model.blit import BlitMode
from core.model.document import Document
from core.model.stage import (
    MAX_ACTORS,
    MAX_CLIPS,
    MAX_DEPTH,
    MAX_SPEED,
    PRESETS,
    Actor,
    ActorSettings,
    ActorState,
    Movement,
    Stage,
    on_stage,
)
from core.model.state_animations import StateAnimations

Someone = TypeVar("Someone", bound=ActorSettings)

_GROUND = 0.78  # how far down the stage a new actor stands
_LABEL_ROOM = 24  # under an actor, for the name of its blit mode


def add_actor(document: Document, animation: str, at: Point | None = None, **fields: Any) -> Document:
    """At the end of the list. By default it stands in a free spot, with a speed that suits its size."""
    actor, bounds = _new_actor(document, animation)
    document = _with_room_for(document, Size(2 * bounds.w, bounds.h))
    size, taken = document.stage.size, {other.at for other in document.stage.actors}
    middle = _standing(bounds, size, size.w // 2)
    spots = (Point((middle.x + n * bounds.w * side) % size.w, middle.y) for n in range(99) for side in (1, -1))
    return _added(document, actor.but(at=at or next((spot for spot in spots if spot not in taken), middle), **fields))


def add_player(document: Document, animation: str = "") -> Document:
    """Unless there is one. If no name tells which animation is the walk, `animation` is."""
    if document.stage.players:
        return document
    if animation and not StateAnimations(document).knows_walk:
        document = set_state(document, ActorState.WALK, animation)
    return add_actor(document, StateAnimations(document).states[ActorState.WALK], movement=Movement.PLAYER)


def add_four_modes(document: Document, animation: str) -> Document:
    """An actor for each blit mode, side by side, in front and above any others. They replace an earlier such row."""
    actor, bounds = _new_actor(document, animation)
    actors = document.stage.actors
    for first in range(len(actors)):
        if [other.mode for other in actors[first : first + 4]] == list(BlitMode):
            document = set_stage(document, actors=actors[:first] + actors[first + 4 :])
            break
    document = _with_room_for(document, Size(4 * bounds.w, bounds.h))
    size, others = document.stage.size, (*document.stage.actors, document.stage.crowd)
    actor = actor.but(depth=min(MAX_DEPTH, max(other.depth for other in others) + 1))
    spots = [_standing(bounds, size, size.w * (2 * place + 1) // 8) for place in range(4)]
    headroom = max(0, spots[0].y + bounds.y)
    rise = min(bounds.h + _LABEL_ROOM, headroom) if document.stage.actors else 0
    return _added(
        document, *(actor.but(mode=m, at=Point(x, y - rise)) for m, (x, y) in zip(BlitMode, spots, strict=True))
    )


def duplicate_actor(document: Document, index: int) -> Document:
    actor, size = document.stage.actors[index], document.stage.size
    return _added(document, actor.but(at=Point((actor.at.x + 16) % size.w, actor.at.y)))


def set_actor(document: Document, index: int, **fields: Any) -> Document:
    """A velocity past the top speed raises it, or the edit would seem to do nothing."""
    actors = list(document.stage.actors)
    if "velocity" in fields:
        speed = min(MAX_SPEED, math.ceil(math.hypot(*fields["velocity"])))
        fields.setdefault("top_speed", max(actors[index].top_speed, speed))
    actors[index] = actors[index].but(**fields)
    return set_stage(document, actors=tuple(actors))


def remove_actor(document: Document, index: int) -> Document:
    actors = document.stage.actors
    return set_stage(document, actors=actors[:index] + actors[index + 1 :])


def set_crowd(document: Document, **fields: Any) -> Document:
    return set_stage(document, crowd=document.stage.crowd.but(**fields))


def resize_stage(document: Document, size: Size) -> Document:
    """About its middle, as a fixed background is. Actors that would be left outside are moved in."""
    stage = document.stage
    if size == stage.size:
        return document
    dx, dy = size.w // 2 - stage.size.w // 2, size.h // 2 - stage.size.h // 2
    actors = tuple(actor.but(at=on_stage(Point(actor.at.x + dx, actor.at.y + dy), size)) for actor in stage.actors)
    return set_stage(document, size=size, actors=actors, clips=tuple(clip.moved(dx, dy) for clip in stage.clips))


def set_background(document: Document, **fields: Any) -> Document:
    return set_stage(document, background=document.stage.background.but(**fields))


def set_state(document: Document, state: ActorState, animation: str | None) -> Document:
    """An empty name is no animation; None goes back to what the names suggest."""
    states = {other: name for other, name in document.stage.states.items() if other is not state}
    return set_stage(
        document, states=states if animation is None else dict(sorted((states | {state: animation}).items()))
    )


def put_clip(document: Document, index: int, clip: Rect | None) -> Document:
    """Replace a clip rectangle, add one if `index` is past the end, or with None remove one."""
    clips = document.stage.clips
    if clip and index >= MAX_CLIPS:
        raise UserError(f"The stage holds at most {MAX_CLIPS} clip rectangles")
    return set_stage(document, clips=clips[:index] + ((clip,) if clip else ()) + clips[index + 1 :])


def follow_rename(document: Document, old: str, new: str) -> Document:
    """Whoever played the animation `old` plays `new`."""

    def renamed(performer: Someone) -> Someone:
        return performer.but(animation=new) if performer.animation == old else performer

    stage = document.stage
    states = {state: new if name == old else name for state, name in stage.states.items()}
    return set_stage(document, actors=tuple(map(renamed, stage.actors)), crowd=renamed(stage.crowd), states=states)


def _new_actor(document: Document, animation: str) -> tuple[Actor, Rect]:
    casting = StateAnimations(document)
    if not (name := casting.name_or_first(animation)):
        raise UserError("An actor needs an animation. Slice the sheet, or make one from some frames")
    bounds, way = casting.animations[name].bounds(document.frames), casting.direction_of(name)
    speed = min(max(30, 10 * round(bounds.h / 10)), MAX_SPEED // 2)  # its own height a second
    return Actor(name, velocity=Point(way.x * speed, way.y * speed), top_speed=speed * 3 // 2), bounds


def _with_room_for(document: Document, needed: Size) -> Document:
    """A stage that has never been set up grows to hold large art."""
    if not document.stage.empty or document.stage.size != Stage().size:
        return document
    return set_stage(document, size=next((s for s in PRESETS if s.w >= needed.w and s.h >= needed.h), PRESETS[-1]))


def _standing(bounds: Rect, size: Size, middle: int) -> Point:
    bottom = max(int(size.h * _GROUND), (size.h + bounds.h) // 2)
    x, y = middle - bounds.x - bounds.w // 2, bottom - bounds.bottom
    return Point(min(max(x, -size.w), 2 * size.w), min(max(y, -size.h), 2 * size.h))


def _added(document: Document, *actors: Actor) -> Document:
    if len(document.stage.actors) + len(actors) > MAX_ACTORS:
        raise UserError(f"The stage holds at most {MAX_ACTORS} placed actors. Use the crowd for more")
    return set_stage(document, actors=(*document.stage.actors, *actors))
