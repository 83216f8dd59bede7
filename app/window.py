"""The main window: its menus, docks and viewer, which the features fill."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QGridLayout,
    QMainWindow,
    QMenu,
    QSizePolicy,
    QTabWidget,
    QToolBar,
    QWidget,
)

from app.autosave import Autosave
from app.documents import Documents, dropped_paths
from widgets.common import settings
from widgets.common.controls import ICON_SIZE, action_button, lay_out
from widgets.common.sections import Sections
from widgets.painting.paint_context import PaintContext
from widgets.preview.panel import PreviewPanel
from widgets.session.actions import Actions, Menu
from widgets.session.editor import Editor
from widgets.session.playback import Playback
from widgets.session.tab import Tab
from widgets.session.thumbnails import Thumbnails
from widgets.shell.docks import Dock, PanelDock
from widgets.shell.document_tabs import DocumentTabs
from widgets.shell.layouts import Layouts, Panel
from widgets.shell.notices import Notices
from widgets.shell.tab_order import TabOrder
from widgets.shell.text_field_keys import TextFieldKeys
from widgets.viewer.input import ViewerInput
from widgets.viewer.select_tool import SelectTool
from widgets.viewer.status_bar import StatusBar
from widgets.viewer.toolbox import OptionsStrip, Toolbox
from widgets.viewer.viewer import SheetViewer

_MENU_TITLES = {Menu.FRAME: "F&rame", Menu.STAGE: "Sta&ge"}  # the others open with Alt and their first letter
_TOOLBAR = (("file.open", "file.save", "edit.undo", "edit.redo"), ("sheet.slice", "file.export"))
_TOOLBAR_MENUS = {"paint.across": ("across.follow", "across.fixed", "across.adjust")}  # at the arrow beside a button
_TOOLBAR_END = (
    ("paint.across", "view.focus", "view.onion", "mask.paint"),
    ("layout.draw", "layout.animate", "layout.test"),
)
_SIZE = QSize(1500, 900)
_TOOLBAR_PADDING = 29
_LAYOUT_DEPTH = 8

Area = Qt.DockWidgetArea


class Window(QMainWindow):
    """It can be shown before `populate`: every area has its final size from the start, so nothing moves."""

    started = Signal()  # the populated window is on screen
    manual_wanted = Signal(str)  # a page's file name, with an anchor or without
    closing = Signal()  # for good: stop timers and threads

    def __init__(self, tab: Tab) -> None:
        super().__init__()
        self.editor = Editor(tab, self)
        self.playback = Playback(self.editor)
        self.ui_actions = Actions(self, self.editor)
        self.thumbnails = Thumbnails(self.editor)
        self.documents = Documents(self, self.editor)
        self.autosave = Autosave(self, self.editor, self.documents)
        self.viewer = SheetViewer(self.editor, self.playback)
        self.paint_context = PaintContext(self.editor, self.viewer, self.playback)
        self.toolbox = Toolbox(self.viewer, self.ui_actions)
        self.preview = PreviewPanel(self.editor, self.playback)
        self.sheet_panel = Sections()
        self.notices = Notices(self.editor, self.viewer)
        self.menus = {m: self.menuBar().addMenu(_MENU_TITLES.get(m, f"&{m}")) for m in Menu if "/" not in m}
        self.panels = {name: PanelDock(name, self) for name in Panel}
        self.preview_dock = Dock("Preview", self.preview, self)
        self.timeline_dock = Dock("Timeline", QWidget(), self)  # the timeline feature sets its widget
        self.layouts = Layouts(self, self.preview_dock, self.timeline_dock, self.panels)
        self._toolbar = self._add_toolbar()
        self._after_painting: list[Callable[[], object]] = []
        self._closed = False

        ViewerInput(self.viewer, self.editor)
        TextFieldKeys(self.editor, self.viewer)
        self.toolbox.add_tool(select := SelectTool(self.editor, self.viewer, self.playback))
        self.add_panel(Panel.SHEET, lambda: self.sheet_panel)
        self.setCentralWidget(self._build_centre())
        self.setStatusBar(StatusBar(self.editor, self.viewer))
        self.setAcceptDrops(True)
        self.setWindowTitle("Spriteloom")
        self._restore_layout()
        self.viewer.use_tool(select)
        self.viewer.context_menu_wanted.connect(lambda at: self.ui_actions.show_context_menu("sheet", at))
        self.viewer.setFocus()

    def populate(self, install_features: Callable[["Window"], None]) -> None:
        """Add the menus, tools and panels, which is a third of the time to start."""
        install_features(self)
        TabOrder(self)
        for panel in self.panels.values():
            panel.build_if_visible()
        self.toolbox.lay_out()
        self._fill_menus()
        self._fill_toolbar()
        self.ui_actions.refresh()
        _place_before_painting()
        self.after_painting(self._start_threads)  # sooner, the threads would slow the painting

    def after_painting(self, then: Callable[[], object]) -> None:
        self._after_painting.append(then)

    def add_panel(self, panel: Panel, build: Callable[[], QWidget]) -> None:
        """A tab under the preview, built when it is first shown. It gets show and hide events as it comes and goes."""
        self.panels[panel].build = build
        self.panels[panel].leaving_with_focus.connect(self.viewer.setFocus)
        self.ui_actions.add(
            f"panel.{panel.name.lower()}", f"{panel} Panel", lambda: self.show_panel(panel), menu=Menu.PANELS, group=70
        )

    def show_panel(self, panel: Panel) -> QWidget:
        return self.panels[panel].bring_forward()

    def shut_down(self) -> None:
        """Join every thread, asking nothing."""
        if not self._closed:
            self._closed = True
            self.closing.emit()
            self.preview.shut_down()
            self.editor.tasks.shut_down()
            self.autosave.shut_down()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        while self._after_painting:
            QTimer.singleShot(0, self, self._after_painting.pop())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        if not self.documents.confirm_close_all():
            event.ignore()
            return
        settings.WINDOW_GEOMETRY.set(self.saveGeometry())
        self.layouts.save()
        self.hide()
        self.autosave.discard_all()
        self.shut_down()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open(dropped_paths(event.mimeData()))
        event.acceptProposedAction()

    def _start_threads(self) -> None:
        if not self._closed:
            self.started.emit()
            self.preview.start()
            self.thumbnails.start()
            self.autosave.offer_abandoned_work()

    def _build_centre(self) -> QWidget:
        centre = QWidget()
        grid = lay_out(QGridLayout(centre), spacing=0)
        grid.addWidget(self.toolbox, 0, 0, 2, 1)
        grid.addWidget(OptionsStrip(self.viewer), 0, 1)
        grid.addWidget(self.viewer, 1, 1)
        grid.setColumnStretch(1, 1)
        return centre

    def _fill_menus(self) -> None:
        for name, menu in self.menus.items():
            self.ui_actions.fill_menu(menu, name)
            menu.aboutToShow.connect(self.ui_actions.refresh)

    def _add_toolbar(self) -> QToolBar:
        toolbar = self.addToolBar("Tool bar")
        toolbar.setObjectName("toolbar")
        toolbar.setMovable(False)
        toolbar.setIconSize(ICON_SIZE)
        toolbar.toggleViewAction().setVisible(False)
        toolbar.setFixedHeight(self.fontMetrics().height() + _TOOLBAR_PADDING)
        return toolbar

    def _fill_toolbar(self) -> None:
        for group in _TOOLBAR:
            for id in group:
                self._toolbar.addWidget(action_button(self.ui_actions[id], with_text=group is _TOOLBAR[-1]))
            self._toolbar.addSeparator()
        self._toolbar.addWidget(tabs := DocumentTabs(self.editor, self.documents.close))
        tabs.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        for ids in _TOOLBAR_END:
            self._toolbar.addSeparator()
            for id in ids:
                self._toolbar.addWidget(button := action_button(self.ui_actions[id], with_text=True))
                if id in _TOOLBAR_MENUS:
                    button.setMenu(QMenu(button))
                    button.menu().addActions([self.ui_actions[way] for way in _TOOLBAR_MENUS[id]])
                    button.setPopupMode(button.ToolButtonPopupMode.MenuButtonPopup)

    def _restore_layout(self) -> None:
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        self.setCorner(Qt.Corner.BottomRightCorner, Area.RightDockWidgetArea)
        self.setTabPosition(Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.resize(_SIZE.boundedTo(self.screen().availableSize()))
        if not (geometry := settings.WINDOW_GEOMETRY.get()).isEmpty():
            self.restoreGeometry(geometry)
        elif self.size() != _SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.layouts.restore()


def _place_before_painting() -> None:
    """Qt shows and lays out what is added to a visible window one level at a time, and paints in between."""
    for kind in (QEvent.Type.MetaCall, QEvent.Type.LayoutRequest, QEvent.Type.UpdateLater) * _LAYOUT_DEPTH:
        QApplication.sendPostedEvents(None, kind)
