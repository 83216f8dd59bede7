"""The timeline's grid of layers by steps, and the commands on cels. By its name, it is installed after the timeline."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from app.features.timeline import select_none
from app.window import Window
from core.base.errors import UserError
from widgets.cels.cel_edits import CelEdits
from widgets.cels.folding import Folding
from widgets.cels.grid import CelGrid
from widgets.cels.grid_input import GridInput
from widgets.cels.heads import LayerHeads
from widgets.cels.link_overlay import paint_linked_frames
from widgets.cels.rows import Rows
from widgets.common.application import running_application
from widgets.common.controls import action_button
from widgets.session.actions import Menu
from widgets.timeline.panel import TimelinePanel
from widgets.timeline.step_cards import LINK_MARK

_HINT = "Drag to select cels. Drag selected cels to move them (Ctrl copies). Double-click for a cel's properties."


def install(window: Window) -> None:
    editor, actions, panel = window.editor, window.ui_actions, window.timeline_dock.widget()
    assert isinstance(panel, TimelinePanel)
    edits, rows = CelEdits(panel.track.edits), Rows(editor)
    grid, heads = CelGrid(edits, panel.track, rows), LayerHeads(edits, rows)
    heads.setFocusProxy(grid)
    unfold = actions.add(
        "timeline.layers",
        "Layers in the Timeline",
        lambda: folding.toggle(),
        menu=Menu.TIMELINE,
        group=4,
        keys="Shift+T",
        icon="table",
        tip="Unfold the timeline into a grid of layers by frames",
        checked=lambda: folding.unfolded,
    )
    panel.add_grid(action_button(unfold), heads, grid, rows.scroll_bar)
    folding = Folding(window, window.layouts, window.timeline_dock, editor, [heads, grid, rows.scroll_bar])
    _add_commands(window, edits)
    _route(window, panel, grid)
    grid_input = GridInput(grid, partial(select_none, window, edits.deselect))
    grid_input.context_menu_wanted.connect(partial(actions.show_context_menu, "cels"))
    grid_input.properties_wanted.connect(actions["cels.properties"].trigger)
    heads.context_menu_wanted.connect(partial(actions.show_context_menu, "layers"))
    window.viewer.overlays.append(partial(paint_linked_frames, window.paint_context))
    window.started.connect(lambda: grid.setStatusTip(_HINT))


def _add_commands(window: Window, edits: CelEdits) -> None:
    editor = window.editor
    add = partial(window.ui_actions.add, menu=Menu.CEL, enabled=lambda: edits.steps, contexts=("cels",))

    def several() -> bool:
        return len(edits.steps) > 1

    def ask_for_properties() -> None:
        from widgets.cels.properties_dialog import CelPropertiesDialog

        CelPropertiesDialog(window, editor, edits.required()).present()

    def add_linked_frame() -> None:
        if (step := window.paint_context.step) is None:
            raise UserError("Select the step in the timeline that the new frame should follow")
        edits.add_linked_frame(step)

    add("cels.properties", "Cel Properties…", ask_for_properties, group=5, icon="tune-variant")
    add("cels.clear", "Clear Cels", edits.clear, group=5, contexts=())
    tip = "They all take the first one's art, and painting one paints all"
    add("cels.link", "Link Cels", edits.link, group=6, icon=LINK_MARK, tip=tip, enabled=several)
    tip = "Each keeps its art, and can be painted by itself"
    add("cels.unlink", "Unlink Cels", edits.unlink, group=6, icon="link-variant-off", tip=tip)
    add("cels.reverse", "Reverse Cels", edits.reverse, group=7, keys="Alt+I", icon="swap-horizontal", enabled=several)
    tip = "Into the steps that follow, adding frames at the end if need be"
    add("cels.duplicate", "Duplicate Cels", edits.duplicate, group=8, keys="Alt+D", tip=tip, contexts=())
    duplicate_linked = partial(edits.duplicate, linked=True)
    add(
        "cels.duplicate_linked",
        "Duplicate Linked Cels",
        duplicate_linked,
        group=8,
        keys=("Alt+M", "Alt+Shift+D"),
        tip=tip,
    )
    add(
        "frame.linked",
        "New Linked Frame",
        add_linked_frame,
        menu=Menu.FRAME,
        group=1,
        keys="Alt+Shift+M",
        tip="A new frame whose cels are linked to the current frame's",
        enabled=lambda: editor.steps,
        contexts=("steps", "cels"),
    )
    add(
        "steps.unlink",
        "Unlink Steps",
        edits.unlink_steps,
        menu=Menu.ANIMATION,
        group=21,
        icon="link-variant-off",
        tip="Give each selected step that shares its frame a copy of its own",
        contexts=("steps",),
    )


def _route(window: Window, panel: TimelinePanel, grid: CelGrid) -> None:
    """In the timeline, the Edit menu acts on cels if the grid had the focus last, and otherwise on steps."""
    actions, edits, context = window.ui_actions, grid.edits, window.paint_context
    in_grid = False

    def show_activity() -> None:
        edits.set_active(in_grid and actions.focused_area is panel.steps_side and context.pixels.region is None)

    def follow_focus(_: QWidget | None, focused: QWidget | None) -> None:
        nonlocal in_grid
        if focused is not None and panel.steps_side.isAncestorOf(focused):
            in_grid = focused is grid
        show_activity()

    def handle(name: str, run: Callable[[], object]) -> bool:
        on_cels = edits.copied is not None if name == "paste" else in_grid and grid.isVisible()
        if on_cels:
            run()
        elif name in ("cut", "copy") and window.editor.selection.steps:
            edits.copied = None  # Paste takes what was copied last
        return on_cels

    for name, run in {
        "cut": edits.cut,
        "copy": edits.copy,
        "paste": edits.paste,
        "duplicate": edits.duplicate,
        "delete": edits.clear,
        "select_all": edits.select_all,
        "deselect": edits.deselect,
    }.items():
        actions.route(f"edit.{name}", panel.steps_side, partial(handle, name, run))
    actions.route("edit.paste", panel.column, partial(handle, "paste", edits.paste))
    focus_changed = running_application().focusChanged
    focus_changed.connect(follow_focus)
    window.closing.connect(lambda: focus_changed.disconnect(follow_focus))
    context.region_changed.connect(show_activity)
