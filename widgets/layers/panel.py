"""The Layers panel: the list, the current layer's opacity, and the mask."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QVBoxLayout, QWidget

from core.commands.layers import set_layer
from core.model.change import Change, ChangeKind
from widgets.common.controls import NumberBox, action_button, label, named, row
from widgets.layers.layer_list import LayerList
from widgets.session.actions import Actions
from widgets.session.editor import Editor

_BUTTONS = ("add", "duplicate", "add_sheet", "raise", "lower", "merge", "delete")
_MASK_BUTTONS = ("invert", "grow", "shrink", "fill_holes")


class LayersPanel(QWidget):
    def __init__(self, editor: Editor, actions: Actions) -> None:
        super().__init__()
        self._editor = editor
        self.list = LayerList(editor)
        self.list.setMinimumHeight(80)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(
            lambda at: actions.show_context_menu("layers", self.list.mapToGlobal(at))
        )
        self._percent = NumberBox("Layer opacity", 0, 100, "%")
        self._slider = named(QSlider(Qt.Orientation.Horizontal), "Layer opacity slider", "Layer opacity")
        self._slider.setMaximum(100)
        self._slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        *leading, last = (action_button(actions[f"layer.{id}"]) for id in _BUTTONS)
        masking = (action_button(actions[f"mask.{id}"]) for id in _MASK_BUTTONS)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 6, 10, 8)
        layout.setSpacing(5)
        layout.addWidget(row(*leading, None, last, spacing=1))
        layout.addWidget(self.list, 1)
        layout.addWidget(row(label("Opacity"), self._slider, self._percent, spacing=8))
        layout.addWidget(row(action_button(actions["mask.paint"], with_text=True), None, *masking, spacing=1))

        self._slider.valueChanged.connect(self._set_opacity)
        self._percent.valueChanged.connect(self._set_opacity)
        self._slider.sliderReleased.connect(editor.end_gesture)
        self._percent.editingFinished.connect(editor.end_gesture)
        editor.changed.connect(self._follow_change)
        editor.selection_changed.connect(self._show_opacity)
        self._show_opacity()

    def _set_opacity(self, percent: int) -> None:
        layer, opacity = self._editor.selection.layer, round(percent * 2.55)
        self._editor.apply("Layer opacity", lambda d: set_layer(d, layer, opacity=opacity), ("opacity", layer))

    def _follow_change(self, change: Change) -> None:
        if ChangeKind.LAYERS in change.kinds:
            self._show_opacity()

    def _show_opacity(self) -> None:
        percent = round(self._editor.document.sheet.layers[self._editor.selection.layer].opacity / 2.55)
        self._percent.show_value(percent)
        with QSignalBlocker(self._slider):
            self._slider.setValue(percent)
