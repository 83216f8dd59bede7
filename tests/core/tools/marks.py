"""Draws with any tool, as the window would."""

from core.base.geometry import Point
from core.tools.brush import Brush
from core.tools.flood import FloodOptions
from core.tools.gradient import Gradient, GradientOptions
from core.tools.pointer import Pointer
from core.tools.shapes import Curve, PolygonShape, Shape, ShapeKind
from core.tools.strokes import Contour, Spray, Stroke

THIN = Brush()
TOOLS = {  # each makes a mark from a document, a target, a paint, a brush and a point
    "pencil": Stroke,
    "contour": Contour,
    "spray": lambda *given: Spray(*given[:-1], 5, 60, seed=1),
    "line": lambda *given: Shape(*given, ShapeKind.LINE, False),
    "rectangle": lambda *given: Shape(*given, ShapeKind.RECTANGLE, True),
    "ellipse": lambda *given: Shape(*given, ShapeKind.ELLIPSE, True),
    "curve": Curve,
    "polygon": lambda *given: PolygonShape(*given, True),
}


def at(x, y):
    return Pointer(x + 0.5, y + 0.5)


def finish(mark, before):
    return mark.finished(before) if mark.area_left else mark.document


def mark_of(tool, document, target, paint, points, brush=THIN):
    """Drags through the points, or clicks each if the tool is worked by clicks."""
    mark = TOOLS[tool](document, target, paint, brush, Point(*points[0]))
    for point in points:
        mark.move_to(at(*point))
        if tool in ("curve", "polygon"):
            mark.release(at(*point))
    if tool not in ("curve", "polygon"):
        mark.release(at(*points[-1]))
    return mark


def draw(tool, document, target, paint, points, brush=THIN):
    return finish(mark_of(tool, document, target, paint, points, brush), document)


def gradient(document, target, paint, start, end, **options):
    mark = Gradient(document, target, paint, Point(*start), GradientOptions(**options), FloodOptions())
    mark.move_to(at(start[0] + 1, start[1] - 2))  # it leaves nothing of where it has been
    mark.move_to(at(*end))
    return finish(mark, document)
