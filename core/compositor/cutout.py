"""A part of the sheet with its layers flattened and its transparency rule applied."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from core.base.geometry import Rect
from core.compositor.flatten import Flattener
from core.compositor.render_plan import plan_layers, render_plan, sole_layer
from core.imaging.morphology import enclosed
from core.imaging.pixels import COLOUR_BITS, Bits, Pixels, as_rgba, as_words
from core.imaging.region import Region
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.transparency import Key, Mask

SOLID_ALPHA = 128
_COARSEST_BY_FRAME = 2  # sampled more coarsely, effects may run into the next frame, which nobody can see
_BLOCK = 512  # pixels a side: small enough that the bounds of a layer's art in one leave out most of what is blank


@dataclass(frozen=True)
class Cutout:
    stored: Pixels  # RGBA, key colour and all; read-only
    cleared: Bits  # by the rule
    masked: bool = False  # the rule is a mask plane

    @property
    def keyed(self) -> Pixels:
        """Straight RGBA with no alpha where the rule clears it. The colour there is kept."""
        words = as_words(self.stored).copy()
        np.bitwise_and(words, COLOUR_BITS, out=words, where=self.cleared)
        return as_rgba(words)

    @property
    def ink(self) -> Bits:
        """Pixels that show at all."""
        return (self.stored[..., 3] > 0) & ~self.cleared

    @property
    def solid(self) -> Bits:
        """Pixels that key mode draws."""
        return (self.stored[..., 3] >= SOLID_ALPHA) & ~self.cleared

    @property
    def figure(self) -> Bits:
        """The mask: the sheet's own, else one derived from the key or alpha."""
        return ~self.cleared if self.masked else self.solid

    def flipped(self, flip_x: bool, flip_y: bool) -> "Cutout":
        order = slice(None, None, -1 if flip_y else 1), slice(None, None, -1 if flip_x else 1)
        return Cutout(self.stored[order], self.cleared[order], self.masked)


def cut_out(document: Document, rect: Rect | None = None, step: int = 1, references: bool = False) -> Cutout:
    """Every `step`th pixel of `rect`, by default the whole sheet. What lies past the sheet's edges is clear."""
    sheet, rule = document.sheet, document.transparency
    rect = rect or sheet.rect
    if layer := sole_layer(sheet, references):
        cutout = _cut_layer(document, layer, rect, step)
    else:
        cutout = _flatten(document, rect, step, references)
    if isinstance(rule, Mask):
        with_effects = layer is None and sheet.effects_reach is not None  # they show outside the mask
        cutout = Cutout(
            cutout.stored, cutout.cleared if with_effects else rule.plane.read(rect, step) == 0, masked=True
        )
    return cutout if rect.intersection(sheet.rect) == rect else _cleared_off_sheet(cutout, sheet.rect, rect, step)


def _cut_layer(document: Document, layer: Layer, rect: Rect, step: int) -> Cutout:
    sheet, rule = document.sheet, document.transparency
    stored = layer.plane.read(rect, step)
    if not isinstance(rule, Key):
        cleared = np.zeros(stored.shape[:2], bool)
    else:
        cleared = rule.matches(stored, sheet.palette_table)
        if rule.outside_only:
            cleared &= ~_enclosed(document, rule, layer, rect)[::step, ::step]
    return Cutout(sheet.colours_of(stored), cleared)


def _enclosed(document: Document, key: Key, layer: Layer, rect: Rect) -> Bits:
    """Pixels of `rect` that ink shuts off from the edge of their frame."""
    shut_off = np.zeros((rect.h, rect.w), bool)
    for frame in index_of(document.frames).touching(rect):
        area = frame.rect.intersection(layer.plane.rect)
        stored = layer.plane.read(area)
        ground = key.matches(stored, document.sheet.palette_table) | (document.sheet.colours_of(stored)[..., 3] == 0)
        part = area.intersection(rect)
        shut_off[part.within(rect).slices] |= enclosed(ground)[part.within(area).slices]
    return shut_off


def is_blank_where_unwritten(document: Document, plane: Plane) -> bool:
    """Whether a layer's plane is sparse and its fill shows nothing, so that only its pieces need be looked at."""
    if not plane.is_sparse:
        return False
    sheet, rule = document.sheet, document.transparency
    if not (plane.fill[3] if sheet.palette_table is None else sheet.palette_table[plane.fill, 3]):
        return True
    keyed = isinstance(rule, Key) and not rule.outside_only and rule.matches(plane.fill[None], sheet.palette_table)[0]
    return bool(keyed)


class _SheetPixels:
    """Layers' pixels for a picture of every `step`th pixel of a rectangle. See `LayerPixels`."""

    def __init__(self, document: Document, rect: Rect, step: int) -> None:
        self._document, self._rect, self.step = document, rect, step
        self._blank: dict[bytes, bool] = {}  # by the fill, which most sparse planes share
        self._last = rect, self._on_sheet(rect)
        rule = document.transparency
        # Effects follow the figure, so a mask must clear each layer before they are drawn.
        self.mask = rule.plane if isinstance(rule, Mask) and document.sheet.effects_reach is not None else None

    def in_picture(self, part: Rect) -> Rect:
        (left, top, _, _), step = self._rect, self.step
        x, y = -((left - part.x) // step), -((top - part.y) // step)
        return Rect(x, y, -((left - part.right) // step) - x, -((top - part.bottom) // step) - y)

    def bounds(self, layer: Layer, area: Rect) -> Rect:
        if not (plane := layer.plane).is_sparse:
            return area
        if (blank := self._blank.get(fill := plane.fill.tobytes())) is None:
            blank = self._blank[fill] = is_blank_where_unwritten(self._document, plane)
        if not blank:
            return area
        if area is not self._last[0]:  # every layer is asked about the same area in turn
            self._last = area, self._on_sheet(area)
        part = plane.bounds(self._last[1])
        return self.in_picture(part) if part.w else part

    def read(self, layer: Layer, area: Rect) -> Pixels:
        """The key clears each layer by itself, so key colour in an upper layer shows what lies below."""
        document, part = self._document, self._on_sheet(area)
        if isinstance(document.transparency, Key):
            cutout = _cut_layer(document, layer, part, self.step)
        else:
            cutout = Cutout(document.sheet.colours_of(layer.plane.read(part, self.step)), np.zeros((), bool))
        if self.mask:
            cutout = Cutout(cutout.stored, self.mask.read(part, self.step) == 0)
        if document.sheet.palette is not None and part.intersection(document.sheet.rect) != part:
            cutout = _cleared_off_sheet(cutout, document.sheet.rect, part, self.step)
        return cutout.keyed if cutout.cleared.ndim else cutout.stored

    def _on_sheet(self, area: Rect) -> Rect:
        (left, top, _, _), step = self._rect, self.step
        return Rect(left + area.x * step, top + area.y * step, (area.w - 1) * step + 1, (area.h - 1) * step + 1)


def _flatten(document: Document, rect: Rect, step: int, references: bool) -> Cutout:
    sheet, pixels = document.sheet, _SheetPixels(document, rect, step)
    whole = pixels.in_picture(rect)
    picture = np.zeros((whole.h, whole.w, 4), np.uint8)
    for frame, part, limits in _parts_with_one_plan(document, rect, step):
        plan, area = render_plan(sheet, frame, references), pixels.in_picture(part.intersection(rect))
        flattener = Flattener(pixels, sheet.arithmetic, limits and pixels.in_picture(limits))
        if frame is not None:
            picture[area.slices] = 0
        for y, x in product(range(area.y, area.bottom, _BLOCK), range(area.x, area.right, _BLOCK)):
            block = Rect(x, y, _BLOCK, _BLOCK).intersection(area)
            flattener.draw(plan, picture[block.slices], block)
    if (bottom := next(plan_layers(render_plan(sheet, None, references)), None)) is None:
        return Cutout(picture, np.full((whole.h, whole.w), pixels.mask is not None))
    under = _cut_layer(document, bottom.layer, rect, step)
    return _with_hidden_colour(
        picture, Cutout(under.stored, pixels.mask.read(rect, step) == 0) if pixels.mask else under
    )


def _parts_with_one_plan(document: Document, rect: Rect, step: int) -> list[tuple[int | None, Rect, Rect | None]]:
    """Parts to draw in turn, each with its frame's id, if it needs a plan of its own, and the limits of its effects.

    First comes all of `rect`, unless the frames that follow cover it.
    """
    sheet = document.sheet
    adjusted = [layer.adjusted_frames for layer in sheet.layers if layer.cels and layer.adjusted_frames]
    by_frame = sheet.effects_reach is not None and bool(document.frames) and step <= _COARSEST_BY_FRAME
    frames = index_of(document.frames).touching(rect) if adjusted or by_frame else []
    frames = [frame for frame in frames if by_frame or any(frame.id in ids for ids in adjusted)]
    parts: list[tuple[int | None, Rect, Rect | None]] = [(frame.id, frame.rect, frame.rect) for frame in frames]
    if frames and Region.union([Region.of(frame.rect.intersection(rect)) for frame in frames]).bits_in(rect).all():
        return parts
    return [(None, rect, None if by_frame else Rect.around([rect, sheet.rect])), *parts]


def _cleared_off_sheet(cutout: Cutout, sheet: Rect, rect: Rect, step: int) -> Cutout:
    outside = np.ones((rect.h, rect.w), bool)
    outside[rect.intersection(sheet).within(rect).slices] = False
    return Cutout(cutout.stored, cutout.cleared | outside[::step, ::step], cutout.masked)


def _with_hidden_colour(picture: Pixels, bottom: Cutout) -> Cutout:
    """Where nothing shows, the picture keeps the bottom layer's colour: its key, or edges that were bled."""
    words, under = as_words(picture), as_words(bottom.stored)
    empty = words <= COLOUR_BITS
    cleared = bottom.cleared & empty
    np.copyto(words, under & COLOUR_BITS, where=empty)
    np.copyto(words, under, where=cleared)
    return Cutout(picture, cleared)
