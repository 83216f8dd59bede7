"""A field for the note and the colour label of a layer or a cel."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QMenu, QToolButton, QWidget

from core.imaging.pixels import Rgba
from core.model.layer import UserData
from widgets.common.controls import ask_colour, lay_out, named
from widgets.common.theme import icon

LABEL_COLOURS: dict[str, Rgba] = {
    "Red": (232, 93, 93, 255),
    "Orange": (240, 156, 70, 255),
    "Yellow": (236, 208, 80, 255),
    "Green": (110, 196, 100, 255),
    "Blue": (88, 160, 236, 255),
    "Purple": (184, 128, 224, 255),
    "Grey": (156, 160, 168, 255),
}
_LONGEST_NOTE = 200


def shortened_note(text: str) -> str:
    """As much of a note as suits a tooltip."""
    return text[:_LONGEST_NOTE] + "…" * (len(text) > _LONGEST_NOTE)


class UserDataField(QWidget):
    changed = Signal(object)  # the UserData, after each change that the artist makes

    def __init__(self, value: UserData | None = None) -> None:
        super().__init__()
        self.value = UserData()
        self.note = named(QLineEdit(), "Note", "A note of your own. It is saved with the project.")
        self.note.setMaxLength(2**31 - 1)  # a file's note may be longer than Qt's default limit
        self.note.setPlaceholderText("Note")
        self.colour = named(QToolButton(), "Colour label")
        self.colour.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.colour.setMenu(menu := QMenu(self))
        for name, colour in {"No Label": None, **LABEL_COLOURS}.items():
            menu.addAction(_label_icon(colour), name).triggered.connect(partial(self._set_colour, colour))
        menu.addAction("Other…").triggered.connect(self._ask_colour)
        lay_out(QHBoxLayout(self), self.note, self.colour, spacing=4, grow=self.note)
        self.setFocusProxy(self.note)
        self.note.textEdited.connect(lambda text: self._set(self.value.but(text=text)))
        self.show_value(value or UserData())

    def show_value(self, value: UserData) -> None:
        self.value = value
        if self.note.text() != value.text:
            self.note.setText(value.text)
        self.colour.setIcon(_label_icon(value.colour))

    def _set(self, value: UserData) -> None:
        self.show_value(value)
        self.changed.emit(value)

    def _set_colour(self, colour: Rgba | None, _checked: bool = False) -> None:
        self._set(self.value.but(colour=colour))

    def _ask_colour(self) -> None:
        if colour := ask_colour(self, "Colour label", (self.value.colour or LABEL_COLOURS["Grey"])[:3]):
            self._set_colour((*colour, 255))


def _label_icon(colour: Rgba | None) -> QIcon:
    if colour is None:
        return icon("label-outline")
    swatch = QPixmap(16, 16)
    swatch.fill(QColor(*colour[:3]))
    return QIcon(swatch)
