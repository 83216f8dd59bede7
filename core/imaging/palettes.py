"""Palettes, and the pixels that index them."""

from itertools import count
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect, bands
from core.imaging.pixels import Pixels, Rgba, Words, as_rgba, distinct_colours

Palette: TypeAlias = tuple[Rgba, ...]

_BLACK = (0, 0, 0, 255)
_MATCHES_AT_ONCE = 2**14
_PIXELS_AT_ONCE = 2**16
_LUMA = 299, 587, 114
_SCATTER = 0x9E3779B1


def opaque_palette(rgb: bytes) -> Palette:
    """From three bytes an entry."""
    return tuple((*colour, 255) for colour in zip(rgb[0::3], rgb[1::3], rgb[2::3], strict=True))


def palette_table(palette: Palette) -> Pixels:
    """The palette as 256 rows of RGBA; opaque black past its end."""
    return np.array([*palette, *[_BLACK] * (256 - len(palette))], np.uint8)


def covering(palette: Palette, indices: Pixels) -> Palette:
    """The palette, with black for any index past its end."""
    return (*palette, *[_BLACK] * (int(indices.max()) + 1 - len(palette)))


def with_clear_entry(palette: Palette | None) -> tuple[Palette, int] | tuple[None, None]:
    """The palette and the index of a clear entry, added if need be. None if there is no room for one."""
    if palette is None:
        return None, None
    index = next((index for index, colour in enumerate(palette) if colour[3] == 0), len(palette))
    if index < len(palette):
        return palette, index
    return ((*palette, (0, 0, 0, 0)), index) if index < 256 else (None, None)


def exact_palette(picture: Words) -> Words | None:
    """Its colours, the clearest and then the darkest first. None as soon as there are more than 256."""
    colours = np.zeros(0, np.uint32)
    for part in _row_bands(picture):
        if len(colours := distinct_colours(np.concatenate([colours, distinct_colours(picture[part])]))) > 256:
            return None
    channels = as_rgba(colours)
    return colours[np.lexsort((channels[:, :3] @ _LUMA, channels[:, 3]))]


def palette_indices(words: Words, colours: Words) -> Pixels:
    """Each pixel's place in `colours`, which are distinct and at most 256. Any other colour gets some number."""
    factors = (np.uint32(pow(_SCATTER, power, 2**32)) for power in count(1))
    factor = next(each for each in factors if len(set((colours * each >> 16).tolist())) == len(colours))
    places, indices = np.zeros(2**16, np.uint8), np.empty(words.shape, np.uint8)  # by a hash with no collisions
    places[colours * factor >> 16] = np.arange(len(colours))
    for part in _row_bands(words):
        indices[part] = places.take(words[part] * factor >> 16)
    return indices


def _row_bands(picture: Words) -> list[tuple[slice, slice]]:
    return [band.slices for band in bands(Rect(0, 0, picture.shape[1], len(picture)), _PIXELS_AT_ONCE)]


def nearest(colours: Pixels | NDArray[np.float32], choices: Pixels | NDArray[np.float32]) -> NDArray[np.intp]:
    """For each RGBA colour or other point, the first of the closest `choices`."""
    targets = choices.astype(np.float32)  # exact for RGBA: every sum stays under 2**24
    found = np.zeros(len(colours), np.intp)
    for start in range(0, len(colours), _MATCHES_AT_ONCE):
        part = slice(start, start + _MATCHES_AT_ONCE)
        found[part] = ((targets**2).sum(1) - 2 * colours[part].astype(np.float32) @ targets.T).argmin(1)
    return found
