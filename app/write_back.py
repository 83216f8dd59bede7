"""Write Sheet Back: asks before replacing a source, and notes what is then saved."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.live_link import LiveLinks
from app.pack_link import names
from app.window import Window
from core.base.progress import Progress
from core.importers.file_groups import common_folder
from core.importers.registry import layered_format
from core.model.document import Document
from core.model.source import Source
from widgets.common.questions import ask
from widgets.session.tab import Tab
from widgets.session.tasks import Task

if TYPE_CHECKING:
    from core.sources.reload import SourceUpdate
    from core.sources.write_back_plan import WriteBack

_MAX_WARNINGS = 8


class _WriteBackState:
    consented = False  # the artist has agreed once to replace this tab's sources
    task: Task | None = None  # the latest step of writing back
    written = False  # since closing asked for it


def write_back_and_wait(window: Window, links: LiveLinks, tab: Tab) -> bool:
    """For saving and closing, which have asked already. False if the source was not written."""
    state = tab.state(_WriteBackState)
    state.consented, state.written = True, False
    _write_main_source(window, links, tab)
    while task := state.task:
        state.task = None
        window.editor.tasks.wait_for(task)
    return state.written


def write_back(window: Window, links: LiveLinks, tab: Tab) -> None:
    window.editor.interrupted.emit()
    if tab.document.pack.sources:
        _write_pack(window, links, tab)
    else:
        _write_main_source(window, links, tab)


def _write_pack(window: Window, links: LiveLinks, tab: Tab) -> None:
    """Then the file that the sheet was opened from, if there is one."""
    from core.sources.packs.write_back import PackWriteBack, plan_pack_write_back

    editor, document, state = window.editor, tab.document, tab.state(_WriteBackState)

    def planned(plan: PackWriteBack) -> None:
        if not (files := list(plan.files)):
            if plan.warnings:
                editor.notify("\n".join(("Nothing was written.", *plan.warnings[:_MAX_WARNINGS])), tab=tab)
            elif not document.source:
                editor.notify("The files already hold these pixels.", tab=tab)
            go_on()
        elif (state.consented and not plan.warnings) or _confirm_replace(
            window, names(files), common_folder(files), plan.warnings
        ):
            state.consented = not document.source  # which has yet to be agreed to
            label = f"Writing {names(files)}"
            editor.tasks.run(label, plan.write, partial(written, plan), queue="live link", must_finish=True)

    def written(plan: PackWriteBack, records: dict[Path, Source]) -> None:
        links.amend(tab, partial(plan.recorded, records=records))
        if not plan.warnings and not document.source:
            tab.note_written_back(document, whole=False)
            editor.tabs_changed.emit()
        editor.notify(f"Wrote {names(list(plan.files))}.", tab=tab)
        go_on()

    def go_on() -> None:
        if tab.document.source:
            _write_main_source(window, links, tab)

    work = partial(plan_pack_write_back, document)
    editor.tasks.run("Preparing to write the sheet back", work, planned, queue="live link")


def _write_main_source(window: Window, links: LiveLinks, tab: Tab) -> None:
    """A file with layers first has its own changes merged in, so that none is overwritten."""
    editor = window.editor
    document, state = tab.document, tab.state(_WriteBackState)
    again = partial(_write_main_source, window, links, tab)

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
            state.written = True
            note_saved(plan)
            editor.notify(f"{name} already holds these pixels.", tab=tab)
        elif not plan.files:
            editor.notify("\n".join(("Nothing was written.", *plan.warnings)), tab=tab)
        elif (state.consented and not plan.warnings) or _confirm_replace(window, name, first.parent, plan.warnings):
            state.consented = True
            done = partial(written, name, plan)
            state.task = editor.tasks.run(f"Writing {name}", plan.write, done, queue="live link", must_finish=True)

    def note_saved(plan: "WriteBack") -> None:
        tab.note_written_back(document, plan.whole_document)
        editor.tabs_changed.emit()

    def written(name: str, plan: "WriteBack", theirs: Document) -> None:
        unedited = tab.document is document
        links.amend(tab, partial(plan.recorded, theirs=theirs))
        state.written = True
        if not plan.warnings:
            note_saved(plan)
        partly = unedited and plan.whole_document and tab.project is None and tab.modified
        tab.partly_written = tab.document if partly else None
        rest = " It cannot hold all of this, so the tab counts as unsaved. Save As makes a project that can." * partly
        editor.notify(f"Wrote {name}.{rest}", tab=tab)

    state.task = editor.tasks.run("Preparing to write the sheet back", work, worked, queue="live link")


def _confirm_replace(window: Window, name: str, folder: Path, warnings: tuple[str, ...]) -> bool:
    lines = [f"• {warning}" for warning in warnings[:_MAX_WARNINGS]]
    lines += [f"… and {len(warnings) - _MAX_WARNINGS:,} more."] * (len(warnings) > _MAX_WARNINGS)
    detail = "\n".join(lines) or "The new file was read back and compared: nothing is lost."
    answers = {"Write Anyway" if warnings else "Write": True}
    return bool(ask(window, f"Replace {name} in {folder}?", detail, answers, cancel_by_default=bool(warnings)))
