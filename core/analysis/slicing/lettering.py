"""Finds lines of lettering: thin, unlike shapes in plain paint that stand close together on one baseline."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.analysis.slicing.islands import find_islands
from core.base.geometry import Rect
from core.imaging.pixels import COLOUR_BITS, Bits, Words, as_rgba, colour_of

SENTENCE = 8  # so many letters in a line are never a row of sprites
_SHORTEST, _TALLEST = 5, 72  # letters, in pixels
_TALLEST_JOINED = 16  # larger letters stand apart
_FEWEST_LETTERS = 3
_SMALLEST_SPRITE = 12  # wide letters of a fixed pitch are smaller than this
_LEAST_WINDING = 1.12
_THICKEST_STROKE = 0.26  # of a letter's height
_CONTRAST = 80  # between a letter and its outline or shadow; shading has less
_SHADING_STEP = 48
_MIX_ERROR = 14  # how far a smoothed edge strays from a mix of the letter's colour and the ground's


class TextLine(NamedTuple):
    rect: Rect
    letters: int  # about how many
    height: float  # of a usual letter


class Glyph(NamedTuple):
    rect: Rect
    bits: Bits
    island: Rect  # with its outline or shadow


def glyphs_in(words: Words, ink: Bits, island: Rect, ground: int | None) -> list[Glyph]:
    """The parts of an island that could be letters. None if it is shaded as a drawing is."""
    words, ink = words[island.slices], ink[island.slices]
    if island.h > _TALLEST:
        return []
    if (bits := _plain_paint(words, ink, ground)) is not None:
        return [Glyph(island, bits, island)]
    edging = int(words[-1][ink[-1]][-1])  # the last pixel belongs to an outline or a shadow, if there is one
    fill = ink & (words != edging)
    if not fill.any() or not _is_even(words, fill) or np.median(distance_from(words[fill], edging)) < _CONTRAST:
        return []
    beside = np.pad(fill, 1)
    beside = beside[:-2] | beside[1:-1] | beside[2:]
    beside = beside[:, :-2] | beside[:, 1:-1] | beside[:, 2:]
    bared = np.count_nonzero(fill[-1]) + np.count_nonzero(fill[:, -1])
    if bared or np.count_nonzero(ink & ~beside) > 0.1 * np.count_nonzero(ink):  # no edging, but a second colour
        return []
    return [Glyph(part.moved(*island.origin), fill[part.slices], island) for part in find_islands(fill).rects]


def text_lines(glyphs: list[Glyph]) -> list[TextLine]:
    """Each with the short words and punctuation beside it."""
    lines: list[TextLine] = []
    for run in sorted(filter(_is_word, _runs(glyphs)), key=len, reverse=True):
        rect, height = Rect.around(glyph.island for glyph in run), float(np.median([glyph.rect.h for glyph in run]))
        if not any(line.rect.intersection(rect) == rect for line in lines):
            members = _whole_line(rect, height, glyphs) or run
            tall = [glyph for glyph in members if 2 * glyph.rect.h > height]
            lines.append(TextLine(Rect.around(glyph.island for glyph in members), _letter_count(tall), height))
    return lines


def has_thin_strokes(glyphs: list[Glyph]) -> bool:
    """Whether they are drawn in lines that turn back on themselves. A blob's outline is no longer than its box's."""
    outline = sum(_perimeter(glyph.bits) for glyph in glyphs)
    boxes = sum(2 * (glyph.rect.w + glyph.rect.h) for glyph in glyphs)
    height = np.percentile([glyph.rect.h for glyph in glyphs], 75)
    return bool(_stroke(glyphs) <= _THICKEST_STROKE * height and outline >= _LEAST_WINDING * boxes)


def distance_from(words: Words, colour: int) -> np.ndarray:
    """The largest difference in any of red, green and blue."""
    return np.asarray(np.abs(as_rgba(np.ascontiguousarray(words))[..., :3] - np.array(colour_of(colour)[:3])).max(-1))


def _plain_paint(words: Words, ink: Bits, ground: int | None) -> Bits | None:
    """The ink less its soft edges, if it is in one colour, or shaded only from top to bottom."""
    if ground is None:
        alpha = words >> 24
        firm = ink & (alpha >= 0.4 * alpha.max())
        return firm if _is_even(words, firm) else None
    if _is_even(words, ink):
        return ink
    colours = as_rgba(words[ink])[:, :3] - np.array(colour_of(ground)[:3], np.float32)
    purest = colours[np.abs(colours).sum(1).argmax()]
    shares = colours @ purest / max(1, purest @ purest)
    if np.mean(np.abs(colours - shares[:, None] * purest) > _MIX_ERROR) > 0.03:
        return None
    firm = ink.copy()
    firm[ink] = shares >= 0.4
    return firm


def _is_even(words: Words, ink: Bits) -> bool:
    """Whether the colour hardly ever changes along a row, and only by small steps down a column."""
    pairs = ink[:, 1:] & ink[:, :-1]
    changes = ((words[:, 1:] ^ words[:, :-1]) & COLOUR_BITS).astype(bool) & pairs
    if np.count_nonzero(changes) > 0.04 * np.count_nonzero(pairs):
        return False
    colours, pairs = as_rgba(np.ascontiguousarray(words))[..., :3].astype(np.int16), ink[1:] & ink[:-1]
    jumps = (np.abs(colours[1:] - colours[:-1]).max(2) > _SHADING_STEP) & pairs
    return bool(np.count_nonzero(jumps) <= 0.01 * np.count_nonzero(pairs))


def _runs(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """Glyphs of like height that follow each other closely."""
    runs: list[list[Glyph]] = []
    for glyph in sorted((glyph for glyph in glyphs if glyph.rect.h >= _SHORTEST - 1), key=lambda glyph: glyph.rect):
        ended = [run for run in runs if run[-1].rect.right + 2 * run[-1].rect.h < glyph.rect.x]
        runs = [run for run in runs if run[-1].rect.right + 2 * run[-1].rect.h >= glyph.rect.x]
        yield from ended
        if run := next((run for run in runs if _follows(glyph.rect, run[-1].rect)), None):
            run.append(glyph)
        else:
            runs.append([glyph])
    yield from runs


def _follows(shape: Rect, last: Rect) -> bool:
    shorter, taller = sorted((shape.h, last.h))
    level = min(shape.bottom, last.bottom) - max(shape.y, last.y) >= 0.65 * shorter
    return level and taller < 2 * shorter and -0.3 * shorter <= shape.x - last.right <= 0.85 * taller


def _is_word(run: list[Glyph]) -> bool:
    unlike = list({glyph.bits.tobytes(): glyph for glyph in run}.values())
    if _letter_count(unlike) < _FEWEST_LETTERS or (len(unlike) == 1 and not _is_joined_word(run)):
        return False
    left, top, widths, heights = np.array([glyph.rect for glyph in run]).T
    height, bottoms = np.median(heights), top + heights
    on_baseline = (np.abs(bottoms - bottoms[:, None]) <= height // 10).sum(1).max() / len(run)
    gap = np.median(left[1:] - (left + widths)[:-1]) if len(run) > 1 else 0
    if height < _SHORTEST or on_baseline < 0.6 or gap > 0.45 * height:
        return False
    if height > _TALLEST / 2 and _letter_count(run) < SENTENCE:
        return False
    squares = len(run) > 1 and height >= _SMALLEST_SPRITE and np.median(widths) > 0.85 * height
    if squares and np.ptp(np.diff(left + widths / 2)) <= height / 4:  # evenly spaced: frames
        return False
    return has_thin_strokes(run)


def _is_joined_word(run: list[Glyph]) -> bool:
    """Whether it is one shape of letters that all touch: it has upright stems, and thin lines between them."""
    bits = run[0].bits
    stems = np.count_nonzero(np.diff(bits.mean(0) > 0.5, prepend=False)) // 2
    railed = bits[[0, -1]].mean(1).max() > 0.6  # a fence or a ladder
    return bool(
        len(run) == 1 and len(bits) <= _TALLEST_JOINED and stems >= _FEWEST_LETTERS and bits.mean() < 0.5 and not railed
    )


def _stroke(glyphs: list[Glyph]) -> float:
    """The mean thickness of their lines."""
    return 2 * sum(np.count_nonzero(each.bits) for each in glyphs) / sum(_perimeter(each.bits) for each in glyphs)


def _perimeter(bits: Bits) -> int:
    joins = np.count_nonzero(bits[1:] & bits[:-1]) + np.count_nonzero(bits[:, 1:] & bits[:, :-1])
    return int(4 * np.count_nonzero(bits) - 2 * joins)


def _letter_count(glyphs: list[Glyph]) -> int:
    """Letters that touch make one wide glyph."""
    return sum(max(1, round(glyph.rect.w / glyph.rect.h)) for glyph in glyphs)


def _whole_line(word: Rect, height: float, glyphs: list[Glyph]) -> list[Glyph]:
    top, bottom = word.y - 0.4 * height, word.bottom + 0.4 * height
    level = [glyph for glyph in glyphs if top <= glyph.rect.y and glyph.rect.bottom <= bottom]
    level = [glyph for glyph in level if _stroke([glyph]) <= _THICKEST_STROKE * 1.3 * height]
    left, right = word.x, word.right
    for glyph in sorted(level, key=lambda glyph: abs(2 * glyph.rect.x + glyph.rect.w - word.x - word.right)):
        if glyph.rect.x - right <= 1.5 * height >= left - glyph.rect.right:
            left, right = min(left, glyph.rect.x), max(right, glyph.rect.right)
    return [glyph for glyph in level if left <= glyph.rect.x and glyph.rect.right <= right]
