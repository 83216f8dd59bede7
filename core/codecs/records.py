"""What the picture codecs take and give."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from core.base.geometry import Rect, Size
from core.imaging.colour_space import ColourSpace
from core.imaging.palettes import Palette, covering, palette_table
from core.imaging.pixels import Pixels, as_rgba, as_words

Metadata: TypeAlias = list[
    tuple[str, object]
]  # all but a file's pixels: the artist's name for each thing, and its value


class StillPicture(NamedTuple):
    pixels: Pixels  # indices if there is a palette, else RGBA
    palette: Palette | None = None
    colour_space: ColourSpace = ColourSpace()
    notes: tuple[str, ...] = ()  # what could not be kept, for the artist

    @classmethod
    def indexed(cls, indices: Pixels, palette: Palette) -> "StillPicture":
        return cls(indices, covering(palette, indices))

    def rgba(self) -> Pixels:
        return as_rgba(as_words(palette_table(self.palette))[self.pixels]) if self.palette else self.pixels


class AnimatedPicture(NamedTuple):
    size: Size
    length: int  # in frames
    frames: Iterator[tuple[Pixels, Fraction]]  # each whole, with its stored delay; copy one before taking the next
    repeat: int  # 0 is for ever
    palette: Palette | None = None
    clear_index: int | None = None  # of the entry for empty space, if there is a palette
    colour_space: ColourSpace = ColourSpace()
    notes: tuple[str, ...] = ()


class EncodedFrame(NamedTuple):
    """A frame for an animation file. The first covers the whole picture."""

    rect: Rect  # whose pixels it replaces
    still: bytes  # a still picture file of the same format
    delay: Fraction  # in seconds
