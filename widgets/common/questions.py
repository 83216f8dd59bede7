"""A modal message box with a button for each answer."""

from collections.abc import Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

Answer = TypeVar("Answer")


def ask(
    parent: QWidget, question: str, detail: str, answers: Mapping[str, Answer], cancel_by_default: bool = False
) -> Answer | None:
    """The value for the button that was chosen, or None for Cancel. The first is the default: make it the safe one."""
    box = QMessageBox(parent)
    box.setWindowTitle("Spriteloom")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}".strip())
    buttons = {box.addButton(text, QMessageBox.ButtonRole.AcceptRole): answer for text, answer in answers.items()}
    box.setEscapeButton(cancel := box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
    box.setDefaultButton(cancel if cancel_by_default else next(iter(buttons)))
    box.exec()
    box.deleteLater()
    return next((answer for button, answer in buttons.items() if button is box.clickedButton()), None)
