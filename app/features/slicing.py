"""Cutting the sheet into frames: the Cut section, the Slice tool and their actions."""

from collections.abc import Callable
from functools import partial

from app.window import Window
from core.commands.values import delete_frames
from core.model.document import Document
from widgets.session.actions import Menu
from widgets.shell.layouts import Panel
from widgets.slicing.cutter import Cutter
from widgets.slicing.section import CutSection
from widgets.slicing.tool import SliceTool

_PIXELS_A_FRAME = 4096  # a frame takes about as long to visit as so many pixels


def install(window: Window) -> None:
    editor, actions, viewer = window.editor, window.ui_actions, window.viewer
    cutter = Cutter(editor)
    section, tool = CutSection(editor, viewer, cutter), SliceTool(editor, viewer, actions, cutter)
    window.toolbox.add_tool(tool)
    window.sheet_panel.add_section("Cut", section, order=20)

    def show_cuts() -> None:
        window.show_panel(Panel.SHEET)
        viewer.use_tool(tool)
        viewer.setFocus()
        section.analyse()

    add = partial(actions.add, menu=Menu.SHEET, group=0)
    tip = "Show the likeliest cuts, and take up the Slice tool"
    add("sheet.slice", "Slice", show_cuts, icon="view-grid-outline", tip=tip)
    add("sheet.cut_auto", "Cut Automatically", cutter.automatically, tip="Find the grid or the sprites again")
    add("sheet.cut_islands", "Cut by Islands", lambda: cutter.by_islands(cutter.distance), tip="Frame each sprite")
    _add_frame_actions(window, tool)


def _add_frame_actions(window: Window, tool: SliceTool) -> None:
    editor, actions = window.editor, window.ui_actions

    def on_selected(label: str, command: Callable[..., Document]) -> None:
        ids, frames = editor.selection.frames, editor.document.frames
        pixels = sum(frames[id].rect.w * frames[id].rect.h + _PIXELS_A_FRAME for id in ids)

        def run(document: Document) -> Document:
            return command(document, [id for id in ids if id in document.frames])

        editor.apply_slowly(label, run, pixels=pixels)

    def split() -> None:
        from core.commands.slicing_by_hand import split_in_two

        on_selected("Split frames", split_in_two)

    def merge() -> None:
        from core.commands.slicing_by_hand import merge_frames

        on_selected("Merge frames", merge_frames)

    def fit() -> None:
        from core.commands.slicing_by_hand import fit_frames

        on_selected("Fit frames", fit_frames)

    def renumber() -> None:
        from core.commands.slicing_by_hand import renumber_frames

        editor.apply_slowly("Renumber frames", renumber_frames, pixels=len(editor.document.frames) * 256)

    def remove() -> bool:
        return editor.apply("Delete frames", lambda document: delete_frames(document, editor.selection.frames))

    add = partial(actions.add, menu=Menu.SLICE, group=60, contexts=("sheet",), enabled=lambda: editor.selection.frames)
    add("frame.split", "Split Frame in Two", split, icon="arrow-split-vertical", tip="Where the art parts most cleanly")
    add(
        "frame.merge",
        "Merge Frames",
        merge,
        keys="Ctrl+Shift+M",
        icon="vector-union",
        tip="One frame round the selected ones",
        enabled=lambda: len(editor.selection.frames) > 1,
    )
    add("frame.fit", "Fit Frame to Art", fit, icon="arrow-collapse-all", tip="Shrink the frame; nothing moves")
    add("frame.remove", "Delete Frame Outline", remove, icon="vector-square-remove", tip="The pixels stay on the sheet")
    add("frame.renumber", "Renumber in Reading Order", renumber, contexts=(), enabled=lambda: editor.document.frames)
    actions.route("edit.delete", window.viewer, lambda: window.viewer.tool is tool and remove())
    actions.route("edit.delete", window.viewer, lambda: window.viewer.tool.id == "select" and remove(), last=True)
