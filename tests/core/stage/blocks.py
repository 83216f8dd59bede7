"""Art in which a colour tells the frame, and a black mark tells which way it faces."""

from fractions import Fraction

import numpy as np

from core.base.geometry import Rect, Size
from core.compositor.back_buffer import BackBuffer
from core.compositor.buffers import buffer_as_rgba
from core.model.animation import Animation, Frame, Step
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.stage import Background, Stage
from core.stage.renderer import StageRenderer

SIDE, STEPS = 8, 3
SKY = (0, 0, 200)


def blocks(*names, duration=Fraction(1, 10), **stage):
    """An animation of three solid squares for each name. Red is 100 plus its number, green the step's."""
    pixels = np.zeros((SIDE * len(names), SIDE * STEPS, 4), np.uint8)
    frames, animations = {}, []
    for row, name in enumerate(names):
        for column in range(STEPS):
            id, rect = len(frames), Rect(column * SIDE, row * SIDE, SIDE, SIDE)
            frames[id] = Frame.standing(id, rect)
            pixels[rect.slices] = 100 + row, column, 0, 255
            pixels[rect.y, rect.right - 1] = 0, 0, 0, 255
        animations.append(Animation(name, tuple(Step(row * STEPS + column, duration) for column in range(STEPS))))
    stage = {"size": Size(100, 60), "background": Background(SKY), **stage}
    return Document(Sheet.of(pixels), frames=frames, animations=tuple(animations), stage=Stage(**stage))


def picture_of(simulation):
    return buffer_as_rgba(BackBuffer().show(StageRenderer(simulation).render(simulation, None).composition))[..., :3]


def block_at(picture, document, feet):
    """The animation and step that stand there, and whether they are mirrored."""
    x, y = feet
    red, step, _ = picture[y - 2, x].tolist()
    return document.animations[red - 100].name, step, not picture[y - SIDE, x - SIDE // 2].any()


def shown(simulation, index=0):
    return block_at(picture_of(simulation), simulation.document, simulation.position_of(index))
