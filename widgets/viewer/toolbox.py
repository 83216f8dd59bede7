"""The column of tools beside the viewer, and the strip above it that holds the current tool's options."""

from itertools import groupby

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from widgets.common.controls import ICON_SIZE, SegmentedControl, lay_out, scroll_area
from widgets.common.theme import icon
from widgets.session.actions import Actions, Menu
from widgets.viewer.sheet_tiles import ViewMode
from widgets.viewer.tool import ViewerTool
from widgets.viewer.tool_button import ToolButton
from widgets.viewer.viewer import SheetViewer

_COLUMNS = 2
_WIDTH = 67  # fixed, so that the sheet does not move when the tools arrive


class Toolbox(QWidget):
    def __init__(self, viewer: SheetViewer, actions: Actions) -> None:
        super().__init__()
        self._viewer, self._actions = viewer, actions
        self.tools: dict[str, ViewerTool] = {}
        self._column = lay_out(QVBoxLayout(self), None, margins=(3, 3, 3, 3), spacing=3)
        self.setFixedWidth(_WIDTH)
        viewer.tool_changed.connect(actions.refresh)

    def add_tool(self, tool: ViewerTool) -> None:
        self.tools[tool.id] = tool
        self._actions.add(
            f"tool.{tool.id}",
            tool.name,
            lambda: self._choose(tool),
            menu=Menu.TOOLS,
            group=tool.order,
            keys=tool.keys,
            icon=tool.icon,
            tip=tool.hint,
            checked=lambda: self._viewer.tool is tool,
        )

    def add_below(self, widget: QWidget) -> None:
        """Adds a widget, about 62 pixels wide, under the tools."""
        self._column.insertWidget(self._column.count() - 1, widget)

    def lay_out(self) -> None:
        """Creates the tools' buttons. Call it once every tool has been added."""
        tools = sorted((tool for tool in self.tools.values() if not tool.shares_button), key=lambda tool: tool.order)
        for position, (_, group) in enumerate(groupby(tools, lambda tool: tool.order // 10)):
            grid = lay_out(QGridLayout(), margins=(0, 0, 0, 6), spacing=1)
            for place, tool in enumerate(group):
                sharing = [tool, *(other for other in self.tools.values() if other.shares_button == tool.id)]
                button = ToolButton([self._actions[f"tool.{each.id}"] for each in sharing])
                button.setIconSize(QSize(20, 20))
                button.setFixedSize(30, 28)
                grid.addWidget(button, *divmod(place, _COLUMNS), Qt.AlignmentFlag.AlignLeft)
            self._column.insertLayout(position, grid)

    def _choose(self, tool: ViewerTool) -> None:
        self._viewer.use_tool(tool)
        self._viewer.setFocus()


class _ToolIcon(QWidget):
    """Stands for the tool's name, whose length would shift the options."""

    def __init__(self, viewer: SheetViewer) -> None:
        super().__init__()
        self._viewer = viewer
        self.setFixedSize(ICON_SIZE)
        viewer.tool_changed.connect(self._show_tool)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setOpacity(0.6)
            icon(self._viewer.tool.icon).paint(painter, self.rect())

    def _show_tool(self) -> None:
        self.setToolTip(self._viewer.tool.name)
        self.update()


class OptionsStrip(QWidget):
    def __init__(self, viewer: SheetViewer) -> None:
        super().__init__()
        self._viewer = viewer
        self._pages: dict[str, QWidget] = {}
        self._stack = QStackedWidget()
        self._views = SegmentedControl(
            "View",
            {
                ViewMode.PIXELS: ("Pixels", "The sheet as stored, key colour included"),
                ViewMode.KEYED: ("Keyed", "The sheet with its background cleared"),
                ViewMode.MASK: ("Mask", "The 1-bit mask"),
            },
        )
        self._views.chosen.connect(lambda view: viewer.set_view(ViewMode(view)))
        scroller = scroll_area()  # so that wide options never force the window wider than the screen
        scroller.setWidget(self._stack)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        lay_out(
            QHBoxLayout(self), _ToolIcon(viewer), scroller, self._views, margins=(8, 2, 6, 2), spacing=10, grow=scroller
        )
        self.setFixedHeight(self.fontMetrics().height() + 17)
        self.setMinimumWidth(viewer.minimumWidth())
        viewer.tool_changed.connect(self._show_tool)
        viewer.view_changed.connect(self._show_view)
        self._show_view()

    def _show_tool(self) -> None:
        tool = self._viewer.tool
        if tool.id not in self._pages:
            self._pages[tool.id] = tool.options() or QWidget()
        if shown := self._stack.currentWidget():
            self._stack.removeWidget(shown)
        self._stack.addWidget(self._pages[tool.id])

    def _show_view(self) -> None:
        self._views.show_value(ViewMode.MASK if self._viewer.view is ViewMode.TINTED else self._viewer.view)
