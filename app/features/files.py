"""The File menu's own actions: open, recent files, save, close and quit."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from app.save_as import same_file
from app.window import Window
from widgets.common import settings
from widgets.common.file_dialogs import ask_to_open, readable_filters
from widgets.session.actions import Menu
from widgets.session.tab import Tab

_RECENT_COUNT = 12


def install(window: Window) -> None:
    editor, documents = window.editor, window.documents
    add = partial(window.ui_actions.add, menu=Menu.FILE)

    def open_chosen() -> None:
        documents.open(ask_to_open(window, "Open", readable_filters(), several=True))

    def switch(by: int) -> None:
        editor.switch_to(editor.tabs[(editor.tabs.index(editor.tab) + by) % len(editor.tabs)])

    def offer_to_write_back(path: Path) -> None:
        """Save As was given the source's own name, which no export may replace."""
        write_back, source = window.ui_actions["file.write_back"], editor.document.source
        if source and write_back.isEnabled() and any(same_file(path, file.path) for file in source.files):
            text = f"An export never replaces {path.name}, but you can put your changes into it."
            editor.notify(text, {write_back.text(): write_back.trigger})

    add("file.open", "Open…", open_chosen, group=1, keys="Ctrl+O", icon="folder-open-outline")
    recent = QMenu(window)
    recent.aboutToShow.connect(lambda: _list_recent(recent, window))
    add("file.recent", "Open Recent", lambda: None, group=2).setMenu(recent)
    add("file.save", "Save", lambda: documents.save(editor.tab), group=20, keys="Ctrl+S", icon="content-save-outline")
    add("file.save_as", "Save As…", lambda: documents.save_as(editor.tab), group=21, keys="Ctrl+Shift+S")
    add("file.close", "Close", lambda: documents.close(editor.tab), group=90, keys="Ctrl+W")
    add("file.quit", "Quit", window.close, group=91, keys="Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
    add = partial(add, menu=Menu.VIEW, group=80, enabled=lambda: len(editor.tabs) > 1)
    add("view.next_document", "Next Document", partial(switch, 1), keys="Ctrl+Tab")
    add("view.previous_document", "Previous Document", partial(switch, -1), keys="Ctrl+Shift+Tab")
    documents.opened.connect(lambda tab, _: _remember(tab))
    documents.export_wanted.connect(offer_to_write_back)
    editor.saved.connect(_remember)


def _remember(tab: Tab) -> None:
    if tab.path:  # a dropped file, too, says where the artist works
        settings.LAST_FOLDER.set(tab.path.parent)
    settings.RECENT_FILES.set(list(dict.fromkeys([str(tab.path), *settings.RECENT_FILES.get()]))[:_RECENT_COUNT])


def _list_recent(menu: QMenu, window: Window) -> None:
    menu.clear()
    for path in map(Path, settings.RECENT_FILES.get()):
        text = f"{path.name}  –  {path.parent}".replace("&", "&&")
        menu.addAction(text).triggered.connect(lambda _=False, path=path: window.documents.open([path]))
    if menu.isEmpty():
        menu.addAction("Files that you open are listed here").setEnabled(False)
