"""A side panel made of titled sections."""

from bisect import bisect

from PySide6.QtWidgets import QVBoxLayout, QWidget

from widgets.common.controls import label


class Sections(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._orders: list[int] = []
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(10, 6, 10, 8)
        self._column.setSpacing(10)
        self._column.addStretch()

    def add_section(self, title: str, content: QWidget, order: int = 50) -> None:
        section = QVBoxLayout()
        section.setSpacing(4)
        section.addWidget(label(title, "heading"))
        section.addWidget(content)
        position = bisect(self._orders, order)
        self._orders.insert(position, order)
        self._column.insertLayout(position, section)
