"""Asks by how much to grow or shrink the selection."""

from PySide6.QtWidgets import QWidget

from core.tools.selection import resized
from widgets.common.controls import NumberBox, SegmentedControl
from widgets.painting.paint_context import PaintContext
from widgets.session.form_dialog import FormDialog

_CORNERS = {False: ("Round", "By the same distance every way"), True: ("Square", "Diagonally as far as across")}


class SelectionSizeDialog(FormDialog):
    def __init__(self, parent: QWidget, paint_context: PaintContext, grow: bool) -> None:
        verb = "Grow" if grow else "Shrink"
        super().__init__(parent, f"{verb} selection", verb)
        self._paint_context, self._way = paint_context, 1 if grow else -1
        self._by = self.add_field("By", NumberBox("By", 1, 100, " px", value=1))
        self._square = self.add_field("Corners", SegmentedControl("Corners", _CORNERS))
        self._by.setFocus()
        self._by.selectAll()
        self.accepted.connect(self._resize)

    def _resize(self) -> None:
        context, by, square = self._paint_context, self._way * self._by.value(), self._square.value
        if (region := context.pixels.region) is not None:
            target, sheet = context.untracked_selection_target(), context.editor.document.sheet.rect
            kept = (target.in_frame or target.fenced) and region.rect.intersection(target.bounds) == region.rect
            room = target.bounds.intersection(sheet) if kept else sheet
            context.select_found(lambda _: resized(region, by, square, room), region.bits.size * (1 + abs(by) // 8))
