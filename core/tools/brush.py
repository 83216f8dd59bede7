"""The brush: a round or square tip, or a picture taken from the selection."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from core.base.errors import UserError
from core.base.geometry import ORIGIN, Point, Rect
from core.commands.inks import Ink, rgba_of
from core.commands.pixels import MASK, cut_layer, plane_of
from core.imaging.pixels import one_per_pixel
from core.imaging.region import Region
from core.model.document import Document
from core.tools import raster
from core.tools.coloured_region import ColouredRegion, merged
from core.tools.paint import InkMode, Paint
from core.tools.picker import FIGURE_INK
from core.tools.pointer import Pointer
from core.tools.target import Target

MAX_BRUSH = 64
MAX_PICTURE = 256  # pixels a side
_STAMPS_A_REGION = 64


@dataclass(frozen=True, eq=False)
class BrushPicture:
    region: ColouredRegion  # with its middle at the origin
    inks: tuple[Ink, ...]
    own_colours: bool = True  # else only its shape counts
    repeats: bool = False  # as a texture, which the brush uncovers; else it is stamped at each point
    anchor: Point = ORIGIN  # where a copy of the texture has its corner

    def texture(self, region: Region) -> Region:
        """The pixels of `region` that copies of the picture, side by side, cover."""
        (x, y, w, h), own = region.rect.moved(-self.anchor.x, -self.anchor.y), self.region
        places = np.ix_(np.arange(y, y + h) % own.rect.h, np.arange(x, x + w) % own.rect.w)
        bits = own.bits[places] & region.bits
        return ColouredRegion(region.rect, bits, own.numbers[places]) if self.own_colours else Region(region.rect, bits)


def picture_from(document: Document, layer: int, selection: Region) -> BrushPicture:
    """The selected pixels that show in a layer, or that are set in the mask."""
    selection = selection.clipped(document.sheet.rect)
    if max(selection.rect.size) > MAX_PICTURE:
        raise UserError(f"a brush can be at most {MAX_PICTURE} pixels a side; select less")
    plane = plane_of(document, layer)
    shown = plane.read(selection.rect) > 0 if layer == MASK else cut_layer(document, layer, selection.rect).ink
    if (region := selection.where(shown).trimmed()).empty:
        raise UserError("there is nothing there to make a brush from on this layer")
    stored, numbers = plane.read(region.rect), np.zeros(region.bits.shape, np.int32)
    inks: tuple[Ink, ...] = (FIGURE_INK,)
    if layer != MASK:
        values, firsts, numbers[region.bits] = np.unique(one_per_pixel(stored)[region.bits], True, True)
        colours = document.sheet.colours_of(stored)[region.bits][firsts]
        entries = [None] * len(values) if plane.is_rgba else values.tolist()
        inks = tuple(map(Ink, map(rgba_of, colours), entries))
    w, h = region.rect.size
    return BrushPicture(ColouredRegion(Rect(-(w // 2), -(h // 2), w, h), region.bits, numbers), inks)


@dataclass(frozen=True)
class Brush:
    size: int = 1
    round: bool = True
    pixel_perfect: bool = False
    pressure: bool = True  # a lighter touch makes it smaller
    picture: BrushPicture | None = None  # in place of the tip

    @property
    def tip(self) -> Region:
        """What it covers when it is set down at the origin."""
        if self.picture is None:
            return raster.dab(ORIGIN, self.size, self.round)
        region = self.picture.region
        if self.picture.repeats:
            return Region.of(region.rect)
        return region if self.picture.own_colours else Region(region.rect, region.bits)

    @property
    def width(self) -> int:
        return self.size if self.picture is None else max(self.picture.region.rect.size)

    def size_at(self, pointer: Pointer) -> int:
        return max(1, round(self.size * pointer.pressure)) if self.pressure else self.size

    def loaded(self, paint: Paint, target: Target) -> tuple["Brush", Paint]:
        """The brush and paint to draw with. A picture's own colours take the ink's place, but for shading."""
        if (picture := self.picture) is None:
            return self, paint
        own_colours = picture.own_colours and paint.mode is not InkMode.SHADE
        anchor = target.frame.rect.moved(*target.frame.pivot).origin if target.frame else ORIGIN
        brush = replace(self, picture=replace(picture, own_colours=own_colours, anchor=anchor))
        return brush, replace(paint, inks=picture.inks) if own_colours else paint

    def trace(self, path: raster.Path, sizes: NDArray[np.intp] | None = None) -> list[Region]:
        """What it covers along a path, at its own size or a size for each point."""
        if self.picture is None:
            return raster.trace(path, self.size if sizes is None else sizes, self.round)
        tip = self.tip
        stamps = [tip.moved(x, y) for x, y in path.tolist()]
        parts = [merged(stamps[start : start + _STAMPS_A_REGION]) for start in range(0, len(stamps), _STAMPS_A_REGION)]
        return list(map(self.picture.texture, parts)) if self.picture.repeats else parts
