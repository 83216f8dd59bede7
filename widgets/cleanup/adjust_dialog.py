"""Hue, saturation, brightness and contrast, tried live on the sheet."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from core.commands.colour_adjustment import adjust_palette, adjust_pixels
from core.commands.palette import palette_or_swatches
from core.imaging.colour_adjustment import Adjustment
from core.imaging.region import Region
from core.tools.floating import selected
from widgets.cleanup.live_command import LiveCommand
from widgets.cleanup.preview_dialog import PreviewDialog
from widgets.cleanup.scoped_command import Scoped
from widgets.common.controls import NumberBox, SegmentedControl, lay_out, named
from widgets.painting.paint_context import PaintContext

_AMOUNTS = {"Hue": (180, "°"), "Saturation": (100, "%"), "Brightness": (100, "%"), "Contrast": (100, "%")}
_NEW_COLOURS = {
    False: ("Add to the palette", "If they do not all fit, each takes the nearest entry"),
    True: ("Nearest entry", "The palette stays as it is"),
}


class _Amount(QWidget):
    changed = Signal()

    def __init__(self, name: str, most: int, unit: str) -> None:
        super().__init__()
        self.number = NumberBox(name, -most, most, unit)
        self.number.setFixedWidth(self.fontMetrics().horizontalAdvance("-100%") + 40)
        slider = named(QSlider(Qt.Orientation.Horizontal), f"{name} slider", name)
        slider.setRange(-most, most)
        slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        slider.valueChanged.connect(self.number.setValue)
        self.number.valueChanged.connect(slider.setValue)
        self.number.valueChanged.connect(self.changed)
        lay_out(QHBoxLayout(self), slider, self.number, grow=slider)


class AdjustColours(PreviewDialog):
    in_corner = True

    def __init__(self, parent: QWidget, paint_context: PaintContext) -> None:
        self._live = LiveCommand(paint_context.editor, "Adjust colours")
        super().__init__(parent, paint_context, "Adjust colours", "", picture_size=(150, 110))
        self._layers, self._run = paint_context.editor.selection.layers, paint_context.ramp
        if self.region is not None:  # Across and Mirror reach further
            areas = selected(paint_context.selection_target())
            self.region = Region.union([area.region.clipped(area.bounds or area.region.rect) for area in areas])
        palette = f"Swatches ({len(self._run)})" if self._run else "Palette"
        choices = {
            "selected": ("Selected layers", "With the members of selected groups"),
            "all": ("All layers", "Every layer that is not locked"),
            "palette": (palette, "The selected run of swatches, or else all of them, and every pixel that uses them"),
        }
        self._what = self.add_field("Change", SegmentedControl("Change", choices))
        self._what.buttons["palette"].setEnabled(bool(self._run or palette_or_swatches(self.document)))
        self._indexed = self.document.sheet.palette is not None
        whole = self.where.value == "all"
        if whole and (self._run or (self._indexed and len(self.document.sheet.layers) == 1)):
            self._what.show_value("palette")
        self._keep_palette = self.add_field("New colours", SegmentedControl("New colours", _NEW_COLOURS))
        self.fields.setRowVisible(self._keep_palette, self._indexed)
        self._amounts = [self.add_field(name, _Amount(name, *range_)) for name, range_ in _AMOUNTS.items()]
        self._amounts[0].number.setFocus()
        self._amounts[0].number.selectAll()
        self.rejected.connect(self._live.take_back)

    def command(self) -> Scoped:
        by, what = Adjustment(*(amount.number.value() for amount in self._amounts)), self._what.value
        if what == "palette":
            colours, entries = [ink.colour for ink in self._run], [ink.entry for ink in self._run]
            places = [entry for entry in entries if entry is not None]
            return lambda document, _: adjust_palette(document, by, colours, places)
        layers = self._layers if what == "selected" else self.document.sheet.pixel_layers
        keep = self._keep_palette.value
        return lambda document, scope: adjust_pixels(document, by, layers, scope, keep)

    def refresh(self) -> None:
        for field in (self.where, self._keep_palette):
            field.setEnabled(self._what.value != "palette")
        super().refresh()
        self._live.show(self.command(), self.scope())

    def apply(self) -> None:
        """It is on the sheet already, or will be when it has been worked out."""
