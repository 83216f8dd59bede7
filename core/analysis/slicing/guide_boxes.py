"""Finds the thin boxes that an artist has drawn round the frames."""

from typing import NamedTuple

import numpy as np

from core.analysis.slicing.cut import grid_cut
from core.analysis.slicing.fragments import join_fragments
from core.analysis.slicing.islands import find_islands
from core.base.geometry import Point, Rect, Size
from core.imaging.pixels import Bits, Words
from core.model.grid import Grid

_THICKEST = 3
_LEAST_SHARE = 0.1  # of the ink's area, that the boxes cover
_SMALLEST = 6  # the inside of a box


class GuideBoxes(NamedTuple):
    insides: list[Rect]
    lines: Bits


def find_guide_boxes(words: Words, ink: Bits) -> GuideBoxes | None:
    """Two or more outlines of one colour, with drawings in some and clear pixels between the drawings and them."""
    across, down = _thin_line_pixels(words, ink), _thin_line_pixels(words.T, ink.T)
    colours, counts = np.unique(across[np.isin(across, down)], return_counts=True)
    if not len(colours):
        return None
    paint = ink & (words == colours[counts.argmax()])
    edges = find_islands(~paint).edges
    height, width = ink.shape
    inner = (edges[:, :2] > 0).all(1) & (edges[:, 2:] < (width, height)).all(1)
    large = (edges[:, 2:] - edges[:, :2] >= _SMALLEST).all(1)
    rects = [Rect.from_edges(*each) for each in edges[inner & large].tolist()]
    insides = [rect for rect in rects if _rim(paint, rect.grown(1)).all() and _rim(ink, rect).mean() < 0.7]
    lines = np.zeros_like(ink)
    for rect in insides:
        lines[rect.grown(_THICKEST).intersection(Rect(0, 0, width, height)).slices] = True
    for rect in insides:
        lines[rect.slices] = False
    drawn = sum(bool(ink[rect.slices].any()) for rect in insides)
    # Gaps in a drawing are small, and have more of the drawing against their outer side.
    small = sum(rect.w * rect.h for rect in insides) < _LEAST_SHARE * np.count_nonzero(ink)
    hemmed = np.count_nonzero(lines & ink & ~paint) > 0.25 * np.count_nonzero(lines & paint)
    if len(insides) < 2 or small or hemmed or not drawn:
        return None
    return GuideBoxes(insides, lines & paint)


def boxed_layout(boxes: list[Rect], art: Bits) -> Grid | list[Rect] | None:
    """The boxes' grid, or the boxes and any sprites outside them. None unless they hold most of the art."""
    if not boxes:
        return None
    if (grid := _grid_of(boxes)) and not _outside(grid_cut(art, grid).rects, art).any():
        return grid
    rest = _outside(boxes, art)
    if np.count_nonzero(rest) > 0.3 * np.count_nonzero(art):
        return None
    return boxes + (join_fragments(find_islands(rest)).rects if rest.any() else [])


def _outside(rects: list[Rect], art: Bits) -> Bits:
    rest = art.copy()
    for rect in rects:
        rest[rect.slices] = False
    return rest


def _grid_of(boxes: list[Rect]) -> Grid | None:
    """The grid of which every box is a cell, if there is one."""
    if len({box.size for box in boxes}) > 1:
        return None
    corners, cell = np.array([box.origin for box in boxes]), np.array(boxes[0].size)
    pitch = np.gcd.reduce(corners - corners.min(0))
    pitch = np.where(pitch, pitch, cell + (pitch - cell)[pitch.argmax()])  # one row or column: as the other way
    if (pitch <= cell).any():
        return None
    return Grid(Size(*cell.tolist()), Point(*(corners.min(0) % pitch).tolist()), Point(*(pitch - cell).tolist()))


def _thin_line_pixels(words: Words, ink: Bits) -> Words:
    """The colours along thin level lines."""
    padded = np.pad(ink, [(_THICKEST, _THICKEST), (0, 0)])
    thin = ink & ~padded[: -2 * _THICKEST] & ~padded[2 * _THICKEST :]
    runs = thin[:, 1:] & thin[:, :-1] & (words[:, 1:] == words[:, :-1])
    for step in (1, 2, 1):
        runs = runs[:, step:] & runs[:, :-step]
    return np.asarray(words[:, : runs.shape[1]][runs])


def _rim(bits: Bits, rect: Rect) -> Bits:
    part = bits[rect.slices]
    return np.concatenate([part[0], part[-1], part[:, 0], part[:, -1]])
