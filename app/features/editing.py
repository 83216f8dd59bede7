"""The Edit menu: undo, redo, and the actions whose meaning depends on what is selected."""

from functools import partial

from app.edit_router import EditRouter
from app.window import Window
from widgets.session.actions import Menu
from widgets.shell.history_panel import HistoryPanel
from widgets.shell.layouts import Panel

_ROUTED = {
    "cut": ("Cut", ("Ctrl+X",), "content-cut", 10),
    "copy": ("Copy", ("Ctrl+C",), "content-copy", 11),
    "paste": ("Paste", ("Ctrl+V",), "content-paste", 12),
    "duplicate": ("Duplicate", ("Ctrl+J",), "content-duplicate", 13),
    "delete": ("Delete", ("Del", "Backspace"), "delete-outline", 14),
    "select_all": ("Select All", ("Ctrl+A",), "", 20),
    "deselect": ("Deselect", ("Ctrl+D",), "", 21),
}


def install(window: Window) -> None:
    editor, actions = window.editor, window.ui_actions
    add = partial(actions.add, menu=Menu.EDIT)

    def can_undo() -> object:
        return editor.tab.history.undo_label or editor.pending(editor.tab)

    def can_redo() -> object:
        return editor.tab.history.redo_label

    add("edit.undo", "Undo", editor.undo, group=0, keys="Ctrl+Z", icon="undo", enabled=can_undo)
    add("edit.redo", "Redo", editor.redo, group=1, keys=("Ctrl+Y", "Ctrl+Shift+Z"), icon="redo", enabled=can_redo)
    router = EditRouter(actions, window.paint_context, window.timeline_dock)
    for name, (text, keys, icon, group) in _ROUTED.items():
        run, contexts = partial(router.run, f"edit.{name}"), ("steps", "cels") if icon else ()
        add(f"edit.{name}", text, run, group=group, keys=keys, icon=icon, contexts=contexts)

    route = partial(actions.route, area=window.viewer, last=True)
    route("edit.select_all", handle=lambda: editor.select(frames=tuple(editor.document.frames)))
    route("edit.deselect", handle=lambda: editor.select(frames=()))
    window.add_panel(Panel.HISTORY, lambda: HistoryPanel(editor))
