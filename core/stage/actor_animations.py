"""Everything that the stage's actors can show, as tables for the simulation."""

import math
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from core.base.geometry import ORIGIN, Rect
from core.model.animation import Frame, Step
from core.model.blit import BlitMode
from core.model.document import Document
from core.model.stage import Actor, ActorSettings, ActorState, Movement, Stage
from core.model.state_animations import StateAnimations, Turns
from core.stage.records import FACINGS, ONE, POSE, REEL, ROLE

_MOST_PARTS = 2**28  # of a tick; finer timing than this is rounded
_FOR_EVER = 2**61
_MOST_SCALED_SIDE = 4096  # a frame is never scaled past this
_MOST_MIXED_STEPS = 512  # a mixed crowd plays the first animations, up to this many steps in all


class Part(NamedTuple):
    """All of a performer that decides what it can show."""

    animation: str
    movement: Movement
    mode: BlitMode | None
    scale: int
    still: int | None

    @classmethod
    def of(cls, performer: ActorSettings) -> "Part":
        still = performer.still if isinstance(performer, Actor) else None
        return cls(performer.animation, performer.movement, performer.mode, performer.scale, still)


class Pose(NamedTuple):
    step: Step
    frame: Frame
    mode: BlitMode | None
    scale: int

    def place(self, part: Rect | None = None) -> Rect:
        """Where the frame, or a part of it, is drawn if the actor stands at (0, 0)."""
        return Rect(*(number * self.scale for number in self.step.place(self.frame, part)))


def parts_of(stage: Stage) -> list[Part]:
    return [Part.of(performer) for performer in (*stage.actors, stage.crowd)]


class ActorAnimations:
    """Empty if the document has no animation to play."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.casting = StateAnimations(document)
        self.poses: list[Pose] = []
        self._pose_rows: list[tuple[int, int, int]] = []
        self._reel_rows: list[tuple[int, ...]] = []
        self._reel_bounds: list[Rect] = []
        self._reels: dict[tuple[Part, bool], int] = {}
        self._role_rows: list[tuple[object, ...]] = []
        self._roles: dict[Part, int] = {}
        *actors, crowd = parts_of(document.stage)
        animations = self.casting.animations
        self.actor_roles = [self._role(part) for part in actors if animations]
        before = accumulate((len(animation.steps) for animation in animations.values()), initial=0)
        mix = [name for name, steps in zip(animations, before, strict=False) if steps < _MOST_MIXED_STEPS]
        names = [crowd.animation] if crowd.animation in animations else mix
        self.crowd_roles = [self._role(crowd._replace(animation=name)) for name in names if document.stage.crowd.count]
        self.tables = np.array(self._role_rows, ROLE), np.array(self._reel_rows, REEL), np.array(self._pose_rows, POSE)

    def serves(self, document: Document) -> bool:
        def needs(stage: Stage) -> object:
            return parts_of(stage), stage.tick_rate, stage.states, stage.faces_left, stage.crowd.count > 0

        own = self.document
        same_art = own.frames is document.frames and own.animations is document.animations
        return same_art and (own.stage is document.stage or needs(own.stage) == needs(document.stage))

    def _role(self, part: Part) -> int:
        if part not in self._roles:
            reels = [self._reels_facing(part._replace(still=still), turns) for turns, still in self._states(part)]
            area = Rect.around(self._reel_bounds[reel] for reel in {*reels[0], *reels[1]})
            self._roles[part] = len(self._role_rows)
            self._role_rows.append((area.x * ONE, area.y * ONE, area.right * ONE, area.bottom * ONE, reels))
        return self._roles[part]

    def _states(self, part: Part) -> list[tuple[Turns, int | None]]:
        """For idling, walking, attacking and dying: the animations, and the step to hold if they do not play."""
        casting = self.casting
        name = casting.name_or_first(part.animation)
        walks = casting.turns_in(ActorState.WALK) or casting.turns_of(name)
        idle = (turns, None) if (turns := casting.turns_in(ActorState.IDLE)) else (walks, 0)
        if part.movement is Movement.PLAYER:
            once = [(casting.turns_in(state) or walks, None) for state in (ActorState.ATTACK, ActorState.DIE)]
            return [idle, (walks, None), *once]
        if part.movement is Movement.STAY:
            return [({ORIGIN: name}, part.still)] * 4
        if part.still is None and name in walks.values():
            return [idle, *[(walks, None)] * 3]
        return [(casting.turns_of(name), part.still)] * 4

    def _reels_facing(self, part: Part, turns: Turns) -> list[int]:
        if part.movement is Movement.STAY:
            return [self._reel(part._replace(animation=turns[ORIGIN]), False)] * len(FACINGS)
        choices = (self.casting.facing(turns, way, side) for way, side in FACINGS)
        return [self._reel(part._replace(animation=name), mirrored) for name, mirrored in choices]

    def _reel(self, part: Part, mirrored: bool) -> int:
        key = part._replace(movement=Movement.STAY), mirrored
        if key not in self._reels:
            self._reels[key] = len(self._reel_rows)
            self._add_reel(part, mirrored)
        return self._reels[key]

    def _add_reel(self, part: Part, mirrored: bool) -> None:
        animation, frames = self.casting.animations[part.animation], self.document.frames
        if part.still is not None:
            animation = animation.but(steps=(animation.steps[min(part.still, len(animation.steps) - 1)],))
        steps = [step.mirrored() for step in animation.steps] if mirrored else animation.steps
        largest = max(max(frames[step.frame].rect.size) for step in steps)
        scale = max(1, min(part.scale, _MOST_SCALED_SIDE // max(1, largest)))
        poses = [Pose(steps[i], frames[steps[i].frame], part.mode, scale) for i in animation.timing.order.tolist()]
        ticks, per = (self.document.stage.tick_rate / animation.timing.unit).as_integer_ratio()
        parts = min(per, _MOST_PARTS)
        ends = [min(-(-end * ticks * parts // per), _FOR_EVER) for end in animation.timing.ends.tolist()]
        total = ends[-1] * max(1, animation.repeat) + (ends[0] if animation.timing.returns_to_start else 0)
        once = min(math.ceil(Fraction(total, parts)), _FOR_EVER)
        places = [pose.place() for pose in poses]
        self._reel_rows.append((len(self.poses), len(poses), parts, ends[-1], once))
        self._reel_bounds.append(Rect.around(places))
        self._pose_rows += [(end, *place.origin) for end, place in zip(ends, places, strict=True)]
        self.poses += poses
