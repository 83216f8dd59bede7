"""New sheets, new frames, and the commands that lay a sheet out again."""

from collections.abc import Callable
from functools import partial

from app.window import Window
from core.base.errors import UserError
from core.base.names import unused_name
from core.commands.layout_frames import insert_frame, make_unique, start_animation
from core.commands.steps import delete_steps
from core.model.document import Document
from widgets.session.actions import Menu
from widgets.session.tab import Tab
from widgets.shell.layouts import Panel


def install(window: Window) -> None:
    editor = window.editor
    add = window.ui_actions.add
    add(
        "file.new",
        "New Sheet…",
        partial(_new_sheet, window),
        menu=Menu.FILE,
        group=0,
        keys="Ctrl+N",
        icon="file-outline",
    )

    framed = partial(add, menu=Menu.FRAME, enabled=lambda: editor.document.frames, contexts=("sheet", "steps"))
    insert = partial(_insert, window)
    tip = "A copy of the current frame, on the sheet and after it in the animation"
    framed(
        "frame.duplicate", "New Frame", partial(insert, True), group=0, keys="Alt+N", icon="plus-box-outline", tip=tip
    )
    framed("frame.blank", "New Blank Frame", partial(insert, False), group=1, keys="Alt+B")
    framed("frame.insert", "Insert Blank Frame Before", partial(insert, False, before=True), group=2)
    tip = "Give this step its own copy of a frame that other steps show too"
    framed(
        "frame.make_unique", "Make Frame Unique", partial(_make_unique, window), group=3, tip=tip, contexts=("sheet",)
    )
    tip = "A new animation, which starts with a blank frame on a new row of the sheet"
    framed("frame.new_row", "New Animation Row", partial(_new_row, window), group=4, tip=tip, contexts=())
    tip = "Take the current step out of the animation; its frame stays on the sheet"
    remove = partial(_remove_step, window)
    framed("frame.remove_step", "Remove from Animation", remove, group=5, keys="Alt+C", tip=tip, contexts=())
    window.ui_actions.route("edit.duplicate", window.viewer, partial(insert, True), last=True)

    def ask_for_cells(reorder: bool) -> None:
        from widgets.sheet_layout.cells_dialog import CellsDialog

        CellsDialog(window, editor, reorder).present()

    def ask_for_size(scale: bool) -> None:
        from widgets.sheet_layout.size_dialogs import MarginsDialog, ScaleDialog

        (ScaleDialog if scale else MarginsDialog)(window, editor).present()

    sheet = partial(add, menu=Menu.SHEET, group=60)
    cells = partial(sheet, enabled=lambda: editor.document.frames)
    cells("sheet.resize_cells", "Resize Cells…", partial(ask_for_cells, False), keys="Ctrl+Alt+C")
    cells("sheet.lay_out", "Lay Out Frames Again…", partial(ask_for_cells, True))
    sheet("sheet.scale", "Scale Sheet…", partial(ask_for_size, True), keys="Ctrl+Alt+I")
    sheet("sheet.extend", "Extend Sheet…", partial(ask_for_size, False))


def _new_sheet(window: Window) -> None:
    from widgets.sheet_layout.new_sheet import NewSheetDialog

    def create() -> None:
        taken = {tab.name for tab in window.editor.tabs if not tab.disposable}
        window.documents.add(Tab(dialog.document(), unused_name("Untitled", taken)))
        window.viewer.use_tool(window.toolbox.tools["pencil"])
        window.show_panel(Panel.PALETTE)
        window.viewer.setFocus()

    dialog = NewSheetDialog(window)
    dialog.accepted.connect(create)
    dialog.present()


def _insert(window: Window, copy: bool, before: bool = False) -> None:
    editor, like = window.editor, window.paint_context.frame
    if like is None:
        raise UserError("There is no frame to take the size from; slice the sheet first")
    if editor.animation is None or editor.animation.steps:
        window.paint_context.visit(like)
    animation, step = editor.selection.animation, window.paint_context.step
    at = len(editor.steps) if step is None else step + (not before)

    def insert(document: Document) -> Document:
        return insert_frame(document, like.id, animation, at, copy, before)

    editor.apply_slowly("New frame", insert, _step_selector(window, animation, at))


def _new_row(window: Window) -> None:
    editor, like = window.editor, window.paint_context.frame
    if like is not None:
        go_to_step = _step_selector(window, len(editor.document.animations), 0)
        editor.apply_slowly("New animation row", lambda document: start_animation(document, like.id), go_to_step)


def _make_unique(window: Window) -> None:
    animation, step = window.editor.selection.animation, window.paint_context.step
    if step is None:
        raise UserError("Select the step in the timeline that should have a frame of its own")
    go_to_step = _step_selector(window, animation, step)
    window.editor.apply_slowly("Make frame unique", lambda document: make_unique(document, animation, step), go_to_step)


def _remove_step(window: Window) -> None:
    editor, animation, step = window.editor, window.editor.selection.animation, window.paint_context.step
    if step is None:
        raise UserError("The current frame is not in this animation")
    go_to_step = _step_selector(window, animation, max(0, step - 1))
    if editor.apply("Remove step", lambda document: delete_steps(document, animation, [step])) and editor.steps:
        go_to_step()


def _step_selector(window: Window, animation: int, step: int) -> Callable[[], None]:
    """A callback that goes to a step once it exists. The pixel selection is read now, since frames may move."""
    move_selection = window.paint_context.selection_mover()

    def go_to_step() -> None:
        document = window.editor.document
        frame = document.frames[document.animations[animation].steps[step].frame]
        window.editor.select(animation=animation, steps=(step,), frames=(frame.id,))
        move_selection(frame)
        if not window.playback.playing:
            window.playback.show_step(step)
        window.viewer.reveal(frame.rect)

    return go_to_step
