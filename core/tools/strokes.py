"""Freehand strokes and shapes, from the press of a button to its release."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from core.commands.layout import grow_to_hold
from core.commands.pixels import paint
from core.document import Document
from core.geometry import Point, Rect
from core.inks import Ink
from core.region import Region
from core.tools import raster
from core.tools.pointer import Pointer
from core.tools.target import Target

MAX_BRUSH = 64
LIVE_FRAMES = 16  # an edit across more frames than this shows in these, and reaches the rest on release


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

    @abstractmethod
    def move_to(self, pointer: Pointer) -> None: ...

    @property
    def cost(self) -> int:
        """Roughly how many writes `finished` has left to do."""
        return len(self._covered) * (len(self._target.others) - len(self._live.others))

    @property
    def missed(self) -> bool:
        """None of it fell where paint may land."""
        return all(region.empty for region in self._live.spread(self._covered))

    def finished(self) -> Document:
        """Also paints what is too slow to show live: many frames, and parts of frames that hang off the sheet."""
        sheet, target = self._before.sheet.rect, self._target
        covered = self._covered
        if target.others and len(covered) > 1:
            covered = [Region.union([region.clipped(target.reach) for region in covered])]
        overhangs = any(bounds.intersection(sheet) != bounds for _, bounds in target.places())
        if not overhangs and len(target.others) == len(self._live.others):
            return self.document
        regions = [region.trimmed() for region in target.spread(covered)]
        room = Rect.around([sheet, *(region.rect for region in regions if self._ink.colour[3])])
        moved = [region.moved(-room.x, -room.y) for region in regions]
        return paint(grow_to_hold(self._before, room), target.layer, moved, self._ink)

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


class Form(Enum):
    LINE = "Line"
    RECTANGLE = "Rectangle"
    ELLIPSE = "Ellipse"


class Shape(Mark):
    """Shift makes it regular, and Ctrl draws it from its middle."""

    def __init__(
        self, document: Document, target: Target, ink: Ink, brush: Brush, start: Point, form: Form, filled: bool
    ) -> None:
        super().__init__(document, target, ink, brush)
        self._start, self._form, self._filled = start, form, filled
        self.ends: tuple[Point, Point] | None = None

    def move_to(self, pointer: Pointer) -> None:
        start, end = self._start, pointer.pixel
        if pointer.shift:
            end = (raster.snapped_line_end if self._form is Form.LINE else raster.square_end)(start, end)
        if pointer.ctrl:
            start = Point(2 * start.x - end.x, 2 * start.y - end.y)
        if (start, end) == self.ends:
            return
        self.ends = start, end
        rect, oval = Rect.spanning(start, end), self._form is Form.ELLIPSE
        paths = [raster.line(start, end)] if self._form is Form.LINE else raster.rim(rect, oval)
        self._covered = [part for path in paths for part in raster.trace(path, self._brush.size, self._brush.round)]
        if self._filled and self._form is not Form.LINE:
            self._covered.append(raster.solid(rect, oval, self._target.reach))
        self.document = self._painted(self._before, self._covered)
