"""The clean-up commands, each with its options and its preview."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from core.analysis.keying.fringe import DEFAULT_TOLERANCE
from core.base.geometry import Point
from core.commands import cleanup
from core.commands.mask import make_mask
from core.commands.palette import replace_colour
from core.compositor.cutout import SOLID_ALPHA, Cutout
from core.imaging.pixels import ALPHA_BITS, COLOUR_BITS, Pixels, Rgb, as_rgba, as_words
from core.tools.picker import pick
from widgets.cleanup.preview_dialog import PreviewDialog
from widgets.cleanup.scoped_command import Scoped
from widgets.common.controls import ColourButton, NumberBox, SegmentedControl
from widgets.painting.paint_context import PaintContext
from widgets.palette.ink_button import InkButton


class _CleanupDialog(PreviewDialog):
    def add_number(self, name: str, low: int, value: int, high: int, tip: str, suffix: str = "") -> NumberBox:
        return self.add_field(name, NumberBox(name, low, high, suffix, tip, value))

    def add_threshold(self) -> NumberBox:
        return self.add_number("Alpha threshold", 1, SOLID_ALPHA, 255, "Pixels with less alpha than this become clear")

    def add_ink(self, name: str, secondary: bool = False) -> InkButton:
        return self.add_field(name, InkButton(name, self.paint_context.colours[secondary], lambda: self.document))


class KeyToAlpha(_CleanupDialog):
    def __init__(self, parent: QWidget, paint_context: PaintContext) -> None:
        about = "What the key or the mask clears becomes truly transparent, so the sheet needs neither."
        super().__init__(parent, paint_context, "Key to alpha", about, scoped=False)

    def command(self) -> Scoped:
        return lambda document, _: cleanup.key_to_alpha(document)

    def preview_pixels(self, cutout: Cutout) -> Pixels:
        return cutout.stored


class AlphaToKey(_CleanupDialog):
    def __init__(self, parent: QWidget, paint_context: PaintContext) -> None:
        about = "Clear pixels take a key colour that the art does not use, and all others become opaque."
        super().__init__(parent, paint_context, "Alpha to key", about, scoped=False)
        self._threshold = self.add_threshold()
        self._colour, self._colour_set = ColourButton("Key colour"), False
        self._colour.chosen.connect(self._keep_colour)
        self.add_field("Key colour", self._colour)
        if task := paint_context.editor.compute(
            "", lambda document, _: cleanup.free_key_colour(document), self._suggest
        ):
            self.finished.connect(lambda _: task.cancel())

    def command(self) -> Scoped:
        colour, threshold = self._colour.colour if self._colour_set else None, self._threshold.value()
        return lambda document, _: cleanup.alpha_to_key(document, colour, threshold)

    def preview_pixels(self, cutout: Cutout) -> Pixels:
        return cutout.stored

    def _keep_colour(self) -> None:
        self._colour_set = True

    def _suggest(self, colour: Rgb) -> None:
        if not self._colour_set:
            self._keep_colour()
            self._colour.show_value(colour)
            self.refresh()


class RemoveFringe(_CleanupDialog):
    def __init__(self, parent: QWidget, paint_context: PaintContext) -> None:
        about = "Edge pixels that smoothing has mixed with the key become either key or art."
        super().__init__(parent, paint_context, "Remove fringe", about)
        self._tolerance = self.add_number("Tolerance", 0, DEFAULT_TOLERANCE, 128, "Higher finds more, and may take art")

    def command(self) -> Scoped:
        tolerance = self._tolerance.value()
        return lambda document, scope: cleanup.remove_fringe(document, tolerance, scope)


class BleedEdges(_CleanupDialog):
    def __init__(self, parent: QWidget, paint_context: PaintContext) -> None:
        about = (
            "Clear pixels take the colour of the art beside them, so a game that filters textures shows no halo. "
            "They stay clear: the pictures show the colour with no alpha. A key becomes alpha first."
        )
        super().__init__(parent, paint_context, "Bleed edge colour", about)
        self._distance = self.add_number("Distance", 1, 2, 16, "How far from the art", " px")

    def command(self) -> Scoped:
        distance = self._distance.value()
        return lambda document, scope: cleanup.bleed_edges(document, distance, scope)

    def preview_pixels(self, cutout: Cutout) -> Pixels:
        return as_rgba(as_words(cutout.stored) | ALPHA_BITS)


class AddOutline(_CleanupDialog):
    def __init__(self, parent: QWidget, paint_context: PaintContext) -> None:
        about = "Draws round the selected layers, on the current one. Layer Effects has an outline that follows edits."
        super().__init__(parent, paint_context, "Outline", about)
        self._ink = self.add_ink("Colour")
        self._width = self.add_number("Width", 1, 1, 8, "How thick the outline is", " px")
        corners = {False: ("Round", "Only beside the art"), True: ("Square", "Diagonally from it too")}
        self._square = self.add_field("Corners", SegmentedControl("Corners", corners))

    def command(self) -> Scoped:
        selection, ink = self.paint_context.editor.selection, self._ink.ink
        width, square = self._width.value(), self._square.value
        return lambda document, scope: cleanup.outline(
            document, selection.layer, ink, width, square, scope, selection.layers
        )


class ReplaceColour(_CleanupDialog):
    def __init__(self, parent: QWidget, paint_context: PaintContext) -> None:
        about = (
            "Repaints one colour in every layer that is not locked. "
            "Click the Before picture to pick the colour to replace, or right-click it for the new one."
        )
        super().__init__(parent, paint_context, "Replace colour", about)
        self._old, self._new = self.add_ink("From"), self.add_ink("To", secondary=True)
        self.before.setCursor(Qt.CursorShape.CrossCursor)
        self.before.pressed.connect(self._pick)

    def command(self) -> Scoped:
        old, new = self._old.ink, self._new.ink
        return lambda document, scope: replace_colour(document, old, new, scope)

    def _pick(self, at: Point, secondary: bool) -> None:
        ink = pick(
            self.document, self.paint_context.editor.selection.layer, Point(self.seen.x + at.x, self.seen.y + at.y)
        )
        (self._new if secondary else self._old).show_value(ink)
        self.refresh()


class MakeMask(_CleanupDialog):
    def __init__(self, parent: QWidget, paint_context: PaintContext) -> None:
        about = "The mask's figure, white here, is what the key leaves and has enough alpha. It replaces the key."
        super().__init__(parent, paint_context, "Make mask", about, scoped=False)
        self._threshold = self.add_threshold()

    def command(self) -> Scoped:
        threshold = self._threshold.value()
        return lambda document, _: make_mask(document, threshold)

    def preview_pixels(self, cutout: Cutout) -> Pixels:
        return as_rgba(np.asarray(cutout.figure * COLOUR_BITS | ALPHA_BITS)) if cutout.masked else cutout.keyed
