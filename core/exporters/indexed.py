"""Pictures as indices into one palette: the sheet's own, in its order, wherever that holds their colours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.exporters.art import Art
from core.exporters.colours import colours_among, numbered
from core.imaging.pixels import Bits, Pixels, Rgba, as_rgba, as_words
from core.model.document import Document

PALETTE_SIZE = 256


class TooManyColours(UserError):
    def __init__(self, count: int) -> None:
        super().__init__(
            f"8-bit pixels cannot hold this art's {count:,} colours and a clear one; choose a greater depth"
        )


class Indexed(NamedTuple):
    pictures: list[Pixels]  # meaningless where nothing is drawn
    palette: list[Rgba]
    used: set[int]
    own: bool  # it is the sheet's palette; if not, entry 0 is spare


def indexed(document: Document, arts: Sequence[Art], drawn: Sequence[Bits]) -> Indexed:
    pairs = list(zip(arts, drawn, strict=True))
    if (palette := document.sheet.palette) is not None:
        stored = [
            art.indices for art, shown in pairs if art.indices is not None and _indices_hold(document, art, shown)
        ]
        if len(stored) == len(arts):
            used = colours_among(each[shown].astype(np.uint32) for each, shown in zip(stored, drawn, strict=True))
            padding: list[Rgba] = [(0, 0, 0, 255)] * (int(used.max(initial=0)) + 1 - len(palette))
            return Indexed(stored, [*palette, *padding], set(used.tolist()), own=True)
    colours = colours_among(as_words(art.colours)[shown] for art, shown in pairs)
    if len(colours) >= PALETTE_SIZE:
        raise TooManyColours(len(colours))
    pictures = [numbered(as_words(art.colours), colours) + np.uint8(1) for art in arts]
    entries: list[Rgba] = [(0, 0, 0, 0), *map(tuple, as_rgba(colours).tolist())]
    return Indexed(pictures, entries, set(range(1, len(entries))), own=False)


def _indices_hold(document: Document, art: Art, drawn: Bits) -> bool:
    """They do not where layers blend."""
    assert art.indices is not None
    return not ((as_words(document.sheet.colours_of(art.indices)) != as_words(art.colours)) & drawn).any()
