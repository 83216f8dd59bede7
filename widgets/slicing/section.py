"""The Sheet panel's controls for cutting. Each applies at once."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QPushButton, QSlider, QVBoxLayout, QWidget

from core.base.progress import Progress
from core.base.wording import count_text
from core.model.change import Change, ChangeKind
from core.model.document import Document
from core.model.grid import Grid, GridShape
from widgets.common.controls import NumberBox, SegmentedControl, label, lay_out, named, one_shot, row
from widgets.common.drawing import outline_pen
from widgets.session.editor import Editor
from widgets.session.tasks import LatestTask
from widgets.slicing.cutter import Cutter
from widgets.slicing.grid_form import GridForm
from widgets.slicing.preset_box import PresetBox
from widgets.slicing.suggestion_cards import CARD_COUNT, CUT_COLOUR, SuggestionCards
from widgets.viewer.viewer import SheetViewer
from widgets.viewer.viewport import Viewport

if TYPE_CHECKING:
    from core.analysis.slicing.cut import Suggestion
    from core.analysis.slicing.cut_choices import CutChoices

_ISLANDS = "islands"
_METHODS = {
    GridShape.TABLE.value: ("Grid", "Columns and rows of equal cells"),
    GridShape.ROW.value: ("Row", "A horizontal strip: one row of equal cells"),
    GridShape.COLUMN.value: ("Column", "A vertical strip: one column of equal cells"),
    _ISLANDS: ("Islands", "No grid: find each sprite by itself"),
    GridShape.WHOLE.value: ("Whole", "The whole sheet as one frame"),
}
_AUTOMATIC, _MAX_ON_SLIDER, _MAX_DISTANCE = -1, 32, 255
_DELAY_MS = 400
_MAX_AUTO_PIXELS = 2048 * 2048  # on more pixels than this, looking would slow the artist's own work
_MAX_SHOWN = 20_000


class CutSection(QWidget):
    def __init__(self, editor: Editor, viewer: SheetViewer, cutter: Cutter) -> None:
        super().__init__()
        self._editor, self._viewer, self._cutter = editor, viewer, cutter
        self._choices_stale = True
        self._analysis = LatestTask()
        self._pointed: Suggestion | None = None
        self._delay = one_shot(self, self.analyse_if_small, _DELAY_MS)
        self._cards = SuggestionCards()
        self._find = named(QPushButton("Show the likeliest cuts"), "Show the likeliest cuts", "Look at this sheet")
        self._methods = SegmentedControl("Cut as", _METHODS)
        self._form = GridForm()
        tip = "Parts with at most this many clear pixels between are one sprite.\nAuto joins only small fragments."
        self._distance = NumberBox("Merge distance", _AUTOMATIC, _MAX_DISTANCE, " px", tip)
        self._distance.setSpecialValueText("Auto")
        self._slider = named(QSlider(Qt.Orientation.Horizontal), "Merge distance slider", tip)
        self._slider.setRange(_AUTOMATIC, _MAX_ON_SLIDER)
        self._slider.setPageStep(2)
        self._merging = row(label("Merge within"), self._slider, self._distance, spacing=8)
        self._summary, self._warning = label(role="hint", wrap=True), label(role="warning", wrap=True)

        presets = row(label("Layout"), PresetBox(editor, cutter), spacing=8)
        parts = self._cards, self._find, self._methods, self._form, self._merging, presets
        lay_out(QVBoxLayout(self), *parts, self._summary, self._warning, spacing=5)

        self._find.clicked.connect(self.analyse)
        self._cards.chosen.connect(self._take)
        self._cards.pointed.connect(self._point_at)
        self._methods.chosen.connect(self._choose_method)
        self._form.edited.connect(cutter.by_grid)
        self._distance.valueChanged.connect(self._merge_within)
        self._slider.valueChanged.connect(self._merge_within)
        cutter.distance_changed.connect(self._show_distance)
        cutter.refused.connect(self._show_cut_error)
        viewer.overlays.append(self._paint_pointed)
        editor.switched.connect(self._clear_choices)
        editor.changed.connect(self._follow)
        self._clear_choices()
        self._show_cut()

    def analyse(self) -> None:
        """Find the likeliest cuts and any art left out, whatever the sheet's size."""
        self._delay.stop()
        document = self._editor.document.but(grid=self._cutter.grid)  # an extruded rim is still no stray art
        name, wanted = self._cutter.file_name, self._choices_stale

        def work(_: Progress) -> "tuple[CutChoices | None, str]":
            from core.analysis.slicing.cut_choices import cut_choices
            from core.analysis.slicing.cut_notes import stray_note

            return cut_choices(document, name, CARD_COUNT) if wanted else None, stray_note(document)

        title = "Finding cuts" if self._large else ""
        task = self._editor.tasks.run(title, work, lambda found: self._show_found(*found), queue="cuts")
        self._analysis.replace(task)

    def showEvent(self, event: QShowEvent) -> None:
        self._delay.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._delay.stop()
        self._point_at(None)

    @property
    def _large(self) -> bool:
        width, height = self._editor.document.sheet.size
        return width * height > _MAX_AUTO_PIXELS

    def analyse_if_small(self) -> None:
        if not self._large:
            self.analyse()

    def _clear_choices(self) -> None:
        self._point_at(None)
        self._cards.setVisible(False)
        self._find.setVisible(self._large)

    def _follow(self, change: Change) -> None:
        if change.kinds & (ChangeKind.PIXELS | ChangeKind.FRAMES):
            self._analysis.cancel()
            if self.isVisible():
                self._delay.start()
        if ChangeKind.PIXELS in change.kinds:
            self._choices_stale = True
            if self._large or ChangeKind.SIZE in change.kinds:
                self._clear_choices()
        if change.kinds & (ChangeKind.FRAMES | ChangeKind.SIZE):
            self._show_cut()

    def _show_cut(self) -> None:
        from core.analysis.slicing.cut_notes import padding_note

        document = self._editor.document
        grid, size, count = self._cutter.grid, document.sheet.size, len(document.frames)
        self._methods.show_value(grid.shape(size).value if grid else _ISLANDS if count else GridShape.WHOLE.value)
        self._form.setVisible(bool(grid or not count))
        self._merging.setVisible(bool(count and not grid))
        self._form.show_grid(grid or Grid(size), size)
        self._show_distance()
        self._cards.mark(document)
        self._show_summary()
        self._warn(padding_note(document))

    def _show_found(self, choices: "CutChoices | None", stray: str) -> None:
        from core.analysis.slicing.cut_notes import padding_note

        document = self._editor.document
        if choices:
            self._choices_stale = False
            self._cards.show_choices(choices)
            self._cards.show()
            self._cards.mark(document)
            self._show_summary()
            self._find.hide()
        self._warn(f"{padding_note(document)} {stray if document.frames else ''}".strip())

    def _show_summary(self) -> None:
        self._summary.setText(_summary_of(self._editor.document, self._cards.runner_up))

    def _show_distance(self) -> None:
        distance = self._cutter.distance
        self._distance.show_value(_AUTOMATIC if distance is None else distance)
        with QSignalBlocker(self._slider):
            self._slider.setValue(self._distance.value())

    def _show_cut_error(self, cause: str) -> None:
        text = f"Not cut: {cause[0].lower()}{cause[1:].rstrip('.')}."
        if not self.isVisible():
            self._editor.notify(text)
        if not self._form.isAncestorOf(self.focusWidget()):  # what is being typed may yet become a good grid
            self._show_cut()
        self._warn(text)

    def _warn(self, text: str) -> None:
        self._warning.setText(text)
        self._warning.setVisible(bool(text))

    def _take(self, suggestion: "Suggestion") -> None:
        self._point_at(None)
        self._cutter.as_suggested(suggestion)

    def _choose_method(self, way: str) -> None:
        if way == _ISLANDS:
            self._cutter.by_islands(self._cutter.distance)
        else:
            self._cutter.in_shape(GridShape(way))

    def _merge_within(self, distance: int) -> None:
        self._cutter.by_islands(None if distance == _AUTOMATIC else distance, gesture="islands")

    def _point_at(self, suggestion: "Suggestion | None") -> None:
        if suggestion is not self._pointed:
            self._pointed = suggestion
            self._viewer.update()

    def _paint_pointed(self, painter: QPainter, viewport: Viewport) -> None:
        if self._pointed and len(self._pointed.rects) <= _MAX_SHOWN:
            painter.setPen(outline_pen(CUT_COLOUR))
            painter.drawRects([viewport.rect(rect) for rect in self._pointed.rects])


def _summary_of(document: Document, runner_up: "Suggestion | None") -> str:
    count = len(document.frames)
    if runner_up:
        return f"{count_text(count, 'frame')}, but the cut is unsure. Runner-up: {runner_up.title}."
    if not count:
        return "No frames yet. Choose a cut, or draw them with the Slice tool."
    return f"{count_text(count, 'frame')}. Adjust single frames with the Slice tool."
