"""The main tasks, offered along the bottom of the sheet until the artist has begun on something."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout, QToolButton, QWidget

from widgets.common.controls import icon_button, lay_out, named
from widgets.session.editor import Editor
from widgets.session.tab import Tab

_PICTURE_SIZE = QSize(32, 32)
_MARGIN = 2


class StartTask(NamedTuple):
    title: str
    detail: str
    picture: QIcon
    action: QAction


class StartBar(QFrame):
    """It shows over the sample or the blank sheet with which the editor starts, while that is untouched."""

    covered = Signal(int)  # how many pixels at the bottom of the sheet

    def __init__(self, editor: Editor, over: QWidget, tasks: Sequence[StartTask]) -> None:
        super().__init__(over)
        self._editor, self._over = editor, over
        self._dismissed: Tab | None = None
        self._buttons = {self._build_button(task): task for task in tasks}
        self.setObjectName("start")
        self.setAccessibleName("Ways to start")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)  # or a click on it would paint
        close = icon_button("close", "Hide the ways to start", self._dismiss)
        lay_out(QHBoxLayout(self), *self._buttons, close, margins=(2, 1, 2, 1), spacing=2)
        for signal in (editor.changed, editor.tabs_changed, editor.tasks.changed):
            signal.connect(self.refresh)
        over.installEventFilter(self)
        self.hide()

    def refresh(self) -> None:
        tab = self._editor.tab
        untouched = tab.disposable and tab.path is None and not tab.modified and not tab.history.redo_label
        opening = any(task.queue == "opening" for task in self._editor.tasks.running)
        wanted = untouched and not opening and tab is not self._dismissed and self._place()
        if wanted == self.isHidden():
            if self.isAncestorOf(QApplication.focusWidget() or self._over):
                self._over.setFocus()  # Qt would choose the next field, where single keys are typed
            self.setVisible(wanted)
            self.covered.emit(self.height() if wanted else 0)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.refresh()
        return False

    def _build_button(self, task: StartTask) -> QToolButton:
        button = named(QToolButton(), task.title, task.action.toolTip())
        button.setIcon(task.picture)
        button.setIconSize(_PICTURE_SIZE)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(task.action.trigger)
        return button

    def _dismiss(self) -> None:
        self._dismissed = self._editor.tab
        self.refresh()

    def _place(self) -> bool:
        """With as much text as there is room for. False if even the titles do not fit."""
        for pattern in (" {0.title}\n {0.detail}", " {0.title}"):
            for button, task in self._buttons.items():
                button.setText(pattern.format(task))
            self.adjustSize()
            if (spare := self._over.width() - self.width()) >= 2 * _MARGIN:
                self.move(spare // 2, self._over.height() - self.height() - _MARGIN)
                return True
        return False
