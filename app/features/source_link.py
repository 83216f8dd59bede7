"""The link to a sheet's source: live reload, and Write Sheet Back."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from app.live_link import LiveLinks
from app.window import Window
from core.base.progress import Progress
from core.importers.opening import OpenOptions, open_document
from core.importers.registry import layered_format
from core.model.document import Document
from core.model.source import Source
from widgets.common.file_dialogs import ask_for_folder, ask_to_open, readable_filters
from widgets.common.questions import ask
from widgets.session.actions import Menu
from widgets.session.editor import ALWAYS_SLOW
from widgets.session.tab import Tab

if TYPE_CHECKING:
    from core.sources.reload import SourceUpdate
    from core.sources.write_back_plan import WriteBack

_MAX_WARNINGS = 8


class _WriteBackConsent:
    given = False  # the artist has agreed once to replace this tab's source
    offered = False


def install(window: Window) -> None:
    editor, links = window.editor, LiveLinks(window.editor)
    add = partial(window.ui_actions.add, menu=Menu.FILE, enabled=lambda: editor.document.source)
    add(
        "file.write_back",
        "Write Sheet Back",
        lambda: _write_back(window, links, editor.tab),
        group=25,
        keys="Ctrl+Alt+S",
        icon="file-replace-outline",
        tip="Save into the file that the sheet came from, in its own format, with layers if it holds them",
    )
    add(
        "file.reload",
        "Reload Source",
        lambda: links.reload(editor.tab),
        group=26,
        keys="Ctrl+F5",
        icon="reload",
        tip="Take the pixels of the source file again. Frames, timing and what you added stay",
    )
    add(
        "file.locate",
        "Locate Source…",
        lambda: _locate(window, editor.tab),
        group=27,
        tip="Link the sheet to its source where that is now",
    )
    links.missing.connect(partial(_tell_missing, window))
    links.misplaced.connect(partial(_tell_misplaced, window, links))
    editor.changed.connect(lambda _: _offer_write_back(window))
    window.closing.connect(links.stop)


def _offer_write_back(window: Window) -> None:
    """At the first edit of a file that can be saved in place, says how."""
    tab, action = window.editor.tab, window.ui_actions["file.write_back"]
    source, consent = tab.document.source, tab.state(_WriteBackConsent)
    if not consent.offered and tab.project is None and source and layered_format(source) and tab.modified:
        consent.offered = True
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        text = f"To save your changes in {source.path.name} itself, write the sheet back" + f" ({keys})" * bool(keys)
        window.editor.notify(f"{text}.", {action.text(): action.trigger}, tab)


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
        partial(open_document, source.paths, OpenOptions()),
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


def _write_back(window: Window, links: LiveLinks, tab: Tab) -> None:
    """A file with layers first has its own changes merged in, so that none is overwritten."""
    editor = window.editor
    editor.interrupted.emit()
    document, consent = tab.document, tab.state(_WriteBackConsent)
    again = partial(_write_back, window, links, tab)

    def work(progress: Progress) -> "WriteBack | SourceUpdate":
        from core.sources.reload import find_update
        from core.sources.write_back import plan_write_back

        update = find_update(document, progress) if layered_format(document.source) else None
        return update or plan_write_back(document, progress)

    def worked(result: "WriteBack | SourceUpdate") -> None:
        from core.sources.reload import SourceUpdate

        if not isinstance(result, SourceUpdate):
            planned(result)
        elif tab.document is not document:
            again()
        elif result.conflict:
            links.ask(tab, result, then=again)
        else:
            links.apply_reload(tab, result.after)
            again()

    def planned(plan: "WriteBack") -> None:
        first, *rest = plan.files or [plan.source.path]
        name = first.name + (f" and {len(rest):,} more" if rest else "")
        if not plan.files and not plan.warnings:
            note_saved(plan)
            editor.notify(f"{name} already holds these pixels.", tab=tab)
        elif not plan.files:
            editor.notify("\n".join(("Nothing was written.", *plan.warnings)), tab=tab)
        elif (consent.given and not plan.warnings) or _confirm_replace(window, name, first.parent, plan.warnings):
            consent.given = True
            done = partial(written, name, plan)
            editor.tasks.run(f"Writing {name}", plan.write, done, queue="live link", must_finish=True)

    def note_saved(plan: "WriteBack") -> None:
        tab.note_written_back(document, plan.whole_document)
        editor.tabs_changed.emit()

    def written(name: str, plan: "WriteBack", theirs: Document) -> None:
        links.amend(tab, partial(plan.recorded, theirs=theirs))
        if not plan.warnings:
            note_saved(plan)
        editor.notify(f"Wrote {name}.", tab=tab)

    editor.tasks.run("Preparing to write the sheet back", work, worked, queue="live link")


def _confirm_replace(window: Window, name: str, folder: Path, warnings: tuple[str, ...]) -> bool:
    lines = [f"• {warning}" for warning in warnings[:_MAX_WARNINGS]]
    lines += [f"… and {len(warnings) - _MAX_WARNINGS:,} more."] * (len(warnings) > _MAX_WARNINGS)
    detail = "\n".join(lines) or "The new file was read back and compared: nothing is lost."
    answers = {"Don’t Write": False, "Write Anyway": True} if warnings else {"Write": True}
    return bool(ask(window, f"Replace {name} in {folder}?", detail, answers))
