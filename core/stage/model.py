"""The stage, as the project stores it."""

from fractions import Fraction

from core.blit import Blit
from core.geometry import Size
from core.model import Model
from core.pixels import Rgb
from core.plane import Plane


class Background(Model, frozen=True):
    """What lies behind the sprites: the image if there is one, else the colour, else a checkerboard."""

    colour: Rgb | None = None
    image: Plane | None = None  # RGBA


class Stage(Model, frozen=True):
    size: Size = Size(320, 180)
    background: Background = Background()
    tick_rate: Fraction = Fraction(60)
    blit: Blit = Blit()
