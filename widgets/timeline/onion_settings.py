"""The onion skin's switch and its settings, which are remembered."""

from PySide6.QtWidgets import QToolButton, QWidget, QWidgetAction

from core.playback.onion import MOST_GHOSTS, Onion
from widgets.common import settings
from widgets.common.controls import NumberBox, form
from widgets.session.playback import Playback
from widgets.timeline.menu_button import menu_button

_FIELDS = {
    "before": ("Steps before (red)", 0, MOST_GHOSTS, ""),
    "after": ("Steps after (blue)", 0, MOST_GHOSTS, ""),
    "opacity": ("Onion opacity", 5, 100, "%"),
}


class OnionSettings:
    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self._boxes: dict[str, NumberBox] = {}
        self._panel = QWidget()
        layout = form(self._panel)
        layout.setContentsMargins(10, 8, 10, 8)
        for field, setting in settings.ONION.items():
            box = self._boxes[field] = NumberBox(*_FIELDS[field], value=min(max(setting.get(), 0), 100))
            box.valueChanged.connect(self._change)
            layout.addRow(box.accessibleName(), box)
        self._boxes["opacity"].setSingleStep(5)

    def button(self) -> QToolButton:
        button = menu_button("Onion skin settings", "How many steps the onion skin shows, and how strongly", [], "")
        action = QWidgetAction(button)
        action.setDefaultWidget(self._panel)
        button.menu().addAction(action)
        return button

    def toggle(self) -> None:
        self._playback.set_view(onion=None if self._playback.view.onion else self._onion())

    def _onion(self) -> Onion:
        return Onion(**{field: box.value() for field, box in self._boxes.items()})

    def _change(self) -> None:
        self._playback.set_view(onion=self._onion())
        for field, box in self._boxes.items():
            settings.ONION[field].set(box.value())
