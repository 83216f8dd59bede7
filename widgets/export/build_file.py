"""Asks for a build file, and adds the project's saved exports to it."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from core.base.errors import UserError
from core.base.progress import Progress
from core.base.wording import count_text, list_text
from core.builds.build_file import DEFAULT_NAME
from core.builds.saved_exports import Added, add_saved_exports
from core.exporters.disk.allowed_folders import AllowedFolders, folders_of
from core.model.export_job import ExportJob
from widgets.common.file_dialogs import ask_to_save
from widgets.session.editor import Editor


def add_exports_to_build_file(window: QWidget, editor: Editor, allowed: AllowedFolders) -> None:
    tab = editor.tab
    project, jobs = tab.project, tab.document.jobs
    if not jobs:
        raise UserError("There are no saved exports yet. Export something first, and keep it in the project.")
    if project is None:
        raise UserError("A build reads the project's file, so save the project first.")
    nearest = (folder / DEFAULT_NAME for folder in project.parents if (folder / DEFAULT_NAME).is_file())
    suggested = next(nearest, project.with_name(DEFAULT_NAME))
    chosen = ask_to_save(window, "Add exports to a build file", {"Build file": (".toml",)}, suggested, confirm=False)
    if chosen is None:
        return
    path = chosen if chosen.suffix.lower() == ".toml" else chosen.with_name(f"{chosen.name}.toml")

    def work(_: Progress) -> Added:
        added = add_saved_exports(path, project, jobs)
        folders = folders_of(job.output for job in jobs)
        allowed.allow(path, folders - allowed.not_allowed(project, folders))  # the artist agreed to these before
        return added

    editor.tasks.run("", work, lambda added: editor.notify(_summary(added, path, tab.modified)), must_finish=True)


def _summary(added: Added, path: Path, unsaved: bool) -> str:
    lines = []
    if added.new:
        lines.append(f"Added {count_text(len(added.new), 'export')} to {path.name}. To run it: spriteloom build")
    if added.differing:
        lines.append(f"{path.name} has its own settings for {_names(added.differing)}, which were left as they are.")
    if not lines:
        lines.append(f"{path.name} already has these exports.")
    return "\n".join([*lines, *["A build reads the project as it was last saved."] * unsaved])


def _names(jobs: list[ExportJob]) -> str:
    return list_text([job.output.name for job in jobs])
