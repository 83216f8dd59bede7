"""The layers, each ticked if a variant shows it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QScrollArea, QVBoxLayout, QWidget

from core.model.sheet import Sheet
from core.model.variant import Variant
from widgets.common.controls import lay_out, named, plain_tip
from widgets.session.layer_edits import layer_rows

_INDENT = 14


class LayerTicks(QScrollArea):
    ticked = Signal(int, object)  # a layer's number, and whether it shows; None if that is as on the sheet

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._sheet, self._boxes = sheet, dict[int, QCheckBox]()
        for number, depth in layer_rows(sheet, unfolded=True):
            if not (layer := sheet.layers[number]).reference:
                path = sheet.paths[number]
                box = self._boxes[number] = named(
                    QCheckBox(layer.name.replace("&", "&&")), f"Show {path}", plain_tip(path)
                )
                box.setStyleSheet(f"QCheckBox {{ margin-left: {depth * _INDENT}px }}")
                box.clicked.connect(lambda on, number=number: self._tick(number, on))
        self.setWidget(holder := QWidget(self))
        lay_out(QVBoxLayout(holder), *self._boxes.values(), None, spacing=2)

    def show_variant(self, variant: Variant | None) -> None:
        for number, box in self._boxes.items():
            layer = self._sheet.layers[number]
            box.setChecked(variant.shows(layer.id, layer.visible) if variant else layer.visible)

    def _tick(self, number: int, on: bool) -> None:
        self.ticked.emit(number, None if on == self._sheet.layers[number].visible else on)
