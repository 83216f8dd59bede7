"""Features of a grid that need both of its axes: what its cells hold, and their shape."""

import math

import numpy as np

from core.analysis.slicing.axis_cuts import AxisCuts, roundness
from core.analysis.slicing.axis_profile import AxisProfile, Floats
from core.analysis.slicing.file_name_hints import CellHint
from core.analysis.slicing.weights import Features
from core.base.geometry import Size
from core.model.grid import Grid

_FEWEST_BANDS, _MOST_BANDS = 3, 12
_SAMPLED_PIXELS = 2**21


def bands_of(profile: AxisProfile, other: AxisProfile, cuts: AxisCuts) -> Floats:
    """The ink in each column, for some of the rows that `cuts` cuts from the other side."""
    first = cuts.phase + (other.start - cuts.phase) // cuts.pitch * cuts.pitch
    tops = [top for top in range(first, other.stop, cuts.pitch) if other.mass[max(top, 0) : top + cuts.pitch].any()]
    if len(tops) == 1:
        return profile.mass[None].astype(np.float32)
    bits = profile.picture.shapes.view(np.uint8)
    wanted = min(max(_FEWEST_BANDS, _SAMPLED_PIXELS // (cuts.pitch * profile.length)), _MOST_BANDS)
    tops = tops[:: math.ceil(len(tops) / wanted)]
    return np.array([bits[max(top, 0) : top + cuts.pitch].sum(0, np.uint16) for top in tops], np.float32)


def content_features(bands: Floats, cuts: AxisCuts) -> Features:
    """Whether each cell holds one sprite, in about the same place."""
    pitch, lead = cuts.pitch, -cuts.phase % cuts.pitch
    padded = np.zeros((len(bands), math.ceil((lead + bands.shape[1]) / pitch) * pitch), np.float32)
    padded[:, lead : lead + bands.shape[1]] = bands
    cells = padded.reshape(len(bands), -1, pitch)
    totals = cells.sum(2)
    filled = totals > 0
    between = np.maximum.accumulate(filled, 1) & np.maximum.accumulate(filled[:, ::-1], 1)[:, ::-1]
    tallest = cells.max(2)
    # At each cut beside a filled cell, how much ink lies on both sides of it, of as much as they have anywhere.
    joined = np.minimum(cells[:, :-1, -1], cells[:, 1:, 0]) / (np.maximum(tallest[:, :-1], tallest[:, 1:]) + 1e-3)
    joined = joined[filled[:, :-1] | filled[:, 1:]]
    cells, totals = cells[filled], totals[filled]
    before = cells.cumsum(1) / totals[:, None]
    lesser = 2 * np.minimum(before, 1 - before)  # 1 where a column halves the cell's ink
    thin = 1 - np.minimum(1, 4 * cells / cells.max(1, keepdims=True))
    centres = 1 - before.mean(1)
    units = cells / np.sqrt((cells**2).sum(1, keepdims=True))
    inked = np.flatnonzero(cells.any(0))
    return {
        "unlike neighbours": math.sqrt(max(0, 1 - (units[1:] * units[:-1]).sum(1).mean())) if len(cells) > 1 else 0,
        "through some": math.sqrt(joined.max()) * (joined == 0).mean() if len(joined) else 0,
        "through unevenly": joined.std() if len(joined) else 0,
        "unequal": min(1.5, np.log(totals).std()),
        "slack": 1 - (inked[-1] + 1 - inked[0]) / pitch,
        "flush": np.minimum(cells[:, 0], cells[:, -1]).sum() / cells.max(1).sum(),
        "lopsided": abs(cells[:, 0] - cells[:, -1]).sum() / cells.max(1).sum(),
        "crowded": (lesser * (cells == 0)).max(1).mean(),
        "waisted": (lesser * thin).max(1).mean(),
        "wandering": math.sqrt(centres.std()),
        "off centre": abs(np.average(centres, weights=totals) - 0.5),
        "holes": 1 - filled.sum() / between.sum(),
        "scraps": (totals < 0.15 * np.average(totals, weights=totals)).mean(),
    }


def shape_features(grid: Grid, across: AxisCuts, down: AxisCuts, sheet: Size, hints: list[CellHint]) -> Features:
    w, h = grid.cell
    whole = across.single and down.single
    (left, top), (gap_x, gap_y) = grid.offset, grid.spacing
    right, bottom = (sheet.w - left + gap_x) % (w + gap_x), (sheet.h - top + gap_y) % (h + gap_y)
    matching = [hint for hint in hints if hint.cell == grid.cell]
    return {
        "whole": whole,
        "both ways": not across.single and not down.single,
        "column": across.single and not whole,
        "square": w == h and not whole,
        "stretched": max(0, abs(math.log2(w / h)) - 0.5) * (not whole),
        "round cell": min(roundness(w), roundness(h)) * (not whole),
        "uneven gutters": not across.single and not down.single and grid.spacing.x != grid.spacing.y,
        "plain": not whole and left == top == right == bottom == gap_x == gap_y == 0,
        "even margins": not whole and left == top == right == bottom,
        "even far margins": not whole and right == bottom,
        "uneven offset": left != top,
        "outside": min(left, top) < 0,
        "spaced": gap_x + gap_y > 0,
        "small cell": max(0, math.log2(200 / (w * h))),
        "named": bool(matching),
        "named firmly": any(hint.firm for hint in matching),
    }
