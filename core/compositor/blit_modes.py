"""What each blit mode makes of a cutout."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from core.compositor.cutout import Cutout
from core.imaging.pixels import ALPHA_BITS, COLOUR_BITS, Bits, Pixels, Rgb, as_rgba, as_words, word_of
from core.model.blit import Blit, BlitMode, Convention

GHOST_GROUND = (128, 128, 128)  # a raw mask has to be drawn on some colour, and both kinds of ghost show on grey
_PARTIAL = np.uint32(0x01000000)


class Mix(IntEnum):
    """How a sprite's pixels that are neither clear nor opaque meet the background."""

    BLEND = 0
    OR = 1
    AND = 2


@dataclass(frozen=True)
class Sprite:
    """Ready to draw: alpha 0 leaves the background, alpha 255 replaces it, and `mix` does the rest."""

    pixels: Pixels
    mix: Mix = Mix.BLEND


def prepare(cutout: Cutout, blit: Blit) -> Sprite:
    """A mask's two raster operations are folded into one pass: they replace the figure, and OR or AND the rest."""
    if blit.mode is BlitMode.ALPHA:
        return Sprite(cutout.keyed)
    colours = as_words(cutout.stored) & COLOUR_BITS
    if blit.mode is BlitMode.COPY:
        return Sprite(as_rgba(colours | ALPHA_BITS))
    drawn = cutout.solid if blit.mode is BlitMode.KEY else cutout.figure
    words = colours | drawn * ALPHA_BITS
    if blit.is_raw_mask:
        ghosts = ~drawn & (colours != word_of(ground_of(blit.convention)))
        mix = Mix.OR if blit.convention is Convention.AND_OR else Mix.AND
        return Sprite(as_rgba(words | ghosts * _PARTIAL), mix)
    return Sprite(as_rgba(words))


def with_ghosts_on(sprite: Sprite, ground: Rgb) -> Pixels:
    """Straight RGBA: what a raw mask would OR or AND with the background is solid, as it would come out on `ground`."""
    if sprite.mix is Mix.BLEND:
        return sprite.pixels
    words = as_words(sprite.pixels)
    mixed = words | word_of(ground) if sprite.mix is Mix.OR else words & word_of(ground)
    return as_rgba(np.where(words & ALPHA_BITS == _PARTIAL, mixed | ALPHA_BITS, words))


def mask_is_white(figure: Bits, convention: Convention) -> Bits:
    return ~figure if convention is Convention.AND_OR else figure


def sprite_on_ground(stored: Pixels, figure: Bits, convention: Convention) -> Pixels:
    """The opaque sprite that goes with a mask: black or white outside the figure."""
    return as_rgba(np.where(figure, as_words(stored), word_of(ground_of(convention))) | ALPHA_BITS)


def ground_of(convention: Convention) -> Rgb:
    """The prepared sprite's colour outside the figure."""
    return (0, 0, 0) if convention is Convention.AND_OR else (255, 255, 255)
