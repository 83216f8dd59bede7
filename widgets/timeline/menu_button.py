"""A tool button that drops a menu."""

from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from widgets.common.controls import named


def menu_button(name: str, tip: str, actions: Sequence[QAction], text: str | None = None) -> QToolButton:
    button = named(QToolButton(), name, tip)
    button.setText(f"{name if text is None else text} ▾".strip())
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    menu = QMenu(button)
    menu.addActions(actions)
    button.setMenu(menu)
    return button
