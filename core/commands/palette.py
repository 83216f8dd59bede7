"""Commands on a sheet's colours: its palette if it is indexed, its pixels if it is RGBA."""

import colorsys
from collections.abc import Sequence

import numpy as np

from core.base.errors import UserError
from core.commands.inks import (
    MAX_ENTRIES,
    Ink,
    entry_counts,
    entry_of,
    keyed_entries,
    rgba_of,
    stored_ink,
    with_palette,
)
from core.commands.pixels import (
    cut_layer,
    erase_unchecked,
    ink_area,
    paint,
    plane_of,
    store,
    unlocked_layers,
)
from core.commands.scope import EVERYWHERE, Scope
from core.commands.values import set_document
from core.commands.variants import follow_colours
from core.compositor.cutout import cut_out
from core.compositor.render_plan import shown_layers
from core.imaging.pixels import Pixels, Rgba, Words, as_rgba, as_words, distinct_colours, word_of
from core.model.document import Document
from core.model.transparency import Key, OwnAlpha, off_key

_FEW_PIXELS = 2**14  # up to here, numpy looks indices up faster than Pillow can be called


def shade_order(colour: Rgba) -> tuple[int, float, Rgba]:
    """Greys first, then by hue, each from dark to light."""
    hue, _, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour[:3]))
    family = 0 if saturation < 0.12 else 1 + round(hue * 8) % 8
    return family if colour[3] else -1, 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2], colour


def palette_or_swatches(document: Document) -> tuple[Rgba, ...]:
    """An indexed sheet's palette, or an RGBA sheet's swatches."""
    return document.sheet.palette or document.swatches


def colours_in_use(document: Document, scope: Scope = EVERYWHERE) -> Words:
    """The distinct colours that show in any layer, as sorted words. With the whole sheet, overflow counts too."""
    sheet, found = document.sheet, []
    for layer in sheet.pixel_layers:
        for region in scope.regions(document):
            if not (area := ink_area(document, layer, region.rect)).empty:
                cutout = cut_layer(document, layer, area)
                found.append(distinct_colours(as_words(cutout.stored)[cutout.ink]))
        if scope.frames is None and scope.selection is None:
            arts = (overflow.art for overflow in sheet.layers[layer].overflows.values())
            found += [as_words(sheet.colours_of(art.pixels))[art.region.bits] for art in arts]
    return distinct_colours(np.concatenate([np.zeros(0, np.uint32), *found]))


def in_shade_order(words: Words) -> list[Rgba]:
    return sorted(map(rgba_of, as_rgba(words)), key=shade_order)


def recolour(document: Document, old: Ink, new: Rgba, scope: Scope = EVERYWHERE) -> Document:
    """Change a colour wherever it is used. What showed still shows, and what the key cleared stays clear."""
    palette = document.sheet.palette
    if palette is None or old.entry is None:
        swatches = tuple(new if colour == old.colour else colour for colour in document.swatches)
        recoloured = follow_colours(replace_colour(document, old, Ink(new), scope), {old.colour[:3]: new[:3]})
        return set_document(recoloured, swatches=swatches)
    return set_palette(document, (*palette[: old.entry], new, *palette[old.entry + 1 :]))


def replace_colour(document: Document, old: Ink, new: Ink, scope: Scope = EVERYWHERE) -> Document:
    """Repaint the pixels of one colour, in every layer that is not locked."""
    rule = document.transparency
    if document.sheet.palette is None and isinstance(rule, Key) and new.colour != old.colour:
        new = Ink(rgba_of(off_key(np.array([new.colour], np.uint8), rule)[0]))
    if not old.colour[3]:
        return _paint_what_is_clear(document, new, scope) if new.colour[3] else document
    ready, value = stored_ink(document, new) if new.colour[3] else (document, None)
    result = ready
    # An ink's entry may date from before the palette was reordered, or from another sheet.
    exact = old.entry is not None and entry_of(document.sheet.palette or (), old) == old.entry
    for layer in unlocked_layers(document):
        plane = plane_of(document, layer)
        sparse = plane.is_sparse and word_of(old.colour) != as_words(document.sheet.colours_of(plane.fill[None]))[0]
        for region in scope.regions(document):
            region = region.clipped(plane.bounds(region.rect)) if sparse else region
            stored = plane.read(region.rect)
            if exact:
                matches = stored == old.entry
            else:
                matches = as_words(document.sheet.colours_of(stored)) == word_of(old.colour)
            found = region.where(matches)
            result = erase_unchecked(result, layer, [found]) if value is None else store(result, layer, found, value)
    return document if result is ready else result


def _paint_what_is_clear(document: Document, ink: Ink, scope: Scope) -> Document:
    """Clear is where nothing shows, whatever is stored there. The paint goes under the art, so in one layer only."""
    unlocked = unlocked_layers(document)
    lowest = next((number for number in shown_layers(document.sheet) if number in unlocked), unlocked[0])
    clear = (region.where(~cut_out(document, region.rect).ink) for region in scope.regions(document))
    return paint(document, lowest, clear, ink)


def set_palette(document: Document, colours: Sequence[Rgba]) -> Document:
    """Give the entries new colours, in order: a palette swap. The same entries stay keyed, and no others."""
    palette, rule = _palette(document), document.transparency
    swapped = with_palette(document, (*colours[:MAX_ENTRIES], *palette[len(colours) :]))
    swapped = follow_colours(swapped, {a[:3]: b[:3] for a, b in zip(palette, colours, strict=False) if a != b})
    keyed = keyed_entries(document)[: len(palette)]
    if not isinstance(rule, Key) or np.array_equal(keyed, keyed_entries(swapped)[: len(palette)]):
        return swapped
    if not keyed.any():
        return swapped.but(transparency=OwnAlpha())
    # A key by colour would now clear other entries, so it becomes a key by index.
    first = int(keyed.argmax()) if rule.index is None else rule.index
    if keyed.sum() > 1:
        moves = np.arange(MAX_ENTRIES, dtype=np.uint8)
        moves[np.flatnonzero(keyed)] = first
        swapped = _remapped(swapped, moves, _palette(swapped))
    return swapped.but(transparency=Key(index=first, outside_only=rule.outside_only))


def swap_palette(document: Document, colours: Sequence[Rgba]) -> Document:
    """`set_palette` for colours from a file, which seldom has alpha: a clear entry stays clear."""
    alphas = [colour[3] for colour in _palette(document)] + [255] * len(colours)
    return set_palette(
        document, [(r, g, b, min(a, alpha)) for (r, g, b, a), alpha in zip(colours, alphas, strict=False)]
    )


def add_colours(document: Document, colours: Sequence[Rgba]) -> Document:
    """At the end of the palette, or of an RGBA sheet's swatches."""
    palette = document.sheet.palette
    if palette is None:
        return set_document(document, swatches=tuple(dict.fromkeys([*document.swatches, *colours])))
    if len(palette) + len(colours) > MAX_ENTRIES:
        raise UserError(f"a palette holds {MAX_ENTRIES} colours, and this one has {len(palette)}; remove unused ones")
    return with_palette(document, (*palette, *colours))


def reorder_palette(document: Document, order: Sequence[int]) -> Document:
    """Keep these entries, in this order. Pixels are renumbered, so the picture is the same."""
    palette, rule = _palette(document), document.transparency
    if list(order) == list(range(len(palette))):
        return document
    moves = np.zeros(MAX_ENTRIES, np.uint8)
    moves[list(order)] = np.arange(len(order))
    reordered = _remapped(document, moves, tuple(palette[entry] for entry in order))
    if isinstance(rule, Key) and rule.index is not None:
        return reordered.but(transparency=rule.but(index=int(moves[rule.index]) if rule.index in order else None))
    return reordered


def move_colour(document: Document, place: int, to: int) -> Document:
    order = list(range(len(palette_or_swatches(document))))
    order.insert(to, order.pop(place))
    return _reordered(document, order)


def sort_colours(document: Document) -> Document:
    """Clear and keyed entries come first, as most games expect."""
    colours = palette_or_swatches(document)
    keyed = [] if document.sheet.palette is None else np.flatnonzero(keyed_entries(document)).tolist()
    return _reordered(document, sorted(range(len(colours)), key=lambda n: (n not in keyed, shade_order(colours[n]))))


def remove_colour(document: Document, place: int) -> Document:
    if document.sheet.palette is not None and (pixels := int(entry_counts(document.sheet)[place])):
        raise UserError(f"{pixels:,} pixels use this entry; replace its colour with another first")
    return _reordered(document, [other for other in range(len(palette_or_swatches(document))) if other != place])


def remove_unused_entries(document: Document) -> Document:
    palette = _palette(document)
    needed = (entry_counts(document.sheet) > 0) | keyed_entries(document)
    return reorder_palette(document, [entry for entry in range(len(palette)) if needed[entry]])


def _reordered(document: Document, order: Sequence[int]) -> Document:
    if document.sheet.palette is not None:
        return reorder_palette(document, order)
    return set_document(document, swatches=tuple(document.swatches[place] for place in order))


def _palette(document: Document) -> tuple[Rgba, ...]:
    if document.sheet.palette is None:
        raise UserError("this sheet is RGBA and has no palette of its own; convert it to indexed first")
    return document.sheet.palette


def _remapped(document: Document, moves: Pixels, palette: tuple[Rgba, ...]) -> Document:
    from PIL import Image

    def renumbered(pixels: Pixels) -> Pixels:
        return np.asarray(Image.fromarray(pixels).point(moves.tolist())) if pixels.size > _FEW_PIXELS else moves[pixels]

    layers = tuple(layer.mapped(renumbered) for layer in document.sheet.layers)
    return document.but(sheet=document.sheet.but(layers=layers, palette=palette))
