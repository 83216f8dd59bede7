"""Turns premultiplied colour into the straight colour that documents hold."""

import numpy as np

from core.base.geometry import Rect, bands
from core.imaging.pixels import Pixels


def unpremultiply(pixels: Pixels) -> None:
    """Changes a picture of RGBA in place."""
    for band in bands(Rect(0, 0, pixels.shape[1], pixels.shape[0])):
        part = pixels[band.slices]
        alpha = part[..., 3:].astype(np.uint16)
        part[..., :3] = np.minimum((part[..., :3] * np.uint16(255) + alpha // 2) // np.maximum(alpha, 1), 255)
