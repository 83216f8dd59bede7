import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import uniform_filter

from core.imaging.pixels import as_rgba, as_words
from core.imaging.quantising import Histogram, in_palette, reduced_palette


def painting(seed, side=150):
    random = np.random.default_rng(seed)
    coarse = Image.fromarray(random.integers(0, 256, (5, 5, 3), np.uint8)).resize((side, side), Image.BICUBIC)
    return np.array(coarse.convert("RGBA"))


def reduced(rgba, most, thresholds=None):
    words = as_words(rgba)
    return as_rgba(in_palette(words, reduced_palette(Histogram.of([words]), most), thresholds))


def error(first, second):
    return ((first.astype(float) - second) ** 2).mean()


@pytest.mark.parametrize("most", [4, 32, 255])
def test_it_is_truer_than_pillows_median_cut(most):
    art = painting(most)
    theirs = Image.fromarray(art).convert("RGB").quantize(most).convert("RGBA")
    ours = reduced(art, most)
    assert len(np.unique(as_words(ours))) <= most
    assert error(art, ours) < 0.9 * error(art, np.asarray(theirs))


@pytest.mark.parametrize("dither", [False, True])
@pytest.mark.parametrize("most", [1, 2, 9, 255])
def test_solid_stays_solid_and_clear_stays_clear(most, dither):
    random, art = np.random.default_rng(most), painting(0, 60)
    art[..., 3] = random.choice([0, 1, 80, 200, 254, 255], art.shape[:2])
    ours = reduced(art, most, random.random(art.shape[:2]) if dither else None)
    assert (ours[art[..., 3] == 255, 3] == 255).all() and not ours[art[..., 3] == 0].any()
    assert len(np.unique(as_words(ours)[ours[..., 3] > 0])) <= most


def test_soft_colours_keep_their_hue_and_alpha():
    centres = np.array([[200, 30, 30, 60], [20, 90, 220, 180], [250, 250, 10, 255]])
    random = np.random.default_rng(0)
    art = centres[random.integers(3, size=(60, 60))]
    noisy = (art + random.integers(-3, 4, art.shape) * [1, 1, 1, 0]).astype(np.uint8)
    assert np.abs(reduced(noisy, 3) - art).max() <= 1


def test_colours_that_fit_are_kept_and_nothing_is_no_fault():
    art = painting(0, 5)
    assert np.array_equal(reduced(art, 25), art)
    assert not reduced(np.zeros((3, 3, 4), np.uint8), 4).any()


def test_a_histogram_adds_up_many_pictures():
    pictures = [np.full((1, 2), 0xFF000000 + number % 3, np.uint32) for number in range(150)]
    colours, counts = Histogram.of([*pictures, np.ones((4, 4), np.uint32)])
    assert (colours & 255).tolist() == [0, 1, 2] and counts.tolist() == [100] * 3


def test_dither_brings_a_gradient_closer_when_seen_from_afar():
    art = np.array(Image.linear_gradient("L").convert("RGBA"))
    thresholds = np.tile(
        (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16, (64, 64)
    )
    plain, dithered = (uniform_filter(reduced(art, 8, each).astype(float), (4, 4, 1)) for each in (None, thresholds))
    assert error(art, dithered) < error(art, plain) / 4
