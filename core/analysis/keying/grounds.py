"""Finds the colours behind the cells or rows of a ripped sheet, however many there are."""

from itertools import chain

import numpy as np

from core.analysis.slicing.islands import find_islands
from core.base.geometry import Rect
from core.imaging.pixels import Bits, Words

_SMALLEST_BOX = 10
_PLAIN_RIM = 0.8  # sprites may touch the sides of their boxes
_SPRITES_IN_A_BAND = 3


def ground_colours(pixels: Words, candidates: list[int]) -> list[int]:
    """The candidates that lie only in rectangles behind sprites, and the colour between those if there is one.

    Empty unless the rectangles hold most of the art. Those with one drawing each are tiles or cards, unless the
    sheet's own colour lies round them.
    """
    boxes = {colour: found for colour in candidates if (found := _boxes_of(pixels, colour))}
    outside = np.ones(pixels.shape, bool)
    for rect in chain.from_iterable(boxes.values()):
        outside[rect.slices] = False
    rest = pixels[outside]
    between = [colour for colour in candidates if 2 * np.count_nonzero(rest == colour) > len(rest)] if boxes else []
    framed = between and _rim_share(pixels == between[0]) > 0.6
    if not framed and not all(any(_is_band(pixels, rect, each) for rect in rects) for each, rects in boxes.items()):
        return []
    art = ~np.isin(pixels, [*boxes, *between])
    return [*boxes, *between] if np.count_nonzero(art & outside) < 0.3 * np.count_nonzero(art) else []


def _boxes_of(pixels: Words, colour: int) -> list[Rect]:
    """Empty if the colour is also found outside its boxes, or if what they hold does not look like sprites."""
    paint = pixels == colour
    if not paint.any():
        return []
    edges = find_islands(_without_corners(paint)).edges
    rects = [Rect.from_edges(*each) for each in edges[(edges[:, 2:] - edges[:, :2] >= _SMALLEST_BOX).all(1)].tolist()]
    rects = [rect for rect in rects if _rim_share(paint[rect.slices]) >= _PLAIN_RIM and rect.size != pixels.shape[::-1]]
    rects = [rect for rect in rects if paint[rect.slices].mean() > 0.2]  # less is an outline
    if sum(np.count_nonzero(paint[rect.slices]) for rect in rects) < 0.95 * np.count_nonzero(paint):
        return []
    drawn = [rect for rect in rects if not paint[rect.slices].all()]
    return rects if 2 * sum(_holds_sprites(pixels[rect.slices], colour) for rect in drawn) > len(drawn) else []


def _without_corners(paint: Bits) -> Bits:
    """Less the pixels at which boxes touch corner to corner, as on a chessboard."""
    crossed = (
        (paint[:-1, :-1] == paint[1:, 1:]) & (paint[:-1, 1:] == paint[1:, :-1]) & (paint[:-1, :-1] != paint[1:, :-1])
    )
    parted = paint.copy()
    parted[:-1, :-1] &= ~crossed
    parted[:-1, 1:] &= ~crossed
    return parted


def _rim_share(bits: Bits) -> float:
    return float(np.concatenate([bits[0], bits[-1], bits[:, 0], bits[:, -1]]).mean())


def _holds_sprites(box: Words, colour: int) -> bool:
    """Whether what is on it is ragged, of several colours, and more than specks."""
    art = box != colour
    islands = find_islands(art)
    largest = islands.areas.argmax()
    area, bounds = islands.areas[largest], islands.rects[largest]
    ragged = area < 0.9 * bounds.w * bounds.h
    return bool(ragged and min(bounds.size) > min(box.shape) / 4 and len(np.unique(box[art])) >= 3)


def _is_band(pixels: Words, rect: Rect, colour: int) -> bool:
    """Whether it is a long strip behind a row of separate sprites."""
    art = pixels[rect.slices] != colour
    sprites = np.count_nonzero(np.diff(art.sum(0) > 0, prepend=False)) / 2
    return bool(rect.w >= 2 * rect.h and sprites > _SPRITES_IN_A_BAND - 1)
