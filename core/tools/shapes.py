"""Marks that are drawn anew at each move: lines, rectangles, ellipses, curves and polygons."""

from enum import Enum
from functools import partial
from itertools import pairwise

import numpy as np

from core.base.geometry import Point, Rect
from core.model.document import Document
from core.tools import raster
from core.tools.brush import Brush
from core.tools.mark import Mark
from core.tools.paint import Paint
from core.tools.pointer import Pointer
from core.tools.target import Target


class ShapeKind(Enum):
    LINE = "Line"
    RECTANGLE = "Rectangle"
    ELLIPSE = "Ellipse"


class Shape(Mark):
    """Shift makes it regular, and Ctrl draws it from its middle."""

    def __init__(
        self,
        document: Document,
        target: Target,
        paint: Paint,
        brush: Brush,
        start: Point,
        form: ShapeKind,
        filled: bool,
    ) -> None:
        super().__init__(document, target, paint, brush)
        self._start, self._form, self._filled = start, form, filled and form is not ShapeKind.LINE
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
        edge = [part for path in paths for part in self._brush.trace(path)]
        self._redraw(edge, partial(raster.solid, rect, oval, self._reach) if self._filled else None)


class _ClickedShape(Mark):
    """A shape that is given point by point. The next point follows the pointer until a release sets it down."""

    def __init__(self, document: Document, target: Target, paint: Paint, brush: Brush, start: Point) -> None:
        super().__init__(document, target, paint, brush)
        self._points = [start]
        self._shown: list[Point] = []

    def move_to(self, pointer: Pointer) -> None:
        self._show([*self._points, self._next_point(pointer)])

    def drop_loose_point(self) -> None:
        self._show([*self._points])

    def _next_point(self, pointer: Pointer) -> Point:
        return raster.snapped_line_end(self._points[-1], pointer.pixel) if pointer.shift else pointer.pixel

    def _show(self, points: list[Point]) -> None:
        if points != self._shown:
            self._shown = points
            self._draw(points)

    def _draw(self, points: list[Point]) -> None:
        raise NotImplementedError


class Curve(_ClickedShape):
    """Its two ends, and then the two points that pull it: a cubic Bezier curve."""

    def release(self, pointer: Pointer) -> bool:
        point = self._next_point(pointer)
        if self._points != [point]:  # a click, and no drag, leaves the end to the next click
            self._points.append(point)
        self.drop_loose_point()
        return len(self._points) == 4

    def _next_point(self, pointer: Pointer) -> Point:
        return super()._next_point(pointer) if len(self._points) == 1 else pointer.pixel

    def _draw(self, points: list[Point]) -> None:
        start, end, pulls = points[0], points[:2][-1], points[2:]
        path = raster.curve(start, pulls[0], pulls[-1], end) if pulls else raster.line(start, end)
        self._redraw(self._brush.trace(path))


class PolygonShape(_ClickedShape):
    """It ends with a click on its first corner, or a second click on its last."""

    def __init__(
        self, document: Document, target: Target, paint: Paint, brush: Brush, start: Point, filled: bool
    ) -> None:
        super().__init__(document, target, paint, brush, start)
        self._filled, self._clicked = filled, False
        self._last_click = start

    def release(self, pointer: Pointer) -> bool:
        first, reach = self._points[0], max(pointer.reach, 0.5)
        on_first = max(abs(pointer.x - first.x - 0.5), abs(pointer.y - first.y - 0.5)) <= reach
        again = pointer.pixel == self._last_click
        ends = self._clicked and (again or (on_first and len(self._points) > 2))
        if not (ends or again):
            self._points.append(self._next_point(pointer))
        self._clicked, self._last_click = True, pointer.pixel
        self.drop_loose_point()
        return ends

    def _draw(self, points: list[Point]) -> None:
        corners = list(dict.fromkeys(points)) if len(set(points)) < 3 else [*points, points[0]]
        path = np.concatenate([[points[0]], *(raster.line(*side)[1:] for side in pairwise(corners))])
        filled = self._filled and len(corners) > 3
        self._redraw(self._brush.trace(path), partial(raster.inside, path, self._reach) if filled else None)
