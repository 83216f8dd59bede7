"""Freehand marks: the pencil's stroke, the filled contour and the spray."""

from functools import partial

import numpy as np

from core.base.geometry import Point
from core.model.document import Document
from core.tools import raster
from core.tools.brush import Brush
from core.tools.mark import Mark
from core.tools.paint import Paint
from core.tools.pointer import Pointer
from core.tools.target import Target

_MOST_DOTS = 1024  # in one move of the spray


class Stroke(Mark):
    """Each move paints only what it adds, so a long stroke is no slower at its end than at its start."""

    def __init__(self, document: Document, target: Target, paint: Paint, brush: Brush, start: Point) -> None:
        super().__init__(document, target, paint, brush)
        self._path = [start]
        self._size: int | None = None
        self._settled = document  # without the last point, which pixel-perfect may yet take back

    def move_to(self, pointer: Pointer) -> None:
        brush, size = self._brush, self._brush.size_at(pointer)
        if (pointer.pixel, size) == (self._path[-1], self._size):
            return
        points = raster.line(self._path[-1], pointer.pixel)
        added = [Point(*point) for point in points[1:].tolist()]
        if brush.pixel_perfect and brush.width == 1:
            points = np.array(self._add_without_corners(added))
            del self._covered[-1:]
            settled, last = brush.trace(points[:-1]), brush.trace(points[-1:])
        else:
            sizes = np.linspace(self._size or size, size, len(points) + 1)[1:].round().astype(np.intp)
            settled, last = brush.trace(points, sizes), []
            self._path += added
        self._size = size
        self._covered += settled + last
        self._settled = self._painted(self._settled, settled)
        self.document = self._painted(self._settled, last)

    def _add_without_corners(self, points: list[Point]) -> list[Point]:
        """Extends the path, less the middle of every L. Returns it from what was its last point on."""
        path, start = self._path, len(self._path) - 1
        for point in points:
            if len(path) > 1 and raster.is_corner(path[-2], path[-1], point):
                path.pop()
            path.append(point)
        return path[start:]


class Contour(Stroke):
    """A stroke that is closed and filled on release."""

    def release(self, pointer: Pointer) -> bool:
        closing = raster.line(self._path[-1], self._path[0])
        self._covered += self._brush.trace(closing)
        self._inside = partial(raster.inside, np.concatenate([self._path, closing]), self._reach)
        return True


class Spray(Mark):
    """Scatters the brush over a disc. One pass paints about `density` percent of the pixels that it crosses."""

    def __init__(
        self, document: Document, target: Target, paint: Paint, brush: Brush, width: int, density: int, seed: int | None
    ) -> None:
        super().__init__(document, target, paint, brush)
        disc = raster.dab(Point(0, 0), width, True)
        self._offsets = np.argwhere(disc.bits)[:, ::-1] + disc.rect.origin
        self._width, self._share = width, density / 100 / np.count_nonzero(brush.tip.bits)
        self._random = np.random.default_rng(seed)
        self._last: Point | None = None

    def move_to(self, pointer: Pointer) -> None:
        path = raster.line(self._last or pointer.pixel, pointer.pixel)
        swept = len(self._offsets) if self._last is None else self._width * max(len(path) - 1, 0.25)
        count = min(self._random.poisson(swept * self._share * pointer.pressure), _MOST_DOTS)
        if self._last is None:
            count = max(count, 1)
        centres = path[np.sort(self._random.integers(len(path), size=count))]
        dots = self._brush.trace(centres + self._random.choice(self._offsets, count))
        self._last = pointer.pixel
        self._covered += dots
        self.document = self._painted(self.document, dots)
