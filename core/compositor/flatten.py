"""Carries out a render plan. The work follows the layers' art, not their number times the area."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from core.base.geometry import Rect
from core.compositor.blending import blend_onto, cross_faded
from core.compositor.effects import with_effects
from core.compositor.render_plan import PlanItem
from core.imaging.pixels import ALPHA_BITS, COLOUR_BITS, Pixels, as_words
from core.model.layer import Layer
from core.model.sheet import Arithmetic


class LayerPixels(Protocol):
    """Areas are in the picture's pixels, which are every `step`th of the sheet's."""

    step: int

    def bounds(self, layer: Layer, area: Rect) -> Rect:
        """The part of an area where a layer may show."""

    def read(self, layer: Layer, area: Rect) -> Pixels:
        """Straight RGBA."""


class Flattener:
    def __init__(self, layers: LayerPixels, arithmetic: Arithmetic, frame: Rect | None) -> None:
        """Effects see only the art in `frame`. Without one they are not drawn."""
        self._layers, self._arithmetic, self._frame = layers, arithmetic, frame

    def draw(self, plan: Sequence[PlanItem], canvas: Pixels, area: Rect) -> None:
        """Changes `canvas`, which covers `area`."""
        for item in plan:
            part = self._bounds(item, area)
            if part.w <= 0 or part.h <= 0:
                continue
            below = canvas[part.within(area).slices]
            if item.passes_through:
                self.draw(item.members, above := below.copy(), part)
                below[:] = cross_faded(below, above, item.opacity)
            else:
                blend_onto(below, self._picture(item, part), item.layer.blend, item.opacity, self._arithmetic)

    def _bounds(self, item: PlanItem, area: Rect) -> Rect:
        if (effects := item.layer.effects) and self._frame:
            art = self._art_bounds(item, area.grown(effects.reach).intersection(self._frame))
            return art if art.empty else art.grown(effects.reach).intersection(area)
        return self._art_bounds(item, area)

    def _art_bounds(self, item: PlanItem, area: Rect) -> Rect:
        if item.layer.group:
            return Rect.around(self._bounds(member, area) for member in item.members)
        return self._layers.bounds(item.layer, area)

    def _picture(self, item: PlanItem, area: Rect) -> Pixels:
        if (effects := item.layer.effects) and self._frame:
            seen = area.grown(effects.reach).intersection(self._frame)
            return with_effects(self._art(item, seen), effects, self._layers.step)[area.within(seen).slices]
        return self._art(item, area)

    def _art(self, item: PlanItem, area: Rect) -> Pixels:
        if item.layer.group:
            self.draw(item.members, picture := np.zeros((area.h, area.w, 4), np.uint8), area)
        else:
            picture = self._layers.read(item.layer, area)
        if item.clipped:  # they blend as if it were opaque, and then take its alpha
            alpha, picture = as_words(picture) & ALPHA_BITS, picture.copy()
            words = as_words(picture)
            words |= ALPHA_BITS
            self.draw(item.clipped, picture, area)
            words[:] = words & COLOUR_BITS | alpha
        return picture
