"""Folds and unfolds the grid, and gives the timeline's dock the height for it."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from widgets.cels.cel_look import ROW_HEIGHT
from widgets.common import settings
from widgets.common.settings import Layout
from widgets.session.editor import Editor
from widgets.session.layer_edits import layer_rows
from widgets.shell.layouts import Layouts
from widgets.timeline.panel import TimelinePanel

_LARGEST_SHARE = 0.37  # of the window's height, that unfolding gives the dock
_LOWEST_WINDOW = 640  # in less, no document opens unfolded by itself


class _Suggestion:
    unfolded: bool | None = None  # decided when the document is first shown


class Folding(QObject):
    def __init__(
        self, window: QMainWindow, layouts: Layouts, dock: QDockWidget, editor: Editor, parts: list[QWidget]
    ) -> None:
        """`parts` are what folding hides."""
        super().__init__(window)
        panel = dock.widget()
        assert isinstance(panel, TimelinePanel)
        self._window, self._dock, self._panel, self._editor = window, dock, panel, editor
        self._parts = parts
        self._chosen = settings.TIMELINE_UNFOLDED.get()
        self._suggestion = _Suggestion()  # the current tab's
        self.unfolded = False
        self._fitted: set[Layout] = set()  # those in which the dock has been given its height
        self._layouts = layouts
        dock.visibilityChanged.connect(lambda: QTimer.singleShot(0, self, self._fit_dock_once))
        editor.tabs_changed.connect(self._follow_tab)  # by then every view shows the new document
        self._follow_choice()

    def toggle(self) -> None:
        self._chosen = not (self.unfolded and self._dock.isVisible())
        settings.TIMELINE_UNFOLDED.set(self._chosen)
        self._dock.show()
        self._follow_choice()

    def _follow_tab(self) -> None:
        if self._editor.tab.state(_Suggestion) is not self._suggestion:
            self._follow_choice()

    def _follow_choice(self) -> None:
        suggestion = self._suggestion = self._editor.tab.state(_Suggestion)
        document = self._editor.document
        if suggestion.unfolded is None:
            layered = len(document.sheet.pixel_layers) > 1 and len(document.frames) > 1
            suggestion.unfolded = layered and self._window.height() >= _LOWEST_WINDOW
        self.unfolded = suggestion.unfolded if self._chosen is None else self._chosen
        for part in self._parts:
            if part.hasFocus() and not self.unfolded:
                self._panel.track.setFocus()
            part.setVisible(self.unfolded)
        self._panel.give_room_to_grid(self.unfolded)
        self._fitted = {self._layouts.current} if not self._dock.isHidden() else set()
        self._fit_dock()

    def _fit_dock_once(self) -> None:
        """For a dock that was hidden, or in another layout, when the grid was unfolded."""
        if self.unfolded and self._dock.isVisible() and self._layouts.current not in self._fitted:
            self._fitted.add(self._layouts.current)
            self._fit_dock()

    def _fit_dock(self) -> None:
        """Grows it to hold the rows, within its share of the window; folded, it gets back the height that it had."""
        height, folded = self._dock.height(), settings.TIMELINE_FOLDED_HEIGHT.get()
        if self.unfolded:
            grip = height - self._panel.height()
            wanted = grip + self._panel.height_without_grid + len(layer_rows(self._editor.document.sheet)) * ROW_HEIGHT
            if (wanted := min(wanted, round(self._window.height() * _LARGEST_SHARE))) > height:
                settings.TIMELINE_FOLDED_HEIGHT.set(folded or height)
                self._window.resizeDocks([self._dock], [wanted], Qt.Orientation.Vertical)
        elif folded:
            settings.TIMELINE_FOLDED_HEIGHT.set(0)
            self._window.resizeDocks([self._dock], [folded], Qt.Orientation.Vertical)
