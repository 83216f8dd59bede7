import random
from fractions import Fraction as F

import numpy as np
import pytest

from core.base.geometry import Point, Rect, Size
from core.commands import animations, pivots, steps
from core.commands.values import delete_frames, set_stage
from core.compositor.buffers import buffer_as_rgba
from core.model.animation import Animation, Frame, Step
from core.model.blit import Blit, BlitMode
from core.model.stage import Background
from core.playback.animation_scene import PAGE, AnimationScene
from core.playback.onion import AFTER, BEFORE, Onion, ghost_pixels, poses_on_sheet
from core.playback.scene import Snapshot
from core.playback.transport import Transport
from core.playback.view_settings import Pinned, ViewSettings
from core.timing.step_timing import Direction, Timing
from tests.core.figures import CELL, still, strip

BLACK = (0, 0, 0), (0, 0, 0)


def compose(document, time=0, scene=None, animation=0, loop=None, **view):
    snapshot = Snapshot(
        document, animation, Transport(False, loop=loop), Size(200, 120), BLACK, view=ViewSettings(**view)
    )
    return (scene or AnimationScene()).compose(snapshot, F(time), lambda size: np.zeros(size[::-1], np.uint32))


def around_pivot(picture, rect):
    return buffer_as_rgba(picture.buffer)[rect.moved(*picture.origin).slices]


def shown(picture):
    return [cell.frame and cell.frame.id for cell in picture.details.cells]


def test_a_step_is_drawn_flipped_about_its_pivot_and_then_offset():
    document = steps.set_steps(strip([(0, 0), (2, 1)]), 0, [1], flip_x=True, offset=Point(1, -2))
    figure = document.sheet.layers[0].plane.read(Rect(9, 10, 6, 10))
    assert np.array_equal(around_pivot(compose(document), Rect(-3, -14, 6, 10)), figure)
    assert np.array_equal(around_pivot(compose(document, "0.1"), Rect(-4, -15, 6, 10)), figure[:, ::-1])


def test_ghosts_are_red_before_and_blue_after():
    picture = compose(strip([(-8, 0), (0, 0), (8, 0)]), "0.1", onion=Onion())
    before, after = (around_pivot(picture, Rect(x, -14, 6, 10)).mean((0, 1)) for x in (-11, 5))
    assert before[0] > 1.5 * before[2] > 0 and after[2] > 1.5 * after[0] > 0


def test_ghosts_come_to_the_front_of_a_frame_that_would_hide_them():
    document = set_stage(strip([(-8, 0), (0, 0)]), blit=Blit(BlitMode.COPY))
    assert around_pivot(compose(document, "0.1", onion=Onion()), Rect(-11, -14, 6, 10))[..., 0].min() > 0


@pytest.mark.parametrize(
    ("direction", "repeat", "before", "after"),
    [
        (Direction.FORWARD, 0, [4, 5], [1]),
        (Direction.FORWARD, 1, [], [1]),
        (Direction.REVERSE, 0, [2, 1], [5]),
        (Direction.PINGPONG, 0, [], [1]),
    ],
)
def test_ghosts_wrap_only_where_the_animation_does(direction, repeat, before, after):
    ghosts = Onion(2, 1, 100).ghosts(Timing.of([F(1)] * 6, direction, repeat), 0)
    assert [[step for step, tint in ghosts if tint[:3] == side] for side in (BEFORE, AFTER)] == [before, after]
    assert [tint[3] for _, tint in ghosts if tint[:3] == BEFORE] == [127, 255][: len(before)]


def test_a_ghost_on_the_sheet_lies_as_it_does_against_its_host_in_the_game():
    rng = random.Random(3)
    for _ in range(60):
        document = pivots.set_pivots(strip([(0, 0), (2, -3)]), {1: Point(rng.randint(10, 14), rng.randint(14, 17))})
        document = pivots.set_pivots(document, {0: Point(12, 15)})
        host, ghost = (
            Step(id, F(1), Point(rng.randint(-1, 1), rng.randint(-1, 1)), rng.random() < 0.5, rng.random() < 0.5)
            for id in (0, 1)
        )
        within = Rect(rng.randint(0, 11), rng.randint(0, 11), CELL, CELL)
        area, pose = within.intersection(document.frames[0].rect), poses_on_sheet(document, host, ghost)[1]
        pixels = ghost_pixels(document, Onion(), pose, (0, 0, 0, 255), area, 1)
        in_game = {ghost.place(document.frames[1], Rect(11 + x, 7 + y, 1, 1)) for x in range(6) for y in range(10)}
        expected = [
            [host.place(document.frames[0], Rect(x, y, 1, 1)) in in_game for x in range(area.x, area.right)]
            for y in range(area.y, area.bottom)
        ]
        assert (pixels[..., 3] > 0).tolist() == expected


def test_the_pinned_timing_plays_beside_the_edited_one_and_outlives_its_frames():
    document = still(100, 100, 100)
    pinned = Pinned(document.animations[0], document.frames)
    edited = steps.retime_steps(document, 0, {0: F(3, 10)})
    assert shown(compose(edited, "0.25", pinned=pinned)) == [2, 0]
    assert shown(compose(delete_frames(edited, [2]), "0.25", pinned=pinned, trail=True, onion=Onion())) == [None, 0]


def test_all_animations_play_a_page_at_a_time_and_those_that_end_start_again():
    document = still(100, 100)
    once = [Animation(str(n), document.animations[0].steps, repeat=1) for n in range(PAGE + 2)]
    document = document.but(animations=tuple(once))
    picture = compose(document, "0.25", all_animations=True)
    assert shown(picture) == [0] * PAGE
    areas = [cell.area for cell in picture.details.cells]
    assert not any(a.overlaps(b) for i, a in enumerate(areas) for b in areas[:i])
    last_page = compose(document, animation=PAGE, all_animations=True).details.cells
    assert [cell.player.index for cell in last_page] == [PAGE, PAGE + 1]


def test_the_trail_shows_jitter_and_aligning_closes_it():
    document = strip([(0, 0), (3, -2), None])
    trail = compose(document, trail=True).details.cells[0].trail
    assert {step: marks.feet for step, marks in trail.items()} == {0: (0, -4), 1: (3, -6)}
    aligned = pivots.align_frames(document, range(3), pivots.Alignment.FEET)
    assert len(set(compose(aligned, trail=True).details.cells[0].trail.values())) == 1


def test_a_nudge_moves_its_frame_and_not_the_camera():
    scene, document = AnimationScene(), still(100, 100)
    before = compose(document, scene=scene)
    assert np.array_equal(compose(pivots.nudge_pivots(document, [1], 3, 0), scene=scene).buffer, before.buffer)


def test_a_huge_frame_is_sampled_into_a_small_buffer():
    document = still(100).but(frames={0: Frame.standing(0, Rect(0, 0, 6000, 6000))})
    assert compose(document).buffer.size <= 4 * 200 * 120


def test_nothing_to_play_shows_the_background():
    document = set_stage(still(100), background=Background((1, 2, 3)))
    for empty in (delete_frames(document, [0]), animations.delete_animation(document, 0)):
        picture = compose(empty, trail=True, onion=Onion(), all_animations=True, loop=range(1))
        assert (buffer_as_rgba(picture.buffer) == (1, 2, 3, 255)).all()
