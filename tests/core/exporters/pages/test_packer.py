from itertools import combinations

import numpy as np
import pytest

from core.base.geometry import Rect, Size
from core.exporters.pages.packer import pack


@pytest.mark.parametrize("seed", range(5))
def test_packed_rectangles_keep_their_distance_and_waste_little(seed):
    sizes = [Size(*size) for size in np.random.default_rng(seed).integers(1, 50, (150, 2)).tolist()]
    packing = pack(sizes, 4096, padding=seed)
    rects = [Rect(*place, w + seed, h + seed) for place, (w, h) in zip(packing.places, sizes, strict=True)]
    assert not any(a.overlaps(b) for a, b in combinations(rects, 2))
    assert Rect.around(rects) == Rect(0, 0, packing.size.w + seed, packing.size.h + seed)
    assert packing.size.w * packing.size.h < 1.08 * sum(rect.w * rect.h for rect in rects)


@pytest.mark.parametrize("seed", range(5))
def test_turned_rectangles_do_not_overlap_and_never_need_more_room(seed):
    sizes = [Size(*size) for size in np.random.default_rng(seed).integers(1, 50, (30, 2)).tolist()]
    (w, h), places, turned = pack(sizes, 4096, rotate=True)
    rects = [Rect(*places[n], *size[:: -1 if n in turned else 1]) for n, size in enumerate(sizes)]
    assert not any(a.overlaps(b) for a, b in combinations(rects, 2)) and Rect.around(rects) == Rect(0, 0, w, h)
    upright = np.prod(pack(sizes, 4096).size)
    assert w * h < upright if turned else w * h == upright
