"""The pixels of a PSD's layers as straight RGBA: as they are stored, or as psd-tools draws them."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from psd_tools import PSDImage

from core.base.geometry import Rect
from core.codecs.psd.colours import RgbConversion, colour_channels, levels_of
from core.codecs.psd.flattened import composed_bands
from core.imaging.pixels import Pixels

_TRANSPARENCY = -1  # a channel's id; those of the colours count from 0


def rect_of(box: Sequence[int]) -> Rect:
    left, top, right, bottom = box
    return Rect(left, top, right - left, bottom - top)


def stored_pixels(psd: PSDImage, layer: Any, conversion: RgbConversion) -> Pixels:
    """Over the layer's own rectangle, with no mask applied."""
    has_alpha = any(channel.id == _TRANSPARENCY for channel in layer.low_level.channel_info)
    if psd.depth == 8:  # a quarter of the memory of psd-tools' floats
        colour = np.array([layer.topil(channel, apply_icc=False) for channel in range(colour_channels(psd))])
        alpha = np.asarray(layer.topil(_TRANSPARENCY, apply_icc=False)) if has_alpha else None
    else:
        colour, alpha = np.moveaxis(layer.numpy("color"), 2, 0), layer.numpy("shape")[..., 0] if has_alpha else None
    return conversion.rgba(colour, alpha)


def mask_levels(layer: Any, rect: Rect) -> Pixels:
    """How much of each pixel of `rect` the layer's mask lets through."""
    mask, area = layer.mask, rect_of(layer.mask.bbox)
    levels = np.full((rect.h, rect.w), mask.background_color, np.uint8)
    if not (part := area.intersection(rect)).empty and (shares := layer.numpy("mask")) is not None:
        levels[part.within(rect).slices] = levels_of(shares[..., 0][part.within(area).slices])
    if mask.parameters and (density := mask.parameters.user_mask_density) is not None:
        levels = ~((~levels * np.uint16(density) + 127) // 255).astype(np.uint8)
    return levels


def drawn_alone(layer: Any, rect: Rect, conversion: RgbConversion) -> Pixels:
    """With its opacity, masks and effects, its members, and the layers that are clipped to it."""
    from psd_tools.composite import composite

    colour, _, alpha = composite(layer, viewport=(rect.x, rect.y, rect.right, rect.bottom), as_layer=True)
    return conversion.rgba(np.moveaxis(colour, 2, 0), alpha[..., 0])


def drawn_without(psd: PSDImage, left_out: Collection[int], conversion: RgbConversion) -> Pixels:
    """The whole canvas, less the layers of these `id()`s."""
    bands = composed_bands(psd, lambda layer: layer.is_visible() and id(layer) not in left_out)
    return np.concatenate([conversion.rgba(colour, alpha) for _, colour, alpha in bands])
