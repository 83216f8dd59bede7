"""A side panel made of titled sections."""

from bisect import bisect

from PySide6.QtWidgets import QVBoxLayout, QWidget

from widgets.common.controls import label, lay_out


class Sections(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._orders: list[int] = []
        self._column = lay_out(QVBoxLayout(self), None, margins=(10, 6, 10, 8), spacing=10)

    def add_section(self, title: str, content: QWidget, order: int = 50) -> None:
        section = QVBoxLayout()
        section.setSpacing(4)
        section.addWidget(label(title, "heading"))
        section.addWidget(content)
        position = bisect(self._orders, order)
        self._orders.insert(position, order)
        self._column.insertLayout(position, section)
