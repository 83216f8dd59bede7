"""Reads and replaces a source's cels wherever they now lie on the document's sheet."""

from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from core.base.geometry import ORIGIN, Point, Rect, bands
from core.commands.layout import blank_value, moved_pieces
from core.commands.overflow import cel_art, overflow_of
from core.commands.pixels import with_layer
from core.imaging.pixels import Pixels, filled_with
from core.imaging.region import Region
from core.model.animation import Frame
from core.model.document import Document
from core.model.frame_index import FrameIndex, index_of
from core.model.layer import Layer, Overflow
from core.model.placement import SourcePart
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.source import LOOSE, NO_ART, ArtDigest, Source
from core.model.source_digests import cel_digest, loose_digest, loose_regions


class CelPlaces:
    """A cel that is still one frame here is that whole frame and its overflow. Any other lies in `Source.parts`."""

    def __init__(self, document: Document, source: Source) -> None:
        self._source, self.areas, self._frames = source, source.areas, document.frames
        self.cels = [*self.areas, LOOSE]  # the frame ids of them all
        self._whole = Rect(0, 0, *(source.size or document.sheet.size))
        self._parts = (SourcePart(self._whole, ORIGIN),) if source.parts is None else source.parts
        self._by_sheet = _index([part.rect for part in self._parts])
        self._by_source = _index([part.source_rect for part in self._parts])
        corners = ((id, self._corner(id)) for id in self.areas if id in document.frames)
        self.corners = {id: corner for id, corner in corners if corner is not None}  # each frame's, in its source's

    def digests(self, sheet: Sheet, layer: Layer) -> dict[int, ArtDigest]:
        """What `layer_records` would give for the layer if it were the source's, without the empty cels."""
        as_read = layer.plane
        if self._source.parts is not None and (self._loose or len(self.corners) < len(self.areas)):
            pieces = moved_pieces(as_read, [(part.rect, part.origin) for part in self._parts])
            as_read = Plane.filled(self._whole.size, as_read.fill).with_pieces(pieces)
        found, linked = {LOOSE: loose_digest(sheet, as_read, self._loose)}, dict[object, ArtDigest]()
        for id, area in self.areas.items():
            if id in self.corners:
                cel, corner = layer.cel(id), self.corners[id]
                if (key := (cel.link, corner) if cel.link else id) not in linked:
                    linked[key] = cel_digest(sheet, layer.plane, self._frames[id].rect, cel.overflow, corner)
                found[id] = linked[key]
            else:
                found[id] = cel_digest(sheet, as_read, area, None)
        return {id: digest for id, digest in found.items() if digest != NO_ART}

    def put(self, document: Document, number: int, theirs: Document, cels: Collection[int]) -> Document:
        """Replaces these cels of a layer with those of the one layer of `theirs`, which is stored as the sheet is."""
        if not cels:
            return document
        document, blank = blank_value(document, number)
        layer, given, records = document.sheet.layers[number], theirs.sheet.layers[0], {}
        plane = layer.plane
        for id in sorted(cels, key=self.corners.__contains__):  # whole frames last, since they clear their margins
            if id in self.corners:
                plane, overflow = self._put_frame(document, plane, blank, theirs, id)
                if overflow != layer.cel(id).overflow:
                    records[id] = layer.cel(id).but(overflow=overflow)
                continue
            for region in self._loose if id == LOOSE else map(Region.of, bands(self.areas[id])):
                for part in self._parts_in(region.rect):
                    plane = _copied(plane, given.plane, part, region)
        if plane is layer.plane and not records:
            return document
        return with_layer(document, number, layer.but(plane=plane, cels=layer.cels | records))

    @cached_property
    def _loose(self) -> list[Region]:
        return [] if self._source.recipe else loose_regions(self._whole, self.areas)  # a recipe brings only frames

    def _parts_in(self, area: Rect) -> Iterator[SourcePart]:
        """Where a rectangle of the source lies."""
        return (self._parts[each.id].inverted().clipped(area).inverted() for each in self._by_source.touching(area))

    def _corner(self, id: int) -> Point | None:
        rect, area = self._frames[id].rect, self.areas[id]
        if self._source.parts is None:
            return ORIGIN if rect == area else None
        inside = [self._parts[each.id].clipped(rect) for each in self._by_sheet.touching(rect)]
        corners = {rect.within(part.rect).moved(*part.origin).within(area).origin for part in inside}
        if len(corners) != 1 or not all(_holds(area, part.source_rect) for part in inside):
            return None
        for part in self._parts_in(area):  # frames that overlapped in the source each have a copy of what they shared
            holders = index_of(self._frames).touching(part.rect)
            if not any(frame.id in self.areas and _holds(frame.rect, part.rect) for frame in holders):
                return None
        return corners.pop()

    def _put_frame(
        self, document: Document, plane: Plane, blank: Pixels, theirs: Document, id: int
    ) -> tuple[Plane, Overflow | None]:
        frame, area, corner, given = self._frames[id], self.areas[id], self.corners[id], theirs.sheet.layers[0]
        window = Rect(*corner, *frame.rect.size).moved(area.x, area.y)
        holes = [hole for hole in self._source.cropped if hole.overlaps(area)]
        if window == area and not holes:
            return _copied(plane, given.plane, SourcePart(frame.rect, area.origin)), given.cel(id).overflow
        pixels, both = filled_with(window.size, blank), window.intersection(area).intersection(given.plane.rect)
        if not both.empty:
            pixels[both.within(window).slices] = given.plane.read(both)
        art = cel_art(theirs, 0, Frame(id, area, ORIGIN)).moved(-corner.x, -corner.y)
        for hole in (hole.intersection(area).within(window) for hole in holes):
            art = art.without(Region.of(hole))
            if not (cut := hole.intersection(window.within(window))).empty:
                pixels[cut.slices] = blank
        inside = art.clipped(window.within(window))
        if not inside.region.empty:
            pixels[inside.region.rect.slices][inside.region.bits] = inside.pixels[inside.region.bits]
        return plane.written(frame.rect.origin, pixels), overflow_of(document, frame, [art])


def _copied(plane: Plane, given: Plane, part: SourcePart, where: Region | None = None) -> Plane:
    """`plane` with a part of `given`, within a region of that. Where both are blank, nothing is read."""
    area = part.source_rect
    if np.array_equal(plane.fill, given.fill):
        ours = plane.bounds(part.rect).within(part.rect).moved(*part.origin)
        area = Rect.around(rect for rect in (ours, given.bounds(area)) if not rect.empty)
    if area.empty:
        return plane
    pixels, on_sheet = given.read(area), area.intersection(given.rect)
    if on_sheet != area and not on_sheet.empty:  # a frame may overhang its sheet
        area, pixels = on_sheet, pixels[on_sheet.within(area).slices]
    at = area.within(part.source_rect).moved(*part.rect.origin).origin
    return plane.written(at, pixels, None if where is None or where.is_rectangle else where.bits_in(area))


def _holds(outer: Rect, inner: Rect) -> bool:
    return outer.intersection(inner) == inner


def _index(rects: list[Rect]) -> FrameIndex:
    return FrameIndex({number: Frame(number, rect, ORIGIN) for number, rect in enumerate(rects)})
