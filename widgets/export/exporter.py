"""Runs exports off the UI thread, and asks before one replaces a stranger's file or leaves its project's folder."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary, WeakSet

from PySide6.QtWidgets import QWidget

from core.base.files import write_files
from core.base.progress import PartOf, Progress
from core.base.wording import listed
from core.commands.jobs import put_job
from core.export.consent import Consents, folders_of
from core.export.output import Output
from core.export.run import produce, source_paths
from core.model.document import Document
from core.model.export_job import ExportJob
from widgets.export.texts import size_text
from widgets.hub.editor import Editor
from widgets.hub.tab import Tab
from widgets.hub.tasks import Task
from widgets.kit.questions import ask

_LANE = "exporting"


@dataclass
class _Granted:
    """What the artist has chosen for one tab since it was opened."""

    folders: set[Path] = field(default_factory=set)
    files: set[Path] = field(default_factory=set)
    last_folder: Path | None = None


@dataclass
class _Run:
    tab: Tab
    document: Document
    jobs: Sequence[ExportJob]
    saved: bool  # the jobs came with the project, so they may not be the artist's own
    on_save: bool = False
    then: Callable[[], object] | None = None
    output: Output = field(default_factory=lambda: Output({}))
    folders: set[Path] = field(default_factory=set)


class Exporter:
    def __init__(self, window: QWidget, editor: Editor, consents: Consents) -> None:
        self._window, self._editor, self._consents = window, editor, consents
        self._granted: WeakKeyDictionary[Tab, _Granted] = WeakKeyDictionary()
        self._under_way: WeakSet[Task] = WeakSet()

    def show_dialog(self, start: ExportJob) -> None:
        from widgets.export.dialog import ExportDialog  # an export that follows a save needs none

        self._editor.interrupted.emit()
        dialog = ExportDialog(self._window, self._editor, start, self._granted_to(self._editor.tab).last_folder)
        dialog.chosen.connect(partial(self._export, self._editor.tab))
        dialog.open()

    def repeat(self, tab: Tab) -> None:
        self._start(_Run(tab, tab.document, tab.document.jobs, saved=True))

    def after_save(self, tab: Tab) -> None:
        project, folders = tab.project, set(self._granted_to(tab).folders)
        if project and folders:  # chosen before the project had this name
            work = partial(self._consents.give, project, folders)
            self._editor.tasks.run("", lambda _: work(), lambda _: None, lane=_LANE, must_finish=True)
        if tab.saved and (jobs := [job for job in tab.saved.jobs if job.on_save]):
            self._start(_Run(tab, tab.saved, jobs, saved=True, on_save=True))

    def before_closing(self) -> None:
        """Exports must still be written, though closing cancels other work."""
        for task in self._under_way:
            task.must_finish = not task.progress.cancelled

    def _export(self, tab: Tab, job: ExportJob, keep: bool) -> None:
        """It goes into the project once it has worked."""
        saved = any(_names_files(each) == _names_files(job) for each in tab.document.jobs)
        self._start(_Run(tab, tab.document, [job], saved, then=partial(self._keep, tab, job) if keep else None))

    def _start(self, run: _Run) -> None:
        granted = self._granted_to(run.tab)
        folders, files = set(granted.folders), set(granted.files)

        def work(progress: Progress) -> list[Path]:
            """Gives what the artist must be asked about; if that is nothing, the files have been written."""
            run.output = produce(run.document, run.jobs, run.tab.name, PartOf(progress, 0, 2))
            run.folders = folders_of(run.output.files)
            if not run.saved:
                doubts = [path for path in run.output.files if path not in files and os.path.lexists(path)]
            elif run.tab.project:
                doubts = sorted(self._consents.lacking(run.tab.project, run.folders - folders))
            else:
                doubts = sorted(run.folders - folders)
            if not doubts:
                self._write(run, PartOf(progress, 1, 2))
            return doubts

        self._run(run, work, lambda doubts: self._ask(run, doubts) if doubts else self._finish(run))

    def _ask(self, run: _Run, doubts: Sequence[Path]) -> None:
        def go_on() -> None:
            self._run(run, partial(self._write, run), lambda _: self._finish(run))

        if run.saved:
            where = listed([str(folder) for folder in doubts])
            text = f"An export of {run.tab.name} would write outside the project's folder, in {where}."
            self._editor.tell(f"{text} Nothing has been written.", {"Allow and Export": go_on}, run.tab)
        else:
            question = f"{listed([path.name for path in doubts])} already exist{'s' * (len(doubts) == 1)}."
            answer = ask(self._window, question, f"In {doubts[0].parent}", "Choose Another Name", "Replace")
            if answer == "Replace":
                go_on()
            elif answer and run.tab in self._editor.tabs:
                self._editor.switch_to(run.tab)
                self.show_dialog(run.jobs[0])

    def _run(self, run: _Run, work: Callable[[Progress], list[Path] | None], done: Callable[..., object]) -> None:
        label = f"Exporting {listed([job.output.name for job in run.jobs])}"
        task = self._editor.tasks.run(label, work, done, lane=_LANE)
        self._under_way.add(task)

    def _write(self, run: _Run, progress: Progress) -> None:
        def reported() -> Iterator[tuple[Path, bytes]]:
            for done, file in enumerate(run.output.files.items()):
                yield file
                progress.report(done + 1, len(run.output.files))

        tab = run.tab
        write_files(reported(), [*tab.inputs, *filter(None, [tab.project]), *source_paths(run.document)])
        if tab.project:
            self._consents.give(tab.project, run.folders)

    def _finish(self, run: _Run) -> None:
        granted = self._granted_to(run.tab)
        granted.folders |= run.folders
        granted.files |= run.output.files.keys()
        if (folder := run.jobs[-1].output.parent) in run.folders:
            granted.last_folder = folder
        if run.then and run.tab in self._editor.tabs:
            run.then()
        names = (
            [job.output.name for job in run.jobs] if len(run.output.files) > 3 else [p.name for p in run.output.files]
        )
        summary = f"Exported {listed(names)} ({size_text(run.output.files)})."
        self._editor.tell("\n".join([summary, *(() if run.on_save else run.output.notes)]))

    def _keep(self, tab: Tab, job: ExportJob) -> None:
        if job in tab.document.jobs:
            return
        only_looked_at = tab.project is None and not tab.modified
        self._editor.apply(f"Keep Export {job.output.name}", lambda document: put_job(document, job), tab=tab)
        if only_looked_at:  # opening a sheet and exporting it is no reason to ask for a save
            tab.saved = tab.document
            self._editor.tabs_changed.emit()

    def _granted_to(self, tab: Tab) -> _Granted:
        return self._granted.setdefault(tab, _Granted())


def _names_files(job: ExportJob) -> object:
    """A saved job may replace its own files unasked, but once these change it may come upon somebody else's."""
    return job.output, job.format, job.with_mask, job.sprite, job.arrangement
