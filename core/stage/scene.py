"""The stage as a scene of the preview's game loop."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from core.base.geometry import Size
from core.compositor.back_buffer import BackBuffer
from core.imaging.pixels import Words
from core.model.stage import ActorState
from core.playback.scene import Picture, Snapshot
from core.playback.transport import Transport
from core.stage.overlaps import OverlapFinder
from core.stage.renderer import Renderer
from core.stage.simulation import Simulation
from core.stage.view import Controls, StageDetails, StageView

_LONGEST_CATCH_UP = Fraction(1, 2)  # seconds; after a longer stall the stage falls behind, as a game does
_BUFFERS = 3  # on screen, waiting, and being drawn


@dataclass
class _Run:
    """From one restart to the next."""

    restarts: int
    world: Simulation
    renderer: Renderer
    transport: Transport
    time: Fraction
    ticks_owed: Fraction = Fraction(0)

    def ticks_until(self, time: Fraction, transport: Transport) -> int:
        """A simulation cannot be scrubbed, so of the play head's jumps only a step forward while paused counts."""
        if transport.seeks == self.transport.seeks or not (transport.playing or self.transport.playing):
            rate = self.world.stage.tick_rate
            self.ticks_owed += min(max(time - self.time, Fraction(0)), max(_LONGEST_CATCH_UP, 1 / rate)) * rate
        self.transport, self.time = transport, time
        ticks, self.ticks_owed = divmod(self.ticks_owed, 1)
        return ticks


class StageScene:
    def __init__(self, controls: Controls) -> None:
        self.controls = controls  # the window replaces this at any time; it is read once a picture
        self._run: _Run | None = None
        self._finder = OverlapFinder()
        self._buffers: list[BackBuffer] = []

    def compose(self, snapshot: Snapshot, time: Fraction, buffer_of: Callable[[Size], Words]) -> Picture:
        view, document, controls = snapshot.view, snapshot.document, self.controls
        assert isinstance(view, StageView)
        if self._run is None or self._run.restarts != view.restarts:
            world = Simulation(document, controls)
            self._run = _Run(view.restarts, world, Renderer(world), snapshot.transport, time)
        run, stage = self._run, document.stage
        run.world.follow(document)
        run.world.advance(run.ticks_until(time, snapshot.transport), controls)
        moment = run.renderer.render(run.world, snapshot.checker)
        buffer = self._remembering(buffer_of(stage.size))
        if snapshot.uncapped:  # pictures between two ticks are equal, and redrawing nothing would measure nothing
            buffer.shown = None
        buffer.show(moment.composition)
        details = StageDetails(
            stage,
            moment.actors,
            len(moment.line_up),
            run.world.tick,
            tuple(run.world.state_of(index) for index in stage.players if len(run.world.bodies)),
            self._finder.find(run.world, moment.line_up) if view.overlaps else None,
            buffer.redrawn if view.dirty_regions else None,
            bool(run.world.actor_animations.casting.states[ActorState.ATTACK]),
        )
        fit = min(snapshot.viewport.w / stage.size.w, snapshot.viewport.h / stage.size.h)
        return Picture(
            buffer.words, snapshot.zoom or math.floor(fit) or fit, details=details, source=moment.composition
        )

    def _remembering(self, words: Words) -> BackBuffer:
        buffer = next((buffer for buffer in self._buffers if buffer.words is words), None) or BackBuffer(words=words)
        self._buffers = [buffer, *(other for other in self._buffers if other is not buffer)][:_BUFFERS]
        return buffer
