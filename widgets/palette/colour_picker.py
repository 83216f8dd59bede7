"""Chooses a colour by eye, by its RGB or HSV numbers, or by its hex code."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QLinearGradient, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QSizePolicy, QSlider, QWidget

from core.codecs.palettes import hex_text, parse_hex
from core.imaging.pixels import Rgba
from widgets.common.arrow_keys import arrow_direction
from widgets.common.controls import NumberBox, lay_out, named, row, share_row
from widgets.common.drawing import outline_pen
from widgets.common.images import checker_brush
from widgets.common.theme import theme

_KEY_STEP = 0.02
_RGB = {"Red": 255, "Green": 255, "Blue": 255}
_HSV = {"Hue": 359, "Saturation": 100, "Value": 100}


def _gradient(start: QPointF, end: QPointF, colours: list[QColor]) -> QLinearGradient:
    gradient = QLinearGradient(start, end)
    for number, colour in enumerate(colours):
        gradient.setColorAt(number / (len(colours) - 1), colour)
    return gradient


def _draw_knob(painter: QPainter, at: QPointF, focused: bool) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for colour, width in (("black", 3), (theme().accent if focused else "white", 2)):
        painter.setPen(outline_pen(colour, width))
        painter.drawEllipse(at, 4.5, 4.5)


class _ShadeSquare(QWidget):
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        named(self, "Saturation and brightness")
        self.hue = self.saturation = self.brightness = 0.0
        self.setMinimumSize(130, 80)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect())
        with QPainter(self) as painter:
            across = [QColor("white"), QColor.fromHsvF(self.hue, 1, 1)]
            painter.fillRect(area, _gradient(area.topLeft(), area.topRight(), across))
            painter.fillRect(area, _gradient(area.topLeft(), area.bottomLeft(), [QColor(0, 0, 0, 0), QColor("black")]))
            knob = QPointF(self.saturation * area.width(), (1 - self.brightness) * area.height())
            _draw_knob(painter, knob, self.hasFocus())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._move_to(event.position().x() / (self.width() - 1), 1 - event.position().y() / (self.height() - 1))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if way := arrow_direction(event):
            self._move_to(self.saturation + way.x * _KEY_STEP, self.brightness - way.y * _KEY_STEP)
        else:
            super().keyPressEvent(event)

    def _move_to(self, saturation: float, brightness: float) -> None:
        self.saturation, self.brightness = min(max(saturation, 0), 1), min(max(brightness, 0), 1)
        self.moved.emit()


class _GradientSlider(QSlider):
    def __init__(self, name: str, most: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        named(self, name)
        self.colours = [QColor.fromHsvF(sixth / 6 % 1, 1, 1) for sixth in range(7)]
        self.setMaximum(most)
        self.setFixedHeight(20)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect()).adjusted(0, 2, 0, -2)
        with QPainter(self) as painter:
            painter.fillRect(area, checker_brush(4))
            painter.fillRect(area, _gradient(area.topLeft(), area.topRight(), self.colours))
            x = min(max(area.width() * self.value() / self.maximum(), 6), area.width() - 6)
            _draw_knob(painter, QPointF(x, area.center().y()), self.hasFocus())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setValue(round(event.position().x() / (self.width() - 1) * self.maximum()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


class ColourPicker(QWidget):
    picked = Signal(object)  # an Rgba, at every step of a drag
    entered = Signal()  # Enter was pressed in a field

    def __init__(self, *beside_code: QWidget, alpha: bool = True) -> None:
        super().__init__()
        self._colour: Rgba = (0, 0, 0, 0)
        self._square = _ShadeSquare()
        self._hue, self._alpha = _GradientSlider("Hue", 359), _GradientSlider("Alpha", 255)
        self._code = named(QLineEdit(), "Hex colour", "#rrggbb, or #rrggbbaa with alpha")
        self._code.setMinimumWidth(self.fontMetrics().horizontalAdvance("#00000000") + 14)
        grid = lay_out(QGridLayout(self))
        grid.setVerticalSpacing(4)
        grid.addWidget(self._square, 0, 0, 3, 1)
        for number, widget in enumerate((self._hue, self._alpha, row(self._code, *beside_code))):
            grid.addWidget(widget, number, 1)
        self._alpha.setVisible(alpha)
        self._rgb = [self._number(name, most, self._take_rgb) for name, most in _RGB.items()]
        self._hsv = [self._number(name, most, self._take_hsv) for name, most in _HSV.items()]
        grid.addWidget(row(*self._rgb, *self._hsv, spacing=2), 3, 0, 1, 2)
        self._square.moved.connect(self._take_shade)
        self._hue.valueChanged.connect(self._take_shade)
        self._alpha.valueChanged.connect(lambda alpha: self._pick((*self._colour[:3], alpha)))
        self._code.returnPressed.connect(self.entered)
        self._code.editingFinished.connect(self._take_code)
        self._show(self._colour)

    def show_value(self, colour: Rgba) -> None:
        if colour != self._colour:
            self._place_knobs(colour)
            self._show(colour)

    def _number(self, name: str, most: int, take: Callable[[], None]) -> NumberBox:
        box = share_row(NumberBox(f"{name} number", 0, most, tip=f"{name}, from 0 to {most}"))
        box.setPrefix(f"{name[0]} ")
        box.setButtonSymbols(NumberBox.ButtonSymbols.NoButtons)
        box.setStyleSheet("padding-left: 1px; padding-right: 0")
        box.setMinimumWidth(self.fontMetrics().horizontalAdvance("H 000") + 8)
        box.setKeyboardTracking(False)
        box.valueChanged.connect(take)
        box.lineEdit().returnPressed.connect(self.entered)
        return box

    def _place_knobs(self, colour: Rgba) -> None:
        shade, square = QColor(*colour), self._square
        square.saturation, square.brightness = shade.hsvSaturationF(), shade.valueF()
        if shade.hsvHue() >= 0:  # a grey has none, and the knob should not jump
            with QSignalBlocker(self._hue):
                self._hue.setValue(shade.hsvHue())

    def _show(self, colour: Rgba) -> None:
        self._colour = colour
        self._square.hue = self._hue.value() / 360
        self._alpha.colours = [QColor(*colour[:3], 0), QColor(*colour[:3])]
        with QSignalBlocker(self._alpha):
            self._alpha.setValue(colour[3])
        self._code.setText(f"#{hex_text(colour)}")
        hsv = self._hue.value(), round(self._square.saturation * 100), round(self._square.brightness * 100)
        for box, number in zip(self._rgb + self._hsv, (*colour[:3], *hsv), strict=True):
            box.show_value(number)
        self.update()

    def _pick(self, colour: Rgba) -> None:
        self._show(colour)
        self.picked.emit(colour)

    def _take_shade(self) -> None:
        shade = QColor.fromHsvF(self._hue.value() / 360, self._square.saturation, self._square.brightness)
        self._pick((shade.red(), shade.green(), shade.blue(), self._colour[3] or 255))

    def _take_rgb(self) -> None:
        red, green, blue = (box.value() for box in self._rgb)
        self._place_knobs(colour := (red, green, blue, self._colour[3] or 255))
        self._pick(colour)

    def _take_hsv(self) -> None:
        hue, saturation, value = (box.value() for box in self._hsv)
        self._square.saturation, self._square.brightness = saturation / 100, value / 100
        with QSignalBlocker(self._hue):
            self._hue.setValue(hue)
        self._take_shade()

    def _take_code(self) -> None:
        text = self._code.text().strip()
        colour = parse_hex(text) or parse_hex(f"#{text}")
        if colour is None or colour == self._colour:
            self._show(self._colour)
        else:
            self._place_knobs(colour)
            self._pick(colour)
