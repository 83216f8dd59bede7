"""Palettes, and the pixels that index them."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.imaging.pixels import Pixels, Rgba

Palette: TypeAlias = tuple[Rgba, ...]

_BLACK = (0, 0, 0, 255)
_MATCHES_AT_ONCE = 2**14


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


def nearest(colours: Pixels, choices: Pixels) -> NDArray[np.intp]:
    """For each RGBA colour, the first of the closest `choices`."""
    targets = choices.astype(np.float32)  # exact: every sum stays under 2**24
    found = np.zeros(len(colours), np.intp)
    for start in range(0, len(colours), _MATCHES_AT_ONCE):
        part = slice(start, start + _MATCHES_AT_ONCE)
        found[part] = ((targets**2).sum(1) - 2 * colours[part].astype(np.float32) @ targets.T).argmin(1)
    return found
