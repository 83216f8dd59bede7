"""A sheet as the detector sees it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.compositor.cutout import cut_out
from core.document import Document
from core.geometry import Size
from core.keying import sides_of
from core.pixels import Bits, Words, as_rgba, as_words
from core.transparency import Key

_SHORTEST_LINE = 12
_THICKEST_LINE = 6
_LINE_PROBES = 32


@dataclass(frozen=True)
class Picture:
    words: Words
    ink: Bits  # what shows
    shapes: Bits  # what gives the layout away: the ink without grid lines, or the boxes of a ripped sheet
    lines: tuple[Bits, Bits]  # which columns, and which rows, are drawn grid lines

    @classmethod
    def of(cls, document: Document) -> "Picture":
        words, ink = words_and_ink(document)
        columns, rows = _lines(words, ink)
        shapes = _boxes(document, words)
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
        """What makes a cell worth a frame: a grid line or an empty box does not."""
        return self.ink if self.shapes is self.ink else self.ink & self.shapes

    def turned(self) -> "Picture":
        """With x and y swapped, so that what is written for columns serves for rows."""
        return Picture(self.words.T, self.ink.T, self.shapes.T, self.lines[::-1])


def words_and_ink(document: Document) -> tuple[Words, Bits]:
    """What an outside-only key spares depends on the frames, so it must have no say in them."""
    rule = document.transparency
    cutout = cut_out(document.but(transparency=rule.but(outside_only=False)) if isinstance(rule, Key) else document)
    words = as_words(cutout.stored)
    ink = words >= 1 << 24
    return words, np.greater(ink, cutout.cleared, out=ink)


def _boxes(document: Document, words: Words) -> Bits | None:
    """With several key colours, the one round the edge lies between the sprites' boxes."""
    key = document.transparency
    if not isinstance(key, Key) or len(key.ranges) < 2:
        return None
    border = as_rgba(np.concatenate(sides_of(words)))
    outer = max(key.ranges, key=lambda colours: np.count_nonzero(colours.matches(border)))
    return (words >= 1 << 24) & ~outer.matches(as_rgba(words))


def _lines(words: Words, ink: Bits) -> tuple[Bits, Bits]:
    """Grid lines are thin and run right across the sheet, all in one colour."""
    columns, rows = _plain_columns(words, ink), _plain_columns(words.T, ink.T)
    colours, counts = np.unique(np.concatenate([words[0, columns], words[rows, 0]]), return_counts=True)
    if not len(colours):
        return columns, rows
    colour = colours[counts.argmax()]
    return _thin(columns & (words[0] == colour)), _thin(rows & (words[:, 0] == colour))


def _plain_columns(words: Words, ink: Bits) -> Bits:
    probes = words[:: max(1, len(words) // _LINE_PROBES) | 1]
    plain: Bits = ink[0] & (probes == words[0]).all(0) & (len(words) >= _SHORTEST_LINE)
    if _thin(plain).any():
        plain &= (words == words[0]).all(0)
    return plain


def _thin(lines: Bits) -> Bits:
    """The lines, or none if any is a band."""
    edges = np.flatnonzero(np.diff(lines, prepend=False, append=False))
    return lines & bool(np.all(edges[1::2] - edges[::2] <= _THICKEST_LINE))
