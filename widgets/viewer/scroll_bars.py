"""Scroll bars over the viewer's edges, for a sheet that is larger than the room."""

from PySide6.QtCore import QPointF, QSignalBlocker, Qt
from PySide6.QtWidgets import QScrollBar

from widgets.session.editor import Editor
from widgets.viewer.viewer import SheetViewer

_THICKNESS = 10
_MARGIN = 12  # beyond each end of the sheet, so that the other bar covers none of it
_LINE = 40


class SheetScrollBar(QScrollBar):
    def __init__(self, orientation: Qt.Orientation, viewer: SheetViewer, editor: Editor) -> None:
        super().__init__(orientation, viewer)
        self._viewer, self._editor = viewer, editor
        self._across = orientation == Qt.Orientation.Horizontal
        self.setAccessibleName("Scroll across" if self._across else "Scroll down")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)  # or a right click on it would paint
        self.setSingleStep(_LINE)
        self.valueChanged.connect(self._scroll)
        viewer.viewport_changed.connect(self._follow)
        self._follow()

    def _span(self) -> tuple[float, float]:
        """Where the sheet starts in the viewer, and its length."""
        sheet = self._viewer.viewport.rect(self._viewer.focus_rect or self._editor.document.sheet.rect)
        return (sheet.left(), sheet.width()) if self._across else (sheet.top(), sheet.height())

    def _follow(self) -> None:
        (start, length), width, height = self._span(), self._viewer.width(), self._viewer.height()
        room = width if self._across else height
        if self._across:
            self.setGeometry(0, height - _THICKNESS, width, _THICKNESS)
        else:
            self.setGeometry(width - _THICKNESS, 0, _THICKNESS, height - _THICKNESS)
        with QSignalBlocker(self):
            self.setRange(-_MARGIN, round(length) - room + _MARGIN)
            self.setPageStep(room)
            self.setValue(round(-start))
        self.setVisible(length > room)

    def _scroll(self, value: int) -> None:
        by = -value - self._span()[0]
        self._viewer.set_viewport(self._viewer.viewport.panned(QPointF(by, 0) if self._across else QPointF(0, by)))
