"""Finds the frames that hold only lettering, such as IDLE beside a row, so that no animation plays them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from core.base.geometry import Rect
from core.base.pixels import COLOUR_BITS
from core.slicing.cut import Cut
from core.slicing.islands import loose_islands
from core.slicing.picture import Picture

_MOST_PIXELS = 2**21  # larger sheets come from tools, which write no captions
_MOST_ISLANDS = 1_000
_SHORTEST_LETTER = 5
_FEWEST_LETTERS = 3


def with_captions(cut: Cut, picture: Picture) -> Cut:
    """Wrongly leaving a frame out is worse than playing a caption, so every test here leans that way."""
    if picture.ink.size > _MOST_PIXELS or len(islands := loose_islands(picture.art).rects) > _MOST_ISLANDS:
        return cut
    flat = {rect: colour for rect in islands if (colour := _flat_colour(picture, rect)) is not None}
    if 2 * sum(rect.w * rect.h for rect in flat) > sum(rect.w * rect.h for rect in islands):
        return cut  # in art that is itself flat, letters cannot be told from icons
    rects, lettering = cut.rects, np.zeros_like(picture.ink)
    for letters in _words(picture, flat):
        word = Rect.around(letters)
        if _letter_count(letters) >= 1.5 * sum(map(word.overlaps, rects)):  # a row of silhouettes has one a frame
            lettering[word.grown(word.h // 3).intersection(Rect(0, 0, *picture.size)).slices] = True
    if not lettering.any():
        return cut
    drawn = picture.art & ~lettering
    captions = frozenset(rect for rect in rects if not drawn[rect.intersection(Rect(0, 0, *picture.size)).slices].any())
    return replace(cut, captions=captions) if 2 * len(captions) < len(rects) else cut  # or the lettering is the art


def _flat_colour(picture: Picture, rect: Rect) -> int | None:
    """Soft edges may differ: only what is nearly as opaque as its most opaque pixel counts."""
    words = picture.words[rect.slices][picture.art[rect.slices]]
    colours = words[words >> 24 >= 0.9 * (words.max() >> 24)] & COLOUR_BITS
    return int(colours[0]) if colours.min() == colours.max() else None


def _letter_count(shapes: list[Rect]) -> int:
    """Letters that touch make one wide shape."""
    return sum(max(1, round(shape.w / shape.h)) for shape in shapes)


def _words(picture: Picture, flat: dict[Rect, int]) -> Iterator[list[Rect]]:
    """Runs of unlike shapes of one colour that stand close together on one line."""
    lines: dict[int, list[list[Rect]]] = defaultdict(list)
    for shape in sorted(flat):
        if shape.h >= _SHORTEST_LETTER:
            words = lines[flat[shape]]
            if word := next((word for word in words if _follows(shape, word[-1])), None):
                word.append(shape)
            else:
                words.append([shape])
    for word in chain.from_iterable(lines.values()):
        unlike = {picture.art[shape.slices].tobytes(): shape for shape in word}
        if len(unlike) > 1 and _letter_count(list(unlike.values())) >= _FEWEST_LETTERS:
            yield word


def _follows(shape: Rect, last: Rect) -> bool:
    shorter, taller = sorted((shape.h, last.h))
    return shape.x - last.right <= shorter and abs(shape.bottom - last.bottom) <= shorter // 8 and taller < 2 * shorter
