"""Selects every pixel of a colour, and shows the selection on the sheet meanwhile."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from core.commands.pixels import MASK
from core.compositor.render_plan import shown_layers
from core.imaging.region import Region
from core.model.document import Document
from core.tools.select_by_colour import pixels_of_colour
from widgets.common.controls import NumberBox, SegmentedControl
from widgets.painting.paint_context import PaintContext
from widgets.palette.ink_button import InkButton
from widgets.session.editor import ALWAYS_SLOW
from widgets.session.form_dialog import FormDialog

_FRAMES = {False: ("This frame", "Only the current frame"), True: ("All frames", "The whole sheet")}
_LAYERS = {False: ("Selected", "The selected layers"), True: ("All visible", "Every layer that shows")}


class SelectColourDialog(FormDialog):
    def __init__(self, parent: QWidget, paint_context: PaintContext) -> None:
        super().__init__(parent, "Select by colour", "Select")
        self._paint_context, self._editor = paint_context, paint_context.editor
        before, self._frame = paint_context.pixels.region, paint_context.frame_target().bounds
        self._ink = self.add_field("Colour", InkButton("Colour", paint_context.inks[0], lambda: self._editor.document))
        tip = "How many levels a colour may differ by, in any one channel"
        self._tolerance = self.add_field("Tolerance", NumberBox("Tolerance", 0, 255, tip=tip))
        self._everywhere = self.add_field("In", SegmentedControl("In", _FRAMES))
        self._all_layers = self.add_field("Layers", SegmentedControl("Layers", _LAYERS))
        self.fields.setRowVisible(self._all_layers, len(self._editor.document.sheet.layers) > 1)
        self.rejected.connect(lambda: paint_context.select_region(before))
        self.accepted.connect(lambda: paint_context.select_found(self._finder(), ALWAYS_SLOW))

    def refresh(self) -> None:
        find, document = self._finder(), self._editor.document
        self.show_outcome_later(self._editor.tasks, lambda: find(document), self._show)

    def _finder(self) -> Callable[[Document], Region | None]:
        sheet = self._editor.document.sheet
        chosen = shown_layers(sheet) if self._all_layers.value else sheet.with_members(self._editor.selection.layers)
        layers = [MASK] if self._paint_context.on_mask else [n for n in chosen if not sheet.layers[n].group]
        within, ink = sheet.rect if self._everywhere.value else self._frame, self._ink.ink
        return partial(pixels_of_colour, layers=layers, within=within, ink=ink, tolerance=self._tolerance.value())

    def _show(self, region: Region | None) -> str:
        self._paint_context.select_region(region)
        return f"Pixels selected: {np.count_nonzero(region.bits):,}." if region else "No pixel there has this colour."
