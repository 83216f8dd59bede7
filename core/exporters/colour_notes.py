"""Tells the artist when a format cannot state the document's colour space."""

from core.codecs.bmp.colour import is_calibrated
from core.codecs.colour_spaces import is_plain_srgb, rgb_profile
from core.imaging.colour_space import ColourSpace


def lost_colour_space(space: ColourSpace, format: str) -> list[str]:
    """PNG holds any; GIF, WebP and BMP hold an ICC profile, and BMP a gamma too. Stating none means sRGB."""
    if format == "PNG" or is_plain_srgb(space) or rgb_profile(space.icc) or (format == "BMP" and is_calibrated(space)):
        return []
    what = "colour space (cICP)" if space.cicp else "gamma and primaries"
    return [f"{format} cannot state this picture's {what}, so its colours may look different; PNG and APNG can."]
