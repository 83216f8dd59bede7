"""Runs exports off the UI thread, and asks before one replaces another's file or leaves its project's folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4
from weakref import WeakSet

from PySide6.QtWidgets import QWidget

from core.base.progress import Progress, SubProgress
from core.base.wording import list_text
from core.commands.jobs import job_as_named_in, put_job
from core.exporters.disk.allowed_folders import AllowedFolders, folders_of
from core.exporters.disk.records import Maker, change_maker
from core.exporters.disk.write_plan import Conflict, describe_conflicts, plan_writing
from core.exporters.job.file_names import source_paths
from core.exporters.output import Output
from core.exporters.pipeline import export_files
from core.model.document import Document
from core.model.export_job import ExportJob
from widgets.common.questions import ask
from widgets.export.texts import size_text
from widgets.session.editor import Editor
from widgets.session.tab import Tab
from widgets.session.tasks import Task

_QUEUE = "exporting"


@dataclass
class _TabExports:
    """What the artist has chosen for one tab since it was opened."""

    folders: set[Path] = field(default_factory=set)
    last_folder: Path | None = None
    stale: set[Path] = field(default_factory=set)  # the outputs that have not been written since the last reload
    untitled: str = field(default_factory=lambda: uuid4().hex)  # in records, while the document has no file
    early_records: dict[Path, Maker] = field(default_factory=dict)  # made before it was a project, and in whose name


@dataclass
class _Export:
    tab: Tab
    document: Document
    jobs: Sequence[ExportJob]
    saved: bool  # the jobs came with the project, so they may not be the artist's own
    from_dialog: bool = False
    on_save: bool = False
    then: Callable[[], object] | None = None
    allowed: frozenset[Path] = frozenset()  # the folders and files that the artist has agreed to for this export
    output: Output | None = None
    folders: set[Path] = field(default_factory=set)


class _Questions(NamedTuple):
    """What the artist must agree to before anything is written."""

    folders: list[Path]  # outside the project's
    conflicts: list[Conflict]


class Exporter:
    def __init__(self, window: QWidget, editor: Editor, allowed_folders: AllowedFolders) -> None:
        self._window, self._editor, self._allowed_folders = window, editor, allowed_folders
        self._under_way: WeakSet[Task] = WeakSet()

    def show_dialog(self, start: ExportJob) -> None:
        from widgets.export.dialog import ExportDialog  # an export that follows a save needs none

        self._editor.interrupted.emit()
        dialog = ExportDialog(self._window, self._editor, start, self._editor.tab.state(_TabExports).last_folder)
        dialog.chosen.connect(partial(self._export, self._editor.tab))
        dialog.open()

    def repeat(self, tab: Tab) -> None:
        self._start(_Export(tab, tab.document, tab.document.jobs, saved=True))

    def after_reload(self, tab: Tab) -> None:
        exports = tab.state(_TabExports)
        exports.stale = {job.output for job in tab.document.jobs}

        def any_stale(document: Document) -> bool:
            return any(job.output in exports.stale for job in document.jobs)

        buttons = {"Repeat Export": partial(self.repeat, tab)}
        self._editor.suggest("The art has changed since it was exported.", buttons, tab, any_stale)

    def after_save(self, tab: Tab) -> None:
        """What was agreed to and exported before the project had this name becomes the project's."""
        project, exports = tab.project, tab.state(_TabExports)
        folders, records, exports.early_records = set(exports.folders), exports.early_records, {}

        def work(_: Progress) -> None:
            assert project
            self._allowed_folders.allow(project, folders)
            change_maker(records, project)

        if folders:
            self._editor.tasks.run("", work, lambda _: None, queue=_QUEUE, must_finish=True)
        if tab.saved and (jobs := [job for job in tab.saved.jobs if job.on_save]):
            self._start(_Export(tab, tab.saved, jobs, saved=True, on_save=True))

    def before_closing(self) -> None:
        """Exports must still be written, though closing cancels other work."""
        for task in self._under_way:
            task.must_finish = not task.progress.cancelled

    def _export(self, tab: Tab, job: ExportJob, keep: bool) -> None:
        """With `keep`, the job goes into the project once it has worked."""
        saved = any(_names_files(each) == _names_files(job) for each in tab.document.jobs)
        then = partial(self._keep, tab, job) if keep else None
        self._start(_Export(tab, tab.document, [job], saved, from_dialog=True, then=then))

    def _start(self, export: _Export) -> None:
        tab, exports = export.tab, export.tab.state(_TabExports)
        project, maker, allowed = tab.project, tab.path or exports.untitled, exports.folders | export.allowed
        inputs = [*tab.inputs, *filter(None, [project]), *source_paths(export.document)]

        def work(progress: Progress) -> _Questions:
            """If there are no questions, the files have been written."""
            output = export.output = export.output or export_files(
                export.document, export.jobs, tab.name, SubProgress(progress, 0, 2)
            )
            export.folders = folders_of(output.files)
            outside = export.folders - allowed if export.saved else set()
            plan = plan_writing(output, maker, inputs)
            questions = _Questions(
                sorted(self._allowed_folders.not_allowed(project, outside) if project else outside),
                [conflict for conflict in plan.conflicts if conflict.path not in allowed],
            )
            if not any(questions):
                plan.write(SubProgress(progress, 1, 2))
                export.output = replace(output, notes=(*output.notes, *plan.notes))
                if project:
                    self._allowed_folders.allow(project, export.folders)
                else:
                    exports.early_records.update(dict.fromkeys(plan.records, maker))
            return questions

        def done(questions: _Questions) -> None:
            if not any(questions):
                self._finish(export)
            elif export.from_dialog and not questions.folders:
                self._ask_to_replace(export, questions.conflicts)
            else:
                self._offer_to_go_on(export, questions)

        label = f"Exporting {list_text([job.output.name for job in export.jobs])}"
        self._under_way.add(self._editor.tasks.run(label, work, done, queue=_QUEUE))

    def _ask_to_replace(self, export: _Export, conflicts: Sequence[Conflict]) -> None:
        paths = [conflict.path for conflict in conflicts]
        question = f"Replace {list_text([path.name for path in paths])}?"
        detail = f"{describe_conflicts(conflicts)}.\nIn {paths[0].parent}"
        replacing = ask(self._window, question, detail, {"Choose Another Name": False, "Replace": True})
        if replacing:
            self._start(replace(export, allowed=export.allowed.union(paths)))
        elif replacing is not None and export.tab in self._editor.tabs:
            self._editor.switch_to(export.tab)
            self.show_dialog(export.jobs[0])

    def _offer_to_go_on(self, export: _Export, questions: _Questions) -> None:
        """In a notice, which may be answered much later: the export is then of the document as it has become."""
        allowed = export.allowed.union(questions.folders, (conflict.path for conflict in questions.conflicts))
        later = replace(export, allowed=allowed, output=None)
        lines = [f"An export of {export.tab.name} has written nothing."]
        if questions.folders:
            lines.append(
                f"It would write outside the project's folder, in {list_text(list(map(str, questions.folders)))}."
            )
        if questions.conflicts:
            lines.append(f"{describe_conflicts(questions.conflicts)}, and would be replaced.")
        button = "Replace and Export" if questions.conflicts else "Allow and Export"
        buttons = {button: lambda: self._start(replace(later, document=later.tab.document))}
        self._editor.notify("\n".join(lines), buttons, export.tab)

    def _finish(self, export: _Export) -> None:
        exports, output = export.tab.state(_TabExports), export.output
        assert output
        exports.folders |= export.folders
        exports.stale -= {job.output for job in export.jobs}
        if (folder := export.jobs[-1].output.parent) in export.folders:
            exports.last_folder = folder
        if export.then and export.tab in self._editor.tabs:
            export.then()
        names = [job.output.name for job in export.jobs] if len(output.files) > 3 else [p.name for p in output.files]
        summary = f"Exported {list_text(names)} ({size_text(output.files)})."
        self._editor.notify("\n".join([summary, *(() if export.on_save else output.notes)]))

    def _keep(self, tab: Tab, job: ExportJob) -> None:
        """Puts the job into every undo state: undo cannot take back a file, so an export is no undo step."""
        if job in tab.document.jobs:
            return
        now = tab.document
        shared: dict[object, tuple[ExportJob, ...]] = {}  # between states, since "modified" goes by identity

        def keep(document: Document) -> Document:
            own = job_as_named_in(job, now, document)
            jobs = put_job(document, own).jobs
            return document.but(jobs=shared.setdefault((id(document.jobs), own.layers, own.animations), jobs))

        if tab.project is None:  # opening a sheet and exporting it is no reason to ask for a save
            tab.amend_saved(keep)
        self._editor.amend(tab, keep)
        self._editor.tabs_changed.emit()


def _names_files(job: ExportJob) -> object:
    """Where a job writes. If the artist changes this in the dialog, they have chosen the place themselves."""
    return job.output, job.sprite
