"""The link to a sheet's sources: live reload, Write Sheet Back, and the Sources panel."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from app.live_link import LiveLinks
from app.pack_link import PackLinks
from app.window import Window
from app.write_back import write_back, write_back_and_wait
from core.importers.opening import OpenOptions, open_document
from core.model.source import Source
from widgets.common.file_dialogs import ask_for_folder, ask_to_open, readable_filters
from widgets.session.actions import Menu
from widgets.session.editor import ALWAYS_SLOW
from widgets.session.tab import Tab
from widgets.shell.layouts import Panel
from widgets.sources.states import SourceStates


def install(window: Window) -> None:
    editor, links, packs = window.editor, LiveLinks(window.editor), PackLinks(window, window.editor)

    def reload(path: Path | None = None) -> None:
        from core.sources.comparison import Take

        main = editor.document.source
        if main and path in (None, main.path):
            links.reload(editor.tab)
        if editor.document.pack.sources and not (main and path == main.path):
            packs.merge(editor.tab, Take.ALL, [path] if path else None)

    def locate(path: Path | None = None) -> None:
        document = editor.document
        missing = (p for p, each in editor.tab.state(SourceStates).problems.items() if each.status == "missing")
        path = path or next(missing, document.sources[0].path)
        _locate(window, editor.tab) if document.source and path == document.source.path else packs.locate(path)

    def build_panel() -> QWidget:
        from widgets.sources.panel import SourcesPanel

        panel = SourcesPanel(editor)
        panel.add_wanted.connect(packs.add)
        panel.reload_wanted.connect(reload)
        panel.locate_wanted.connect(locate)
        links.states_changed.connect(panel.refresh)
        packs.states_changed.connect(panel.refresh)
        return panel

    window.add_panel(Panel.SOURCES, build_panel)
    window.documents.write_back = partial(write_back_and_wait, window, links)
    add = partial(window.ui_actions.add, menu=Menu.FILE, enabled=lambda: editor.document.sources)
    add(
        "file.write_back",
        "Write Sheet Back",
        lambda: write_back(window, links, editor.tab),
        group=25,
        keys="Ctrl+Alt+S",
        icon="file-replace-outline",
        tip="Save into the file that the sheet came from, in its own format, with layers if it holds them",
    )
    add(
        "file.reload",
        "Reload Source",
        lambda: reload(),
        group=26,
        keys="Ctrl+F5",
        icon="reload",
        tip="Take the pixels of the source file again. Frames, timing and what you added stay",
    )
    add(
        "file.locate",
        "Locate Source…",
        lambda: locate(),
        group=27,
        tip="Link the sheet to its source where that is now",
    )
    links.missing.connect(partial(_tell_missing, window))
    links.misplaced.connect(partial(_tell_misplaced, window, links))
    window.closing.connect(links.stop)
    window.closing.connect(packs.stop)


def _tell_missing(window: Window, tab: Tab, path: Path) -> None:
    if tab.project is None:  # these pixels are now nowhere else, so closing must ask
        tab.note_in_no_file()
        window.editor.tabs_changed.emit()
    text = f"The source {path.name} is missing from {path.parent}. The sheet keeps its pixels."
    window.editor.notify(text, {"Locate…": partial(_locate, window, tab)}, tab)


def _tell_misplaced(window: Window, links: LiveLinks, tab: Tab, cause: str) -> None:
    if source := tab.document.source:
        text = f"{source.path.name} was not reloaded, because {cause}. The sheet is as it was."
        buttons = {"Open in New Tab": partial(_open_again, window, source), "Keep Mine": partial(links.keep, tab)}
        window.editor.notify(text, buttons, tab)


def _open_again(window: Window, source: Source) -> None:
    """Opens the source in a second tab; `Documents.open` would only switch to the first."""
    window.editor.tasks.run(
        f"Opening {source.path.name}",
        partial(open_document, source.paths, OpenOptions(restoration=source.restoration)),
        lambda imported: window.documents.add(Tab(imported.document, source.path.stem, inputs=imported.inputs)),
        queue="opening",
    )


def _locate(window: Window, tab: Tab) -> None:
    from core.sources.reload import relinked

    source = tab.document.source
    if source is None:
        return
    if source.files and source.files[0].path != source.path and not source.others:
        paths = list(filter(None, [ask_for_folder(window, f"Where is the folder {source.path.name}?")]))
    else:
        paths = ask_to_open(window, f"Where is {source.path.name}?", readable_filters(), several=bool(source.others))
    if paths:
        window.editor.apply_with_progress(
            "Locate source", lambda document, progress: relinked(document, paths, progress), pixels=ALWAYS_SLOW
        )
