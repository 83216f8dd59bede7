"""Turns the simulation's present moment into a composition. The preview and the recorder both draw through it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect
from core.compositor.back_buffer import Composition
from core.compositor.bank import SpriteBank
from core.compositor.draw import Batch
from core.compositor.frame_sprites import FrameSprites
from core.stage.background import GROUND_MARK, Checker, StageBackground, ground_marks
from core.stage.records import ONE
from core.stage.simulation import Simulation
from core.stage.view import Standing


@dataclass(frozen=True, eq=False)
class Moment:
    composition: Composition
    line_up: NDArray[np.int32]  # see World.line_up
    actors: tuple[Standing, ...]  # the furthest back first


class Renderer:
    def __init__(self, world: Simulation) -> None:
        self._sprites = FrameSprites(world.document)
        self._scenery: StageBackground | None = None
        self._numbers = np.empty(0, np.int32)  # the sprite of each pose; -1 until it is first shown
        self._numbered: object = None
        self._mark: tuple[SpriteBank, int] | None = None

    def render(self, world: Simulation, checker: Checker | None) -> Moment:
        stage = world.stage
        if self._scenery is None or self._scenery.key != (stage.background, stage.size, checker):
            self._scenery = StageBackground(stage.background, stage.size, checker)
        line_up = world.line_up()
        xs, ys, numbers = line_up[:, 0], line_up[:, 1], self._sprites_of(world, line_up[:, 2])
        bank, actors = self._sprites.bank, []
        for place in np.flatnonzero(line_up[:, 3] < len(stage.actors)).tolist() if stage.actors else ():
            x, y, _, index = line_up[place].tolist()
            ink = Rect(*bank.table[numbers[place], :4].tolist()).moved(x, y)
            actors.append(Standing(index, world.position_of(index), ink))
        if marks := self._ground_marks(world, actors):
            xs, ys, numbers = map(np.concatenate, zip(np.array(marks, np.int32).T, (xs, ys, numbers), strict=True))
        background = self._scenery.at(world.tick / stage.tick_rate)
        return Moment(Composition(background, Batch(bank, xs, ys, numbers), stage.clips), line_up, tuple(actors))

    def _sprites_of(self, world: Simulation, poses: NDArray[np.int32]) -> NDArray[np.int32]:
        blit, actor_animations = world.stage.blit, world.actor_animations
        if self._sprites.follow(world.document) or self._numbered != (actor_animations, blit):
            self._numbers, self._numbered = np.full(len(actor_animations.poses), -1, np.int32), (actor_animations, blit)
        numbers = self._numbers.take(poses)
        if numbers.min(initial=0) >= 0:
            return numbers
        for index in np.flatnonzero(np.bincount(poses[numbers < 0])).tolist():
            step, frame, mode, scale = actor_animations.poses[index]
            own_blit = blit.but(mode=mode or blit.mode)
            self._numbers[index] = self._sprites.number(frame.rect, own_blit, step.flip_x, step.flip_y, scale)
        return self._numbers.take(poses)

    def _ground_marks(self, world: Simulation, actors: list[Standing]) -> list[tuple[int, int, int]]:
        stage, bank = world.stage, self._sprites.bank
        marks: list[tuple[int, int, int]] = []
        for standing in actors:
            if (actor := stage.actors[standing.index]).ground_marks:
                if self._mark is None or self._mark[0] is not bank:
                    self._mark = bank, bank.add(GROUND_MARK)
                role = world.actor_animations.tables[0][world.actor_animations.actor_roles[standing.index]]
                width, time = int(role["right"] - role["left"]) // ONE, world.tick / stage.tick_rate
                marks += [(*at, self._mark[1]) for at in ground_marks(actor, standing.feet, width, time)]
        return marks
