"""A sprite's cels as pieces of a sheet's planes, with their records."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.base.limits import MAX_PIXELS
from core.base.names import valid_text
from core.base.progress import Progress
from core.codecs.aseprite.images import CelImages
from core.codecs.aseprite.records import INDEXED, AseCel, AseSprite, AseUserData, LayerFlag
from core.imaging.pixels import Pixels, Rgba
from core.imaging.region import Region, RegionPixels
from core.importers.aseprite.colours import colour_table, has_one_palette, rgba_of, sheet_palette
from core.importers.aseprite.pixel_ratio import frame_size, stretch_of, stretched
from core.model.layer import PLAIN_CEL, Cel, Overflow, UserData
from core.model.patches import TILE

_MOST_PIXELS = 2 * MAX_PIXELS  # links and tiles let a small file ask for any number


class CelPiece(NamedTuple):
    frame: int
    at: Point  # from the frame's corner
    pixels: Pixels | None  # on the canvas; linked cels have the same array
    record: Cel


def first_of_link(sprite: AseSprite, layer: int, cel: AseCel) -> AseCel:
    return cel if cel.link is None else sprite.frames[cel.link].cels[layer]


def user_data_of(data: AseUserData | None) -> UserData:
    return UserData(valid_text(data.text or ""), data.colour) if data else PLAIN_CEL.user_data


class Cels:
    """Unpacks every cel, and settles the sheet's `palette`, which is None for RGBA."""

    def __init__(self, sprite: AseSprite, progress: Progress) -> None:
        self._sprite, self._images, self._stretch = sprite, CelImages(sprite), stretch_of(sprite)
        self._canvas = Rect(0, 0, *frame_size(sprite))
        self._backgrounds = {n for n, layer in enumerate(sprite.layers) if layer.flags & LayerFlag.BACKGROUND}
        self._check_amount()
        self._unpacked = {
            (layer, number): self._images.pixels(layer, cel)
            for number, frame in enumerate(progress.through(sprite.frames))
            for layer, cel in frame.cels.items()
            if cel.link is None and not self._images.area(layer, cel).empty
        }
        self._stand_in: int | None = None
        self.palette = self._palette() if has_one_palette(sprite) else None

    def of_layer(self, layer: int) -> Iterator[CelPiece]:
        """Linked cels whose frames have different palettes look different, so they are not linked here."""
        sprite, known = self._sprite, dict[object, CelPiece]()
        for number, frame in enumerate(sprite.frames):
            if (cel := frame.cels.get(layer)) is None:
                continue
            first = number if cel.link is None else cel.link
            key = first, frame.palette.colours if sprite.depth == INDEXED and not self.palette else None
            if key not in known:
                known[key] = self._piece(layer, first, number)
            _, at, pixels, record = known[key]
            yield CelPiece(number, at, pixels, record.but(z_index=cel.z_index) if cel.z_index else record)

    def _piece(self, layer: int, first: int, frame: int) -> CelPiece:
        cel = self._sprite.frames[first].cels[layer]
        record = Cel(cel.opacity, 0, frame + 1, user_data_of(cel.user_data))
        area = stretched(self._images.area(layer, cel), self._stretch)
        if area.empty:
            return CelPiece(frame, area.origin, None, record)
        pixels = self._stored(layer, frame, self._unpacked[layer, first])
        if self._stretch != (1, 1):
            pixels = pixels.repeat(self._stretch.h, 0).repeat(self._stretch.w, 1)
        if (inside := area.intersection(self._canvas)) == area:
            return CelPiece(frame, area.origin, pixels, record)
        ink = np.array([colour[3] > 0 for colour in self.palette])[pixels] if self.palette else pixels[..., 3] > 0
        outside = RegionPixels(Region(area, ink), pixels).without(Region.of(self._canvas))
        shown = None if inside.empty else pixels[inside.within(area).slices].copy()
        return CelPiece(frame, inside.origin, shown, record.but(overflow=Overflow.of(outside)))

    def _stored(self, layer: int, frame: int, pixels: Pixels) -> Pixels:
        sprite, solid = self._sprite, layer in self._backgrounds
        if sprite.depth != INDEXED:
            return rgba_of(pixels)
        if not self.palette:
            return rgba_of(
                pixels, colour_table(sprite.frames[frame].palette.colours, None if solid else sprite.clear_index)
            )
        if solid and self._stand_in is not None:
            pixels = np.where(pixels == sprite.clear_index, np.uint8(self._stand_in), pixels)
        return pixels[..., 0]

    def _palette(self) -> tuple[Rgba, ...] | None:
        sprite, canvas = self._sprite, Rect(0, 0, *self._sprite.size)
        all_solid = self._backgrounds == {0} == set(range(len(sprite.layers))) and all(
            0 in frame.cels and self._images.area(0, frame.cels[0]) == canvas for frame in sprite.frames
        )
        backgrounds = (pixels for (layer, _), pixels in self._unpacked.items() if layer in self._backgrounds)
        shows = colour_table(sprite.frames[0].palette.colours, None)[sprite.clear_index, 3] > 0
        solid_clear = bool(shows) and not all_solid and any(sprite.clear_index in pixels for pixels in backgrounds)
        highest = max((int(pixels.max()) for pixels in self._unpacked.values()), default=0)
        palette = sheet_palette(sprite, highest, all_solid, solid_clear)
        self._stand_in = len(palette) - 1 if palette and solid_clear else None
        return palette

    def _check_amount(self) -> None:
        """Where frames lie on the planes' tiles, a linked cel shares all its pixels and costs a pointer a tile."""
        sprite, total = self._sprite, 0
        on_tiles = not (self._canvas.w % TILE or self._canvas.h % TILE)
        links_share = sprite.depth != INDEXED or has_one_palette(sprite)
        for frame in sprite.frames:
            for layer, cel in frame.cels.items():
                area = stretched(self._images.area(layer, cel), self._stretch)
                if cel.link is None or not links_share:
                    total += max(math.prod(area.size), math.prod(cel.image.size))
                else:
                    total += math.prod(area.intersection(self._canvas).size) // (TILE if on_tiles else 1)
        if total > _MOST_PIXELS:
            raise UserError(f"its cels are past the limit of {_MOST_PIXELS / 1e6:.0f} million pixels")
