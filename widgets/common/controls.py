"""Small controls that every panel and dialog shares. Each is given a name for screen readers and tooltips."""

import html
from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QColorDialog,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QWidget,
)

from core.imaging.pixels import Rgb
from widgets.common.theme import icon, theme

Value = TypeVar("Value")
Widget = TypeVar("Widget", bound=QWidget)
Layout = TypeVar("Layout", bound=QLayout)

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


def lay_out(
    layout: Layout,
    *widgets: QWidget | None,
    margins: tuple[int, int, int, int] = (0, 0, 0, 0),
    spacing: int = -1,
    grow: QWidget | None = None,
) -> Layout:
    """Sets up a layout and returns it. In a box, None is a stretch and `grow` takes the spare room."""
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)  # -1 is the style's own
    for widget in widgets:
        assert isinstance(layout, QBoxLayout)
        layout.addStretch() if widget is None else layout.addWidget(widget, int(widget is grow))
    return layout


def row(*widgets: QWidget | None, spacing: int = 4) -> QWidget:
    """Widgets side by side; None is a stretch."""
    lay_out(QHBoxLayout(holder := QWidget()), *widgets, spacing=spacing)
    return holder


def form(parent: QWidget) -> QFormLayout:
    layout = lay_out(QFormLayout(parent))
    layout.setVerticalSpacing(5)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout


def scroll_area() -> QScrollArea:
    """One that resizes its content and takes no focus."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def share_row(widget: Widget) -> Widget:
    """Lets a field take an equal part of its row, however wide its largest value is."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    widget.setMinimumWidth(48)
    return widget


def segment_button(text: str, name: str, tip: str = "") -> QToolButton:
    button = named(QToolButton(), name, tip)
    button.setText(text)
    button.setCheckable(True)
    button.setProperty("segment", True)
    button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return button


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

    def __init__(self, name: str, low: int, high: int, suffix: str = "", tip: str = "", value: int = 0) -> None:
        super().__init__()
        named(self, name, tip)
        self.setRange(low, high)
        self.setSuffix(suffix)
        self.setValue(value)

    def show_value(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)


class SegmentedControl(QWidget, Generic[Value]):
    """One of a few values, each a click away. `choices` gives each its text and tooltip."""

    chosen = Signal(object)

    def __init__(self, name: str, choices: Mapping[Value, tuple[str, str]]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.buttons: dict[Value, QToolButton] = {}
        layout = lay_out(QHBoxLayout(self), spacing=1)
        group = QButtonGroup(self)
        for value, (text, tip) in choices.items():
            button = self.buttons[value] = segment_button(text, f"{name}: {text}", tip)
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


def one_shot(parent: QObject, timeout: Callable[[], object], milliseconds: int = 0) -> QTimer:
    """A timer, not yet started, that calls `timeout` once."""
    timer = QTimer(parent)
    timer.setSingleShot(True)
    timer.setInterval(milliseconds)
    timer.timeout.connect(timeout)
    return timer


class DecimalBox(QDoubleSpinBox):
    """Shows no trailing zeros."""

    def textFromValue(self, value: float) -> str:
        return f"{value:g}".replace(".", self.locale().decimalPoint())
