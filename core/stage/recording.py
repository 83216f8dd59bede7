"""The stage as a stream of pictures, for the exporters."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from PIL import Image

from core.base.errors import UserError
from core.base.limits import check_frame_count
from core.compositor.back_buffer import BackBuffer
from core.imaging.pixels import Pixels
from core.model.document import Document
from core.stage.renderer import StageRenderer
from core.stage.simulation import Simulation


def record_stage(document: Document, seconds: Fraction) -> Iterator[tuple[Pixels, Fraction]]:
    """Each tick's straight RGBA picture and how long it lasts, from the stage's start, with nobody at the controls.

    It is clear where the preview shows the checkerboard. The durations add up to `seconds`.
    """
    stage = document.stage
    ticks = math.ceil(seconds * stage.tick_rate)
    check_frame_count(ticks)
    simulation = Simulation(document)
    if not len(simulation.bodies):
        raise UserError("there is nobody on the stage to record: add an actor or a crowd")
    renderer, buffer = StageRenderer(simulation), BackBuffer()
    for tick in range(ticks):
        words = buffer.show(renderer.render(simulation, None).composition)
        picture = Image.frombuffer("RGBA", stage.size, words.data, "raw", "BGRa")  # type: ignore[arg-type]
        yield np.array(picture), min(1 / stage.tick_rate, seconds - tick / stage.tick_rate)
        simulation.advance(1)
