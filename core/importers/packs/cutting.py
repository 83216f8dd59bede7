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
_FEWEST_FRAMES = 3  # fewer may be the loose parts of one figure, unless the picture is a long one


def cut_like(document: Document, file_name: str, known: Grid | None) -> Document:
    """By `known` if that suits the picture, else as it would be cut alone."""
    size = document.sheet.size
    if known is None or any(hint.firm for hint in hints_in(file_name, size)):
        return cut_automatically(document, file_name)
    plain = known.offset == known.spacing == ORIGIN
    if plain and (size.w % known.cell.w or size.h % known.cell.h):
        return cut_automatically(document, file_name)
    if plain and _has_a_figure_in_each_cell(ink_of(document), known):
        return cut_by_grid(document, known)
    from core.analysis.slicing.detect import suggestions
    from core.analysis.slicing.sheet_ink import SheetInk

    picture = SheetInk.of(document)
    likely = [each.grid for each in islice(suggestions(picture, file_name), _LIKELIEST)]
    if known != likely[0] and known in likely and (not plain or _crossing(picture.ink, known) <= _MOST_CROSSING):
        return cut_by_grid(document, known)
    return cut_automatically(document, file_name)


def looks_like_a_sheet(document: Document) -> bool:
    """Whether a picture that has been cut holds several frames, rather than one figure in several parts."""
    frames, (w, h) = list(document.frames.values()), document.sheet.size
    if document.grid is None or len(frames) < (2 if max(w, h) >= 2 * min(w, h) else _FEWEST_FRAMES):
        return False
    ink, (columns, rows) = ink_of(document), document.grid.counts(document.sheet.size)
    amounts = [np.count_nonzero(ink[frame.rect.intersection(document.sheet.rect).slices]) for frame in frames]
    even = 3 * np.median(amounts) >= max(amounts) and 2 * len(frames) > columns * rows
    return bool(even and _crossing(ink, document.grid) <= _MOST_CROSSING)


def _has_a_figure_in_each_cell(ink: Bits, grid: Grid) -> bool:
    """Art lies across the middle of every cell, and none runs into the next. Then the slicer need not be asked."""
    w, h = grid.cell
    cells = ink.reshape(len(ink) // h, h, -1, w)
    return bool(cells[..., w // 2].any(1).all() and cells[:, h // 2 :].any((1, 3)).all() and not _crossing(ink, grid))


def _crossing(ink: Bits, grid: Grid) -> float:
    """How much ink runs across the grid's lines, as a share of what runs across an average line."""
    shares = [0.0]
    for bits, cell, offset, gap in zip((ink.T, ink), grid.cell, grid.offset, grid.spacing, strict=True):
        lines = np.arange(offset % (cell + gap) or cell + gap, len(bits), cell + gap)
        if len(lines) and (crossing := np.count_nonzero(bits[lines] & bits[lines - 1])):
            shares.append(crossing / len(lines) / (np.count_nonzero(bits[1:] & bits[:-1]) / len(bits)))
    return float(max(shares))
