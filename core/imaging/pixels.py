"""Array and colour types, and the few operations on them that every part needs."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect, Size, bands

Pixels: TypeAlias = NDArray[np.uint8]  # (h, w, 4) straight RGBA, or (h, w) indices or mask values
Bits: TypeAlias = NDArray[np.bool_]  # (h, w)
Words: TypeAlias = NDArray[np.uint32]  # (h, w), one word a pixel
Rgb: TypeAlias = tuple[int, int, int]
Rgba: TypeAlias = tuple[int, int, int, int]

COLOUR_BITS = np.uint32(0x00FFFFFF)
ALPHA_BITS = np.uint32(0xFF000000)


def as_words(rgba: Pixels) -> Words:
    """A view with one word a pixel, red lowest: numpy is several times faster on it than on channels."""
    return rgba.view(np.uint32)[..., 0]


def as_rgba(words: Words) -> Pixels:
    return words[..., None].view(np.uint8)


def one_per_pixel(stored: Pixels) -> NDArray[Any]:
    """A view with one number a pixel, whether `stored` is RGBA or indices."""
    if stored.ndim != 3:
        return stored
    return as_words(stored if stored.strides[2] == 1 else np.ascontiguousarray(stored))


def filled_with(size: Size, value: Pixels) -> Pixels:
    """A new array of one stored value."""
    pixels = np.zeros((size.h, size.w, *value.shape), np.uint8)
    if value.any():  # zeros cost no memory until they are written
        one_per_pixel(pixels).fill(as_words(value) if value.ndim else value)
    return pixels


def word_of(colour: Rgb | Rgba) -> np.uint32:
    return np.uint32(int.from_bytes(bytes(colour), "little"))


def colour_of(word: int) -> Rgba:
    return word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24


def hex_colour(colour: Rgb | Rgba) -> str:
    return "#" + bytes(colour[:3]).hex()


def unpremultiply(pixels: Pixels) -> None:
    """Turns premultiplied RGBA into straight RGBA, in place."""
    for band in bands(Rect(0, 0, pixels.shape[1], pixels.shape[0])):
        part = pixels[band.slices]
        alpha = part[..., 3:].astype(np.uint16)
        part[..., :3] = np.minimum((part[..., :3] * np.uint16(255) + alpha // 2) // np.maximum(alpha, 1), 255)


def ink_bounds(ink: Bits) -> Rect:
    """The smallest rectangle round the set pixels; an empty one if there are none."""
    rows, columns = np.flatnonzero(ink.any(1)), np.flatnonzero(ink.any(0))
    if not len(rows):
        return Rect(0, 0, 0, 0)
    return Rect(int(columns[0]), int(rows[0]), int(columns[-1] - columns[0]) + 1, int(rows[-1] - rows[0]) + 1)


def visibly_different(first: Pixels, second: Pixels, tolerance: int) -> Bits:
    """Where two straight RGBA pictures differ by more than `tolerance` levels, with colour weighted by alpha."""
    differs = as_words(first) != as_words(second)
    ours, theirs = (each[differs].astype(np.int32) for each in (first, second))
    for pixels in (ours, theirs):
        pixels[:, :3] = (pixels[:, :3] * pixels[:, 3:] + 127) // 255
    differs[differs.copy()] = (np.abs(ours - theirs) > tolerance).any(1)
    return np.asarray(differs)


def distinct_colours(words: Words) -> Words:
    """The distinct words, sorted. Repeats in a row are dropped first, which leaves little of pixel art to sort."""
    return _without_runs(np.sort(_without_runs(words.ravel())))


def _without_runs(words: Words) -> Words:
    return np.concatenate([words[:1], words[1:][words[1:] != words[:-1]]])


def enlarged(plane: NDArray[Any], scale: int) -> NDArray[Any]:
    if scale == 1:
        return plane
    if plane.ndim == 3:
        return as_rgba(as_words(plane).repeat(scale, 1).repeat(scale, 0))
    return plane.repeat(scale, 1).repeat(scale, 0)


def neighbours(padded: NDArray[Any], margin: int, dx: int, dy: int) -> NDArray[Any]:
    """For each pixel inside the margin, the one that is (dx, dy) from it. A view."""
    height, width = padded.shape
    return padded[margin + dy : height - margin + dy, margin + dx : width - margin + dx]


def near_colour(pixels: Pixels, colour: Rgba, tolerance: int) -> Bits:
    """Which RGBA pixels differ from the colour by at most `tolerance` in every channel."""
    near = np.ones(pixels.shape[:-1], bool)
    for channel, level in enumerate(colour):
        values = pixels[..., channel]
        near &= (values >= max(0, level - tolerance)) & (values <= min(255, level + tolerance))
    return near
