import cmath
import math
from itertools import product

import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.commands import points
from core.commands.in_between_plan import InBetweens
from core.commands.in_betweens import fill_in_betweens
from core.commands.layout import scale_down, scale_up
from core.commands.layout_frames import make_unique
from core.commands.slicing_by_hand import merge_frames, split_frames
from core.commands.values import put_frames
from core.model.animation import DEFAULT_DURATION, AttachmentPoint, Frame, Step
from core.model.sheet import Sheet
from tests.core.sheets import picture, varied
from tests.core.walkers import walk


def on_sheet(document, name="hand"):
    return {id: p.moved(*frame.rect.origin).at for id, frame in document.frames.items() if (p := frame.point(name))}


@pytest.mark.parametrize(("flip_x", "flip_y", "mirrored"), list(product((False, True), repeat=3)))
def test_what_hangs_on_a_placed_point_flips_with_the_figure(flip_x, flip_y, mirrored):
    def tip(point):
        hung = complex(5, -2 if point.mirrored else 2)
        return complex(*point.at) + hung * cmath.rect(1, math.radians(point.angle))

    frame, step = Frame(0, Rect(9, 9, 8, 8), Point(3, 7)), Step(0, DEFAULT_DURATION, Point(2, -1), flip_x, flip_y)
    for angle in (0, 30, -135.25, 180):
        point = AttachmentPoint("hand", Point(6, 1), angle, mirrored)
        plain = tip(point) - complex(3, 7)
        wanted = complex(-plain.real if flip_x else plain.real, -plain.imag if flip_y else plain.imag) + complex(2, -1)
        assert tip(step.place_point(frame, point)) == pytest.approx(wanted)


def test_points_stay_on_their_pixels_when_frames_are_split_merged_scaled_and_copied():
    document = points.place_points(varied(1, False, "alpha"), "hand", {1: Point(9, -1)})
    document = points.place_points(document, "foot", {1: Point(2, 10)})
    split = split_frames(document, {1: (Rect(12, 0, 6, 10), Rect(18, 0, 6, 10))})
    assert (on_sheet(split), on_sheet(split, "foot")) == ({6: (21, -1)}, {1: (14, 10)})
    merged = merge_frames(split, [0, 1, 6])
    assert (on_sheet(merged), on_sheet(merged, "foot")) == ({0: (21, -1)}, {0: (14, 10)})
    assert on_sheet(scale_up(document, 3)) == {1: (63, -3)}
    assert scale_down(scale_up(document, 3), 3).frames == document.frames
    assert make_unique(document, 0, 3).frames[6].points == document.frames[1].points


def test_in_betweens_move_a_point_and_turn_it_the_shorter_way():
    document = varied(1, False, "alpha")
    document = put_frames(document, [frame.but(pivot=Point(6, 10)) for frame in document.frames.values()])
    keys = {3: AttachmentPoint("hand", Point(0, 2), 160.0), 5: AttachmentPoint("hand", Point(8, 6), -120.0)}
    filled = fill_in_betweens(points.put_points(document, keys), InBetweens(1, 0, 2, offset=False, boxes=True))
    assert filled.frames[4].points == (AttachmentPoint("hand", Point(4, 4), -160.0),)


def test_a_copy_keeps_its_place_from_the_pivot_and_names_stay_distinct():
    document = points.put_points(varied(2, False, "alpha"), {0: AttachmentPoint("hand", Point(3, 4), 45.0)})
    copied, step = points.copy_point(document, 0, range(6), "hand"), Step(0, DEFAULT_DURATION)
    assert len({step.place_point(frame, *frame.points) for frame in copied.frames.values()}) == 1
    both = points.place_points(copied, "foot", {2: Point(0, 0)})
    for name in ("foot", " "):
        with pytest.raises(UserError):
            points.rename_points(both, range(6), "hand", name)


@pytest.mark.parametrize("seed", range(4))
def test_a_tracked_point_follows_the_head_and_is_unsure_where_there_is_none(seed):
    document, true = walk(seed, [(0, 0), (1, -2), (-2, 1), (0, 2), (1, 1)])
    pixels = picture(document).copy()
    pixels[document.frames[3].rect.slices] = np.random.default_rng(seed).integers(0, 256, 4) * [1, 1, 1, 0]
    document = points.place_points(document.but(sheet=Sheet.of(pixels)), "hand", {0: Point(17, 8), 4: Point(1, 1)})
    tracked = points.track_point(document, 0, range(5), "hand")
    assert [frame.point("hand").unsure for frame in tracked.frames.values()] == [False, False, False, True, False]
    assert [on_sheet(tracked)[id] for id in (1, 2)] == [true[id].pixel(Point(17, 8)) for id in (1, 2)]
    assert tracked.frames[4] == document.frames[4]
    assert not points.place_points(tracked, "hand", {3: Point(2, 2)}).frames[3].point("hand").unsure
