"""The painting and selection tools, their switches, and what the Edit menu does to pixels."""

from collections.abc import Callable
from functools import partial

from app.window import Window
from widgets.painting.brush_tools import Ellipse, Eraser, Line, MarkTool, Pencil, Rectangle
from widgets.painting.colour_tools import Fill, Picker
from widgets.painting.focus import FocusMode
from widgets.painting.guides import paint_guides
from widgets.painting.selection_edits import SelectionEdits
from widgets.painting.selection_outline import SelectionOutline
from widgets.painting.selection_tools import Lasso, Marquee, Move, Wand
from widgets.painting.tool import PixelTool
from widgets.palette.colour_well import ColourWell
from widgets.session.actions import Menu

_SWITCHES = {
    "across": (
        "Edit Across Frames",
        "A",
        "link-variant",
        "Repeat each edit, at the same place from the pivot, in the selected frames or else in the whole animation",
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
    hand, ants, picker = SelectionEdits(paint_context), SelectionOutline(paint_context), Picker(paint_context, actions)
    window.toolbox.add_tool(picker)
    for brush in (Pencil, Eraser, Fill, Line, Rectangle, Ellipse):
        window.toolbox.add_tool(tool := brush(paint_context, actions))
        tool.with_alt = picker
    for selector in (Marquee, Lasso, Wand, Move):
        window.toolbox.add_tool(selector(paint_context, actions, hand, ants))
    window.viewer.overlays.append(partial(paint_guides, paint_context))
    window.closing.connect(lambda: ants.surround(None))
    paint_context.region_changed.connect(actions.refresh)
    _add_switches(window)
    _add_focus(window)
    _add_pixel_edits(window, hand)
    _route_clipboard(window, hand)
    window.toolbox.add_below(ColourWell(paint_context, actions["paint.swap"]))


def _add_switches(window: Window) -> None:
    paint_context, viewer = window.paint_context, window.viewer
    add = partial(window.ui_actions.add, menu=Menu.TOOLS)

    def add_switch(name: str, text: str, keys: str, icon: str, tip: str) -> None:
        toggle, on = partial(paint_context.toggle, name), lambda: getattr(paint_context.switches, name)
        add(f"paint.{name}", text, toggle, group=80, keys=keys, icon=icon, tip=tip, checked=on)

    def resize_brush(by: int) -> None:
        if isinstance(viewer.tool, MarkTool):
            viewer.tool.resize_brush(by)

    for name, parts in _SWITCHES.items():
        add_switch(name, *parts)
    window.ui_actions["paint.across"].setIconText("Across")
    add("paint.swap", "Swap Colours", paint_context.swap_inks, group=90, keys="X", icon="swap-horizontal")
    for id, text, by, keys in (("smaller", "Smaller Brush", -1, "["), ("larger", "Larger Brush", 1, "]")):
        resize = partial(resize_brush, by)
        add(f"paint.{id}", text, resize, group=91, keys=keys, enabled=lambda: isinstance(viewer.tool, MarkTool))


def _add_focus(window: Window) -> None:
    actions, focus = window.ui_actions, FocusMode(window.paint_context)
    borrowed = False

    def show_onion(focused: bool) -> None:
        """It comes on with focus mode, and is left as it was found."""
        nonlocal borrowed
        onion = actions["view.onion"]
        if onion.isChecked() != focused and (focused or borrowed):
            onion.trigger()
            borrowed = focused
        else:
            borrowed = False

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


def _add_pixel_edits(window: Window, hand: SelectionEdits) -> None:
    add = partial(window.ui_actions.add, menu=Menu.EDIT, contexts=("sheet",))
    selected = partial(add, enabled=lambda: window.paint_context.pixels.region)
    selected("pixels.invert", "Invert Selection", hand.invert_selection, group=22, keys="Ctrl+Shift+I", contexts=())
    tip = "Paint the selected pixels with the first colour"
    selected("pixels.fill", "Fill Selection", hand.fill, group=30, keys="F", tip=tip, contexts=())
    turn = partial(add, group=31, tip="The selected pixels, or else the current frame's art")
    turn("pixels.flip_x", "Flip Pixels Horizontally", partial(hand.flip, True), keys="Shift+H", icon="flip-horizontal")
    turn("pixels.flip_y", "Flip Pixels Vertically", partial(hand.flip, False), keys="Shift+V", icon="flip-vertical")
    turn("pixels.rotate_right", "Rotate Pixels Right", partial(hand.rotate, True), keys="Ctrl+R", icon="rotate-right")
    turn(
        "pixels.rotate_left", "Rotate Pixels Left", partial(hand.rotate, False), keys="Ctrl+Shift+R", icon="rotate-left"
    )


def _route_clipboard(window: Window, hand: SelectionEdits) -> None:
    paint_context, viewer = window.paint_context, window.viewer

    def painting() -> bool:
        return isinstance(viewer.tool, PixelTool)

    def selected() -> bool:
        return paint_context.pixels.region is not None

    def route(name: str, run: Callable[[], object], *conditions: Callable[[], bool]) -> None:
        def handle() -> bool:
            if applies := any(condition() for condition in conditions):
                run()
            return applies

        window.ui_actions.route(f"edit.{name}", viewer, handle)

    def paste() -> None:
        hand.paste()
        if not isinstance(viewer.tool, Move):  # so that it can be dragged into place
            viewer.use_tool(window.toolbox.tools["marquee"])

    route("cut", hand.cut, painting, selected)
    route("delete", hand.delete, painting, lambda: selected() and viewer.tool.id != "box")
    route("duplicate", hand.duplicate, selected)
    route("deselect", lambda: paint_context.select_region(None), selected)
    route("select_all", hand.select_all, painting, selected)
    window.ui_actions.route("edit.copy", viewer, hand.copy, last=True)
    window.ui_actions.route("edit.paste", viewer, paste, last=True)
