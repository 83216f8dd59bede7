"""Four numbers that make a rectangle."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from core.base.geometry import Rect
from core.base.limits import MAX_SIDE
from widgets.common.controls import NumberBox, label, lay_out, share_row

_PARTS = (("X", "left", -MAX_SIDE), ("Y", "top", -MAX_SIDE), ("W", "width", 1), ("H", "height", 1))


def number_field(name: str, low: int, high: int, tip: str = "") -> NumberBox:
    """A number box that applies a typed value only when typing ends, so that 128 is not first 1 and 12."""
    box = NumberBox(name, low, high, tip=tip)
    box.setKeyboardTracking(False)
    return share_row(box)


def axis_label(letter: str) -> QWidget:
    """The label before a number, which leaves all spare room to the number."""
    widget = label(letter, "hint")
    widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
    return widget


class RectFields(QWidget):
    edited = Signal(object)  # a Rect

    def __init__(self, of: str) -> None:
        super().__init__()
        layout = lay_out(QHBoxLayout(self), spacing=4)
        self.boxes: list[NumberBox] = []
        for letter, part, least in _PARTS:
            box = number_field(f"{of} {part}", least, MAX_SIDE)
            box.valueChanged.connect(lambda: self.edited.emit(Rect(*(box.value() for box in self.boxes))))
            self.boxes.append(box)
            layout.addWidget(axis_label(letter))
            layout.addWidget(box, 1)

    def show_value(self, rect: Rect | None) -> None:
        self.setEnabled(rect is not None)
        for box, value in zip(self.boxes, rect or (0, 0, 1, 1), strict=True):
            box.show_value(value)
            if rect is None:
                box.clear()
            elif not box.cleanText():
                box.lineEdit().setText(str(value))
