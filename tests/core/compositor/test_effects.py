from random import Random

import numpy as np
import pytest

from core.base.geometry import Point, Rect
from core.commands.cleanup import outline
from core.commands.effects import bake_effects
from core.commands.layer_merge import merge_layers
from core.commands.layers import add_layer, group_layers, set_layer
from core.commands.palette_modes import to_indexed
from core.commands.pixels import paint
from core.compositor.cutout import cut_out
from core.compositor.cutout_cache import CutoutCache
from core.compositor.flat_sheet import flat_sheet
from core.imaging.region import Region
from core.model.effects import Effects, Outline, Shadow
from tests.core.sheets import BLUE, COLOURS, GREEN, KINDS, RED, blank, drawn, layered, picture, text_of, varied

G, B = COLOURS["g"], COLOURS["b"]


def shown(text, columns=1, **effects):
    sheet = drawn(text).sheet
    document = blank(sheet.size.w // columns, sheet.size.h, columns).but(sheet=sheet)
    return set_layer(document, 0, effects=Effects(**effects))


def random_effects(random):
    def colour():
        return (*random.randbytes(3), random.choice([255, 255, 120]))

    outlined = Outline(colour(), random.randint(1, 2), random.random() < 0.3, random.random() < 0.5)
    shadow = Shadow(colour(), Point(random.randint(-2, 2), random.randint(-2, 2)))
    return Effects(random.choice([None, colour()]), outlined, random.choice([None, shadow]))


def test_each_effect_draws_what_its_name_says():
    dot, block = "... .r. ...", "rrrr. rrrr. rrrrr rrrrr"
    assert text_of(shown(dot, outline=Outline(G))) == ".g. grg .g."
    assert text_of(shown(dot, outline=Outline(G, corners=True))) == "ggg grg ggg"
    assert text_of(shown("..r.. ..... .....", outline=Outline(G, 2))) == "ggrgg .ggg. ..g.."
    assert text_of(shown(block, outline=Outline(G, inside=True))) == "gggg. grrg. grrrg ggggg"
    assert text_of(shown(block, outline=Outline(G, inside=True, corners=True))) == "gggg. grrg. grrgg ggggg"
    assert text_of(shown(dot, shadow=Shadow(B, Point(-1, 1)))) == "... .r. b.."
    assert text_of(shown(dot, overlay=B)) == "... .b. ..."
    assert text_of(shown(".r.. ....", outline=Outline(G), shadow=Shadow(B, Point(1, 0)))) == "grgb .gb."
    assert picture(shown("r", overlay=(0, 0, 0, 51)))[0, 0].tolist() == [160, 24, 24, 255]
    assert picture(shown("r.", shadow=Shadow((1, 2, 3, 90), Point(1, 0))))[0, 1].tolist() == [1, 2, 3, 90]


def test_effects_keep_within_their_frame():
    assert text_of(shown("..r...", 2, outline=Outline(G), shadow=Shadow(B, Point(2, 0)))) == ".gr..."


def test_a_group_is_outlined_as_one_and_other_layers_are_not():
    document = add_layer(add_layer(shown("r......").but(sheet=drawn("r......").sheet), 1), 2)
    for layer, x in ((1, 3), (2, 4)):
        document = paint(document, layer, [Region.of(Rect(x, 0, 1, 1))], BLUE)
    assert text_of(set_layer(group_layers(document, [1, 2]), 1, effects=Effects(outline=Outline(G)))) == "r.gbbg."


@pytest.mark.parametrize("kind", KINDS)
def test_a_live_outline_is_what_add_outline_draws(kind):
    document = varied(4, *kind, layers=1)
    live = set_layer(document, 0, effects=Effects(outline=Outline(G, 2, corners=True)))
    assert np.array_equal(picture(live), picture(outline(document, 0, GREEN, 2, corners=True)))


@pytest.mark.parametrize("seed", range(32))
def test_any_part_shows_as_in_the_whole_and_follows_strokes_and_baking_keeps_the_look(seed):
    random, cache = Random(seed), CutoutCache()
    document = layered(seed, *KINDS[seed % len(KINDS)])
    for number in random.sample(range(len(document.sheet.layers)), 2):
        document = set_layer(document, number, effects=random_effects(random))
    for _ in range(4):
        spot = Region.of(Rect(random.randrange(34), random.randrange(18), 2, 1))
        document = paint(document, random.choice(document.sheet.pixel_layers), [spot], RED)
        whole, rect = cut_out(document).keyed, Rect(random.randrange(20), random.randrange(10), 9, 7)
        assert np.array_equal(cut_out(document, rect).keyed, whole[rect.slices])
        assert np.array_equal(cache.cut_out(document, document.sheet.rect).keyed, whole)
    if document.sheet.palette is None and seed % len(KINDS) < 2:
        baked = bake_effects(document, range(len(document.sheet.layers)))
        assert not any(layer.effects for layer in baked.sheet.layers)
        assert np.abs(picture(baked).astype(int) - picture(document)).max() <= 1


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("grouped", [False, True])
def test_baking_a_plain_outline_is_exact_on_every_kind_of_sheet_and_keeps_a_group_s_layers(kind, grouped):
    document = group_layers(varied(2, *kind), [0, 1]) if grouped else varied(2, *kind)
    live = set_layer(document, 0, effects=Effects(outline=Outline(B)))
    baked = bake_effects(live, [0])
    assert np.array_equal(picture(baked), picture(live)) and not np.array_equal(picture(live), picture(document))
    assert len(baked.sheet.layers) == len(document.sheet.layers) + grouped


def test_merging_takes_the_effects_in():
    live = set_layer(varied(2, False, "alpha"), 1, effects=Effects(outline=Outline(B), shadow=Shadow()))
    merged = merge_layers(live, [0, 1])
    assert np.array_equal(picture(merged), picture(live)) and not merged.sheet.layers[0].effects


def test_an_effect_in_a_colour_of_the_palette_keeps_the_sheet_indexed():
    live = to_indexed(shown("..r.... ......g", outline=Outline(G)))
    flat = live.but(sheet=flat_sheet(live))
    assert flat.sheet.palette == live.sheet.palette and text_of(flat) == text_of(live) == ".grg..g ..g..gg"
