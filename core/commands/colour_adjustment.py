"""Commands that change hue, saturation, brightness and contrast, or put a ramp into the palette.

Nothing that shows is ever given the key's colour, and what the key clears is never changed.
"""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from core.commands.cel_links import linked_frames
from core.commands.inks import keyed_entries, rgba_of, stored_colours
from core.commands.palette import add_colours, palette_or_swatches, set_palette
from core.commands.pixels import check_unlocked, cut_layer, ink_area, plane_of, store, unlocked_layers, with_layer
from core.commands.scope import EVERYWHERE, Scope
from core.commands.values import set_document
from core.commands.variants import follow_colours
from core.imaging.colour_adjustment import Adjustment, adjusted
from core.imaging.palettes import nearest
from core.imaging.pixels import Pixels, Rgba, as_rgba, as_words, distinct_colours, one_per_pixel
from core.imaging.region import RegionPixels
from core.model.document import Document
from core.model.layer import Overflow
from core.model.transparency import Key, off_key

_Recolour = Callable[[Pixels], Pixels]  # from a row of stored pixels to what they become


def adjust_pixels(
    document: Document, by: Adjustment, layers: Sequence[int], scope: Scope = EVERYWHERE, keep_palette: bool = False
) -> Document:
    """In these layers and their members, if not locked.

    An indexed sheet's palette gains the new colours if they fit. Else, or with `keep_palette`, each takes the nearest.
    """
    members, unlocked = document.sheet.with_members(layers), unlocked_layers(document)
    if not (chosen := [layer for layer in members if layer in unlocked]):
        for layer in members:
            check_unlocked(document, layer)
    if document.sheet.palette is None:
        return _recoloured(document, chosen, scope, lambda pixels: _adjusted_pixels(document, pixels, by))
    used = np.zeros(256, bool)

    def note_used(entries: Pixels) -> Pixels:
        used[entries] = True
        return entries

    _recoloured(document, chosen, scope, note_used)
    ready, moves = _adjusted_entries(document, np.flatnonzero(used).astype(np.uint8), by, keep_palette)
    return _recoloured(ready, chosen, scope, lambda entries: moves[entries])


def adjust_palette(
    document: Document, by: Adjustment, colours: Collection[Rgba] = (), entries: Collection[int] = ()
) -> Document:
    """These palette entries, or else these colours, or else all. On an RGBA sheet, the pixels that have them follow."""
    listed = palette_or_swatches(document)
    places = entries or [place for place, colour in enumerate(listed) if not colours or colour in colours]
    new = _adjusted_pixels(document, np.array([listed[place] for place in places], np.uint8).reshape(-1, 4), by)
    result = _with_colours(document, dict(zip(places, map(rgba_of, new), strict=True)))
    if document.sheet.palette is not None:
        return result
    old = as_words(np.array([*colours, *(listed[place] for place in places)], np.uint8).reshape(-1, 4))
    moves = zip(as_rgba(old), _adjusted_pixels(document, as_rgba(old), by), strict=True)
    result = follow_colours(result, {rgba_of(was)[:3]: rgba_of(now)[:3] for was, now in moves})

    def recolour(pixels: Pixels) -> Pixels:
        chosen, pixels = np.isin(as_words(pixels), old), pixels.copy()
        pixels[chosen] = _adjusted_pixels(document, pixels[chosen], by)
        return pixels

    return _recoloured(result, unlocked_layers(document), EVERYWHERE, recolour)


def put_ramp(document: Document, colours: Sequence[Rgba], places: Sequence[int] = ()) -> Document:
    """At these places of the palette or the swatches, or else after the last."""
    shown = [rgba_of(colour) for colour in _off_key(document, np.array(colours, np.uint8))]
    if places:
        return _with_colours(document, dict(zip(places, shown, strict=True)))
    if document.sheet.palette is None:  # a swatch that is in the ramp moves into it, so that the ramp is whole
        document = set_document(document, swatches=tuple(each for each in document.swatches if each not in shown))
    return add_colours(document, shown)


def _with_colours(document: Document, new: dict[int, Rgba]) -> Document:
    """Keyed and clear entries stay as they are."""
    indexed = document.sheet.palette is not None
    keyed = np.flatnonzero(keyed_entries(document)).tolist() if indexed else []
    colours = tuple(
        old if not old[3] or place in keyed else new.get(place, old)
        for place, old in enumerate(palette_or_swatches(document))
    )
    return set_palette(document, colours) if indexed else set_document(document, swatches=colours)


def _off_key(document: Document, colours: Pixels) -> Pixels:
    return off_key(colours, document.transparency) if isinstance(document.transparency, Key) else colours


def _adjusted_pixels(document: Document, pixels: Pixels, by: Adjustment) -> Pixels:
    """Rows of RGBA. Each distinct colour is worked out once."""
    words = distinct_colours(as_words(pixels))
    new = adjusted(as_rgba(words), by)
    new_words = np.where(as_words(new) == words, words, as_words(_off_key(document, new)))
    return as_rgba(new_words[np.searchsorted(words, as_words(pixels))])


def _adjusted_entries(document: Document, used: Pixels, by: Adjustment, keep_palette: bool) -> tuple[Document, Pixels]:
    """The document with the colours that the `used` entries need, and the entry that each of the 256 becomes."""
    moves, table = np.arange(256, dtype=np.uint8), document.sheet.colours_of(np.arange(256, dtype=np.uint8))
    new = _adjusted_pixels(document, table[used], by)
    changed = as_words(new) != as_words(table[used])
    if not changed.any():
        return document, moves
    if keep_palette:
        choices = np.flatnonzero(((table[:, 3] > 0) & ~keyed_entries(document))[: len(palette_or_swatches(document))])
        entries = choices[nearest(new[changed], table[choices])].astype(np.uint8) if len(choices) else used[changed]
    else:
        document, entries = stored_colours(document, new[changed])
    moves[used[changed]] = entries
    return document, moves


def _recoloured(document: Document, layers: Sequence[int], scope: Scope, recolour: _Recolour) -> Document:
    """With all that shows in the scope recoloured; and with no pixel selection, the cels' overflow too."""
    result = document
    for layer in layers:
        for region in scope.regions(document):
            if not (region := region.clipped(ink_area(document, layer, region.rect))).empty:
                ink, stored = cut_layer(document, layer, region.rect).ink, plane_of(document, layer).read(region.rect)
                art = RegionPixels(region.where(ink), stored)
                if changed := _changed(art, recolour):
                    result = store(result, layer, changed.region, changed.pixels)
        own, cels = result.sheet.layers[layer], {}
        for id, overflow in own.overflows.items() if scope.selection is None else ():
            in_scope = scope.frames is None or any(each in scope.frames for each in linked_frames(document, layer, id))
            if in_scope and (changed := _changed(overflow.art, recolour)):
                cels[id] = own.cel(id).but(overflow=Overflow.of(changed))
        result = with_layer(result, layer, own.with_cels(cels)) if cels else result
    return result


def _changed(art: RegionPixels, recolour: _Recolour) -> RegionPixels | None:
    """The art recoloured, or None if that makes no difference."""
    old = one_per_pixel(art.pixels)[art.region.bits]
    stored = as_rgba(old) if art.pixels.ndim == 3 else old
    if np.array_equal(new := recolour(stored), stored):
        return None
    pixels = art.pixels.copy()
    one_per_pixel(pixels)[art.region.bits] = as_words(new) if art.pixels.ndim == 3 else new
    return RegionPixels(art.region, pixels)
