"""The Transparency controls, judged by what the sheet then shows."""

import numpy as np
import pytest
from PIL import Image

from core.compositor.cutout import cut_out
from tests.journeys.artist import SHIFT

GROUND, NEAR_GROUND, BODY = (0, 128, 128), (4, 131, 125), (240, 200, 40)


@pytest.fixture
def sheet(tmp_path):
    """Rings on a teal ground, with a speck of almost that teal."""
    pixels = np.full((24, 96, 3), GROUND, np.uint8)
    y, x = np.mgrid[:24, :96]
    radius = np.hypot(x % 24 - 11.5, y - 11.5)
    pixels[(radius > 3) & (radius < 8)] = BODY
    pixels[3, 8] = NEAR_GROUND
    Image.fromarray(pixels).quantize(3, dither=Image.Dither.NONE).save(path := tmp_path / "rings.png")
    return path


def clear(artist):
    """Whether the ground, the speck, the body and the ring's hole are clear."""
    cleared = cut_out(artist.document).cleared
    return [bool(cleared[y, x]) for x, y in ((0, 0), (8, 3), (7, 7), (11, 11))]


def test_each_kind_of_key_applies_at_once_and_undoes(artist, sheet):
    artist.drop(sheet)
    assert clear(artist) == [True, False, False, True]
    artist.choose("Clear by", "Colour range")
    assert clear(artist) == [True, True, False, True]
    artist.click("Outside only")
    assert clear(artist) == [True, True, False, False]
    artist.keys("Ctrl+Z")
    artist.choose("Clear by", "Palette index")
    assert clear(artist) == [True, False, False, True]
    artist.type_into("Key index", Image.open(sheet).getpixel((7, 7)))
    assert clear(artist) == [False, False, True, False]
    artist.choose("Clear by", "The sheet's alpha")
    assert clear(artist) == [False] * 4
    artist.click("Corner")
    artist.settle()
    assert clear(artist) == [True, False, False, True]


def test_shift_click_adds_a_key_colour(artist, sheet):
    artist.drop(sheet)
    artist.keys("K")
    artist.stroke((8, 3), modifiers=SHIFT)
    artist.settle()
    assert clear(artist) == [True, True, False, True]
    artist.click("Remove the last key colour")
    assert clear(artist) == [True, False, False, True]


@pytest.mark.parametrize("figure", [0, 255])
def test_a_mask_file_in_either_convention_clears_the_ground(artist, sheet, tmp_path, figure):
    body = (np.array(Image.open(sheet).convert("RGB")) == BODY).all(2)
    Image.fromarray(np.where(body, figure, 255 - figure).astype(np.uint8)).save(mask := tmp_path / "m.bmp")
    artist.drop(sheet)
    with artist.answering(mask):
        artist.click("Mask file…")
    assert np.array_equal(cut_out(artist.document).figure, body)


@pytest.mark.parametrize(
    ("ground", "pupil", "offered"),
    [
        ((0, 0, 0), (0, 0, 0), True),
        ((255,) * 3, (255,) * 3, True),
        ((0, 0, 0), (9, 9, 9), False),
        (GROUND, GROUND, False),
    ],
)
def test_eyes_in_the_backgrounds_colour_are_one_click_from_coming_back(artist, tmp_path, ground, pupil, offered):
    pixels = np.full((24, 96, 3), ground, np.uint8)
    y, x = np.mgrid[:24, :96]
    radius = np.hypot(x % 24 - 11.5, y - 11.5)
    pixels[radius < 8], pixels[radius < 2] = BODY, pupil
    Image.fromarray(pixels).save(path := tmp_path / "eyes.png")
    artist.drop(path)
    assert ("inside the figures" in artist.notices) == offered
    if offered:
        artist.click("Clear Outside Only")
        assert np.array_equal(cut_out(artist.document).ink, radius < 8)
