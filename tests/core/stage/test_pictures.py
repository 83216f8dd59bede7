from fractions import Fraction

import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.commands.stage import add_four_modes, put_clip, set_actor, set_background
from core.commands.values import put_frames, set_stage
from core.compositor.buffers import buffer_as_rgba
from core.model.animation import Box
from core.model.blit import Blit, BlitMode
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.stage import Actor, Background, Crowd, Fit, Movement
from core.playback.scene import Snapshot
from core.playback.transport import Transport
from core.stage.messages import Controls, StageView
from core.stage.overlaps import OverlapFinder
from core.stage.recording import record_stage
from core.stage.scene import StageScene
from core.stage.simulation import Simulation
from tests.core.stage.blocks import SKY, block_at, blocks, picture_of

IMAGE = np.random.default_rng(0).integers(0, 256, (7, 11, 4), np.uint8) | np.uint8([0, 0, 0, 255])


def painted(document, at, pixels):
    layer = document.sheet.layers[0]
    return document.but(sheet=Sheet((layer.but(plane=layer.plane.written(at, pixels)),)))


def test_depth_decides_who_is_in_front_and_then_who_stands_lower():
    document = blocks("a", "b", actors=(Actor("a", at=Point(20, 21)), Actor("b", at=Point(20, 20))))
    assert block_at(picture_of(Simulation(document)), document, (20, 20))[0] == "a"
    assert block_at(picture_of(Simulation(set_actor(document, 1, depth=1))), document, (20, 20))[0] == "b"


def test_scale_enlarges_about_the_pivot():
    ink = (picture_of(Simulation(blocks("a", actors=(Actor(scale=3, at=Point(20, 40)),)))) != SKY).any(2)
    assert ink[16:40, 8:32].all()
    assert ink.sum() == 24 * 24


def test_the_four_modes_stand_side_by_side():
    document = painted(blocks("a"), Point(0, 7), np.uint8([[[255, 0, 0, 0], [255, 0, 0, 102]]]))
    document = add_four_modes(add_four_modes(document, "a"), "a")
    assert [actor.mode for actor in document.stage.actors] == list(BlitMode)
    picture = picture_of(Simulation(document))
    corners = [picture[y - 1, x - 4 : x - 2].tolist() for x, y in (actor.at for actor in document.stage.actors)]
    assert corners == [[[255, 0, 0]] * 2, [[*SKY]] * 2, [[*SKY]] * 2, [[*SKY], [102, 0, 120]]]


def test_actors_show_only_inside_the_clip_rectangles():
    document = blocks("a", crowd=Crowd(count=400))
    inside = np.zeros((60, 100, 1), bool)
    inside[5:25, :30] = inside[20:, 25:42] = True
    clipped = put_clip(put_clip(document, 0, Rect(-9, 5, 39, 20)), 1, Rect(25, 20, 17, 99))
    assert (picture_of(Simulation(clipped)) == np.where(inside, picture_of(Simulation(document)), SKY)).all()


def test_a_background_image_is_fixed_tiled_or_scrolling():
    document = blocks("a", background=Background(SKY, Plane(IMAGE), velocity=Point(-30, 12)), size=Size(31, 17))
    fixed = np.full((17, 31, 3), SKY)
    fixed[5:12, 10:21] = IMAGE[..., :3]
    assert (picture_of(Simulation(document)) == fixed).all()
    y, x = np.mgrid[:17, :31]
    assert (picture_of(Simulation(set_background(document, fit=Fit.TILED))) == IMAGE[y % 7, x % 11, :3]).all()
    simulation = Simulation(set_background(document, fit=Fit.SCROLLING))
    for laps in range(1, 20):
        simulation.advance(10)
        assert (picture_of(simulation) == IMAGE[(y - 2 * laps) % 7, (x + 5 * laps) % 11, :3]).all()


@pytest.mark.parametrize("movement", [Movement.STAY, Movement.WRAP])
def test_ground_marks_pass_the_feet_at_the_actors_speed(movement):
    simulation = Simulation(
        blocks("a", actors=(Actor("a", movement, at=Point(40, 30), velocity=Point(30, 0), ground_marks=True),))
    )
    for distance in range(0, 20):
        marks = np.flatnonzero((picture_of(simulation)[30] == 255).all(1)) - simulation.position_of(0).x
        assert len(marks) >= 4
        assert ((marks + distance) % 12 == 0).all()
        simulation.advance(2)


def overlaps_of(document):
    simulation = Simulation(document)
    return OverlapFinder().find(simulation, simulation.draw_list())


def test_boxes_can_overlap_while_masks_do_not():
    triangle = np.tri(8, dtype=np.uint8)[..., None] * np.uint8([9, 9, 9, 255])
    document = painted(blocks("a", actors=(Actor(at=Point(20, 20)), Actor(at=Point(25, 17)))), Point(0, 0), triangle)
    found = overlaps_of(document)
    assert (found.boxes, found.pixels) == ((Rect(21, 12, 3, 5),), ())
    ((corner, bits),) = overlaps_of(set_actor(document, 1, at=Point(26, 20))).pixels
    assert (np.argwhere(bits)[:, ::-1] + corner).tolist() == [[22, 18], [22, 19], [23, 19]]
    assert not overlaps_of(set_actor(document, 1, at=Point(28, 20))).boxes


def test_named_boxes_are_mirrored_and_scaled_and_reach_the_crowd():
    actors = Actor("a", Movement.WRAP, scale=2, at=Point(50, 30), velocity=Point(-1, 0)), Actor("b", at=Point(30, 30))
    document = blocks("a", "b", actors=actors)
    document = put_frames(document, [document.frames[0].but(boxes=(Box("hit", Rect(8, 2, 5, 1)),))])
    assert overlaps_of(document).boxes == ()
    assert overlaps_of(set_actor(document, 1, at=Point(30, 24))).boxes == (Rect(32, 18, 2, 2),)
    assert overlaps_of(set_stage(document, crowd=Crowd("b", count=500))).pixels


@pytest.mark.parametrize("seed", range(6))
def test_a_running_stage_that_redraws_only_what_changed_equals_a_full_redraw(seed):
    rng = np.random.default_rng(seed)
    actors = tuple(
        Actor("a", movement, scale=1 + i % 2, at=Point(20 * i, 40), velocity=Point(50, -20), ground_marks=i == 2)
        for i, movement in enumerate(Movement)
    )
    document = blocks("a", "b", actors=actors, crowd=Crowd(count=seed * 3), size=Size(200, 150))
    edits = [
        lambda: painted(document, Point(1, 1), rng.integers(0, 256, (9, 9, 4), np.uint8)),
        lambda: put_clip(document, 0, Rect(*rng.integers(1, 90, 4).tolist())),
        lambda: put_clip(document, 0, None),
        lambda: set_stage(document, blit=Blit(list(BlitMode)[rng.integers(4)])),
        lambda: set_actor(document, 0, depth=int(rng.integers(-1, 2)), at=Point(*rng.integers(0, 99, 2).tolist())),
        lambda: set_background(document, image=Plane(IMAGE), fit=list(Fit)[rng.integers(3)]),
        *[lambda: document] * 30,
    ]
    scene, simulation, buffers, partial = (
        StageScene(Controls()),
        Simulation(document),
        [np.empty((150, 200), "u4") for _ in "abc"],
        0,
    )
    for tick in range(120):
        document = edits[rng.integers(len(edits))]()
        snapshot = Snapshot(document, 0, Transport(), Size(650, 470), (SKY, SKY), view=StageView(dirty_regions=True))
        picture = scene.compose(snapshot, Fraction(tick, 60), lambda _: buffers[rng.integers(3)])
        simulation.follow(document)
        simulation.advance(int(tick > 0))
        assert (buffer_as_rgba(picture.buffer)[..., :3] == picture_of(simulation)).all()
        assert picture.zoom == 3
        partial += picture.details.redrawn.mean() < 0.6
    assert partial > 10


def test_the_play_head_pauses_and_steps_the_stage_but_never_rewinds_it():
    scene, document = StageScene(Controls()), blocks("a", actors=(Actor(),))

    def tick_after(time, playing, seeks, restarts=0):
        transport = Transport(playing, seeks=seeks)
        snapshot = Snapshot(document, 0, transport, Size(50, 50), (SKY, SKY), view=StageView(restarts))
        return scene.compose(snapshot, Fraction(time, 60), lambda size: np.empty(size[::-1], "u4")).details.tick

    assert [tick_after(100, True, 0), tick_after(110, True, 0), tick_after(0, True, 1)] == [0, 10, 10]
    assert [tick_after(5, False, 2), tick_after(6, False, 3), tick_after(2, False, 4)] == [10, 11, 11]
    assert [tick_after(2, True, 5), tick_after(9000, True, 5), tick_after(9001, True, 5, 1)] == [11, 41, 0]


def test_a_recording_is_the_simulation_tick_by_tick():
    document = blocks("a", crowd=Crowd(count=20), tick_rate=Fraction(20))
    simulation, recorded = Simulation(document), list(record_stage(document, Fraction(51, 50)))
    assert [duration for _, duration in recorded] == [Fraction(1, 20)] * 20 + [Fraction(1, 50)]
    for pixels, _ in recorded:
        assert (pixels[..., :3] == picture_of(simulation)).all()
        assert (pixels[..., 3] == 255).all()
        simulation.advance(1)


def test_a_recording_with_no_background_is_clear_and_an_empty_one_is_refused():
    document = blocks("a", actors=(Actor(at=Point(4, 8)),), background=Background())
    ((pixels, _),) = record_stage(painted(document, Point(0, 0), np.uint8([[[255, 0, 0, 51]]])), Fraction(1, 60))
    assert pixels[0, :2].tolist() == [[255, 0, 0, 51], [100, 0, 0, 255]]
    assert not pixels[8:].any()
    with pytest.raises(UserError, match="nobody"):
        next(record_stage(blocks("a"), Fraction(1)))
