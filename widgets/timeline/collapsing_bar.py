"""A row of controls that hides its optional ones when the window is narrow."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtWidgets import QHBoxLayout, QWidget


class CollapsingBar(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.row = QHBoxLayout(self)
        self.row.setSizeConstraint(QHBoxLayout.SizeConstraint.SetNoConstraint)
        self.optional: list[QWidget] = []  # the first to go first; the menus must have what they do

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.row.minimumSize().height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._make_room()
        return super().event(event)

    def _make_room(self) -> None:
        widths = [(w.minimumWidth() or w.minimumSizeHint().width()) + self.row.spacing() for w in self.optional]
        hidden = sum(width for widget, width in zip(self.optional, widths, strict=True) if widget.isHidden())
        excess = self.row.minimumSize().width() + hidden - self.width()
        for widget, width in zip(self.optional, widths, strict=True):
            if widget.isHidden() != (excess > 0):
                widget.setHidden(excess > 0)
            excess -= width
