"""What lies behind an animation in the preview."""

import numpy as np

from core.base.geometry import Point, Size
from core.compositor.buffers import opaque_buffer
from core.imaging.pixels import Rgb, Words
from core.model.stage import Background

_GROUND = 0.78  # how far down a background image the sprite stands


def checkerboard(size: Size, square: int, colours: tuple[Rgb, Rgb]) -> Words:
    shades = opaque_buffer(np.array([[(*colour, 255) for colour in colours]], np.uint8))[0]
    rows = shades[(np.arange(size.w) // square + np.arange(2)[:, None]) % 2]
    return np.asarray(rows[np.arange(size.h) // square % 2])


def backdrop(background: Background, size: Size, origin: Point, zoom: float, checker: tuple[Rgb, Rgb]) -> Words:
    """The background of a buffer in which the sprite stands at `origin`."""
    if (image := background.image) is not None:
        columns = (np.arange(size.w) - origin.x + image.size.w // 2) % image.size.w
        rows = (np.arange(size.h) - origin.y + int(image.size.h * _GROUND)).clip(0, image.size.h - 1)
        return opaque_buffer(np.ascontiguousarray(image.read()[rows[:, None], columns]))
    colours = checker if background.colour is None else (background.colour, background.colour)
    return checkerboard(size, max(2, round(16 / zoom)), colours)
