"""Lists a document's sources and the files that were set aside, with the recipe of the one that is chosen."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QColor, QDesktopServices, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from core.base.progress import Progress
from core.base.wording import count_text
from core.importers.archives import archive_of
from core.importers.file_groups import common_folder
from core.model.change import ChangeKind
from core.model.document import Document
from core.model.recipe import Recipe
from core.model.source import Source
from widgets.common.controls import icon_button, label, lay_out, named, plain_tip
from widgets.common.theme import theme
from widgets.session.editor import ALWAYS_SLOW, Editor
from widgets.sources.recipe_form import RecipeForm
from widgets.sources.states import SourceStates

_POLL_MS = 15
_NO_SOURCES = "This sheet is linked to no file. Files that you open or add frames from are listed here."
_MAIN_SOURCE = "The sheet is this file. Its key and cut are in the Sheet panel."


class _Row(NamedTuple):
    path: Path
    name: str
    state: str
    tip: str
    colour: str = ""  # of its text, if not the usual
    is_source: bool = False


class SourcesPanel(QWidget):
    add_wanted = Signal(object)  # a list of Paths
    reload_wanted = Signal(object)  # a Path
    locate_wanted = Signal(object)  # a Path

    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self._editor, self._rows = editor, list[_Row]()
        self._latest_edit: tuple[Path, Recipe] | None = None  # while one is being worked out
        self.list = named(QTreeWidget(), "Source files")
        self.list.setToolTip("")
        self.list.setObjectName("sources")
        self.list.setColumnCount(2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setMinimumHeight(48)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.header().resizeSection(1, 150)
        self.list.currentItemChanged.connect(self._choose)
        self._form, self._hint = RecipeForm(), label(role="hint", wrap=True)
        self._form.edited.connect(self._edit)
        self._summary = label(role="hint")
        self._add = icon_button("plus", "Add to the sheet", lambda: self.add_wanted.emit([self._path]))
        self._for_sources = (
            icon_button("reload", "Reload this file", lambda: self.reload_wanted.emit(self._path)),
            icon_button("file-search-outline", "Relink", lambda: self.locate_wanted.emit(self._path)),
            icon_button("link-off", "Unlink", self._unlink),
        )
        self._show = icon_button("folder-outline", "Show in its folder", self._show_in_folder)
        buttons = self._add, *self._for_sources, self._show
        lay_out(QHBoxLayout(bar := QWidget()), self._summary, None, *buttons, spacing=0)
        parts = bar, self.list, self._hint, self._form
        lay_out(QVBoxLayout(self), *parts, margins=(8, 2, 8, 6), spacing=4, grow=self.list)
        editor.watch(ChangeKind.LINKS, self.refresh)
        editor.switched.connect(self.refresh)
        editor.selection_changed.connect(self._follow_selection)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()
        self._follow_selection()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        document = self._editor.document
        rows, chosen = _rows_of(document, self._editor.tab.state(SourceStates)), self._row
        if rows != self._rows:
            with QSignalBlocker(self.list):
                scrolled, self._rows = self.list.verticalScrollBar().value(), rows
                self.list.clear()
                self.list.addTopLevelItems(list(map(_item, rows)))
                self.list.doItemsLayout()
                self.list.verticalScrollBar().setValue(scrolled)
            self._make_current(chosen.path if chosen else None)
        aside = len(document.pack.set_aside)
        self._summary.setText(count_text(len(document.sources), "source") + f", {aside:,} set aside" * bool(aside))
        self._show_chosen()

    @property
    def _row(self) -> _Row | None:
        index = self.list.currentIndex().row()
        return self._rows[index] if 0 <= index < len(self._rows) else None

    @property
    def _path(self) -> Path:
        assert self._row
        return self._row.path

    @property
    def _source(self) -> Source | None:
        row = self._row
        return next((each for each in self._editor.document.sources if row and each.path == row.path), None)

    def _make_current(self, path: Path | None) -> None:
        if item := self.list.topLevelItem(next((n for n, row in enumerate(self._rows) if row.path == path), 0)):
            with QSignalBlocker(self.list):
                self.list.setCurrentItem(item)

    def _show_chosen(self) -> None:
        row, source = self._row, self._source
        problem = row and self._editor.tab.state(SourceStates).problems.get(row.path)
        self._add.setVisible(bool(row and not row.is_source))
        for button in self._for_sources:
            button.setVisible(source is not None)
        self._show.setVisible(row is not None)
        self._form.setVisible(bool(source and source.recipe and not problem))
        if source and source.recipe and not self._latest_edit:
            self._form.show_source(source)
        main = _MAIN_SOURCE if source and not source.recipe else ""
        self._hint.setText(_NO_SOURCES if row is None else row.tip if problem or source is None else main)
        self._hint.setVisible(bool(self._hint.text()))

    def _choose(self) -> None:
        """Plays the chosen file's animation, so that a change to its recipe is seen at once."""
        self._show_chosen()
        if (source := self._source) and source.recipe:
            document, own = self._editor.document, source.frames
            shown = (n for n, each in enumerate(document.animations) if each.steps and each.steps[0].frame in own)
            frames = tuple(id for id in own if id in document.frames)
            self._editor.select(frames=frames, animation=next(shown, self._editor.selection.animation))

    def _follow_selection(self) -> None:
        frames = self._editor.selection.frames or [step.frame for step in self._editor.steps[:1]]
        if self.isVisible() and frames and not self.list.hasFocus() and not self._latest_edit:
            owners = (source.path for source in self._editor.document.pack.sources if frames[0] in source.frames)
            if owner := next(owners, None):
                self._make_current(owner)
                self._show_chosen()

    def _edit(self, recipe: Recipe) -> None:
        """Edits that come faster than they are worked out are passed over, all but the last."""
        waiting, self._latest_edit = self._latest_edit, (self._path, recipe)
        if not waiting:
            self._apply_recipe(self._path, recipe)

    def _apply_recipe(self, path: Path, recipe: Recipe) -> None:
        from core.sources.packs.reload import with_recipe

        tab = self._editor.tab

        def work(document: Document, _: Progress) -> Document:
            return with_recipe(document, path, recipe)

        def ended() -> None:
            if task in self._editor.tasks.running or self._editor.pending(tab):
                QTimer.singleShot(_POLL_MS, self, ended)
                return
            if self._latest_edit and self._latest_edit != (path, recipe) and tab is self._editor.tab:
                self._apply_recipe(*self._latest_edit)
            else:
                self._choose()
                self._latest_edit = None
                self._show_chosen()

        def done(after: Document) -> None:
            self._editor.apply(f"Change the recipe of {path.name}", lambda _: after, tab=tab)

        task = self._editor.compute(f"Reading {path.name}", work, done, ALWAYS_SLOW)
        ended()

    def _unlink(self) -> None:
        from core.sources.packs.membership import unlinked

        path = self._path
        self._editor.apply(f"Unlink {path.name}", lambda document: unlinked(document, path))

    def _show_in_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str((archive_of(self._path) or self._path).parent)))


def _rows_of(document: Document, states: SourceStates) -> list[_Row]:
    aside = document.pack.set_aside
    paths = [*(source.path for source in document.sources), *states.new_files, *(each.path for each in aside)]
    skipped = len(common_folder(paths).parts) if paths else 0

    def name(path: Path) -> str:
        return "/".join(path.parts[skipped:][-3:])

    rows = [
        _Row(path, name(path), "new", "This file is new in the folder.", theme().accent) for path in states.new_files
    ]
    for source in document.sources:
        title = name(source.path) + f" and {len(source.others):,} more" * bool(source.others)
        if problem := states.problems.get(source.path):
            rows.append(_Row(source.path, title, problem.status, problem.message, theme().warning, is_source=True))
        else:
            rows.append(_Row(source.path, title, _gives(source), str(source.path), is_source=True))
    linked = {source.path for source in document.sources}
    rows = [row for row in rows if row.is_source or row.path not in linked]
    return rows + [
        _Row(p, name(p), why, f"Set aside: {why}.", theme().faint) for p, why in ((e.path, e.reason) for e in aside)
    ]


def _gives(source: Source) -> str:
    if not source.recipe:
        return "the sheet"
    sizes = {frame.rect.size for frame in source.frames.values()}
    return count_text(len(source.frames), "frame") + (", {}×{}".format(*sizes.pop()) if len(sizes) == 1 else "")


def _item(row: _Row) -> QTreeWidgetItem:
    item = QTreeWidgetItem([row.name, row.state])
    for column in range(2):
        item.setToolTip(column, plain_tip(row.tip))
        if row.colour:
            item.setForeground(column, QColor(row.colour))
    return item
