"""Finds the frames that hold only lettering, such as IDLE beside a row, so that no animation plays them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from core.analysis.slicing.cut import Cut
from core.analysis.slicing.islands import find_islands
from core.analysis.slicing.sheet_ink import SheetInk
from core.base.geometry import Rect
from core.imaging.pixels import COLOUR_BITS, as_rgba, distinct_colours

_MOST_PIXELS = 2**21  # larger sheets come from tools, which write no captions
_MOST_ISLANDS = 1_000
_SHORTEST_LETTER = 5
_FEWEST_LETTERS = 3
_MOST_COLOURS = 2  # a letter's own, and its outline's or shadow's
_CONTRAST = 128  # between those two; shading has less


class Letter(NamedTuple):
    rect: Rect
    colour: int
    form: bytes


def with_captions(cut: Cut, picture: SheetInk) -> Cut:
    """The cut with its captions marked. In doubt a frame is not one: dropping art is worse than playing a caption."""
    if picture.ink.size > _MOST_PIXELS or len(islands := find_islands(picture.art).rects) > _MOST_ISLANDS:
        return cut
    plain = _few_coloured({rect: _colours(picture, rect) for rect in islands})
    rects, lettering = cut.rects, np.zeros_like(picture.ink)
    for letters in _words(_letters(picture, plain)):
        word = Rect.around(letters)
        if _letter_count(letters) >= 1.5 * sum(map(word.overlaps, rects)):  # a row of silhouettes has one a frame
            lettering[word.grown(word.h // 3).intersection(Rect(0, 0, *picture.size)).slices] = True
    if not lettering.any():
        return cut
    drawn = picture.art & ~lettering
    captions = frozenset(rect for rect in rects if not drawn[rect.intersection(Rect(0, 0, *picture.size)).slices].any())
    return replace(cut, captions=captions) if 2 * len(captions) < len(rects) else cut  # or the lettering is the art


def _few_coloured(islands: dict[Rect, list[int]]) -> dict[Rect, list[int]]:
    """The islands with as few colours as lettering has. Empty if much of the art is like that too."""
    for most in range(_MOST_COLOURS, 0, -1):
        plain = {rect: colours for rect, colours in islands.items() if len(colours) <= most}
        if 3 * sum(rect.w * rect.h for rect in plain) <= sum(rect.w * rect.h for rect in islands):
            return plain
    return {}


def _colours(picture: SheetInk, rect: Rect) -> list[int]:
    """An island's colours, leaving out its soft edges."""
    words = picture.words[rect.slices][picture.art[rect.slices]]
    return list(distinct_colours(words[words >> 24 >= 0.9 * (words.max() >> 24)] & COLOUR_BITS).tolist())


def _letters(picture: SheetInk, plain: dict[Rect, list[int]]) -> Iterator[Letter]:
    """The shapes of one colour in these islands. Splitting by colour separates letters that an outline joins."""
    for rect, colours in plain.items():
        art = picture.art[rect.slices]
        if len(colours) == 1:
            yield Letter(rect, colours[0], art.tobytes())
        elif np.ptp(as_rgba(np.array(colours, np.uint32)), 0).max() >= _CONTRAST:
            for colour in colours:
                paint = art & (picture.words[rect.slices] & COLOUR_BITS == colour)
                for part in find_islands(paint).rects:
                    yield Letter(part.moved(*rect.origin), colour, paint[part.slices].tobytes())


def _letter_count(shapes: list[Rect]) -> int:
    """About how many letters these shapes hold: those that touch make one wide shape."""
    return sum(max(1, round(shape.w / shape.h)) for shape in shapes)


def _words(letters: Iterable[Letter]) -> Iterator[list[Rect]]:
    """Runs of unlike shapes of one colour that stand close together on one line."""
    lines: dict[int, list[list[Letter]]] = defaultdict(list)
    for letter in sorted(letter for letter in letters if letter.rect.h >= _SHORTEST_LETTER):
        words = lines[letter.colour]
        if word := next((word for word in words if _follows(letter.rect, word[-1].rect)), None):
            word.append(letter)
        else:
            words.append([letter])
    for word in chain.from_iterable(lines.values()):
        unlike = {letter.form: letter.rect for letter in word}
        if len(unlike) > 1 and _letter_count(list(unlike.values())) >= _FEWEST_LETTERS:
            yield [letter.rect for letter in word]


def _follows(shape: Rect, last: Rect) -> bool:
    shorter, taller = sorted((shape.h, last.h))
    return shape.x - last.right <= shorter and abs(shape.bottom - last.bottom) <= shorter // 8 and taller < 2 * shorter
