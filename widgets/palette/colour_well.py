"""The two colours, under the tools."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from widgets.common.controls import action_button
from widgets.painting.paint_context import PaintContext
from widgets.palette.ink_button import InkButton


class ColourWell(QWidget):
    def __init__(self, paint_context: PaintContext, swap: QAction) -> None:
        super().__init__()
        self._paint_context = paint_context
        self.setFixedSize(61, 50)
        second = self._button("Second colour", "right", secondary=True)
        first = self._button("First colour", "left", secondary=False)
        self._buttons = first, second
        first.move(4, 2)
        second.move(23, 20)
        swapper = action_button(swap)
        swapper.setParent(self)
        swapper.setIconSize(QSize(14, 14))
        swapper.setGeometry(39, 0, 20, 19)
        paint_context.inks_changed.connect(self._show)

    def _button(self, name: str, side: str, secondary: bool) -> InkButton:
        context, tip = self._paint_context, f"{name}: the {side} button paints with it"
        button = InkButton(name, context.inks[secondary], lambda: context.editor.document, tip, self)
        button.chosen.connect(lambda ink: context.set_ink(ink, secondary))
        return button

    def _show(self) -> None:
        for button, ink in zip(self._buttons, self._paint_context.inks, strict=True):
            button.show_value(ink)
