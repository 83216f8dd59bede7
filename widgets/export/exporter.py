"""Runs exports off the UI thread, and asks before one replaces a stranger's file or leaves its project's folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4
from weakref import WeakKeyDictionary, WeakSet

from PySide6.QtWidgets import QWidget

from core.base.progress import Progress, SubProgress
from core.base.wording import list_text
from core.commands.jobs import put_job
from core.exporters.consent import Consents, folders_of
from core.exporters.output import Output
from core.exporters.records import Maker, change_maker
from core.exporters.replacing import Conflict, describe_conflicts, plan_writing
from core.exporters.run import export_files, source_paths
from core.model.document import Document
from core.model.export_job import ExportJob
from widgets.common.questions import ask
from widgets.export.texts import size_text
from widgets.session.editor import Editor
from widgets.session.tab import Tab
from widgets.session.tasks import Task

_LANE = "exporting"


@dataclass
class _Granted:
    """What the artist has chosen for one tab since it was opened."""

    folders: set[Path] = field(default_factory=set)
    last_folder: Path | None = None
    untitled: str = field(default_factory=lambda: uuid4().hex)  # in records, while the document has no file
    early_records: dict[Path, Maker] = field(default_factory=dict)  # made before it was a project, and in whose name


@dataclass
class _Run:
    tab: Tab
    document: Document
    jobs: Sequence[ExportJob]
    saved: bool  # the jobs came with the project, so they may not be the artist's own
    from_dialog: bool = False
    on_save: bool = False
    then: Callable[[], object] | None = None
    allowed: frozenset[Path] = frozenset()  # the folders and files that the artist has agreed to for this run
    output: Output | None = None
    folders: set[Path] = field(default_factory=set)


class _Doubts(NamedTuple):
    """What the artist must agree to before anything is written."""

    folders: list[Path]  # outside the project's
    conflicts: list[Conflict]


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
        """What was agreed to and exported before the project had this name becomes the project's."""
        project, granted = tab.project, self._granted_to(tab)
        folders, records, granted.early_records = set(granted.folders), granted.early_records, {}

        def work(_: Progress) -> None:
            assert project
            self._consents.give(project, folders)
            change_maker(records, project)

        if folders:
            self._editor.tasks.run("", work, lambda _: None, lane=_LANE, must_finish=True)
        if tab.saved and (jobs := [job for job in tab.saved.jobs if job.on_save]):
            self._start(_Run(tab, tab.saved, jobs, saved=True, on_save=True))

    def before_closing(self) -> None:
        """Exports must still be written, though closing cancels other work."""
        for task in self._under_way:
            task.must_finish = not task.progress.cancelled

    def _export(self, tab: Tab, job: ExportJob, keep: bool) -> None:
        """It goes into the project once it has worked."""
        saved = any(_names_files(each) == _names_files(job) for each in tab.document.jobs)
        self._start(_Run(tab, tab.document, [job], saved, True, then=partial(self._keep, tab, job) if keep else None))

    def _start(self, run: _Run) -> None:
        tab, granted = run.tab, self._granted_to(run.tab)
        project, maker, allowed = tab.project, tab.path or granted.untitled, granted.folders | run.allowed
        inputs = [*tab.inputs, *filter(None, [project]), *source_paths(run.document)]

        def work(progress: Progress) -> _Doubts:
            """If there are no doubts, the files have been written."""
            output = run.output = run.output or export_files(
                run.document, run.jobs, tab.name, SubProgress(progress, 0, 2)
            )
            run.folders = folders_of(output.files)
            outside = run.folders - allowed if run.saved else set()
            plan = plan_writing(output, maker, inputs)
            doubts = _Doubts(
                sorted(self._consents.lacking(project, outside) if project else outside),
                [conflict for conflict in plan.conflicts if conflict.path not in allowed],
            )
            if not any(doubts):
                plan.write(SubProgress(progress, 1, 2))
                run.output = replace(output, notes=(*output.notes, *plan.notes))
                if project:
                    self._consents.give(project, run.folders)
                else:
                    granted.early_records.update(dict.fromkeys(plan.records, maker))
            return doubts

        def done(doubts: _Doubts) -> None:
            if not any(doubts):
                self._finish(run)
            elif run.from_dialog and not doubts.folders:
                self._ask_to_replace(run, doubts.conflicts)
            else:
                self._offer_to_go_on(run, doubts)

        label = f"Exporting {list_text([job.output.name for job in run.jobs])}"
        self._under_way.add(self._editor.tasks.run(label, work, done, lane=_LANE))

    def _ask_to_replace(self, run: _Run, conflicts: Sequence[Conflict]) -> None:
        paths = [conflict.path for conflict in conflicts]
        question = f"Replace {list_text([path.name for path in paths])}?"
        detail = f"{describe_conflicts(conflicts)}.\nIn {paths[0].parent}"
        answer = ask(self._window, question, detail, "Choose Another Name", "Replace")
        if answer == "Replace":
            self._start(replace(run, allowed=run.allowed.union(paths)))
        elif answer and run.tab in self._editor.tabs:
            self._editor.switch_to(run.tab)
            self.show_dialog(run.jobs[0])

    def _offer_to_go_on(self, run: _Run, doubts: _Doubts) -> None:
        """In a notice, which may be answered much later: the export is then of the document as it has become."""
        allowed = run.allowed.union(doubts.folders, (conflict.path for conflict in doubts.conflicts))
        later = replace(run, allowed=allowed, output=None)
        lines = [f"An export of {run.tab.name} has written nothing."]
        if doubts.folders:
            lines.append(
                f"It would write outside the project's folder, in {list_text(list(map(str, doubts.folders)))}."
            )
        if doubts.conflicts:
            lines.append(f"{describe_conflicts(doubts.conflicts)}, and would be replaced.")
        button = "Replace and Export" if doubts.conflicts else "Allow and Export"
        buttons = {button: lambda: self._start(replace(later, document=later.tab.document))}
        self._editor.tell("\n".join(lines), buttons, run.tab)

    def _finish(self, run: _Run) -> None:
        granted, output = self._granted_to(run.tab), run.output
        assert output
        granted.folders |= run.folders
        if (folder := run.jobs[-1].output.parent) in run.folders:
            granted.last_folder = folder
        if run.then and run.tab in self._editor.tabs:
            run.then()
        names = [job.output.name for job in run.jobs] if len(output.files) > 3 else [p.name for p in output.files]
        summary = f"Exported {list_text(names)} ({size_text(output.files)})."
        self._editor.tell("\n".join([summary, *(() if run.on_save else output.notes)]))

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
    """Where a job writes. If the artist changes this in the dialog, they have chosen the place themselves."""
    return job.output, job.sprite
