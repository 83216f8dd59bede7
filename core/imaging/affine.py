"""Maps of the plane that keep lines straight: moving, scaling, rotating and skewing."""

import math
from typing import NamedTuple

from core.base.geometry import Rect

Vector = tuple[float, float]

_DIGITS = 9  # rounding to these makes right angles and whole sizes exact


class Affine(NamedTuple):
    """(x, y) goes to (xx * x + xy * y + dx, yx * x + yy * y + dy). Coordinates are of pixel corners, with y down."""

    xx: float = 1
    xy: float = 0
    yx: float = 0
    yy: float = 1
    dx: float = 0
    dy: float = 0

    @classmethod
    def rotation(cls, degrees: float) -> "Affine":
        """Anticlockwise, as it is seen."""
        cos, sin = (round(ratio(math.radians(degrees)), 15) for ratio in (math.cos, math.sin))
        return cls(cos, sin, -sin, cos)

    @property
    def linear(self) -> "Affine":
        return Affine(*self[:4])

    @property
    def is_upright(self) -> bool:
        """Whether rows and columns stay level or upright."""
        return not (self.xy or self.yx) or not (self.xx or self.yy)

    @property
    def is_whole(self) -> bool:
        """Whether each pixel becomes a block of whole pixels."""
        return self.is_upright and all(round(number, _DIGITS) % 1 == 0 for number in self)

    @property
    def stretch(self) -> float:
        """How long the longer side of a pixel becomes."""
        return round(max(math.hypot(self.xx, self.yx), math.hypot(self.xy, self.yy)), _DIGITS)

    def map(self, x: float, y: float) -> Vector:
        return self.xx * x + self.xy * y + self.dx, self.yx * x + self.yy * y + self.dy

    def after(self, first: "Affine") -> "Affine":
        (xx, yx), (xy, yy) = self.linear.map(first.xx, first.yx), self.linear.map(first.xy, first.yy)
        return Affine(xx, xy, yx, yy, *self.map(first.dx, first.dy))

    def moved(self, dx: float, dy: float) -> "Affine":
        return self._replace(dx=self.dx + dx, dy=self.dy + dy)

    def inverse(self) -> "Affine":
        area = self.xx * self.yy - self.xy * self.yx
        back = Affine(self.yy / area, -self.xy / area, -self.yx / area, self.xx / area)
        return back.moved(*back.map(-self.dx, -self.dy))

    def bounds(self, rect: Rect) -> Rect:
        """The pixels that `rect` comes to touch."""
        corners = [self.map(x, y) for x in (rect.x, rect.right) for y in (rect.y, rect.bottom)]
        xs, ys = ([round(corner[axis], _DIGITS - 3) for corner in corners] for axis in (0, 1))
        return Rect.from_edges(math.floor(min(xs)), math.floor(min(ys)), math.ceil(max(xs)), math.ceil(max(ys)))
