"""Checksums of cels and layers, which tell later who changed what. Their cost follows the ink.

A checksum does not depend on how a plane is stored, or on where the frame lies on the sheet.
"""

import struct
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from core.base.geometry import ORIGIN, Point, Rect, bands
from core.imaging.pixels import Bits, Pixels, as_words, ink_bounds
from core.imaging.region import Region, RegionPixels
from core.model.animation import Frame
from core.model.frame_index import FrameIndex
from core.model.layer import PLAIN_CEL, Cel, Layer, Overflow
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.source import LOOSE, NO_ART, NO_CEL, ArtDigest, Source, SourceCel, SourceLayer

if TYPE_CHECKING:
    from core.model.document import Document

_NOT_SETTINGS = {"id", "parent", "plane", "cels", "link", "overflow"}  # each is merged in a way of its own


def recorded(source: Source, document: "Document") -> Source:
    """The record of files that read as `document`."""
    sheet = document.sheet
    source = source.but(size=sheet.size, frames=document.frames, animations=document.animations)
    return source.but(layers=layer_records(sheet, source.areas), palette=sheet.palette, swatches=document.swatches)


def layer_records(sheet: Sheet, areas: dict[int, Rect], loose: bool = True) -> dict[int, SourceLayer]:
    """`areas` are the frames' rectangles, by id. With `loose`, the art outside them is recorded too."""
    outside = cache(lambda: loose_regions(sheet.rect, areas))
    return {
        layer.id: SourceLayer(
            layer.name,
            layer.parent,
            layer.group,
            setting_digests(layer),
            {} if layer.group else CelRecords(sheet, layer, areas, outside if loose else list),
        )
        for layer in sheet.layers
    }


class CelRecords(Mapping[int, SourceCel]):
    """A layer's cels by frame id, worked out when first read: only a merge or a save needs them, not an export."""

    def __init__(self, sheet: Sheet, layer: Layer, areas: dict[int, Rect], loose: Callable[[], list[Region]]) -> None:
        self._sheet, self._layer, self._areas, self._loose = sheet, layer, areas, loose

    @cached_property
    def _cels(self) -> dict[int, SourceCel]:
        sheet, layer, cels, linked = self._sheet, self._layer, {}, dict[int, ArtDigest]()
        for id, rect in self._areas.items():
            cel = layer.cel(id)
            art = linked.get(cel.link) or cel_digest(sheet, layer.plane, rect, cel.overflow)
            if cel.link:
                linked[cel.link] = art
            cels[id] = SourceCel(art, None, cel.link, {} if cel is PLAIN_CEL else setting_digests(cel))
        cels[LOOSE] = SourceCel(loose_digest(sheet, layer.plane, self._loose()))
        return {id: cel for id, cel in cels.items() if cel != NO_CEL}

    def __getitem__(self, frame: int) -> SourceCel:
        return self._cels[frame]

    def __iter__(self) -> Iterator[int]:
        return iter(self._cels)

    def __len__(self) -> int:
        return len(self._cels)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, CelRecords) and other._layer is self._layer:
            ours, theirs = ((each._sheet.palette, each._areas, each._loose is list) for each in (self, other))
            if ours == theirs:
                return True
        return self._cels == (other._cels if isinstance(other, CelRecords) else other)

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return dict, (self._cels,)


def setting_digests(part: Layer | Cel) -> dict[str, int]:
    """A checksum of each setting that is not at its default."""
    values = ((name, getattr(part, name), default) for name, default in setting_defaults(type(part)).items())
    return {name: zlib.crc32(msgspec.json.encode(value)) for name, value, default in values if value != default}


@cache
def setting_defaults(kind: type[Layer | Cel]) -> dict[str, object]:
    return {field.name: field.default for field in msgspec.structs.fields(kind) if field.name not in _NOT_SETTINGS}


def cel_digest(sheet: Sheet, plane: Plane, rect: Rect, overflow: Overflow | None, at: Point = ORIGIN) -> ArtDigest:
    """Of the art in `rect` and its overflow, as if the corner of `rect` lay at `at`."""
    area = _written_area(sheet, plane, rect)
    if overflow is None:
        return NO_ART if area.empty else _digest(sheet, plane.read(area), area.within(rect).moved(*at), None, NO_ART)
    art = overflow.art
    if not area.empty:
        art = RegionPixels.stacked([art, RegionPixels(Region.of(area.within(rect)), plane.read(area))])
    return _digest(sheet, art.pixels, art.region.rect.moved(*at), art.region.bits, NO_ART)


def loose_digest(sheet: Sheet, plane: Plane, regions: list[Region]) -> ArtDigest:
    """Of the art in `loose_regions`."""
    digest = NO_ART
    for region in regions:
        if not (area := _written_area(sheet, plane, region.rect)).empty:
            digest = _digest(sheet, plane.read(area), area, region.bits[area.within(region.rect).slices], digest)
    return digest


def loose_regions(whole: Rect, areas: dict[int, Rect]) -> list[Region]:
    """What of `whole` lies in none of the areas, in bands."""
    return [region for region in _uncovered(whole, areas) if not region.rect.empty]


def _uncovered(whole: Rect, areas: dict[int, Rect]) -> Iterator[Region]:
    index = FrameIndex({id: Frame(id, rect, ORIGIN) for id, rect in areas.items()})
    for band in bands(whole):
        if not (frames := index.touching(band)):
            yield Region.of(band)
            continue
        bits = np.ones((band.h, band.w), bool)
        for frame in frames:
            bits[frame.rect.intersection(band).within(band).slices] = False
        if bits.any():
            yield Region(band, bits).trimmed()


def _written_area(sheet: Sheet, plane: Plane, rect: Rect) -> Rect:
    blank = not (
        plane.fill.tobytes().strip(b"\0") if sheet.palette_table is None else sheet.palette_table[plane.fill, 3]
    )
    return plane.bounds(rect) if blank else rect.intersection(plane.rect)


def _digest(sheet: Sheet, stored: Pixels, rect: Rect, where: Bits | None, before: ArtDigest) -> ArtDigest:
    """Zero pixels and clear palette entries count as nothing, so blank margins make no difference."""
    table = sheet.palette_table
    words = as_words(stored) if table is None else (as_words(table) * (table[:, 3] > 0)).take(stored)
    if where is not None:
        words = words * where
    ink = words != 0
    if (box := ink_bounds(ink)).empty:
        return before
    place = struct.pack("<4i", *box.moved(rect.x, rect.y))
    colours = zlib.crc32(np.ascontiguousarray(words[box.slices]).data, zlib.crc32(place, before[0]))
    if table is None:
        return colours, 0
    ink = ink[box.slices]
    shape = zlib.crc32(np.packbits(ink).data, zlib.crc32(place, before[1]))
    return colours, zlib.crc32(np.ascontiguousarray(stored[box.slices] * ink).data, shape)
