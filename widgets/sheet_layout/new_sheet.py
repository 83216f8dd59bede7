"""Asks what a new sheet should be."""

from PySide6.QtWidgets import QWidget

from core.base.geometry import Size
from core.base.limits import MAX_FRAMES, check_frame_count, check_size
from core.commands.default_palette import STARTER_COLOURS
from core.commands.layout import new_sheet
from core.model.document import Document
from widgets.common.controls import NumberBox, SegmentedControl
from widgets.session.form_dialog import FormDialog
from widgets.sheet_layout.fields import SizeFields


class NewSheetDialog(FormDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "New sheet", "Create")
        tip = "Frames in each animation; more can be added later"
        modes = {False: ("RGBA", "Any colour, with alpha"), True: ("Indexed", "Up to 256 colours, from one palette")}
        self._cell = self.add_field("Cell size", SizeFields("Cell", Size(32, 32)))
        self._columns = self.add_field("Columns", NumberBox("Columns", 1, MAX_FRAMES, tip=tip, value=4))
        self._rows = self.add_field("Rows", NumberBox("Rows", 1, MAX_FRAMES, tip="Each row is an animation"))
        self._indexed = self.add_field("Colours", SegmentedControl("Colours", modes))
        self._cell.take_focus()

    def outcome(self) -> str:
        cell, columns, rows = self._cell.value, self._columns.value(), self._rows.value()
        check_size(cell.w * columns, cell.h * rows)
        check_frame_count(columns * rows)
        frames = "one frame" if columns * rows == 1 else f"{columns * rows:,} frames"
        return f"A sheet of {cell.w * columns} × {cell.h * rows} pixels, with {frames}."

    def document(self) -> Document:
        columns, rows = self._columns.value(), self._rows.value()
        return new_sheet(self._cell.value, columns, rows, STARTER_COLOURS, self._indexed.value)
