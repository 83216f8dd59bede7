"""Gives the document and its source one palette and colour mode, so that cels can pass from one to the other."""

from itertools import zip_longest

import numpy as np

from core.commands.inks import MAX_ENTRIES, keyed_entries, rgba_of, with_palette
from core.commands.palette_modes import to_rgba
from core.imaging.pixels import Pixels, Rgba, as_rgba, as_words, distinct_colours
from core.model.document import Document
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.transparency import Key, Transparency
from core.sources.pixel_placement import CannotPlace

Palette = tuple[Rgba, ...]


def indices_agree(base: Palette | None, ours: Palette | None, theirs: Palette | None) -> bool:
    """Whether all are indexed, and entries were only recoloured or added: none was moved."""
    if base is None or ours is None or theirs is None:
        return False
    for side in (ours, theirs):
        changed = [(old, new) for old, new in zip_longest(base, side) if old != new]
        if {old for old, _ in changed if old} & {new for _, new in changed}:
            return False
    return True


def in_their_colours(document: Document, theirs: Sheet) -> Document:
    """The document in the source's palette and mode, with no pixels: for when every cel is about to be replaced."""
    old, blank = document.sheet, Plane.filled(document.sheet.size, theirs.layers[0].plane.fill)
    layers = (layer.with_cels({id: cel.but(overflow=None) for id, cel in layer.cels.items()}) for layer in old.layers)
    sheet = old.but(layers=tuple(layer.but(plane=blank) for layer in layers), palette=theirs.palette)
    return document.but(sheet=sheet, transparency=_transparency_for(document.transparency, old, theirs))


def in_common_colours(document: Document, theirs: Sheet, base: Palette | None) -> tuple[Document, Sheet]:
    """Both, stored alike and with every colour exact. New colours join a palette; without room, both become RGBA."""
    ours, given = document.sheet.palette, theirs.palette
    if ours == given:
        return document, theirs
    if ours is None:
        return document, _as_rgba(theirs)
    if base and given and indices_agree(base, ours, given):
        entries = list(zip_longest(base, ours, given))
        merged = tuple(colour for was, own, new in entries if (colour := (new or own) if own == was else (own or new)))
        document = with_palette(document, merged)
        clashes = [n for n, (was, _, new) in enumerate(entries) if new and new not in (was, merged[n])]
        if not clashes:
            return document, theirs.but(palette=merged)
        theirs = theirs.but(palette=tuple(given[n] if n in clashes else merged[n] for n in range(len(given))))
    elif given and ours == base and sorted(ours) == sorted(given):  # only put in another order there
        places = {colour: [n for n, each in enumerate(given) if each == colour] for colour in given}
        table = np.arange(MAX_ENTRIES, dtype=np.uint8)
        table[: len(ours)] = [places[colour].pop(0) for colour in ours]
        rule, layers = document.transparency, tuple(layer.mapped(table.take) for layer in document.sheet.layers)
        if isinstance(rule, Key) and rule.index is not None:
            rule = rule.but(index=int(table[rule.index]))
        return document.but(sheet=document.sheet.but(layers=layers, palette=given), transparency=rule), theirs
    return _in_our_palette(document, theirs)


def _in_our_palette(document: Document, theirs: Sheet) -> tuple[Document, Sheet]:
    ours = document.sheet.palette or ()

    def words(stored: Pixels) -> np.ndarray:
        rgba = theirs.colours_of(stored)
        return np.where(rgba[..., 3] == 0, np.uint32(0), as_words(rgba))

    planes = [
        plane for layer in theirs.layers for plane in (layer.plane, *(o.pixels for o in layer.overflows.values()))
    ]
    pieces = [pixels for plane in planes for _, pixels in plane.pieces(plane.rect)]
    pieces += [layer.plane.fill[None, None] for layer in theirs.layers if layer.plane.is_sparse]
    used = distinct_colours(np.concatenate([distinct_colours(words(pixels)) for pixels in pieces]))
    keyed = keyed_entries(document)
    last_wins = sorted(range(len(ours)), key=lambda entry: (keyed[entry], -entry))
    entries = {ours[entry] if ours[entry][3] else (0, 0, 0, 0): entry for entry in last_wins}
    colours = list(map(rgba_of, as_rgba(used[: MAX_ENTRIES + 1])))
    missing = [colour for colour in colours if colour not in entries]
    if len(ours) + len(missing) > MAX_ENTRIES:
        rgba = to_rgba(document)
        if isinstance(document.transparency, Key) and not isinstance(rgba.transparency, Key):
            raise CannotPlace("the palette has no room for its colours, and the key needs the palette")
        return rgba, _as_rgba(theirs)
    entries |= {colour: entry for entry, colour in enumerate(missing, len(ours))}
    table, palette = np.array([entries[colour] for colour in colours], np.uint8), (*ours, *missing)

    def stored(pixels: Pixels) -> Pixels:
        found = table.take(np.searchsorted(used, words(pixels)), mode="clip")
        if theirs.palette is None:
            return found
        same = np.array([own == new for own, new in zip_longest(palette, theirs.palette)] + [False] * MAX_ENTRIES)
        return np.where(same[pixels], pixels, found)  # of equal entries, each keeps its own

    layers = tuple(layer.mapped(stored) for layer in theirs.layers)
    return with_palette(document, palette) if missing else document, theirs.but(layers=layers, palette=palette)


def _as_rgba(sheet: Sheet) -> Sheet:
    if sheet.palette is None:
        return sheet
    return sheet.but(layers=tuple(layer.mapped(sheet.colours_of) for layer in sheet.layers), palette=None)


def _transparency_for(rule: Transparency, old: Sheet, new: Sheet) -> Transparency:
    if isinstance(rule, Key) and rule.index is not None and old.palette and rule.index < len(old.palette):
        colour, colours = old.palette[rule.index][:3], [entry[:3] for entry in new.palette or ()]
        recoloured = rule.index < len(colours) and (colours[rule.index] == colour or colour not in colours)
        if not recoloured:  # the other program sorted the palette, or dropped it
            return rule.but(ranges=(*rule.ranges, *Key.of(colour).ranges), index=None)
    return rule
