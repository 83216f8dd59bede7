"""Carries out a render plan. The work follows the layers' art, not their number times the area."""

from collections.abc import Callable, Sequence

import numpy as np

from core.base.geometry import Rect
from core.compositor.blending import blend_onto, cross_faded
from core.compositor.render_plan import PlanItem
from core.imaging.pixels import ALPHA_BITS, COLOUR_BITS, Pixels, as_words
from core.model.layer import BlendMode, Layer
from core.model.sheet import Arithmetic


class Flattener:
    """Draws layers onto canvases. Areas are in the canvas's pixels, which need not be the sheet's."""

    def __init__(
        self, bounds: Callable[[Layer, Rect], Rect], read: Callable[[Layer, Rect], Pixels], arithmetic: Arithmetic
    ) -> None:
        """`bounds` gives the part of an area where a layer may show, and `read` its straight RGBA there."""
        self._layer_bounds, self._read, self._arithmetic = bounds, read, arithmetic

    def draw(self, plan: Sequence[PlanItem], canvas: Pixels, area: Rect) -> None:
        """Changes `canvas`, which covers `area`."""
        for item in plan:
            part = self._bounds(item, area)
            if part.w <= 0 or part.h <= 0:
                continue
            below, layer = canvas[part.within(area).slices], item.layer
            if layer.blend is BlendMode.PASS_THROUGH and not item.clipped and not layer.clipped:
                self.draw(item.members, above := below.copy(), part)
                below[:] = cross_faded(below, above, item.opacity)
            else:
                blend_onto(below, self._picture(item, part), layer.blend, item.opacity, self._arithmetic)

    def _bounds(self, item: PlanItem, area: Rect) -> Rect:
        if item.layer.group:
            return Rect.around(self._bounds(member, area) for member in item.members)
        return self._layer_bounds(item.layer, area)

    def _picture(self, item: PlanItem, area: Rect) -> Pixels:
        if item.layer.group:
            self.draw(item.members, picture := np.zeros((area.h, area.w, 4), np.uint8), area)
        else:
            picture = self._read(item.layer, area)
        if item.clipped:  # they blend as if it were opaque, and then take its alpha
            alpha, picture = as_words(picture) & ALPHA_BITS, picture.copy()
            words = as_words(picture)
            words |= ALPHA_BITS
            self.draw(item.clipped, picture, area)
            words[:] = words & COLOUR_BITS | alpha
        return picture
