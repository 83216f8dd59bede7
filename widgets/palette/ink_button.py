"""A swatch of one ink, which opens a picker beside itself."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QMenu, QVBoxLayout, QWidget, QWidgetAction

from core.inks import CLEAR, Ink
from core.pixels import Rgba
from widgets.controls import icon_button, named
from widgets.pictures import checker_brush
from widgets.theme import theme


def fill_swatch(painter: QPainter, area: QRect, colour: Rgba) -> None:
    if colour[3] < 255:
        painter.setBrushOrigin(area.topLeft())
        painter.fillRect(area, checker_brush(5))
    painter.fillRect(area, QColor(*colour))


class InkButton(QAbstractButton):
    chosen = Signal(object)  # an Ink, at every step of a drag in the picker

    def __init__(self, name: str, ink: Ink, tip: str = "", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        named(self, name, tip)
        self.ink = ink
        self.setFixedSize(34, 26)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._pop_up)

    def show_value(self, ink: Ink) -> None:
        self.ink = ink
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme().accent if self.hasFocus() else theme().faint))
            painter.fillRect(self.rect().adjusted(1, 1, -1, -1), QColor(theme().window))
            fill_swatch(painter, self.rect().adjusted(2, 2, -2, -2), self.ink.colour)

    def _pop_up(self) -> None:
        from widgets.palette.colour_picker import ColourPicker

        def choose(colour: Rgba) -> None:
            picker.show_value(colour)
            self.show_value(Ink(colour))
            self.chosen.emit(self.ink)

        popup, holder = QMenu(self), QWidget()
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        picker = ColourPicker(icon_button("water-off-outline", "No colour: erases", lambda: choose(CLEAR.colour)))
        picker.setMinimumSize(340, 120)
        picker.show_value(self.ink.colour)
        picker.picked.connect(choose)
        QVBoxLayout(holder).addWidget(picker)
        holder.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)  # or the menu would close at the first click
        action = QWidgetAction(popup)
        action.setDefaultWidget(holder)
        popup.addAction(action)
        popup.popup(self.mapToGlobal(self.rect().topRight()))
