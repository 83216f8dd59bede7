"""Between 8-bit RGBA and a file's own samples, where Pillow's conversion would be wrong or it has none."""

import io
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from core.base.geometry import Rect
from core.codecs.pillow_internals import decoder_arguments
from core.imaging.pixels import Pixels, as_words

Samples = NDArray[np.uint16]  # (h, w, channels)
_CHANNELS = {1: [0], 2: [0, 3], 3: [0, 1, 2], 4: [0, 1, 2, 3]}
_BITS, _PHOTOMETRIC, _SAMPLE_FORMAT = 258, 262, 339  # TIFF's tags
_WHITE_IS_ZERO, _SIGNED = 0, 2


def depth_notes(bits: int) -> tuple[str, ...]:
    return (f"Its {bits} bits a channel were reduced to 8.",) if bits > 8 else ()


def bits_of(image: Any) -> int:
    """The bits a channel in the file, or 8 if there are fewer. Ask before it is loaded."""
    if image.format == "TIFF":
        return int(max(8, *image.tag_v2.get(_BITS, (1,))))
    raw_mode, *rest = next(iter(decoder_arguments(image)), ("",))
    if image.format == "PPM" and rest:  # its greatest value
        return max(8, int(rest[0]).bit_length())
    return 16 if ";16" in str(raw_mode) else 8


def rgba_converter(image: Image.Image) -> Callable[[Image.Image], Pixels]:
    """A function from a part of this picture to RGBA."""
    if image.mode.startswith("I") or image.mode == "F":
        return partial(_deep_grey, getattr(image, "tag_v2", {}))
    if image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        from PIL import ImageCms

        with suppress(ImageCms.PyCMSError):  # with no usable profile, the inks are taken as ideal
            transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), "CMYK", "RGB")
            return lambda part: _plain(transform.apply(part))
    return _plain


def samples_of(rgba: Pixels, channels: int, top: int = 65535) -> Samples:
    """As grey, grey and alpha, RGB or RGBA, from 0 to `top`."""
    levels = rgba[..., _CHANNELS[channels]].astype(np.uint32)
    if channels < 3:
        levels[..., 0] = (rgba[..., :3] @ np.array([299, 587, 114], np.uint32) + 500) // 1000
    return ((levels * top + 127) // 255).astype(np.uint16)


def keep_untouched(levels: Samples, rgba: Pixels, old_levels: Samples, old_rgba: Pixels) -> Samples:
    """`levels`, with the old ones wherever the 8-bit pixel is as it was read, so that no depth is lost there."""
    both = Rect(0, 0, min(rgba.shape[1], old_rgba.shape[1]), min(len(rgba), len(old_rgba))).slices
    np.copyto(levels[both], old_levels[both], where=(as_words(rgba)[both] == as_words(old_rgba)[both])[..., None])
    return levels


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
