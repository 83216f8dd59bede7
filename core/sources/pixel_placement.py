"""Puts a source's new pixels where its old ones lie, on a sheet that was added to or rearranged."""

from collections.abc import Callable

import numpy as np

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Rect, bands
from core.commands.inks import MAX_ENTRIES, keyed_entries, rgba_of, with_palette
from core.commands.layers import add_layer, set_layer
from core.commands.layout import blank_value, grow_to_hold
from core.commands.palette_modes import to_rgba
from core.commands.pixels import FIGURE, MASK, cut_layer, plane_of, with_plane
from core.commands.source_tracking import layer_record, parts_of
from core.imaging.pixels import Bits, Pixels, as_rgba, as_words, distinct_colours
from core.model.animation import Frame
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.placement import SourcePart, copied, without
from core.model.sheet import Sheet
from core.model.source import Source
from core.model.transparency import Key, Mask


class CannotPlace(UserError):
    """There is no right place for the source's pixels. The message is a clause to follow "because"."""


def linked_layer_names(document: Document, theirs: Sheet) -> dict[str, str]:
    """For each layer that the source had, the name of the document's layer that holds it, if one does."""
    assert document.source
    ours, known = [layer.name for layer in document.sheet.layers], document.source.layers
    if known is None:
        known = {"": ours[0]} if len(ours) == 1 else layer_record(theirs, theirs)
        if not set(known.values()) & set(ours):
            raise CannotPlace("there is no record of which layers it brought")
    if len(known) == len(theirs.layers) == 1:
        known = {theirs.layers[0].name: next(iter(known.values()))}
    return {name: own for name, own in known.items() if own in ours}


def grow_for_source(document: Document, now: Source) -> tuple[Document, tuple[SourcePart, ...], dict[int, Rect]]:
    """The document, grown for what is new in the source; where the source's pixels go; and its new frames' places."""
    base = document.source
    assert base and now.size
    if rects_of(base) == rects_of(now) and base.size in (None, now.size):
        return document, parts_of(document), {}
    if now.frames and base.frames:
        parts, added, rects = _follow_frames(document, base, now)
    else:
        parts, added, rects = parts_of(document), _new_margins(document, base, now), {}
    document = grow_to_hold(document, Rect.around(part.rect for part in added))
    if isinstance(document.transparency, Mask):  # new art shows until it is masked
        for part in added:
            opened = plane_of(document, MASK).written(part.rect.origin, np.full(part.rect.size[::-1], FIGURE))
            document = with_plane(document, MASK, opened)
    return document, parts + added, rects


def rects_of(source: Source) -> dict[int, Rect]:
    return {id: frame.rect for id, frame in source.frames.items()}


def with_pixels_placed(
    document: Document, theirs: Sheet, parts: tuple[SourcePart, ...]
) -> tuple[Document, dict[str, str]]:
    """Only the source's own layers change, and only where its pixels lay or now go. Also gives those layers' names."""
    assert document.source
    if any(len({layer.name for layer in sheet.layers}) < len(sheet.layers) for sheet in (theirs, document.sheet)):
        raise CannotPlace("layers share a name, so they cannot be told apart; rename them there and here")
    source_area = np.zeros(document.sheet.size[::-1], bool)
    for part in (*parts_of(document), *parts):
        source_area[part.rect.intersection(document.sheet.rect).slices] = True
    document, names = _with_their_layers(document, theirs, source_area)
    document, stored = _converter(document, theirs)
    for layer in theirs.layers:
        number = _layer_number(document, names[layer.name])
        document, pixels = _cleared(document, number, source_area)
        for part in parts:
            inside = part.clipped(document.sheet.rect).inverted().clipped(theirs.rect).inverted()
            if not inside.rect.empty:
                pixels[inside.rect.slices] = stored(layer.plane.read(inside.source_rect))
        document = with_plane(document, number, plane_of(document, number).written(ORIGIN, pixels))
        if not _has_ink_outside(document, number, source_area):  # hiding it would hide added frames too
            document = set_layer(document, number, visible=layer.visible, opacity=layer.opacity)
    return document, names


def _follow_frames(
    document: Document, base: Source, now: Source
) -> tuple[tuple[SourcePart, ...], tuple[SourcePart, ...], dict[int, Rect]]:
    """Frames stay where they are here, wherever the source has moved them. New ones get rows below the sheet."""
    kept = [(frame.rect, now.frames[id].rect) for id, frame in base.frames.items() if id in now.frames]
    if any(was.size != rect.size for was, rect in kept):
        raise CannotPlace("its frames have changed size, and the sheet holds work that would not fit them")
    moves = dict.fromkeys((was, rect.origin) for was, rect in kept)
    if len({was for was, _ in moves}) < len(moves):
        raise CannotPlace("frames that shared their pixels no longer do, and the sheet has one place for them")
    parts = tuple(part.inverted() for part in copied(tuple(part.inverted() for part in parts_of(document)), moves))
    whole = Rect.around([document.sheet.rect, *(frame.rect for frame in document.frames.values())])
    x, y, bottom, rects = 0, whole.bottom, whole.bottom, {}
    for id, frame in now.frames.items():
        if id not in base.frames:
            if x and x + frame.rect.w > whole.right:
                x, y = 0, bottom
            rects[id] = Rect(x, y, *frame.rect.size)
            x, bottom = x + frame.rect.w, max(bottom, y + frame.rect.h)
    return parts, tuple(SourcePart(rect, now.frames[id].rect.origin) for id, rect in rects.items()), rects


def _new_margins(document: Document, base: Source, now: Source) -> tuple[SourcePart, ...]:
    """Where the new right and bottom of a picture that has grown go."""
    assert now.size
    parts, was = parts_of(document), base.size or document.sheet.size
    shifts = {Point(part.rect.x - part.origin.x, part.rect.y - part.origin.y) for part in parts}
    if base.frames or now.frames:
        raise CannotPlace("it has changed between a picture and an animation")
    if len(shifts) != 1:
        raise CannotPlace("its size has changed, and its frames were laid out differently here")
    shift = shifts.pop()
    whole = Rect(*shift, *now.size)
    on_sheet = SourcePart(whole, ORIGIN).clipped(Rect(0, 0, max(0, whole.right), max(0, whole.bottom)))
    margins = without((on_sheet,), Rect(*shift, *was)) if not on_sheet.rect.empty else ()

    def is_added(frame: Frame) -> bool:
        return not any(frame.rect.overlaps(part.rect) for part in parts)

    for rect in (margin.rect for margin in margins):
        inked = (cut_layer(document, layer, rect).ink.any() for layer in range(len(document.sheet.layers)))
        if any(map(is_added, index_of(document.frames).touching(rect))) or any(inked):
            raise CannotPlace("it has grown into the place of frames or art that were added here")
    return margins


def _with_their_layers(document: Document, theirs: Sheet, source_area: Bits) -> tuple[Document, dict[str, str]]:
    """With a layer for each of the source's. One that it has dropped stays only for what was added to it here."""
    assert document.source
    held, names, at = linked_layer_names(document, theirs), {}, 0
    was = list(document.source.layers or held)
    for layer in theirs.layers:
        if layer.name in held:
            at = _layer_number(document, held.pop(layer.name))
        else:
            document = add_layer(document, at, layer.name)
        names[layer.name], at = document.sheet.layers[at].name, at + 1
    layers = list(document.sheet.layers)
    if [name for name in was if name in names] != [name for name in names if name in was]:  # reordered there
        numbers = [_layer_number(document, name) for name in names.values()]
        for place, number in zip(sorted(numbers), numbers, strict=True):
            layers[place] = document.sheet.layers[number]
        document = document.but(sheet=document.sheet.but(layers=tuple(layers)))
    for name in held.values():
        number, layers = _layer_number(document, name), list(document.sheet.layers)
        if _has_ink_outside(document, number, source_area):
            document, pixels = _cleared(document, number, source_area)
            document = with_plane(document, number, plane_of(document, number).written(ORIGIN, pixels))
        else:
            document = document.but(sheet=document.sheet.but(layers=(*layers[:number], *layers[number + 1 :])))
    return document, names


def _converter(document: Document, theirs: Sheet) -> tuple[Document, Callable[[Pixels], Pixels]]:
    """How to store the source's pixels exactly. New colours join a palette; without room, the sheet becomes RGBA."""
    if (ours := document.sheet.palette) is None:
        return document, theirs.colours_of
    if theirs.palette and theirs.palette == ours[: len(theirs.palette)]:
        return document, lambda stored: stored

    def words(stored: Pixels) -> np.ndarray:
        rgba = theirs.colours_of(stored)
        return np.where(rgba[..., 3] == 0, np.uint32(0), as_words(rgba))

    found = (distinct_colours(words(layer.plane.read(band))) for layer in theirs.layers for band in bands(theirs.rect))
    used, keyed = distinct_colours(np.concatenate(list(found))), keyed_entries(document)
    last_wins = sorted(range(len(ours)), key=lambda entry: (keyed[entry], -entry))
    entries = {ours[entry] if ours[entry][3] else (0, 0, 0, 0): entry for entry in last_wins}
    colours = list(map(rgba_of, as_rgba(used[: MAX_ENTRIES + 1])))
    missing = [colour for colour in colours if colour not in entries]
    rule = document.transparency
    if len(ours) + len(missing) > MAX_ENTRIES:
        rgba = to_rgba(document)
        if isinstance(rule, Key) and not isinstance(rgba.transparency, Key):
            raise CannotPlace("the palette has no room for its colours, and the key needs the palette")
        return rgba, theirs.colours_of
    entries |= {colour: entry for entry, colour in enumerate(missing, len(ours))}
    table = np.array([entries[colour] for colour in colours], np.uint8)
    return with_palette(document, (*ours, *missing)), lambda stored: table[np.searchsorted(used, words(stored))]


def _cleared(document: Document, layer: int, where: Bits) -> tuple[Document, Pixels]:
    """A copy of the layer's pixels, erased at `where`."""
    pixels = plane_of(document, layer).read().copy()
    document, erased = blank_value(document, layer)
    pixels[where] = erased
    return document, pixels


def _has_ink_outside(document: Document, layer: int, source_area: Bits) -> bool:
    outside = (band for band in bands(document.sheet.rect) if not source_area[band.slices].all())
    return any((cut_layer(document, layer, band).ink & ~source_area[band.slices]).any() for band in outside)


def _layer_number(document: Document, name: str) -> int:
    return [layer.name for layer in document.sheet.layers].index(name)
