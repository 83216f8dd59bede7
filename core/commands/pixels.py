"""Commands that put pixels on a layer or on the mask."""

from collections.abc import Callable, Iterable

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect, bands
from core.commands.inks import Ink, clear_entry, erased_pixel, stored_colours, stored_ink
from core.compositor.cutout import Cutout, cut_out
from core.imaging.pixels import Bits, Pixels, as_words
from core.imaging.region import Region
from core.model.document import Document
from core.model.plane import Plane
from core.model.transparency import Mask

MASK = -1  # stands for the mask plane wherever a layer's number is asked for
FIGURE, NO_FIGURE = np.array(255, np.uint8), np.array(0, np.uint8)


def plane_of(document: Document, layer: int) -> Plane:
    if layer != MASK:
        return document.sheet.layers[layer].plane
    if not isinstance(document.transparency, Mask):
        raise UserError("this sheet has no mask yet; choose Sheet > Mask > Paint Mask to make one")
    return document.transparency.plane


def with_plane(document: Document, layer: int, plane: Plane) -> Document:
    if plane is plane_of(document, layer):
        return document
    if layer == MASK:
        return document.but(transparency=Mask(plane))
    layers = list(document.sheet.layers)
    layers[layer] = layers[layer].but(plane=plane)
    return document.but(sheet=document.sheet.but(layers=tuple(layers)))


def with_only_layer(document: Document, layer: int) -> Document:
    """The document as it would look with only this layer, at full strength."""
    shown = document.sheet.layers[layer].but(visible=True, opacity=255)
    return document.but(sheet=document.sheet.but(layers=(shown,)))


def with_all_layers(document: Document) -> Document:
    """The document as it would look with every layer, at full strength."""
    layers = tuple(layer.but(visible=True, opacity=255) for layer in document.sheet.layers)
    return document.but(sheet=document.sheet.but(layers=layers))


def cut_layer(document: Document, layer: int, rect: Rect) -> Cutout:
    return cut_out(with_only_layer(document, layer), rect)


def check_paintable(document: Document, layer: int) -> None:
    if layer == MASK:
        plane_of(document, layer)
        return
    if layer >= len(document.sheet.layers):
        raise UserError("the layer was deleted before it could be painted")
    target = document.sheet.layers[layer]
    if target.locked:
        raise UserError(f"the layer “{target.name}” is locked; unlock it in the Layers panel")
    if not target.visible or not target.opacity:
        raise UserError(f"the layer “{target.name}” is hidden; show it in the Layers panel")


def unlocked_layers(document: Document) -> list[int]:
    layers = [number for number, layer in enumerate(document.sheet.layers) if not layer.locked]
    if not layers:
        raise UserError("every layer is locked; unlock one in the Layers panel")
    return layers


def paint(document: Document, layer: int, regions: Iterable[Region], ink: Ink) -> Document:
    """Ink with no alpha erases. On the mask, any other ink paints the figure."""
    if ink.colour[3] == 0:
        return erase(document, layer, regions)
    check_paintable(document, layer)
    painted, value = (document, FIGURE) if layer == MASK else stored_ink(document, ink)
    ready = painted
    for region in regions:
        painted = place_pixels(painted, layer, region, value)
    return document if painted is ready else painted


def erase(document: Document, layer: int, regions: Iterable[Region]) -> Document:
    check_paintable(document, layer)
    return erase_unchecked(document, layer, regions)


def erase_unchecked(document: Document, layer: int, regions: Iterable[Region]) -> Document:
    """Erase, even in a hidden layer. A mask follows: it is cleared wherever no other layer has anything to show."""
    erased, value = (document, NO_FIGURE) if layer == MASK else erased_pixel(document, layer)
    ready = erased
    for region in regions:
        erased = store(erased, layer, region, value)
        if layer != MASK and isinstance(document.transparency, Mask):
            erased = store(erased, MASK, region.where(~covered_by_others(erased, layer, region.rect)), NO_FIGURE)
    return document if erased is ready else erased


def place_pixels(document: Document, layer: int, region: Region, values: Pixels) -> Document:
    """Store pixels so that they show: a mask opens over them."""
    document = store(document, layer, region, values)
    if layer == MASK or not isinstance(document.transparency, Mask):
        return document
    opened = region.where(document.transparency.plane.read(region.rect) == 0)
    for other in range(len(document.sheet.layers)):
        if other != layer:  # what the mask hid in the other layers must stay hidden
            document = make_clear(document, other, opened)
    return store(document, MASK, opened, FIGURE)


def place_cutout(document: Document, layer: int, cutout: Cutout, at: Rect) -> Document:
    """Put down what shows in a part of another sheet, in this one's palette and clear of its key."""
    if not (ink := cutout.ink).any():
        return document
    pixels = plane_of(document, layer).read(at).copy()
    document, pixels[ink] = stored_colours(document, cutout.stored[ink])
    return place_pixels(document, layer, Region(at, ink), pixels)


def make_clear(document: Document, layer: int, region: Region) -> Document:
    """Take the alpha away from these pixels. RGBA pixels keep their colour."""
    stored = plane_of(document, layer).read(region.rect)
    region = region.where(document.sheet.colours_of(stored)[..., 3] > 0).clipped(document.sheet.rect)
    if region.empty:
        return document
    if document.sheet.palette is not None:
        document, entry = clear_entry(document)
        return store(document, layer, region, entry)
    pixels = plane_of(document, layer).read(region.rect).copy()
    pixels[..., 3] = 0
    return store(document, layer, region, pixels)


def covered_by_others(document: Document, layer: int, rect: Rect) -> Bits:
    covered = np.zeros((rect.h, rect.w), bool)
    for number, other in enumerate(document.sheet.layers):
        if number != layer:
            covered |= document.sheet.colours_of(other.plane.read(rect))[..., 3] > 0
    return covered


def store(document: Document, layer: int, region: Region, values: Pixels) -> Document:
    """Write one stored value, or an array of the region's size, and nothing else. Off the sheet it is dropped."""
    plane = plane_of(document, layer)
    source = np.broadcast_to(as_words(values) if plane.is_rgba else values, region.bits.shape)
    for band in bands(region.rect.intersection(plane.rect)):
        part = band.within(region.rect).slices
        if region.bits[part].any():
            pixels = plane.read(band).copy()
            np.copyto(as_words(pixels) if plane.is_rgba else pixels, source[part], where=region.bits[part])
            plane = plane.written(band.origin, pixels)
    return with_plane(document, layer, plane)


def map_plane(plane: Plane, make: Callable[[Rect], Pixels]) -> Plane:
    """A new plane of the same size, made a band at a time."""
    pixels = None
    for band in bands(plane.rect):
        part = make(band)
        if pixels is None:
            pixels = np.empty((plane.size.h, *part.shape[1:]), np.uint8)
        pixels[band.slices] = part
    assert pixels is not None
    return Plane(pixels)
