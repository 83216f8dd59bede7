"""Keeps linked cels alike: finds where a change must be repeated, and parts links that can no longer hold."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache, partial

from core.base.geometry import Point, Rect
from core.imaging.region import RegionPixels
from core.model.animation import Frame
from core.model.document import Document
from core.model.frame_index import index_of


def linked_frames(document: Document, layer: int, frame: int) -> list[int]:
    """The ids of the frames that share this cel, itself included."""
    own = document.sheet.layers[layer]
    return own.links.get(own.cel(frame).link, [frame])


def can_link(document: Document, frame: int) -> bool:
    """Whether a frame's pixels are all on the sheet and all its own."""
    rect = document.frames[frame].rect
    return rect.intersection(document.sheet.rect) == rect and len(index_of(document.frames).numbers_touching(rect)) == 1


def without_broken_links(document: Document) -> Document:
    """Unlinks the cels of frames that can no longer be linked. Their pixels stay."""
    linkable = cache(partial(can_link, document))
    return split_links(document, lambda id: None if linkable(id) else id)


def linked_sets(document: Document, layer: int, rect: Rect) -> Iterator[tuple[list[Frame], list[Frame]]]:
    """For each link that `rect` touches: the frames in which it does, and all that share it."""
    own, touched = document.sheet.layers[layer], dict[int, list[Frame]]()
    for frame in index_of(document.frames).touching(rect) if own.links else ():
        if link := own.cel(frame.id).link:
            touched.setdefault(link, []).append(frame)
    for link, frames in touched.items():
        yield frames, [document.frames[id] for id in own.links[link] if id in document.frames]


def linked_changes(document: Document, layer: int, change: RegionPixels) -> Iterator[tuple[list[Point], RegionPixels]]:
    """For each link, all that `change` does to its cels, and where on the sheet that goes in each of them."""
    for touched, frames in linked_sets(document, layer, change.region.rect):
        parts = [change.clipped(frame.rect).moved(-frame.rect.x, -frame.rect.y).trimmed() for frame in touched]
        if parts := [part for part in parts if not part.region.empty]:
            joined = RegionPixels.stacked(parts)
            yield [joined.region.rect.moved(*frame.rect.origin).origin for frame in frames], joined


def split_links(document: Document, kind_of: Callable[[int], Hashable]) -> Document:
    """Cels stay linked only where their frames, given by id, are of one kind."""
    layers = list(document.sheet.layers)
    for number, layer in enumerate(layers):
        kinds = {id: (link, kind_of(id)) for link, ids in layer.links.items() for id in ids if id in document.frames}
        links = {kind: link for link, kind in enumerate(dict.fromkeys(kinds.values()), 1)}
        if len(links) > len(layer.links):
            layers[number] = layer.with_cels({id: layer.cels[id].but(link=links[kind]) for id, kind in kinds.items()})
    unchanged = all(new is old for new, old in zip(layers, document.sheet.layers, strict=True))
    return document if unchanged else document.but(sheet=document.sheet.but(layers=tuple(layers)))
