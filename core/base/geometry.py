"""Whole-pixel points, sizes and rectangles."""

from collections.abc import Iterable
from typing import NamedTuple


class Point(NamedTuple):
    x: int
    y: int


class Size(NamedTuple):
    w: int
    h: int


ORIGIN = Point(0, 0)


class Rect(NamedTuple):
    x: int
    y: int
    w: int
    h: int

    @classmethod
    def spanning(cls, a: Point, b: Point) -> "Rect":
        """The smallest rectangle that holds both pixels."""
        return cls(min(a.x, b.x), min(a.y, b.y), abs(a.x - b.x) + 1, abs(a.y - b.y) + 1)

    @classmethod
    def from_edges(cls, left: int, top: int, right: int, bottom: int) -> "Rect":
        return cls(left, top, right - left, bottom - top)

    @classmethod
    def around(cls, rects: Iterable["Rect"]) -> "Rect":
        """The smallest rectangle that holds them all; an empty one if there are none."""
        edges = [(x, y, x + w, y + h) for x, y, w, h in rects if w > 0 and h > 0]
        if not edges:
            return cls(0, 0, 0, 0)
        lefts, tops, rights, bottoms = zip(*edges, strict=True)
        return cls.from_edges(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def right(self) -> int:
        return self.x + self.w

    @property
    def bottom(self) -> int:
        return self.y + self.h

    @property
    def origin(self) -> Point:
        return Point(self.x, self.y)

    @property
    def size(self) -> Size:
        return Size(self.w, self.h)

    @property
    def empty(self) -> bool:
        return self.w <= 0 or self.h <= 0

    @property
    def slices(self) -> tuple[slice, slice]:
        """Index of this rectangle in an array of rows. It must not start left of or above zero."""
        return slice(self.y, self.y + self.h), slice(self.x, self.x + self.w)

    def contains(self, point: Point) -> bool:
        return self.x <= point.x < self.right and self.y <= point.y < self.bottom

    def moved(self, dx: int, dy: int) -> "Rect":
        return Rect(self.x + dx, self.y + dy, self.w, self.h)

    def grown(self, by: int) -> "Rect":
        return Rect(self.x - by, self.y - by, self.w + 2 * by, self.h + 2 * by)

    def scaled(self, by: int) -> "Rect":
        return Rect(self.x * by, self.y * by, self.w * by, self.h * by)

    def within(self, outer: "Rect") -> "Rect":
        """This rectangle, measured from the corner of `outer`."""
        return self.moved(-outer.x, -outer.y)

    def intersection(self, other: "Rect") -> "Rect":
        # A move of the brush makes hundreds of these calls, and min, max and properties would treble their cost.
        (x, y, w, h), (left, top, width, height) = self, other
        right, bottom = x + w if x + w < left + width else left + width, y + h if y + h < top + height else top + height
        x, y = x if x > left else left, y if y > top else top
        return Rect(x, y, right - x if right > x else 0, bottom - y if bottom > y else 0)

    def overlaps(self, other: "Rect") -> bool:
        (x, y, w, h), (left, top, width, height) = self, other
        return left < x + w and x < left + width and top < y + h and y < top + height and min(w, h, width, height) > 0


Halves = tuple[Rect, Rect]


def halves_at(rect: Rect, at: Point, stacked: bool) -> Halves | None:
    """Side by side, or `stacked`, with the cut through a pixel corner. None if one would be empty."""
    x, y, w, h = rect
    if stacked:
        halves = Rect(x, y, w, at.y - y), Rect(x, at.y, w, rect.bottom - at.y)
    else:
        halves = Rect(x, y, at.x - x, h), Rect(at.x, y, rect.right - at.x, h)
    return None if halves[0].empty or halves[1].empty else halves


def bands(rect: Rect, pixels: int = 2**20) -> list[Rect]:
    """`rect` in strips that are small enough to keep temporary arrays small."""
    height = max(64, pixels // max(rect.w, 1) // 64 * 64)
    return [Rect(rect.x, y, rect.w, min(height, rect.bottom - y)) for y in range(rect.y, rect.bottom, height)]
