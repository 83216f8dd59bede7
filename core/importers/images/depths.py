"""Reduces what Pillow decodes to 8-bit RGBA, where its own conversion would be wrong."""

import io
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from PIL import Image

from core.imaging.pixels import Pixels

_BITS, _PHOTOMETRIC, _SAMPLE_FORMAT = 258, 262, 339  # TIFF's tags
_WHITE_IS_ZERO, _SIGNED = 0, 2


def depth_notes(bits: int) -> tuple[str, ...]:
    return (f"Its {bits} bits a channel were reduced to 8.",) if bits > 8 else ()


def bits_of(image: Any) -> int:
    """The bits a channel in the file, or 8 if there are fewer. Ask before it is loaded."""
    if image.format == "TIFF":
        return int(max(8, *image.tag_v2.get(_BITS, (1,))))
    settings = image.tile[0].args if image.tile else ""
    if image.format == "PPM" and isinstance(settings, tuple):  # its layout and its greatest value
        return max(8, int(settings[1]).bit_length())
    return 16 if ";16" in str(settings) else 8


def converter(image: Image.Image) -> Callable[[Image.Image], Pixels]:
    """A function from a part of this picture to RGBA."""
    if image.mode.startswith("I") or image.mode == "F":
        return partial(_deep_grey, getattr(image, "tag_v2", {}))
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        from PIL import ImageCms

        with suppress(ImageCms.PyCMSError):  # with no usable profile, the inks are taken as ideal
            transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), "CMYK", "RGB")
            return lambda part: _plain(transform.apply(part))
    return _plain


def _plain(part: Image.Image) -> Pixels:
    return np.asarray(part if part.mode == "RGBA" else part.convert("RGBA"))


def _deep_grey(tags: Any, part: Image.Image) -> Pixels:
    """Pillow would clip these, not scale them."""
    levels = np.asarray(part)
    if part.mode == "F":
        grey = np.rint(np.nan_to_num(levels).clip(0, 1) * 255).astype(np.uint8)
    else:
        grey = (levels >> tags.get(_BITS, (16,))[0] - 8).astype(np.uint8)
    if _SIGNED in tags.get(_SAMPLE_FORMAT, ()):
        grey ^= 0x80
    if tags.get(_PHOTOMETRIC) == _WHITE_IS_ZERO:
        grey = ~grey
    alpha = np.full_like(grey, 255)
    if "transparency" in part.info:
        alpha[levels == part.info["transparency"]] = 0
    return np.dstack([grey, grey, grey, alpha])
