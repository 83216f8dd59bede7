"""Makes a ramp between two colours, and puts it into the palette or the swatches."""

import numpy as np
from PySide6.QtWidgets import QWidget

from core.base.errors import UserError
from core.commands.colour_adjustment import put_ramp
from core.commands.inks import Ink
from core.commands.palette import palette_or_swatches
from core.imaging.colour_adjustment import ramp
from core.imaging.pixels import Rgba
from core.model.document import Document
from core.tools.swatch_run import SwatchRun
from widgets.common.controls import NumberBox, SegmentedControl
from widgets.common.images import ImageView
from widgets.painting.paint_context import PaintContext
from widgets.palette.ink_button import InkButton
from widgets.session.form_dialog import FormDialog

_PLACES = {
    False: ("At the end", "After the colours that are there"),
    True: ("In the selected run", "In place of its colours"),
}
_LIGHT = Ink((255, 244, 214, 255))  # the far end, while the second colour is clear


class RampDialog(FormDialog):
    def __init__(self, parent: QWidget, paint_context: PaintContext) -> None:
        super().__init__(parent, "Make ramp", "Make")
        self._paint_context, self._editor = paint_context, paint_context.editor
        run, listed = paint_context.ramp, palette_or_swatches(self._editor.document)
        self._places = [place for place in self._editor.tab.state(SwatchRun).places if place < len(listed)]
        ends = (run[0], run[-1]) if run else (ink if ink.colour[3] else _LIGHT for ink in paint_context.colours)
        self._ends = [
            self.add_field(name, InkButton(name, ink, lambda: self._editor.document))
            for name, ink in zip(("From", "To"), ends, strict=True)
        ]
        self._count = self.add_field("Colours", NumberBox("Colours", 3, 64, tip="With both ends", value=5))
        tip = "How far round the colour wheel the middle bends; the ends stay"
        self._shift = self.add_field("Hue shift", NumberBox("Hue shift", -180, 180, "°", tip))
        self._in_run = self.add_field("Put it", SegmentedControl("Put it", _PLACES))
        self.fields.setRowVisible(self._in_run, len(self._places) > 2)
        self._picture = ImageView("Ramp")
        self._picture.setFixedHeight(56)
        self.column.insertWidget(0, self._picture)
        self.accepted.connect(self._make)

    def outcome(self) -> str:
        self._count.setEnabled(not self._in_run.value)
        self._picture.show_pixels(np.array([self._colours()], np.uint8))
        if not all(end.ink.colour[3] for end in self._ends):
            raise UserError("Both ends need a colour that shows")
        if self._put(self._editor.document).sheet.palette and self._in_run.value:
            return "Art that uses these entries takes the new colours."
        return "The ramp will be selected, ready to shade with."

    def _colours(self) -> list[Rgba]:
        count = len(self._places) if self._in_run.value else self._count.value()
        return ramp(self._ends[0].ink.colour, self._ends[1].ink.colour, count, self._shift.value())

    def _put(self, document: Document) -> Document:
        return put_ramp(document, self._colours(), self._places if self._in_run.value else ())

    def _make(self) -> None:
        if self._editor.apply("Make ramp", self._put) and not self._in_run.value:
            colours, document = self._colours(), self._editor.document
            count, end = len(colours if document.sheet.palette else set(colours)), len(palette_or_swatches(document))
            self._paint_context.set_ramp(SwatchRun(tuple(range(end - count, end))))
