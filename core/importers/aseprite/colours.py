"""A sprite's palette and pixels in the sheet's colour modes."""

from collections.abc import Sequence

import numpy as np

from core.codecs.aseprite.records import GREY, INDEXED, AseSprite
from core.imaging.pixels import Pixels, Rgba, as_rgba, as_words

CLEAR = (0, 0, 0, 0)


def swatches_of(sprite: AseSprite) -> tuple[Rgba, ...]:
    colours = () if sprite.depth == GREY else sprite.frames[0].palette.colours[:256]
    return tuple(dict.fromkeys(colour for colour in colours if colour[3]))


def has_one_palette(sprite: AseSprite) -> bool:
    first = sprite.frames[0].palette
    same = (frame.palette is first or frame.palette.colours == first.colours for frame in sprite.frames)
    return sprite.depth == INDEXED and all(same)


def colour_table(colours: Sequence[Rgba], clear_index: int | None) -> Pixels:
    """256 rows of RGBA. An index past the palette's end is clear. A background layer has no `clear_index`."""
    table = np.zeros((256, 4), np.uint8)
    table[: len(colours)] = np.reshape(colours[:256], (-1, 4))
    if clear_index is not None:
        table[clear_index] = 0
    return table


def rgba_of(pixels: Pixels, table: Pixels | None = None) -> Pixels:
    """Of pixels as a file stores them. Indices need their table."""
    if table is not None:
        return as_rgba(as_words(table)[pixels[..., 0]])
    return np.ascontiguousarray(pixels[..., [0, 0, 0, 1]]) if pixels.shape[2] == GREY else pixels


def sheet_palette(sprite: AseSprite, highest: int, all_solid: bool, solid_clear: bool) -> tuple[Rgba, ...] | None:
    """None if 256 entries are too few. `highest` is the highest index in use.

    The clear index is a colour like any other on a background layer. With `all_solid`, nothing else needs it. Otherwise
    it is made clear, and with `solid_clear` a last entry is added to stand in for it on the background.
    """
    colours, clear = sprite.frames[0].palette.colours[:256], sprite.clear_index
    palette = [*colours, *[CLEAR] * (max(clear, highest) + 1 - len(colours))]
    if not all_solid:
        palette += [palette[clear]] * solid_clear
        palette[clear] = (*palette[clear][:3], 0)
    return tuple(palette) if len(palette) <= 256 else None
