"""A tab for each open document. It also keeps the window's title."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QMouseEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QTabBar

from widgets.common.controls import icon_button, plain_tip
from widgets.session.editor import Editor
from widgets.session.tab import Tab


class DocumentTabs(QTabBar):
    def __init__(self, editor: Editor, close: Callable[[Tab], object]) -> None:
        super().__init__()
        self._editor, self._close = editor, close
        self._shown: object = None
        self.setObjectName("documents")
        self.setAccessibleName("Open documents")
        self.setExpanding(False)
        self.setElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.currentChanged.connect(lambda index: editor.switch_to(editor.tabs[index]))
        editor.tabs_changed.connect(self._follow)
        editor.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()
        super().showEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.MiddleButton and (index := self.tabAt(event.position().toPoint())) >= 0:
            self._close(self._editor.tabs[index])
        super().mouseReleaseEvent(event)

    def _follow(self) -> None:
        tabs, current = self._editor.tabs, self._editor.tab
        shown = [(_title(tab), tab.path, tab is current) for tab in tabs]
        if shown == self._shown:
            return
        self._shown = shown
        with QSignalBlocker(self):
            while self.count() > len(tabs):
                self.removeTab(self.count() - 1)
            while self.count() < len(tabs):
                self._append()
            for index, (title, path, _) in enumerate(shown):
                self.setTabText(index, title.replace("&", "&&"))
                self.setTabToolTip(index, plain_tip(str(path or "Not saved yet")))
            self.setCurrentIndex(tabs.index(current))
        # Qt takes [*] for a placeholder unless it is doubled.
        self.window().setWindowTitle(f"{_title(current)} – Spriteloom".replace("[*]", "[*][*]"))

    def _append(self) -> None:
        index = self.addTab("")
        button = icon_button("close", "Close document", partial(self._close_at, index))
        button.setParent(self)  # setTabButton does not tell Python that the bar now owns it
        button.setIconSize(QSize(12, 12))
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setTabButton(index, QTabBar.ButtonPosition.RightSide, button)

    def _close_at(self, index: int) -> None:
        self._close(self._editor.tabs[index])


def _title(tab: Tab) -> str:
    return (tab.path.name if tab.path else tab.name) + (" •" if tab.modified else "")
