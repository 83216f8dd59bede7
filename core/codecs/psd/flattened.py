"""A PSD's flattened picture in bands of rows: the one that it stores, or one composed from its layers."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from psd_tools import PSDImage
from psd_tools.api.utils import get_transparency_index, has_transparency
from psd_tools.constants import ColorMode, Compression

from core.base.errors import UserError
from core.base.limits import MAX_PIXELS, check_layer_area, check_size
from core.codecs.binary import CUT_SHORT
from core.codecs.psd.colours import Channels, Shares, colour_channels, full_level, shares_of, white_of

_TYPES = {1: "u1", 8: "u1", 16: ">u2", 32: ">f4"}
_MOST_BYTES = 16 * MAX_PIXELS  # of all channels: a small file can claim 56 of them
_BAND_PIXELS = 2**18
_COMPOSED_BAND_PIXELS = 2**22  # larger, as the layers are decoded again for each
_ROUNDING = 3 / 255
_STRAY_SHARE = 0.05


class ChannelRows(NamedTuple):
    rows: slice
    colour: Channels  # a plane for each channel of the file's colour mode
    alpha: Channels | None


def stored_planes(psd: PSDImage) -> Channels:
    """Every channel of the stored picture, in the file's depth. A bitmap has 255 for white."""
    header, image = psd.low_level.header, psd.low_level.image_data
    rows = psd.channels * psd.height
    if rows * psd.width * psd.depth // 8 > _MOST_BYTES:
        raise UserError(f"its {psd.channels} channels are past the limit of 4 GB")
    if image.compression == Compression.RLE:  # psd-tools would fill the missing rows with black
        lengths = np.frombuffer(image.data, f">u{2 * psd.version}", rows)
        if lengths.nbytes + int(lengths.sum()) > len(image.data):
            raise UserError(CUT_SHORT)
    data = image.get_data(header, split=False)
    assert isinstance(data, bytes)
    planes = np.frombuffer(data, _TYPES[psd.depth]).reshape(psd.channels, psd.height, -1)
    if psd.depth == 1:
        planes = np.unpackbits(~planes, axis=2)[..., : psd.width] * np.uint8(255)
    return planes.reshape(psd.channels, psd.height, psd.width)


def is_blank(planes: Channels) -> bool:
    """Whether the picture is all white or all black."""
    colours = planes[:3]
    return bool(colours.min() == colours.max() and colours.item(0) in (0, full_level(colours)))


def stored_bands(psd: PSDImage, planes: Channels) -> Iterator[ChannelRows]:
    colours, alphas, white = planes[: colour_channels(psd)], _transparency(psd, planes), white_of(psd)
    bands = [
        ChannelRows(rows, colours[:, rows], None if alphas is None else alphas[rows])
        for rows in _rows(psd, _BAND_PIXELS)
    ]
    return (_unmatted(band, white) for band in bands) if _is_matted(bands, white) else iter(bands)


def check_layer_sizes(layers: Iterable[Any]) -> None:
    sizes = [layer.size for layer in layers if layer.has_pixels()]
    for size in sizes:
        check_size(*(max(1, side) for side in size))
    check_layer_area(sum(width * height for width, height in sizes))


def composed_bands(psd: PSDImage, shown: Callable[[Any], bool] | None = None) -> Iterator[ChannelRows]:
    """Of the layers for which `shown` is true, by default the visible ones."""
    from psd_tools.composite import composite

    check_layer_sizes(layer for layer in psd.descendants() if layer.is_visible())
    for rows in _rows(psd, _COMPOSED_BAND_PIXELS):
        colour, _, alpha = composite(psd, viewport=(0, rows.start, psd.width, rows.stop), layer_filter=shown)
        yield ChannelRows(rows, np.moveaxis(colour, 2, 0), alpha[..., 0])


def _transparency(psd: PSDImage, planes: Channels) -> Channels | None:
    """Any other channel past the colours is a saved selection or a spot colour."""
    first = colour_channels(psd)
    if psd.color_mode is ColorMode.MULTICHANNEL or len(planes) <= first or not has_transparency(psd):
        return None
    return np.asarray(planes[max(first, get_transparency_index(psd))])


def _is_matted(bands: list[ChannelRows], white: Shares) -> bool:
    """Photoshop mixes soft pixels with white. Some programs do not, which shows in colours too dark for their alpha."""
    soft = too_dark = 0
    for band in bands:
        _, colour, alpha = _soft_pixels(band)
        soft += alpha.size
        too_dark += int((colour < white * (1 - alpha) - _ROUNDING).any(0).sum())
    return soft > 0 and too_dark <= soft * _STRAY_SHARE


def _unmatted(band: ChannelRows, white: Shares) -> ChannelRows:
    places, colour, alpha = _soft_pixels(band)
    pure = (colour - white * (1 - alpha)) / alpha
    planes = band.colour.copy()
    for plane, shares in zip(planes, pure, strict=True):
        plane.put(places, shares if plane.dtype.kind == "f" else np.rint(shares.clip(0, 1) * full_level(plane)))
    return band._replace(colour=planes)


def _soft_pixels(band: ChannelRows) -> tuple[NDArray[np.intp], Shares, Shares]:
    """The flat indices of those that are neither clear nor solid, their colours, and their alphas."""
    alpha = np.empty(0, np.uint8) if band.alpha is None else band.alpha.ravel()
    places = np.flatnonzero((alpha > 0) & (alpha < full_level(alpha)))
    return places, shares_of(np.array([plane.take(places) for plane in band.colour])), shares_of(alpha[places])


def _rows(psd: PSDImage, pixels: int) -> Iterator[slice]:
    step = max(1, pixels // psd.width)
    return (slice(top, min(top + step, psd.height)) for top in range(0, psd.height, step))
