"""Reloads each file of a pack when another program saves it, and offers files that appear in its folders."""

from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.source_watch import SourceWatch, SourceWatches
from core.base.errors import UserError
from core.base.progress import Progress
from core.base.wording import count_text, list_text
from core.model.document import Document
from widgets.common.file_dialogs import ask_for_folder, ask_to_open, readable_filters
from widgets.session.editor import ALWAYS_SLOW, Editor
from widgets.session.tab import Tab
from widgets.sources.states import SourceProblem, SourceStates

if TYPE_CHECKING:
    from core.sources.comparison import Take
    from core.sources.file_stamps import SourceStamps, Stamps
    from core.sources.packs.reload import PackUpdate

_MOST_NAMED = 3


class PackLinks(SourceWatches):
    states_changed = Signal()

    def __init__(self, window: QWidget, editor: Editor) -> None:
        self._window = window
        super().__init__(editor)

    def paths_of(self, document: Document) -> tuple[Path, ...]:
        return *document.pack.folders, *(path for source in document.pack.sources for path in source.paths)

    def new_watch(self, tab: Tab) -> "_PackWatch":
        return _PackWatch(self, tab)

    def merge(self, tab: Tab, take: "Take", only: Collection[Path] | None = None) -> None:
        """Takes in these sources, by default all, without asking."""
        from core.sources.packs.reload import update_pack

        before = tab.document

        def done(update: "PackUpdate") -> None:
            self.take_in(tab, update, only) if tab.document is before else self.merge(tab, take, only)

        self.editor.tasks.run("Reloading", partial(update_pack, before, take=take, only=only), done, queue="live link")

    def take_in(self, tab: Tab, update: "PackUpdate", checked: Collection[Path] | None) -> None:
        """Applies what could be merged as one undo step, and tells of the rest."""
        from core.sources.source_changes import frames_note

        before, states = tab.document, tab.state(SourceStates)
        if update.reloaded:
            with tab.staying_unmodified():
                self.editor.apply(f"Reload {names(update.reloaded)}", lambda _: update.after, tab=tab)
            self.editor.tabs_changed.emit()
            self.editor.notify(f"Reloaded {names(update.reloaded)}.{frames_note(before, update.after)}", tab=tab)
            self.editor.reloaded.emit(tab)
        known, found = states.problems, _problems(update)
        own = {source.path for source in before.pack.sources} if checked is None else checked
        states.problems = {path: problem for path, problem in known.items() if path not in own} | found
        self.states_changed.emit()
        self._tell(tab, {p: each for p, each in found.items() if each != known.get(p) or p in update.conflicts}, update)

    def offer(self, tab: Tab, files: list[Path]) -> None:
        states = tab.state(SourceStates)
        known, states.new_files = states.new_files, files
        self.states_changed.emit()
        if set(files) - set(known):
            text = f"{names(files)} {'are' if len(files) > 1 else 'is'} new in the folder."
            self.editor.notify(
                text, {"Add": partial(self.add, files), "Leave Out": partial(self._leave_out, files)}, tab
            )

    def add(self, paths: Sequence[Path]) -> None:
        from core.sources.packs.membership import with_files_added

        tab, count = self.editor.tab, len(self.editor.document.animations)

        def done(result: tuple[Document, list[UserError]]) -> None:
            self._no_longer_new(tab, paths)
            self.editor.apply(f"Add {names(paths)}", lambda _: result[0], tab=tab)
            if tab is self.editor.tab and len(tab.document.animations) > count:
                self.editor.select(animation=count)
            if result[1]:
                self.editor.show_error(UserError("\n".join(map(str, result[1]))), tab)

        self.editor.compute(
            "Adding", lambda document, progress: with_files_added(document, paths, progress), done, ALWAYS_SLOW
        )

    def locate(self, path: Path, by_folder: bool = False) -> None:
        """Asks where one source now is, and relinks all that have moved with it."""
        from core.sources.packs.relinking import relinked_pack

        if by_folder or not path.suffix:
            found = ask_for_folder(self._window, f"Which folder now holds {path.name}?")
        else:
            found = next(iter(ask_to_open(self._window, f"Where is {path.name}?", readable_filters())), None)
        if found:
            self.editor.apply_slowly("Relink", partial(relinked_pack, path=path, found=found), pixels=ALWAYS_SLOW)

    def _leave_out(self, paths: Sequence[Path]) -> None:
        from core.sources.packs.membership import with_set_aside

        self._no_longer_new(self.editor.tab, paths)
        with self.editor.tab.staying_unmodified():
            self.editor.apply(f"Leave out {names(paths)}", partial(with_set_aside, paths=paths, reason="left out"))
        self.editor.tabs_changed.emit()

    def _no_longer_new(self, tab: Tab, paths: Sequence[Path]) -> None:
        states = tab.state(SourceStates)
        states.new_files = [path for path in states.new_files if path not in paths]

    def _tell(self, tab: Tab, problems: dict[Path, SourceProblem], update: "PackUpdate") -> None:
        from core.sources.comparison import Take

        if missing := [path for path, problem in problems.items() if problem.status == "missing"]:
            if tab.project is None:  # these pixels are now nowhere else, so closing must ask
                tab.note_in_no_file()
                self.editor.tabs_changed.emit()
            text = f"{names(missing)} {'are' if len(missing) > 1 else 'is'} missing. The sheet keeps its pixels."
            locate = partial(self.locate, missing[0])
            self.editor.notify(text, {"Locate File…": locate, "Locate Folder…": partial(locate, by_folder=True)}, tab)
        if both := list(update.conflicts):
            what = update.conflicts[both[0]] if len(both) == 1 else "some of what changed"
            text = f"Another program has changed {names(both)}, and {what} was edited here too."
            answers = {"Load Theirs": Take.THEIRS, "Keep Mine": Take.MINE}
            buttons = {answer: partial(self.merge, tab, take, both) for answer, take in answers.items()}
            self.editor.notify(f"{text} All other changes are merged either way.", buttons, tab)
        if unread := [problem.message for problem in problems.values() if problem.status == "not reloaded"]:
            self.editor.notify("\n".join(unread[:_MOST_NAMED]), tab=tab)


class _Findings(NamedTuple):
    update: "PackUpdate"
    checked: set[Path] | None  # None for all
    new_files: list[Path]


class _PackWatch(SourceWatch[_Findings]):
    def __init__(self, links: PackLinks, tab: Tab) -> None:
        super().__init__(links, tab)
        self._links = links

    def read_stamps(self, document: Document) -> "SourceStamps":
        from core.sources.file_stamps import stamp_sources

        return stamp_sources(document.pack.sources, document.pack.folders)

    def find_changes(self, document: Document, was: "Stamps | None", now: "Stamps", progress: Progress) -> _Findings:
        """Only sources with a file whose size or date has changed are looked at."""
        from core.sources.file_stamps import files_to_stamp
        from core.sources.packs.membership import new_files
        from core.sources.packs.reload import update_pack

        checked = None
        if was is not None:
            changed = {path for path in was.keys() | now.keys() if was.get(path) != now.get(path)}
            changed |= {path.parent for path in changed}
            checked = {each.path for each in document.pack.sources if changed & {each.path, *files_to_stamp(each)}}
        update = update_pack(document, progress, only=checked)
        return _Findings(update, checked, new_files(update.after))

    def changes_document(self, found: _Findings) -> bool:
        return bool(found.update.reloaded or found.update.conflicts)

    def is_suspect(self, before: Document, found: _Findings) -> bool:
        return bool(found.update.problems or before.frames.keys() - found.update.after.frames.keys())

    def handle(self, found: _Findings) -> None:
        self._links.take_in(self.tab, found.update, found.checked)
        self._links.offer(self.tab, found.new_files)


def names(paths: Sequence[Path]) -> str:
    return list_text([path.name for path in paths]) if len(paths) <= _MOST_NAMED else count_text(len(paths), "file")


def _problems(update: "PackUpdate") -> dict[Path, SourceProblem]:
    from core.sources.source_files import SourceMissing

    problems = {
        p: SourceProblem("changed in both", f"It has changed, and {cels} was edited here too.")
        for p, cels in update.conflicts.items()
    }
    for path, error in update.problems.items():
        if isinstance(error, SourceMissing):
            problems[path] = SourceProblem("missing", f"{error.path.name} is missing from {error.path.parent}.")
        else:
            problems[path] = SourceProblem(
                "not reloaded", f"{path.name} was not reloaded, so its frames are as they were. {error}"
            )
    return problems
