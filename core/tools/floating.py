"""Selected pixels that have been lifted or pasted, and can be transformed without harming what they pass over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect
from core.commands.inks import Ink
from core.commands.overflow import add_overflow, set_overflow
from core.commands.pixels import MASK, check_paintable, cut_layer, erase, ink_area, paint, place_pixels, plane_of
from core.compositor.blending import source_over
from core.compositor.render_plan import hidden_by
from core.imaging.affine import Affine
from core.imaging.region import Region, RegionPixels
from core.imaging.resampling import Method, Resampler, mapped_region
from core.model.animation import Frame
from core.model.document import Document
from core.model.frame_index import index_of
from core.tools.target import Target, frame_holding
from core.tools.transform import Transform


class SelectedArea(NamedTuple):
    """The selection, or its copy in another frame or in the mirror."""

    region: Region
    bounds: Rect | None  # what it must keep to
    home: int | None = None  # the id of its frame
    flips: tuple[bool, bool] = (False, False)


@dataclass(frozen=True, eq=False)
class FloatingPart:
    layer: int
    area: int  # its place in `Floating.areas`
    source: Resampler  # only what showed, so the clear part of a selection hides nothing


@dataclass(frozen=True, eq=False)
class Floating:
    """The parts stay as they were lifted, and are resampled from that for every transform."""

    under: Document
    areas: tuple[SelectedArea, ...]  # the first is the one that the artist holds
    parts: tuple[FloatingPart, ...]
    transform: Transform
    method: Method = Method.CLEAN
    confined: bool = False  # it keeps to one frame at a time, but can be carried to another

    @cached_property
    def outline(self) -> Region:
        """In a single frame, of the part that is put down, so that filling or erasing that spares the neighbours."""
        (region, bounds, *_), matrix = self.areas[0], self.transform.matrix
        outline = mapped_region(region, matrix)
        if not (matrix.is_upright and region.is_rectangle) and matrix.linear != Affine():
            outline = Region.union([outline, *(art.region for art in self.held_art)])
        if len(self.areas) == 1 and bounds and not (inside := outline.clipped(bounds)).empty:
            return inside
        return outline

    @property
    def held_art(self) -> list[RegionPixels]:
        """What each layer has in the first area, as it is now placed."""
        return [self._art(part) for part in self.parts if not part.area]

    def is_in(self, target: Target) -> bool:
        """Whether it was lifted from these very frames."""
        return [area.bounds for area in self.areas] == [area.bounds for area in selected(target)]

    @property
    def cropped(self) -> bool:
        """Whether some of it lies outside its bounds, and so does not show."""
        bounds = self.areas[0].bounds
        return bounds is not None and any(not (art.region - Region.of(bounds)).empty for art in self.held_art)

    def looks_like(self, before: "Floating | None") -> bool:
        """Whether putting it down would show what `before` does, or with None, what was there to lift."""
        matrix = self.transform.matrix
        if before is None or before.parts is not self.parts:
            return matrix == Affine()
        return (matrix, self.method) == (before.transform.matrix, before.method) and self.under is before.under

    def confined_to(self, bounds: Rect | None) -> "Floating":
        """For a single area. With None it may land anywhere, until it is given bounds again."""
        return replace(self, areas=(self.areas[0]._replace(bounds=bounds),), confined=True)

    def removed(self, document: Document) -> Document:
        return document.but(sheet=self.under.sheet, transparency=self.under.transparency)

    def stamped(self, document: Document) -> Document:
        """`document`, with the pixels as they would be if the selection were put down here.

        What falls outside its bounds, or off the sheet, is kept with the cel as overflow.
        """
        document, sheet = self.removed(document), self.under.sheet.rect
        for part in self.parts:
            art, area, layer = self._art(part), self.areas[part.area], part.layer
            bounds = (area.bounds or sheet).intersection(sheet)
            inside = art.clipped(bounds)
            region, pixels = inside.region, inside.pixels
            if pixels.ndim == 3 and (pixels[..., 3][region.bits] < 255).any():  # a soft edge makes no hole in the art
                pixels = source_over(cut_layer(self.under, layer, region.rect).keyed, np.ascontiguousarray(pixels))
            document = place_pixels(document, layer, region, pixels)
            if layer != MASK and region.rect != art.region.rect and (frame := self._owner(document, area)):
                document = add_overflow(document, layer, frame, art.without(Region.of(bounds)))
        return document

    def transformed(self, transform: Transform) -> "Floating":
        return replace(self, transform=transform)

    def moved(self, dx: int, dy: int) -> "Floating":
        return self.transformed(self.transform.moved(dx, dy))

    def flipped(self, flip_x: bool) -> "Floating":
        return self.transformed(self.transform.flipped(flip_x))

    def rotated(self, clockwise: bool) -> "Floating":
        return self.transformed(self.transform.with_angle(self.transform.angle + (-90 if clockwise else 90)))

    def _art(self, part: FloatingPart) -> RegionPixels:
        area = self.areas[part.area]
        # A mirror image's source is kept flipped back, so that both sides are rounded alike.
        return mirrored(part.source.resampled(self.transform.matrix_for(area.region.rect), self.method), area)

    def _owner(self, document: Document, area: SelectedArea) -> Frame | None:
        """The frame whose cel keeps what an area has outside its bounds."""
        home = document.frames.get(area.home) if area.home is not None else None
        if area.bounds is None:
            return frame_holding(document, self.transform.bounds.intersection(document.sheet.rect)) or home
        if home and home.rect == area.bounds:
            return home
        touching = index_of(document.frames).touching(area.bounds)
        return next((frame for frame in touching if frame.rect == area.bounds), home)


def mirrored(art: RegionPixels, area: SelectedArea) -> RegionPixels:
    """Flipped about the middle of the area, if that is a mirror image."""
    x, y = area.flips
    if not (x or y):
        return art
    return RegionPixels(art.region.mirrored(area.region.rect, x, y), art.pixels[:: -1 if y else 1, :: -1 if x else 1])


def selected(target: Target) -> list[SelectedArea]:
    """What is selected in each frame; with no selection, the whole frame.

    Mirror adds the selection's mirror image, unless the two overlap.
    """
    homes = [frame.id for frame in (target.frame, *target.others)] if target.frame else [None]
    places, own = list(zip(target.places(), homes, strict=False)), target.selection
    if own is None:
        return [SelectedArea(Region.of(bounds), bounds, home, (at.flipped, False)) for (at, bounds), home in places]
    copies = {(False, False): own}
    if own.rect.intersection(target.bounds) == own.rect:
        for flips, copy in zip(target.flips, target.mirrored(own), strict=True):
            if any(flips) and all((copy & other).empty for other in copies.values()):
                copies[flips] = copy
    if not target.others and not target.fenced and len(copies) == 1:
        return [SelectedArea(own, None, homes[0])]
    return [
        SelectedArea(placement.region(copy), bounds, home, (flip_x != placement.flipped, flip_y))
        for (placement, bounds), home in places
        for (flip_x, flip_y), copy in copies.items()
    ]


def editable_layers(document: Document, chosen: Sequence[int]) -> list[int]:
    """The chosen layers and the members of chosen groups, but for those that are locked or hidden."""
    if list(chosen) == [MASK]:
        return [MASK]
    sheet = document.sheet
    members = [number for number in sheet.with_members(chosen) if not sheet.layers[number].group]
    if not members:
        raise UserError(f"the group “{sheet.layers[chosen[0]].name}” has no layers")
    layers = [number for number in members if not (sheet.locked_by(number) or hidden_by(sheet, number))]
    if not layers:
        check_paintable(document, members[0])
    return layers


def art_in(document: Document, layer: int, area: SelectedArea) -> RegionPixels:
    """What shows of a layer in an area."""
    region = area.region.clipped(area.bounds or area.region.rect)
    region = region.clipped(document.sheet.rect if layer == MASK else ink_area(document, layer, region.rect))
    stored = plane_of(document, layer).read(region.rect)
    if not region.rect.empty:
        region = region.where(stored > 0 if layer == MASK else cut_layer(document, layer, region.rect).ink)
    return RegionPixels(region, stored).trimmed()


def paint_selected(document: Document, target: Target, ink: Ink, layers: Sequence[int] = ()) -> Document:
    """In `layers`; by default, in the target's."""
    regions = [area.region.clipped(area.bounds or area.region.rect) for area in selected(target)]
    for layer in layers or [target.layer]:
        document = paint(document, layer, regions, ink)
    return document


def distinct_cels(document: Document, layer: int, areas: Sequence[SelectedArea]) -> Iterator[int]:
    """The places in `areas` of all but those in a cel that is linked to an earlier one's, and so follows it."""
    first: dict[int, int | None] = {}
    for number, area in enumerate(areas):
        link = 0 if layer == MASK or area.home is None else document.sheet.layers[layer].cel(area.home).link
        if not link or first.setdefault(link, area.home) == area.home:
            yield number


def lift(document: Document, target: Target, layers: Sequence[int] = ()) -> Floating:
    """From `layers`; by default, from the target's. With no selection it lifts whole cels, overflow included."""
    areas, parts, under = selected(target), [], document
    for layer in layers or [target.layer]:
        arts = {number: art_in(document, layer, areas[number]) for number in distinct_cels(document, layer, areas)}
        under = erase(under, layer, [art.region for art in arts.values()])
        kept = document.sheet.layers[layer].overflows if target.selection is None and layer != MASK else {}
        for number, art in arts.items():
            if (home := areas[number].home) is not None and home in kept:
                art = RegionPixels.stacked([kept[home].art.moved(*document.frames[home].rect.origin), art])
                under = set_overflow(under, layer, home, None)
            if not art.region.empty:
                palette = None if layer == MASK else document.sheet.palette_table
                parts.append(FloatingPart(layer, number, Resampler(mirrored(art, areas[number]), palette)))
    lifted = Floating(under, tuple(areas), tuple(parts), Transform(areas[0].region.rect))
    frame, own = confining_frame(document, target), target.selection
    if frame and own and len(areas) == 1 and own.rect.intersection(frame) == own.rect:
        return lifted.confined_to(frame)
    return lifted


def lift_cels(document: Document, target: Target, layers: Sequence[int] = ()) -> Floating:
    """Whole cels, held by a box round the art of the first frame."""
    whole = lift(document, replace(target, selection=None), layers)
    if not (arts := whole.held_art):
        raise UserError("there is nothing in this frame to transform on the selected layers")
    box = Rect.around(art.region.rect for art in arts)
    boxes = selected(replace(target, selection=Region.of(box), mirror_x=False, mirror_y=False, fenced=True))
    parts = []
    for part in whole.parts:
        art = mirrored(mirrored(part.source.art, whole.areas[part.area]), boxes[part.area])
        parts.append(replace(part, source=Resampler(art, part.source.palette)))
    return replace(whole, areas=tuple(boxes), parts=tuple(parts), transform=Transform(box))


def confining_frame(document: Document, target: Target) -> Rect | None:
    """The frame to keep to, unless the target has stricter bounds or the frame has no neighbours to protect."""
    if target.in_frame and target.frame and not target.others and not target.fenced and len(document.frames) > 1:
        return target.frame.rect
    return None
