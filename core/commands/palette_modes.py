"""Commands that convert a sheet between RGBA and indexed colour."""

from collections.abc import Sequence

import numpy as np

from core.base.errors import UserError
from core.commands.cleanup import key_to_alpha
from core.commands.inks import CLEAR, MAX_ENTRIES, entry_counts, erased_pixel, keyed_entries, rgba_of
from core.commands.mask import remove_mask
from core.commands.palette import colours_in_use, in_shade_order
from core.commands.pixels import with_only_layer
from core.commands.variants import follow_colours
from core.compositor.cutout import cut_out
from core.imaging.palettes import nearest
from core.imaging.pixels import Pixels, Rgba, Words, as_rgba, as_words
from core.imaging.quantising import Histogram, reduced_palette
from core.model.document import Document
from core.model.transparency import Key

_SAMPLE_SIDE = 1024


def to_rgba(document: Document) -> Document:
    """The sheet looks the same. A key by index becomes a key by colour or, if the art shares that colour, alpha.

    The palette is kept as swatches.
    """
    table, rule = document.sheet.palette_table, document.transparency
    if table is None:
        return document
    if isinstance(rule, Key) and rule.index is not None:
        by_colour = Key((*rule.ranges, *Key.of(rgba_of(table[rule.index])[:3]).ranges), None, rule.outside_only)
        shown = (entry_counts(document.sheet) > 0) & ~keyed_entries(document)
        document = (
            key_to_alpha(document)
            if by_colour.matches(table, None)[shown].any()
            else document.but(transparency=by_colour)
        )
    sheet, keyed = document.sheet, keyed_entries(document)
    kept = (colour for entry, colour in enumerate(sheet.palette or ()) if colour[3] and not keyed[entry])
    coloured = sheet.but(layers=tuple(layer.mapped(sheet.colours_of) for layer in sheet.layers), palette=None)
    return document.but(sheet=coloured, swatches=tuple(dict.fromkeys([*kept, *document.swatches])))


def to_indexed(document: Document, most: int = MAX_ENTRIES, colours: Sequence[Rgba] | None = None) -> Document:
    """Each pixel takes the nearest of `colours`; by default of the art's own, reduced to `most` entries if need be.

    Clear pixels share one entry, which is the key's on a keyed sheet. It comes first, if it has to be added.
    """
    document = to_rgba(document).but(swatches=document.swatches)
    rule = document.transparency
    if isinstance(rule, Key) and rule.outside_only:  # one entry cannot be both the ground and the art
        document = key_to_alpha(document)
    source = remove_mask(document)  # the art under a mask is kept
    keyed = isinstance(source.transparency, Key)
    clear = rgba_of(erased_pixel(source, source.sheet.pixel_layers[0])[1]) if keyed else CLEAR.colour
    used = colours_in_use(source)
    if colours is None:
        colours = in_shade_order(used if len(used) < most else _reduced(source, most - 1))
    palette, clear_entry = _with_room_for(clear, tuple(colours), as_rgba(used), keyed)
    shown = np.array([entry for entry, colour in enumerate(palette) if colour[3] and entry != clear_entry], np.uint8)
    if len(used) and not len(shown):
        raise UserError("this palette has no colour that shows")
    entries = shown[nearest(as_rgba(used), np.array(palette, np.uint8)[shown])]

    def indexed(colours: Pixels) -> Pixels:
        pixels, ink = np.full(colours.shape[:2], clear_entry), colours[..., 3] > 0
        if isinstance(source.transparency, Key):
            ink &= ~source.transparency.matches(colours, None)
        if len(used):  # the fill of a plane that is written all over may be of a colour that is not in use
            pixels[ink] = entries[np.searchsorted(used, as_words(colours)[ink]).clip(max=len(used) - 1)]
        return pixels

    layers = tuple(layer.mapped(indexed) for layer in source.sheet.layers)
    rule = Key(index=int(clear_entry)) if keyed else document.transparency
    if document.variants:
        moves = zip(as_rgba(used), entries.tolist(), strict=True)
        document = follow_colours(document, {rgba_of(colour)[:3]: palette[entry][:3] for colour, entry in moves})
    return document.but(sheet=document.sheet.but(layers=layers, palette=palette), transparency=rule)


def _with_room_for(
    clear: Rgba, colours: tuple[Rgba, ...], used: Pixels, keyed: bool
) -> tuple[tuple[Rgba, ...], np.uint8]:
    """A palette and its entry for clear pixels. A full one gives up the first entry that the art has no need of."""
    if len(colours) > MAX_ENTRIES:
        raise UserError(f"a palette holds {MAX_ENTRIES} entries, not {len(colours):,}")
    if clear in colours:
        return colours, np.uint8(colours.index(clear))
    if len(colours) < MAX_ENTRIES:
        return (clear, *colours), np.uint8(0)
    spare = np.setdiff1d(np.arange(MAX_ENTRIES), nearest(used, np.array(colours, np.uint8)))
    if not len(spare):
        raise UserError(f"the art needs all {MAX_ENTRIES} entries, so none is left for clear pixels")
    entry = int(spare[0])
    red, green, blue, alpha = colours[entry]
    return (*colours[:entry], (red, green, blue, alpha if keyed else 0), *colours[entry + 1 :]), np.uint8(entry)


def _reduced(document: Document, count: int) -> Words:
    """At most `count` colours that stand for the art's, weighted by how much of it they cover."""
    step = max(1, int((document.sheet.size.w * document.sheet.size.h) ** 0.5 / _SAMPLE_SIDE)) | 1
    cutouts = (cut_out(with_only_layer(document, layer), step=step) for layer in document.sheet.pixel_layers)
    sample = np.concatenate([*(cutout.stored[cutout.ink] for cutout in cutouts), as_rgba(colours_in_use(document))])
    return reduced_palette(Histogram.of([as_words(sample)]), count)
