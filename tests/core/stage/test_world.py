import hashlib
import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from core.base.geometry import Point, Size
from core.commands.stage import add_actor, remove_actor, set_actor, set_crowd
from core.commands.values import delete_frames, set_animation, set_stage
from core.model.animation import Animation
from core.model.stage import Actor, ActorState, Crowd, Movement
from core.stage.records import ONE
from core.stage.simulation import Simulation
from core.stage.view import Controls
from core.timing.step_timing import Direction
from tests.core.stage.blocks import SKY, blocks, picture_of, shown

AT = Point(50, 30)


def lone(movement, *names, velocity=(60, 0), top_speed=60, **stage):
    actor = Actor((names or ("walk",))[0], movement, top_speed=top_speed, at=AT, velocity=Point(*velocity))
    return Simulation(blocks(*names or ["walk"], actors=(actor,), **stage))


def path(world, ticks, controls=None):
    return np.array([world.advance(1, controls) or world.position_of(0) for _ in range(ticks)])


@pytest.mark.parametrize("rate", [Fraction(60), Fraction(91, 5), Fraction(1_193_182, 65_536), Fraction(120)])
@pytest.mark.parametrize("direction", Direction)
def test_the_step_on_stage_is_the_one_that_the_timeline_gives(rate, direction):
    world = lone(Movement.STAY, tick_rate=rate, duration=Fraction(7, 90))
    world.follow(set_animation(world.document, 0, direction=direction))
    timing = world.document.animations[0].timing
    for ticks in [1] * 25 + [5_000_000] + [1] * 10:
        world.advance(ticks)
        assert shown(world) == ("walk", timing.step_at(world.tick / rate), False)


def test_a_static_actor_holds_its_step():
    world = lone(Movement.BOUNCE)
    world.follow(set_actor(world.document, 0, still=2))
    assert {world.advance(7) or shown(world)[1] for _ in range(9)} == {2}


def test_bouncing_reflects_at_the_edges_and_turns_the_actor():
    world = lone(Movement.BOUNCE)
    assert path(world, 40)[-1].tolist() == [90, 30]
    assert not shown(world)[2]
    xs = path(world, 30)[:, 0]
    assert xs.max() in (95, 96)
    assert abs(xs[-1] - (96 - 24)) <= 1
    assert shown(world)[2]
    assert path(world, 200)[:, 0].min() == 4


def test_wrapping_slides_out_and_in_a_column_at_a_time():
    world = lone(Movement.WRAP)
    widths = [world.advance(1) or (picture_of(world) != SKY).any(2).any(0).sum() for _ in range(108)]
    assert widths[45:62] == [8, 7, 6, 5, 4, 3, 2, 1, 0, 1, 2, 3, 4, 5, 6, 7, 8]
    assert world.position_of(0) == AT


def test_top_speed_caps_the_velocity():
    assert path(lone(Movement.WRAP, velocity=(300, 400), top_speed=25), 60)[-1].tolist() == [65, 50]


def test_a_follower_walks_to_the_pointer_and_then_stands():
    world = lone(Movement.FOLLOW, "walk", "idle")
    assert path(world, 25, Controls(pointer=Point(10, 30)))[-1].tolist() == [25, 30]
    assert shown(world)[::2] == ("walk", True)
    assert path(world, 30)[-1].tolist() == [10, 30]
    assert shown(world)[::2] == ("idle", True)


def test_a_wanderer_roams_the_stage_within_its_top_speed():
    places = path(lone(Movement.WANDER, top_speed=120), 4000)
    assert (places.min(0) >= (4, 8)).all()
    assert (places.max(0) <= (96, 60)).all()
    assert len({(x // 25, y // 20) for x, y in places.tolist()}) >= 12
    assert np.hypot(*(places[30:] - places[:-30]).T).max() <= 61.5


def test_actors_face_where_they_go_by_name_or_else_by_mirroring():
    names = "crawl left", "crawl right", "crawl up", "walk"
    for velocity, name in {(-60, 0): "crawl left", (60, 9): "crawl right", (9, -60): "crawl up"}.items():
        assert shown(lone(Movement.BOUNCE, *names, velocity=velocity))[::2] == (name, False)
    assert shown(lone(Movement.BOUNCE, velocity=(-60, 0)))[2]
    assert not shown(lone(Movement.BOUNCE, velocity=(-60, 0), faces_left=True))[2]


def test_a_player_walks_in_eight_directions_at_one_speed():
    ways = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
    ways |= {f"{v} {h}": (ways[h][0], ways[v][1]) for v in ("up", "down") for h in ("left", "right")}
    for name, way in ways.items():
        world = lone(Movement.PLAYER, *(f"walk {name}" for name in ways))
        world.advance(20, Controls(steer=Point(*way)))
        assert shown(world)[::2] == (f"walk {name}", False)
        assert math.dist(world.position_of(0), AT) == pytest.approx(20, abs=0.5)
        world.advance(9, Controls())
        assert shown(world) == (f"walk {name}", 0, False)  # with no idle animation, it stands on the first step


def test_an_attack_plays_once_and_returns_and_death_removes():
    world, controls = lone(Movement.PLAYER, "idle", "walk", "attack", "die"), Controls(steer=Point(-1, 0))
    world.advance(5, controls)
    world.advance(0, controls := replace(controls, attacks=1))
    seen = [(shown(world), world.advance(1))[0] for _ in range(18)]
    assert seen == [("attack", tick // 6, True) for tick in range(18)]
    assert world.position_of(0) == (45, 30)
    world.advance(2)
    assert world.state_of(0) is ActorState.WALK
    world.advance(17, replace(controls, deaths=1))
    assert shown(world) == ("die", 2, True)
    world.advance(1)
    assert world.state_of(0) is None
    assert (picture_of(world) == SKY).all()


def test_a_player_walks_to_a_goal_until_it_is_steered_and_stays_on_the_stage():
    world = lone(Movement.PLAYER)
    assert path(world, 60, Controls(goal=Point(20, 50), goals=1))[-1].tolist() == [20, 50]
    assert world.state_of(0) is ActorState.IDLE
    world.advance(10, controls := Controls(goal=Point(900, 50), goals=2))
    world.advance(5, replace(controls, steer=Point(0, -1)))
    assert path(world, 60, controls)[-1].tolist() == [30, 45]
    assert path(world, 200, replace(controls, steer=Point(-1, -1)))[-1].tolist() == [0, 0]


def test_a_held_actor_stays_under_the_mouse():
    assert (path(lone(Movement.BOUNCE), 9, Controls(held=0)) == AT).all()


def crowd(count, movement=Movement.WANDER, **stage):
    return Simulation(blocks("a", "b", crowd=Crowd(movement=movement, count=count), **stage))


@pytest.mark.parametrize("movement", set(Movement) - {Movement.PLAYER})
def test_the_result_does_not_depend_on_how_ticks_are_grouped(movement):
    singly, at_once = crowd(300, movement), crowd(300, movement)
    path(singly, 200)
    at_once.advance(200)
    assert (singly.line_up() == at_once.line_up()).all()


def test_the_simulation_is_the_same_on_every_machine():
    """A recorded answer, on purpose: it must come out the same on each processor and version of numpy."""
    digest = hashlib.sha256()
    for movement in (Movement.BOUNCE, Movement.WRAP, Movement.FOLLOW, Movement.WANDER):
        world = crowd(1000, movement, seed=7)
        world.advance(600)
        digest.update(world.line_up().astype("<i4").tobytes())
    assert digest.hexdigest()[:16] == "91be3055741f4c6d"


def test_a_crowd_follows_its_seed_and_starts_spread_out_in_place_and_phase():
    world = crowd(100_000, size=Size(1920, 1080))
    line_up = world.line_up()
    assert np.bincount(line_up[:, 2]).max() < 1.1 * 100_000 / 12  # two animations, each way, of three steps
    assert np.histogram2d(world.bodies["x"], world.bodies["y"], 4)[0].min() > 0.9 * 100_000 / 16
    assert (np.diff(line_up[:, 1]) >= 0).all()
    assert (crowd(50, size=Size(1920, 1080)).bodies["x"] == world.bodies["x"][:50]).all()
    assert (crowd(50, size=Size(1920, 1080), seed=2).bodies["x"] != world.bodies["x"][:50]).all()
    assert np.hypot(world.bodies["vx"], world.bodies["vy"]).max() <= ONE


def test_an_edit_restarts_only_those_whom_it_concerns():
    world = lone(Movement.WRAP, crowd=Crowd(count=5))
    world.advance(10)
    others = world.bodies["x"][1:].copy()
    world.follow(add_actor(set_actor(world.document, 0, scale=2), "walk", Point(9, 9), movement=Movement.WRAP))
    assert [world.position_of(0), world.position_of(1)] == [(60, 30), (9, 9)]
    assert (world.bodies["x"][2:] == others).all()
    world.advance(2)
    world.follow(set_crowd(remove_actor(world.document, 0), count=7))
    assert (world.position_of(0), len(world.bodies)) == ((10, 9), 8)
    world.follow(set_stage(world.document, seed=5))
    assert world.position_of(0) == (9, 9)


def test_losing_animations_is_harmless():
    world = lone(Movement.PLAYER, "walk", "other", crowd=Crowd("walk", count=9))
    whole = world.document
    for document in (
        delete_frames(whole, range(3)),
        delete_frames(whole, range(6)),
        whole.but(animations=()),
        whole.but(animations=(Animation("walk"),)),
        whole,
    ):
        world.follow(document)
        world.advance(3, Controls(attacks=world.tick, held=0))
        assert (picture_of(world) != SKY).any() == any(animation.steps for animation in document.animations)


@pytest.mark.parametrize("movement", Movement)
@pytest.mark.parametrize("rate", [Fraction(1, 10**30), Fraction(10**30), Fraction(10**20 + 1, 10**19)])
def test_extreme_settings_still_run(movement, rate):
    actor = Actor("", movement, scale=16, top_speed=4000, at=Point(-65535, 65535), velocity=Point(4000, -4000))
    world = Simulation(blocks("walk", actors=(actor,), size=Size(1, 1), tick_rate=rate, duration=Fraction(10**12, 7)))
    world.advance(500, Controls(steer=Point(1, 1)))
    assert picture_of(world).shape == (1, 1, 3)
