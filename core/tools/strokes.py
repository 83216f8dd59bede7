"""Freehand strokes and shapes, from the press of a button to its release."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from core.base.geometry import Point, Rect
from core.commands.inks import Ink
from core.commands.layout import grow_to_hold
from core.commands.pixels import paint
from core.imaging.region import Region
from core.model.document import Document
from core.tools import raster
from core.tools.pointer import Pointer
from core.tools.target import Target

MAX_BRUSH = 64
LIVE_FRAMES = 32  # an edit across more frames than this shows in these, and reaches the rest on release
_LIVE_AREA = 2**19  # and a filled shape larger than this shows only its edge until then


@dataclass(frozen=True)
class Brush:
    size: int = 1
    round: bool = True
    pixel_perfect: bool = False
    pressure: bool = True  # a lighter touch makes it smaller

    def size_at(self, pointer: Pointer) -> int:
        return max(1, round(self.size * pointer.pressure)) if self.pressure else self.size


class Mark(ABC):
    """Paint that is being put down. `document` always shows all of it so far."""

    def __init__(self, document: Document, target: Target, ink: Ink, brush: Brush) -> None:
        self.document = self._before = document
        self._target, self._live = target, replace(target, others=target.others[:LIVE_FRAMES])
        self._ink, self._brush = ink, brush
        self._covered: list[Region] = []
        self._unshown: list[Region] = []

    @abstractmethod
    def move_to(self, pointer: Pointer) -> None: ...

    @property
    def area_left(self) -> int:
        """Roughly how many pixels `finished` has to write; none if `document` is complete."""
        sheet, target = self._before.sheet.rect, self._target
        extent = Region.of(Rect.around(region.rect for region in self._covered))
        if self._ink.colour[3] and any(part.rect.intersection(sheet) != part.rect for part in target.spread([extent])):
            return max(sheet.w * sheet.h, target.area)
        return target.area if self._unshown or len(target.others) > LIVE_FRAMES else 0

    @property
    def missed(self) -> bool:
        """None of it fell where paint may land."""
        return all(region.empty for part in self._covered + self._unshown for region in self._live.spread([part]))

    def finished(self, document: Document) -> Document:
        """All of it, with what is too slow to show live: many frames, a large fill, and what hangs off the sheet."""
        target, covered = self._target, self._covered + self._unshown
        if target.others and len(covered) > 1:
            covered = [Region.union([region.clipped(target.reach) for region in covered])]
        regions = [region.trimmed() for region in target.spread(covered)]
        room = Rect.around([document.sheet.rect, *(region.rect for region in regions if self._ink.colour[3])])
        moved = [region.moved(-room.x, -room.y) for region in regions]
        return paint(grow_to_hold(document, room), target.layer, moved, self._ink)

    def _painted(self, document: Document, regions: list[Region]) -> Document:
        return paint(document, self._target.layer, self._live.spread(regions), self._ink)


class Stroke(Mark):
    """Each move paints only what it adds, so a long stroke is no slower at its end than at its start."""

    def __init__(self, document: Document, target: Target, ink: Ink, brush: Brush, start: Point) -> None:
        super().__init__(document, target, ink, brush)
        self._tail = [start]  # the last point, and the one before
        self._size: int | None = None
        self._settled = document  # without the last point, which pixel-perfect may yet take back

    def move_to(self, pointer: Pointer) -> None:
        size = self._brush.size_at(pointer)
        if (pointer.pixel, size) == (self._tail[-1], self._size):
            return
        points = raster.line(self._tail[-1], pointer.pixel)
        if self._brush.pixel_perfect and self._brush.size == 1:
            points = np.array(self._without_corners([Point(*point) for point in points[1:].tolist()]))
            del self._covered[-1:]
            settled, last = raster.trace(points[:-1], 1, False), raster.trace(points[-1:], 1, False)
        else:
            sizes = np.linspace(self._size or size, size, len(points) + 1)[1:].round().astype(np.intp)
            settled, last = raster.trace(points, sizes, self._brush.round), []
            self._tail = [pointer.pixel]
        self._size = size
        self._covered += settled + last
        self._settled = self._painted(self._settled, settled)
        self.document = self._painted(self._settled, last)

    def _without_corners(self, points: list[Point]) -> list[Point]:
        """The points from the last one on, less the middle of every L."""
        kept, start = self._tail, len(self._tail) - 1
        for point in points:
            if len(kept) > 1 and abs(point.x - kept[-2].x) == abs(point.y - kept[-2].y) == 1:
                before, middle = kept[-2:]
                if middle in (Point(point.x, before.y), Point(before.x, point.y)):
                    kept.pop()
            kept.append(point)
        self._tail = kept[-2:]
        return kept[start:]


class ShapeKind(Enum):
    LINE = "Line"
    RECTANGLE = "Rectangle"
    ELLIPSE = "Ellipse"


class Shape(Mark):
    """Shift makes it regular, and Ctrl draws it from its middle."""

    def __init__(
        self, document: Document, target: Target, ink: Ink, brush: Brush, start: Point, form: ShapeKind, filled: bool
    ) -> None:
        super().__init__(document, target, ink, brush)
        self._start, self._form, self._filled = start, form, filled
        self._ends: tuple[Point, Point] | None = None

    def move_to(self, pointer: Pointer) -> None:
        start, end = self._start, pointer.pixel
        if pointer.shift:
            end = (raster.snapped_line_end if self._form is ShapeKind.LINE else raster.square_end)(start, end)
        if pointer.ctrl:
            start = Point(2 * start.x - end.x, 2 * start.y - end.y)
        if (start, end) == self._ends:
            return
        self._ends = start, end
        rect, oval = Rect.spanning(start, end), self._form is ShapeKind.ELLIPSE
        paths = [raster.line(start, end)] if self._form is ShapeKind.LINE else raster.rim(rect, oval)
        self._covered = [part for path in paths for part in raster.trace(path, self._brush.size, self._brush.round)]
        self._unshown = []
        if self._filled and self._form is not ShapeKind.LINE:
            inside = raster.solid(rect, oval, self._target.reach)
            live = inside.bits.size * (1 + len(self._live.others)) <= _LIVE_AREA
            (self._covered if live else self._unshown).append(inside)
        self.document = self._painted(self._before, self._covered)
