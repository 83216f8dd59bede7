"""The numbers of a grid, which apply as they are typed."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from core.base.geometry import Point, Size
from core.base.limits import MAX_SIDE
from core.model.grid import Grid
from widgets.common.controls import NumberBox, label, lay_out, one_shot, share_row

_TYPING_PAUSE_MS = 120  # so that 128 is not first cut as 1 and as 12
_PAIRS = (
    ("Cell", 1, ("Cell width", "Cell height"), "The size of each frame"),
    ("Count", 1, ("Columns", "Rows"), "Columns × rows. Setting either works out the cell's size."),
    ("Offset", -MAX_SIDE, ("Offset x", "Offset y"), "Where the first cell starts"),
    ("Spacing", 0, ("Spacing x", "Spacing y"), "The gap between cells"),
)


class GridForm(QWidget):
    edited = Signal(object)  # a Grid

    def __init__(self) -> None:
        super().__init__()
        self._grid, self._sheet = Grid(Size(1, 1)), Size(1, 1)
        self._boxes: list[NumberBox] = []
        self._typed_in: NumberBox | None = None
        self._pause = one_shot(self, lambda: self.edited.emit(self._grid), _TYPING_PAUSE_MS)
        layout = lay_out(QGridLayout(self), spacing=3)
        for place, (title, lowest, names, tip) in enumerate(_PAIRS):
            line, column = place // 2, place % 2 * 4
            layout.addWidget(label(title), line, column)
            for side, name in enumerate(names, 1):
                self._boxes.append(box := NumberBox(name, lowest, MAX_SIDE, tip=f"{name}\n{tip}"))
                box.valueChanged.connect(self._on_change(box))
                box.editingFinished.connect(self._finish)
                layout.addWidget(share_row(box), line, column + side)
                layout.setColumnStretch(column + side, 1)
        layout.setColumnMinimumWidth(3, 4)

    def show_grid(self, grid: Grid, sheet: Size) -> None:
        if (grid, sheet) != (self._grid, self._sheet):  # not our own edit coming back
            self._pause.stop()
            self._typed_in = None
        self._grid, self._sheet = grid, sheet
        self._show()

    def _show(self) -> None:
        grid = self._grid
        values = *grid.cell, *grid.counts(self._sheet), *grid.offset, *grid.spacing
        for box, value in zip(self._boxes, values, strict=True):
            if box is not self._typed_in:
                box.show_value(value)

    def _on_change(self, box: NumberBox) -> Callable[[], None]:
        def changed() -> None:
            w, h, columns, rows, left, top, gap_x, gap_y = (each.value() for each in self._boxes)
            grid = Grid(Size(w, h), Point(left, top), Point(gap_x, gap_y))
            if box is self._boxes[2]:
                grid = grid.with_columns(columns, self._sheet)
            elif box is self._boxes[3]:
                grid = grid.with_rows(rows, self._sheet)
            self._grid, self._typed_in = grid, box
            self._show()
            if not self._pause.isActive() or box.lineEdit().isModified():  # a held arrow key still applies
                self._pause.start()

        return changed

    def _finish(self) -> None:
        self._typed_in = None
        if self._pause.isActive():
            self._pause.stop()
            self.edited.emit(self._grid)
        self._show()
