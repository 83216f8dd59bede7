"""Colours that stand for "clear" in a picture with no alpha."""

import numpy as np

from core.base.errors import UserError
from core.imaging.pixels import Bits, Rgb, word_of

MAGENTA: Rgb = (255, 0, 255)
USUAL_KEYS: tuple[Rgb, ...] = (MAGENTA, (0, 255, 0), (0, 255, 255))


def unused_key_colour(used: Bits) -> Rgb:
    """One of the usual keys, else the first free colour down from magenta. `used` has a flag for each colour word."""
    for colour in USUAL_KEYS:
        if not used[word_of(colour)]:
            return colour
    if used.all():
        raise UserError("the art uses every colour, so none is left for a key")
    start = int(word_of(MAGENTA))
    red, green, blue = ((start - int(np.roll(used[::-1], start + 1).argmin())) % len(used)).to_bytes(3, "little")
    return red, green, blue
