"""Regions whose pixels are not stored as they look: premultiplied by alpha, or in a polygon among other frames."""

import numpy as np

from core.base.geometry import Rect
from core.imaging.pixels import Bits, Pixels, unpremultiply
from core.importers.imported import PageRegion


def unpremultiplied(stored: Pixels) -> Pixels:
    unpremultiply(colours := stored.copy())
    return colours


def _premultiplied(colours: Pixels) -> Pixels:
    stored = colours.copy()
    stored[..., :3] = (colours[..., :3] * colours[..., 3:].astype(np.uint16) + 127) // 255
    return stored


def paste(piece: Pixels, region: PageRegion, before: Pixels, page: Pixels) -> None:
    """Stores the region's pixels, turned as they lie, on the page.

    Only those that differ from the page as it was `before`, or a frame that shares them would paint the old ones back.
    """
    inside = region.rect.intersection(Rect(0, 0, page.shape[1], page.shape[0]))
    part = inside.within(region.rect).slices
    piece, old = piece[part], before[inside.slices]
    differs = piece != (unpremultiplied(old) if region.premultiplied else old)
    changed = (differs.any(2) if page.ndim == 3 else differs) & own_pixels(region)[part]
    page[inside.slices][changed] = (_premultiplied(piece) if region.premultiplied else piece)[changed]


def own_pixels(region: PageRegion) -> Bits:
    """Over the region's rectangle, as it lies on the page: the pixels whose middles are in its polygon."""
    own = np.full((region.rect.h, region.rect.w), not region.triangles)
    for corners in region.triangles:
        xs, ys = zip(*corners, strict=True)
        left, top = int(np.floor(min(xs))), int(np.floor(min(ys)))
        box = Rect(left, top, int(np.ceil(max(xs))) - left, int(np.ceil(max(ys))) - top).intersection(region.rect)
        turn = np.sign((xs[1] - xs[0]) * (ys[2] - ys[0]) - (ys[1] - ys[0]) * (xs[2] - xs[0]))
        if turn and not box.empty:
            x, y = np.arange(box.x, box.right) + 0.5, np.arange(box.y, box.bottom)[:, None] + 0.5
            inside = np.ones((box.h, box.w), bool)
            for (ax, ay), (bx, by) in zip(corners, (*corners[1:], corners[0]), strict=True):
                inside &= turn * (bx - ax) * (y - ay) >= turn * (by - ay) * (x - ax)
            own[box.within(region.rect).slices] |= inside
    return own
