"""Selects every pixel of a colour."""

from collections.abc import Sequence

import numpy as np

from core.base.geometry import Rect, bands
from core.commands.inks import Ink, entry_of
from core.commands.pixels import MASK, cut_layer, ink_area, plane_of
from core.imaging.pixels import Bits, near_colour
from core.imaging.region import Region
from core.model.document import Document


def pixels_of_colour(
    document: Document, layers: Sequence[int], within: Rect, ink: Ink, tolerance: int
) -> Region | None:
    """Those that show it in any of the layers, give or take `tolerance` in each channel. None if there are none.

    A clear ink finds where none of the layers shows anything. On the mask, any other finds the figure.
    """
    within, clear = within.intersection(document.sheet.rect), not ink.colour[3]
    found = np.zeros((within.h, within.w), bool)
    for layer in layers:
        for band in bands(within) if not within.empty else ():
            if not (area := band if layer == MASK else ink_area(document, layer, band)).empty:
                found[area.within(within).slices] |= _matches(document, layer, area, ink, tolerance)
    region = Region(within, ~found if clear else found)
    return None if region.empty else region.trimmed()


def _matches(document: Document, layer: int, rect: Rect, ink: Ink, tolerance: int) -> Bits:
    """For a clear ink, the pixels that do not match."""
    if layer == MASK:
        return plane_of(document, MASK).read(rect) > 0
    cutout = cut_layer(document, layer, rect)
    alike = cutout.ink
    if not ink.colour[3]:
        return alike & (cutout.stored[..., 3] > tolerance)
    if not tolerance and ink.entry is not None and entry_of(document.sheet.palette or (), ink) == ink.entry:
        return np.asarray(alike & (plane_of(document, layer).read(rect) == ink.entry))
    return alike & near_colour(cutout.stored, ink.colour, tolerance)
