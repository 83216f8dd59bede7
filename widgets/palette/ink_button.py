"""A swatch of one ink, which opens a picker beside itself."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QMenu, QVBoxLayout, QWidget, QWidgetAction

from core.commands.inks import CLEAR, MAX_ENTRIES, Ink, entry_of
from core.imaging.pixels import Rgba
from core.model.document import Document
from widgets.common.controls import icon_button, named
from widgets.common.images import fill_swatch
from widgets.common.theme import theme

_POPUP_WIDTH = 340


class InkButton(QAbstractButton):
    chosen = Signal(object)  # an Ink, at every step of a drag in the picker

    def __init__(
        self, name: str, ink: Ink, document: Callable[[], Document], tip: str = "", parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self._document = document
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
        from core.commands.palette import palette_or_swatches
        from widgets.palette.colour_picker import ColourPicker
        from widgets.palette.swatch_grid import SwatchGrid

        def choose(colour: Rgba, entry: int | None = None) -> None:
            self.show_value(Ink(colour, entry))
            show_choice()
            self.chosen.emit(self.ink)

        def show_choice() -> None:
            picker.show_value(self.ink.colour)
            swatches.mark(entry_of(swatches.colours, self.ink), None)

        document, swatches = self._document(), SwatchGrid("Colours to choose from", "Click to choose")
        swatches.show_colours(palette_or_swatches(document)[:MAX_ENTRIES])
        swatches.setFixedSize(_POPUP_WIDTH, swatches.heightForWidth(_POPUP_WIDTH))
        indexed = document.sheet.palette is not None
        swatches.chosen.connect(lambda place, _: choose(swatches.colours[place], place if indexed else None))
        popup, holder = QMenu(self), QWidget()
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        picker = ColourPicker(icon_button("water-off-outline", "No colour: erases", lambda: choose(CLEAR.colour)))
        picker.setMinimumSize(_POPUP_WIDTH, 128)
        show_choice()
        picker.picked.connect(choose)
        picker.entered.connect(popup.close)
        column = QVBoxLayout(holder)
        column.addWidget(picker)
        column.addWidget(swatches)
        holder.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)  # or the menu would close at the first click
        action = QWidgetAction(popup)
        action.setDefaultWidget(holder)
        popup.addAction(action)
        popup.popup(self.mapToGlobal(self.rect().topRight()))
