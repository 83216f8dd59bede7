"""Samples of more than 8 bits. The sheet holds only their top 8, so pixels that were not painted take the file's."""

import io

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect
from core.imaging.pixels import Pixels, as_words
from core.importers.images import pillow

Samples = NDArray[np.uint16]  # (h, w, channels)
_OTHER_BYTE = {"16B": "16L", "16L": "16B", "16N": "16B" if np.little_endian else "16L"}


def read_samples(data: bytes) -> Samples | None:
    """Of a PNG or TIFF, turned as Pillow turns it. None unless they are plain grey or RGB, of 16 bits."""
    with pillow.opened(io.BytesIO(data)) as image:
        layouts = {str(tile.args if isinstance(tile.args, str) else (tile.args or ("",))[0]) for tile in image.tile}
    channels, _, packing = layouts.pop().partition(";")
    if layouts or packing not in ("16", *_OTHER_BYTE):
        return None
    if channels == "I":
        return _decoded(data, f"I;{packing}").astype(np.uint16)[..., None]
    if channels == "LA":  # its four bytes, taken as they lie
        return _decoded(data, "RGBA").view(">u2").astype(np.uint16)
    if channels not in ("RGB", "RGBA"):
        return None
    # Pillow keeps the high byte. Told the opposite byte order, it keeps the low one.
    high, low = (_decoded(data, f"{channels};{order}") for order in (packing, _OTHER_BYTE[packing]))
    return np.asarray(high.astype(np.uint16) * 256 + low.astype(np.uint16), np.uint16)


def widened(rgba: Pixels, channels: int, top: int = 65535) -> Samples:
    """As grey, RGB or RGBA, from 0 to `top`."""
    levels = rgba[..., :channels].astype(np.uint32)
    if channels == 1:
        levels[..., 0] = (rgba[..., :3] @ np.array([299, 587, 114], np.uint32) + 500) // 1000
    return ((levels * top + 127) // 255).astype(np.uint16)


def keep_untouched(levels: Samples, rgba: Pixels, old_levels: Samples, old_rgba: Pixels) -> Samples:
    """`levels`, with the old ones wherever the sheet's pixel is as it was read."""
    both = Rect(0, 0, min(rgba.shape[1], old_rgba.shape[1]), min(len(rgba), len(old_rgba))).slices
    np.copyto(levels[both], old_levels[both], where=(as_words(rgba)[both] == as_words(old_rgba)[both])[..., None])
    return levels


def _decoded(data: bytes, layout: str) -> NDArray[np.generic]:
    with pillow.opened(io.BytesIO(data)) as image:
        image.tile = [
            tile._replace(args=(layout, *tile.args[1:]) if isinstance(tile.args, tuple) else layout)
            for tile in image.tile
        ]
        return np.array(image)
