"""A sheet as the detector sees it."""

from dataclasses import dataclass

import numpy as np

from core.compositor.cutout import cut_out
from core.document import Document
from core.geometry import Size
from core.pixels import Bits, Words, as_rgba, as_words
from core.transparency import Key

_SHORTEST_LINE = 12
_LINE_PROBES = 32


@dataclass(frozen=True)
class Picture:
    words: Words
    ink: Bits  # what shows
    shapes: Bits  # what gives the layout away: the ink without grid lines, or the boxes of a ripped sheet

    @classmethod
    def of(cls, document: Document) -> "Picture":
        cutout = cut_out(document)
        words, ink = as_words(cutout.stored), cutout.ink
        boxes = _boxes(document, words)
        return cls(words, ink, _without_lines(words, ink) if boxes is None else boxes)

    @property
    def size(self) -> Size:
        return Size(self.ink.shape[1], self.ink.shape[0])

    def turned(self) -> "Picture":
        """With x and y swapped, so that what is written for columns serves for rows."""
        return Picture(self.words.T, self.ink.T, self.shapes.T)


def border_of(words: Words) -> list[Words]:
    return [words[0], words[-1], words[:, 0], words[:, -1]]


def _boxes(document: Document, words: Words) -> Bits | None:
    """With several key colours, the one round the edge lies between the sprites' boxes."""
    key = document.transparency
    if not isinstance(key, Key) or len(key.ranges) < 2:
        return None
    border = as_rgba(np.concatenate(border_of(words)))
    outer = max(key.ranges, key=lambda colours: np.count_nonzero(colours.matches(border)))
    return (words >= 1 << 24) & ~outer.matches(as_rgba(words))


def _without_lines(words: Words, ink: Bits) -> Bits:
    """Grid lines run right across the sheet, all in one colour."""
    columns, rows = _plain_columns(words, ink), _plain_columns(words.T, ink.T)
    colours, counts = np.unique(np.concatenate([words[0, columns], words[rows, 0]]), return_counts=True)
    if not len(colours):
        return ink
    colour = colours[counts.argmax()]
    shapes = ink.copy()
    shapes[:, columns[words[0, columns] == colour]] = False
    shapes[rows[words[rows, 0] == colour]] = False
    return shapes


def _plain_columns(words: Words, ink: Bits) -> np.ndarray:
    if len(words) < _SHORTEST_LINE:
        return np.zeros(0, np.intp)
    probes = words[:: max(1, len(words) // _LINE_PROBES) | 1]
    columns = np.flatnonzero(ink[0] & (probes == words[0]).all(0))
    return columns[(words[:, columns] == words[0, columns]).all(0)]
