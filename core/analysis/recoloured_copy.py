"""Finds the frame that a picture is a recoloured copy of, and what each colour became."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect
from core.base.progress import Progress
from core.compositor.cutout import cut_out
from core.compositor.variants import in_variant
from core.imaging.morphology import enclosed
from core.imaging.pixels import COLOUR_BITS, Bits, Pixels, Words, as_words, colour_of, enlarged, ink_bounds
from core.model.document import Document
from core.model.variant import ColourMap, Variant

_MOST_MISSED = 0.1  # of the figure's pixels
_MOST_COLOURS = 4096


class RecolouredCopy(NamedTuple):
    colours: ColourMap
    frame: int | None  # its id; None for a sheet that is not cut
    missed: int  # pixels that the map does not give, as where one colour became two


class _Figure(NamedTuple):
    """Cropped to its ink."""

    colours: Words  # without alpha
    ink: Bits

    @classmethod
    def of(cls, pixels: Pixels, ink: Bits) -> "_Figure":
        part = ink_bounds(ink).slices
        return cls((as_words(pixels) & COLOUR_BITS)[part], ink[part])


def find_recolouring(document: Document, copy: Pixels, progress: Progress) -> RecolouredCopy:
    """`copy` is RGBA. It may have any margins, lie on a key colour, and be enlarged by a whole number."""
    figures = [_Figure.of(copy, ink) for ink in _possible_inks(copy) if ink.any()]
    if not figures:
        raise UserError("the recoloured copy is blank")
    areas: dict[int | None, Rect] = {id: frame.rect for id, frame in document.frames.items()}
    found, same_shape = [], False
    for id, rect in progress.through(list((areas or {None: document.sheet.rect}).items())):
        cutout = cut_out(document, rect)
        own = _Figure.of(cutout.stored, cutout.ink)
        for new in (laid for figure in figures if (laid := _laid_over(figure, own)) is not None):
            same_shape = True
            if colours := _commonest_changes(own.colours[own.ink], new):
                shown = cut_out(in_variant(document, Variant("copy", colours)), rect)
                missed = int(np.count_nonzero((as_words(shown.stored) & COLOUR_BITS)[cutout.ink] != new))
                found.append((missed / len(new), RecolouredCopy(colours, id, missed)))
    if not same_shape:
        raise UserError("the copy has the shape of no frame here; it must be one frame, with only its colours changed")
    if not found:
        raise UserError("the copy has the same colours as its frame")
    share, best = min(found, key=lambda each: each[0])
    if share > _MOST_MISSED or len(best.colours) > _MOST_COLOURS:
        raise UserError("the copy has a frame's shape, but it is redrawn or blurred, not recoloured colour for colour")
    return best


def _possible_inks(pixels: Pixels) -> Iterator[Bits]:
    """By alpha; and if the picture has none, by each corner's colour as a key, everywhere or only outside the art."""
    yield (shown := pixels[..., 3] > 0)
    words = as_words(pixels)
    for corner in np.unique(words[[0, 0, -1, -1], [0, -1, 0, -1]]) if shown.size and shown.all() else ():
        yield (ink := words != corner)
        yield ink | enclosed(~ink)


def _laid_over(figure: _Figure, own: _Figure) -> Words | None:
    """The figure's colour for each pixel of ink of `own`, if it has that shape at some whole scale."""
    scale = len(figure.ink) // len(own.ink) if own.ink.size else 0
    if not scale or figure.ink.shape != tuple(side * scale for side in own.ink.shape):
        return None
    middles = figure.colours[scale // 2 :: scale, scale // 2 :: scale]
    return middles[own.ink] if np.array_equal(enlarged(own.ink, scale), figure.ink) else None


def _commonest_changes(old: Words, new: Words) -> ColourMap:
    pairs, counts = np.unique(old.astype(np.uint64) << np.uint64(32) | new, return_counts=True)
    becomes = dict(divmod(pair, 1 << 32) for pair in pairs[counts.argsort(kind="stable")].tolist())
    return tuple(sorted((colour_of(a)[:3], colour_of(b)[:3]) for a, b in becomes.items() if a != b))
