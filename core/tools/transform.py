"""How lifted pixels have been moved, scaled, rotated and skewed, and what dragging each handle does to that."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from core.base.geometry import Point, Rect
from core.imaging.affine import Affine, Vector

MOST_SKEW = 80
_HALF_SLOPE = math.degrees(math.atan(0.5))
_CLEAN_ANGLES = (0, _HALF_SLOPE, 45, 90 - _HALF_SLOPE, 90)  # at which a line has even steps
_NEAR = 0.05  # of the box: a handle so near the pivot has no leverage about it


@dataclass(frozen=True)
class Transform:
    """The box is scaled, skewed and rotated about its middle, in that order, and then shifted.

    A *spot* is a point of the box, from -0.5 to 0.5 each way; a *handle* is a corner or a side, from -1 to 1.
    """

    box: Rect  # where the pixels were lifted
    shift: Vector = (0, 0)
    scale: Vector = (1, 1)  # negative for a flip
    angle: float = 0  # degrees anticlockwise
    skew: Vector = (0, 0)  # degrees by which the sides lean to the right, and the top rises to the right
    pivot: Vector = (0, 0)  # a spot

    @property
    def size(self) -> Point:
        """Negative for a flip."""
        return Point(round(self.box.w * self.scale[0]), round(self.box.h * self.scale[1]))

    @cached_property
    def matrix(self) -> Affine:
        """From the sheet as it was to the sheet as it is. An upright box lies on whole pixels."""
        linear = self._unscaled.after(Affine(self.scale[0], 0, 0, self.scale[1]))
        x, y = self._middle
        if linear.is_upright:
            w, h = (abs(round(side)) for side in linear.map(*self.box.size))
            x, y = _on_pixels(x, w), _on_pixels(y, h)
        elif self.angle % 90 == 45:  # or a diagonal blade, stood upright, could fall between two columns
            x, y = _on_pixels(x, 1), _on_pixels(y, 1)
        from_x, from_y = linear.map(self.box.x + self.box.w / 2, self.box.y + self.box.h / 2)
        return linear.moved(x - from_x, y - from_y)

    @cached_property
    def bounds(self) -> Rect:
        return self.matrix.bounds(self.box)

    def point(self, spot: Vector) -> Vector:
        """Where a spot is on the sheet."""
        return self.matrix.map(self.box.x + (spot[0] + 0.5) * self.box.w, self.box.y + (spot[1] + 0.5) * self.box.h)

    def spot(self, point: Vector) -> Vector:
        x, y = self.matrix.inverse().map(*point)
        return (x - self.box.x) / self.box.w - 0.5, (y - self.box.y) / self.box.h - 0.5

    def moved(self, dx: float, dy: float) -> "Transform":
        return replace(self, shift=(self.shift[0] + dx, self.shift[1] + dy))

    def flipped(self, flip_x: bool) -> "Transform":
        """This transform mirrored in place: left to right if `flip_x`, else top to bottom."""
        x, y = self.scale
        skew = -self.skew[0], -self.skew[1]
        return replace(self, scale=(-x, y) if flip_x else (x, -y), angle=-self.angle, skew=skew)

    def matrix_for(self, box: Rect) -> Affine:
        """The same change, made to another box."""
        if box.size != self.box.size:
            return replace(self, box=box).matrix
        dx, dy = box.x - self.box.x, box.y - self.box.y
        return self.matrix.after(Affine(dx=-dx, dy=-dy)).moved(dx, dy) if dx or dy else self.matrix

    def with_angle(self, angle: float) -> "Transform":
        return self._holding(self.pivot, replace(self, angle=180 - (180 - angle) % 360))

    def with_skew(self, x: float, y: float, anchor: Vector | None = None) -> "Transform":
        x, y = (min(max(degrees, -MOST_SKEW), MOST_SKEW) for degrees in (x, y))
        return self._holding(anchor or self.pivot, replace(self, skew=(x, y)))

    def with_size(self, width: float, height: float, anchor: Vector = (-0.5, -0.5)) -> "Transform":
        """In whole pixels, and at least one."""
        width, height = (round(side) or math.copysign(1, side) for side in (width, height))
        return self._holding(anchor, replace(self, scale=(width / self.box.w, height / self.box.h)))

    def with_pivot(self, point: Vector) -> "Transform":
        """On the nearest corner or middle of a pixel."""
        return replace(self, pivot=self.spot((round(point[0] * 2) / 2, round(point[1] * 2) / 2)))

    def scaled_by_drag(self, handle: Point, by: Vector, keep_shape: bool, about_pivot: bool) -> "Transform":
        anchor = self._anchor(handle) if about_pivot else (-handle.x / 2, -handle.y / 2)
        pulls = zip(handle, self._unscaled.inverse().map(*by), anchor, self.size, strict=True)
        x, y = (1 + pull / (side / 2 - held) / size if side else 1 for side, pull, held, size in pulls)
        if keep_shape:
            both = max(abs(factor) for factor, side in zip((x, y), handle, strict=True) if side)
            x, y = math.copysign(both, x), math.copysign(both, y)
        return self.with_size(self.size.x * x, self.size.y * y, anchor)

    def rotated_by_drag(self, start: Vector, end: Vector, snap: bool) -> "Transform":
        x, y = self.point(self.pivot)
        turn = math.degrees(math.atan2(start[1] - y, start[0] - x) - math.atan2(end[1] - y, end[0] - x))
        return self.with_angle(_rounded_angle(self.angle + turn, snap))

    def skewed_by_drag(self, handle: Point, by: Vector, snap: bool) -> "Transform":
        """The handle's side slides along itself."""
        anchor, skew = self._anchor(handle), list(self.skew)
        along, across = (0, 1) if handle.y else (1, 0)
        frame = Affine.rotation(self.angle) if handle.y else replace(self, skew=(skew[0], 0))._unscaled
        lever = (handle[across] / 2 - anchor[across]) * self.size[across]
        slope = math.tan(math.radians(skew[along])) - frame.inverse().map(*by)[along] / lever
        skew[along] = _rounded_angle(math.degrees(math.atan(slope)), snap)
        return self.with_skew(skew[0], skew[1], anchor)

    @property
    def _middle(self) -> Vector:
        return self.box.x + self.box.w / 2 + self.shift[0], self.box.y + self.box.h / 2 + self.shift[1]

    @cached_property
    def _unscaled(self) -> Affine:
        x, y = (-round(math.tan(math.radians(degrees)), 12) for degrees in self.skew)
        return Affine.rotation(self.angle).after(Affine(xy=x)).after(Affine(yx=y))

    def _anchor(self, handle: Point) -> Vector:
        """The pivot; or the far side, if the pivot is on the handle's."""
        sides = zip(handle, self.pivot, strict=True)
        x, y = (-side / 2 if side and abs(side / 2 - at) < _NEAR else at for side, at in sides)
        return x, y

    def _holding(self, spot: Vector, changed: "Transform") -> "Transform":
        """`changed`, shifted so that this spot stays where it is."""
        (x, y), (new_x, new_y) = (
            each._unscaled.map(spot[0] * each.size.x, spot[1] * each.size.y) for each in (self, changed)
        )
        return replace(changed, shift=(round(self.shift[0] + x - new_x, 9), round(self.shift[1] + y - new_y, 9)))


def _on_pixels(middle: float, length: int) -> float:
    """The nearest middle that a side of this many whole pixels can have."""
    return math.floor(middle + (1e-6 if length % 2 else 0.5 - 1e-6)) + length % 2 / 2


def _rounded_angle(degrees: float, snap: bool) -> float:
    if not snap:
        return round(degrees)
    quarters, rest = divmod(degrees, 90)
    return quarters * 90 + min(_CLEAN_ANGLES, key=lambda angle: abs(angle - rest))
