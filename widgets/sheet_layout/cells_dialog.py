"""Asks for the cells and the order in which to lay the frames out again."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from core.base.geometry import Point
from core.base.limits import MAX_FRAMES
from core.commands import layout_cells
from core.commands.layout_cells import Cells, Places
from core.model.document import Document
from core.tools.target import LEAST_AREA
from widgets.common.controls import NumberBox, SegmentedControl, named
from widgets.session.editor import Editor
from widgets.session.form_dialog import FormDialog
from widgets.sheet_layout.fields import AnchorField, SizeFields

_ORDERS = {
    "keep": ("As now", "Every frame keeps its row and column"),
    "animation": ("By animation", "A row for each animation"),
    "columns": ("In columns", "The frames in their order, so many to a row"),
}


class CellsDialog(FormDialog):
    """With `reorder` it lays the sheet out again; without, it only resizes the cells."""

    def __init__(self, parent: QWidget, editor: Editor, reorder: bool) -> None:
        super().__init__(parent, *(("Lay out again", "Lay Out") if reorder else ("Resize cells", "Resize")))
        self._editor, self._document = editor, editor.document
        grid = self._document.grid
        self._order = self.add_field("Order", SegmentedControl("Order", _ORDERS))
        self._order.show_value("animation" if reorder else "keep")
        columns = min(8, len(self._document.frames))
        self._columns = self.add_field("Columns", NumberBox("Columns", 1, MAX_FRAMES, value=columns))
        self._anchor = AnchorField((1, 2) if grid else None)
        self._fitting = layout_cells.smallest_cell(self._document, self._anchor.value)
        self._cell = self.add_field("Cell size", SizeFields("Cell", self._fitting))
        self.fields.addRow("Anchor", self._anchor)
        gap = max(grid.spacing) if grid else 0
        self._spacing = self.add_field("Spacing", NumberBox("Spacing", 0, 256, " px", "The gap between cells", gap))
        self._loose = named(QCheckBox("Keep art that is in no frame"), "Keep loose art", "It goes under the new grid")
        self._loose.setChecked(True)
        self.fields.addRow("", self._loose)
        for field in (self._order, self._columns):
            self.fields.setRowVisible(field, reorder)
        self._anchor.changed.connect(self._refit)
        self.accepted.connect(self._lay_out)
        self._cell.take_focus()

    def refresh(self) -> None:
        """Finding what would not fit reads every frame, so on a large sheet the answer comes later."""
        self._columns.setEnabled(self._order.value == "columns")
        self.show_outcome("Checking…")
        document, cells, places = self._document, self._cells(), self._places()

        def check() -> str:
            size = layout_cells.grid_size(places(document), cells)
            cropped = layout_cells.cropped_frames(document, cells)
            kept = f"Art in {cropped:,} of the frames will not fit. It is kept, and shows again in a larger cell."
            return f"The cells cover {size.w} × {size.h} pixels. {kept if cropped else 'All the art fits.'}"

        self.show_outcome_later(self._editor.tasks, check, str)

    def _refit(self) -> None:
        """Refits the cell size to the new anchor, unless the artist has changed that size."""
        untouched = self._cell.value == self._fitting
        self._fitting = layout_cells.smallest_cell(self._document, self._anchor.value)
        if untouched:
            self._cell.show_value(self._fitting)
        self.refresh()

    def _cells(self) -> Cells:
        return Cells(self._cell.value, self._anchor.value, Point(self._spacing.value(), self._spacing.value()))

    def _places(self) -> Callable[[Document], Places]:
        if self._order.value == "columns":
            return partial(layout_cells.places_in_columns, columns=self._columns.value())
        return layout_cells.present_places if self._order.value == "keep" else layout_cells.places_by_animation

    def _lay_out(self) -> None:
        cells, places, loose = self._cells(), self._places(), self._loose.isChecked()
        width, height = self._document.sheet.size
        self._editor.apply_slowly(
            self.windowTitle(),
            lambda document: layout_cells.lay_out(document, places(document), cells, loose),
            pixels=len(self._document.frames) * max(cells.size.w * cells.size.h, LEAST_AREA) + width * height,
        )
