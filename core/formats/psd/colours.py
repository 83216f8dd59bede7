"""Turns the colours of each of Photoshop's modes and depths into 8-bit RGBA."""

from contextlib import suppress
from io import BytesIO
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms
from psd_tools import PSDImage
from psd_tools.constants import ColorMode, Resource

from core.base.pixels import Pixels
from core.model.colour_space import ColourSpace

Shares: TypeAlias = NDArray[np.float32]  # from 0 to 1, with the channels last; an ink is 1 where there is none

_CHANNELS = {ColorMode.RGB: 3, ColorMode.LAB: 3, ColorMode.CMYK: 4}
_MODE_NOTES = {
    ColorMode.CMYK: "Its CMYK colours were converted to RGB.",
    ColorMode.LAB: "Its Lab colours were converted to RGB.",
    ColorMode.DUOTONE: "It was opened in grey, without its duotone inks.",
    ColorMode.MULTICHANNEL: "Its channels were taken as cyan, magenta and yellow, or if fewer than three as grey.",
}


def colour_channels(psd: PSDImage) -> int:
    if psd.color_mode is ColorMode.MULTICHANNEL and psd.channels >= 3:
        return 3
    return _CHANNELS.get(psd.color_mode, 1)


def white_of(psd: PSDImage) -> Shares:
    return np.array([1, 128 / 255, 128 / 255] if psd.color_mode is ColorMode.LAB else [1], np.float32)


class Conversion:
    """RGB and grey keep their values. The other modes, and 32 bits a channel, become sRGB."""

    def __init__(self, psd: PSDImage) -> None:
        self._mode, self._linear = psd.color_mode, psd.depth == 32
        profile: bytes = psd.image_resources.get_data(Resource.ICC_PROFILE) or b""
        self._transform = _transform(self._mode, profile)
        unchanged = self._mode in (ColorMode.RGB, ColorMode.INDEXED) and not self._linear
        self.colour_space = ColourSpace(icc=profile) if unchanged else ColourSpace()
        self.notes = [_MODE_NOTES[self._mode]] if self._mode in _MODE_NOTES else []
        if psd.depth > 8:
            self.notes.append(f"Its {psd.depth} bits a channel were reduced to 8.")

    def rgba(self, colour: Shares, alpha: Shares) -> Pixels:
        colour = colour.clip(0, 1)
        if self._linear:
            colour = np.where(colour <= 0.0031308, 12.92 * colour, 1.055 * colour ** (1 / 2.4) - 0.055)
        pixels = np.empty((*colour.shape[:2], 4), np.uint8)
        pixels[..., :3], pixels[..., 3:] = self._rgb(colour), _levels(alpha)
        return pixels

    def _rgb(self, colour: Shares) -> Pixels:
        if self._transform is None:
            return _levels(colour[..., :3] * colour[..., 3:] if self._mode is ColorMode.CMYK else colour[..., :3])
        levels = _levels(1 - colour if self._mode is ColorMode.CMYK else colour)
        bands = [Image.fromarray(np.ascontiguousarray(band)) for band in np.moveaxis(levels, 2, 0)]
        return np.asarray(self._transform.apply(Image.merge(self._transform.input_mode, bands)))


def _transform(mode: ColorMode, profile: bytes) -> ImageCms.ImageCmsTransform | None:
    srgb = ImageCms.createProfile("sRGB")
    if mode is ColorMode.LAB:
        return ImageCms.buildTransform(ImageCms.createProfile("LAB"), srgb, "LAB", "RGB")
    if mode is ColorMode.CMYK and profile:
        with suppress(ImageCms.PyCMSError, OSError):  # with a damaged profile, the inks are taken as pure
            return ImageCms.buildTransform(ImageCms.ImageCmsProfile(BytesIO(profile)), srgb, "CMYK", "RGB")
    return None


def _levels(shares: Shares) -> Pixels:
    return np.asarray(np.rint(np.nan_to_num(shares).clip(0, 1) * 255), np.uint8)
