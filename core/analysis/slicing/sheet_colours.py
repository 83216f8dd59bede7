"""A sheet's colours and ink, got without a second copy of a large sheet."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import bands
from core.compositor.cutout import cut_out
from core.compositor.render_plan import sole_layer
from core.imaging.pixels import Bits, Words, as_words
from core.model.document import Document
from core.model.transparency import Key, Mask

_BAND_PIXELS = 2**17  # a band's temporaries stay in the cache
_FAINTEST = 1 << 24


@dataclass(frozen=True)
class SheetColours:
    """Indexed like an array of words. Palette entries are looked up only for the part that is asked for."""

    stored: NDArray[Any]
    palette: Words | None = None

    @classmethod
    def of(cls, document: Document) -> "SheetColours":
        sheet = document.sheet
        if layer := sole_layer(sheet):
            stored, table = layer.plane.read(), sheet.palette_table
            return cls(as_words(stored)) if table is None else cls(stored, as_words(table))
        words, document = np.empty(sheet.size[::-1], np.uint32), _without_outside_only(document)
        for band in bands(sheet.rect, _BAND_PIXELS):
            words[band.slices] = as_words(cut_out(document, band).stored)
        return cls(words)

    def __getitem__(self, where: Any) -> Words:
        part = self.stored[where]
        return np.asarray(part if self.palette is None else self.palette[part])

    @property
    def border(self) -> list[Words]:
        """The top, bottom, left and right sides."""
        return [self[0], self[-1], self[:, 0], self[:, -1]]

    @property
    def opaque(self) -> bool:
        if self.palette is None:
            return bool(self.stored.min() >= 255 * _FAINTEST)
        clear = self.palette < 255 * _FAINTEST
        return not (clear.any() and any(clear[row].any() for row in self.stored))

    def transposed(self) -> "SheetColours":
        return SheetColours(self.stored.T, self.palette)


def ink_of(document: Document) -> Bits:
    """The pixels that show."""
    sheet, document = document.sheet, _without_outside_only(document)
    rule, table = document.transparency, sheet.palette_table
    if (layer := sole_layer(sheet)) and table is not None and not isinstance(rule, Mask):
        unseen = table[:, 3] == 0
        if isinstance(rule, Key):
            unseen |= rule.matches(np.arange(256, dtype=np.uint8), table)
        indices, clear = layer.plane.read(), np.flatnonzero(unseen)
        return np.asarray(indices != np.uint8(clear[0]) if len(clear) == 1 else (~unseen)[indices])
    ink = np.empty(sheet.size[::-1], bool)
    for band in bands(sheet.rect, _BAND_PIXELS):
        cutout = cut_out(document, band)
        np.greater(as_words(cutout.stored) >= _FAINTEST, cutout.cleared, out=ink[band.slices])
    return ink


def _without_outside_only(document: Document) -> Document:
    """With its key clearing everywhere: an outside-only key depends on the frames, which are not yet known."""
    rule = document.transparency
    return document.but(transparency=rule.but(outside_only=False)) if isinstance(rule, Key) else document
