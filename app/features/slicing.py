"""Cutting the sheet into frames: the Cut section, the Slice tool and their actions."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from app.window import Window
from core.base.progress import Progress
from core.base.wording import count_text
from core.commands.values import delete_frames
from core.importers.imported import Imported
from core.model.document import Document
from widgets.session.actions import Menu
from widgets.session.tab import Tab
from widgets.shell.layouts import Panel
from widgets.slicing.cutter import Cutter
from widgets.slicing.section import CutSection
from widgets.slicing.tool import SliceTool

if TYPE_CHECKING:
    from core.analysis.presets.recognition import PresetMatch

_PIXELS_A_FRAME = 4096  # a frame takes about as long to visit as so many pixels


class _OfferedPresets(set[str]):
    """The ids of the layouts that have been offered for a tab."""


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

    def offer_runner_up(tab: Tab, imported: Imported) -> None:
        if other := imported.runner_up:
            take = f"Use {other.title} ({count_text(len(other.rects), 'frame')})"
            buttons = {take: lambda: cutter.as_suggested(other), "Compare Cuts": show_cuts}
            text = "The cut is unsure: another fits nearly as well."
            editor.suggest(text, buttons, tab, partial(_is_cut_as, tab.document))
            section.analyse_if_small()

    window.documents.opened.connect(offer_runner_up)
    add = partial(actions.add, menu=Menu.SHEET, group=0)
    tip = "Show the likeliest cuts, and take up the Slice tool"
    add("sheet.slice", "Slice", show_cuts, icon="view-grid-outline", tip=tip)
    add("sheet.cut_auto", "Cut Automatically", cutter.automatically, tip="Find the grid or the sprites again")
    add("sheet.cut_islands", "Cut by Islands", lambda: cutter.by_islands(cutter.distance), tip="Frame each sprite")
    _add_frame_actions(window, tool)
    window.documents.opened.connect(lambda tab, _: None if tab.project else _offer_preset(window, cutter, tab))
    cutter.cut.connect(partial(_offer_preset, window, cutter))


def _is_cut_as(before: Document, now: Document) -> bool:
    if now.frames is before.frames:
        return True
    pairs = zip(before.frames.values(), now.frames.values(), strict=False)
    return len(now.frames) == len(before.frames) and all(old.rect == new.rect for old, new in pairs)


def _offer_preset(window: Window, cutter: Cutter, tab: Tab) -> None:
    """Where a sheet is still in plain rows and is likely to be in a standard layout. Each is offered only once."""
    document, name, offered = tab.document, tab.name, tab.state(_OfferedPresets)
    if not document.animations or not all(each.name.startswith("row ") for each in document.animations):
        return

    def work(_: Progress) -> "PresetMatch | None":
        from core.analysis.presets.recognition import recognise

        return recognise(document, name)

    def offer(match: "PresetMatch | None") -> None:
        if match and match.preset.id not in offered and tab.document.frames is document.frames:
            offered.add(match.preset.id)
            text = f"This looks like a standard layout ({match.preset.label}). The Cut section has others."
            buttons = {"Name Its Animations": partial(cutter.by_preset, match.preset.id)}
            window.editor.suggest(text, buttons, tab, partial(_is_cut_as, document))

    window.editor.tasks.run("", work, offer)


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
