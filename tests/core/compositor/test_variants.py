"""A variant looks like the same document repainted pixel by pixel."""

import numpy as np
import pytest

from core.commands.layers import set_layer
from core.compositor.cutout_cache import CutoutCache
from core.compositor.variants import in_variant
from core.model.effects import Effects, Outline
from core.model.variant import Variant
from tests.core.sheets import COLOURS, KEY, KINDS, drawn, layered, picture, text_of

R, G, B, M = (COLOURS[letter][:3] for letter in "rgbm")


def repainted(document, colours, hidden):
    def pixel(colour):
        return (*colours.get(tuple(colour[:3]), colour[:3]), colour[3])

    def pixels(stored):
        return np.array([pixel(each) for each in stored.reshape(-1, 4).tolist()], np.uint8).reshape(stored.shape)

    sheet = document.sheet
    layers = [layer.but(visible=layer.id not in hidden) for layer in sheet.layers]
    if sheet.palette:
        return document.but(sheet=sheet.but(layers=tuple(layers), palette=tuple(map(pixel, sheet.palette))))
    return document.but(sheet=sheet.but(layers=tuple(layer.mapped(pixels) for layer in layers)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_colours_change_before_layers_blend(seed, indexed, rule):
    document = layered(seed, indexed, rule)
    colours, hidden = {R: G, G: R, B: (250, 200, 7)}, (document.sheet.layers[seed + 1].id,) if seed else ()
    outlined, wanted = (set_layer(document, 0, effects=Effects(outline=Outline((*c, 255)))) for c in (R, G))
    shown = in_variant(outlined, Variant("v", tuple(colours.items()), hidden=hidden))
    assert np.array_equal(picture(shown), picture(repainted(wanted, colours, hidden)))
    assert not np.array_equal(picture(shown), picture(outlined))
    assert (shown.sheet.palette is not None) == indexed
    assert all(a.plane is b.plane for a, b in zip(shown.sheet.layers, document.sheet.layers, strict=True))


def test_the_key_is_left_alone_and_no_art_becomes_it():
    shown = picture(in_variant(drawn("mrg", KEY), Variant("v", ((M, B), (R, M)))))
    assert shown[0, :, 3].tolist() == [0, 255, 255]
    assert np.abs(shown[0, 1, :3].astype(int) - M).sum() == 1


def test_a_hidden_layer_can_be_shown():
    document = set_layer(drawn("r"), 0, visible=False)
    assert text_of(in_variant(document, Variant("v", shown=(1,)))) == "r"


def test_a_cache_sees_a_change_of_colours():
    document, cache = layered(0, False, "alpha"), CutoutCache()
    for colour in (G, B):
        shown = in_variant(document, Variant("v", ((R, colour),)))
        kept = cache.cut_out(shown, document.sheet.rect).keyed
        assert np.array_equal(kept * (kept[..., 3:] > 0), picture(shown))
