"""Brings a project of an earlier format up to the present one, looking exactly as it did."""

import numpy as np

from core.imaging.pixels import one_per_pixel
from core.model.document import Document
from core.model.plane import Plane
from core.model.sheet import Arithmetic

_MOST_INK = 0.25  # the share of a plane that may differ from its corner if it is to be made sparse


def from_format_1(document: Document) -> Document:
    """Format 1 blended by the standard formulas. Its layers get their ids from the sheet."""
    if len(document.sheet.layers) < 2:
        return document
    return document.but(sheet=document.sheet.but(arithmetic=Arithmetic.STANDARD))


def plane_from_format_1(plane: Plane) -> Plane:
    """Format 1 stored every layer in full. One that is mostly blank becomes sparse, before the next is decoded."""
    pixels = plane.read()
    values = one_per_pixel(pixels)
    mostly_blank = np.count_nonzero(values != values[-1, -1]) <= _MOST_INK * values.size
    return Plane.sparse(pixels, np.array(pixels[-1, -1])) if mostly_blank else plane
