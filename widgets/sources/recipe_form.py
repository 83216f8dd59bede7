"""One file's restoration, key, cut, scale, pivot and steadying, which apply as they are changed."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from core.base.geometry import Size
from core.base.limits import MAX_SIDE
from core.imaging.key_colours import MAGENTA
from core.imaging.pixels import Rgb
from core.model.grid import Grid
from core.model.recipe import CutMethod, PivotPlace, Recipe
from core.model.restoration import Restoration
from core.model.source import Source
from core.model.transparency import Key
from widgets.common.controls import ColourButton, NumberBox, label, lay_out, named, row, share_row
from widgets.slicing.grid_form import GridForm

_KEYS = {"auto": "Automatic", "colour": "Colour", "none": "None"}
_CUTS = {CutMethod.AUTO: "Automatic", CutMethod.GRID: "Grid", CutMethod.ISLANDS: "Islands", CutMethod.WHOLE: "Whole"}
_SCALES = {
    **{Fraction(1, by): f"÷ {by}" for by in (8, 6, 5, 4, 3, 2)},
    **{Fraction(by): f"× {by}" for by in (1, 2, 3, 4, 5, 6, 8)},
}
_ALIGNMENTS = {PivotPlace.BOTTOM: "Feet", PivotPlace.CENTRE: "Centre"}


class RecipeForm(QWidget):
    edited = Signal(object)  # a Recipe

    def __init__(self) -> None:
        super().__init__()
        self._recipe, self._size = Recipe(), Size(1, 1)
        self._key = _choice("File's key", "What is clear in this file", _KEYS, self._choose_key)
        self._colour = ColourButton("File's key colour")
        self._colour.chosen.connect(self._use_colour)
        self._cut = _choice("File's cut", "How this file is cut into frames", _CUTS, self._choose_cut)
        self._grid = GridForm()
        self._grid.edited.connect(lambda grid: self._edit(cut=CutMethod.GRID, grid=grid))
        tip = "Brings a file that was drawn at another scale to that of the rest"
        self._scale = _choice("File's scale", tip, _SCALES, lambda scale: self._edit(scale=scale))
        tip = "Where the pivot goes in this file's frames"
        self._alignment = _choice("File's pivot", tip, _ALIGNMENTS, lambda where: self._edit(alignment=where))
        self._lift = NumberBox("Margin under the feet", 0, MAX_SIDE, tip="How far the pivot is above the cell's bottom")
        self._lift.setKeyboardTracking(False)
        self._lift.valueChanged.connect(lambda lift: self._edit(lift=lift))
        tip = "Undoes this file's enlargement, compression and ground, and cuts it afresh"
        self._restore = named(QCheckBox("Restore"), "Restore file", tip)
        self._restore.clicked.connect(self._choose_restoration)
        tip = "Takes the jitter out of this file's animations, by moving pivots"
        self._steady = named(QCheckBox("Steady"), "Steady file", tip)
        self._steady.clicked.connect(lambda wanted: self._edit(steady=wanted))
        layout = lay_out(QGridLayout(self), spacing=3)
        fields = {
            "Cut": self._cut,
            "Key": row(self._key, self._colour, spacing=2),
            "Scale": self._scale,
            "Pivot": row(self._alignment, share_row(self._lift), spacing=2),
        }
        for place, (title, field) in enumerate(fields.items()):
            layout.addWidget(label(title), place // 2 * 2, place % 2 * 2)
            layout.addWidget(field, place // 2 * 2, place % 2 * 2 + 1)
        layout.setColumnStretch(1, 3)
        layout.setColumnStretch(3, 4)
        layout.addWidget(self._grid, 1, 0, 1, 4)
        layout.addWidget(row(self._restore, self._steady, None), 3, 0, 1, 4)

    def show_source(self, source: Source) -> None:
        assert source.recipe and source.size
        recipe = self._recipe = source.recipe
        scale = recipe.scale
        for later in source.scales:
            scale *= later
        self._size = Size(*(max(1, round(side / scale)) for side in source.size))
        key = "auto" if recipe.guess_key else "colour" if recipe.key else "none"
        for box, choices, value in (
            (self._key, _KEYS, key),
            (self._cut, _CUTS, recipe.cut),
            (self._scale, _SCALES, recipe.scale),
            (self._alignment, _ALIGNMENTS, recipe.alignment),
        ):
            box.setCurrentIndex(list(choices).index(value) if value in choices else -1)
        ranges = recipe.key.ranges if recipe.key else ()
        self._key.setEnabled(recipe.mask is None)
        self._restore.setEnabled(recipe.mask is None)
        self._restore.setChecked(recipe.restoration is not None)
        self._steady.setChecked(recipe.steady)
        self._colour.setVisible(bool(ranges))
        self._colour.show_value(ranges[0].low if ranges else MAGENTA)
        self._grid.setVisible(recipe.grid is not None and recipe.cut in (CutMethod.AUTO, CutMethod.GRID))
        self._grid.show_grid(recipe.grid or Grid(self._size), self._size)
        self._lift.setEnabled(recipe.alignment is PivotPlace.BOTTOM)
        self._lift.show_value(recipe.lift)

    def _choose_restoration(self, wanted: bool) -> None:
        """The picture changes size, so a grid or a margin for the old one no longer fits."""
        cut = CutMethod.AUTO if self._recipe.cut is CutMethod.GRID else self._recipe.cut
        self._edit(restoration=Restoration() if wanted else None, cut=cut, grid=None, lift=0)

    def _choose_key(self, choice: str) -> None:
        if choice == "colour":
            self._use_colour(self._colour.colour)
        else:
            self._edit(guess_key=choice == "auto", key=None)

    def _use_colour(self, colour: Rgb) -> None:
        self._edit(guess_key=False, key=Key.of(colour))

    def _choose_cut(self, cut: CutMethod) -> None:
        self._edit(cut=cut, grid=(self._recipe.grid or Grid(self._size)) if cut is CutMethod.GRID else None)

    def _edit(self, **changes: Any) -> None:
        self._recipe = self._recipe.but(**changes)
        self.edited.emit(self._recipe)


def _choice(name: str, tip: str, choices: Mapping[Any, str], chosen: Callable[[Any], object]) -> QComboBox:
    box = share_row(named(QComboBox(), name, tip))
    box.addItems(list(choices.values()))
    box.activated.connect(lambda index: chosen(list(choices)[index]))
    return box
