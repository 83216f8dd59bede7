"""Opens, saves and closes documents, and never drops unsaved work without asking."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from app.project_watch import ProjectWatch, loss_on_disk, project_stamp
from app.sample import blank_tab
from app.save_as import SUFFIX, ask_where_to_save, same_file
from core.base.errors import UserError, file_errors
from core.base.files import Stamp, write_files
from core.base.progress import Progress
from core.base.wording import capitalised
from core.importers.file_groups import group_paths, masks_among, name_of, pack_name
from core.importers.imported import Imported
from core.importers.opening import OpenOptions, PixelChoice
from core.importers.registry import layered_format
from core.sources.opening import open_up_to_date
from widgets.common.questions import ask
from widgets.session.editor import Editor
from widgets.session.tab import Tab
from widgets.session.tasks import Task

if TYPE_CHECKING:
    from core.importers.loom import ProjectEncoder

_RETRY_MS = 50
_MOST_PROBLEMS = 4


def dropped_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def _listed(problems: Sequence[UserError]) -> str:
    more = len(problems) - _MOST_PROBLEMS
    lines = [f"Left out {problem}" for problem in problems[:_MOST_PROBLEMS]]
    return "\n".join(lines + [f"The Sources panel lists {more:,} more."] * (more > 0))


class _SaveChoice:
    in_place = False  # Save writes this tab back into its source


class Documents(QObject):
    opened = Signal(object, object)  # a Tab that has become the current one, and the Imported that it came from
    decoded = Signal(object, object)  # from another thread: a Document not yet cut, and the Progress of its opening
    export_wanted = Signal(object)  # the Path, of another format, that the current tab was to be saved as

    def __init__(self, window: QWidget, editor: Editor) -> None:
        super().__init__(window)
        self._window, self._editor = window, editor
        self._saving: list[Task] = []
        self.write_back: Callable[[Tab], bool] | None = None  # writes a tab into its source; False if it did not
        ProjectWatch(editor)

    def open(self, paths: Sequence[Path], options: OpenOptions | None = None) -> None:
        """Each project gets a tab. All the rest make one document: a pack, a series, or a sprite and its mask."""
        files = list(dict.fromkeys(path.absolute() for path in paths))
        art = [path for path in files if path.suffix.lower() != SUFFIX]
        groups = group_paths(art)
        masks = {} if options and (options.mask or options.key) else masks_among(groups)
        if len(groups) == 2 and masks:
            self._open_pair(*masks.popitem(), options or OpenOptions())
            groups = []
        for group in ([art] if len(groups) > 1 else groups) + [[path] for path in files if path not in art]:
            if len(group) == 1 and not options and (already := self._tab_showing(group[0])):
                self._editor.switch_to(already)
            else:
                self._open_group(group, options or OpenOptions())

    def add(self, tab: Tab) -> None:
        """Show a new document, in place of the sample if that is untouched."""
        disposable = [each for each in self._editor.tabs if each.disposable]
        self._editor.add_tab(tab)  # first, since it completes what is being typed or drawn
        for each in disposable:
            each.disposable = False
            worked_on = each.modified or each.project or each.history.redo_label or self._editor.pending(each)
            if not worked_on and not loss_on_disk(each):
                self._editor.remove_tab(each)

    def after_dialogs(self, then: Callable[[], object]) -> None:
        """Calls `then` once no modal dialog is open, so that a new tab cannot take the place of the dialog's."""
        if QApplication.activeModalWidget():
            QTimer.singleShot(_RETRY_MS, self, lambda: self.after_dialogs(then))
        else:
            then()

    def save(self, tab: Tab) -> None:
        """With no project yet, a file with layers may be saved in place. The artist is asked, once for each tab."""
        self._finish_saving()
        source, choice = self._writable_source(tab), tab.state(_SaveChoice)
        if source is None or any(job.on_save for job in tab.document.jobs):  # only a project runs those
            self._save_project(tab)
            return
        question = f"Save in {source.name} itself, or as a project?"
        detail = "Write Back changes that file, now and whenever you save this tab. A project leaves it as it is."
        answer = choice.in_place or ask(self._window, question, detail, {"Save a Project…": False, "Write Back": True})
        if answer and self.write_back:
            self._editor.finish_pending(tab)
            choice.in_place |= self.write_back(tab)
        elif answer is not None:
            self._save_project(tab)

    def _writable_source(self, tab: Tab) -> Path | None:
        """The file with layers that can take the place of a project."""
        source = tab.document.source
        if self.write_back and source and tab.project is None and layered_format(source) and source.path.is_file():
            return source.path
        return None

    def _save_project(self, tab: Tab) -> None:
        if tab.project is None:
            self.save_as(tab)
        elif project_stamp(tab.project) in (tab.stamp, None):
            self._write(tab, tab.project)
        else:
            question = f"{tab.project.name} has changed on disk since you opened or saved it."
            answers = {"Save As…": partial(self.save_as, tab), "Replace": partial(self._write, tab, tab.project)}
            if proceed := ask(self._window, question, "Replacing it loses those changes.", answers):
                proceed()

    def save_as(self, tab: Tab) -> None:
        self._finish_saving()  # or a file that another tab is about to have would look free
        if path := ask_where_to_save(self._window, tab, self._editor.tabs):
            if path.suffix.lower() == SUFFIX:
                self._write(tab, path)
            else:
                self.export_wanted.emit(path)

    def close(self, tab: Tab) -> None:
        if self._confirm_close(tab):
            if len(self._editor.tabs) == 1:
                self._editor.add_tab(blank_tab())
            self._editor.remove_tab(tab)

    def confirm_close_all(self) -> bool:
        """Ask about every unsaved document. False if the artist wants to stay."""
        return all(self._confirm_close(tab) for tab in list(self._editor.tabs))

    def encoder_of(self, tab: Tab) -> "ProjectEncoder":
        """The tab's project encoder. Use it only on the "saving" queue."""
        from core.importers.loom import ProjectEncoder

        return tab.state(ProjectEncoder)

    def _tab_showing(self, path: Path) -> Tab | None:
        """The tab in which this file is open, unless its project has since been replaced on disk."""
        named = (tab for tab in self._editor.tabs if tab.path and (tab.path == path or same_file(tab.path, path)))
        named = (tab for tab in named if tab.project or tab.document.source or path in tab.document.pack.folders)
        return next((tab for tab in named if tab.project is None or project_stamp(path) in (tab.stamp, None)), None)

    def _open_pair(self, sprite: Path, mask: Path, options: OpenOptions) -> None:
        def work(_: Progress) -> bool:
            from core.importers.mask_files import is_mask_of

            return is_mask_of(sprite, mask)

        def done(is_mask: bool) -> None:
            self._open_group([sprite] if is_mask else [sprite, mask], replace(options, mask=mask if is_mask else None))

        self._editor.tasks.run(f"Opening {sprite.name}", work, done, queue="opening")

    def _open_group(self, paths: Sequence[Path], options: OpenOptions) -> None:
        path = paths[0]
        project = path if path.suffix.lower() == SUFFIX else None
        options = replace(options, pixels=options.pixels or PixelChoice.PROJECT)  # the live link makes it an undo step

        def work(progress: Progress) -> tuple[Stamp | None, Imported]:
            stamp = project_stamp(project) if project else None
            return stamp, open_up_to_date(paths, options, progress, lambda read: self.decoded.emit(read, progress))

        def done(result: tuple[Stamp | None, Imported]) -> None:
            self.after_dialogs(lambda: show(result))

        def show(result: tuple[Stamp | None, Imported]) -> None:
            stamp, imported = result
            used = [source.path for source in imported.document.pack.sources]
            name = pack_name(used) if len(paths) > 1 and used else name_of(paths)
            tab = Tab(imported.document, name, project, tuple(dict.fromkeys([path, *imported.inputs])))
            tab.stamp = stamp
            self.add(tab)
            if imported.notes:
                self._editor.notify("\n".join(map(capitalised, imported.notes)), tab=tab)
            if imported.problems:
                self._editor.show_error(UserError(_listed(imported.problems)), tab)
            self.opened.emit(tab, imported)

        self._editor.tasks.run(f"Opening {path.name}", work, done, queue="opening")

    def _write(self, tab: Tab, path: Path) -> None:
        self._editor.finish_pending(tab)
        self._editor.end_gesture()
        document, encoder = tab.document, self.encoder_of(tab)

        def work(progress: Progress) -> Stamp | None:
            with file_errors(path):
                write_files([(path, encoder.encode(document, path, progress))])
            return project_stamp(path)

        def done(stamp: Stamp | None) -> None:
            tab.note_saved(path, document, stamp)
            self._editor.tabs_changed.emit()
            self._editor.saved.emit(tab)

        self._saving.append(self._editor.tasks.run(f"Saving {path.name}", work, done, queue="saving", must_finish=True))

    def _finish_saving(self) -> None:
        while self._saving:
            self._editor.tasks.wait_for(self._saving.pop())

    def _confirm_close(self, tab: Tab, written_back: bool = False) -> bool:
        self._editor.finish_pending(tab)
        self._finish_saving()
        loss = loss_on_disk(tab)
        tab.note_project_lost(bool(loss))
        if not tab.modified and not loss:
            return True
        self._editor.switch_to(tab)
        question = f"Save {tab.name}?" if loss else f"Save the changes to {tab.name}?"
        detail = f"{loss} This tab may hold the only copy." if loss else ""
        answers: dict[str, str] = {"Save": "save", "Don’t Save": "discard"}
        source = tab.document.source
        if source and (written_back or tab.partly_written is tab.document):
            detail = f"{source.path.name} was written, but cannot hold all of this. A project can."
        elif path := self._writable_source(tab):
            detail = f"Write Back puts them into {path.name} itself. Save makes a project, and leaves that file."
            answers = {"Save": "save", "Write Back": "write back", "Don’t Save": "discard"}
        answer = ask(self._window, question, detail, answers)
        if answer == "write back" and self.write_back:
            return self.write_back(tab) and self._confirm_close(tab, written_back=True)
        if answer != "save":
            return answer is not None
        self._save_project(tab)
        self._finish_saving()
        return not tab.modified and not loss_on_disk(tab)
