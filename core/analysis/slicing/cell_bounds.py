"""Settles how far a found grid's cells reach: as far as they can without taking in a label."""

from typing import NamedTuple

import numpy as np

from core.analysis.slicing.annotations import AnnotatedSheet
from core.analysis.slicing.cut import grid_cut
from core.analysis.slicing.gutters import without_extrusion
from core.analysis.slicing.lettering import SENTENCE
from core.analysis.slicing.sheet_ink import SheetInk
from core.base.geometry import Point, Rect, Size
from core.imaging.pixels import Bits, ink_bounds
from core.model.grid import Grid

_SOLID = 0.75  # cells with more ink than this are tiles or boxes, whose edges show


class GridAxis(NamedTuple):
    offset: int
    cell: int
    spacing: int

    @property
    def pitch(self) -> int:
        return self.cell + self.spacing


def settled(grid: Grid, sheet: AnnotatedSheet) -> Grid:
    picture = sheet.picture
    if any(grid.spacing) and not any(lines.any() for lines in picture.lines):
        grid = _without_needless_spacing(grid, picture)
    return _clear_of_labels(_on_boxes(without_extrusion(grid, picture), sheet.boxes), sheet)


def as_strip(grid: Grid, cells: list[Rect], area: Rect) -> Grid:
    """If each row has one frame, wherever in it, the rows are the frames of something that moves. So with columns."""
    columns, rows = len({cell.x for cell in cells}), len({cell.y for cell in cells})
    x, y = _axes(grid)
    if 1 < columns < rows == len(cells):
        return _grid(GridAxis(area.x, area.w, 0), y)
    if 1 < rows < columns == len(cells):
        return _grid(x, GridAxis(area.y, area.h, 0))
    return grid


def whole_cells(grid: Grid, sheet: AnnotatedSheet) -> Rect:
    """The part between the labels, less the blank between them and the cells at this grid's pitch."""
    part, art = sheet.between_labels, ink_bounds(sheet.picture.shapes)
    spans = []
    for along, axis in enumerate(_axes(grid)):
        start, stop = part.origin[along], part.origin[along] + part.size[along]
        first, last = art.origin[along], art.origin[along] + art.size[along]
        if stop < sheet.picture.size[along]:
            stop = min(stop, last + (start - last) % axis.pitch)
        elif start:
            start = max(start, first - (first - stop) % axis.pitch)
        spans.append((start, stop))
    (left, right), (top, bottom) = spans
    return Rect.from_edges(left, top, right, bottom)


def labels_shown(grid: Grid, sheet: AnnotatedSheet) -> list[Rect]:
    """The credits and row headings that share a cell with art. Other words in a cell are part of the drawing."""
    if not sheet.labels:
        return []
    cells = grid_cut(sheet.picture.art, grid).rects
    shown = [label for label in sheet.labels if any(map(label.rect.overlaps, cells))]
    rows = [grid.cell_at(label.rect.origin).y for label in shown]
    headings = len(set(rows)) > 1 and 2 * len(set(rows)) >= len({cell.y for cell in cells})
    return [label.rect for label in shown if headings or label.letters >= SENTENCE]


def _axes(grid: Grid) -> list[GridAxis]:
    return list(map(GridAxis, grid.offset, grid.cell, grid.spacing))


def _grid(x: GridAxis, y: GridAxis) -> Grid:
    return Grid(Size(x.cell, y.cell), Point(x.offset, y.offset), Point(x.spacing, y.spacing))


def _without_needless_spacing(grid: Grid, picture: SheetInk) -> Grid:
    """Blank between sprites belongs to their cells, unless the sheet's margins or solid cells show it to be spacing."""
    axes = _axes(grid)
    if all(
        (side - 2 * axis.offset + axis.spacing) % axis.pitch == 0 for axis, side in zip(axes, picture.size, strict=True)
    ):
        return grid
    cells = grid_cut(picture.shapes, grid).rects
    if np.count_nonzero(picture.shapes) > _SOLID * len(cells) * grid.cell.w * grid.cell.h:
        return grid
    reach = Rect.around(cells)
    for along, (offset, cell, spacing) in enumerate(axes):
        before = min(max(offset, 0), spacing)
        if reach.origin[along] + reach.size[along] + spacing - before <= picture.size[along]:
            axes[along] = GridAxis(offset - before, cell + spacing, 0)
    return _grid(*axes)


def _on_boxes(grid: Grid, boxes: list[Rect]) -> Grid:
    """Guide boxes round a few cells say where all the cells start, if they are of the cells' size."""
    corners = {
        Point(*((at - side) % axis.pitch for at, axis in zip(box.origin, _axes(grid), strict=True)))
        for box in boxes
        for side in (0, 1)
        if box.grown(side).size == grid.cell
    }
    if len(corners) != 1:
        return grid
    shifts = zip(corners.pop(), _axes(grid), strict=True)
    return grid.but(offset=Point(*(at + round((axis.offset - at) / axis.pitch) * axis.pitch for at, axis in shifts)))


def _clear_of_labels(grid: Grid, sheet: AnnotatedSheet) -> Grid:
    for along in (1, 0):
        if not (labels := labels_shown(grid, sheet)):
            break
        axes, spans = _axes(grid), [(rect.origin[along], rect.size[along]) for rect in labels]
        axes[along] = _clear_of(axes[along], np.asarray(sheet.picture.art.any(along)), spans)
        grid = _grid(*axes)
    return grid


def _clear_of(axis: GridAxis, inked: Bits, spans: list[tuple[int, int]]) -> GridAxis:
    """Moved, or failing that shortened, so that the cells with ink miss those spans that no cell's ink reaches."""
    places = np.flatnonzero(inked) - axis.offset
    starts = np.unique(places // axis.pitch) * axis.pitch + axis.offset
    first, last = (places % axis.pitch).min(), (places % axis.pitch).max() + 1
    low, high = last - axis.cell, first + axis.cell  # as far as a cell could reach, from where it starts now
    for at, length in spans:
        lows, highs = at - starts + length, at - starts
        if not ((highs < last) & (lows > first)).any():
            low, high = lows[lows <= first].max(initial=low), highs[highs >= last].min(initial=high)
    low = max(low, min(0, -starts[0]))
    cell = int(min(axis.cell, high - low))
    return GridAxis(axis.offset + int(np.clip(0, low, high - cell)), cell, axis.pitch - cell)
