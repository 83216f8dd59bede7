"""Seeded art to damage."""

import numpy as np
from PIL import Image, ImageDraw

from core.imaging.morphology import grown_without_corners

OUTLINE = 24, 20, 40, 255


def palette(rng, count):
    """Colours that are plainly different from each other, from the outline, and from any grey."""
    colours = []
    while len(colours) < count:
        colour = rng.integers(50, 215, 3)
        if np.ptp(colour) > 50 and all(np.abs(colour - other).max() > 45 for other in colours):
            colours.append(colour)
    return [(*map(int, colour), 255) for colour in colours]


def figure(rng, colours, side=24):
    """Outlined blobs with specks, and a gap through the middle."""
    draw = ImageDraw.Draw(image := Image.new("RGBA", (side, side)))
    draw.ellipse((4, 3, side - 5, side - 4), colours[0])
    for colour in colours:
        x, y = rng.integers(3, side - 10, 2)
        draw.ellipse((x, y, x + rng.integers(4, 8), y + rng.integers(4, 8)), colour)
    pixels = np.array(image)
    specks = (rng.random((side, side)) < 0.12) & (pixels[..., 3] > 0)
    pixels[specks] = np.array(colours)[rng.integers(len(colours), size=specks.sum())]
    pixels[side // 2 - 2 : side // 2 + 2, side // 2 - 2 : side // 2 + 3] = 0
    ink = pixels[..., 3] > 0
    pixels[grown_without_corners(ink, 1) & ~ink] = OUTLINE
    return pixels


def figures(seed, count, side=24):
    rng = np.random.default_rng(seed)
    colours = palette(rng, rng.integers(3, 9))
    return [figure(rng, colours, side) for _ in range(count)]


def sheet(seed, columns=4, rows=2, side=24):
    frames = figures(seed, columns * rows, side)
    return np.vstack([np.hstack(frames[start : start + columns]) for start in range(0, len(frames), columns)])


def smooth_art(seed, size=96):
    """Overlapping discs with anti-aliased edges, which have no pixel grid."""
    rng = np.random.default_rng(seed)
    draw = ImageDraw.Draw(image := Image.new("RGBA", (8 * size, 8 * size)))
    for colour in palette(rng, 5):
        draw.circle(tuple(rng.uniform(2.5, 5.5, 2) * size), rng.uniform(0.8, 2) * size, colour)
    return np.array(image.convert("RGBa").reduce(8).convert("RGBA"))
