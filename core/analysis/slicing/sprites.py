"""A sheet's sprites, taking it to have no grid, and the clues for and against that."""

import numpy as np

from core.analysis.slicing.fragments import FRAGMENT, gathered
from core.analysis.slicing.islands import Islands, loose_islands
from core.analysis.slicing.picture import SheetInk
from core.analysis.slicing.profile import Ints
from core.analysis.slicing.seams import parted
from core.analysis.slicing.weights import Clues

_COMPARED = 200
_WIDEST_PADDING = 4


def found_sprites(picture: SheetInk) -> tuple[Islands, Clues]:
    islands = loose_islands(picture.shapes)
    pieces = parted(picture, islands)
    sprites = pieces or gathered(islands)
    gathering = 1 - len(sprites.areas) / len(islands.areas)
    return sprites, _clues(sprites) | {"parted": pieces is not None, "gathered": max(0, gathering)}


def _clues(islands: Islands) -> Clues:
    edges, areas = islands.edges, islands.areas
    bodies = areas >= FRAGMENT * islands.usual_area
    sizes = edges[:, 2:] - edges[:, :2]
    extent = edges[:, 2:].max(0) - edges[:, :2].min(0)
    level = [np.unique(side, return_counts=True)[1] for side in edges[bodies].T]
    shared = [(counts**2).sum() / counts.sum() for counts in level]  # how many have an edge on a sprite's line
    return {
        "islands": 1,
        "islands in line": min(2, np.log(max(shared))),
        "islands nearly alike": np.median(np.abs(sizes[bodies] - np.median(sizes[bodies], 0)).sum(1)) <= 1,
        "islands in the corner": edges[:, :2].min(0).max() <= 2,
        "fragments left": 1 - bodies.mean(),
        "closely packed": _packing(edges[bodies]),
        "two islands": np.count_nonzero(bodies) <= 2,
        "many islands": min(4, np.log2(np.count_nonzero(bodies))),
        "one large island": areas.max() / areas.sum(),
        "islands fill the sheet": min(1, sizes.prod(1).sum() / extent.prod()),
        "islands differ": min(1, np.log(sizes[bodies]).std(0).mean()) ** 0.5,
        "small islands": max(0, np.log2(150 / islands.usual_area)),
    }


def _packing(edges: Ints) -> float:
    """A packer leaves one small gap after every sprite, whatever its size. This is the share that have such a gap."""
    left, top, right, bottom = edges[:_COMPARED].T
    level = (top[:, None] < bottom) & (bottom[:, None] > top)
    stacked = (left[:, None] < right) & (right[:, None] > left)
    shares = []
    for beside, gaps in ((level, left - right[:, None]), (stacked, top - bottom[:, None])):
        shares.append(max((beside & (gaps == gap)).any(1).mean() for gap in range(_WIDEST_PADDING + 1)))
    return float(np.mean(shares))
