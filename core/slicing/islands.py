"""Finds sprites that lie on no grid, as islands of ink."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.geometry import Rect
from core.pixels import Bits
from core.slicing.profile import Ints
from core.slicing.weights import Clues

_MOST_ISLANDS = 30_000  # more than this is spray, which is gathered before it is looked at
_FRAGMENT = 0.2  # of a usual sprite's ink: less may be a part of one
_SPECK = 0.03  # and less than this nearly always is, unless it is large enough to be a drawing
_DRAWING = 40  # pixels
_CHUNK = 256


@dataclass(frozen=True)
class Islands:
    edges: Ints  # a row for each: left, top, right, bottom
    areas: Ints

    @classmethod
    def labelled(cls, labels: Ints) -> "Islands":
        from scipy import ndimage  # slow to import, and a plain grid does not need it

        edges = [(x.start, y.start, x.stop, y.stop) for y, x in filter(None, ndimage.find_objects(labels))]
        areas = np.bincount(labels[labels > 0])
        return cls(np.array(edges, int).reshape(-1, 4), areas[areas > 0])

    @property
    def rects(self) -> list[Rect]:
        return [Rect(left, top, right - left, bottom - top) for left, top, right, bottom in self.edges.tolist()]

    @property
    def usual_area(self) -> float:
        """Half the islands' girth belongs to those of this area or more: neither specks nor one giant sway it."""
        areas = np.sort(self.areas)
        girth = np.cumsum(areas**0.75)
        return float(areas[np.searchsorted(girth, girth[-1] / 2)])


def label(ink: Bits, distance: int = 0) -> tuple[Ints, int]:
    """Numbers each island, counting ink with at most `distance` clear pixels between as one."""
    from scipy import ndimage

    spread = ndimage.maximum_filter(ink, distance + 1, mode="constant") if distance else ink
    labels, count = ndimage.label(spread, np.ones((3, 3), bool))
    return (labels * ink if distance else labels), count


def islands_within(ink: Bits, distance: int) -> Islands:
    return Islands.labelled(label(ink, distance)[0])


def loose_islands(ink: Bits) -> Islands:
    distance = 0
    while (labelled := label(ink, distance))[1] > _MOST_ISLANDS:
        distance = 2 * distance + 1
    return Islands.labelled(labelled[0])


def gathered(islands: Islands) -> Islands:
    """With each fragment joined to the sprite that it belongs to, nearest first."""
    usual = islands.usual_area
    reach = max(2, int(0.5 * usual**0.5))
    pairs = sorted(_near_pairs(islands.edges, reach))
    edges, areas = islands.edges.copy(), islands.areas.copy()
    usual_gap = _usual_gap(pairs, areas >= _FRAGMENT * usual, reach)
    speck = min(_SPECK * usual, max(_DRAWING, 0.1 * _SPECK * usual))
    owner = list(range(len(areas)))

    def root(island: int) -> int:
        while owner[island] != island:
            owner[island] = owner[owner[island]]
            island = owner[island]
        return island

    for gap, first, second in pairs:
        small, large = sorted((root(first), root(second)), key=lambda island: areas[island])
        if small == large:
            continue
        a, b = edges[small], edges[large]
        union = np.concatenate([np.minimum(a, b)[:2], np.maximum(a, b)[2:]])
        fragment = areas[small] < _FRAGMENT * usual
        if _overlap(a, b) < 0.25 * min(_overlap(a, a), _overlap(b, b)):
            if not (areas[small] < speck or (fragment and gap < 0.6 * usual_gap) or 0 < 3 * (gap + 1) <= usual_gap):
                continue
            others = edges[areas >= _FRAGMENT * usual].T
            if np.count_nonzero(_overlap(union, others) > _overlap(a, others) + _overlap(b, others)):
                continue
        edges[large], owner[small] = union, large
        areas[large] += areas[small]
        areas[small] = 0
    return Islands(edges[areas > 0], areas[areas > 0])


def island_clues(islands: Islands) -> Clues:
    edges, areas = islands.edges, islands.areas
    bodies = areas >= _FRAGMENT * islands.usual_area
    sizes = edges[:, 2:] - edges[:, :2]
    extent = edges[:, 2:].max(0) - edges[:, :2].min(0)
    return {
        "islands": 1,
        "many islands": min(4, np.log2(np.count_nonzero(bodies))),
        "one large island": areas.max() / areas.sum(),
        "islands fill the sheet": min(1, sizes.prod(1).sum() / extent.prod()),
        "islands differ": min(1, np.log(sizes[bodies]).std(0).mean()) ** 0.5,
        "small islands": max(0, np.log2(150 / islands.usual_area)),
    }


def _overlap(a: Ints, b: Ints) -> Ints:
    """The area that boxes share."""
    width, height = np.minimum(a[2], b[2]) - np.maximum(a[0], b[0]), np.minimum(a[3], b[3]) - np.maximum(a[1], b[1])
    return np.asarray(np.maximum(width, 0) * np.maximum(height, 0))


def _near_pairs(edges: Ints, reach: int) -> Iterator[tuple[int, int, int]]:
    """The gap between two boxes, negative if they overlap, and their numbers."""
    order = np.argsort(edges[:, 1], kind="stable")
    left, top, right, bottom = edges[order].T
    for start in range(0, len(order), _CHUNK):
        ours = np.s_[start : start + _CHUNK, None]
        theirs = np.s_[start : np.searchsorted(top, bottom[ours].max() + reach, "right")]
        gaps = np.maximum(
            np.maximum(left[theirs] - right[ours], left[ours] - right[theirs]), top[theirs] - bottom[ours]
        )
        i, j = np.nonzero(np.triu(gaps <= reach, 1))
        yield from zip(gaps[i, j].tolist(), order[start + i].tolist(), order[start + j].tolist(), strict=True)


def _usual_gap(pairs: list[tuple[int, int, int]], bodies: Bits, reach: int) -> float:
    """How far a sprite stands from its nearest neighbour."""
    nearest = np.full(len(bodies), reach + 1)
    for gap, first, second in reversed(pairs):
        if gap >= 0 and bodies[first] and bodies[second]:
            nearest[first] = nearest[second] = gap
    return float(np.median(nearest[bodies])) if np.count_nonzero(bodies) > 2 else 0
