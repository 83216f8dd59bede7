"""Small controls that every panel and dialog shares. Each is given a name for screen readers and tooltips."""

import html
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QColorDialog,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QWidget,
)

from core.imaging.pixels import Rgb
from widgets.common.theme import icon, theme

Value = TypeVar("Value")
Widget = TypeVar("Widget", bound=QWidget)

ICON_SIZE = QSize(18, 18)


def named(widget: Widget, name: str, tip: str = "") -> Widget:
    widget.setAccessibleName(name)
    widget.setToolTip(tip or name)
    return widget


def plain_tip(text: str) -> str:
    """A tooltip that shows the artist's own text as it is, not as HTML."""
    return f"<p style='white-space:pre'>{html.escape(text)}</p>"


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Plain text. `role` is heading, hint, warning or problem."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


def row(*widgets: QWidget | None, spacing: int = 4) -> QWidget:
    """Widgets side by side; None is a stretch."""
    holder = QWidget()
    layout = QHBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return holder


def form(parent: QWidget) -> QFormLayout:
    layout = QFormLayout(parent)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setVerticalSpacing(5)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout


def action_button(action: QAction, with_text: bool = False) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAccessibleName(action.iconText())
    button.setIconSize(ICON_SIZE)
    if with_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def icon_button(icon_name: str, name: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    button = named(QToolButton(), name)
    button.setIcon(icon(icon_name))
    button.setIconSize(ICON_SIZE)
    if clicked:
        button.clicked.connect(lambda: clicked())
    return button


class NumberBox(QSpinBox):
    """`valueChanged` means that the artist changed it, as long as the program uses `show_value`."""

    def __init__(self, name: str, low: int, high: int, suffix: str = "", tip: str = "") -> None:
        super().__init__()
        named(self, name, tip)
        self.setRange(low, high)
        self.setSuffix(suffix)

    def show_value(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)


class Segments(QWidget, Generic[Value]):
    """One of a few values, each a click away. `choices` gives each its text and tooltip."""

    chosen = Signal(object)

    def __init__(self, name: str, choices: Mapping[Value, tuple[str, str]]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.buttons: dict[Value, QToolButton] = {}
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(1)
        group = QButtonGroup(self)
        for value, (text, tip) in choices.items():
            button = self.buttons[value] = named(QToolButton(), f"{name}: {text}", tip)
            button.setText(text)
            button.setCheckable(True)
            button.setProperty("segment", True)
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            group.addButton(button)
            layout.addWidget(button)
        group.buttonClicked.connect(lambda _: self.chosen.emit(self.value))
        self.show_value(next(iter(choices)))

    @property
    def value(self) -> Value:
        return next(value for value, button in self.buttons.items() if button.isChecked())

    def show_value(self, value: Value) -> None:
        self.buttons[value].setChecked(True)


class ColourButton(QToolButton):
    """A swatch that opens the colour dialog."""

    chosen = Signal(object)  # an Rgb

    def __init__(self, name: str, colour: Rgb = (0, 0, 0)) -> None:
        super().__init__()
        named(self, name)
        self.colour = colour
        self.setFixedSize(34, 24)
        self.clicked.connect(self._ask)

    def show_value(self, colour: Rgb) -> None:
        self.colour = colour
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setPen(QColor(theme().faint))
            painter.setBrush(QColor(*self.colour))
            painter.drawRect(self.rect().adjusted(3, 3, -4, -4))

    def _ask(self) -> None:
        if (colour := ask_colour(self, self.accessibleName(), self.colour)) is not None:
            self.show_value(colour)
            self.chosen.emit(colour)


def ask_colour(parent: QWidget, title: str, initial: Rgb) -> Rgb | None:
    colour = QColorDialog.getColor(QColor(*initial), parent, title)
    return (colour.red(), colour.green(), colour.blue()) if colour.isValid() else None


def one_shot(parent: QObject, milliseconds: int = 0) -> QTimer:
    timer = QTimer(parent)
    timer.setSingleShot(True)
    timer.setInterval(milliseconds)
    return timer
