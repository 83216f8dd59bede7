import numpy as np
import pytest

from core.base.geometry import Point, Rect, Size
from core.model.plane import Plane, unshared_bytes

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


@pytest.mark.parametrize("seed", range(16))
def test_a_sparse_plane_reads_like_a_plain_array_through_every_operation(seed):
    random = np.random.default_rng(seed)
    depth, size = (4,) if seed % 2 else (), Size(*map(int, random.integers(1, 200, 2)))
    fill = random.integers(0, 2, depth, np.uint8) if depth else np.array(seed % 3, np.uint8)
    plane, array = Plane.filled(size, fill), np.full((size.h, size.w, *depth), fill)
    for _ in range(25):
        before, old = plane, array
        rect, places = random_rect(random, *size), [random_rect(random, *size).origin for _ in range(2)]
        patch, where = random.integers(0, 3, (rect.h, rect.w, *depth), np.uint8), random.random((rect.h, rect.w)) < 0.5
        padded = np.pad(array, [(MARGIN, MARGIN)] * 2 + [(0, 0)] * len(depth))
        places.append(Point(places[0].x % 64 + 64 if size.w > 128 else places[0].x, places[0].y))
        parts = [padded[Rect(*at, *rect.size).moved(MARGIN, MARGIN).slices] for at in places]
        match int(random.integers(4)):
            case 0:
                plane = plane.written_at(places, patch, where)
                for part in parts:
                    part[where] = patch[where]
            case 1:
                plane = plane.with_pieces((at, patch) for at in places)
                for part in parts:
                    part[:] = patch
            case 2:
                plane, padded[rect.moved(MARGIN, MARGIN).slices] = plane.cleared(rect), fill
            case 3:
                plane, padded, fill = plane.mapped(lambda pixels: pixels ^ 1), padded ^ 1, np.asarray(fill ^ 1)
        array = padded[MARGIN:-MARGIN, MARGIN:-MARGIN]
        assert np.array_equal(plane.read(), array) and np.array_equal(before.read(), old)
        assert np.array_equal(plane.read(step=3), array[::3, ::3])
        rebuilt, outside = np.full_like(array, fill), (array != fill).reshape(size.h, size.w, -1).any(2)
        for area, pixels in plane.pieces(plane.rect):
            rebuilt[area.slices] = pixels
        outside[plane.bounds(plane.rect).slices] = False
        assert np.array_equal(rebuilt, array) and not outside.any()
    assert Plane.sparse(array, fill) == plane == Plane(array.copy())


@pytest.mark.parametrize("sparse", [False, True])
def test_a_grown_plane_keeps_its_pixels_and_fills_the_new_room(sparse):
    art, seven = np.arange(70 * 70).reshape(70, 70).astype(np.uint8), np.array(7, np.uint8)
    plane = (Plane.sparse(art, seven) if sparse else Plane(art.copy())).written(Point(68, 68), art[:2, :2])
    grown = plane.grown(Size(150, 140), seven).written(Point(69, 69), art[:3, :3])
    expected = np.pad(plane.read(), ((0, 70), (0, 80)), constant_values=7)
    expected[69:72, 69:72] = art[:3, :3]
    assert np.array_equal(grown.read(), expected)
    assert np.array_equal(grown.read(Rect(60, -5, 100, 100))[5:, :90], expected[:95, 60:])


def test_a_sparse_plane_holds_only_its_art_and_shares_what_repeats():
    blank = Plane.filled(Size(8192, 8192), np.zeros(4, np.uint8))
    dot = np.full((3, 5, 4), 9, np.uint8)
    assert unshared_bytes([dotted := blank.written(Point(1000, 1000), dot)], []) == dot.nbytes
    assert unshared_bytes([dotted.written(Point(1000, 1000), dot * 0)], []) == 0
    assert unshared_bytes([blank.written_at([Point(256 * n + 3, 3) for n in range(30)], dot)], []) == dot.nbytes
