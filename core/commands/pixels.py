"""Commands that put pixels on a layer or on the mask."""

from collections.abc import Callable, Iterable
from itertools import product

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect, bands
from core.commands.cel_links import linked_changes, linked_sets
from core.commands.inks import Ink, clear_entry, erased_pixel, stored_colours, stored_ink
from core.compositor.cutout import Cutout, cut_out, is_blank_where_unwritten
from core.compositor.render_plan import hidden_by
from core.imaging.pixels import ALPHA_BITS, COLOUR_BITS, Bits, Pixels, as_rgba, as_words, one_per_pixel
from core.imaging.region import Region, RegionPixels
from core.model.document import Document
from core.model.layer import Layer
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
    return with_layer(document, layer, document.sheet.layers[layer].but(plane=plane))


def with_layer(document: Document, number: int, layer: Layer) -> Document:
    return document.but(sheet=document.sheet.with_layer(number, layer))


def with_layers(document: Document, layers: Iterable[Layer]) -> Document:
    return document.but(sheet=document.sheet.but(layers=tuple(layers)))


def with_only_layer(document: Document, layer: int) -> Document:
    """The document as it would look with only this layer, at full strength."""
    return with_layers(document, [_at_full_strength(document.sheet.layers[layer])])


def with_all_layers(document: Document) -> Document:
    """The document as it would look with every layer at full strength, and without groups."""
    sheet = document.sheet
    return with_layers(document, (_at_full_strength(sheet.layers[number]) for number in sheet.pixel_layers))


def _at_full_strength(layer: Layer) -> Layer:
    return Layer(layer.name, layer.plane, id=layer.id)


def cut_layer(document: Document, layer: int, rect: Rect) -> Cutout:
    return cut_out(with_only_layer(document, layer), rect)


def ink_area(document: Document, layer: int, rect: Rect) -> Rect:
    """A part of `rect` outside which a layer shows nothing. No pixel is looked at."""
    plane = document.sheet.layers[layer].plane
    return plane.bounds(rect) if is_blank_where_unwritten(document, plane) else rect.intersection(plane.rect)


def ink_areas(document: Document, layer: int, rect: Rect | None = None) -> list[Rect]:
    """`ink_area` for each band of `rect`, by default of the whole sheet, without the empty ones."""
    areas = (ink_area(document, layer, band) for band in bands(rect or document.sheet.rect))
    return [area for area in areas if not area.empty]


def drawn_areas(document: Document) -> list[Rect]:
    """Bands of the sheet, cut down to where any layer's art or effects may show."""
    sheet, reach = document.sheet, document.sheet.effects_reach or 0
    inked = [area.grown(reach) for number in sheet.pixel_layers for area in ink_areas(document, number)]
    areas = (Rect.around(area.intersection(band) for area in inked) for band in bands(sheet.rect))
    return [area for area in areas if not area.empty]


def has_ink(document: Document, layer: int, rect: Rect) -> bool:
    return any(cut_layer(document, layer, area).ink.any() for area in ink_areas(document, layer, rect))


def check_paintable(document: Document, layer: int) -> None:
    if layer == MASK:
        plane_of(document, layer)
        return
    if layer >= len(document.sheet.layers):
        raise UserError("the layer was deleted before it could be painted")
    if (target := document.sheet.layers[layer]).group:
        raise UserError(f"“{target.name}” is a group; choose one of its layers to paint on")
    check_unlocked(document, layer)
    if hidden := hidden_by(document.sheet, layer):
        raise UserError(f"the layer “{hidden.name}” is hidden; show it in the Layers panel")


def check_unlocked(document: Document, layer: int) -> None:
    if locked := document.sheet.locked_by(layer):
        raise UserError(f"the layer “{locked.name}” is locked; unlock it in the Layers panel")


def unlocked_layers(document: Document) -> list[int]:
    """The layers that a command on the whole sheet may change. Reference layers are no part of the art."""
    sheet = document.sheet
    layers = [
        number for number in sheet.pixel_layers if not (sheet.locked_by(number) or sheet.layers[number].reference)
    ]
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
    if layer != MASK and (target := document.sheet.layers[layer]).alpha_locked:
        raise UserError(f"the layer “{target.name}” has its alpha locked; unlock that to erase or move its pixels")
    return erase_unchecked(document, layer, regions)


def erase_unchecked(document: Document, layer: int, regions: Iterable[Region]) -> Document:
    """Erase, even in a hidden layer. A mask follows: it is cleared wherever no other layer has anything to show."""
    erased, value = (document, NO_FIGURE) if layer == MASK else erased_pixel(document, layer)
    ready = erased
    for region in regions:
        erased = store(erased, layer, region, value)
        if layer != MASK and isinstance(document.transparency, Mask):
            for part in _with_linked(document, layer, region):
                erased = store(erased, MASK, part.where(~covered_by_others(erased, layer, part.rect)), NO_FIGURE)
    return document if erased is ready else erased


def place_pixels(document: Document, layer: int, region: Region, values: Pixels, lock_alpha: bool = False) -> Document:
    """`show_pixels`, for paint: with `lock_alpha` or the layer's lock, only the colour of what is there changes."""
    if layer != MASK and (lock_alpha or document.sheet.layers[layer].alpha_locked) and not region.rect.empty:
        there = cut_layer(document, layer, region.rect)
        region = region.where(there.ink)
        if document.sheet.palette is None:
            values = as_rgba(as_words(values) & COLOUR_BITS | as_words(there.stored) & ALPHA_BITS)
    return show_pixels(document, layer, region, values)


def show_pixels(document: Document, layer: int, region: Region, values: Pixels) -> Document:
    """Store pixels so that they show: a mask opens over them."""
    document = store(document, layer, region, values)
    if layer == MASK or not isinstance(document.transparency, Mask):
        return document
    for part in _with_linked(document, layer, region):
        opened = part.where(plane_of(document, MASK).read(part.rect) == 0)
        for other in document.sheet.pixel_layers:
            if other != layer:  # what the mask hid in the other layers must stay hidden
                document = make_clear(document, other, opened)
        document = store(document, MASK, opened, FIGURE)
    return document


def _with_linked(document: Document, layer: int, region: Region) -> list[Region]:
    """The region, and the same pixels of every cel that is linked to one that it touches."""
    regions = [region]
    for touched, frames in linked_sets(document, layer, region.rect):
        for source, target in product(touched, frames):
            regions.append(region.clipped(source.rect).moved(*target.rect.within(source.rect).origin))
    return regions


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
    for number in document.sheet.pixel_layers:
        if number != layer:
            covered |= document.sheet.colours_of(plane_of(document, number).read(rect))[..., 3] > 0
    return covered


def store(document: Document, layer: int, region: Region, values: Pixels) -> Document:
    """Write one stored value, or an array of the region's size. Off the sheet it is dropped. Linked cels follow.

    So a command that reads pixels and writes them back reads from the document that it was given, or it would
    change a linked cel once for each of its frames.
    """
    old = plane_of(document, layer)
    pixels = np.broadcast_to(values, (*region.bits.shape, *old.fill.shape))
    plane = old.written(region.rect.origin, pixels, None if region.is_rectangle else region.bits)
    if plane is not old and layer != MASK and document.sheet.layers[layer].links:
        changed = region.where(one_per_pixel(old.read(region.rect)) != one_per_pixel(pixels))
        for places, part in linked_changes(document, layer, RegionPixels(changed, pixels)):
            plane = plane.written_at(places, part.pixels, part.region.bits)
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
