"""The painting tools and their switches."""

from functools import partial

from app.window import Window
from widgets.painting.brush_tools import (
    BrushTool,
    ContourTool,
    CurveTool,
    Ellipse,
    Eraser,
    Line,
    Pencil,
    PolygonTool,
    Rectangle,
    SprayTool,
)
from widgets.painting.colour_tools import Fill, Picker
from widgets.painting.focus_mode import FocusMode
from widgets.painting.gradient_tool import GradientTool
from widgets.painting.guides import paint_guides
from widgets.painting.ink_controls import add_ink_actions
from widgets.painting.tiled_view import TiledView
from widgets.palette.colour_well import ColourWell
from widgets.session.actions import Menu

_SWITCHES = {
    "across": (
        "Edit Across Frames",
        "A",
        "link-variant",
        "Repeat each edit in the selected frames or else in the whole animation",
    ),
    "in_frame": (
        "Keep Paint Inside the Frame",
        "",
        "crop-free",
        "Strokes, fills, and pasted or moved pixels keep to one frame",
    ),
    "mirror_x": ("Mirror Strokes Left and Right", "", "reflect-horizontal", "Paint both sides of the frame's middle"),
    "mirror_y": ("Mirror Strokes Top and Bottom", "", "reflect-vertical", "Paint above and below the frame's middle"),
}


def install(window: Window) -> None:
    paint_context, actions = window.paint_context, window.ui_actions
    picker = Picker(paint_context, actions)
    window.toolbox.add_tool(picker)
    shapes = Line, CurveTool, Rectangle, Ellipse, ContourTool, PolygonTool
    for brush in (Pencil, SprayTool, Eraser, Fill, GradientTool, *shapes):
        window.toolbox.add_tool(tool := brush(paint_context, actions))
        tool.with_alt = picker
    window.viewer.overlays.append(partial(paint_guides, paint_context))
    _add_switches(window)
    add_ink_actions(paint_context, actions)
    _add_focus(window, focus := FocusMode(paint_context))
    _add_tiled_view(window, TiledView(paint_context, focus))
    window.toolbox.add_below(ColourWell(paint_context, actions["paint.swap"]))


def _add_switches(window: Window) -> None:
    paint_context, viewer = window.paint_context, window.viewer
    add = partial(window.ui_actions.add, menu=Menu.TOOLS)

    def add_switch(name: str, text: str, keys: str, icon: str, tip: str) -> None:
        toggle, on = partial(paint_context.toggle, name), lambda: getattr(paint_context.switches, name)
        add(f"paint.{name}", text, toggle, group=80, keys=keys, icon=icon, tip=tip, checked=on)

    def resize_brush(by: int) -> None:
        if isinstance(viewer.tool, BrushTool):
            viewer.tool.resize_brush(by)

    for name, parts in _SWITCHES.items():
        add_switch(name, *parts)
    window.ui_actions["paint.across"].setIconText("Across")
    add("paint.swap", "Swap Colours", paint_context.swap_inks, group=90, keys="X", icon="swap-horizontal")
    for id, text, by, keys in (("smaller", "Smaller Brush", -1, "["), ("larger", "Larger Brush", 1, "]")):
        resize = partial(resize_brush, by)
        add(f"paint.{id}", text, resize, group=91, keys=keys, enabled=lambda: isinstance(viewer.tool, BrushTool))


def _add_focus(window: Window, focus: FocusMode) -> None:
    actions = window.ui_actions
    turned_on_here = False

    def show_onion(focused: bool) -> None:
        """Turns the onion skin on with focus mode, and off afterwards unless it was on before."""
        nonlocal turned_on_here
        onion = actions["view.onion"]
        wanted = not any(window.paint_context.wraps) if focused else turned_on_here  # it would spoil a tile's joins
        if onion.isChecked() != focused and wanted:
            onion.trigger()
            turned_on_here = focused
        else:
            turned_on_here = False

    focus.toggled.connect(show_onion)
    focus.toggled.connect(lambda on: window.playback.set_view(clean_play=on))
    actions.add(
        "view.focus",
        "Focus on One Frame",
        focus.toggle,
        menu=Menu.VIEW,
        group=5,
        keys="Shift+F",
        icon="image-filter-center-focus",
        tip="Fill the viewer with the current frame and its onion skin; comma and period step",
        checked=lambda: focus.on,
        contexts=("sheet",),
    ).setIconText("Focus")


def _add_tiled_view(window: Window, tiled: TiledView) -> None:
    def add(id: str, text: str, wraps: tuple[bool, bool]) -> None:
        window.ui_actions.add(
            f"view.tile_{id}",
            text,
            partial(tiled.toggle, wraps),
            menu=Menu.TILED,
            group=5,
            tip="Show copies of the current frame alongside it, and wrap paint at its edges",
            checked=lambda: window.paint_context.wraps == wraps,
        )

    add("both", "Tile Both Ways", (True, True))
    add("x", "Tile Across", (True, False))
    add("y", "Tile Down", (False, True))
