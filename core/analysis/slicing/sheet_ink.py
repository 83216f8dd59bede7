"""What the slicer reads from a sheet: its colours, its ink, and any drawn grid lines or boxes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.analysis.slicing.sheet_colours import SheetColours, ink_of
from core.base.geometry import Rect, Size
from core.imaging.pixels import Bits, as_rgba
from core.model.document import Document
from core.model.transparency import Key

_SHORTEST_LINE = 12
_THICKEST_LINE = 6
_LINE_PROBES = 32


@dataclass(frozen=True)
class SheetInk:
    words: SheetColours
    ink: Bits  # what shows
    shapes: Bits  # what gives the layout away: the ink without grid lines, or the boxes of a ripped sheet
    lines: tuple[Bits, Bits]  # which columns, and which rows, are drawn grid lines

    @classmethod
    def of(cls, document: Document) -> "SheetInk":
        words, ink = SheetColours.of(document), ink_of(document)
        columns, rows = _lines(words, ink)
        shapes = _boxes(document, words, ink)
        if shapes is None:
            shapes = ink
        if columns.any() or rows.any():
            shapes = shapes & ~columns
            shapes[rows] = False
        return cls(words, ink, shapes, (columns, rows))

    @property
    def size(self) -> Size:
        return Size(self.ink.shape[1], self.ink.shape[0])

    @cached_property
    def art(self) -> Bits:
        """The ink without grid lines and empty boxes. A cell becomes a frame only if it has some."""
        return self.ink if self.shapes is self.ink else self.ink & self.shapes

    def cropped(self, rect: Rect) -> "SheetInk":
        (rows, columns), words = rect.slices, SheetColours(self.words.stored[rect.slices], self.words.palette)
        lines = self.lines[0][columns], self.lines[1][rows]
        return SheetInk(words, self.ink[rect.slices], self.shapes[rect.slices], lines)

    def transposed(self) -> "SheetInk":
        """With x and y swapped, so that what is written for columns serves for rows."""
        return SheetInk(self.words.transposed(), self.ink.T, self.shapes.T, self.lines[::-1])


def _boxes(document: Document, words: SheetColours, ink: Bits) -> Bits | None:
    """On a sheet with several key colours, the boxes that the sprites sit in: all but the colour round the edge."""
    key = document.transparency
    if not isinstance(key, Key) or len(key.ranges) < 2:
        return None
    border = as_rgba(np.concatenate(words.border))
    outer = max(key.ranges, key=lambda colours: np.count_nonzero(colours.matches(border)))
    boxes = ink_of(document.but(transparency=Key((outer,))))
    return None if _are_bands(boxes, ink) else boxes


def _are_bands(boxes: Bits, ink: Bits) -> bool:
    """Whether they lie behind whole rows of sprites, and so say nothing of the frames."""
    box_starts, sprite_starts = (np.diff(bits, prepend=False) & bits for bits in (boxes, ink))
    rows = boxes.any(1)
    unbroken = np.count_nonzero(box_starts) < 1.5 * np.count_nonzero(rows)
    columns = np.count_nonzero(np.diff(ink.any(0), prepend=False)) / 2
    return bool(unbroken and (columns > 2 or np.count_nonzero(sprite_starts) > 4 * np.count_nonzero(rows)))


def _lines(words: SheetColours, ink: Bits) -> tuple[Bits, Bits]:
    """The columns and the rows that are grid lines: thin, right across the sheet, and all in one colour."""
    columns, rows = _one_colour_columns(words.stored, ink), _one_colour_columns(words.stored.T, ink.T)
    colours, counts = np.unique(np.concatenate([words[0, columns], words[rows, 0]]), return_counts=True)
    if not len(colours):
        return columns, rows
    colour = colours[counts.argmax()]
    return _thin_lines(columns & (words[0] == colour)), _thin_lines(rows & (words[:, 0] == colour))


def _one_colour_columns(pixels: NDArray[Any], ink: Bits) -> Bits:
    probes = pixels[:: max(1, len(pixels) // _LINE_PROBES) | 1]
    plain: Bits = ink[0] & (probes == pixels[0]).all(0) & (len(pixels) >= _SHORTEST_LINE)
    if _thin_lines(plain).any():
        plain &= pixels.min(0) == pixels.max(0)
    return plain


def _thin_lines(lines: Bits) -> Bits:
    """The lines, or none if any is too thick."""
    edges = np.flatnonzero(np.diff(lines, prepend=False, append=False))
    return lines & bool(np.all(edges[1::2] - edges[::2] <= _THICKEST_LINE))
