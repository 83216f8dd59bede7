"""Turns the simulation's state into a composition. The preview and the recorder both draw through it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect
from core.compositor.back_buffer import Composition
from core.compositor.bank import SpriteBank
from core.compositor.draw import Batch
from core.compositor.frame_sprites import FrameSprites
from core.stage.background import GROUND_MARK, Checker, StageBackground, ground_marks
from core.stage.messages import PlacedActor
from core.stage.records import ONE
from core.stage.simulation import Simulation


@dataclass(frozen=True, eq=False)
class RenderedTick:
    composition: Composition
    draw_list: NDArray[np.int32]  # see Simulation.draw_list
    actors: tuple[PlacedActor, ...]  # the furthest back first


class StageRenderer:
    def __init__(self, simulation: Simulation) -> None:
        self._sprites = FrameSprites(simulation.document)
        self._background: StageBackground | None = None
        self._numbers = np.empty(0, np.int32)  # the sprite of each pose; -1 until it is first shown
        self._numbered: object = None
        self._mark: tuple[SpriteBank, int] | None = None

    def render(self, simulation: Simulation, checker: Checker | None) -> RenderedTick:
        stage = simulation.stage
        if self._background is None or self._background.key != (stage.background, stage.size, checker):
            self._background = StageBackground(stage.background, stage.size, checker)
        draw_list = simulation.draw_list()
        xs, ys, numbers = draw_list[:, 0], draw_list[:, 1], self._sprites_of(simulation, draw_list[:, 2])
        bank, actors = self._sprites.bank, []
        for place in np.flatnonzero(draw_list[:, 3] < len(stage.actors)).tolist() if stage.actors else ():
            x, y, _, index = draw_list[place].tolist()
            ink = Rect(*bank.table[numbers[place], :4].tolist()).moved(x, y)
            actors.append(PlacedActor(index, simulation.position_of(index), ink))
        if marks := self._ground_marks(simulation, actors):
            xs, ys, numbers = map(np.concatenate, zip(np.array(marks, np.int32).T, (xs, ys, numbers), strict=True))
        background = self._background.at(simulation.tick / stage.tick_rate)
        composition = Composition(background, Batch(bank, xs, ys, numbers), stage.clips)
        return RenderedTick(composition, draw_list, tuple(actors))

    def _sprites_of(self, simulation: Simulation, poses: NDArray[np.int32]) -> NDArray[np.int32]:
        blit, animations = simulation.stage.blit, simulation.animations
        if self._sprites.follow(simulation.document) or self._numbered != (animations, blit):
            self._numbers, self._numbered = np.full(len(animations.poses), -1, np.int32), (animations, blit)
        numbers = self._numbers.take(poses)
        if numbers.min(initial=0) >= 0:
            return numbers
        for index in np.flatnonzero(np.bincount(poses[numbers < 0])).tolist():
            step, frame, mode, scale, variant = animations.poses[index]
            own_blit = blit.but(mode=mode or blit.mode)
            self._numbers[index] = self._sprites.number(frame.rect, own_blit, step.flip_x, step.flip_y, scale, variant)
        return self._numbers.take(poses)

    def _ground_marks(self, simulation: Simulation, actors: list[PlacedActor]) -> list[tuple[int, int, int]]:
        stage, bank = simulation.stage, self._sprites.bank
        marks: list[tuple[int, int, int]] = []
        for placed in actors:
            if (actor := stage.actors[placed.index]).ground_marks:
                if self._mark is None or self._mark[0] is not bank:
                    self._mark = bank, bank.add(GROUND_MARK)
                skin = simulation.animations.skins[simulation.animations.actor_skins[placed.index]]
                width, time = int(skin["right"] - skin["left"]) // ONE, simulation.tick / stage.tick_rate
                marks += [(*at, self._mark[1]) for at in ground_marks(actor, placed.feet, width, time)]
        return marks
