"""Merges triangles into convex pieces, by Hertel and Mehlhorn's method."""

import math
from collections.abc import Sequence

MOST_VERTICES = 8  # that Box2D takes in one polygon

Corner = tuple[int, int]
Ring = tuple[Corner, ...]


def merge_triangles(triangles: Sequence[Ring]) -> list[Ring]:
    """Removes each shared side that it can, longest first. All run clockwise, with y downwards."""
    pieces = dict(enumerate(triangles))
    owners = {side: number for number, ring in pieces.items() for side in _sides(ring)}
    shared = [(a, b) for a, b in owners if a < b and (b, a) in owners]
    shared.sort(key=lambda side: (-math.dist(*side), side))
    for a, b in shared:
        kept, gone = owners[a, b], owners[b, a]
        one, other = _starting_at(pieces[kept], b), _starting_at(pieces[gone], a)
        if _turn(one[-2], a, other[1]) < 0 or _turn(other[-2], b, one[1]) < 0:
            continue
        merged = one + other[1:-1]
        if len(merged) <= MOST_VERTICES or len(_without_straight_corners(merged)) <= MOST_VERTICES:
            pieces[kept] = merged
            owners.update(dict.fromkeys(_sides(pieces.pop(gone)), kept))
    rings = map(_without_straight_corners, pieces.values())
    return [_starting_at(ring, min(ring)) for ring in rings if ring]


def _sides(ring: Ring) -> list[tuple[Corner, Corner]]:
    return list(zip(ring, ring[1:] + ring[:1], strict=True))


def _starting_at(ring: Ring, corner: Corner) -> Ring:
    at = ring.index(corner)
    return ring[at:] + ring[:at]


def _turn(a: Corner, b: Corner, c: Corner) -> int:
    """Positive where the path turns clockwise at `b`, and zero where it goes straight on."""
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def _without_straight_corners(ring: Ring) -> Ring:
    return tuple(b for a, b, c in zip(ring[-1:] + ring, ring, ring[1:] + ring[:1], strict=False) if _turn(a, b, c))
