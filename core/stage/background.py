"""What lies behind the actors: the background, and the marks on the ground."""

import math
from fractions import Fraction

import numpy as np

from core.base.geometry import ORIGIN, Point, Rect, Size
from core.compositor.blit_modes import Sprite
from core.compositor.buffers import new_buffer, opaque_buffer
from core.compositor.draw import draw_sprite
from core.imaging.pixels import Rgb, Words
from core.model.stage import Actor, Background, Fit, Movement
from core.playback.backdrop import checkerboard

Checker = tuple[Rgb, Rgb]

_MARK_SPACING = 12
_LIGHT, _DARK = (255, 255, 255, 255), (20, 20, 28, 255)
GROUND_MARK = Sprite(np.array([[_LIGHT, _DARK]] * 3, np.uint8))  # one of the two shows on any background


class StageBackground:
    """The background at any time. With no colour it is the checkerboard, or clear if there is none."""

    def __init__(self, background: Background, size: Size, checker: Checker | None) -> None:
        self.key = background, size, checker
        self._size, self._velocity, self._period = size, ORIGIN, Size(1, 1)
        image, colour = background.image, background.colour
        if image is not None and background.fit is Fit.SCROLLING:
            # The picture is a window that moves over a buffer one image larger.
            self._velocity, self._period = background.velocity, image.size
            size = Size(size.w + image.size.w * bool(self._velocity.x), size.h + image.size.h * bool(self._velocity.y))
            checker = checker and (checker[0], checker[0])  # squares would jump at each lap
        self._whole = new_buffer(size.h, size.w)
        if colour is not None:
            self._whole[:] = opaque_buffer(np.array([[(*colour, 255)]], np.uint8))
        else:
            self._whole[:] = checkerboard(size, 8 * max(1, size.w // 640), checker) if checker else 0
        if image is not None:
            if background.fit is Fit.FIXED:
                pixels = image.read(Rect((image.size.w - size.w) // 2, (image.size.h - size.h) // 2, *size))
            else:
                tile = image.read(Rect(0, 0, *size).intersection(image.rect))
                pixels = np.pad(tile, ((0, size.h - tile.shape[0]), (0, size.w - tile.shape[1]), (0, 0)), "wrap")
            draw_sprite(self._whole, Sprite(pixels), ORIGIN)
        self._corner, self._window = ORIGIN, self._whole[: self._size.h, : self._size.w]

    def at(self, time: Fraction) -> Words:
        """The same object for as long as it has not moved."""
        corner = Point(*(-math.floor(v * time) % lap for v, lap in zip(self._velocity, self._period, strict=True)))
        if corner != self._corner:
            self._corner, self._window = corner, self._whole[Rect(*corner, *self._size).slices]
        return self._window


def ground_marks(actor: Actor, feet: Point, width: int, time: Fraction) -> list[Point]:
    """Marks round an actor's feet, fixed to the ground. Under one that stays, the ground runs like a treadmill."""
    treadmill = actor.velocity if actor.movement is Movement.STAY else ORIGIN
    ground = [start - math.floor(v * time + Fraction(1, 2)) for start, v in zip(actor.at, treadmill, strict=True)]
    spacing = _MARK_SPACING * max(actor.scale, width // 96)
    reach = max(width, 2 * spacing)
    left, top = feet.x - reach, feet.y - spacing
    xs = range(left + (ground[0] - left) % spacing, feet.x + reach, spacing)
    return [Point(x, y) for y in range(top + (ground[1] - top) % spacing, feet.y + spacing + 1, spacing) for x in xs]
