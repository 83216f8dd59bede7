"""Finds the original's tilemap, reference or indexed cel that shows the same as some art, so that it can be written."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from core.base.geometry import Point
from core.codecs.aseprite.images import CelImages, moved_bounds
from core.codecs.aseprite.records import INDEXED, AseCel
from core.exporters.writers.aseprite.art import NO_INDEX, Art
from core.exporters.writers.aseprite.colours import Colours
from core.exporters.writers.aseprite.original import Original
from core.exporters.writers.aseprite.placed import PlacedLayer
from core.importers.aseprite.colours import rgba_of

_Look = tuple[tuple[int, ...], bytes] | None


class KeptCels:
    """For one layer of the original, and a file of the original's depth and clear index."""

    def __init__(self, original: Original, images: CelImages, layer: PlacedLayer, colours: Colours) -> None:
        self._original, self._images, self._colours = original, images, colours
        self._id, self._background = layer.layer.id, layer.layer.background
        self._number = original.layers[self._id]

    def find(self, art: Art | None, frame_id: int, frame: int) -> AseCel | None:
        """The frame's own cel, else any that looks the same, moved to where the art is."""
        if not self._cels:
            return None
        look, own = self._look(art, frame), self._original.cel(self._id, frame_id)
        if own is None or not min(own.image.size) or self._look(drawn := self._drawn(own, frame), frame) != look:
            if look not in self._by_look:
                return None
            own, drawn = self._by_look[look]
        dx, dy = (art.at.x - drawn.at.x, art.at.y - drawn.at.y) if art and drawn else (0, 0)
        extra = moved_bounds(own.extra, dx, dy) if own.extra and (dx or dy) else own.extra
        return replace(own, at=Point(own.at.x + dx, own.at.y + dy), extra=extra)

    @cached_property
    def _cels(self) -> list[AseCel]:
        cels = (frame.cels.get(self._number) for frame in self._original.sprite.frames)
        return [cel for cel in cels if cel and cel.link is None and min(cel.image.size)]

    @cached_property
    def _by_look(self) -> dict[_Look, tuple[AseCel, Art | None]]:
        palettes = self._colours.palettes
        if self._colours.depth == INDEXED and any(palette is not palettes[0] for palette in palettes):
            return {}
        return {self._look(drawn := self._drawn(cel, 0), 0): (cel, drawn) for cel in self._cels}

    def _drawn(self, cel: AseCel, frame: int) -> Art | None:
        if (area := self._images.area(self._number, cel)).empty:
            return None
        pixels, colours = self._images.pixels(self._number, cel), self._colours
        if colours.depth != INDEXED:
            return Art.trimmed(area.origin, rgba_of(pixels))
        if not self._original.carried.indexed:
            return Art.trimmed(area.origin, rgba_of(pixels, colours.table(frame, self._background)))
        indices = pixels[..., 0].astype(np.uint16)
        if not self._background:
            indices[indices == colours.clear_index] = NO_INDEX
        return Art.trimmed(area.origin, indices)

    def _look(self, art: Art | None, frame: int) -> _Look:
        if art is None:
            return None
        pixels = art.colours(None) if art.pixels.ndim == 3 else self._colours.stored(art, frame, self._background)
        return pixels.shape, pixels.tobytes()
