"""Fields that the layout dialogs share."""

from itertools import product

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QHBoxLayout, QToolButton, QWidget

from core.base.geometry import Size
from core.base.limits import MAX_SIDE
from core.commands.layout_cells import Anchor
from widgets.common.controls import NumberBox, label, lay_out, segment_button

_ANCHORS = (
    ("top left", "top", "top right"),
    ("left", "middle", "right"),
    ("bottom left", "bottom", "bottom right"),
)
_ARROWS = ("↖↑↗", "←•→", "↙↓↘")


class SizeFields(QWidget):
    changed = Signal()

    def __init__(self, name: str, size: Size) -> None:
        super().__init__()
        self._width = NumberBox(f"{name} width", 1, MAX_SIDE, " px")
        self._height = NumberBox(f"{name} height", 1, MAX_SIDE, " px")
        self.show_value(size)
        layout = lay_out(QHBoxLayout(self), self._width, label("×"), grow=self._width)
        layout.addWidget(self._height, 1)
        self._width.valueChanged.connect(self.changed)
        self._height.valueChanged.connect(self.changed)

    @property
    def value(self) -> Size:
        return Size(self._width.value(), self._height.value())

    def show_value(self, size: Size) -> None:
        self._width.show_value(size.w)
        self._height.show_value(size.h)

    def take_focus(self) -> None:
        self._width.setFocus()
        self._width.selectAll()


class AnchorField(QWidget):
    changed = Signal()

    def __init__(self, anchor: Anchor) -> None:
        super().__init__()
        self._buttons: dict[Anchor, QToolButton] = {}
        self._group, grid = QButtonGroup(self), QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(1)
        for down, across in product(range(3), repeat=2):
            button = self._add((across, down), _ARROWS[down][across], f"Anchor: {_ANCHORS[down][across]}")
            button.setFixedSize(26, 24)
            grid.addWidget(button, down, across)
        pivots = self._add(None, "Line up the pivots", "Anchor: pivots")
        pivots.setToolTip("Every frame's pivot lands on the same spot of its cell")
        grid.setColumnMinimumWidth(3, 10)
        grid.addWidget(pivots, 1, 4)
        grid.setColumnStretch(5, 1)
        self._buttons[anchor].setChecked(True)
        self._group.buttonClicked.connect(self.changed)

    @property
    def value(self) -> Anchor:
        return next(anchor for anchor, button in self._buttons.items() if button.isChecked())

    def _add(self, anchor: Anchor, text: str, name: str) -> QToolButton:
        button = self._buttons[anchor] = segment_button(text, name)
        self._group.addButton(button)
        return button
