"""The Draw, Animate and Test layouts. Each remembers how the artist has arranged its docks."""

from collections.abc import Mapping
from enum import StrEnum

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMainWindow, QTabBar

from widgets.common import settings
from widgets.common.settings import Layout
from widgets.shell.docks import Dock, PanelDock

_SIDE_WIDTH, _TIMELINE_HEIGHT = 392, 210
_SHEET_WIDTH_IN_TEST = 320
Area, Orientation = Qt.DockWidgetArea, Qt.Orientation


class Panel(StrEnum):
    """The tabs under the preview, in order. A value is the title, and the dock's name in a stored layout."""

    SHEET = "Sheet"
    FRAME = "Frame"
    LAYERS = "Layers"
    PALETTE = "Palette"
    SOURCES = "Sources"
    STAGE = "Stage"
    CHECKS = "Checks"
    HISTORY = "History"


_IN_FRONT = {Layout.DRAW: Panel.PALETTE, Layout.ANIMATE: Panel.SHEET, Layout.TEST: Panel.STAGE}


class Layouts(QObject):
    switched = Signal()

    def __init__(self, window: QMainWindow, preview: Dock, timeline: Dock, panels: Mapping[Panel, PanelDock]) -> None:
        super().__init__(window)
        self._window, self._preview, self._timeline, self._panels = window, preview, timeline, panels
        self.current = settings.LAYOUT.get()

    def switch_to(self, layout: Layout) -> None:
        if layout is not self.current:
            self.save()
            self.current = layout
            self.restore()
            self.switched.emit()

    def save(self) -> None:
        settings.LAYOUT.set(self.current)
        settings.DOCKS[self.current].set(self._window.saveState())

    def restore(self) -> None:
        """The current layout as it was last saved."""
        self.reset()
        if not (docks := settings.DOCKS[self.current].get()).isEmpty():
            self._window.restoreState(docks)
        self._name_tab_bars()

    def reset(self) -> None:
        """The current layout as it is at first."""
        window, front = self._window, self._panels[_IN_FRONT[self.current]]
        alone = [self._panels[Panel.LAYERS]] if self.current is Layout.DRAW else []
        tabbed = [panel for panel in self._panels.values() if panel not in alone]
        for panel in self._panels.values():
            panel.blockSignals(True)  # each is in sight for a moment, which must not count as being chosen
        for dock in (self._preview, self._timeline, *tabbed, *alone):
            if dock.isFloating():
                dock.setFloating(False)
            window.removeDockWidget(dock)
        window.addDockWidget(Area.BottomDockWidgetArea, self._timeline)
        window.addDockWidget(Area.RightDockWidgetArea, self._preview)
        beside = Orientation.Horizontal if self.current is Layout.TEST else Orientation.Vertical
        for dock in (tabbed[0], *alone):
            window.addDockWidget(Area.RightDockWidgetArea, dock, beside)
        for panel in tabbed[1:]:
            window.tabifyDockWidget(tabbed[0], panel)
        for dock in (self._preview, *tabbed, *alone):
            dock.show()
        self._timeline.setVisible(self.current is Layout.ANIMATE)
        front.raise_()
        for panel in self._panels.values():
            panel.blockSignals(False)
            panel.follow_visibility(panel in (front, *alone))
        self._resize([self._preview, front, *alone])
        self._name_tab_bars()

    def _resize(self, docks: list[Dock]) -> None:
        window = self._window
        if self.current is Layout.TEST:
            widths = [window.width() - _SHEET_WIDTH_IN_TEST - _SIDE_WIDTH, _SIDE_WIDTH]
            window.resizeDocks(docks, widths, Orientation.Horizontal)
            return
        window.resizeDocks(docks[:1], [_SIDE_WIDTH], Orientation.Horizontal)
        window.resizeDocks(docks, [240, 458, 302] if self.current is Layout.DRAW else [400, 600], Orientation.Vertical)
        window.resizeDocks([self._timeline], [_TIMELINE_HEIGHT], Orientation.Vertical)

    def _name_tab_bars(self) -> None:
        tabs: QTabBar
        for tabs in self._window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            tabs.setAccessibleName(tabs.accessibleName() or "Panels")
