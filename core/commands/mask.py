"""Commands that make and reshape the mask plane."""

from collections.abc import Callable

import numpy as np

from core.base.geometry import Rect
from core.commands.pixels import (
    FIGURE,
    MASK,
    cut_layer,
    ink_areas,
    make_clear,
    map_plane,
    plane_of,
    store,
    with_all_layers,
)
from core.commands.scope import EVERYWHERE, Scope
from core.compositor.cutout import SOLID_ALPHA, cut_out
from core.imaging.morphology import enclosed, grown
from core.imaging.pixels import Bits, Pixels
from core.imaging.region import Region
from core.model.document import Document
from core.model.transparency import Key, Mask, OwnAlpha


def make_mask(document: Document, threshold: int = SOLID_ALPHA) -> Document:
    """A mask of the pixels that the key leaves and whose alpha is at least `threshold`.

    Hidden and faded layers count in full, or their art would be gone when they were shown again.
    """
    source = with_all_layers(remove_mask(document))

    def figure(band: Rect) -> Pixels:
        cutout = cut_out(source, band)
        return np.asarray(((cutout.stored[..., 3] >= threshold) & ~cutout.cleared) * FIGURE)

    mask = map_plane(plane_of(document, 0), figure)
    masked = document.but(transparency=Mask(mask))
    if isinstance(document.transparency, Key) and len(layers := document.sheet.pixel_layers) > 1:
        # The key cleared each layer by itself, which one mask cannot do.
        for layer in layers:
            for area in ink_areas(masked, layer):
                keyed = cut_layer(document, layer, area).cleared
                masked = make_clear(masked, layer, Region(area, keyed & ((mask.read(area) > 0) | (layer != layers[0]))))
    return masked


def remove_mask(document: Document) -> Document:
    """What the mask hid shows again."""
    return document.but(transparency=OwnAlpha()) if isinstance(document.transparency, Mask) else document


def invert_mask(document: Document, scope: Scope = EVERYWHERE) -> Document:
    mask = plane_of(document, MASK)
    for region in scope.regions(document):
        document = store(document, MASK, region, (mask.read(region.rect) == 0) * FIGURE)
    return document


def grow_mask(document: Document, by: int = 1, scope: Scope = EVERYWHERE) -> Document:
    return _reshape(document, scope, by, lambda figure: grown(figure, by))


def shrink_mask(document: Document, by: int = 1, scope: Scope = EVERYWHERE) -> Document:
    return _reshape(document, scope, by, lambda figure: grown(figure, -by))


def fill_mask_holes(document: Document, scope: Scope = EVERYWHERE) -> Document:
    """A hole is a clear area that the figure shuts off from the edge of its frame."""
    return _reshape(document, scope, None, lambda figure: enclosed(~figure))


def _reshape(document: Document, scope: Scope, reach: int | None, reshaped: Callable[[Bits], Bits]) -> Document:
    mask = plane_of(document, MASK)
    for seen, region in scope.pieces(document, reach):
        before = mask.read(seen) > 0
        after = reshaped(before)
        part = region.rect.within(seen).slices
        document = store(document, MASK, region.where(after[part] != before[part]), after[part] * FIGURE)
    return document
