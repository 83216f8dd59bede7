"""A part of the sheet with its layers flattened and its transparency rule applied."""

from dataclasses import dataclass

import numpy as np

from core.base.geometry import Rect
from core.imaging.morphology import enclosed
from core.imaging.pixels import COLOUR_BITS, Bits, Pixels, as_rgba, as_words
from core.model.document import Document
from core.model.frame_index import index_of
from core.model.sheet import Layer
from core.model.transparency import Key, Mask

SOLID_ALPHA = 128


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


def cut_out(document: Document, rect: Rect | None = None, step: int = 1) -> Cutout:
    """Every `step`th pixel of `rect`, by default the whole sheet. What lies past the sheet's edges is clear."""
    sheet, rule = document.sheet, document.transparency
    rect = rect or sheet.rect
    layers = [layer for layer in sheet.layers if layer.visible]
    if len(layers) == 1 and layers[0].opacity == 255:
        cutout = _cut_layer(document, layers[0], rect, step)
    else:
        cutout = _flatten(document, layers, rect, step)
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


def _flatten(document: Document, layers: list[Layer], rect: Rect, step: int) -> Cutout:
    """The key clears each layer by itself, so key colour in an upper layer shows what lies below."""
    shape = -(-rect.h // step), -(-rect.w // step)
    picture = np.zeros((*shape, 4), np.uint8)
    bottom = Cutout(picture, np.zeros(shape, bool))
    for layer in layers:
        cutout = _cut_layer(document, layer, rect, step)
        if layer is layers[0]:
            bottom = cutout
        picture = source_over(picture, cutout.keyed, layer.opacity)
    empty = picture[..., 3] == 0
    cleared = bottom.cleared & empty
    hidden = np.where(cleared, as_words(bottom.stored), as_words(bottom.stored) & COLOUR_BITS)
    return Cutout(as_rgba(np.where(empty, hidden, as_words(picture))), cleared)


def source_over(below: Pixels, above: Pixels, opacity: int = 255) -> Pixels:
    """One straight RGBA picture on another of its size."""
    from PIL import Image

    if opacity < 255:
        above = above.copy()
        above[..., 3] = (above[..., 3].astype(np.uint16) * opacity + 127) // 255
    return np.asarray(Image.alpha_composite(Image.fromarray(below), Image.fromarray(above)))
