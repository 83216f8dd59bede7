"""What a merge must mind when a source shares the sheet's layers and key with other files."""

from functools import partial

import numpy as np

from core.commands.inks import erased_pixel, rgba_of
from core.commands.layout import blank_value
from core.imaging.pixels import Pixels
from core.importers.packs.layer_joining import joined_ids
from core.model.document import Document
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.source import Source, SourceLayer
from core.model.transparency import Key, off_key
from core.sources.matching import Ids

_NEW_LAYER = -1


def shared_layers(document: Document) -> set[int]:
    """The ids of the layers that the document's other sources have too."""
    return {id for source in document.pack.sources for id in source.layers or ()}


def with_layers_rejoined(document: Document, base: Source, theirs: Document, matched: Ids) -> tuple[Source, Ids]:
    """A shared layer that was renamed, restacked or set otherwise in this file parts from the others' layer.

    One that is new in it joins a layer of the same path, which the record then holds as if it had been empty.
    """
    assert theirs.source
    was, now, shared = base.layers or {}, theirs.source.layers or {}, shared_layers(document)
    ids, order, last = Ids(), {id: number for number, id in enumerate(was)}, -1
    for id, layer in now.items():
        if (old := matched.get(id)) is not None:
            same = (was[old].name, was[old].settings) == (layer.name, layer.settings) and order[old] > last
            if old not in shared or (same and was[old].parent == ids.get(layer.parent, layer.parent and _NEW_LAYER)):
                ids[id], last = old, max(last, order[old])
    if len(ids) == len(now):
        return base, ids
    found = joined_ids(document.sheet.layers, theirs.sheet, taken=was.keys() - ids.values())
    if any(found.get(id) != old for id, old in ids.items()):  # the order of the two stacks may not agree
        return base, ids
    joined = {
        old: SourceLayer(now[id].name, found.get(now[id].parent, 0), now[id].group, now[id].settings)
        for id, old in found.items()
        if id not in ids
    }
    numbers = document.sheet.numbers
    layers = sorted((was | joined).items(), key=lambda item: numbers.get(item[0], -1))
    return base.but(layers=dict(layers)) if joined else base, ids | found


def with_art_moved_off_key(document: Document, theirs: Sheet) -> Sheet:
    """With art that has the colour of the document's key moved just out of its reach."""
    if not isinstance(key := document.transparency, Key):
        return theirs
    if theirs.palette is not None:
        return theirs.but(palette=tuple(map(rgba_of, off_key(np.array(theirs.palette, np.uint8), key))))
    return theirs.but(layers=tuple(layer.mapped(partial(off_key, key=key)) for layer in theirs.layers))


def with_own_clear_values(document: Document, given: Sheet) -> tuple[Document, Sheet]:
    """Rewrites the clear pixels of `given` to the value that each of the document's layers uses for clear."""
    layers = []
    for layer in given.layers:
        number = document.sheet.numbers.get(layer.id)
        document, blank = erased_pixel(document, _NEW_LAYER) if number is None else blank_value(document, number)
        if blank.any() or given.palette is not None:
            plane = layer.plane.mapped(partial(_with_ground, given, blank))
            layer = layer.but(plane=plane if plane.is_sparse else Plane.sparse(plane.read(), blank))
        layers.append(layer)
    return document, given.but(layers=tuple(layers), palette=document.sheet.palette)


def _with_ground(sheet: Sheet, blank: Pixels, stored: Pixels) -> Pixels:
    pixels = stored.copy()
    pixels[sheet.colours_of(stored)[..., 3] == 0] = blank
    return pixels
