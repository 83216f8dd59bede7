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
from core.stage.messages import Controls
from core.stage.records import ATTACKING, BODY, DYING, FRACTION_BITS, GONE, IDLE, ONE, WALKING, Records

_FASTEST = 4096 * ONE  # a tick, however long a tick is
_ROWS_BELOW = 256  # actors that slide out at the bottom are still sorted
_STATES = ActorState.IDLE, ActorState.WALK, ActorState.ATTACK, ActorState.DIE, None  # by a body's `state`


class Simulation:
    """`bodies` holds the stage's actors in order, then its crowd."""

    def __init__(self, document: Document, controls: Controls | None = None) -> None:
        self.document = document
        self.animations = ActorAnimations(document)
        self.tick = 0
        self._controls = controls or Controls()
        self.bodies = self._assign_skins(np.concatenate([self._spawn_actors(), self._spawn_crowd()]))

    @property
    def stage(self) -> Stage:
        return self.document.stage

    def follow(self, document: Document) -> None:
        """Takes up an edited document. Only the bodies whose settings changed start again."""
        old, self.document = self.stage, document
        if not self.animations.is_valid_for(document):
            self.animations = ActorAnimations(document)
        elif old is document.stage:
            return
        stage, running = self.stage, self.bodies
        actors, crowd = self._spawn_actors(), running[len(old.actors) :]
        same_stage = len(running) and (old.size, old.tick_rate, old.seed) == (stage.size, stage.tick_rate, stage.seed)
        if same_stage:
            earlier: dict[object, list[int]] = {}
            for index, actor in enumerate(old.actors):
                earlier.setdefault(_start_settings(actor), []).append(index)
            for index, actor in enumerate(stage.actors):
                if same := earlier.get(_start_settings(actor)):
                    actors[index] = running[same.pop(0)]
        motions = {(crowd.count, crowd.movement, crowd.top_speed) for crowd in (old.crowd, stage.crowd)}
        if not same_stage or len(motions) > 1:
            crowd = self._spawn_crowd()
        self.bodies = self._assign_skins(np.concatenate([actors, crowd]))

    def advance(self, ticks: int, controls: Controls | None = None) -> None:
        controls = controls or self._controls
        if controls is not self._controls and len(self.bodies):
            self._apply_controls(controls)
        self._controls, self.tick = controls, self.tick + ticks
        width, height = self.stage.size
        skins, cycles = self.animations.skins, self.animations.cycles
        pointer = _fixed(controls.pointer or Point(width // 2, height // 2))
        held = slice(0) if controls.held is None else slice(controls.held, controls.held + 1)
        kept = self.bodies[held].copy()
        size, (x, y) = (width * ONE, height * ONE), controls.steer
        kernels.advance(self.bodies, skins, cycles, ticks, self._per_tick(1), size, pointer, (x, y))
        kept["age"] = self.bodies["age"][held]
        self.bodies[held] = kept

    def draw_list(self) -> NDArray[np.int32]:
        """A row for each body on the stage, the furthest back first: its frame's left and top, its pose, its index."""
        rows, out = self.stage.size.h + _ROWS_BELOW, np.empty((len(self.bodies), 4), np.int32)
        starts = np.zeros(rows * len(self._depths), np.int32)
        tables = self.animations.skins, self.animations.cycles, self.animations.pose_table
        return out[: kernels.draw_list(self.bodies, *tables, starts, rows, out)]

    def position_of(self, index: int) -> Point:
        return Point(int(self.bodies["x"][index]) >> FRACTION_BITS, int(self.bodies["y"][index]) >> FRACTION_BITS)

    def state_of(self, index: int) -> ActorState | None:
        """None once it has died."""
        return _STATES[int(self.bodies["state"][index])]

    def _apply_controls(self, controls: Controls) -> None:
        before, states = self._controls, self.animations.by_state.states
        for index in self.stage.players:
            body = self.bodies[index]
            if controls.goals != before.goals:
                body["aim_x"], body["aim_y"] = _fixed(on_stage(controls.goal, self.stage.size))
            if controls.attacks != before.attacks and body["state"] < ATTACKING and states[ActorState.ATTACK]:
                body["state"], body["age"] = ATTACKING, 0
            if controls.deaths != before.deaths and body["state"] < DYING:
                body["state"], body["age"] = DYING if states[ActorState.DIE] else GONE, 0

    def _assign_skins(self, bodies: Records) -> Records:
        """Gives the bodies their skins and layers. With nothing to show, there are no bodies."""
        stage, animations, placed = self.stage, self.animations, len(self.stage.actors)
        self._depths = sorted({stage.crowd.depth, *(actor.depth for actor in stage.actors)})
        if not animations.poses:
            return np.zeros(0, BODY)
        bodies = bodies.astype(BODY, copy=False)
        bodies["skin"][:placed] = animations.actor_skins
        bodies["skin"][placed:] = np.resize(animations.crowd_skins, stage.crowd.count)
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
            body["vx"], body["vy"] = (self._per_tick(part * share) for part in actor.velocity)
            body["speed"], body["movement"] = self._per_tick(actor.top_speed), kernels.MOVEMENTS[actor.movement]
            body["state"], body["facing"] = IDLE if actor.movement is Movement.PLAYER else WALKING, stage.faces_left
            if actor.movement is Movement.PLAYER:
                body["x"], body["y"] = body["aim_x"], body["aim_y"] = _fixed(on_stage(actor.at, stage.size))
            elif actor.movement is Movement.WANDER:
                body["aim_x"], body["aim_y"] = body["vx"], body["vy"]
        kernels.face_all(bodies)
        return bodies

    def _spawn_crowd(self) -> Records:
        """Random bodies, from raw bits that no version of numpy changes. A larger crowd begins with the smaller one."""
        crowd, (width, height) = self.stage.crowd, self.stage.size
        bits = np.random.PCG64([self.stage.seed, 1]).random_raw((crowd.count, 7)).T
        x, y, across, down, pace, phase = (bits[1:] >> np.uint64(32)) / 2**32
        across, down = across - 0.5, down - 0.5
        length = np.maximum(np.sqrt(across * across + down * down), 1e-9)
        bodies = np.zeros(crowd.count, BODY)
        bodies["random"], bodies["age"] = bits[0], phase * 2**20
        bodies["x"], bodies["y"] = x * width * ONE, y * height * ONE
        bodies["movement"], bodies["state"] = kernels.MOVEMENTS[crowd.movement], WALKING
        bodies["speed"] = speed = self._per_tick(crowd.top_speed) * (1 + pace) / 2
        bodies["vx"], bodies["vy"] = across / length * speed, down / length * speed
        # Followers gather in a disc, not in one spot.
        radius = np.sqrt(phase) * ONE * min(8 * math.sqrt(crowd.count), max(width, height) / 2)
        aim = radius if crowd.movement is Movement.FOLLOW else speed
        bodies["aim_x"], bodies["aim_y"] = across / length * aim, down / length * aim
        kernels.face_all(bodies)
        return bodies

    def _per_tick(self, per_second: Fraction | int) -> int:
        return max(-_FASTEST, min(round(per_second * ONE / self.stage.tick_rate), _FASTEST))


def _start_settings(actor: Actor) -> object:
    return actor.at, actor.movement, actor.velocity, actor.top_speed


def _fixed(point: Point) -> tuple[int, int]:
    """The middle of a pixel in fixed point, so that a rounding error never shows as a step."""
    return point.x * ONE + ONE // 2, point.y * ONE + ONE // 2
