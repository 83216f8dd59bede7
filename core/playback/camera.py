"""Lays animations out in the preview, each in a cell of its own and all at one zoom."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from core.base.geometry import Point, Rect, Size

_FILL = 0.9  # of the preview, at most, for one animation
_SMALLEST = 16


@dataclass(frozen=True)
class Camera:
    bounds: tuple[Rect, ...]  # what each animation draws in, if it stands at (0, 0)
    zoom: float  # device pixels to a pixel of the buffer
    shrink: int  # sheet pixels to a pixel of the buffer: a huge frame is sampled, not drawn whole and scaled down
    size: Size  # of the buffer
    cells: tuple[Rect, ...]  # in the buffer
    origins: tuple[Point, ...]

    @classmethod
    def framing(cls, bounds: Sequence[Rect], viewport: Size, zoom: int = 0) -> "Camera":
        """A camera that shows these animations. A `zoom` of 0 is as large as fits."""
        count = len(bounds)
        width, height = (max(_SMALLEST, *sides) for sides in zip(*(each.size for each in bounds), strict=True))
        fill = _FILL if count == 1 else 1
        fits = {n: min(viewport.w / n / width, viewport.h / -(-count // n) / height) for n in range(1, count + 1)}
        scales = {n: max(1, math.floor(fit * fill)) if fit >= 1 else fit for n, fit in fits.items()}
        across = max(fits, key=lambda n: (scales[n], -(-count % n), fits[n]))  # then, the fewest cells left blank
        down = -(-count // across)
        shrink = 1 if zoom else max(1, math.floor(1 / fits[across]))
        scale = zoom or scales[across] * shrink
        size = Size(math.ceil(viewport.w / scale), math.ceil(viewport.h / scale))
        cells, origins = [], []
        for index, drawn in enumerate(bounds):
            row, column = divmod(index, across)
            left, top = size.w * column // across, size.h * row // down
            cell = Rect(left, top, size.w * (column + 1) // across - left, size.h * (row + 1) // down - top)
            cells.append(cell)
            x, y, w, h = (number // shrink for number in drawn)
            origins.append(Point(left + (cell.w - w) // 2 - x, top + (cell.h - h) // 2 - y))
        return cls(tuple(bounds), scale, shrink, size, tuple(cells), tuple(origins))

    def still_fits(self, bounds: Sequence[Rect]) -> bool:
        """Whether the bounds have changed so little that the camera can stay. Else each nudge would shift the view."""
        return len(bounds) == len(self.bounds) and all(map(_near, self.bounds, bounds))


def _near(old: Rect, new: Rect) -> bool:
    moves = old.x - new.x, old.y - new.y, old.right - new.right, old.bottom - new.bottom
    return max(map(abs, moves)) <= max(4, max(old.size) // 12)
