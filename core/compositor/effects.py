"""Draws a layer's live effects."""

import numpy as np

from core.base.geometry import Rect
from core.compositor.blending import blend_onto, combined_opacity, source_over
from core.imaging.morphology import edge_ring
from core.imaging.pixels import ALPHA_BITS, COLOUR_BITS, Bits, Pixels, Rgba, Words, as_rgba, as_words, word_of
from core.model.effects import Effects
from core.model.layer import BlendMode
from core.model.patches import copy_overlap
from core.model.sheet import Arithmetic


def with_effects(picture: Pixels, effects: Effects, step: int = 1) -> Pixels:
    """`picture` is straight RGBA, and all round it is clear. It holds every `step`th pixel, so distances shrink."""

    def sampled(distance: int) -> int:
        return int(np.sign(distance)) * ((abs(distance) + step // 2) // step)

    words = as_words(picture).copy()
    if effects.overlay:
        _tint(words, words > COLOUR_BITS, effects.overlay)
    if (outline := effects.outline) and (width := sampled(outline.width)):
        ring = edge_ring(words > COLOUR_BITS, width, outline.inside, outline.corners)
        if outline.inside:
            _tint(words, ring, outline.colour)
        else:
            words[ring] = word_of(outline.colour)
    if shadow := effects.shadow:
        area, under = Rect(0, 0, words.shape[1], words.shape[0]), np.zeros(picture.shape, np.uint8)
        copy_overlap(as_rgba(words)[..., 3], area.moved(*map(sampled, shadow.offset)), under[..., 3], area)
        alphas = np.array([combined_opacity(alpha, shadow.colour[3]) for alpha in range(256)], np.uint32) << 24
        as_words(under)[:] = alphas[under[..., 3]] | word_of(shadow.colour[:3])
        blend_onto(under, as_rgba(words), BlendMode.NORMAL, 255, Arithmetic.STANDARD)
        return under
    return as_rgba(words)


def _tint(words: Words, where: Bits, colour: Rgba) -> None:
    """Lays a colour over these pixels, which keep their alpha."""
    if len(old := words[where]):
        new = np.full(old.shape, word_of(colour))
        if colour[3] < 255:
            new = as_words(source_over(as_rgba(old | ALPHA_BITS)[None], as_rgba(new)[None]))[0]
        words[where] = new & COLOUR_BITS | old & ALPHA_BITS
