"""Collision polygons from a figure's bits. Importing this module loads shapely, so import it where it is used."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from core.analysis.convex_pieces import Ring, merge_triangles
from core.imaging.pixels import Bits

_QUARTER_TURNS = np.array([[[1, 0], [0, 1]], [[0, 1], [-1, 0]], [[-1, 0], [0, -1]], [[0, -1], [1, 0]]])


class Polygon(NamedTuple):
    """In pixel corners. With y downwards, `points` run clockwise and holes anticlockwise. No ring repeats its start."""

    points: Ring
    holes: tuple[Ring, ...] = ()


def trace_polygons(figure: Bits, tolerance: float = 0, convex: bool = False) -> list[Polygon]:
    """The figure's outline, within `tolerance` pixels. `convex` cuts it into pieces with no holes and few vertices.

    No edges cross, and every island and hole is kept. Pixels that touch only at a corner are not joined there.
    """
    if not figure.any():
        return []
    shape = shapely.orient_polygons(_simplified(shapely.normalize(_exact(figure)), tolerance))
    if convex:
        return sorted(map(Polygon, merge_triangles(_triangles(shape) or _run_triangles(figure))))
    rings, owners = shapely.get_rings(shapely.get_parts(shape), return_index=True)
    corners = list(map(tuple, shapely.get_coordinates(rings).astype(int).tolist()))
    ends = np.cumsum(shapely.get_num_coordinates(rings)).tolist()
    parts: dict[int, list[Ring]] = {}
    for owner, start, end in zip(owners.tolist(), [0, *ends], ends, strict=False):
        parts.setdefault(owner, []).append(tuple(corners[start : end - 1]))
    return sorted(Polygon(outer, tuple(holes)) for outer, *holes in parts.values())


def _exact(figure: Bits) -> shapely.Geometry:
    padded = np.zeros(np.add(figure.shape, 2), bool)
    padded[1:-1, 1:-1] = figure
    above_left, above, left, here = padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]
    turns = ((above != here) | (above_left != left)) & ((left != here) | (above_left != above))
    # A side that leaves a turn rightwards ends at the next turn in its row; downwards, at the next in its column.
    across, down = np.argwhere(turns)[:, ::-1], np.argwhere(turns.T)
    sides = []
    for corners, leaves in ((across, above != here), (down, left != here)):
        starts = np.flatnonzero(leaves[corners[:, 1], corners[:, 0]])
        sides.append(np.stack([corners[starts], corners[starts + 1]], 1))
    faces = shapely.get_parts(shapely.polygonize(shapely.linestrings(np.concatenate(sides))))
    x, y = shapely.get_coordinates(shapely.point_on_surface(faces)).astype(int).T
    return shapely.multipolygons(faces[figure[y, x]])


def _simplified(shape: shapely.Geometry, tolerance: float) -> shapely.Geometry:
    """As closed lines, which keep their first vertex: dropping that of a ring can go past the tolerance."""
    _, corners, (ring_starts, part_starts, _) = shapely.to_ragged_array([shape])
    lines = shapely.linestrings(corners, indices=_owners(ring_starts))
    rectangles = shapely.get_num_coordinates(lines) == 5
    while tolerance >= 0.25:
        simpler = shapely.get_parts(shapely.simplify(shapely.multilinestrings(lines), tolerance))
        for chosen in (np.where(rectangles, lines, simpler), simpler):  # if it can, a lone pixel stays square
            corners, owners = shapely.get_coordinates(chosen, return_index=True)
            rings = shapely.linearrings(corners, indices=owners)
            if (result := shapely.multipolygons(shapely.polygons(rings, indices=_owners(part_starts)))).is_valid:
                return result
        tolerance *= 0.7  # an edge passed over a small island or hole
    return shape


def _triangles(shape: shapely.Geometry) -> list[Ring]:
    """Shapely now and then fails where holes touch, and then is given the shape turned. Empty if no turn helps."""
    for turn in _QUARTER_TURNS:
        with suppress(shapely.errors.GEOSException):
            triangles = shapely.constrained_delaunay_triangles(shapely.transform(shape, turn.__rmatmul__))
            corners = (shapely.get_coordinates(shapely.orient_polygons(triangles)) @ turn.T).astype(int)
            return [tuple(map(tuple, triangle)) for triangle in corners.reshape(-1, 4, 2)[:, :3].tolist()]
    return []


def _run_triangles(figure: Bits) -> list[Ring]:
    """Two for each run of pixels in a row."""
    runs = np.argwhere(np.diff(figure, axis=1, prepend=False, append=False)).reshape(-1, 4).tolist()
    return [
        triangle
        for y, left, _, right in runs
        for triangle in (((left, y), (right, y), (right, y + 1)), ((left, y), (right, y + 1), (left, y + 1)))
    ]


def _owners(starts: NDArray[np.integer]) -> NDArray[np.intp]:
    """For each item of several runs, the number of its run."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))
