"""Commands that clean up a sheet's transparency and edges."""

from collections.abc import Collection
from functools import partial

import numpy as np

from core.analysis.keying.fringe import DEFAULT_TOLERANCE, REACH, find_fringe
from core.base.errors import UserError
from core.base.geometry import Rect
from core.commands.frame_rect import loosen_frames
from core.commands.inks import (
    Ink,
    clear_entry,
    entry_counts,
    keyed_entries,
    rgba_of,
    stored_ink,
    stored_pixels,
    with_palette,
)
from core.commands.pixels import (
    check_paintable,
    ink_area,
    ink_areas,
    map_plane,
    place_pixels,
    plane_of,
    store,
    unlocked_layers,
    with_all_layers,
    with_layer,
    with_layers,
    with_only_layer,
    with_plane,
)
from core.commands.scope import EVERYWHERE, Scope
from core.compositor.cutout import SOLID_ALPHA, cut_out, is_blank_where_unwritten
from core.compositor.render_plan import showing_only, shown_layers
from core.imaging.key_colours import unused_key_colour
from core.imaging.morphology import edge_ring, grown
from core.imaging.pixels import (
    ALPHA_BITS,
    COLOUR_BITS,
    Bits,
    Pixels,
    Rgb,
    as_rgba,
    as_words,
    hex_colour,
    ink_bounds,
    word_of,
)
from core.model.document import Document
from core.model.transparency import Key, OwnAlpha


def key_to_alpha(document: Document) -> Document:
    """What the key or the mask clears loses its alpha, and the rule goes. The sheet looks the same."""
    rule, palette = document.transparency, document.sheet.palette
    if isinstance(rule, OwnAlpha):
        return document
    result = document.but(transparency=OwnAlpha())
    if palette is not None and isinstance(rule, Key) and not rule.outside_only:
        keyed = keyed_entries(document)
        return with_palette(result, tuple((r, g, b, 0 if keyed[n] else a) for n, (r, g, b, a) in enumerate(palette)))
    entry = None
    if palette is not None:
        result, entry = clear_entry(result)
    for layer in document.sheet.pixel_layers:

        def cleared(band: Rect, single: Document = with_only_layer(document, layer)) -> Pixels:  # noqa: B008
            cutout = cut_out(single, band)
            return cutout.keyed if entry is None else np.where(cutout.cleared, entry, plane_of(single, 0).read(band))

        if is_blank_where_unwritten(result, plane := plane_of(document, layer)):
            for area in ink_areas(result, layer):
                plane = plane.written(area.origin, cleared(area))
        else:
            plane = map_plane(plane, cleared)
        result = with_plane(result, layer, plane)
    return result


def alpha_to_key(document: Document, colour: Rgb | None = None, threshold: int = SOLID_ALPHA) -> Document:
    """Pixels under `threshold` become a key colour that the art does not use, and the others become opaque."""
    document = key_to_alpha(document)
    used = _colours_used(document, threshold)
    if colour is None:
        colour = unused_key_colour(used)
    elif used[word_of(colour)]:
        raise UserError(f"the art uses {hex_colour(colour)}, so as a key it would make holes; choose another colour")
    key, palette = word_of(colour), document.sheet.palette

    def hardened(pixels: Pixels, clear: np.uint32) -> Pixels:
        return as_rgba(np.where(pixels[..., 3] >= threshold, as_words(pixels) | ALPHA_BITS, clear))

    result = document.but(transparency=Key.of(colour))
    if palette is not None:
        return with_palette(result, tuple(map(rgba_of, hardened(np.array(palette, np.uint8), key | ALPHA_BITS))))
    for number in document.sheet.pixel_layers:
        clear = key | ALPHA_BITS if number == document.sheet.pixel_layers[0] else key
        result = with_layer(result, number, document.sheet.layers[number].mapped(partial(hardened, clear=clear)))
    return result


def free_key_colour(document: Document) -> Rgb:
    """A colour that nothing that shows, however faintly, has."""
    return unused_key_colour(_colours_used(key_to_alpha(document), 1))


def _colours_used(document: Document, threshold: int) -> Bits:
    sheet = document.sheet
    used = np.zeros(2**24, bool)
    if sheet.palette_table is not None:
        parts = iter([sheet.palette_table[entry_counts(sheet) > 0]])
    else:
        parts = (pixels for pixels, _ in stored_pixels(sheet))
    for pixels in parts:
        used[as_words(pixels)[pixels[..., 3] >= threshold] & COLOUR_BITS] = True
    return used


def remove_fringe(document: Document, tolerance: int = DEFAULT_TOLERANCE, scope: Scope = EVERYWHERE) -> Document:
    """Edge pixels that are mostly key become key; those that are mostly art take the art's colour."""
    if not isinstance(document.transparency, Key):
        raise UserError("this sheet has no key colour, so there is no key-coloured fringe to remove")
    for layer in unlocked_layers(document):
        single, plane = with_only_layer(document, layer), plane_of(document, layer)
        for _, region in scope.pieces(document, REACH):
            seen = region.rect.grown(REACH).intersection(plane.rect)  # a tight frame's key lies just outside it
            if ink_area(single, 0, seen).empty:
                continue
            fringe = find_fringe(cut_out(single, seen), tolerance)
            if len(fringe.at[0]):
                pixels = plane.read(seen).copy()
                pixels[fringe.at] = pixels[fringe.replacement]
                document = store(document, layer, region, pixels[region.rect.within(seen).slices])
    return document


def bleed_edges(document: Document, distance: int = 2, scope: Scope = EVERYWHERE) -> Document:
    """Clear pixels near the art take its colour, so that a game that filters its textures shows no halo."""
    from scipy import ndimage

    if document.sheet.palette is not None:
        raise UserError("an indexed sheet cannot hold colour under its clear pixels; convert it to RGBA first")
    if isinstance(document.transparency, Key):
        document = key_to_alpha(document)
    # The bottom layer's hidden colour is the one that a flattened sheet keeps.
    source, bottom = with_all_layers(document), document.sheet.pixel_layers[0]
    for seen, region in scope.pieces(document, distance):
        cutout = cut_out(source, seen)
        ink = cutout.ink
        if ink.any() and not ink.all():
            near = grown(ink, distance) & ~ink
            rows, columns = ndimage.distance_transform_edt(~ink, return_distances=False, return_indices=True)
            words = as_words(plane_of(source, 0).read(seen)).copy()
            words[near] = words[near] & ALPHA_BITS | as_words(cutout.stored)[rows[near], columns[near]] & COLOUR_BITS
            part = region.rect.within(seen).slices
            document = store(document, bottom, region.where(near[part]), as_rgba(words)[part])
    return document


def outline(
    document: Document,
    layer: int,
    ink: Ink,
    width: int = 1,
    corners: bool = False,
    scope: Scope = EVERYWHERE,
    around: Collection[int] = (),
) -> Document:
    """Draws on `layer`, round the art of the layers `around` together, by default its own.

    For a group it draws on the lowest member that can be painted. A frame that is cut tight grows, if it has room.
    """
    sheet, chosen = document.sheet, around or [layer]
    members = (n for n in sheet.subtree(layer) if n in shown_layers(sheet) and not sheet.locked_by(n))
    layer = next(members, layer) if sheet.layers[layer].group else layer
    check_paintable(document, layer)
    if ink.colour[3] == 0:
        raise UserError("an outline needs a colour that shows; choose one first")
    source = document if scope.selection else _loosened(document, chosen, width, scope)
    ready, value = stored_ink(source, ink)
    result, art = ready, _art_of(source, chosen)
    for seen, region in scope.pieces(source, width):
        ring = edge_ring(cut_out(art, seen).ink, width, inside=False, corners=corners)
        result = place_pixels(result, layer, region.where(ring[region.rect.within(seen).slices]), value)
    return document if result is ready else result


def _art_of(document: Document, chosen: Collection[int]) -> Document:
    """Only these layers, without live effects: those would go round the new outline in turn."""
    return with_layers(document, (layer.but(effects=None) for layer in showing_only(document.sheet, chosen).layers))


def _loosened(document: Document, chosen: Collection[int], by: int, scope: Scope) -> Document:
    if document.grid is not None:
        return document
    shown, needed = _art_of(document, chosen), {}
    for id in document.frames.keys() & (document.frames if scope.frames is None else scope.frames):
        rect = document.frames[id].rect
        art = ink_bounds(cut_out(shown, rect).ink)
        needed[id] = art.moved(*rect.origin).grown(0 if art.empty else by)
    return loosen_frames(document, needed, by)
