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
