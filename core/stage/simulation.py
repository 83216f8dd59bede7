"""The simulation: the stage's actors and crowd, stepped a tick at a time as one array."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Point
from core.model.document import Document
from core.model.stage import Actor, ActorState, Movement, Stage, on_stage
from core.stage import kernels
from core.stage.actor_animations import ActorAnimations
from core.stage.records import ATTACKING, BODY, DYING, FRACTION_BITS, GONE, IDLE, ONE, WALKING, Records
from core.stage.view import Controls

_FASTEST = 4096 * ONE  # a tick, however long a tick is
_ROWS_BELOW = 256  # actors that slide out at the bottom are still sorted
_STATES = {
    IDLE: ActorState.IDLE,
    WALKING: ActorState.WALK,
    ATTACKING: ActorState.ATTACK,
    DYING: ActorState.DIE,
    GONE: None,
}


class Simulation:
    """`bodies` holds the stage's actors in order, then its crowd."""

    def __init__(self, document: Document, controls: Controls | None = None) -> None:
        self.document = document
        self.actor_animations = ActorAnimations(document)
        self.tick = 0
        self._controls = controls or Controls()
        self.bodies = self._cast(np.concatenate([self._spawn_actors(), self._spawn_crowd()]))

    @property
    def stage(self) -> Stage:
        return self.document.stage

    def follow(self, document: Document) -> None:
        """Take up an edit. Only those whom it concerns start again."""
        old, self.document = self.stage, document
        if not self.actor_animations.serves(document):
            self.actor_animations = ActorAnimations(document)
        elif old is document.stage:
            return
        stage, running = self.stage, self.bodies
        actors, crowd = self._spawn_actors(), running[len(old.actors) :]
        same_world = len(running) and (old.size, old.tick_rate, old.seed) == (stage.size, stage.tick_rate, stage.seed)
        if same_world:
            earlier: dict[object, list[int]] = {}
            for index, actor in enumerate(old.actors):
                earlier.setdefault(_start_of(actor), []).append(index)
            for index, actor in enumerate(stage.actors):
                if same := earlier.get(_start_of(actor)):
                    actors[index] = running[same.pop(0)]
        motions = {(crowd.count, crowd.movement, crowd.top_speed) for crowd in (old.crowd, stage.crowd)}
        if not same_world or len(motions) > 1:
            crowd = self._spawn_crowd()
        self.bodies = self._cast(np.concatenate([actors, crowd]))

    def advance(self, ticks: int, controls: Controls | None = None) -> None:
        controls = controls or self._controls
        if controls is not self._controls and len(self.bodies):
            self._obey(controls)
        self._controls, self.tick = controls, self.tick + ticks
        width, height = self.stage.size
        roles, reels, _ = self.actor_animations.tables
        pointer = _fixed(controls.pointer or Point(width // 2, height // 2))
        held = slice(0) if controls.held is None else slice(controls.held, controls.held + 1)
        kept = self.bodies[held].copy()
        size = width * ONE, height * ONE
        kernels.advance(self.bodies, roles, reels, ticks, self._a_tick(1), size, pointer, tuple(controls.steer))  # type: ignore[arg-type]
        kept["age"] = self.bodies["age"][held]
        self.bodies[held] = kept

    def line_up(self) -> NDArray[np.int32]:
        """A row for each body on the stage, the furthest back first: its frame's left and top, its pose, its index."""
        rows, out = self.stage.size.h + _ROWS_BELOW, np.empty((len(self.bodies), 4), np.int32)
        starts = np.zeros(rows * len(self._depths), np.int32)
        return out[: kernels.line_up(self.bodies, *self.actor_animations.tables, starts, rows, out)]

    def position_of(self, index: int) -> Point:
        return Point(int(self.bodies["x"][index]) >> FRACTION_BITS, int(self.bodies["y"][index]) >> FRACTION_BITS)

    def state_of(self, index: int) -> ActorState | None:
        """None once it has died."""
        return _STATES[self.bodies["state"][index]]

    def _obey(self, controls: Controls) -> None:
        before, states = self._controls, self.actor_animations.casting.states
        for index in self.stage.players:
            body = self.bodies[index]
            if controls.goals != before.goals:
                body["aim_x"], body["aim_y"] = _fixed(on_stage(controls.goal, self.stage.size))
            if controls.attacks != before.attacks and body["state"] < ATTACKING and states[ActorState.ATTACK]:
                body["state"], body["age"] = ATTACKING, 0
            if controls.deaths != before.deaths and body["state"] < DYING:
                body["state"], body["age"] = DYING if states[ActorState.DIE] else GONE, 0

    def _cast(self, bodies: Records) -> Records:
        """Give the bodies their roles and layers. With nothing to show, there are none."""
        stage, actor_animations, placed = self.stage, self.actor_animations, len(self.stage.actors)
        self._depths = sorted({stage.crowd.depth, *(actor.depth for actor in stage.actors)})
        if not actor_animations.poses:
            return np.zeros(0, BODY)
        bodies = bodies.astype(BODY, copy=False)
        bodies["role"][:placed] = actor_animations.actor_roles
        bodies["role"][placed:] = np.resize(actor_animations.crowd_roles, stage.crowd.count)
        bodies["layer"][:placed] = [self._depths.index(actor.depth) for actor in stage.actors]
        bodies["layer"][placed:] = self._depths.index(stage.crowd.depth)
        return bodies

    def _spawn_actors(self) -> Records:
        stage = self.stage
        bodies = np.zeros(len(stage.actors), BODY)
        bodies["random"] = np.random.PCG64([stage.seed, 0]).random_raw(len(bodies))
        for body, actor in zip(bodies, stage.actors, strict=True):
            speed = math.sqrt(actor.velocity.x**2 + actor.velocity.y**2)
            share = Fraction(actor.top_speed / speed if speed > actor.top_speed else 1)
            body["x"], body["y"] = _fixed(actor.at)
            body["vx"], body["vy"] = (self._a_tick(part * share) for part in actor.velocity)
            body["speed"], body["movement"] = self._a_tick(actor.top_speed), kernels.MOVEMENTS[actor.movement]
            body["state"], body["facing"] = IDLE if actor.movement is Movement.PLAYER else WALKING, stage.faces_left
            if actor.movement is Movement.PLAYER:
                body["x"], body["y"] = body["aim_x"], body["aim_y"] = _fixed(on_stage(actor.at, stage.size))
            elif actor.movement is Movement.WANDER:
                body["aim_x"], body["aim_y"] = body["vx"], body["vy"]
        kernels.face_all(bodies)
        return bodies

    def _spawn_crowd(self) -> Records:
        """From the generator's raw bits, which no version of numpy changes. A larger crowd begins with a smaller."""
        crowd, (width, height) = self.stage.crowd, self.stage.size
        bits = np.random.PCG64([self.stage.seed, 1]).random_raw((crowd.count, 7)).T
        x, y, across, down, pace, phase = (bits[1:] >> np.uint64(32)) / 2**32
        across, down = across - 0.5, down - 0.5
        length = np.maximum(np.sqrt(across * across + down * down), 1e-9)
        bodies = np.zeros(crowd.count, BODY)
        bodies["random"], bodies["age"] = bits[0], phase * 2**20
        bodies["x"], bodies["y"] = x * width * ONE, y * height * ONE
        bodies["movement"], bodies["state"] = kernels.MOVEMENTS[crowd.movement], WALKING
        bodies["speed"] = speed = self._a_tick(crowd.top_speed) * (1 + pace) / 2
        bodies["vx"], bodies["vy"] = across / length * speed, down / length * speed
        # Followers gather in a disc, not in one spot.
        radius = np.sqrt(phase) * ONE * min(8 * math.sqrt(crowd.count), max(width, height) / 2)
        aim = radius if crowd.movement is Movement.FOLLOW else speed
        bodies["aim_x"], bodies["aim_y"] = across / length * aim, down / length * aim
        kernels.face_all(bodies)
        return bodies

    def _a_tick(self, a_second: Fraction | int) -> int:
        return max(-_FASTEST, min(round(a_second * ONE / self.stage.tick_rate), _FASTEST))


def _start_of(actor: Actor) -> object:
    return actor.at, actor.movement, actor.velocity, actor.top_speed


def _fixed(point: Point) -> tuple[int, int]:
    """The middle of a pixel, so that a rounding error never shows as a step."""
    return point.x * ONE + ONE // 2, point.y * ONE + ONE // 2
