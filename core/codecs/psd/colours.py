"""Turns the colours of each of Photoshop's modes and depths into 8-bit RGBA."""

from contextlib import suppress
from io import BytesIO
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms
from psd_tools import PSDImage
from psd_tools.constants import ColorMode, Resource

from core.codecs.bit_depth import depth_notes
from core.imaging.colour_space import ColourSpace
from core.imaging.pixels import Pixels

Channels: TypeAlias = NDArray[Any]  # of 8 or 16 bits, or floats; an ink is at its full level where there is none
Shares: TypeAlias = NDArray[np.float32]  # the same, from 0 to 1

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
    """A column, with a row for each channel or one for all."""
    return np.array([1, 128 / 255, 128 / 255] if psd.color_mode is ColorMode.LAB else [1], np.float32)[:, None]


def full_level(samples: Channels) -> int:
    return 1 if samples.dtype.kind == "f" else int(np.iinfo(samples.dtype).max)


def shares_of(samples: Channels) -> Shares:
    return np.asarray(samples / np.float32(full_level(samples)), np.float32)


class RgbConversion:
    """RGB and grey keep their values. The other modes, and 32 bits a channel, become sRGB."""

    def __init__(self, psd: PSDImage) -> None:
        self._mode, self._linear = psd.color_mode, psd.depth == 32
        profile: bytes = psd.image_resources.get_data(Resource.ICC_PROFILE) or b""
        self._transform = _transform(self._mode, profile)
        unchanged = self._mode in (ColorMode.RGB, ColorMode.INDEXED) and not self._linear
        self.colour_space = ColourSpace(icc=profile) if unchanged else ColourSpace()
        self.notes = [_MODE_NOTES[self._mode]] if self._mode in _MODE_NOTES else []
        self.notes += depth_notes(psd.depth)

    def rgba(self, colour: Channels, alpha: Channels | None) -> Pixels:
        """From a plane for each channel. With no alpha it is opaque."""
        rgb, cover = self._rgb(colour), None if alpha is None else levels_of(alpha)
        if cover is not None:  # white left under clear pixels would show as a fringe in an engine that filters
            rgb = rgb * (cover > 0)
        pixels = np.empty((*rgb.shape[1:], 4), np.uint8)
        for channel in range(3):
            pixels[..., channel] = rgb[channel % len(rgb)]
        pixels[..., 3] = 255 if cover is None else cover
        return pixels

    def _rgb(self, colour: Channels) -> Pixels:
        """From a plane for each channel, to three planes or, for grey, one."""
        if self._linear:
            colour = np.where(colour <= 0.0031308, 12.92 * colour, 1.055 * np.abs(colour) ** (1 / 2.4) - 0.055)
        inks = self._mode is ColorMode.CMYK
        if self._transform is None:
            return levels_of(shares_of(colour[:3]) * shares_of(colour[3]) if inks else colour[:3])
        levels = ~levels_of(colour) if inks else levels_of(colour)
        image = Image.merge(self._transform.input_mode, [Image.fromarray(plane) for plane in levels])
        return np.moveaxis(np.asarray(self._transform.apply(image)), 2, 0)


def _transform(mode: ColorMode, profile: bytes) -> ImageCms.ImageCmsTransform | None:
    srgb = ImageCms.createProfile("sRGB")
    if mode is ColorMode.LAB:
        return ImageCms.buildTransform(ImageCms.createProfile("LAB"), srgb, "LAB", "RGB")
    if mode is ColorMode.CMYK and profile:
        with suppress(ImageCms.PyCMSError, OSError):  # with a damaged profile, the inks are taken as pure
            return ImageCms.buildTransform(ImageCms.ImageCmsProfile(BytesIO(profile)), srgb, "CMYK", "RGB")
    return None


def levels_of(samples: Channels) -> Pixels:
    if samples.dtype == np.uint8:
        return samples
    return np.asarray(np.rint(np.nan_to_num(shares_of(samples)).clip(0, 1) * 255), np.uint8)
