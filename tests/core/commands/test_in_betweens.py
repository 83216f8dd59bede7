import random
from dataclasses import replace
from fractions import Fraction as F

import pytest

from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.commands.boxes import put_boxes
from core.commands.cels import CelPlace, link_cels, set_cels
from core.commands.in_between_plan import InBetweens, motion_path, suggested
from core.commands.in_betweens import fill_in_betweens
from core.commands.overflow import cel_art
from core.commands.pixels import paint
from core.commands.steps import retime_steps, set_steps
from core.imaging.region import Region
from core.timing.easing import Easing
from tests.core.sheets import KINDS, RED, blank, layered, picture, poses

CURVES = {
    Easing.EVEN: lambda t: t,
    Easing.IN: lambda t: t * t,
    Easing.OUT: lambda t: t * (2 - t),
    Easing.IN_OUT: lambda t: 3 * t * t - 2 * t**3,
    Easing.ANTICIPATE: lambda t: 2.7 * t**3 - 1.7 * t * t,
    Easing.OVERSHOOT: lambda t: 1 + 2.7 * (t - 1) ** 3 + 1.7 * (t - 1) ** 2,
}


def balls(*corners):
    """A frame of 20x20 for each, with a square of 2x2 there, or nothing."""
    squares = [Region.of(Rect(20 * n + at[0], at[1], 2, 2)) for n, at in enumerate(corners) if at]
    return paint(blank(20, 20, len(corners)), 0, squares, RED)


def shown(document):
    return [document.frames[step.frame] for step in document.animations[0].steps]


def corners(document):
    return [cel_art(document, 0, frame).region.rect.origin for frame in shown(document)]


def offsets(document):
    return [step.offset for step in document.animations[0].steps]


@pytest.mark.parametrize("easing", Easing)
def test_offsets_are_the_nearest_pixels_to_the_curve_at_each_steps_time(easing):
    rng = random.Random(easing.value)
    for _ in range(20):
        count = rng.randint(3, 8)
        start, end = (Point(rng.randint(-40, 40), rng.randint(-40, 40)) for _ in "ab")
        ticks = [rng.randint(1, 5) for _ in range(count)]
        document = retime_steps(blank(4, 4, count), 0, {index: F(tick, 60) for index, tick in enumerate(ticks)})
        document = set_steps(set_steps(document, 0, [0], offset=start), 0, [count - 1], offset=end)
        after = fill_in_betweens(document, InBetweens(0, 0, count - 1, easing=easing))
        assert after.sheet is document.sheet
        for index, offset in enumerate(offsets(after)):
            share = CURVES[easing](sum(ticks[:index]) / sum(ticks[:-1]))
            assert all(abs(a + (b - a) * share - got) < 0.501 for a, b, got in zip(start, end, offset, strict=True))


def test_new_steps_get_frames_in_order_with_the_cel_its_opacity_and_the_boxes_between():
    document = set_cels(balls((0, 8), (16, 0)), [CelPlace(0, 1)], opacity=55)
    document = put_boxes(document, "hit", {0: Rect(0, 0, 2, 2), 1: Rect(8, 4, 10, 2)})
    after = fill_in_betweens(document, suggested(document, 0, 0, 1, [0]))
    assert corners(after) == [(0, 8), (4, 6), (8, 4), (12, 2), (16, 0)]
    assert [frame.rect.x for frame in shown(after)] == [0, 20, 40, 60, 80]
    assert [after.sheet.layers[0].cel(frame.id).opacity for frame in shown(after)] == [255, 205, 155, 105, 55]
    assert [frame.box("hit").rect for frame in shown(after)] == [(2 * n, n, 2 + 2 * n, 2) for n in range(5)]


def test_steps_between_keep_their_drawing_and_an_empty_or_linked_one_gets_its_own():
    document = paint(balls((0, 0), (9, 9), None, None, (16, 0)), 0, [Region.of(Rect(31, 9, 2, 2))], RED)
    after = fill_in_betweens(link_cels(document, [0], [0, 3]), InBetweens(0, 0, 4, (0,), position=True))
    assert corners(after) == [(0, 0), (3, 0), (8, 0), (12, 0), (16, 0)]
    assert after.frames == document.frames and not after.sheet.layers[0].links


def test_one_dragged_point_makes_a_jump_and_art_that_leaves_the_frame_is_kept():
    document = balls((0, 4), (16, 4))
    plan = InBetweens(0, 0, 1, (0,), added=3, position=True)
    plan = plan.dragged(fill_in_betweens(document, plan).animations[0].steps, 2, Point(0, -8))
    after = fill_in_betweens(document, plan)
    assert corners(after) == [(0, 4), (4, -2), (8, -4), (12, -2), (16, 4)]
    assert not picture(after, shown(after)[2].rect).any()


@pytest.mark.parametrize("position", [False, True])
def test_a_dragged_point_goes_exactly_where_it_is_put_even_in_flipped_steps(position):
    rng = random.Random(5)
    document = set_steps(balls((2, 4), (5, 5), (13, 9)), 0, [1, 2], flip_x=True, offset=Point(3, 1))
    plan = InBetweens(0, 0, 2, (0,), added=2, easing=Easing.OUT, position=position)
    for _ in range(25):
        after, place, by = fill_in_betweens(document, plan), rng.randrange(5), Point(*rng.sample(range(-3, 4), 2))
        x, y = motion_path(document, after, plan)[place]
        plan = plan.dragged(after.animations[0].steps, place, by)
        assert motion_path(document, fill_in_betweens(document, plan), plan)[place] == (x + by.x, y + by.y)


@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_the_key_steps_and_all_other_frames_look_as_they_did(indexed, rule):
    document = layered(3, indexed, rule)
    plan = InBetweens(
        0, 0, 1, tuple(range(5)), added=2, position=True, opacity=True, boxes=True, bends={1: Point(2, 1)}
    )
    after = fill_in_betweens(document, plan)
    assert len(after.frames) == len(document.frames) + 2
    assert {id: pose for id, pose in poses(after).items() if id in document.frames} == poses(document)


def test_poses_drawn_by_hand_are_not_moved_unasked():
    document = paint(balls((0, 0), (3, 9), (16, 0)), 0, [Region.of(Rect(50, 9, 1, 1))], RED)
    assert not suggested(document, 0, 0, 2, [0]).position


def test_what_cannot_be_filled_in_is_refused():
    plan = InBetweens(0, 0, 1, (0,))
    with pytest.raises(UserError, match="no steps between"):
        fill_in_betweens(balls((0, 0), (4, 4)), plan)
    with pytest.raises(UserError, match="art in both"):
        fill_in_betweens(balls((0, 0), None), replace(plan, added=1, position=True))
