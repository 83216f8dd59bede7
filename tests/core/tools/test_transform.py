from dataclasses import replace
from random import Random

import numpy as np
import pytest
from scipy import ndimage

from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.commands.inks import CLEAR
from core.commands.layers import set_layer
from core.commands.overflow import cel_art
from core.commands.pixels import MASK, with_only_layer
from core.imaging.region import Region
from core.tools import copying, floating
from core.tools.select_by_colour import pixels_of_colour
from core.tools.selection import resized
from core.tools.transform import Transform
from tests.core.sheets import (
    KEY,
    KINDS,
    RED,
    anywhere,
    blank,
    drawn,
    in_frame,
    layered,
    picture,
    stored,
    text_of,
    varied,
)

BOX = Rect(10, 20, 8, 6)


def any_transform(seed):
    random = Random(seed)
    pair = lambda most: (random.uniform(-most, most), random.uniform(-most, most))  # noqa: E731
    return Transform(BOX, pair(9), (2, -1.5), random.uniform(1, 89), pair(30), pair(0.4))


@pytest.mark.parametrize("seed", range(8))
def test_a_dragged_handle_follows_the_pointer_and_its_anchor_stays(seed):
    before = any_transform(seed)
    start, end = np.array(before.point((0.5, 0.5))), np.array(before.point((0.75, 1.5)))
    scaled = before.scaled_by_drag(Point(1, 1), tuple(end - start), False, False)
    assert scaled.point((0.5, 0.5)) == pytest.approx(end)
    assert scaled.point((-0.5, -0.5)) == pytest.approx(before.point((-0.5, -0.5)))
    even = before.scaled_by_drag(Point(1, 1), tuple(end - start), True, False)
    assert even.size == (32, -18)
    for handle, along in ((Point(0, 1), (0.1, 0.5)), (Point(1, 0), (0.5, 0.1))):
        plain = replace(before, skew=(0, 0), pivot=(0, 0))
        spot = handle.x / 2, handle.y / 2
        skewed = plain.skewed_by_drag(handle, tuple(np.subtract(plain.point(along), plain.point(spot))), False)
        assert skewed.point(spot) == pytest.approx(plain.point(along), abs=0.1)
    for after in (
        before.with_angle(123),
        before.with_skew(7, 9),
        before.scaled_by_drag(Point(1, 0), (3, 1), False, True),
    ):
        assert after.point(after.pivot) == pytest.approx(before.point(before.pivot))


def test_shift_snaps_to_the_angles_of_even_lines():
    turned = [Transform(BOX).rotated_by_drag((24, 23), end, True).angle for end in ((24, 19), (24, 14), (15, 3))]
    assert turned == pytest.approx([26.565, 45, 90], abs=0.001)


@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_a_transform_that_comes_back_leaves_every_layer_as_it_was(indexed, rule):
    document = layered(1, indexed, rule)
    layers = floating.editable_layers(document, [0, 1])
    assert len(layers) == 4
    held = floating.lift_cels(document, in_frame(document, 1, others=[0, 2, 5]), layers)
    away = held.transformed(held.transform.with_angle(33).with_size(5, 17)).stamped(document)
    assert not np.array_equal(picture(away), picture(document))
    assert np.array_equal(picture(held.stamped(away)), picture(document))


@pytest.mark.parametrize(("indexed", "rule"), [kind for kind in KINDS if kind[1] in ("alpha", "key")])
def test_layers_and_frames_turn_together_and_keep_their_stored_values(indexed, rule):
    document = varied(2, indexed, rule)
    target = in_frame(document, 0, others=[4])
    after = floating.lift(document, target, [0, 1]).flipped(True).flipped(False).stamped(document)
    for layer in (0, 1):
        expected = stored(document, layer).copy()
        for id in (0, 4):
            part = document.frames[id].rect.slices
            expected[part] = np.rot90(expected[part], 2)
        shows = picture(with_only_layer(after, layer))[..., 3] > 0
        assert shows.sum() == picture(with_only_layer(document, layer))[..., 3].astype(bool).sum()
        assert np.array_equal(stored(after, layer)[shows], expected[shows])


def test_what_is_scaled_past_the_frame_is_kept_and_spares_the_neighbour():
    document = blank(2, 1, columns=2).but(sheet=drawn("rgbb").sheet)
    held = floating.lift_cels(document, in_frame(document, 0, in_frame=True))
    after = held.transformed(held.transform.with_size(4, 2)).stamped(document)
    assert text_of(after) == "rrbb"
    assert np.array_equal(cel_art(after, 0, after.frames[0]).pixels, stored(drawn("rrgg rrgg")))


@pytest.mark.parametrize("angle", [20, 45, 90])
def test_mirror_turns_the_other_side_the_other_way(angle):
    document = drawn(" ".join(["." * 14] * 3 + ["..rgb....bgr..", "..rr......rr.."] + ["." * 14] * 3))
    held = floating.lift(document, anywhere(document, selection=Region.of(Rect(2, 3, 3, 2)), mirror_x=True))
    after = picture(held.transformed(held.transform.with_angle(angle).moved(1, -1)).stamped(document))
    assert np.array_equal(after, after[:, ::-1])
    assert after.any() and not np.array_equal(after, picture(document))


def test_the_mask_turns_and_the_art_stays():
    document = varied(3, True, "mask")
    after = floating.lift(document, anywhere(document, layer=MASK)).flipped(True).stamped(document)
    assert np.array_equal(stored(after, MASK), stored(document, MASK)[:, ::-1])
    assert after.sheet is document.sheet


def test_locked_layers_are_left_out_unless_there_are_no_others():
    document = set_layer(varied(0, False, "alpha"), 1, locked=True)
    assert floating.editable_layers(document, [0, 1]) == [0]
    with pytest.raises(UserError, match="locked"):
        floating.editable_layers(document, [1])


def test_several_layers_are_copied_as_they_show():
    document = varied(5, True, "key")
    target = in_frame(document, 2)
    assert np.array_equal(copying.copy(document, target, layers=[0, 1]).colours, picture(document, target.bounds))


@pytest.mark.parametrize("seed", range(12))
def test_growing_and_shrinking_agree_with_scipy(seed):
    random, room = np.random.default_rng(seed), Rect(-9, -9, 40, 40)
    region = Region(Rect(0, 0, 20, 18), ndimage.binary_dilation(random.random((18, 20)) < 0.06, iterations=3))
    by, square = 1 + seed % 4, seed % 3 == 0
    ys, xs = np.indices((2 * by + 1,) * 2) - by
    brush = square | (xs**2 + ys**2 <= by**2)
    for way, theirs in ((1, ndimage.binary_dilation), (-1, ndimage.binary_erosion)):
        ours = resized(region, way * by, square, room) or Region.of(Rect(0, 0, 0, 0))
        assert np.array_equal(ours.bits_in(room), theirs(region.bits_in(room), brush))


@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_selecting_by_colour_finds_what_shows_it(indexed, rule):
    document = varied(6, indexed, rule, layers=1)
    shown, sheet = picture(document).astype(int), document.sheet.rect
    for tolerance in (0, 175):
        expected = (abs(shown - RED.colour).max(2) <= tolerance) & (shown[..., 3] > 0)
        assert np.array_equal(pixels_of_colour(document, [0], sheet, RED, tolerance).bits_in(sheet), expected)
    assert np.array_equal(pixels_of_colour(document, [0], sheet, CLEAR, 0).bits_in(sheet), shown[..., 3] == 0)
    assert pixels_of_colour(drawn("gm", KEY), [0], sheet, RED, 100) is None
