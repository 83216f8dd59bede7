"""The selection tools, transforms, and what the Edit menu does to pixels."""

from collections.abc import Callable
from functools import partial

from app.window import Window
from core.imaging.resampling import Method
from widgets.painting.pixel_tool import PixelTool
from widgets.painting.selection_edits import SelectionEdits
from widgets.painting.selection_outline import SelectionOutline
from widgets.painting.selection_tools import EllipticalMarquee, Lasso, Marquee, Move, Wand
from widgets.session.actions import Menu

_METHODS = {
    Method.CLEAN: "Keeps lines unbroken and one pixel wide; whole multiples stay blocks",
    Method.NEAREST: "Each pixel takes the nearest of the original",
    Method.MMPX: "Redraws slants and curves finer as it enlarges",
}


def install(window: Window) -> None:
    paint_context, actions = window.paint_context, window.ui_actions
    edits, outline = SelectionEdits(paint_context), SelectionOutline(paint_context)
    for selector in (Marquee, EllipticalMarquee, Lasso, Wand, Move):
        window.toolbox.add_tool(selector(paint_context, actions, edits))
    window.closing.connect(lambda: outline.surround(None))
    offered = False, False

    def refresh_actions() -> None:
        """Not at every step of a drag, which changes nothing that they depend on."""
        nonlocal offered
        if offered != (offered := (paint_context.pixels.region is not None, edits.session.active)):
            actions.refresh()

    paint_context.region_changed.connect(refresh_actions)
    _add_selecting(window)
    _add_pixel_edits(window, edits)
    _add_transforms(window, edits)
    _route_clipboard(window, edits)


def _add_selecting(window: Window) -> None:
    def by_colour() -> None:
        from widgets.palette.select_colour_dialog import SelectColourDialog

        SelectColourDialog(window, window.paint_context).present()

    def resize(grow: bool) -> None:
        from widgets.painting.selection_size_dialog import SelectionSizeDialog

        SelectionSizeDialog(window, window.paint_context, grow).present()

    add = partial(window.ui_actions.add, menu=Menu.SELECT, group=23)
    add("pixels.select_colour", "Select by Colour…", by_colour, tip="Every pixel of a colour, in one frame or all")
    for name, grow in (("grow", True), ("shrink", False)):
        text = f"{name.title()} Selection…"
        add(f"pixels.{name}", text, partial(resize, grow), enabled=lambda: window.paint_context.pixels.region)


def _add_transforms(window: Window, edits: SelectionEdits) -> None:
    add, session = partial(window.ui_actions.add, menu=Menu.TRANSFORM), edits.session

    def begin() -> None:
        if not isinstance(window.viewer.tool, Move):
            window.viewer.use_tool(window.toolbox.tools["marquee"])
        window.viewer.setFocus()
        edits.begin_transform()

    def add_method(method: Method, tip: str) -> None:
        choose, id = partial(edits.set_method, method), f"pixels.method_{method.name.lower()}"
        add(id, method.value, choose, group=40, tip=tip, checked=lambda: edits.method is method)

    tip = "Scale, rotate and skew the selected pixels, or else the current frame's art"
    add("pixels.transform", "Transform Pixels", begin, group=32, keys="Ctrl+T", tip=tip, contexts=("sheet",))
    during = partial(add, group=33, enabled=lambda: session.active)
    during("pixels.commit", "Commit Transform", session.commit, icon="check", tip="Or press Enter")
    during("pixels.take_back", "Take Back Transform", session.take_back, icon="close", tip="Or press Esc")
    for method, tip in _METHODS.items():
        add_method(method, tip)


def _add_pixel_edits(window: Window, edits: SelectionEdits) -> None:
    add = partial(window.ui_actions.add, menu=Menu.EDIT, contexts=("sheet",))
    selected = partial(add, enabled=lambda: window.paint_context.pixels.region)
    selected("pixels.invert", "Invert Selection", edits.invert_selection, group=22, keys="Ctrl+Shift+I", contexts=())
    tip = "Paint the selected pixels with the first colour"
    selected("pixels.fill", "Fill Selection", edits.fill, group=30, keys="F", tip=tip, contexts=())
    turn = partial(add, group=31, tip="The selected pixels, or else the current frame's art")
    turn("pixels.flip_x", "Flip Pixels Horizontally", partial(edits.flip, True), keys="Shift+H", icon="flip-horizontal")
    turn("pixels.flip_y", "Flip Pixels Vertically", partial(edits.flip, False), keys="Shift+V", icon="flip-vertical")
    for way, clockwise, keys in (("right", True, "Ctrl+R"), ("left", False, "Ctrl+Shift+R")):
        rotate = partial(edits.rotate, clockwise)
        turn(f"pixels.rotate_{way}", f"Rotate Pixels {way.title()}", rotate, keys=keys, icon=f"rotate-{way}")


def _route_clipboard(window: Window, edits: SelectionEdits) -> None:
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
        edits.paste()
        if not isinstance(viewer.tool, Move):  # so that it can be dragged into place
            viewer.use_tool(window.toolbox.tools["marquee"])

    route("cut", edits.cut, painting, selected)
    route("delete", edits.delete, painting, lambda: selected() and viewer.tool.id != "box")
    route("duplicate", edits.duplicate, selected)
    route("deselect", lambda: paint_context.select_region(None), selected)
    route("select_all", edits.select_all, painting, selected)
    window.ui_actions.route("edit.copy", viewer, edits.copy, last=True)
    window.ui_actions.route("edit.paste", viewer, paste, last=True)
