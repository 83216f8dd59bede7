"""Cuts a picture with the help of a cell size that is known from its siblings, or from its last version."""

from itertools import islice

import numpy as np

from core.analysis.slicing.file_name_hints import hints_in
from core.analysis.slicing.sheet_colours import ink_of
from core.base.geometry import ORIGIN
from core.commands.slicing import cut_automatically, cut_by_grid
from core.imaging.pixels import Bits
from core.model.document import Document
from core.model.grid import Grid

_LIKELIEST = 3  # of the slicer's own guesses, among which a known cell size wins
_MOST_CROSSING = 0.1  # of the ink in an average line of pixels, that may run on from one cell into the next
_MOST_CROSSING_IN_A_STRIP = 0.5
_FEWEST_FRAMES = 4  # fewer may be the loose parts of one figure, unless the picture is a long one


def cut_like(document: Document, file_name: str, known: Grid | None) -> Document:
    """By `known` if that suits the picture, else as it would be cut alone."""
    size = document.sheet.size
    if known is None or any(hint.firm for hint in hints_in(file_name, size)):
        return cut_automatically(document, file_name)
    plain = known.offset == known.spacing == ORIGIN
    if plain and (size.w % known.cell.w or size.h % known.cell.h):
        return cut_automatically(document, file_name)
    if plain and _is_centred_in_cells(ink_of(document), known):
        return cut_by_grid(document, known)
    alone = cut_automatically(document, file_name)
    if alone.grid == known or (alone.grid and alone.grid.cell.h <= known.cell.h / 2 and looks_like_a_sheet(alone)):
        return alone  # art that is plainly of a smaller size, such as an effect beside the characters
    from core.analysis.slicing.annotations import AnnotatedSheet
    from core.analysis.slicing.detect import suggestions

    sheet = AnnotatedSheet.of(document)
    if plain and _crossing(sheet.picture.ink, known) > _MOST_CROSSING:
        return alone
    likely = any(each.grid == known for each in islice(suggestions(sheet, file_name), _LIKELIEST))
    return cut_by_grid(document, known) if likely else alone


def may_be_a_sheet(document: Document) -> bool:
    """A quick look at a picture that is not cut yet: it is long, or has a clear line right through its art."""
    ink, size = ink_of(document), document.sheet.size
    starts = (np.count_nonzero(np.diff(ink.any(axis).astype(int), prepend=0) > 0) for axis in (0, 1))
    return max(size) >= 2 * min(size) or bool(max(starts) > 1)


def looks_like_a_sheet(document: Document, fewest: int = _FEWEST_FRAMES) -> bool:
    """Whether a picture that has been cut holds several frames, rather than one figure in several parts."""
    frames, size = list(document.frames.values()), document.sheet.size
    if document.grid is None or len(frames) < (2 if max(size) >= 2 * min(size) else fewest):
        return False
    ink, (columns, rows) = ink_of(document), document.grid.counts(size)
    if max(size) >= 3 * min(size):  # a strip, unless it is one long thing, as a beam is
        return _crossing(ink, document.grid) <= _MOST_CROSSING_IN_A_STRIP
    amounts = [np.count_nonzero(ink[frame.rect.intersection(document.sheet.rect).slices]) for frame in frames]
    even = 3 * np.median(amounts) >= max(amounts) and 2 * len(frames) > columns * rows
    return bool(even and _crossing(ink, document.grid) <= _MOST_CROSSING)


def _is_centred_in_cells(ink: Bits, grid: Grid) -> bool:
    """Art lies across the middle of most cells, and hardly any runs into the next. Then the slicer is not asked."""
    w, h = grid.cell
    cells = ink.reshape(len(ink) // h, h, -1, w)
    across = (cells[..., w // 2] & cells[..., w // 2 - 1]).any(1)
    rows = cells.max(3)
    above, below = rows[:, : h // 2].any(1), rows[:, h // 2 :].any(1)
    on = (cells[:, h // 2] & cells[:, h // 2 - 1]).any(2)
    centred = across & (on | (above != below))
    return bool(3 * centred.sum() > 2 * (above | below).sum() and _crossing(ink, grid) <= _MOST_CROSSING)


def _crossing(ink: Bits, grid: Grid) -> float:
    """How much ink runs across the grid's lines, as a share of what runs across an average line."""
    shares = [0.0]
    for bits, cell, offset, gap in zip((ink.T, ink), grid.cell, grid.offset, grid.spacing, strict=True):
        lines = np.arange(offset % (cell + gap) or cell + gap, len(bits), cell + gap)
        if len(lines) and (crossing := np.count_nonzero(bits[lines] & bits[lines - 1])):
            shares.append(crossing / len(lines) / (np.count_nonzero(bits[1:] & bits[:-1]) / len(bits)))
    return float(max(shares))
