"""Tells the ground from art that has the same colour."""

import numpy as np

from core.analysis.restoration.arrays import Floats, Ints, beside
from core.analysis.restoration.ground import Ground
from core.imaging.morphology import grown
from core.imaging.pixels import Bits

_CLOSE_SHADE = 48
_MOST_GAP_SHARE = 0.12  # of the figures: more of the ground's colour than this inside them is their paint


def could_be_paint(ground: Ground) -> bool:
    """Whether the ground is white, black or grey, which art uses too. Other grounds are chosen to be unlike it."""
    return bool(np.ptp(ground.colour) < 24)


def clear_of_flat(matches: Bits, rgb: np.ndarray, ground: Ground, rim: int = 0) -> Bits:
    """Those of the pixels that match the ground which reach the picture's edge, or are gaps in a figure.

    A gap is lined with the colours that line the figure's outside. The white of an eye is not. Art that has
    shades close to the ground's colour is taken to have that colour too. Soft edges have a `rim` of mixed pixels,
    whose colours say nothing.
    """
    from scipy import ndimage

    labels, outer = _regions(matches)
    outside = outer[labels]
    inside = matches & ~outside
    if not inside.any() or inside.sum() > _MOST_GAP_SHARE * np.count_nonzero(~outside):
        return outside
    art = ~grown(matches, rim)
    within = rgb[art & ~grown(outside, 2) & ~grown(matches, 1)]
    if np.count_nonzero(np.abs(within - ground.colour).max(1) < _CLOSE_SHADE) > 0.01 * (1 + rim) * len(within):
        return outside
    kinds = (rgb.clip(0, 255).astype(np.uint8) // 43) @ np.array([36, 6, 1], np.uint8)
    lining = np.bincount(kinds[np.any(beside(grown(outside, rim)), 0) & art], minlength=216)
    everywhere = np.bincount(kinds[art], minlength=216)
    usual = lining > 0.6 * everywhere * lining.sum() / max(everywhere.sum(), 1)
    lined, all_round = np.zeros(len(outer)), np.zeros(len(outer))
    for neighbour in beside(ndimage.maximum_filter(labels * inside, 2 * rim + 1)):
        touching = (neighbour > 0) & art
        lined += np.bincount(neighbour[touching], usual[kinds[touching]], len(outer))
        all_round += np.bincount(neighbour[touching], minlength=len(outer))
    return np.asarray(outside | (inside & (lined >= (0.6 if rim else 0.85) * all_round)[labels]))


def clear_of_checks(matches: Bits, pattern: Floats, shades: Floats) -> Bits:
    """Those of the pixels that match a checkerboard which are not art of a square's colour, lying over that square.

    `pattern` is the checkerboard, from -1 to 1. `shades` is 1 or -1 where a pixel has the colour of either square.
    """
    labels, outer = _regions(matches)
    light, dark = (np.bincount(labels[side * pattern > 0.3], minlength=len(outer)) for side in (1, -1))
    clear = matches & (outer | (np.minimum(light, dark) >= 2))[labels]
    enclosed = matches & ~clear
    for side in (1, -1):
        # Paint of this shade would lie over the other squares about as often as over its own.
        hidden, seen = enclosed & (side * pattern > 0), ~matches & (shades == side)
        if hidden.sum() > 6 * seen.sum() + 6:
            clear |= hidden
        # Where art of this shade crosses the other squares it is plain to see, and so is the ground. Each spreads
        # from there over the squares of this shade, until they meet.
        unsure = clear & (side * pattern > 0.7)
        art, ground = ~matches & (shades == side) & (side * pattern < 0.3), clear & ~unsure
        while (reached := unsure & np.any(beside(art), 0)).any():
            grounded = unsure & np.any(beside(ground), 0)
            art, ground = art | (reached & ~grounded), ground | grounded
            unsure &= ~(reached | grounded)
        clear &= ~art
    return clear


def outside_only(matches: Bits) -> Bits:
    labels, outer = _regions(matches)
    return outer[labels]


def _regions(matches: Bits) -> tuple[Ints, Bits]:
    """Each pixel's connected region, numbered from 1, and for each number whether it reaches the picture's edge."""
    from scipy import ndimage  # slow to import, and most grounds need no regions

    labels, count = ndimage.label(matches)
    outer = np.zeros(count + 1, bool)
    outer[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = True
    outer[0] = False
    return labels, outer
