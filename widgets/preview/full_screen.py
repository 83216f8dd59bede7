"""Moves the preview's canvas into a full-screen window, and back."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QBoxLayout, QVBoxLayout, QWidget

from widgets.common.controls import label, lay_out
from widgets.preview.panel import PreviewPanel

_HINT_MS = 4000


class FullScreen(QWidget):
    left = Signal()

    def __init__(self, preview: PreviewPanel, actions: Sequence[QAction]) -> None:
        """The shortcuts of `actions` go on working."""
        super().__init__(preview.window(), Qt.WindowType.Window)
        home = preview.layout()
        assert isinstance(home, QBoxLayout)
        self._canvas, self._home, self._place = preview.canvas, home, home.indexOf(preview.canvas)
        self.setWindowTitle("Spriteloom stage")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.addActions(actions)
        self.setGeometry(preview.screen().geometry())
        self._move_canvas(lay_out(QVBoxLayout(self)), 0)
        self._show_exit_hint()
        self.showFullScreen()
        self.activateWindow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._move_canvas(self._home, self._place)
        self._canvas.activateWindow()
        self.left.emit()

    def _show_exit_hint(self) -> None:
        hint = label("Esc leaves full screen")
        hint.setParent(self)
        hint.setMargin(8)
        hint.setAutoFillBackground(True)
        hint.adjustSize()
        hint.move((self.width() - hint.width()) // 2, 0)
        QTimer.singleShot(_HINT_MS, hint, hint.hide)

    def _move_canvas(self, layout: QBoxLayout, place: int) -> None:
        canvas, opengl = self._canvas, self._canvas.gl is not None
        canvas.use_opengl(False)  # a context does not survive a change of window everywhere
        layout.insertWidget(place, canvas, 1)
        canvas.show()
        canvas.use_opengl(opengl)
        canvas.setFocus()
