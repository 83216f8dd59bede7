"""Applies cuts to the current document, for every control that makes one."""

from dataclasses import dataclass
from itertools import islice

from PySide6.QtCore import QObject, Signal

from core.analysis.slicing.cut import Suggestion
from core.base.errors import UserError
from core.base.progress import Progress
from core.commands import slicing
from core.model.document import Document
from core.model.grid import Grid, GridShape
from widgets.session.editor import Command, Editor
from widgets.session.tasks import LatestTask

_PIXELS_A_FRAME = 1024  # making a frame takes about as long as looking at so many pixels
_FRAMES_COMPARED = 200
_PRESET_LABEL = "Choose a layout"
_DETECTING = 8  # and finding a cut takes this many times as long as applying one


@dataclass(frozen=True)
class _TrialCut:
    """Cuts made one after another all start from `base`, so a half-typed size costs no animation."""

    base: Document
    result: Document


class _CutState:
    last_trial: _TrialCut | None = None
    last_grid: Grid | None = None
    distance: int | None = None


class Cutter(QObject):
    refused = Signal(str)  # why the last cut was not made
    cut = Signal(object)  # the tab that was cut by something other than a layout
    distance_changed = Signal()

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._cutting = LatestTask()

    @property
    def distance(self) -> int | None:
        """The merge distance for islands; None is automatic."""
        return self._editor.tab.state(_CutState).distance

    @property
    def grid(self) -> Grid | None:
        """The document's grid; or its last one, while most frames still lie on that after edits by hand."""
        tab = self._editor.tab
        if tab.document.grid:
            tab.state(_CutState).last_grid = tab.document.grid
            return tab.document.grid
        last, frames = tab.state(_CutState).last_grid, list(islice(tab.document.frames.values(), _FRAMES_COMPARED))
        return last if last and 2 * sum(last.cell_at(f.rect.origin) == f.rect for f in frames) > len(frames) else None

    @property
    def file_name(self) -> str:
        return self._editor.tab.name

    def automatically(self) -> None:
        name = self.file_name
        self._cut("Cut automatically", lambda document: slicing.cut_automatically(document, name))

    def by_grid(self, grid: Grid) -> None:
        """Changes in a row are one undo step."""
        size = self._editor.document.sheet.size
        cost = size.w * size.h + len(grid.lefts(size)) * len(grid.tops(size)) * _PIXELS_A_FRAME
        self._cut("Cut by grid", lambda document: slicing.cut_by_grid(document, grid), "grid", cost)

    def as_suggested(self, suggestion: Suggestion) -> None:
        if grid := suggestion.grid:
            self._cut("Cut by grid", lambda document: slicing.cut_as_suggested(document, grid))
        else:
            self.by_islands(None)

    def in_shape(self, shape: GridShape) -> None:
        name = self.file_name
        if shape is GridShape.WHOLE:
            self._cut("Use the whole sheet", lambda document: slicing.cut_whole(document))
        else:
            self._cut(f"Cut as a {shape}", lambda document: slicing.cut_in_shape(document, shape, name))

    def by_preset(self, preset_id: str) -> None:
        name, now = self.file_name, self._editor.document

        def cut(base: Document) -> Document:
            """A layout takes its columns from the grid that is showing, which may be only a trial."""
            on_grid = slicing.cut_by_grid(base, now.grid) if now.grid and now.grid != base.grid else base
            return slicing.cut_by_preset(on_grid, preset_id, name)

        self._cut(_PRESET_LABEL, cut)

    def by_islands(self, distance: int | None, gesture: str | None = None) -> None:
        self._editor.tab.state(_CutState).distance = distance
        self.distance_changed.emit()
        self._cut("Cut by islands", lambda document: slicing.cut_by_islands(document, distance), gesture)

    def _cut(self, label: str, command: Command, gesture: str | None = None, cost: int | None = None) -> None:
        editor, tab = self._editor, self._editor.tab
        last = tab.state(_CutState).last_trial

        def work(document: Document, _: Progress) -> _TrialCut | UserError:
            base = last.base if last and last.result is document else document
            try:
                return _TrialCut(base, command(base))
            except UserError as error:
                return error

        def done(trial: _TrialCut | UserError) -> None:
            if isinstance(trial, UserError):
                self.refused.emit(str(trial))
                return
            tab.state(_CutState).last_trial = trial
            editor.apply(label, lambda _: trial.result, gesture and f"cut by {gesture}", tab)
            if tab is editor.tab:
                editor.select(frames=(), steps=())
            if label != _PRESET_LABEL:
                self.cut.emit(tab)

        size = editor.document.sheet.size
        cost = (cost or size.w * size.h * _DETECTING) + len(editor.document.frames) * _PIXELS_A_FRAME
        self._cutting.replace(editor.compute(label, work, done, cost))
