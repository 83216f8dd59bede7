"""Splits sprites that a packer placed with no gap between them."""

import numpy as np

from core.analysis.slicing.axis_profile import Floats, premultiplied
from core.analysis.slicing.islands import Islands
from core.analysis.slicing.sheet_ink import SheetInk
from core.base.geometry import Rect
from core.imaging.pixels import Bits, ink_bounds

_DEEP, _SUDDEN = 0.25, 0.8  # the most that may cross a seam, of the widest part and of the lines beside it
_SMALLEST_SPRITE = 8
_LARGEST_ATLAS = 2048 * 2048
_FEWEST_EXTRA_PIECES = 4  # one sprite may split at a neck or two; more pieces mean several sprites


def split_touching(picture: SheetInk, islands: Islands) -> Islands | None:
    """The islands split at the seams between sprites. None unless the sheet looks packed without padding."""
    shapes = picture.shapes
    if shapes.size > _LARGEST_ATLAS or not (shapes[0].any() and shapes[:, 0].any()):
        return None
    colours = premultiplied(picture.words[:] * shapes)
    pieces = _pieces(shapes, _continuity(colours), _continuity(colours.swapaxes(1, 2)))
    if len(pieces) < max(_FEWEST_EXTRA_PIECES + len(islands.areas), 1.5 * len(islands.areas)):
        return None
    edges = np.array([(x, y, x + w, y + h) for x, y, w, h in pieces])
    return Islands(edges, np.array([np.count_nonzero(shapes[piece.slices]) for piece in pieces]))


def _continuity(colours: Floats) -> Floats:
    """How surely each pixel and the one to its right belong together."""
    change = np.abs(np.diff(colours)).max(0)
    return np.asarray(np.minimum(colours[3, :, 1:], colours[3, :, :-1]) * np.maximum(0.2, 1 - 2.5 * change))


def _pieces(shapes: Bits, across: Floats, down: Floats) -> list[Rect]:
    """The sprites' rectangles, found by splitting again and again along straight seams, as packers fill a sheet."""
    pieces, pending = [], [ink_bounds(shapes)]
    while pending:
        x, y, w, h = rect = pending.pop()
        x_cost, left = _best_seam(across[y : y + h, x : x + w - 1].sum(0), h)
        y_cost, top = _best_seam(down[x : x + w, y : y + h - 1].sum(0), w)
        if min(x_cost, y_cost) >= 1:
            pieces.append(rect)
            continue
        if x_cost < y_cost:
            halves = Rect(x, y, left, h), Rect(x + left, y, w - left, h)
        else:
            halves = Rect(x, y, w, top), Rect(x, y + top, w, h - top)
        pending += [ink_bounds(shapes[half.slices]).moved(*half.origin) for half in halves]
    return pieces


def _best_seam(continuity: Floats, breadth: int) -> tuple[float, int]:
    """The cost and place of the best cut. Under 1, it is a seam: a deep, sudden drop, unlike a neck's slow one."""
    margin = max(_SMALLEST_SPRITE, min(breadth, len(continuity)) // 5)
    lines = np.arange(margin - 1, len(continuity) - margin + 1)
    if not len(lines):
        return 1, 0
    pairs = np.maximum(continuity[:-1], continuity[1:])
    beside = np.minimum(pairs[lines - 2], pairs[lines + 1])
    peaks = np.minimum(np.maximum.accumulate(continuity), np.maximum.accumulate(continuity[::-1])[::-1])[lines]
    cost = continuity[lines] / (np.minimum(_SUDDEN * beside, _DEEP * peaks) + 1e-6)
    return float(cost.min()), int(lines[cost.argmin()]) + 1
