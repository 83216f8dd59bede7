"""A sheet's sprites if it has no grid, and the features by which that guess is scored."""

import numpy as np

from core.analysis.slicing.axis_profile import Ints
from core.analysis.slicing.fragments import FRAGMENT, join_fragments
from core.analysis.slicing.islands import Islands, find_islands
from core.analysis.slicing.sheet_ink import SheetInk
from core.analysis.slicing.touching_sprites import split_touching
from core.analysis.slicing.weights import Features
from core.base.geometry import Rect

_MASS_OF_SPRITES = 0.3  # an island with this share of the ink may be many sprites
_MOST_REFINED_PIXELS = 2**21
_COMPARED = 200
_WIDEST_PADDING = 4


def find_sprites(picture: SheetInk) -> tuple[Islands, Features]:
    islands = find_islands(picture.shapes)
    pieces = split_touching(picture, islands)
    sprites = pieces or join_fragments(islands)
    joined_share = 1 - len(sprites.areas) / len(islands.areas)
    return sprites, _features(sprites) | {"parted": pieces is not None, "gathered": max(0, joined_share)}


def with_seams_refined(picture: SheetInk, rects: list[Rect], features: Features) -> list[Rect]:
    """On an atlas with no padding, the sprites that a slower, surer search finds. `features` describe `rects`."""
    shapes = picture.shapes
    touching = features["parted"] or features["one large island"] > _MASS_OF_SPRITES
    if not touching or shapes.size > _MOST_REFINED_PIXELS or not (shapes[0].any() and shapes[:, 0].any()):
        return rects
    from core.analysis.slicing.seams import split_at_seams

    pieces = split_at_seams(picture)
    return pieces if features["parted"] or len(pieces) >= 2 * len(rects) + 2 else rects


def _features(islands: Islands) -> Features:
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
    """The share of sprites that have the same small gap after them, as a packer leaves."""
    left, top, right, bottom = edges[:_COMPARED].T
    level = (top[:, None] < bottom) & (bottom[:, None] > top)
    stacked = (left[:, None] < right) & (right[:, None] > left)
    shares = []
    for beside, gaps in ((level, left - right[:, None]), (stacked, top - bottom[:, None])):
        shares.append(max((beside & (gaps == gap)).any(1).mean() for gap in range(_WIDEST_PADDING + 1)))
    return float(np.mean(shares))
