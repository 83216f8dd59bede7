"""A regular grid of cells."""

from core.geometry import ORIGIN, Point, Size
from core.model import Model


class Grid(Model, frozen=True):
    """Cell (i, j) starts at `offset + (i, j) * (cell + spacing)`."""

    cell: Size
    offset: Point = ORIGIN
    spacing: Point = ORIGIN
