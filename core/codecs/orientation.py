"""Turns a picture as its EXIF data says, as browsers and picture viewers do, and back."""

import struct
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from core.imaging.pixels import Pixels

# For each of EXIF's numbers: whether to mirror it left to right, then the quarter turns anticlockwise.
_CHANGES = {2: (True, 0), 3: (False, 2), 4: (True, 2), 5: (True, 1), 6: (False, 3), 7: (True, 3), 8: (False, 1)}


def upright(pixels: Pixels, exif: bytes) -> Pixels:
    mirrored, turns = _stated_change(exif)
    return np.ascontiguousarray(np.rot90(pixels[:, :: -1 if mirrored else 1], turns))


def as_stored(pixels: NDArray[Any], exif: bytes) -> NDArray[Any]:
    """The reverse of `upright`."""
    mirrored, turns = _stated_change(exif)
    return np.ascontiguousarray(np.rot90(pixels, -turns)[:, :: -1 if mirrored else 1])


def _stated_change(exif: bytes) -> tuple[bool, int]:
    """Damaged data changes nothing."""
    with suppress(KeyError, SyntaxError, ValueError, OSError, struct.error):
        if exif:
            (tags := Image.Exif()).load(exif)
            return _CHANGES[tags[ExifTags.Base.Orientation]]
    return False, 0
