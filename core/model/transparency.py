"""Rules for which pixels of a sheet are clear. A rule never alters the pixels."""

from typing import NamedTuple, TypeAlias

import numpy as np

from core.base.value import Model
from core.imaging.pixels import COLOUR_BITS, Bits, Pixels, Rgb, as_words, word_of
from core.model.plane import Plane


class ColourRange(NamedTuple):
    """Inclusive, channel by channel."""

    low: Rgb
    high: Rgb

    def matches(self, rgba: Pixels) -> Bits:
        if self.low == self.high:
            return np.asarray(as_words(rgba) & COLOUR_BITS == word_of(self.low))
        inside = np.ones(rgba.shape[:-1], bool)
        for channel, (low, high) in enumerate(zip(self.low, self.high, strict=True)):
            inside &= (rgba[..., channel] >= low) & (rgba[..., channel] <= high)
        return inside


class OwnAlpha(Model, frozen=True, tag="alpha"):
    """Only the sheet's own alpha makes pixels clear."""


class Key(Model, frozen=True, tag="key"):
    """Pixels of any of these colours, or of this palette index, are clear."""

    ranges: tuple[ColourRange, ...] = ()
    index: int | None = None
    outside_only: bool = False  # clear only what is connected to the edge of its frame

    @classmethod
    def of(cls, *colours: Rgb) -> "Key":
        return cls(tuple(ColourRange(colour, colour) for colour in colours))

    def matches(self, stored: Pixels, palette: Pixels | None) -> Bits:
        """Which pixels are key-coloured. They are indices if there is a palette (256 rows of RGBA)."""
        if palette is not None:
            entries = self.matches(palette, None)
            if self.index is not None:
                entries[self.index] = True
            keyed = np.flatnonzero(entries)
            return np.equal(stored, np.uint8(keyed[0])) if len(keyed) == 1 else entries[stored]
        matched = np.zeros(stored.shape[:-1], bool)
        for colours in self.ranges:
            matched |= colours.matches(stored)
        return matched


def off_key(colours: Pixels, key: Key) -> Pixels:
    """`colours`, with those that the key would clear changed in one channel by just enough to show."""
    for keyed in key.ranges:
        low, high = keyed
        exits = [(high[c] - low[c], c, value) for c in range(3) for value in (low[c] - 1, high[c] + 1)]
        exits = [(width, channel, value) for width, channel, value in exits if 0 <= value <= 255]
        if exits and (hits := keyed.matches(colours)).any():
            _, channel, value = min(exits)
            colours = colours.copy()
            colours[..., channel][hits] = value
    return colours


class Mask(Model, frozen=True, tag="mask"):
    """A plane of the sheet's size: 255 on the figure and 0 where it is clear."""

    plane: Plane


Transparency: TypeAlias = OwnAlpha | Key | Mask
