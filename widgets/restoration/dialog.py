"""The Restore dialog: what was found, ways to correct it, and the result beside the picture as it is."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QWidget

from core.analysis.restoration.arrays import as_levels
from core.analysis.restoration.close_up import close_up
from core.analysis.restoration.palette import MOST_COLOURS
from core.analysis.restoration.restore import Restored
from core.analysis.restoration.summary import colour_count, outcome_text
from core.base.geometry import Point, Size
from core.base.progress import Progress
from core.commands.restoration import try_restoration
from core.imaging.pixels import Pixels, Rgb
from core.importers.registry import is_lossy
from core.model.document import Document
from core.model.restoration import LARGEST_SCALE, Gaps, Restoration
from widgets.common.controls import ColourButton, NumberBox, SegmentedControl, label, named, row
from widgets.common.images import ImageView
from widgets.restoration.applying import apply_restoration
from widgets.session.editor import Editor
from widgets.session.form_dialog import FormDialog

_CLOSE_UP, _CELLS_SHOWN = Size(360, 300), 60
_FRAMES_TRIED = 12
_GROUNDS = {
    "auto": ("Automatic", "Remove the ground that surrounds the art"),
    "colour": ("This colour", "Remove the colour beside, or one that you click in Before"),
    "keep": ("Keep", "Remove no ground"),
}
_GAPS = {
    Gaps.AUTO: ("Automatic", "Clear gaps in the figures, but keep white, grey or black that looks like paint"),
    Gaps.CLEAR: ("Clear", "Clear the ground's colour wherever it is"),
    Gaps.KEEP: ("Keep", "Clear only what reaches the picture's edge"),
}


class _Preview(NamedTuple):
    restored: Restored
    before: Pixels
    after: Pixels
    colours: int
    text: str


class RestoreDialog(FormDialog):
    """A field shows what was found until the artist changes it."""

    def __init__(self, parent: QWidget, editor: Editor) -> None:
        super().__init__(parent, "Restore", "Restore")
        self._editor, self._document = editor, editor.document
        self._before, self._after = ImageView("Before"), ImageView("After")
        self._shown: Pixels | None = None
        self._square = True  # then the scale down follows the scale across
        pictures = QGridLayout()
        for column, view in enumerate((self._before, self._after)):
            view.setMinimumSize(_CLOSE_UP.w + 8, _CLOSE_UP.h + 8)
            pictures.addWidget(label(view.accessibleName(), "heading"), 0, column)
            pictures.addWidget(view, 1, column)
        pictures.setRowStretch(1, 1)
        self.column.insertLayout(0, pictures, 1)
        self._before.pressed.connect(self._pick_ground)

        self._across, self._down = _scale_box("Scale across"), _scale_box("Scale down")
        self._count = NumberBox("Colours", 1, MOST_COLOURS, tip="The most that the result may have")
        self._count.setKeyboardTracking(False)
        self._auto_scale = self._add_found("Scale", self._across, self._down)
        self._auto_count = self._add_found("Colours", self._count)
        self._ground, self._colour = SegmentedControl("Ground", _GROUNDS), ColourButton("Ground colour")
        self.fields.addRow("Ground", row(self._ground, self._colour, None))
        self._gaps = SegmentedControl("Enclosed gaps", _GAPS)
        self.fields.addRow("Enclosed gaps", row(self._gaps, None))
        self._ground.chosen.connect(self.refresh)
        self._gaps.chosen.connect(self.refresh)
        self._colour.chosen.connect(self._choose_ground)
        self.accepted.connect(lambda: apply_restoration(editor, self._restoration()))

    def refresh(self) -> None:
        def failed(error: Exception) -> None:
            self.show_outcome(str(error), problem=True)

        self.show_outcome("Looking at the picture…")
        work = partial(_preview, self._document, self._restoration())
        self._pending.replace(self._editor.tasks.run("", work, self._show, failed=failed, queue="dialog"))

    def _add_found(self, title: str, *boxes: QDoubleSpinBox | NumberBox) -> QCheckBox:
        """Adds a row of numbers, and returns its Automatic box, which changing any of them unticks."""
        automatic = named(QCheckBox("Automatic"), f"Automatic {title.lower()}")
        automatic.setChecked(True)
        automatic.clicked.connect(self.refresh)
        for box in boxes:
            box.valueChanged.connect(partial(self._corrected, automatic, box))
        self.fields.addRow(title, row(automatic, *boxes, None, spacing=8))
        return automatic

    def _corrected(self, automatic: QCheckBox, box: QWidget, value: float) -> None:
        if box is self._across and self._square:
            _show_scale(self._down, value)
        self._square = self._across.value() == self._down.value()
        automatic.setChecked(False)
        self.refresh()

    def _pick_ground(self, at: Point) -> None:
        if self._shown is not None:
            red, green, blue, _ = self._shown[at.y, at.x].tolist()
            self._choose_ground((red, green, blue))

    def _choose_ground(self, colour: Rgb) -> None:
        self._colour.show_value(colour)
        self._ground.show_value("colour")
        self.refresh()

    def _restoration(self) -> Restoration:
        return Restoration(
            None if self._auto_scale.isChecked() else (self._across.value(), self._down.value()),
            None if self._auto_count.isChecked() else self._count.value(),
            self._colour.colour if self._ground.value == "colour" else None,
            self._ground.value == "keep",
            self._gaps.value,
        )

    def _show(self, preview: _Preview) -> None:
        restored, self._shown = preview.restored, preview.before
        self._before.show_pixels(preview.before)
        self._after.show_pixels(preview.after)
        if self._auto_scale.isChecked():
            across, down = restored.grids[0].scale if restored.grids else (1, 1)
            self._square = abs(across / down - 1) < 0.03
            _show_scale(self._across, across)
            _show_scale(self._down, down)
        for field in (self._auto_count, self._count):
            field.setEnabled(bool(restored.grids))
        if self._auto_count.isChecked() and restored.grids:
            self._count.show_value(min(preview.colours, MOST_COLOURS))
        if self._ground.value == "auto" and restored.ground:
            self._colour.show_value(tuple(as_levels(restored.ground.colour).tolist()))
        self._gaps.setEnabled(restored.ground is not None)
        self.show_outcome(f"{preview.text}.", problem=not restored.changed)


def _preview(document: Document, how: Restoration, progress: Progress) -> _Preview:
    _, before, restored = try_restoration(document, how, is_lossy(document.source), progress, _FRAMES_TRIED)
    old, new = close_up(before[0], restored, _CLOSE_UP, _CELLS_SHOWN)
    return _Preview(restored, old, new, colour_count(restored) if restored.grids else 0, outcome_text(restored))


def _scale_box(name: str) -> QDoubleSpinBox:
    box = named(QDoubleSpinBox(), name, "How many of the picture's pixels make one of the art's. 1 keeps its size")
    box.setRange(1, LARGEST_SCALE)
    box.setSingleStep(0.5)
    box.setSuffix(f"× {name.split()[1]}")
    box.setKeyboardTracking(False)
    return box


def _show_scale(box: QDoubleSpinBox, scale: float) -> None:
    with QSignalBlocker(box):
        box.setValue(scale)
