"""A regular grid of cells."""

from enum import StrEnum

from core.base.geometry import ORIGIN, Point, Rect, Size
from core.base.value import Model


class GridShape(StrEnum):
    TABLE = "grid"
    ROW = "horizontal strip"
    COLUMN = "vertical strip"
    WHOLE = "whole sheet"


class Grid(Model, frozen=True):
    """Cell (i, j) starts at `offset + (i, j) * (cell + spacing)`."""

    cell: Size
    offset: Point = ORIGIN
    spacing: Point = ORIGIN

    def __post_init__(self) -> None:
        if min(self.cell) < 1 or min(self.spacing) < 0:
            raise ValueError("a grid's cells are at least 1x1 and its spacing is not negative")

    def lefts(self, sheet: Size) -> range:
        """Where each column starts. The last may hang over the sheet's edge."""
        return range(self.offset.x, sheet.w, self.cell.w + self.spacing.x)

    def tops(self, sheet: Size) -> range:
        return range(self.offset.y, sheet.h, self.cell.h + self.spacing.y)

    def counts(self, sheet: Size) -> Size:
        """The columns and rows that fit whole; at least one of each."""
        whole = Size(sheet.w - self.cell.w + 1, sheet.h - self.cell.h + 1)
        return Size(max(1, len(self.lefts(whole))), max(1, len(self.tops(whole))))

    def shape(self, sheet: Size) -> GridShape:
        columns, rows = self.counts(sheet)
        if columns > 1:
            return GridShape.TABLE if rows > 1 else GridShape.ROW
        return GridShape.COLUMN if rows > 1 else GridShape.WHOLE

    def with_columns(self, columns: int, sheet: Size) -> "Grid":
        return self.but(cell=Size(_share(sheet.w, columns, self.offset.x, self.spacing.x), self.cell.h))

    def with_rows(self, rows: int, sheet: Size) -> "Grid":
        return self.but(cell=Size(self.cell.w, _share(sheet.h, rows, self.offset.y, self.spacing.y)))

    def cell_at(self, point: Point) -> Rect:
        """The cell that holds the pixel, or whose spacing does."""
        x, y = (
            at - (at - offset) % (cell + spacing)
            for at, offset, cell, spacing in zip(point, self.offset, self.cell, self.spacing, strict=True)
        )
        return Rect(x, y, *self.cell)


def _share(length: int, count: int, offset: int, spacing: int) -> int:
    """The size of `count` cells along a side. The far margin is the offset again, or none, whichever comes out even."""
    room = length - offset - (count - 1) * spacing
    margin = next((margin for margin in (offset, 0, spacing) if (room - margin) % count == 0), 0)
    return max(1, (room - margin) // count)
