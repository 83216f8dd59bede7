import colorsys

import numpy as np
import pytest

from core.base.geometry import Rect
from core.commands.colour_adjustment import adjust_palette, adjust_pixels, put_ramp
from core.commands.overflow import cel_art
from core.commands.pixels import with_only_layer
from core.commands.scope import Scope
from core.imaging.colour_adjustment import Adjustment, adjusted, ramp
from core.imaging.region import Region
from core.model.transparency import Key
from tests.core.sheets import COLOURS, KINDS, drawn, layered, picture, stored, varied

THIRD = Adjustment(hue=120)  # takes red's level to green, green's to blue and blue's to red


def by_a_third(pixels):
    return pixels[..., [2, 0, 1, 3]]


@pytest.mark.parametrize("seed", range(6))
def test_hue_and_saturation_agree_with_colorsys(seed):
    random = np.random.default_rng(seed)
    colours, hue, more = random.integers(0, 256, (200, 4), np.uint8), random.integers(-180, 180), 40 * seed - 100
    expected = []
    for colour in colours:
        h, light, s = colorsys.rgb_to_hls(*colour[:3] / 255)
        expected.append(
            [*np.multiply(colorsys.hls_to_rgb(h + hue / 360, light, min(1, s * (1 + more / 100))), 255), colour[3]]
        )
    assert abs(adjusted(colours, Adjustment(hue, more)) - np.array(expected)).max() <= 0.51
    assert np.array_equal(adjusted(colours, Adjustment()), colours)


def test_brightness_and_contrast():
    colour = np.array([[100, 151, 201, 7]], np.uint8)
    results = [adjusted(colour, Adjustment(0, 0, *by))[0].tolist() for by in ((100, 0), (-20, 0), (0, 100))]
    assert results == [[255, 255, 255, 7], [80, 121, 161, 7], [45, 198, 255, 7]]


@pytest.mark.parametrize(("indexed", "rule"), [kind for kind in KINDS if kind[1] != "outside"])
def test_only_the_chosen_layer_and_pixels_change(indexed, rule):
    document, rect = varied(1, indexed, rule), Rect(3, 2, 15, 12)
    after = adjust_pixels(document, THIRD, [1], Scope(selection=Region.of(rect)))
    expected = picture(with_only_layer(document, 1))
    expected[rect.slices] = by_a_third(expected[rect.slices])
    assert np.array_equal(picture(with_only_layer(after, 1)), expected)
    assert np.array_equal(stored(after), stored(document))
    assert adjust_pixels(document, Adjustment(), [0, 1]) is document


@pytest.mark.parametrize("indexed", [False, True])
def test_linked_cels_change_once_with_their_overflow(indexed):
    document = layered(1, indexed, "key")
    after = adjust_pixels(document, THIRD, [1], Scope([1, 2]))
    for id in (1, 2, 3):
        old, new = (cel_art(each, 2, each.frames[id]) for each in (document, after))
        assert id in document.sheet.layers[2].overflows
        old_colours, new_colours = document.sheet.colours_of(old.pixels), after.sheet.colours_of(new.pixels)
        assert np.array_equal(new_colours[new.region.bits], by_a_third(old_colours)[old.region.bits])


@pytest.mark.parametrize("indexed", [False, True])
def test_art_never_becomes_the_key(indexed):
    document = varied(2, indexed, "key", layers=1)
    document = document.but(transparency=Key.of((255, 0, 255), (0, 0, 0)), swatches=(COLOURS["r"],))
    black = Adjustment(brightness=-100)
    for after in (adjust_pixels(document, black, [0]), adjust_palette(document, black)):
        assert np.array_equal(picture(after)[..., 3], picture(document)[..., 3])
        assert picture(after)[(picture(document) == COLOURS["r"]).all(2)][:, :3].max() == 1


def test_an_indexed_sheet_can_keep_to_its_palette_or_change_some_entries():
    document = varied(3, True, "key", layers=1)
    kept = adjust_pixels(document, THIRD, [0], keep_palette=True)
    assert kept.sheet.palette == document.sheet.palette
    assert np.array_equal(stored(kept), np.array([0, 2, 3, 1, 2])[stored(document)])
    after = adjust_palette(document, THIRD, entries=[0, 1])
    assert after.sheet.palette == (COLOURS["m"], (30, 200, 30, 255), *document.sheet.palette[2:])


def test_a_ramp_keeps_its_ends_and_bends_its_hue():
    dark, light = (60, 0, 0, 255), (240, 0, 0, 255)
    assert [colour[0] for colour in ramp(dark, light, 4)] == [60, 120, 180, 240]
    assert ramp(dark, light, 3, 60) == [dark, (150, 150, 0, 255), light]
    assert ramp((0, 0, 200, 255), (200, 200, 200, 255), 3)[1] == (100, 100, 200, 255)
    document = drawn("r").but(swatches=(light, COLOURS["g"]))
    assert put_ramp(document, [dark, light]).swatches == (COLOURS["g"], dark, light)
