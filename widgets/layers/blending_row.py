"""The blend mode and the opacity of the selected layers."""

from collections.abc import Hashable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSlider, QWidget

from core.commands.layers import set_layers
from core.model.change import Change, ChangeKind
from core.model.layer import BlendMode
from widgets.common.controls import NumberBox, lay_out, named
from widgets.layers.row_model import blend_name, percent_of
from widgets.session.editor import Editor

_FAMILIES = (
    ("normal",),
    ("darken", "multiply", "colour-burn"),
    ("lighten", "screen", "colour-dodge", "addition"),
    ("overlay", "soft-light", "hard-light"),
    ("difference", "exclusion", "subtract", "divide"),
    ("hue", "saturation", "colour", "luminosity"),
)


class BlendingRow(QWidget):
    """Each change shows at once. With a `gesture`, all of them are part of that one undo step."""

    def __init__(self, editor: Editor, gesture: Hashable = None) -> None:
        super().__init__()
        self._editor, self._gesture = editor, gesture
        self._modes = named(QComboBox(), "Blend mode", "How the layer's colours mix with those below it")
        for family in _FAMILIES:
            if self._modes.count():
                self._modes.insertSeparator(self._modes.count())
            for mode in map(BlendMode, family):
                self._modes.addItem(blend_name(mode), mode.value)
        self._modes.setMaxVisibleItems(self._modes.count() + 1)
        self._modes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._modes.setMinimumContentsLength(8)
        self._percent = NumberBox("Layer opacity", 0, 100, "%")
        self._slider = named(QSlider(Qt.Orientation.Horizontal), "Layer opacity slider", "Layer opacity")
        self._slider.setMaximum(100)
        for control in (self._modes, self._slider):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        lay_out(QHBoxLayout(self), self._modes, self._slider, self._percent, spacing=6, grow=self._slider)
        self._modes.activated.connect(self._set_mode)
        self._slider.valueChanged.connect(self._set_opacity)
        self._percent.valueChanged.connect(self._set_opacity)
        if gesture is None:
            self._slider.sliderReleased.connect(editor.end_gesture)
            self._percent.editingFinished.connect(editor.end_gesture)
        editor.changed.connect(self._follow_change)
        editor.selection_changed.connect(self._show_values)
        self._show_values()

    def _set_mode(self) -> None:
        mode, layers = BlendMode(self._modes.currentData()), self._editor.document.sheet.layers
        chosen = [n for n in self._editor.selection.layers if layers[n].group or mode is not BlendMode.PASS_THROUGH]
        label = self._label("Blend mode")
        self._editor.apply(label, lambda document: set_layers(document, chosen, blend=mode), self._gesture)

    def _set_opacity(self, percent: int) -> None:
        chosen, opacity = self._editor.selection.layers, round(percent * 2.55)
        label, gesture = self._label("Layer opacity"), self._gesture or ("opacity", *chosen)
        self._editor.apply(label, lambda document: set_layers(document, chosen, opacity=opacity), gesture)

    def _label(self, own: str) -> str:
        return own if self._gesture is None else "Layer properties"

    def _follow_change(self, change: Change) -> None:
        if ChangeKind.LAYERS in change.kinds:
            self._show_values()

    def _show_values(self) -> None:
        layer, passing = self._editor.document.sheet.layers[self._editor.selection.layer], BlendMode.PASS_THROUGH
        if layer.group and self._modes.itemData(0) != passing:
            self._modes.insertItem(0, blend_name(passing), passing.value)
        elif not layer.group and self._modes.itemData(0) == passing:
            self._modes.removeItem(0)
        self._modes.setCurrentIndex(self._modes.findData(layer.blend.value))
        self._percent.show_value(percent_of(layer.opacity))
        with QSignalBlocker(self._slider):
            self._slider.setValue(percent_of(layer.opacity))
