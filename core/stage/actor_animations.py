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
from core.model.stage import Actor, ActorState, Crowd, Movement, Stage
from core.model.state_animations import StateAnimations, Turns
from core.stage.records import CYCLE, FACINGS, ONE, POSE, SKIN

_MOST_PARTS = 2**28  # of a tick; finer timing than this is rounded
_FOR_EVER = 2**61
_MOST_SCALED_SIDE = 4096  # a frame is never scaled past this
_MOST_MIXED_STEPS = 512  # a mixed crowd plays the first animations, up to this many steps in all


class Appearance(NamedTuple):
    """The settings of an actor or a crowd that decide which poses it can show."""

    animation: str
    movement: Movement
    mode: BlitMode | None
    scale: int
    still: int | None
    variant: str

    @classmethod
    def of(cls, settings: Actor | Crowd) -> "Appearance":
        still = settings.still if isinstance(settings, Actor) else None
        return cls(settings.animation, settings.movement, settings.mode, settings.scale, still, settings.variant)


class ActorPose(NamedTuple):
    step: Step
    frame: Frame
    mode: BlitMode | None
    scale: int
    variant: str

    def place(self, part: Rect | None = None) -> Rect:
        """Where the frame, or a part of it, is drawn if the actor stands at (0, 0)."""
        return Rect(*(number * self.scale for number in self.step.place(self.frame, part)))


def _appearances(stage: Stage) -> list[Appearance]:
    return [*map(Appearance.of, stage.actors), Appearance.of(stage.crowd)]


class ActorAnimations:
    """The tables of skins, cycles and poses for a document's stage. Empty if there is no animation to play."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.by_state = StateAnimations(document)
        self.poses: list[ActorPose] = []
        self._pose_rows: list[tuple[int, int, int]] = []
        self._cycle_rows: list[tuple[int, ...]] = []
        self._cycle_bounds: list[Rect] = []
        self._cycles: dict[tuple[Appearance, bool], int] = {}
        self._skin_rows: list[tuple[object, ...]] = []
        self._skins: dict[Appearance, int] = {}
        *actors, crowd = _appearances(document.stage)
        animations = self.by_state.animations
        self.actor_skins = [self._skin(look) for look in actors if animations]
        before = accumulate((len(animation.steps) for animation in animations.values()), initial=0)
        mix = [name for name, steps in zip(animations, before, strict=False) if steps < _MOST_MIXED_STEPS]
        names = [crowd.animation] if crowd.animation in animations else mix
        self.crowd_skins = [self._skin(crowd._replace(animation=name)) for name in names if document.stage.crowd.count]
        self.skins, self.cycles = np.array(self._skin_rows, SKIN), np.array(self._cycle_rows, CYCLE)
        self.pose_table = np.array(self._pose_rows, POSE)

    def is_valid_for(self, document: Document) -> bool:
        def needs(stage: Stage) -> object:
            return _appearances(stage), stage.tick_rate, stage.states, stage.faces_left, stage.crowd.count > 0

        own = self.document
        same_art = own.frames is document.frames and own.animations is document.animations
        return same_art and (own.stage is document.stage or needs(own.stage) == needs(document.stage))

    def _skin(self, look: Appearance) -> int:
        if look not in self._skins:
            cycles = [self._cycles_by_facing(look._replace(still=still), turns) for turns, still in self._states(look)]
            area = Rect.around(self._cycle_bounds[cycle] for cycle in {*cycles[0], *cycles[1]})
            self._skins[look] = len(self._skin_rows)
            self._skin_rows.append((area.x * ONE, area.y * ONE, area.right * ONE, area.bottom * ONE, cycles))
        return self._skins[look]

    def _states(self, look: Appearance) -> list[tuple[Turns, int | None]]:
        """For idling, walking, attacking and dying: the animations, and the step to hold if they do not play."""
        by_state = self.by_state
        name = by_state.name_or_first(look.animation)
        walks = by_state.turns_in(ActorState.WALK) or by_state.turns_of(name)
        idle = (turns, None) if (turns := by_state.turns_in(ActorState.IDLE)) else (walks, 0)
        if look.movement is Movement.PLAYER:
            once = [(by_state.turns_in(state) or walks, None) for state in (ActorState.ATTACK, ActorState.DIE)]
            return [idle, (walks, None), *once]
        if look.movement is Movement.STAY:
            return [({ORIGIN: name}, look.still)] * 4
        if look.still is None and name in walks.values():
            return [idle, *[(walks, None)] * 3]
        return [(by_state.turns_of(name), look.still)] * 4

    def _cycles_by_facing(self, look: Appearance, turns: Turns) -> list[int]:
        if look.movement is Movement.STAY:
            return [self._cycle(look._replace(animation=turns[ORIGIN]), False)] * len(FACINGS)
        choices = (self.by_state.facing(turns, way, side) for way, side in FACINGS)
        return [self._cycle(look._replace(animation=name), mirrored) for name, mirrored in choices]

    def _cycle(self, look: Appearance, mirrored: bool) -> int:
        key = look._replace(movement=Movement.STAY), mirrored
        if key not in self._cycles:
            self._cycles[key] = len(self._cycle_rows)
            self._add_cycle(look, mirrored)
        return self._cycles[key]

    def _add_cycle(self, look: Appearance, mirrored: bool) -> None:
        animation, frames = self.by_state.animations[look.animation], self.document.frames
        if look.still is not None:
            animation = animation.but(steps=(animation.steps[min(look.still, len(animation.steps) - 1)],))
        steps = [step.mirrored() for step in animation.steps] if mirrored else animation.steps
        largest = max(max(frames[step.frame].rect.size) for step in steps)
        scale = max(1, min(look.scale, _MOST_SCALED_SIDE // max(1, largest)))
        poses = [
            ActorPose(steps[i], frames[steps[i].frame], look.mode, scale, look.variant)
            for i in animation.timing.order.tolist()
        ]
        ticks, per = (self.document.stage.tick_rate / animation.timing.unit).as_integer_ratio()
        parts = min(per, _MOST_PARTS)
        ends = [min(-(-end * ticks * parts // per), _FOR_EVER) for end in animation.timing.ends.tolist()]
        total = ends[-1] * max(1, animation.repeat) + (ends[0] if animation.timing.returns_to_start else 0)
        once = min(math.ceil(Fraction(total, parts)), _FOR_EVER)
        places = [pose.place() for pose in poses]
        self._cycle_rows.append((len(self.poses), len(poses), parts, ends[-1], once))
        self._cycle_bounds.append(Rect.around(places))
        self._pose_rows += [(end, *place.origin) for end, place in zip(ends, places, strict=True)]
        self.poses += poses
