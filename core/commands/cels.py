"""Commands on whole cels, as the timeline's grid of layers by frames gives them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point
from core.commands.cel_links import can_link, linked_frames
from core.commands.inks import stored_colours
from core.commands.overflow import cel_art, overflow_of
from core.commands.pixels import (
    check_unlocked,
    erase_unchecked,
    ink_area,
    plane_of,
    show_pixels,
    with_layer,
    with_plane,
)
from core.imaging.region import Region, RegionPixels
from core.model.animation import Frame
from core.model.document import Document
from core.model.layer import PLAIN_CEL, Cel, UserData
from core.model.transparency import Key, Mask


class CelPlace(NamedTuple):
    layer: int  # its number
    frame: int  # its id


def has_art(document: Document, place: CelPlace) -> bool:
    if document.sheet.layers[place.layer].group:
        return False
    return not cel_art(document, place.layer, document.frames[place.frame]).region.empty


def set_cels(document: Document, places: Iterable[CelPlace], **fields: Any) -> Document:
    """Set `opacity`, `z_index` or `user_data`. Linked cels share all but the z-index."""
    shared = {name: value for name, value in fields.items() if name != "z_index"}
    for layer, frames in _by_layer(document, places).items():
        own = document.sheet.layers[layer]
        links = {own.cel(id).link for id in frames}
        changed = {id: own.cel(id).but(**shared) for link in links for id in own.links.get(link, ())}
        document = _with_records(document, layer, changed | {id: own.cel(id).but(**fields) for id in frames})
    return document


def set_cel_notes(document: Document, places: Iterable[CelPlace], **fields: Any) -> Document:
    """Set the `text` or the `colour` of their user data, and leave the other as each has it."""
    alike: dict[UserData, list[CelPlace]] = {}
    for place in places:
        alike.setdefault(document.sheet.layers[place.layer].cel(place.frame).user_data.but(**fields), []).append(place)
    for user_data, those in alike.items() if fields else ():
        document = set_cels(document, those, user_data=user_data)
    return document


def clear_cels(document: Document, places: Iterable[CelPlace]) -> Document:
    """Their art and their records go. Cels that were linked to them stay as they are."""
    for layer, frames in _by_layer(document, places).items():
        document = _with_records(document, layer, dict.fromkeys(frames, PLAIN_CEL))
        areas = [ink_area(document, layer, document.frames[id].rect) for id in frames]
        document = erase_unchecked(document, layer, [Region.of(area) for area in areas if not area.empty])
    return document


def copy_cels(document: Document, sources: Mapping[CelPlace, CelPlace], origin: Document | None = None) -> Document:
    """Each key becomes an unlinked copy of the cel that it maps to.

    The cels are read from `origin`, if one is given, and keep their colours whatever its palette or key.
    """
    return _put(origin or document, document, sources, keep_links=False)


def move_cels(document: Document, sources: Mapping[CelPlace, CelPlace]) -> Document:
    """Each key takes the cel that it maps to, with its link if it stays in its layer. What is vacated is cleared."""
    sources = {to: of for to, of in _between_pixel_layers(document, document, sources).items() if to != of}
    return _put(document, clear_cels(document, set(sources.values()) - sources.keys()), sources, keep_links=True)


def reverse_cels(document: Document, layers: Iterable[int], frames: Sequence[int]) -> Document:
    """In each layer, the cels of these frames change places so that they play backwards."""
    frames = list(dict.fromkeys(frames))
    pairs = list(zip(frames, reversed(frames), strict=True))
    return move_cels(document, {CelPlace(layer, to): CelPlace(layer, of) for layer in layers for to, of in pairs})


def link_cels(document: Document, layers: Iterable[int], frames: Sequence[int]) -> Document:
    """In each layer, the first of these frames that has art lends its cel to the others."""
    frames = list(dict.fromkeys(frames))
    if len(frames) < 2:
        raise UserError("select cels in two or more frames to link them")
    if len({document.frames[id].rect.size for id in frames}) > 1:
        raise UserError("only frames of one size can have linked cels; give them one with Sheet > Cell Size")
    if not all(can_link(document, id) for id in frames):
        raise UserError("a frame that overlaps another, or the sheet's edge, cannot have linked cels")
    for layer in _by_layer(document, [CelPlace(layer, frames[0]) for layer in layers]):
        first = next((id for id in frames if has_art(document, CelPlace(layer, id))), frames[0])
        own = document.sheet.layers[layer]
        already = set(linked_frames(document, layer, first))
        others = [id for id in frames if id not in already]
        document = copy_cels(document, {CelPlace(layer, id): CelPlace(layer, first) for id in others})
        document = _with_stored_copy(document, document, layer, first, frames)
        shared = own.cel(first).but(link=own.cel(first).link or max(own.links, default=0) + 1)
        document = _with_records(document, layer, {id: shared.but(z_index=own.cel(id).z_index) for id in frames})
    return document


def unlink_cels(document: Document, places: Iterable[CelPlace]) -> Document:
    """Each keeps its art, and can then be painted by itself."""
    for layer, frames in _by_layer(document, places).items():
        own = document.sheet.layers[layer]
        document = _with_records(document, layer, {id: own.cel(id).but(link=0) for id in frames})
    return document


def _put(origin: Document, document: Document, sources: Mapping[CelPlace, CelPlace], keep_links: bool) -> Document:
    sources = _between_pixel_layers(origin, document, sources)
    document = clear_cels(document, sources)
    records: dict[int, dict[int, Cel]] = {}
    arts = {place: cel_art(origin, place.layer, origin.frames[place.frame]) for place in set(sources.values())}
    if _storage(origin) != _storage(document):
        for place in sorted(arts):
            document, arts[place] = _converted(origin, document, arts[place])
    for target, source in sources.items():
        old, new = origin.frames[source.frame], document.frames[target.frame]
        art, cel = arts[source].moved(*_shift(old, new)), origin.sheet.layers[source.layer].cel(source.frame)
        inside = art.moved(*new.rect.origin).clipped(new.rect)
        document = show_pixels(document, target.layer, inside.region, inside.pixels)
        linked = keep_links and source.layer == target.layer and old.rect.size == new.rect.size
        linked = linked and can_link(document, new.id)
        if linked and cel.link:
            document = _with_stored_copy(origin, document, target.layer, source.frame, [target.frame])
        record = cel.but(link=cel.link if linked else 0, overflow=overflow_of(document, new, [art]))
        records.setdefault(target.layer, {})[target.frame] = record
    for layer, changed in records.items():
        if keep_links:  # clearing dropped any link that it left with one cel
            was = origin.sheet.layers[layer]
            stayed = (id for id in was.cels if id not in changed and CelPlace(layer, id) not in arts)
            changed = {id: was.cels[id] for id in stayed} | changed
        document = _with_records(document, layer, changed)
    return document


def _storage(document: Document) -> object:
    """What decides the colour that a stored pixel shows."""
    return document.sheet.palette, document.transparency if isinstance(document.transparency, Key) else None


def _converted(origin: Document, document: Document, art: RegionPixels) -> tuple[Document, RegionPixels]:
    """Art of `origin`, stored as `document` stores it. The palette may gain colours."""
    bits, blank = art.region.bits, plane_of(document, 0).fill
    pixels = np.zeros((*bits.shape, *blank.shape), np.uint8)
    if not art.region.empty:
        document, pixels[bits] = stored_colours(document, origin.sheet.colours_of(art.pixels)[bits])
    return document, RegionPixels(art.region, pixels)


def _with_stored_copy(origin: Document, document: Document, layer: int, source: int, targets: list[int]) -> Document:
    """Linked cels match in what they store, not only in what shows, since paint can shut in key colour."""
    if isinstance(document.transparency, Mask):  # it may be hiding art in the source that it would show in a target
        return document
    stored = plane_of(origin, layer).read(origin.frames[source].rect)
    places = [document.frames[id].rect.origin for id in targets]
    return with_plane(document, layer, plane_of(document, layer).written_at(places, stored))


def _shift(old: Frame, new: Frame) -> Point:
    """Art keeps its place in a frame of the same size, and otherwise its distance from the pivot."""
    return ORIGIN if old.rect.size == new.rect.size else Point(new.pivot.x - old.pivot.x, new.pivot.y - old.pivot.y)


def _between_pixel_layers(
    origin: Document, document: Document, sources: Mapping[CelPlace, CelPlace]
) -> dict[CelPlace, CelPlace]:
    """A group has no cels to give. Art cannot be put on one."""
    kept = {target: source for target, source in sources.items() if not origin.sheet.layers[source.layer].group}
    for target, source in kept.items():
        if (layer := document.sheet.layers[target.layer]).group and has_art(origin, source):
            raise UserError(f"“{layer.name}” is a group, so it cannot take a cel; drop the cel on one of its layers")
    return {target: source for target, source in kept.items() if not document.sheet.layers[target.layer].group}


def _by_layer(document: Document, places: Iterable[CelPlace]) -> dict[int, list[int]]:
    """The frames for each layer, without groups. A locked layer is refused."""
    frames: dict[int, list[int]] = {}
    for layer, frame in places:
        if not document.sheet.layers[layer].group:
            frames.setdefault(layer, []).append(frame)
    for layer in frames:
        check_unlocked(document, layer)
    return frames


def _with_records(document: Document, layer: int, changed: dict[int, Cel]) -> Document:
    own = document.sheet.layers[layer]
    if all(own.cel(frame) == cel for frame, cel in changed.items()):
        return document
    return with_layer(document, layer, own.with_cels(changed))
