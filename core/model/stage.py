"""The stage, as the project stores it."""

from enum import StrEnum
from fractions import Fraction

from msgspec import field

from core.base.geometry import ORIGIN, Point, Rect, Size
from core.base.limits import MAX_SIDE
from core.base.value import Model
from core.imaging.pixels import Rgb
from core.model.blit import Blit, BlitMode
from core.model.plane import Plane

MAX_ACTORS = 256
MAX_CROWD = 100_000
MAX_CLIPS = 64
MAX_SCALE = 16
MAX_SPEED = 4_000  # pixels a second
MAX_DEPTH = 99
MAX_SEED = 999_999
MAX_STAGE_SIDE = 4_096
PRESETS = tuple(
    Size(*sides)
    for sides in [(320, 180), (320, 200), (320, 240), (640, 360), (640, 480), (800, 600), (1280, 720), (1920, 1080)]
)


def _check(what: str, least: int, most: int, *numbers: int) -> None:
    if not all(least <= number <= most for number in numbers):
        raise ValueError(f"{what} must be from {least:,} to {most:,}")


def on_stage(point: Point, size: Size) -> Point:
    """The nearest place where an actor can stand."""
    return Point(min(max(point.x, 0), size.w), min(max(point.y, 0), size.h))


class Fit(StrEnum):
    FIXED = "fixed"  # once, in the middle
    TILED = "tiled"
    SCROLLING = "scrolling"


class Background(Model, frozen=True):
    """What lies behind the sprites: the image if there is one, else the colour, else a checkerboard."""

    colour: Rgb | None = None
    image: Plane | None = None  # RGBA
    fit: Fit = Fit.FIXED
    velocity: Point = Point(-30, 0)  # pixels a second, while it scrolls

    def __post_init__(self) -> None:
        _check("the background's velocity", -MAX_SPEED, MAX_SPEED, *self.velocity)


class Movement(StrEnum):
    STAY = "stay"
    BOUNCE = "bounce"
    WRAP = "wrap"
    FOLLOW = "follow"  # the mouse
    WANDER = "wander"
    PLAYER = "player"


class ActorState(StrEnum):
    """What a player can be doing."""

    IDLE = "idle"
    WALK = "walk"
    WALK_LEFT = "walk left"
    WALK_RIGHT = "walk right"
    WALK_UP = "walk up"
    WALK_DOWN = "walk down"
    WALK_UP_LEFT = "walk up left"
    WALK_UP_RIGHT = "walk up right"
    WALK_DOWN_LEFT = "walk down left"
    WALK_DOWN_RIGHT = "walk down right"
    ATTACK = "attack"
    DIE = "die"


class ActorSettings(Model, frozen=True):
    """What an actor and a crowd have in common."""

    animation: str = ""  # by name. If there is none such, an actor plays the first and a crowd a mix
    movement: Movement = Movement.STAY
    mode: BlitMode | None = None  # by default, the stage's
    scale: int = 1
    depth: int = 0  # the higher is in front; of equals, the one that stands lower on the stage
    top_speed: int = 60  # pixels a second

    def __post_init__(self) -> None:
        _check("an actor's scale", 1, MAX_SCALE, self.scale)
        _check("an actor's depth", -MAX_DEPTH, MAX_DEPTH, self.depth)
        _check("an actor's top speed", 0, MAX_SPEED, self.top_speed)


class Actor(ActorSettings, frozen=True):
    at: Point = ORIGIN  # where its pivot starts
    velocity: Point = Point(40, 0)  # pixels a second
    still: int | None = None  # the one step that a static actor shows
    ground_marks: bool = False
    variant: str = ""  # by name. If there is none such, it is the plain art

    def __post_init__(self) -> None:
        super().__post_init__()
        _check("an actor's position", -MAX_SIDE, MAX_SIDE, *self.at)
        _check("an actor's velocity", -MAX_SPEED, MAX_SPEED, *self.velocity)
        _check("a static actor's step", 0, 2**31, self.still or 0)


class Crowd(ActorSettings, frozen=True):
    movement: Movement = Movement.WANDER
    count: int = 0
    variant: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        _check("the size of a crowd", 0, MAX_CROWD, self.count)
        if self.movement is Movement.PLAYER:
            raise ValueError("a crowd cannot be steered")


class Stage(Model, frozen=True):
    size: Size = PRESETS[0]
    background: Background = Background()
    tick_rate: Fraction = Fraction(60)
    blit: Blit = Blit()
    actors: tuple[Actor, ...] = ()
    crowd: Crowd = Crowd()
    clips: tuple[Rect, ...] = ()  # if there are any, actors show only inside them
    # Animations by name, where the artist overrode what their names suggest. An empty name is none.
    states: dict[ActorState, str] = field(default_factory=dict)
    faces_left: bool = False  # the art of animations whose names give no direction
    seed: int = 1

    def __post_init__(self) -> None:
        _check("the stage's sides", 1, MAX_STAGE_SIDE, *self.size)
        _check("the number of actors", 0, MAX_ACTORS, len(self.actors))
        _check("the number of clip rectangles", 0, MAX_CLIPS, len(self.clips))
        _check("the seed", 0, MAX_SEED, self.seed)
        for clip in self.clips:
            _check("a clip rectangle's corner", -MAX_SIDE, MAX_SIDE, *clip.origin)
            _check("a clip rectangle's sides", 1, MAX_SIDE, *clip.size)

    @property
    def empty(self) -> bool:
        return not (self.actors or self.crowd.count)

    @property
    def players(self) -> list[int]:
        return [index for index, actor in enumerate(self.actors) if actor.movement is Movement.PLAYER]
