"""What is stored in a layer so that it shows a colour, or nothing, whatever the palette and transparency rule."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.errors import UserError
from core.base.geometry import bands
from core.imaging.palettes import nearest
from core.imaging.pixels import Bits, Pixels, Rgba, as_rgba, as_words, distinct_colours
from core.model.blit import Convention
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import Key, Mask, off_key

MAX_ENTRIES = 256


class Ink(NamedTuple):
    colour: Rgba
    entry: int | None = None  # tells equal palette entries apart


CLEAR = Ink((0, 0, 0, 0))


def rgba_of(channels: Pixels) -> Rgba:
    red, green, blue, alpha = channels.tolist()
    return red, green, blue, alpha


def with_palette(document: Document, palette: tuple[Rgba, ...]) -> Document:
    return document if palette == document.sheet.palette else document.but(sheet=document.sheet.but(palette=palette))


def entry_counts(sheet: Sheet) -> NDArray[np.int64]:
    """How many pixels, in all layers, use each of the 256 entries."""
    counts = np.zeros(MAX_ENTRIES, np.int64)
    for pixels, times in stored_pixels(sheet):
        counts += np.bincount(pixels.ravel(), minlength=MAX_ENTRIES) * times
    return counts


def stored_pixels(sheet: Sheet) -> Iterator[tuple[Pixels, int]]:
    """All that the layers hold, in and outside their frames: arrays, each with the number of times that it counts."""
    for layer in (sheet.layers[number] for number in sheet.pixel_layers):
        unwritten = sheet.size.w * sheet.size.h
        for band in bands(sheet.rect):
            for rect, pixels in layer.plane.pieces(band):
                unwritten -= rect.w * rect.h
                yield pixels, 1
        if unwritten:
            yield layer.plane.fill[None, None], unwritten
        for art in (overflow.art for overflow in layer.overflows.values()):
            yield art.pixels[art.region.bits][None], 1


def keyed_entries(document: Document) -> Bits:
    """Which of an indexed sheet's 256 entries the key clears."""
    rule = document.transparency
    if not isinstance(rule, Key):
        return np.zeros(MAX_ENTRIES, bool)
    return rule.matches(np.arange(MAX_ENTRIES, dtype=np.uint8), document.sheet.palette_table)


def is_keyed(document: Document, ink: Ink) -> bool:
    """Whether the key would clear what is painted with `ink`."""
    rule = document.transparency
    if not isinstance(rule, Key):
        return False
    document, stored = stored_ink(document, ink)
    return bool(rule.matches(stored[None], document.sheet.palette_table)[0])


def entry_of(colours: Sequence[Rgba], ink: Ink) -> int | None:
    """Where the ink is in a palette: its own entry if that still has its colour, else the first that does."""
    if ink.entry is not None and ink.entry < len(colours) and colours[ink.entry] == ink.colour:
        return ink.entry
    return colours.index(ink.colour) if ink.colour in colours else None


def darkest_ink(document: Document) -> Ink | None:
    """The darkest entry of an indexed sheet that shows in full, if there is one."""
    keyed, palette = keyed_entries(document), document.sheet.palette or ()
    inks = (Ink(colour, entry) for entry, colour in enumerate(palette) if colour[3] == 255 and not keyed[entry])
    return min(inks, key=lambda ink: sum(ink.colour), default=None)


def stored_ink(document: Document, ink: Ink) -> tuple[Document, Pixels]:
    """One pixel of `ink`. A colour that the palette lacks joins it, or becomes its nearest if it is full."""
    palette = document.sheet.palette
    if palette is None:
        return document, np.array(ink.colour, np.uint8)
    if ink.entry is not None and entry_of(palette, ink) == ink.entry:
        return document, np.array(ink.entry, np.uint8)
    if equal := [entry for entry, colour in enumerate(palette) if colour == ink.colour]:
        return document, np.array(min(equal, key=keyed_entries(document).tolist().__getitem__), np.uint8)
    document, entries = stored_colours(document, np.array([ink.colour], np.uint8))
    return document, entries.reshape(())


def stored_colours(document: Document, colours: Pixels) -> tuple[Document, Pixels]:
    """RGBA `colours`, stored so that every one shows: the key's own colour is moved just out of its reach."""
    rule, palette = document.transparency, document.sheet.palette
    if isinstance(rule, Key):
        colours = off_key(colours, rule)
    if palette is None:
        return document, colours
    wanted = as_rgba(distinct_colours(as_words(np.ascontiguousarray(colours))))
    keyed = keyed_entries(document)
    usable = {colour for entry, colour in enumerate(palette) if not keyed[entry]}
    if len(wanted) <= MAX_ENTRIES:
        missing = [colour for colour in map(rgba_of, wanted) if colour not in usable]
        if len(palette) + len(missing) <= MAX_ENTRIES:
            palette = (*palette, *missing)
    document = with_palette(document, palette)
    return document, nearest_stored(document, colours)


def nearest_stored(document: Document, colours: Pixels) -> Pixels:
    """`stored_colours` that adds nothing to a palette: each colour takes the nearest entry that shows."""
    rule, palette = document.transparency, document.sheet.palette
    if palette is None:
        return off_key(colours, rule) if isinstance(rule, Key) else colours
    words, places = np.unique(as_words(np.ascontiguousarray(colours)), return_inverse=True)
    wanted, table = as_rgba(words), np.array(palette, np.uint8)
    candidates = np.flatnonzero((table[:, 3] > 0) & ~keyed_entries(document)[: len(table)]).astype(np.uint8)
    if len(wanted) and not len(candidates):
        raise UserError("the palette has no colour that shows, and no room for these; convert the sheet to RGBA")
    return candidates[nearest(wanted, table[candidates])][places].reshape(colours.shape[:-1])


def erased_pixel(document: Document, layer: int) -> tuple[Document, Pixels]:
    """One erased pixel of this layer: the key on a keyed sheet, else one with no alpha."""
    sheet, rule = document.sheet, document.transparency
    colour = (0, 0, 0)
    if isinstance(rule, Key) and rule.ranges:
        (r0, g0, b0), (r1, g1, b1) = rule.ranges[0]
        colour = (r0 + r1) // 2, (g0 + g1) // 2, (b0 + b1) // 2
    elif isinstance(rule, Mask) and document.stage.blit.convention is Convention.OR_AND:
        colour = (255, 255, 255)
    # A key that clears only the outside would leave a hole in the middle of a figure showing.
    key = rule if isinstance(rule, Key) and not rule.outside_only else None
    if sheet.palette is None:
        opaque = key is not None and bool(key.ranges) and layer == sheet.pixel_layers[0]
        return document, np.array((*colour, 255 if opaque else 0), np.uint8)
    if key is not None and len(keyed := np.flatnonzero(keyed_entries(document)[: len(sheet.palette)])):
        return document, np.array(keyed[0] if key.index is None else key.index, np.uint8)
    if isinstance(rule, Mask) and len(sheet.pixel_layers) == 1 and (*colour, 255) in sheet.palette:
        return document, np.array(sheet.palette.index((*colour, 255)), np.uint8)
    return clear_entry(document)


def clear_entry(document: Document) -> tuple[Document, Pixels]:
    """A palette entry with no alpha: one that is there, else a new one, else the last that no pixel uses."""
    palette = document.sheet.palette or ()
    for entry, colour in enumerate(palette):
        if colour[3] == 0:
            return document, np.array(entry, np.uint8)
    entry = len(palette)
    if entry == MAX_ENTRIES:
        if not len(unused := np.flatnonzero(entry_counts(document.sheet) == 0)):
            raise UserError("all 256 palette entries are in use and none is clear; set a key, or convert to RGBA")
        entry = int(unused[-1])
    return with_palette(document, (*palette[:entry], CLEAR.colour, *palette[entry + 1 :])), np.array(entry, np.uint8)
