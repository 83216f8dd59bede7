"""What passes between the game loop and the scene that it shows."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

from core.base.geometry import ORIGIN, Point, Size
from core.compositor.back_buffer import Composition
from core.imaging.pixels import Rgb, Words
from core.model.document import Document
from core.playback.transport import Transport


@dataclass(frozen=True)
class Snapshot:
    """All that a picture depends on but the time. Immutable, so the loop reads it with no lock."""

    document: Document
    animation: int  # an index; past the end if there are none
    transport: Transport
    viewport: Size  # in device pixels
    checker: tuple[Rgb, Rgb]
    zoom: int = 0  # device pixels to a pixel; 0 fits the viewport
    view: object = None  # the scene's own immutable settings
    uncapped: bool = False  # compose again at once, not at the next tick


@dataclass(frozen=True)
class Picture:
    buffer: Words
    zoom: float  # a whole number, unless the picture has to shrink to fit
    origin: Point = ORIGIN  # where in the buffer the scene's (0, 0) is
    details: object = None  # immutable, for the canvas's overlays
    source: Composition | None = None  # if it is known, only what differs from the last picture is repainted


class Scene(Protocol):
    """Used only on the loop's thread."""

    def compose(self, snapshot: Snapshot, time: Fraction, buffer_of: Callable[[Size], Words]) -> Picture:
        """Draw the scene at `time` seconds into the one buffer that `buffer_of` lends. Only this scene writes to it."""
        ...
