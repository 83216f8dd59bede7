"""What the window and the running stage tell each other. Importing this loads no kernel."""

from dataclasses import dataclass

from core.base.geometry import ORIGIN, Point, Rect
from core.imaging.pixels import Bits
from core.model.stage import ActorState, Stage


@dataclass(frozen=True)
class StageView:
    restarts: int = 0  # the simulation starts again whenever this changes
    overlaps: bool = False
    dirty_regions: bool = False


@dataclass(frozen=True)
class Controls:
    """The keyboard and mouse. Presses are counted, so none is lost between two ticks."""

    steer: Point = ORIGIN
    pointer: Point | None = None
    goal: Point = ORIGIN
    goals: int = 0
    attacks: int = 0
    deaths: int = 0
    held: int | None = None  # the actor that is being dragged


@dataclass(frozen=True)
class PlacedActor:
    """Where one of the stage's own actors is."""

    index: int
    feet: Point
    ink: Rect


@dataclass(frozen=True, eq=False)
class Overlaps:
    outlines: tuple[Rect, ...] = ()  # the boxes of the stage's actors, and of whoever touches them
    boxes: tuple[Rect, ...] = ()  # where boxes overlap
    pixels: tuple[tuple[Point, Bits], ...] = ()  # where masks do


@dataclass(frozen=True, eq=False)
class StageDetails:
    """What one picture of the stage shows, for the overlays."""

    stage: Stage
    actors: tuple[PlacedActor, ...]  # the furthest back first
    count: int  # with the crowd
    tick: int
    players: tuple[ActorState | None, ...]  # None for one that has died
    overlaps: Overlaps | None
    redrawn: Bits | None  # a flag for each cell
    can_attack: bool
