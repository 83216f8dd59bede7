import numpy as np
import pytest
from scipy import ndimage

from core.base.geometry import Point
from core.checks.components import find_components, pixels_of
from core.checks.frame_comparison import best_move


@pytest.mark.parametrize("seed", range(20))
def test_parts_are_what_scipy_labels_in_each_frame(seed):
    rng = np.random.default_rng(seed)
    bits = rng.random((30, 40)) < rng.uniform(0.1, 0.8)
    frames = np.sort(rng.integers(0, [41, 31], (6, 2, 2)), 1).reshape(-1, 4).astype(np.int32)
    parts = find_components(bits, frames)
    run, ys, xs = pixels_of(parts.runs)
    expected, found = [], []
    for number, (left, top, right, bottom) in enumerate(frames):
        labels, count = ndimage.label(bits[top:bottom, left:right], np.ones((3, 3)))
        expected += [(number, (np.argwhere(labels == n + 1) + np.array([top, left])).tolist()) for n in range(count)]
    for part, frame in enumerate(parts.frame):
        own = parts.runs[run, 0] == part
        found.append((frame, np.column_stack([ys[own], xs[own]]).tolist()))
        assert parts.size[part] == own.sum()
        assert parts.boxes[part].tolist() == [xs[own].min(), ys[own].min(), xs[own].max() + 1, ys[own].max() + 1]
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize("side", [6, 80])
def test_a_moved_picture_is_found_near_a_wrong_guess(side):
    picture = np.random.default_rng(side).integers(2**31, 2**32, (side, side)).astype(np.uint32)
    move = best_move(picture, np.pad(picture, ((1, 0), (4, 0))), Point(0, 0), Point(2, -1))
    assert move[:3] == (4, 1, 1)
    assert move.unmoved < 0.1
