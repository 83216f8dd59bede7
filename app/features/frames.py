"""The Frame panel, the pivot, box and point tools, and what they draw over the sheet and the preview."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from app.window import Window
from core.analysis.alignment.pivots import Alignment
from widgets.frames.frame_edits import FrameEdits
from widgets.frames.hanging import Hanging
from widgets.frames.point_edits import PointEdits
from widgets.frames.point_tool import PointTool
from widgets.frames.preview_input import PreviewInput
from widgets.frames.preview_overlay import PreviewOverlay
from widgets.frames.preview_point_input import PreviewPointInput
from widgets.frames.sheet_onion_skin import SheetOnionSkin
from widgets.frames.sheet_overlay import SheetOverlay
from widgets.frames.tools import BoxTool, PivotTool
from widgets.session.actions import Menu
from widgets.shell.layouts import Panel

_ALIGNMENTS = {
    Alignment.STEADY: ("Steady", "Take out the jitter; bobs, jumps and lunges stay as drawn"),
    Alignment.FEET: ("Feet", "Put stray frames back on their spot of ground; strides and jumps stay as drawn"),
    Alignment.MASS: ("Mass", "Keep the middle of the ink still: for things that fly, spin or burst"),
    Alignment.OVERLAP: ("Overlap", "Lay each frame where it best covers the one before: for a body with moving parts"),
}


def install(window: Window) -> None:
    editor, viewer, actions = window.editor, window.viewer, window.ui_actions
    edits = FrameEdits(editor, window.playback)
    points, hanging = PointEdits(edits), Hanging(editor, window.playback)
    marks, point_tool = SheetOverlay(points, viewer), PointTool(points, viewer, actions)
    SheetOnionSkin(editor, window.playback, viewer)
    PreviewInput(edits, window.preview.canvas, viewer)
    window.preview.canvas.overlays.append(PreviewOverlay(points, viewer).paint)
    PreviewPointInput(points, point_tool, window.preview.canvas, viewer)
    edits.target_changed.connect(window.preview.canvas.refresh)
    viewer.tool_changed.connect(window.preview.canvas.update)
    for tool in (PivotTool, BoxTool):
        window.toolbox.add_tool(tool(edits, viewer, actions))
    window.toolbox.add_tool(point_tool)
    _add_aligning(window, edits)
    _add_boxes(window, edits)
    _add_points(window, points)
    deleters = {"box": edits.delete_box, "point": points.delete}
    actions.route("edit.delete", viewer, lambda: deleters[viewer.tool.id]() if viewer.tool.id in deleters else False)

    def build_panel() -> QWidget:
        from widgets.frames.panel import FramePanel

        panel = FramePanel(points, hanging, actions)
        panel.shown.connect(marks.follow_panel)

        def follow_tool() -> None:
            if (
                viewer.tool is point_tool
                and panel.isVisible()
                and not panel.isAncestorOf(window.focusWidget() or window)
            ):
                panel.scroll_to_points()

        for signal in (viewer.tool_changed, edits.changed):
            signal.connect(follow_tool)
        return panel

    window.add_panel(Panel.FRAME, build_panel)


def _add_aligning(window: Window, edits: FrameEdits) -> None:
    for method, (short, tip) in _ALIGNMENTS.items():
        action = window.ui_actions.add(
            f"frame.align_{method.name.lower()}",
            short if method is Alignment.STEADY else f"Align by {method.value.title().replace(' Of ', ' of ')}",
            partial(edits.align, method),
            menu=Menu.FRAME,
            group=60,
            tip=tip,
            enabled=lambda: window.playback.run or len(window.editor.selection.frames) > 1,
        )
        action.setIconText(short)


def _add_boxes(window: Window, edits: FrameEdits) -> None:
    actions = window.ui_actions
    add = partial(actions.add, menu=Menu.FRAME, group=70, contexts=("boxes",))

    def add_edit(id: str, text: str, short: str, run: Callable[[], object], icon: str, tip: str) -> None:
        enabled = (lambda: edits.ids) if id in ("add", "fit") else (lambda: edits.boxed)
        add(f"frame.{id}_box", text, run, icon=icon, tip=tip, enabled=enabled).setIconText(short)

    add_edit("add", "Add Box", "Add Box", edits.add_box, "plus", "A new box round each selected frame's ink")
    tip = "Round all of each frame's ink"
    add_edit("fit", "Fit Box to Ink", "Fit to ink", edits.fit_box, "fit-to-page-outline", tip)
    tip = "Close in on the ink that is inside the box"
    add_edit("shrink", "Shrink Box to Ink", "Shrink to ink", partial(edits.fit_box, True), "arrow-collapse-all", tip)
    tip = "To the other selected frames, or from a single frame to its whole animation"
    add_edit("copy", "Copy Box across Frames", "Copy across", edits.copy_box, "content-copy", tip)
    add_edit("delete", "Delete Box", "Delete box", edits.delete_box, "delete-outline", "From the selected frames")
    edits.target_changed.connect(actions.refresh)


def _add_points(window: Window, points: PointEdits) -> None:
    add = partial(window.ui_actions.add, menu=Menu.FRAME, group=75, contexts=("points",))

    def add_edit(id: str, text: str, short: str, run: Callable[[], object], icon: str, tip: str) -> None:
        enabled = (lambda: points.frames.ids) if id == "add" else (lambda: points.holder)
        add(f"frame.{id}_point", text, run, icon=icon, tip=tip, enabled=enabled).setIconText(short)

    add_edit("add", "Add Point", "Add point", points.add, "plus", "A new attachment point on each selected frame")
    tip = "Find the art under it in the other selected frames, or from a single frame in its whole animation"
    add_edit("track", "Track Point across Frames", "Track point", points.track, "target", tip)
    tip = "To the same place from the pivot in the other selected frames, or in the whole animation"
    add_edit("copy", "Copy Point across Frames", "Copy point", points.copy, "content-copy", tip)
    add_edit("delete", "Delete Point", "Delete point", points.delete, "delete-outline", "From the selected frames")
