"""Wrapping at a frame's edges, for a frame that is drawn as a tile."""

from collections.abc import Iterable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Point, Rect
from core.imaging.region import Region
from core.tools.coloured_region import merged
from core.tools.target import Target


def tiled_rect(target: Target) -> Rect:
    """The frame and the copies of it that are shown on each side."""
    x, y, w, h = target.bounds
    return Rect(x - w * target.wrap_x, y - h * target.wrap_y, w + 2 * w * target.wrap_x, h + 2 * h * target.wrap_y)


def wrapped_point(target: Target, at: Point) -> Point:
    x, y, w, h = target.bounds
    return Point(x + (at.x - x) % w if target.wrap_x else at.x, y + (at.y - y) % h if target.wrap_y else at.y)


def wrapped(target: Target, regions: Iterable[Region]) -> list[Region]:
    """The regions, with what hangs over an edge that wraps brought in at the opposite one."""
    if not (target.wrap_x or target.wrap_y):
        return list(regions)
    x, y, w, h = target.bounds
    parts = []
    for region in regions:
        rect = region.rect
        columns = range((rect.x - x) // w, (rect.right - 1 - x) // w + 1) if target.wrap_x else [0]
        rows = range((rect.y - y) // h, (rect.bottom - 1 - y) // h + 1) if target.wrap_y else [0]
        pieces = [region.moved(-column * w, -row * h).clipped(target.bounds) for row, column in product(rows, columns)]
        parts += [merged(pieces)] if len(pieces) > 4 else pieces
    return parts


def joined_at_edges(labels: NDArray[np.signedinteger], wrap_x: bool, wrap_y: bool) -> NDArray[np.int32]:
    """Labelled areas, with one label for those that meet across an edge that wraps. 0 stays no area."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    pairs = np.concatenate([edges for edges, on in ((labels[:, [0, -1]], wrap_x), (labels[[0, -1]].T, wrap_y)) if on])
    pairs, count = pairs[pairs.all(1)], int(labels.max()) + 1
    _, groups = connected_components(coo_array((np.ones(len(pairs)), tuple(pairs.T)), (count, count)), directed=False)
    return np.where(labels > 0, groups[labels] + 1, 0)
