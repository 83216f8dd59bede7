"""Joins sparks, shadows and thrown things to the sprites that they belong to."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from core.analysis.slicing.axis_profile import Ints
from core.analysis.slicing.islands import Islands
from core.imaging.pixels import Bits

FRAGMENT = 0.2  # of a usual sprite's ink: less may be a part of one
_SPECK = 0.03  # and less than this nearly always is, unless it is large enough to be a drawing
_SMALLEST_DRAWING = 40  # pixels
_CHUNK = 256
_MOST_PAIRS = 200_000


def join_fragments(islands: Islands) -> Islands:
    """With each fragment joined to its sprite, nearest first, but never so as to take in another sprite."""
    usual = islands.usual_area
    reach = max(2, int(0.5 * usual**0.5))
    bodies = islands.areas >= FRAGMENT * usual
    pairs = _near_pairs(islands.edges, reach)
    usual_gap = _usual_gap(pairs, bodies, reach)
    speck = min(_SPECK * usual, max(_SMALLEST_DRAWING, 0.1 * _SPECK * usual))
    edges, areas = islands.edges.tolist(), islands.areas.tolist()
    owner = list(range(len(areas)))
    neighbours: defaultdict[int, set[int]] = defaultdict(set)
    for _, first, second in pairs:
        if bodies[second]:
            neighbours[first].add(second)
        if bodies[first]:
            neighbours[second].add(first)

    def root(island: int) -> int:
        while owner[island] != island:
            owner[island] = owner[owner[island]]
            island = owner[island]
        return island

    for gap, first, second in pairs:
        small, large = sorted((root(first), root(second)), key=areas.__getitem__)
        if small == large:
            continue
        a, b = edges[small], edges[large]
        union = [min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])]
        if _overlap(a, b) < 0.25 * min(_overlap(a, a), _overlap(b, b)):
            fragment = areas[small] < FRAGMENT * usual and gap < 0.6 * usual_gap
            if not (areas[small] < speck or fragment or 0 < 3 * (gap + 1) <= usual_gap):
                continue
            others = [edges[i] for i in set(map(root, neighbours[small] | neighbours[large])) - {small, large}]
            if any(_overlap(union, other) > _overlap(a, other) + _overlap(b, other) for other in others):
                continue
        edges[large], owner[small] = union, large
        neighbours[large] |= neighbours.pop(small, set())
        areas[large] += areas[small]
        areas[small] = 0
    kept = np.flatnonzero(areas)
    return Islands(np.array(edges)[kept], np.array(areas)[kept])


def _overlap(a: Sequence[int], b: Sequence[int]) -> int:
    """The area that two boxes share."""
    return max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))


def _near_pairs(edges: Ints, reach: int) -> list[list[int]]:
    """The gap between two boxes, negative if they overlap, and their numbers; nearest first."""
    pairs = np.empty((0, 3), int)
    for found in _chunks_of_pairs(edges, reach):
        pairs = np.concatenate([pairs, found])
        if len(pairs) > 2 * _MOST_PAIRS:  # in scattered noise, everything is near everything
            pairs = pairs[np.argpartition(pairs[:, 0], _MOST_PAIRS)[:_MOST_PAIRS]]
    return list(pairs[np.lexsort(pairs.T[::-1])].tolist())


def _chunks_of_pairs(edges: Ints, reach: int) -> Iterator[Ints]:
    order = np.argsort(edges[:, 1], kind="stable")
    left, top, right, bottom = edges[order].T.astype(np.int32)
    for start in range(0, len(order), _CHUNK):
        ours = np.s_[start : start + _CHUNK, None]
        theirs = np.s_[start : np.searchsorted(top, bottom[ours].max() + reach, "right")]
        gaps = np.maximum(
            np.maximum(left[theirs] - right[ours], left[ours] - right[theirs]), top[theirs] - bottom[ours]
        )
        i, j = np.nonzero(np.triu(gaps <= reach, 1))
        yield np.stack([gaps[i, j], order[start + i], order[start + j]], 1)


def _usual_gap(pairs: list[list[int]], bodies: Bits, reach: int) -> float:
    """How far a sprite stands from its nearest neighbour."""
    nearest = np.full(len(bodies), reach + 1)
    for gap, first, second in reversed(pairs):
        if gap >= 0 and bodies[first] and bodies[second]:
            nearest[first] = nearest[second] = gap
    return float(np.median(nearest[bodies])) if np.count_nonzero(bodies) > 2 else 0
