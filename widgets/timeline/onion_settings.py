"""The onion skin's switch and its settings, which are remembered."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QToolButton, QWidget, QWidgetAction

from core.model.change import ChangeKind
from core.playback.onion import MOST_GHOSTS, Onion
from widgets.common import settings
from widgets.common.controls import NumberBox, form, named
from widgets.session.editor import Editor
from widgets.session.playback import Playback
from widgets.timeline.menu_button import menu_button

_FIELDS = {
    "before": ("Steps before (red)", 0, MOST_GHOSTS, ""),
    "after": ("Steps after (blue)", 0, MOST_GHOSTS, ""),
    "opacity": ("Onion opacity", 5, 100, "%"),
}
_SWITCHES = {
    "in_front": ("In front of the art", "Off, the ghosts lie behind the figure and never change its colours"),
    "tinted": ("Tinted", "Off, the ghosts keep their own colours"),
    "layer": ("This layer only", "The ghosts show only the current layer or group"),
    "wraps": ("Loop round the ends", "In an animation that loops, the last step comes before the first"),
}


class OnionSettings:
    def __init__(self, editor: Editor, playback: Playback) -> None:
        self._editor, self._playback = editor, playback
        self._boxes: dict[str, NumberBox] = {}
        self._switches: dict[str, QCheckBox] = {}
        self._panel = QWidget()
        layout = form(self._panel)
        layout.setContentsMargins(10, 8, 10, 8)
        for field, parts in _FIELDS.items():
            box = self._boxes[field] = NumberBox(*parts, value=min(max(settings.ONION[field].get(), 0), 100))
            box.valueChanged.connect(self._change)
            layout.addRow(box.accessibleName(), box)
        self._boxes["opacity"].setSingleStep(5)
        for field, (name, tip) in _SWITCHES.items():
            switch = self._switches[field] = named(QCheckBox(name), name, tip)
            switch.setChecked(bool(settings.ONION[field].get()))
            switch.toggled.connect(self._change)
            layout.addRow(switch)
        editor.selection_changed.connect(self._follow_layer)
        editor.watch(ChangeKind.LAYERS, self._follow_layer)

    def button(self) -> QToolButton:
        button = menu_button("Onion skin settings", "What the onion skin shows, and how", [], "")
        action = QWidgetAction(button)
        action.setDefaultWidget(self._panel)
        button.menu().addAction(action)
        return button

    def toggle(self) -> None:
        self._playback.set_view(onion=None if self._playback.view.onion else self._onion())

    def _values(self) -> dict[str, Any]:
        numbers = {field: box.value() for field, box in self._boxes.items()}
        return numbers | {field: switch.isChecked() for field, switch in self._switches.items()}

    def _onion(self) -> Onion:
        values, layer = self._values(), self._editor.document.sheet.layers[self._editor.selection.layer]
        values["layer"] = layer.id if values["layer"] else 0
        return Onion(**values)

    def _follow_layer(self) -> None:
        if self._playback.view.onion not in (None, self._onion()):
            self._playback.set_view(onion=self._onion())

    def _change(self) -> None:
        self._playback.set_view(onion=self._onion())
        for field, value in self._values().items():
            settings.ONION[field].set(value)
