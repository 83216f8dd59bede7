import numpy as np
import pytest

from core.base.geometry import Point, Rect
from core.model.plane import Plane

MARGIN = 100


def random_rect(random, width, height):
    return Rect(*map(int, (random.integers(-40, width), random.integers(-40, height), *random.integers(1, 90, 2))))


@pytest.mark.parametrize("seed", range(12))
def test_every_version_reads_like_a_plain_array(seed):
    random = np.random.default_rng(seed)
    width, height = map(int, random.integers(1, 220, 2))
    depth = (4,) if seed % 2 else ()
    versions = [(Plane(first := random.integers(0, 256, (height, width, *depth), np.uint8)), first)]
    for _ in range(12):
        plane, array = versions[random.integers(len(versions))]
        rect = random_rect(random, width, height)
        patch = random.integers(0, 256, (rect.h, rect.w, *depth), np.uint8)
        padded = np.pad(array, [(MARGIN, MARGIN)] * 2 + [(0, 0)] * len(depth))
        padded[rect.moved(MARGIN, MARGIN).slices] = patch
        versions.append((plane.written(rect.origin, patch), padded[MARGIN:-MARGIN, MARGIN:-MARGIN]))

    for plane, array in versions:
        rect, step = random_rect(random, width, height), int(random.integers(1, 5))
        padded = np.pad(array, [(MARGIN, MARGIN)] * 2 + [(0, 0)] * len(depth))
        assert np.array_equal(plane.read(), array)
        assert np.array_equal(plane.read(rect, step), padded[rect.moved(MARGIN, MARGIN).slices][::step, ::step])

        other, other_array = versions[random.integers(len(versions))]
        differs = (array != other_array).reshape(height, width, -1).any(2)
        assert (plane == other) == (not differs.any())
        for area in plane.differences(other):
            differs[area.slices] = False
        assert not differs.any()


def test_writing_what_is_there_changes_nothing():
    plane = Plane(np.full((9, 9), 7, np.uint8))
    assert plane.written(Point(2, 2), np.full((3, 3), 7, np.uint8)) is plane
