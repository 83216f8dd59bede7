"""Reloads each open sheet when another program saves its source."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from PySide6.QtCore import Signal

from app.source_watch import SourceWatch, SourceWatches
from core.base.errors import UserError
from core.base.progress import Progress
from core.base.wording import capitalised
from core.model.document import Document
from widgets.session.tab import Tab
from widgets.sources.states import SourceProblem, SourceStates

if TYPE_CHECKING:
    from core.sources.comparison import Take
    from core.sources.file_stamps import SourceStamps, Stamps
    from core.sources.reload import SourceUpdate

Result = TypeVar("Result")


class _CheckResult(NamedTuple):
    update: "SourceUpdate | None" = None  # None if there is nothing to take in
    new_cells: bool = False
    problem: UserError | None = None


class LiveLinks(SourceWatches):
    missing = Signal(object, object)  # a Tab, and the path of its source that has gone
    misplaced = Signal(object, str)  # a Tab, and why its source's pixels have no place on it
    states_changed = Signal()

    def paths_of(self, document: Document) -> tuple[Path, ...]:
        return document.source.paths if document.source else ()

    def new_watch(self, tab: Tab) -> "_Link":
        return _Link(self, tab)

    def set_problem(self, tab: Tab, problem: SourceProblem | None) -> None:
        """Records or clears the source's problem, which the Sources panel shows."""
        if source := tab.document.source:
            problems = tab.state(SourceStates).problems
            problems.pop(source.path, None)
            problems.update({source.path: problem} if problem else {})
            self.states_changed.emit()

    def reload(self, tab: Tab) -> None:
        """Takes the source's pixels, whatever was painted here."""
        from core.sources.comparison import Take

        self._merge(tab, Take.ALL)

    def keep(self, tab: Tab) -> None:
        """Leaves the document as it is, and takes nothing from this version of the source."""
        from core.sources.reload import with_source_seen

        self.set_problem(tab, None)
        self._with_source(
            tab, lambda _, theirs: theirs, lambda theirs: self.amend(tab, partial(with_source_seen, theirs=theirs))
        )

    def ask(self, tab: Tab, update: "SourceUpdate", then: Callable[[], object] | None = None) -> None:
        """Asks whose cels to take where both sides changed them. Until the answer, the document stays as it is."""
        from core.sources.comparison import Take
        from core.sources.source_changes import changed_name

        name = changed_name(tab.document, update.after)
        text = f"Another program has changed {name}, and {update.conflict} was edited here too."
        self.set_problem(tab, SourceProblem("changed in both", text))
        answers = {"Load Theirs": Take.THEIRS, "Keep Mine": Take.MINE}
        buttons = {label: partial(self._merge, tab, take, update.conflict, then) for label, take in answers.items()}
        self.editor.notify(f"{text} All other changes are merged either way.", buttons, tab)

    def apply_reload(self, tab: Tab, after: Document, new_cells: bool = False) -> None:
        from core.sources.source_changes import changed_name, reload_note

        before = tab.document
        name = changed_name(before, after)
        with tab.staying_unmodified():
            self.editor.apply(f"Reload {name}", lambda _: after, tab=tab)
        self.set_problem(tab, None)
        assert after.source
        tab.inputs = tuple(dict.fromkeys((*tab.inputs, *(file.path for file in after.source.files))))
        self.editor.tabs_changed.emit()
        self.editor.notify(f"Reloaded {name}.{reload_note(before, after)}", tab=tab)
        self.editor.reloaded.emit(tab)
        if new_cells:
            self.editor.notify("There is new art in cells that are not frames.", {"Cut Again": self._cut_again}, tab)

    def amend(self, tab: Tab, update: Callable[[Document], Document]) -> None:
        """Replaces the source record in every undo state. It is no undo step, because undo cannot change a file."""
        amended: dict[object, Document] = {}  # states that shared a record still do: "modified" goes by identity

        def correct(document: Document) -> Document:
            if (key := (id(document.source), id(document.pack), id(document.frames))) not in amended:
                amended[key] = update(document)
            new = amended[key]
            return document.but(source=new.source, pack=new.pack, carried=new.carried)

        self.editor.amend(tab, correct)

    def _merge(self, tab: Tab, take: "Take", asked: str = "", then: Callable[[], object] | None = None) -> None:
        """An answer holds for the cels that were `asked` about. If others have come to conflict, it asks again."""
        from core.sources.pixel_placement import CannotPlace
        from core.sources.reload import SourceUpdate, reloaded, update_between

        def combine(document: Document, theirs: Document) -> Document | SourceUpdate | CannotPlace:
            try:
                if asked and (update := update_between(document, theirs)) and update.conflict not in ("", asked):
                    return update
                return reloaded(document, theirs, take)
            except CannotPlace as cause:
                return cause

        def done(result: Document | SourceUpdate | CannotPlace) -> None:
            if isinstance(result, CannotPlace):
                self.misplaced.emit(tab, str(result))
            elif isinstance(result, SourceUpdate):
                self.ask(tab, result, then)
            else:
                self.apply_reload(tab, result)
                if then:
                    then()

        self._with_source(tab, combine, done)

    def _cut_again(self) -> None:
        from core.commands.slicing import cut_by_grid

        if grid := self.editor.document.grid:
            self.editor.apply_slowly("Cut again", partial(cut_by_grid, grid=grid))

    def _with_source(
        self, tab: Tab, combine: Callable[[Document, Document], Result], done: Callable[[Result], object]
    ) -> None:
        from core.sources.reload import read_source

        before, source = tab.document, tab.document.source
        if source is not None:
            self.editor.tasks.run(
                f"Reading {source.path.name}",
                lambda progress: combine(before, read_source(source, progress)),
                lambda after: done(after) if tab.document is before else self._with_source(tab, combine, done),
                queue="live link",
            )


class _Link(SourceWatch[_CheckResult]):
    def __init__(self, links: LiveLinks, tab: Tab) -> None:
        super().__init__(links, tab)
        self._links = links

    def read_stamps(self, document: Document) -> "SourceStamps":
        from core.sources.file_stamps import stamp_sources

        assert document.source
        return stamp_sources([document.source])

    def find_changes(self, document: Document, was: "Stamps | None", now: "Stamps", progress: Progress) -> _CheckResult:
        from core.sources.reload import find_update
        from core.sources.source_changes import has_new_cells

        try:
            update = find_update(document, progress)
            return _CheckResult(update, bool(update and has_new_cells(document, update.after)))
        except UserError as error:
            return _CheckResult(problem=error)

    def changes_document(self, found: _CheckResult) -> bool:
        return found.update is not None

    def is_suspect(self, before: Document, found: _CheckResult) -> bool:
        return bool(found.problem or (found.update and before.frames.keys() - found.update.after.frames.keys()))

    def handle(self, found: _CheckResult) -> None:
        update, new_cells, problem = found
        if problem:
            self._report(problem)
        elif update is None:
            self._links.set_problem(self.tab, None)
        elif update.conflict:
            self._links.ask(self.tab, update)
        else:
            self._links.apply_reload(self.tab, update.after, new_cells)

    def _report(self, problem: UserError) -> None:
        from core.sources.pixel_placement import CannotPlace
        from core.sources.source_files import SourceMissing

        word = "missing" if isinstance(problem, SourceMissing) else "not reloaded"
        self._links.set_problem(self.tab, SourceProblem(word, f"{capitalised(str(problem))}."))
        if isinstance(problem, SourceMissing):
            self._links.missing.emit(self.tab, problem.path)
        elif isinstance(problem, CannotPlace):
            self._links.misplaced.emit(self.tab, str(problem))
        else:
            text = f"The source was not reloaded, so the sheet is as it was. {problem}"
            self._links.editor.notify(text, tab=self.tab)
