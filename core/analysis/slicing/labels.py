"""Finds captions and credits: lettering that stands free, in a box, or on a banner."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.analysis.slicing.islands import find_islands
from core.analysis.slicing.lettering import (
    SENTENCE,
    Glyph,
    TextLine,
    distance_from,
    glyphs_in,
    has_thin_strokes,
    text_lines,
)
from core.base.geometry import Rect
from core.imaging.pixels import Bits, Words

_MOST_ISLANDS = 2_000
_SMALLEST_PANEL = 16, 7
_PANEL_COLOURS = 4
_TALLEST_USUAL = 16  # taller shapes are letters only if the sprites are of another height
_FAINT = 24  # a difference from a panel's colour that is no lettering


class Label(NamedTuple):
    rect: Rect
    letters: int  # about how many


def find_labels(words: Words, ink: Bits, art: Bits) -> list[Label]:
    """In doubt a thing is not one: dropping art is worse than playing a caption."""
    ground = int(words.flat[ink.argmin()])
    key = ground if ground >> 24 and not ink.all() else None
    panels = [
        Label(rect, count)
        for rect, colour in _panels(words, ink)
        if (count := _letters_on(words, ink, rect, colour, key))
    ]
    sizes = Counter(rect.size for rect, _ in panels)
    panels = [panel for panel in panels if sizes[panel.rect.size] == 1]  # several alike are buttons or signs
    rest = art.copy()
    for rect, _ in panels:
        rest[rect.slices] = False
    return panels + _free_labels(words, rest, key) if rest.any() else []


def _free_labels(words: Words, ink: Bits, key: int | None) -> list[Label]:
    islands = find_islands(ink).rects
    if len(islands) > _MOST_ISLANDS:
        return []
    glyphs = {island: glyphs_in(words, ink, island, key) for island in islands}
    lines = text_lines([glyph for found in glyphs.values() for glyph in found])
    art = [island for island in islands if not any(line.rect.intersection(island) == island for line in lines)]
    if not lines or not art:
        return []
    areas = np.array([island.w * island.h for island in art])
    heights = np.array([island.h for island in art])
    letter_like = np.array([bool(glyphs[island]) and has_thin_strokes(glyphs[island]) for island in art])

    def stands_out(line: TextLine) -> bool:
        """Line art can pass for lettering, and a font is nothing else."""
        alike = letter_like & (heights < 2 * line.height) & (heights > line.height / 1.5)
        alike |= (np.abs(heights - line.height) < line.height / 6) & (line.height > _TALLEST_USUAL)
        return bool(areas[alike].sum() < areas.sum() * (0.6 if line.letters >= SENTENCE else 0.3))

    lines = list(filter(stands_out, lines))
    return [Label(line.rect, line.letters) for line in lines]


def _panels(words: Words, ink: Bits) -> Iterator[tuple[Rect, int]]:
    """Rectangles that are filled or outlined with one colour, and that colour."""
    width, height = _SMALLEST_PANEL
    runs = ink[:, 1:] & (words[:, 1:] == words[:, :-1])
    for step in (1, 2, 4, 7):
        runs = runs[:, step:] & runs[:, :-step]
    rims = runs.copy()
    rims[1:-1] &= ~(ink[:-2] & ink[2:])[:, : runs.shape[1]]  # a panel's top or bottom borders on nothing
    colours, counts = np.unique(words[:, : runs.shape[1]][rims], return_counts=True)
    for colour in colours[np.argsort(-counts)[:_PANEL_COLOURS]].tolist():
        paint = ink & (words == colour)
        edges = find_islands(paint).edges
        for edge in edges[(edges[:, 2:] - edges[:, :2] >= (width, height)).all(1)].tolist():
            if (rect := _straight_part(paint, Rect.from_edges(*edge))) and rect.w >= max(width, rect.h):
                yield rect, colour


def _straight_part(paint: Bits, area: Rect) -> Rect | None:
    """The rectangle whose sides are all paint, without any art of the same colour that touches it."""
    bits = paint[area.slices]
    rows = np.flatnonzero(bits.mean(1) > 0.9)
    if not len(rows):
        return None
    sides = np.flatnonzero(bits[:, 0] & bits[:, -1])  # letters may reach the top or the bottom, seldom both
    if not len(sides):
        return None
    side = next((run for run in np.split(sides, np.flatnonzero(np.diff(sides) > 1) + 1) if rows[0] in run), sides[:0])
    if len(side) < _SMALLEST_PANEL[1] or min(bits[side[0]].mean(), bits[side[-1]].mean()) < 0.7:
        return None
    return Rect(area.x, area.y + int(side[0]), area.w, len(side))


def _letters_on(words: Words, ink: Bits, panel: Rect, colour: int, key: int | None) -> int:
    """How many letters a panel holds. 0 if it holds much else."""
    words, ink = words[panel.slices], ink[panel.slices]
    hollow = ink.mean() < 0.75
    marks = ink.copy() if hollow else ink & (distance_from(words, colour) > _FAINT)
    marks[[0, -1]] = marks[:, [0, -1]] = False
    found = find_islands(marks)
    islands = [island for island in found.rects if island.w < panel.w - 2 or island.h < panel.h - 2]
    if not 1 < len(islands) <= _MOST_ISLANDS:
        return 0
    glyphs: list[Glyph] = [
        each for rect in islands for each in glyphs_in(words, marks, rect, key if hollow else colour)
    ]
    lines = text_lines(glyphs)
    written = sum(r.w * r.h for r in islands if any(line.rect.overlaps(r) for line in lines))
    return sum(line.letters for line in lines) if written > 0.6 * sum(r.w * r.h for r in islands) else 0
