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
from core.stage.messages import Controls, StageDetails, StageView
from core.stage.overlaps import OverlapFinder
from core.stage.renderer import StageRenderer
from core.stage.simulation import Simulation

_LONGEST_CATCH_UP = Fraction(1, 2)  # seconds; after a longer stall the stage falls behind, as a game does
_BUFFERS = 3  # on screen, waiting, and being drawn


@dataclass
class _StageRun:
    """The simulation and its clock, from one restart to the next."""

    restarts: int
    simulation: Simulation
    renderer: StageRenderer
    transport: Transport
    time: Fraction
    ticks_owed: Fraction = Fraction(0)

    def ticks_until(self, time: Fraction, transport: Transport) -> int:
        """How many ticks to run. A simulation cannot be scrubbed, so the only seek that counts is a step forward."""
        if transport.seeks == self.transport.seeks or not (transport.playing or self.transport.playing):
            rate = self.simulation.stage.tick_rate
            self.ticks_owed += min(max(time - self.time, Fraction(0)), max(_LONGEST_CATCH_UP, 1 / rate)) * rate
        self.transport, self.time = transport, time
        ticks, self.ticks_owed = divmod(self.ticks_owed, 1)
        return ticks


class StageScene:
    def __init__(self, controls: Controls) -> None:
        self.controls = controls  # the window replaces this at any time; it is read once a picture
        self._run: _StageRun | None = None
        self._finder = OverlapFinder()
        self._buffers: list[BackBuffer] = []

    def compose(self, snapshot: Snapshot, time: Fraction, buffer_of: Callable[[Size], Words]) -> Picture:
        view, document, controls = snapshot.view, snapshot.document, self.controls
        assert isinstance(view, StageView)
        if self._run is None or self._run.restarts != view.restarts:
            simulation = Simulation(document, controls)
            self._run = _StageRun(view.restarts, simulation, StageRenderer(simulation), snapshot.transport, time)
        simulation, stage = self._run.simulation, document.stage
        simulation.follow(document)
        simulation.advance(self._run.ticks_until(time, snapshot.transport), controls)
        rendered = self._run.renderer.render(simulation, snapshot.checker)
        buffer = self._back_buffer_of(buffer_of(stage.size))
        if snapshot.uncapped:  # pictures between two ticks are equal, and redrawing nothing would measure nothing
            buffer.shown = None
        buffer.show(rendered.composition)
        details = StageDetails(
            stage,
            rendered.actors,
            len(rendered.draw_list),
            simulation.tick,
            tuple(simulation.state_of(index) for index in stage.players if len(simulation.bodies)),
            self._finder.find(simulation, rendered.draw_list) if view.overlaps else None,
            buffer.redrawn if view.dirty_regions else None,
            bool(simulation.animations.by_state.states[ActorState.ATTACK]),
        )
        fit = min(snapshot.viewport.w / stage.size.w, snapshot.viewport.h / stage.size.h)
        zoom = snapshot.zoom or math.floor(fit) or fit
        return Picture(buffer.words, zoom, details=details, source=rendered.composition)

    def _back_buffer_of(self, words: Words) -> BackBuffer:
        buffer = next((buffer for buffer in self._buffers if buffer.words is words), None) or BackBuffer(words=words)
        self._buffers = [buffer, *(other for other in self._buffers if other is not buffer)][:_BUFFERS]
        return buffer
