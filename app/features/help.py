"""The Help menu: the manual, finding commands, rebinding them, and the desktop's menu entry."""

import sys
from functools import cache, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMessageBox

from app.window import Window
from widgets.session.actions import Menu

if TYPE_CHECKING:
    from widgets.manual.window import ManualWindow


def install(window: Window) -> None:
    actions = window.ui_actions
    add = partial(actions.add, menu=Menu.HELP)

    @cache
    def manual() -> "ManualWindow":
        from widgets.manual.window import ManualWindow

        window.closing.connect((made := ManualWindow()).close)
        window.closing.connect(made.deleteLater)
        return made

    def show_page(link: str) -> None:
        manual().page.open(link)
        manual().bring_forward()

    def find_command() -> None:
        from widgets.shortcuts.dialogs import CommandPalette

        actions.refresh()
        palette = CommandPalette(window, actions)
        id = palette.commands.current if palette.exec() else None
        palette.deleteLater()
        if id:
            actions[id].trigger()

    def edit_shortcuts() -> None:
        from widgets.shortcuts.dialogs import ShortcutEditor

        editor = ShortcutEditor(window, actions)
        editor.exec()
        editor.deleteLater()

    def add_to_desktop() -> None:
        from app.desktop_entry import install_desktop_entry

        entry = install_desktop_entry()
        window.editor.notify(f"Spriteloom is now in the applications menu, and opens .loom files ({entry}).")

    def take_file_types() -> None:
        from app.windows_file_types import register_file_types

        register_file_types()
        window.editor.notify("Projects now open in Spriteloom, and it is listed under Open With for pictures.")

    def about() -> None:
        from importlib.metadata import version

        text = f"Spriteloom {version('spriteloom')}\n\nA sprite animation editor in which the sheet is the document."
        QMessageBox.about(window, "About Spriteloom", f"{text}\nMIT licence. Icons: Material Design Icons, Apache 2.0.")

    window.manual_wanted.connect(show_page)
    add("help.manual", "Manual", lambda: manual().bring_forward(), group=0, keys="F1", icon="book-open-variant")
    add("help.commands", "Find a Command…", find_command, group=0, keys=("Ctrl+K", "Ctrl+Shift+P"), icon="magnify")
    add("help.shortcuts", "Keyboard Shortcuts…", edit_shortcuts, group=1, icon="keyboard-outline")
    if sys.platform == "linux":
        add("help.desktop_entry", "Add to the Applications Menu", add_to_desktop, group=11)
    elif sys.platform == "win32":
        add("help.file_types", "Open .loom Files with Spriteloom", take_file_types, group=11)
    add("help.about", "About Spriteloom", about, group=90).setMenuRole(QAction.MenuRole.AboutRole)
