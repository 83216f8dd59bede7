"""Asks what a new sheet should be."""

from PySide6.QtWidgets import QWidget

from core.base.geometry import Size
from core.base.limits import MAX_FRAMES, check_frame_count, check_size
from core.commands.default_palette import STARTER_COLOURS
from core.commands.layout import new_sheet
from core.model.document import Document
from widgets.common.controls import NumberBox, Segments
from widgets.layout.fields import SizeFields
from widgets.session.form_dialog import FormDialog


class NewSheetDialog(FormDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "New sheet", "Create")
        self._cell = SizeFields("Cell", Size(32, 32))
        self._columns = NumberBox("Columns", 1, MAX_FRAMES, tip="Frames in each animation; more can be added later")
        self._rows = NumberBox("Rows", 1, MAX_FRAMES, tip="Each row is an animation")
        self._columns.setValue(4)
        self._indexed = Segments(
            "Colours",
            {False: ("RGBA", "Any colour, with alpha"), True: ("Indexed", "Up to 256 colours, from one palette")},
        )
        self.fields.addRow("Cell size", self._cell)
        self.fields.addRow("Columns", self._columns)
        self.fields.addRow("Rows", self._rows)
        self.fields.addRow("Colours", self._indexed)
        for signal in (self._cell.changed, self._columns.valueChanged, self._rows.valueChanged):
            signal.connect(self.refresh)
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
