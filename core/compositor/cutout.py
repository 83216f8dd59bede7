"""A part of the sheet with its layers flattened and its transparency rule applied."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from core.base.geometry import Rect
from core.compositor.flatten import Flattener
from core.compositor.render_plan import plan_layers, render_plan, sole_layer
from core.imaging.morphology import enclosed
from core.imaging.pixels import COLOUR_BITS, Bits, Pixels, as_rgba, as_words
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.layer import Layer
from core.model.plane import Plane
from core.model.transparency import Key, Mask

SOLID_ALPHA = 128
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
        cutout = Cutout(cutout.stored, rule.plane.read(rect, step) == 0, masked=True)
    if (inside := rect.intersection(sheet.rect)) != rect:
        outside = np.ones((rect.h, rect.w), bool)
        outside[inside.within(rect).slices] = False
        cutout = Cutout(cutout.stored, cutout.cleared | outside[::step, ::step], cutout.masked)
    return cutout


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


def _flatten(document: Document, rect: Rect, step: int, references: bool) -> Cutout:
    """The key clears each layer by itself, so key colour in an upper layer shows what lies below."""
    sheet = document.sheet
    whole = Rect(0, 0, -(-rect.w // step), -(-rect.h // step))  # areas are in the picture's pixels

    @cache
    def on_sheet(area: Rect) -> Rect:
        return Rect(rect.x + area.x * step, rect.y + area.y * step, (area.w - 1) * step + 1, (area.h - 1) * step + 1)

    def in_picture(part: Rect) -> Rect:
        x, y = -((rect.x - part.x) // step), -((rect.y - part.y) // step)
        return Rect(x, y, -((rect.x - part.right) // step) - x, -((rect.y - part.bottom) // step) - y)

    blank: dict[bytes, bool] = {}  # by the fill, which most sparse planes share

    def bounds(layer: Layer, area: Rect) -> Rect:
        if (plane := layer.plane).is_sparse and (fill := plane.fill.tobytes()) not in blank:
            blank[fill] = is_blank_where_unwritten(document, plane)
        if not (plane.is_sparse and blank[fill]):
            return area
        part = plane.bounds(on_sheet(area))
        return in_picture(part) if part.w else part

    def read(layer: Layer, area: Rect) -> Pixels:
        if isinstance(document.transparency, Key):
            return _cut_layer(document, layer, on_sheet(area), step).keyed
        return sheet.colours_of(layer.plane.read(on_sheet(area), step))

    picture, flattener = np.zeros((whole.h, whole.w, 4), np.uint8), Flattener(bounds, read, sheet.arithmetic)
    for frame, part in _parts_with_one_plan(document, rect):
        plan, area = render_plan(sheet, frame, references), in_picture(part.intersection(rect))
        if frame is not None:
            picture[area.slices] = 0
        for y, x in product(range(area.y, area.bottom, _BLOCK), range(area.x, area.right, _BLOCK)):
            block = Rect(x, y, _BLOCK, _BLOCK).intersection(area)
            flattener.draw(plan, picture[block.slices], block)
    if (bottom := next(plan_layers(render_plan(sheet, None, references)), None)) is None:
        return Cutout(picture, np.zeros((whole.h, whole.w), bool))
    return _with_hidden_colour(picture, _cut_layer(document, bottom.layer, rect, step))


def _parts_with_one_plan(document: Document, rect: Rect) -> list[tuple[int | None, Rect]]:
    """The frames whose cels change the plan, after all of `rect` unless one of them covers it."""
    adjusted = [frames for layer in document.sheet.layers if (frames := layer.adjusted_frames)]
    touching = index_of(document.frames).touching(rect) if adjusted else []
    parts: list[tuple[int | None, Rect]] = [(f.id, f.rect) for f in touching if any(f.id in ids for ids in adjusted)]
    return parts if any(part.intersection(rect) == rect for _, part in parts) else [(None, rect), *parts]


def _with_hidden_colour(picture: Pixels, bottom: Cutout) -> Cutout:
    """Where nothing shows, the picture keeps the bottom layer's colour: its key, or edges that were bled."""
    words, under = as_words(picture), as_words(bottom.stored)
    empty = words <= COLOUR_BITS
    cleared = bottom.cleared & empty
    np.copyto(words, under & COLOUR_BITS, where=empty)
    np.copyto(words, under, where=cleared)
    return Cutout(picture, cleared)
