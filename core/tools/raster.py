"""Which pixels a line, a shape or a brush covers."""

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Point, Rect
from core.imaging.pixels import Bits
from core.imaging.region import Region

Path: TypeAlias = NDArray[np.intp]  # (n, 2): x and y, each pixel near the one before
_POINTS_A_REGION = 64  # so that a long diagonal costs its length, not the area of its bounds
_SLOPES = ((1, 0), (2, 1), (1, 1), (1, 2), (0, 1))


def line(start: Point, end: Point) -> Path:
    """With runs as even as they can be, as a pixel artist would draw it."""
    reach = np.subtract(end, start)
    count = int(np.abs(reach).max()) + 1
    return np.asarray(start + np.sign(reach) * (np.arange(count)[:, None] * (np.abs(reach) + 1) // count))


def snapped_line_end(start: Point, end: Point) -> Point:
    """The nearest end that makes the line level, upright, diagonal or a clean 2:1."""
    dx, dy = abs(end.x - start.x), abs(end.y - start.y)
    across, down = max(_SLOPES, key=lambda s: (s[0] * dx + s[1] * dy) ** 2 / (s[0] ** 2 + s[1] ** 2))
    runs = max(1, round((across * (dx + 1) + down * (dy + 1)) / (across**2 + down**2)))
    return _towards(start, end, max(0, runs * across - 1), max(0, runs * down - 1))


def square_end(start: Point, end: Point) -> Point:
    side = max(abs(end.x - start.x), abs(end.y - start.y))
    return _towards(start, end, side, side)


def _towards(start: Point, end: Point, dx: int, dy: int) -> Point:
    return Point(start.x + (dx if end.x >= start.x else -dx), start.y + (dy if end.y >= start.y else -dy))


def _insets(w: int, h: int, oval: bool) -> NDArray[np.intp]:
    """How many pixels each row of the shape leaves out at either end."""
    if not oval:
        return np.zeros(h, np.intp)
    # The radii are a little short, or the smallest circles would come out square.
    heights = (np.arange(h) + 0.5 - h / 2) / (h / 2 - 0.1)
    insets = np.ceil(w / 2 - 0.5 - (w / 2 - 0.1) * np.sqrt(1 - heights**2)).astype(np.intp).clip(0, (w - 1) // 2)
    insets[(h - 1) // 2 : h // 2 + 1] = 0
    return insets


def solid(rect: Rect, oval: bool, within: Rect) -> Region:
    part = rect.intersection(within)
    if not oval or part.empty:
        return Region.of(part)
    rows, columns = part.within(rect).slices
    insets, xs = _insets(rect.w, rect.h, oval)[rows, None], np.arange(rect.w)[columns]
    return Region(part, np.minimum(xs, rect.w - 1 - xs) >= insets)


def rim(rect: Rect, oval: bool) -> list[Path]:
    """The left and right halves of a shape's edge, one pixel thick."""
    insets = _insets(rect.w, rect.h, oval)
    around = np.pad(insets, 1, constant_values=(rect.w + 1) // 2)
    lengths = np.maximum(1, np.maximum(around[:-2], around[2:]) - insets)
    ys = np.repeat(np.arange(rect.h), lengths)
    xs = insets[ys] + np.arange(len(ys)) - (np.cumsum(lengths) - lengths)[ys]
    return [np.stack([x + rect.x, ys + rect.y], 1) for x in (xs, rect.w - 1 - xs)]


def is_corner(before: Point, middle: Point, after: Point) -> bool:
    """Whether three pixels in a row make an L."""
    diagonal = abs(after.x - before.x) == abs(after.y - before.y) == 1
    return diagonal and middle in (Point(after.x, before.y), Point(before.x, after.y))


def curve(start: Point, pull_start: Point, pull_end: Point, end: Point) -> Path:
    """A cubic Bezier curve, one pixel thick. Of the pixels that make an L, those furthest from the curve go first."""
    controls = np.array([start, pull_start, pull_end, end], float)
    t = np.linspace(0, 1, 12 * int(np.abs(np.diff(controls, axis=0)).max()) + 2)[:, None]
    exact = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ controls
    pixels = np.floor(exact + 0.5).astype(np.intp)
    firsts = np.flatnonzero(np.r_[True, np.diff(pixels, axis=0).any(1)])
    errors = np.minimum.reduceat(np.hypot(*(exact - pixels).T), firsts)
    points = [Point(*point) for point in pixels[firsts].tolist()]
    kept = np.ones(len(points), bool)
    for place in (np.argsort(-errors[1:-1], kind="stable") + 1).tolist():
        if kept[place - 1] and kept[place + 1] and is_corner(*points[place - 1 : place + 2]):
            kept[place] = False
    return np.asarray(pixels[firsts[kept]])


def inside(path: Path, within: Rect) -> Region:
    """The pixels that a closed path with no gaps winds round. Those on the path may or may not be among them."""
    rect = Rect.spanning(Point(*path.min(0).tolist()), Point(*path.max(0).tolist())).intersection(within)
    ways = np.diff(path[:, 1])
    xs, ys = (np.where(ways[:, None] > 0, path[:-1], path[1:]) - rect.origin).T  # the upper end of each step
    counted = (ys >= 0) & (ys < rect.h) & (xs < rect.w) & (not rect.empty)
    turns = np.zeros((rect.h, rect.w), np.int8)
    np.add.at(turns, (ys[counted], xs[counted].clip(0)), ways[counted])
    return Region(rect, turns.cumsum(1, np.int8) != 0)


def polygon(points: list[Point], within: Rect) -> Region:
    from PIL import Image, ImageDraw

    rect = Rect.around(Rect(*point, 1, 1) for point in points).intersection(within)
    if rect.empty:
        return Region.of(rect)
    image = Image.new("1", rect.size)
    corners = [(x - rect.x, y - rect.y) for x, y in (*points, points[0])]
    ImageDraw.Draw(image).polygon(corners, fill=1)
    ImageDraw.Draw(image).line(corners, fill=1)
    return Region(rect, np.asarray(image.convert("L")) > 0)


@lru_cache(maxsize=256)
def _tip(size: int, round_tip: bool) -> Bits:
    rect = Rect(0, 0, size, size)
    return solid(rect, round_tip, rect).bits


def dab(at: Point, size: int, round_tip: bool) -> Region:
    """What the brush covers when it is set down once."""
    return Region(Rect(at.x - size // 2, at.y - size // 2, size, size), _tip(size, round_tip))


def trace(path: Path, sizes: int | NDArray[np.intp], round_tip: bool) -> list[Region]:
    """What the brush covers along a path, at one size or a size for each point."""
    sizes = np.broadcast_to(sizes, len(path))
    regions = []
    for start in range(0, len(path), _POINTS_A_REGION):
        points, widths = path[start : start + _POINTS_A_REGION], sizes[start : start + _POINTS_A_REGION]
        corners = points - widths[:, None] // 2
        origin = corners.min(0)
        rect = Rect(*origin.tolist(), *((corners + widths[:, None]).max(0) - origin).tolist())
        bits = np.zeros((rect.h, rect.w), bool)
        if widths.max() == 1:
            bits[tuple((corners - origin).T[::-1])] = True
        else:
            for (x, y), size in zip((corners - origin).tolist(), widths.tolist(), strict=True):
                bits[y : y + size, x : x + size] |= _tip(size, round_tip)
        regions.append(Region(rect, bits))
    return regions
