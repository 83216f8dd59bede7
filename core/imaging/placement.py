"""Where pixels go when they are repeated elsewhere: a whole-pixel shift, after an optional flip."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from core.base.geometry import ORIGIN, Point, Rect
from core.imaging.region import Region


class Placement(NamedTuple):
    shift: Point = ORIGIN
    flipped: bool = False  # left and right change places about the line x = 0, before the shift

    def rect(self, rect: Rect) -> Rect:
        return Rect(-rect.right if self.flipped else rect.x, rect.y, rect.w, rect.h).moved(*self.shift)

    def pixel(self, pixel: Point) -> Point:
        return self.rect(Rect(*pixel, 1, 1)).origin

    def region(self, region: Region) -> Region:
        flipped = region.mirrored(Rect(0, 0, 0, 0), True, False) if self.flipped else region
        return flipped.moved(*self.shift)

    def array(self, rows: NDArray[Any]) -> NDArray[Any]:
        """The contents of a rectangle, as they lie in the placed rectangle."""
        return rows[:, ::-1] if self.flipped else rows

    def moved(self, dx: int, dy: int) -> "Placement":
        return Placement(Point(self.shift.x + dx, self.shift.y + dy), self.flipped)

    def then(self, other: "Placement") -> "Placement":
        x = -self.shift.x if other.flipped else self.shift.x
        return Placement(other.shift, self.flipped != other.flipped).moved(x, self.shift.y)

    def turned_about(self, rect: Rect) -> "Placement":
        """Facing the other way, with `rect` still going to the same place."""
        return Placement(Point(rect.x + rect.right, 0), flipped=True).then(self)

    @property
    def inverse(self) -> "Placement":
        return Placement(Point(self.shift.x if self.flipped else -self.shift.x, -self.shift.y), self.flipped)
