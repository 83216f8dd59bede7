"""Turns a picture as its EXIF data says, as browsers and picture viewers do."""

import struct

import numpy as np
from PIL import ExifTags, Image

from core.model.sheet import Sheet

# For each of EXIF's numbers: whether to mirror it left to right, then the quarter turns anticlockwise.
_CHANGES = {2: (True, 0), 3: (False, 2), 4: (True, 2), 5: (True, 1), 6: (False, 3), 7: (True, 3), 8: (False, 1)}


def stated_change(exif: bytes) -> tuple[bool, int] | None:
    """None if the picture is stored upright, or the data is damaged."""
    tags = Image.Exif()
    try:
        tags.load(exif)
        return _CHANGES.get(tags.get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, OSError, struct.error):
        return None


def upright(sheet: Sheet, exif: bytes) -> Sheet:
    if not (change := exif and stated_change(exif)):
        return sheet
    mirrored, turns = change
    pixels = sheet.layers[0].plane.read()[:, :: -1 if mirrored else 1]
    return Sheet.of(np.rot90(pixels, turns).copy(), sheet.palette)
