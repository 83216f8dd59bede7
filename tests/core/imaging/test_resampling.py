import math

import numpy as np
import pytest
from scipy import ndimage

from core.base.errors import UserError
from core.base.geometry import Rect
from core.imaging.affine import Affine
from core.imaging.mmpx import doubled
from core.imaging.region import Region, RegionPixels
from core.imaging.resampling import Method, Resampler
from core.tools import raster
from core.tools.transform import Transform

ROOM = Rect(-80, -80, 160, 160)


def resampled(entries, method, **fields):
    """Entry 9 stands for clear, so that entry 0 is tried as a colour."""
    rect = Rect(0, 0, *entries.shape[::-1])
    art = RegionPixels(Region(rect, entries != 9), entries)
    result = Resampler(art).resampled(Transform(rect, **fields).matrix, method)
    return np.where(result.region.bits, result.pixels, 9)


def blots(seed):
    random = np.random.default_rng(seed)
    return random.integers(0, 4, random.integers(3, 12, 2), np.uint8)


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("seed", range(4))
def test_right_angles_and_flips_are_exact(method, seed):
    art = blots(seed)
    for turns in range(4):
        assert np.array_equal(resampled(art, method, angle=90 * turns), np.rot90(art, turns))
        assert np.array_equal(resampled(art, method, angle=90 * turns, scale=(-1, 1)), np.rot90(art[:, ::-1], turns))


@pytest.mark.parametrize("method", [Method.CLEAN, Method.NEAREST])
@pytest.mark.parametrize("seed", range(4))
def test_whole_multiples_are_blocks(method, seed):
    art = blots(seed)
    assert np.array_equal(resampled(art, method, scale=(3, 2), angle=90), np.rot90(art.repeat(3, 1).repeat(2, 0)))


@pytest.mark.parametrize("seed", range(8))
def test_nearest_agrees_with_scipy(seed):
    art, (a, b, c, d, e, f) = blots(seed) + 1, np.random.default_rng(seed).uniform(-3, 3, 6).tolist()
    source = Resampler(RegionPixels(Region.of(Rect(0, 0, *art.shape[::-1])), art))
    ours = source.resampled(Affine(a, b, c, d, e, f), Method.NEAREST)
    back = np.linalg.inv([[d, c, f - ROOM.y], [b, a, e - ROOM.x], [0, 0, 1]])  # scipy has rows first
    offset = (back @ [0.5, 0.5, 1])[:2] - 0.5
    theirs = ndimage.affine_transform(art, back[:2, :2], offset, ROOM.size, order=0, mode="grid-constant")
    whole = np.zeros_like(theirs)
    whole[ours.region.rect.within(ROOM).slices] = ours.pixels * ours.region.bits
    assert np.array_equal(whole, theirs)


@pytest.mark.parametrize("method", Method)
def test_no_method_makes_a_new_value_and_the_area_follows_the_scale(method):
    for seed in range(6):
        art = blots(seed).repeat(2, 0).repeat(2, 1) * 2
        result = resampled(art, method, angle=17 + 31 * seed, scale=(1.7, 1.3), skew=(10, -5))
        assert set(np.unique(result)) <= {*np.unique(art), 9}
        assert np.count_nonzero(result != 9) == pytest.approx(art.size * 1.7 * 1.3, rel=0.1)


def test_a_clean_outline_stays_closed_and_thin_at_every_angle_where_nearest_breaks():
    inside = raster.solid(rect := Rect(0, 0, 21, 15), True, rect).bits
    art = np.where(ndimage.binary_erosion(inside), 1, np.where(inside, 0, 9)).astype(np.uint8)

    def faults(method):
        leaks = doubles = 0
        for angle in range(1, 90):
            result = np.pad(resampled(art, method, angle=angle), 1, constant_values=9)
            leaks += np.count_nonzero(ndimage.binary_dilation(result == 9) & (result == 1))
            doubles += np.count_nonzero(ndimage.correlate((result == 0).astype(int), np.ones((2, 2), int)) >= 3)
        return leaks, doubles

    (leaks, doubles), (nearest_leaks, nearest_doubles) = faults(Method.CLEAN), faults(Method.NEAREST)
    assert leaks == 0 < nearest_leaks
    assert doubles < nearest_doubles / 4


@pytest.mark.parametrize("slope", [0, 0.5, 1])
def test_a_clean_line_stays_in_one_piece(slope):
    art = np.full((math.floor(15 * slope) + 1, 16), 9, np.uint8)
    art[(np.arange(16) * slope).astype(int), np.arange(16)] = 0
    for angle in range(180):
        assert ndimage.label(resampled(art, Method.CLEAN, angle=angle) == 0, np.ones((3, 3)))[1] == 1, angle


def test_mmpx_joins_a_diagonal_and_keeps_squares_dots_and_dither():
    def twice(values):
        return doubled(values.astype(np.uint32), lambda part: np.where(part, 0, 9).astype(np.int32))

    ys, xs = np.indices((16, 16))
    assert np.array_equal(twice(np.eye(8))[2:-2, 2:-2], (abs(xs - ys) <= 1)[2:-2, 2:-2])
    for art in (np.pad(np.ones((4, 4)), 2), np.pad(np.ones((1, 1)), 2)):
        assert np.array_equal(twice(art), art.repeat(2, 0).repeat(2, 1))
    assert np.array_equal(twice((xs + ys) % 2)[8:24, 8:24], (xs // 2 + ys // 2) % 2)


def test_a_result_past_the_size_limit_is_refused():
    with pytest.raises(UserError, match="past the limit"):
        resampled(blots(0), Method.CLEAN, scale=(20_000, 20_000))
