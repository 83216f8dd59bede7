"""The View menu: zoom, what the viewer shows, blit modes, theme and layout."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QCursor

from app.window import Window
from core.base.geometry import Rect
from core.model.blit import BlitMode
from widgets.common import settings
from widgets.common.settings import Layout
from widgets.common.theme import THEMES, choose_theme, style_application, theme
from widgets.preview.blit_bar import MODES, set_blit
from widgets.session.actions import Menu
from widgets.viewer.scroll_bars import SheetScrollBar
from widgets.viewer.sheet_tiles import ViewMode
from widgets.viewer.viewer import SheetViewer

_ZOOM_KEYS = {"1": 1, "2": 2, "3": 4, "4": 8, "5": 16, "6": 32}
_LAYOUT_TIPS = {
    Layout.DRAW: "The most room for the sheet, with the palette and the layers",
    Layout.ANIMATE: "The sheet, the timeline and the preview",
    Layout.TEST: "A large stage",
}


def install(window: Window) -> None:
    for orientation in Qt.Orientation:
        SheetScrollBar(orientation, window.viewer, window.editor)
    _add_zoom(window)
    _add_view_modes(window)
    _add_layouts(window)
    add = partial(window.ui_actions.add, menu=Menu.VIEW)
    add("panel.preview", "Preview Panel", window.preview_dock.show, menu=Menu.PANELS, group=70)
    timeline = window.timeline_dock
    add(
        "panel.timeline",
        "Timeline Panel",
        timeline.toggleViewAction().trigger,
        menu=Menu.PANELS,
        group=70,
        keys="Y",
        tip="Show or hide the timeline in this layout",
        checked=lambda: not timeline.isHidden(),
    )
    timeline.toggleViewAction().toggled.connect(window.ui_actions["panel.timeline"].setChecked)
    add("view.reset_layout", "Reset Layout", window.layouts.reset, group=71)
    add("view.light_theme", "Light Theme", _switch_theme, group=72, checked=lambda: theme() is THEMES["light"])


def _add_layouts(window: Window) -> None:
    def add(layout: Layout, keys: str) -> None:
        window.ui_actions.add(
            f"layout.{layout}",
            f"{layout.title()} Layout",
            partial(window.layouts.switch_to, layout),
            menu=Menu.VIEW,
            group=60,
            keys=keys,
            tip=_LAYOUT_TIPS[layout],
            checked=lambda: window.layouts.current is layout,
        ).setIconText(layout.title())

    for number, layout in enumerate(Layout, 1):
        add(layout, f"Shift+F{number}")
    window.layouts.switched.connect(window.viewer.setFocus)


def _add_zoom(window: Window) -> None:
    viewer, editor = window.viewer, window.editor
    add = partial(window.ui_actions.add, menu=Menu.VIEW)

    def step(by: int) -> None:
        viewer.set_viewport(viewer.viewport.stepped(by, _zoom_point(viewer)))

    def zoom(to: int) -> None:
        viewer.set_viewport(viewer.viewport.zoomed(to, _zoom_point(viewer)))

    def fit_selection() -> None:
        viewer.fit(Rect.around(editor.document.frames[id].rect for id in editor.selection.frames))

    add(
        "view.zoom_in",
        "Zoom In",
        partial(step, 1),
        group=0,
        keys=("+", "=", "Ctrl++", "Ctrl+="),
        icon="magnify-plus-outline",
    )
    add("view.zoom_out", "Zoom Out", partial(step, -1), group=1, keys=("-", "Ctrl+-"), icon="magnify-minus-outline")
    add("view.fit", "Fit Sheet", viewer.fit, group=2, keys="Ctrl+0", icon="fit-to-screen-outline", contexts=("sheet",))
    add(
        "view.fit_selection",
        "Fit Selected Frames",
        fit_selection,
        group=3,
        keys="0",
        enabled=lambda: editor.selection.frames,
        contexts=("sheet",),
    )
    for key, factor in _ZOOM_KEYS.items():
        add(f"view.zoom_{factor}", f"Zoom {factor * 100}%", partial(zoom, factor), menu=Menu.ZOOM, group=4, keys=key)


def _add_view_modes(window: Window) -> None:
    viewer, editor = window.viewer, window.editor
    add = partial(window.ui_actions.add, menu=Menu.VIEW)

    def add_view(view: ViewMode, keys: str) -> None:
        show = partial(viewer.set_view, view)
        add(f"view.{view}", f"{view.title()} View", show, group=10, keys=keys, checked=lambda: viewer.view is view)

    def add_mode(mode: BlitMode, keys: str) -> None:
        add(
            f"blit.{mode}",
            f"{MODES[mode][0]} Mode",
            partial(set_blit, editor, mode=mode),
            menu=Menu.BLIT_MODE,
            group=11,
            keys=keys,
            tip=MODES[mode][1],
            checked=lambda: editor.document.stage.blit.mode is mode,
        )

    def add_switch(name: str, text: str, keys: str) -> None:
        def flip() -> None:
            setattr(viewer, f"shows_{name}", not getattr(viewer, f"shows_{name}"))
            viewer.update()

        add(f"view.{name}", text, flip, group=20, keys=keys, checked=lambda: getattr(viewer, f"shows_{name}"))

    for number, view in enumerate((ViewMode.PIXELS, ViewMode.KEYED, ViewMode.MASK), 1):
        add_view(view, f"Alt+{number}")
    for number, mode in enumerate(MODES, 1):
        add_mode(mode, f"Ctrl+{number}")
    add_switch("pixel_grid", "Pixel Grid", "Ctrl+'")
    add_switch("frames", "Frame Outlines", "Ctrl+H")


def _zoom_point(viewer: SheetViewer) -> QPointF:
    at = QPointF(viewer.mapFromGlobal(QCursor.pos()))
    return at if QRectF(viewer.rect()).contains(at) else viewer.centre


def _switch_theme() -> None:
    name = "dark" if theme() is THEMES["light"] else "light"
    settings.THEME.set(name)
    choose_theme(name)
    style_application()
