"""The one way from regions and inks to pixels, which every drawing tool takes."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import bands
from core.commands import pixels
from core.commands.inks import CLEAR, Ink, entry_of, is_keyed, nearest_stored, stored_colours
from core.commands.pixels import MASK
from core.compositor.blending import blend_onto
from core.compositor.cutout import SOLID_ALPHA
from core.imaging.pixels import Pixels, as_words
from core.imaging.region import Region
from core.model.document import Document
from core.model.layer import BlendMode
from core.tools.coloured_region import ColouredRegion
from core.tools.dither import DITHER_STEPS, Pattern, bayer_thresholds, repeated_over

Numbers = NDArray[np.int32]
_ANY_INK = Ink((255, 255, 255, 255))


class InkMode(Enum):
    REPLACE = "Replace"
    BLEND = "Blend"
    LOCK_ALPHA = "Lock Alpha"
    SHADE = "Shade"


@dataclass(frozen=True)
class Paint:
    inks: tuple[Ink, ...]  # a plain region takes the first, and a `ColouredRegion` those that it numbers
    mode: InkMode = InkMode.REPLACE
    pattern: Pattern = Pattern.SOLID
    gap_ink: Ink | None = None  # for the pixels that the pattern leaves out
    ramp: tuple[Ink, ...] = ()  # shading moves each of these to the one before it
    dither: int = 0  # the side of a Bayer matrix; with one, a region's numbers count `DITHER_STEPS` to an ink

    @classmethod
    def of(cls, ink: Ink) -> "Paint":
        return cls((ink,))

    @cached_property
    def adds_pixels(self) -> bool:
        """Whether it can put something where there was nothing."""
        return self.mode in (InkMode.REPLACE, InkMode.BLEND) and bool(self.table.colours[:, 3].any())

    @cached_property
    def table(self) -> "_InkTable":
        """The inks, and after them the gap ink."""
        return _InkTable((*self.inks, self.gap_ink or CLEAR))

    @cached_property
    def ramp_table(self) -> "_InkTable":
        return _InkTable(self.ramp)


@dataclass(frozen=True)
class InkOptions:
    """What the artist has chosen for all the drawing tools."""

    mode: InkMode = InkMode.REPLACE
    pattern: Pattern = Pattern.SOLID
    two_colours: bool = False  # the pattern's gaps take the other button's colour

    def paint(self, document: Document, layer: int, inks: Iterable[Ink], ramp: Iterable[Ink], secondary: bool) -> Paint:
        """What a button paints with, given the first and second colours. The mask takes the pattern but no mode."""
        mode = InkMode.REPLACE if layer == MASK else self.mode
        if mode is InkMode.SHADE:
            shown = tuple(ink for ink in ramp if as_shown(document, layer, ink).colour[3])  # shading makes no holes
            return Paint((_ANY_INK,), mode, self.pattern, ramp=shown[::-1] if secondary else shown)
        ink, other = list(inks)[:: -1 if secondary else 1]
        if mode is InkMode.REPLACE and self.pattern is Pattern.SOLID:
            return Paint.of(ink)
        gap_ink = as_shown(document, layer, other) if self.two_colours else None
        return Paint((as_shown(document, layer, ink),), mode, self.pattern, gap_ink)


def as_shown(document: Document, layer: int, ink: Ink) -> Ink:
    """The ink, or the clear one if the key would clear it."""
    return CLEAR if layer != MASK and is_keyed(document, ink) else ink


class _InkTable:
    """Inks as arrays, to be looked up by number."""

    def __init__(self, inks: tuple[Ink, ...]) -> None:
        self.colours = np.array([ink.colour for ink in inks], np.uint8).reshape(-1, 4)
        self._entries = np.array([-1 if ink.entry is None else ink.entry for ink in inks])

    def stored(self, document: Document, numbers: Numbers) -> tuple[Document, Pixels]:
        """What a layer stores for these inks. Only those that are asked for join a palette."""
        used = np.flatnonzero(np.bincount(numbers))
        values = np.zeros((len(self.colours), *document.sheet.layers[0].plane.fill.shape), np.uint8)
        if (palette := document.sheet.palette_table) is not None:
            entries = self._entries[used]
            own = (entries >= 0) & (entries < len(document.sheet.palette or ()))
            own[own] = (palette[entries[own]] == self.colours[used[own]]).all(1)
            values[used[own]], used = entries[own], used[~own]
        if len(used):
            document, values[used] = stored_colours(document, self.colours[used])
        return document, values.take(numbers, 0)


def apply_paint(
    document: Document, layer: int, regions: Iterable[Region], paint: Paint, before: Document | None = None
) -> Document:
    """Paints regions of the sheet. Inks that depend on what is there look at `before`, by default `document`.

    So a pixel is blended or shaded once, however often a stroke, its mirror image or a linked cel covers it.
    """
    if len(paint.inks) == 1 and paint.mode is InkMode.REPLACE and paint.pattern is Pattern.SOLID:
        return pixels.paint(document, layer, regions, paint.inks[0])
    pixels.check_paintable(document, layer)
    before = before or document
    for region in regions:
        for band in bands(region.rect.intersection(document.sheet.rect)):
            if not (part := region.clipped(band)).empty:
                document = _paint_part(document, before, layer, *numbered(before, part, paint), paint)
    return document


def numbered(document: Document, region: Region, paint: Paint) -> tuple[Region, Numbers]:
    """The pixels that the pattern leaves to be painted, and the number in `paint.table` of each one's ink."""
    numbers = region.numbers if isinstance(region, ColouredRegion) else np.zeros(region.bits.shape, np.int32)
    if paint.dither:
        numbers = (numbers + repeated_over(document, region.rect, bayer_thresholds(paint.dither))) // DITHER_STEPS
    if paint.pattern is Pattern.SOLID:
        return region, numbers
    on = repeated_over(document, region.rect, paint.pattern.tile)
    return (region.where(on), numbers) if paint.gap_ink is None else (region, np.where(on, numbers, len(paint.inks)))


def _paint_part(
    document: Document, before: Document, layer: int, region: Region, numbers: Numbers, paint: Paint
) -> Document:
    table = paint.table
    alpha = table.colours[:, 3].take(numbers)
    shows = alpha >= (SOLID_ALPHA if layer == MASK or paint.mode is InkMode.SHADE else 1)
    if layer == MASK:
        return pixels.store(document, MASK, region, np.where(shows, pixels.FIGURE, pixels.NO_FIGURE))
    # With the alpha locked, a mix of inks leaves out the clear ones, and the eraser is refused.
    erases = paint.mode is InkMode.REPLACE and not (document.sheet.layers[layer].alpha_locked and paint.adds_pixels)
    if erases and not (cleared := region.where(~shows)).empty:
        document = pixels.erase(document, layer, [cleared])
    region = region.where(shows)
    if paint.mode is InkMode.SHADE:
        places = _places_on_ramp(before, layer, region, paint)
        table, region, numbers = paint.ramp_table, region.where(places > 0), places - 1
    if region.empty:
        return document
    values = np.zeros((*region.bits.shape, *pixels.plane_of(document, layer).fill.shape), np.uint8)
    mixed = np.zeros(region.bits.shape, bool)
    if paint.mode is InkMode.BLEND and (faint := region.bits & (alpha < 255)).any():
        under = pixels.cut_layer(before, layer, region.rect)
        if (mixed := faint & under.ink).any():
            colours = under.stored[mixed][None]
            blend_onto(colours, table.colours[numbers[mixed]][None], BlendMode.NORMAL, 255, before.sheet.arithmetic)
            values[mixed] = nearest_stored(before, colours[0])
    unmixed = region.bits & ~mixed
    ready, values[unmixed] = table.stored(document, numbers[unmixed])
    painted = pixels.place_pixels(ready, layer, region, values, lock_alpha=paint.mode is InkMode.LOCK_ALPHA)
    return document if painted is ready else painted


def _places_on_ramp(document: Document, layer: int, region: Region, paint: Paint) -> Numbers:
    """Each pixel's place on the ramp, or -1. On an indexed sheet it is entries that count, not their colours."""
    there, palette = pixels.cut_layer(document, layer, region.rect), document.sheet.palette
    if not paint.ramp:
        return np.full(region.bits.shape, -1, np.int32)
    stored = as_words(there.stored) if palette is None else pixels.plane_of(document, layer).read(region.rect)
    if palette is None:
        values = as_words(paint.ramp_table.colours)
    else:
        values = np.array([-1 if (entry := entry_of(palette, ink)) is None else entry for ink in paint.ramp])
    order = values.argsort(kind="stable")  # of equal colours the first counts, so that each can move on
    places = order.take(values.searchsorted(stored, sorter=order), mode="clip")
    return np.where(there.ink & (values[places] == stored), places, -1).astype(np.int32)
