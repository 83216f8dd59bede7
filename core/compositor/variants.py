"""Applies a variant. The result is a document like any other to the render plan, and no pixel is copied to make it."""

from functools import cached_property, lru_cache

import numpy as np

from core.imaging.pixels import ALPHA_BITS, COLOUR_BITS, Pixels, Rgba, Words, as_rgba, as_words
from core.model.document import Document
from core.model.effects import Effects
from core.model.layer import Layer
from core.model.sheet import Sheet
from core.model.transparency import Key, off_key
from core.model.variant import ColourMap, Variant


class _RecolouredSheet(Sheet, frozen=True, dict=True):
    """An RGBA sheet whose layers are recoloured as they are read, and so before they are blended. It is never saved."""

    colours: ColourMap = ()

    @property
    def recolouring(self) -> ColourMap:
        return self.colours

    @cached_property
    def _table(self) -> tuple[Words, Words]:
        return _table_of(self.colours)

    def colours_of(self, stored: Pixels) -> Pixels:
        return _looked_up(stored, *self._table)


def in_variant(document: Document, variant: Variant | None) -> Document:
    """The document as the variant shows it, to draw or export. An indexed sheet gets another palette."""
    if variant is None:
        return document
    sheet, rule = document.sheet, document.transparency
    key = rule if isinstance(rule, Key) else Key()
    colours = _clear_of_key(variant.colours, key)
    layers = tuple(_layer_in(variant, layer, colours) for layer in sheet.layers)
    if not colours:
        return document.but(sheet=sheet.but(layers=layers))
    if sheet.palette is None:
        return document.but(sheet=_RecolouredSheet(layers, None, sheet.arithmetic, colours))
    new = dict(colours)
    palette = tuple(
        colour if entry == key.index else (*new.get(colour[:3], colour[:3]), colour[3])
        for entry, colour in enumerate(sheet.palette)
    )
    return document.but(sheet=sheet.but(layers=layers, palette=palette))


def _layer_in(variant: Variant, layer: Layer, colours: ColourMap) -> Layer:
    visible = variant.shows(layer.id, layer.visible)
    effects = layer.effects and _recoloured_effects(layer.effects, colours)
    return (
        layer if (visible, effects) == (layer.visible, layer.effects) else layer.but(visible=visible, effects=effects)
    )


def _recoloured_effects(effects: Effects, colours: ColourMap) -> Effects:
    new = dict(colours)

    def recoloured(colour: Rgba) -> Rgba:
        return *new.get(colour[:3], colour[:3]), colour[3]

    return effects.recoloured(recoloured)


@lru_cache(256)
def _clear_of_key(colours: ColourMap, key: Key) -> ColourMap:
    """Without the colours that the key clears, and with none becoming one of them."""
    if not colours or not key.ranges:
        return colours
    pairs = np.pad(np.array(colours, np.uint8), ((0, 0), (0, 0), (0, 1)))
    old, new = pairs[:, 0].copy(), off_key(pairs[:, 1].copy(), key)
    kept = np.flatnonzero(~key.matches(old, None)).tolist()
    return tuple((colours[n][0], tuple(new[n, :3].tolist())) for n in kept)


@lru_cache(256)
def _table_of(colours: ColourMap) -> tuple[Words, Words]:
    """The old colours in order, and the new."""
    words = as_words(np.pad(np.array(colours, np.uint8), ((0, 0), (0, 0), (0, 1))))
    order = words[:, 0].argsort()
    return words[order, 0], words[order, 1]


def _looked_up(rgba: Pixels, old: Words, new: Words) -> Pixels:
    words = as_words(rgba)
    colours = words & COLOUR_BITS
    places = np.searchsorted(old, colours).clip(max=len(old) - 1)
    return as_rgba(np.where(old[places] == colours, new[places] | words & ALPHA_BITS, words))
