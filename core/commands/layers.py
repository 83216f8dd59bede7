"""Commands on the stack of layers."""

from typing import Any

from core.base.errors import UserError
from core.base.geometry import Rect, bands
from core.base.names import tidied, unused_name
from core.commands.inks import erased_pixel, stored_colours
from core.commands.jobs import rename_in_jobs
from core.commands.layout import grow_to_hold
from core.commands.mask import remove_mask
from core.commands.pixels import (
    MASK,
    NO_FIGURE,
    covered_by_others,
    cut_layer,
    make_clear,
    place_cutout,
    store,
    with_only_layer,
    with_plane,
)
from core.commands.source_tracking import track_layer
from core.compositor.cutout import cut_out
from core.imaging.region import Region
from core.model.animation import shift_between
from core.model.document import Document
from core.model.plane import Plane
from core.model.sheet import Layer
from core.model.transparency import Key, Mask


def add_layer(document: Document, at: int, name: str | None = None) -> Document:
    """A blank layer, which gets the number `at`."""
    layers = document.sheet.layers
    stacked = _inserted(document, at, Layer(name or f"Layer {len(layers) + 1}", layers[0].plane))
    stacked, value = erased_pixel(stacked, at)
    return with_plane(stacked, at, Plane.filled(document.sheet.size, value))


def duplicate_layer(document: Document, layer: int) -> Document:
    original = document.sheet.layers[layer]
    return _inserted(document, layer + 1, original.but(name=f"{original.name} copy"))


def delete_layer(document: Document, layer: int) -> Document:
    layers = document.sheet.layers
    if len(layers) == 1:
        raise UserError("a sheet needs one layer, so the last cannot be deleted")
    _check_unlocked(layers[layer])
    if isinstance(document.transparency, Mask):  # or mask mode would go on drawing its silhouette
        for band in bands(document.sheet.rect):
            own = document.sheet.colours_of(layers[layer].plane.read(band))[..., 3] > 0
            document = store(document, MASK, Region(band, own & ~covered_by_others(document, layer, band)), NO_FIGURE)
    return _with_layers(track_layer(document, layers[layer].name, ""), (*layers[:layer], *layers[layer + 1 :]))


def set_layer(document: Document, layer: int, **fields: Any) -> Document:
    layers = list(document.sheet.layers)
    if all(getattr(layers[layer], name) == value for name, value in fields.items()):
        return document
    layers[layer] = layers[layer].but(**fields)
    return _with_layers(document, tuple(layers))


def rename_layer(document: Document, layer: int, name: str) -> Document:
    """Export jobs name their layers, so they follow, and no two layers may share a name."""
    name, old = tidied(name), document.sheet.layers[layer].name
    if not name:
        raise UserError("a layer needs a name")
    if name != old and any(other.name == name for other in document.sheet.layers):
        raise UserError(f"there is already a layer called “{name}”")
    return rename_in_jobs(set_layer(track_layer(document, old, name), layer, name=name), "layers", old, name)


def move_layer(document: Document, layer: int, to: int) -> Document:
    layers = list(document.sheet.layers)
    if to == layer or not 0 <= to < len(layers):
        return document
    layers.insert(to, layers.pop(layer))
    return _with_layers(document, tuple(layers))


def merge_down(document: Document, layer: int) -> Document:
    """The two layers become one that looks the same."""
    layers = document.sheet.layers
    if layer == 0:
        raise UserError("there is no layer below this one to merge it into")
    lower, upper = layers[layer - 1 : layer + 1]
    for part in (lower, upper):
        _check_unlocked(part)
        if not part.visible:
            raise UserError(f"the layer “{part.name}” is hidden; show it first, to see what merging will make")
    unmasked = remove_mask(document)
    pair, top = _with_layers(unmasked, (lower, upper)), with_only_layer(unmasked, layer)
    bottom = with_only_layer(unmasked, layer - 1)
    merged = _with_layers(document, (*layers[: layer - 1], lower.but(opacity=255), *layers[layer + 1 :]))
    for band in bands(document.sheet.rect):
        above = cut_out(top, band)
        touched = above.ink if lower.opacity == 255 else above.ink | cut_out(bottom, band).ink
        covering = above.ink & (above.stored[..., 3] == 255) & (upper.opacity == 255)
        pixels = upper.plane.read(band)  # copied as stored, so equal palette entries stay apart
        if (blended := touched & ~covering).any():
            pixels = pixels.copy()
            merged, pixels[blended] = stored_colours(merged, cut_out(pair, band).keyed[blended])
        merged = store(merged, layer - 1, Region(band, touched), pixels)
    rule = document.transparency
    if isinstance(rule, Key) and rule.outside_only:  # together the two may shut in ground that each left open
        for band in bands(document.sheet.rect):
            shut_in = cut_layer(merged, layer - 1, band).ink & ~cut_out(top, band).ink & ~cut_out(bottom, band).ink
            merged = make_clear(merged, layer - 1, Region(band, shut_in))
    return track_layer(merged, upper.name, lower.name)


def add_sheet_as_layer(document: Document, other: Document, name: str) -> Document:
    """What `other` shows, on a new top layer. The sheet grows if `other` is the larger."""
    top = len(document.sheet.layers)
    moves = _frame_by_frame(document, other)
    if moves is None:
        moves = [(band, band) for band in bands(other.sheet.rect)]
        document = grow_to_hold(document, other.sheet.rect)
    document = add_layer(document, top, name)
    for source, target in moves:
        document = place_cutout(document, top, cut_out(other, source), target)
    return document


def _frame_by_frame(document: Document, other: Document) -> list[tuple[Rect, Rect]] | None:
    """A sheet of another size with as many frames is laid out differently, so its frames are matched by pivot."""
    if other.sheet.size == document.sheet.size or not 1 < len(other.frames) == len(document.frames):
        return None
    moves = []
    for ours, theirs in zip(document.frames.values(), other.frames.values(), strict=True):
        target = theirs.rect.moved(*shift_between(theirs, ours))
        if target.intersection(ours.rect) != target:
            return None
        moves.append((theirs.rect, target))
    return moves


def _inserted(document: Document, at: int, layer: Layer) -> Document:
    layers = document.sheet.layers
    named = layer.but(name=unused_name(layer.name, {other.name for other in layers}))
    return _with_layers(document, (*layers[:at], named, *layers[at:]))


def _with_layers(document: Document, layers: tuple[Layer, ...]) -> Document:
    return document.but(sheet=document.sheet.but(layers=layers))


def _check_unlocked(layer: Layer) -> None:
    if layer.locked:
        raise UserError(f"the layer “{layer.name}” is locked; unlock it first")
