"""The palette of an indexed sheet's animation: the sheet's own, with every pixel at its own index."""

from collections import Counter
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np

from core.exporters.colours.indexed import PALETTE_SIZE, colours_among
from core.exporters.colours.key_colour import own_clear_index
from core.imaging.pixels import ALPHA_BITS, COLOUR_BITS, Rgb, Rgba, Words, as_rgba, distinct_colours, word_of
from core.model.document import Document
from core.model.transparency import Key

_SCATTER = 0x9E3779  # odd, so its multiples run through every colour


class AnimationPalette(NamedTuple):
    colours: Words  # in order, without alpha
    entries: dict[int, int]  # for each colour in the pictures
    clear: int | None
    added: set[int]  # the pictures' colours that the sheet's palette lacks


def with_distinct_entries(document: Document, background: Rgb | None) -> Document:
    """Entries that share a colour get stand-in colours, so that a picture's colours tell its indices."""
    palette = document.sheet.palette or ()
    taken = Counter(int(word_of(colour[:3])) for colour in palette)
    taken.update([int(word_of(background))] if background else [])
    free = (word for word in (number * _SCATTER % 2**24 for number in count(1)) if word not in taken)
    stand_ins: list[Rgba] = []
    for colour in palette:
        red, green, blue = next(free).to_bytes(3, "little") if taken[int(word_of(colour[:3]))] > 1 else colour[:3]
        stand_ins.append((red, green, blue, colour[3]))
    keyed = _keyed_entries(document, palette) | _keyed_entries(document, stand_ins)  # the key must clear the same
    distinct = tuple(palette[index] if index in keyed else colour for index, colour in enumerate(stand_ins))
    return document.but(sheet=document.sheet.but(palette=distinct))


def animation_palette(document: Document, drawn_from: Document, pictures: Iterable[Words]) -> AnimationPalette | None:
    """`pictures` are of `drawn_from`, and solid or zero. None if their colours do not fit beside the sheet's."""
    palette, shown = document.sheet.palette or (), drawn_from.sheet.palette or ()
    seen = colours_among(distinct_colours(picture) for picture in pictures)
    if len(seen) > PALETTE_SIZE:
        return None
    keyed = _keyed_entries(document, palette)
    # Of equal entries the last to be listed wins, so the first that is not clear comes last.
    order = sorted(range(len(shown)), key=lambda index: (shown[index][3] > 0, index not in keyed, -index))
    known = {int(word_of(shown[index][:3])): index for index in order}
    wanted = (seen[seen >= ALPHA_BITS] & COLOUR_BITS).tolist()
    entries = {colour: known[colour] for colour in wanted if colour in known}
    added, used = [colour for colour in wanted if colour not in known], set(entries.values())
    clear = own_clear_index(document, palette, used)
    unused = (index for index in reversed(range(len(palette))) if index not in used and index != clear)
    spare = [*range(len(palette), PALETTE_SIZE), *unused]
    needs_clear = clear is None and len(wanted) < len(seen)
    if len(added) + needs_clear > len(spare):
        return None
    clear = spare.pop(0) if needs_clear else clear
    entries |= zip(added, spare, strict=False)
    colours = np.zeros(max(len(palette) - 1, clear or 0, *entries.values()) + 1, np.uint32)
    colours[: len(palette)] = [word_of(colour[:3]) for colour in palette]
    colours[spare[: len(added)]] = added
    return AnimationPalette(colours, entries, clear, set(added))


def _keyed_entries(document: Document, palette: Iterable[Rgba]) -> set[int]:
    if not isinstance(rule := document.transparency, Key):
        return set()
    by_colour = rule.matches(as_rgba(np.array([word_of(colour) for colour in palette], np.uint32)), None)
    return {*np.flatnonzero(by_colour).tolist(), *([] if rule.index is None else [rule.index])}
