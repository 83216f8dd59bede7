"""The file's colour depth and palettes, and art as it stores it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.codecs.aseprite.records import GREY, INDEXED, RGBA, AsePalette
from core.exporters.writers.aseprite.art import NO_INDEX, Art, ink_of
from core.exporters.writers.aseprite.original import Original
from core.exporters.writers.aseprite.placed import PlacedLayer, distinct_art, replace_art
from core.imaging.pixels import Pixels, Rgba, as_words
from core.importers.aseprite.colours import CLEAR, colour_table, swatches_of
from core.importers.aseprite.layers import HSL_MODES
from core.model.animation import Step
from core.model.document import Document
from core.model.transparency import Key


@dataclass
class Colours:
    depth: int
    palettes: list[AsePalette]  # for each frame
    clear_index: int = 0
    stand_in: int | None = None  # the sheet's entry for the clear index on the background

    def stored(self, art: Art | None, frame: int, background: bool) -> Pixels:
        """With no art, one clear pixel."""
        if art is None:
            return np.full((1, 1, self.depth), self.clear_index if self.depth == INDEXED else 0, np.uint8)
        if self.depth != INDEXED:
            return art.pixels if self.depth == RGBA else art.pixels[..., [0, 3]]
        indices = art.pixels if art.pixels.ndim == 2 else _indices(art.pixels, self.table(frame, background))
        assert indices is not None
        is_clear = (indices == NO_INDEX) | (indices == self.stand_in)
        return np.where(is_clear, self.clear_index, indices).astype(np.uint8)

    def table(self, frame: int, background: bool) -> Pixels:
        return colour_table(self.palettes[frame].colours, None if background else self.clear_index)


def unseen_indices(document: Document, original: Original) -> list[int]:
    """The entries that were clear in the original besides its clear index. Pixels that use them are kept."""
    if not (original.carried.indexed and document.sheet.palette):
        return []
    table = colour_table(original.palette.colours, None)
    return [n for n in range(len(document.sheet.palette)) if not table[n, 3] and n != original.sprite.clear_index]


def choose_colours(document: Document, original: Original, layers: list[PlacedLayer], steps: list[Step]) -> Colours:
    """The original's depth if the art fits it. Changes the layers' art to RGBA if it cannot stay indexed."""
    sheet, sprite = document.sheet, original.sprite
    if sheet.palette and sheet.palette_table is not None:
        if colours := _indexed(document, original, layers, len(steps)):
            return colours
        replace_art(layers, {art: Art(art.at, art.colours(sheet.palette_table)) for art in distinct_art(layers)})
        return Colours(RGBA, [_named(sheet.palette, original)] * len(steps))
    palettes = _palettes(document.swatches, original, steps)
    if sprite.depth == INDEXED and not original.carried.indexed:
        colours = Colours(INDEXED, palettes, sprite.clear_index)
        if all(_fits(each, colours) for each in layers):
            return colours
    plain_modes = all(each.layer.blend not in HSL_MODES for each in layers)
    is_grey = sprite.depth == GREY and plain_modes and all(_is_grey(art.pixels) for art in distinct_art(layers))
    return Colours(GREY if is_grey else RGBA, palettes, 0 if sprite.depth == INDEXED else sprite.clear_index)


def _indexed(document: Document, original: Original, layers: list[PlacedLayer], count: int) -> Colours | None:
    table, palette = document.sheet.palette_table, list(document.sheet.palette or ())
    assert table is not None
    drawn = {art: _indices(art.pixels, table[: len(palette)]) for art in distinct_art(layers) if art.pixels.ndim == 3}
    if any(indices is None for indices in drawn.values()):
        return None
    replace_art(layers, {art: Art(art.at, indices) for art, indices in drawn.items() if indices is not None})
    own = (
        colour_table(original.palette.colours, None)[original.sprite.clear_index] if original.carried.indexed else None
    )
    for each in layers:  # the clear index is a colour on a background layer, so one with holes cannot stay so
        has_holes = any(not cel.art or NO_INDEX in cel.art.pixels for cel in each.cels.values())
        if each.layer.background and has_holes and (own is None or own[3]):
            each.layer = each.layer.but(background=False)
    used = np.zeros(NO_INDEX + 1, bool)
    for art in distinct_art(each for each in layers if not each.layer.background):
        used[art.pixels] = True
    rule = document.transparency
    key = rule if isinstance(rule, Key) else Key()
    keyed = np.flatnonzero(key.matches(np.arange(256, dtype=np.uint8), table))
    choices = [original.sprite.clear_index] * (own is not None), np.flatnonzero(table[:, 3] == 0), keyed
    spare = *(int(index) for some in choices for index in some), *range(len(palette), 256), *range(256)
    if (clear := next((index for index in spare if not used[index]), None)) is None:
        return None
    palette += [CLEAR] * (clear + 1 - len(palette))
    stand_in = None
    if own is not None and clear == original.sprite.clear_index:
        stand_in = _undo_reading(palette, original, int(own[3]), used, any(e.layer.background for e in layers))
    return Colours(INDEXED, [_named(palette, original)] * count, clear, stand_in)


def _undo_reading(palette: list[Rgba], original: Original, alpha: int, used: NDArray[Any], solid: bool) -> int | None:
    """Takes out of `palette` what the reader put in, and returns the entry that stood in for the clear index."""
    clear, length, stand_in = original.sprite.clear_index, len(original.palette.colours), None
    if not palette[clear][3]:
        palette[clear] = (*palette[clear][:3], alpha)
    if solid and len(palette) > max(length, clear + 1) and palette[-1] == palette[clear] and not used[len(palette) - 1]:
        palette.pop()
        stand_in = len(palette)
    while len(palette) > max(length, 1) and palette[-1] == CLEAR:
        palette.pop()
    return stand_in


def _named(colours: Sequence[Rgba], original: Original) -> AsePalette:
    """A name follows its colour, or stays at its index if that colour is gone."""
    own, colours = original.palette, tuple(colours)
    if colours == own.colours[:256]:
        return own
    names = {}
    for index, name in own.names.items():
        colour = own.colours[index : index + 1]
        arrivals = (n for n, other in enumerate(colours) if (other,) == colour != own.colours[n : n + 1])
        names[index if colours[index : index + 1] == colour else next(arrivals, index)] = name
    return AsePalette(colours, {index: name for index, name in names.items() if index < len(colours)})


def _palettes(swatches: tuple[Rgba, ...], original: Original, steps: list[Step]) -> list[AsePalette]:
    """The original's, frame by frame, with any swatches that were added. Other changes leave one palette."""
    known = swatches_of(original.sprite)
    if swatches[: len(known)] != known:
        return [_named(swatches or (CLEAR,), original)] * len(steps)
    palettes, palette, added, longer = [], original.palette, swatches[len(known) :], {}
    for step in steps:
        palette = frame.palette if (frame := original.frame(step.frame)) else palette
        if id(palette) not in longer:
            longer[id(palette)] = AsePalette(palette.colours + added, palette.names) if added else palette
        palettes.append(longer[id(palette)])
    return palettes


def _fits(layer: PlacedLayer, colours: Colours) -> bool:
    solid = layer.layer.background
    cels = {(cel.art, id(colours.palettes[number])): number for number, cel in layer.cels.items()}
    for (art, _), number in cels.items():
        indices = _indices(art.pixels, colours.table(number, solid)) if art else np.array([NO_INDEX])
        if indices is None or (solid and NO_INDEX in indices and colours.table(number, True)[colours.clear_index, 3]):
            return False
    return True


def _indices(rgba: Pixels, table: Pixels) -> NDArray[np.uint16] | None:
    """The first entry for each pixel's colour; None if one has none."""
    entries, firsts = np.unique(as_words(table), return_index=True)
    words, ink = as_words(np.ascontiguousarray(rgba)), ink_of(rgba)
    places = np.minimum(np.searchsorted(entries, words), len(entries) - 1)
    if (ink & (entries[places] != words)).any():
        return None
    return np.where(ink, firsts[places], NO_INDEX).astype(np.uint16)


def _is_grey(rgba: Pixels) -> bool:
    return not (ink_of(rgba) & ((rgba[..., 0] != rgba[..., 1]) | (rgba[..., 0] != rgba[..., 2]))).any()
