"""Chooses colours of the art, on a frame or among swatches, and what they become in a variant."""

from collections.abc import Iterable

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QVBoxLayout, QWidget

from core.base.geometry import Point, Rect
from core.commands.inks import rgba_of
from core.commands.pixels import cut_layer
from core.compositor.cutout import cut_out
from core.compositor.render_plan import shown_layers
from core.compositor.variants import in_variant
from core.imaging.pixels import Rgb, Rgba
from core.imaging.shades import moved_with, shades_of
from core.model.document import Document
from core.model.variant import Variant
from widgets.common.controls import icon_button, lay_out, named, row, scroll_area
from widgets.common.images import ImageView
from widgets.palette.colour_picker import ColourPicker
from widgets.palette.swatch_grid import SwatchGrid

_HOW = "Click a colour, then pick what it becomes.\nDrag or Shift-click to change several together."
_LONGEST_SIDE = 256  # a larger frame is sampled


class _PairGrid(SwatchGrid):
    """A colour that changes has what it becomes in its lower half."""

    def __init__(self) -> None:
        super().__init__("Colours of the art", _HOW)
        self.becomes: dict[Rgb, Rgb] = {}

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            for place, colour in enumerate(self.colours):
                if new := self.becomes.get(colour[:3]):
                    cell = self.cell(place).adjusted(2, 2, -2, -2)
                    cell.setTopLeft(cell.topLeft() + QPoint(0, cell.height() // 2))
                    painter.fillRect(cell, QColor(*new))


class ColourEditor(QWidget):
    recoloured = Signal(object)  # some of the art's colours, each with what it now becomes

    def __init__(self, document: Document, frame: Rect) -> None:
        super().__init__()
        self._document, self._frame, self._step = document, frame, -(-max(frame.size) // _LONGEST_SIDE)
        self._variant: Variant | None = None
        self._colours: list[Rgb] = []
        self._run: list[Rgb] = []  # the colour that was clicked comes first
        self._picture, self._grid = ImageView("Variant picture"), _PairGrid()
        self._picture.setFixedSize(152, 152)
        self._picture.setCursor(Qt.CursorShape.CrossCursor)
        self._picture.setToolTip("Click a colour of the art")
        self._picker = ColourPicker(alpha=False)
        self._shades = named(QCheckBox("With its shades"), "With its shades", "Colours of about the same hue follow")
        self._reset = icon_button("restore", "Keep the art's own colour", self._keep_own)
        swatches = scroll_area()
        swatches.setWidget(holder := QWidget(swatches))
        swatches.setFixedHeight(68)
        lay_out(QVBoxLayout(holder), self._grid, None)
        grid = lay_out(QGridLayout(self), spacing=6)
        grid.addWidget(self._picture, 0, 0, 2, 1)
        grid.addWidget(self._picker, 0, 1)
        grid.addWidget(row(self._shades, None, self._reset), 1, 1)
        grid.addWidget(swatches, 2, 0, 1, 2)
        self._picture.pressed.connect(self._choose_in_picture)
        self._grid.chosen.connect(lambda place: self._choose([self._colours[place]]))
        self._grid.run_chosen.connect(lambda places: self._choose([self._colours[n] for n in places] or self._run[:1]))
        self._shades.clicked.connect(lambda: self._choose(self._run))
        self._picker.picked.connect(self._pick)
        self._choose([])

    def add_colours(self, colours: Iterable[Rgb]) -> None:
        self._colours = list(dict.fromkeys([*self._colours, *colours]))
        self._grid.show_colours([(*colour, 255) for colour in self._colours])
        self._choose(self._run or self._colours[:1])

    def show_variant(self, variant: Variant | None) -> None:
        self._variant, self._grid.becomes = variant, dict(variant.colours if variant else ())
        self._picture.show_pixels(cut_out(in_variant(self._document, variant), self._frame, self._step).keyed)
        self._choose(self._run)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter after a colour's code takes that colour, and must not also close the dialog."""
        event.setAccepted(event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter))

    def _chosen(self) -> list[Rgb]:
        with_shades = self._shades.isChecked() and len(self._run) == 1
        return shades_of(self._run[0], self._colours) if with_shades else self._run

    def _choose(self, run: list[Rgb]) -> None:
        self._run = run
        for control in (self._picker, self._reset):
            control.setEnabled(bool(run))
        chosen = set(self._chosen())
        self._grid.mark_run([place for place, colour in enumerate(self._colours) if colour in chosen])
        if run:
            self._grid.mark(self._colours.index(run[0]), None)
            self._picker.show_value((*self._grid.becomes.get(run[0], run[0]), 255))

    def _choose_in_picture(self, at: Point) -> None:
        """Where layers blend, the colour that shows is none of the art's, so the top layer's is taken."""
        document = in_variant(self._document, self._variant and self._variant.but(colours=()))
        pixel = Rect(self._frame.x + at.x * self._step, self._frame.y + at.y * self._step, 1, 1)
        layers = (cut_layer(document, layer, pixel) for layer in reversed(shown_layers(document.sheet)))
        if found := [rgba_of(each.stored[0, 0])[:3] for each in (cut_out(document, pixel), *layers) if each.ink[0, 0]]:
            colour = found[0] if found[0] in self._colours or len(found) == 1 else found[1]
            self.add_colours([colour])
            self._choose([colour])

    def _pick(self, new: Rgba) -> None:
        self.recoloured.emit({shade: moved_with(shade, self._run[0], new[:3]) for shade in self._chosen()})

    def _keep_own(self) -> None:
        self.recoloured.emit({colour: colour for colour in self._chosen()})
