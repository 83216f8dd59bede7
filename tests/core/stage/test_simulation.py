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
from core.stage.messages import Controls
from core.stage.records import ONE
from core.stage.simulation import Simulation
from core.timing.step_timing import Direction
from tests.core.stage.blocks import SKY, blocks, picture_of, shown

AT = Point(50, 30)


def lone(movement, *names, velocity=(60, 0), top_speed=60, **stage):
    actor = Actor((names or ("walk",))[0], movement, top_speed=top_speed, at=AT, velocity=Point(*velocity))
    return Simulation(blocks(*names or ["walk"], actors=(actor,), **stage))


def path(simulation, ticks, controls=None):
    return np.array([simulation.advance(1, controls) or simulation.position_of(0) for _ in range(ticks)])


@pytest.mark.parametrize("rate", [Fraction(60), Fraction(91, 5), Fraction(1_193_182, 65_536), Fraction(120)])
@pytest.mark.parametrize("direction", Direction)
def test_the_step_on_stage_is_the_one_that_the_timeline_gives(rate, direction):
    simulation = lone(Movement.STAY, tick_rate=rate, duration=Fraction(7, 90))
    simulation.follow(set_animation(simulation.document, 0, direction=direction))
    timing = simulation.document.animations[0].timing
    for ticks in [1] * 25 + [5_000_000] + [1] * 10:
        simulation.advance(ticks)
        assert shown(simulation) == ("walk", timing.step_at(simulation.tick / rate), False)


def test_a_static_actor_holds_its_step():
    simulation = lone(Movement.BOUNCE)
    simulation.follow(set_actor(simulation.document, 0, still=2))
    assert {simulation.advance(7) or shown(simulation)[1] for _ in range(9)} == {2}


def test_bouncing_reflects_at_the_edges_and_turns_the_actor():
    simulation = lone(Movement.BOUNCE)
    assert path(simulation, 40)[-1].tolist() == [90, 30]
    assert not shown(simulation)[2]
    xs = path(simulation, 30)[:, 0]
    assert xs.max() in (95, 96)
    assert abs(xs[-1] - (96 - 24)) <= 1
    assert shown(simulation)[2]
    assert path(simulation, 200)[:, 0].min() == 4


def test_wrapping_slides_out_and_in_a_column_at_a_time():
    simulation = lone(Movement.WRAP)
    widths = [simulation.advance(1) or (picture_of(simulation) != SKY).any(2).any(0).sum() for _ in range(108)]
    assert widths[45:62] == [8, 7, 6, 5, 4, 3, 2, 1, 0, 1, 2, 3, 4, 5, 6, 7, 8]
    assert simulation.position_of(0) == AT


def test_top_speed_caps_the_velocity():
    assert path(lone(Movement.WRAP, velocity=(300, 400), top_speed=25), 60)[-1].tolist() == [65, 50]


def test_a_follower_walks_to_the_pointer_and_then_stands():
    simulation = lone(Movement.FOLLOW, "walk", "idle")
    assert path(simulation, 25, Controls(pointer=Point(10, 30)))[-1].tolist() == [25, 30]
    assert shown(simulation)[::2] == ("walk", True)
    assert path(simulation, 30)[-1].tolist() == [10, 30]
    assert shown(simulation)[::2] == ("idle", True)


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
        simulation = lone(Movement.PLAYER, *(f"walk {name}" for name in ways))
        simulation.advance(20, Controls(steer=Point(*way)))
        assert shown(simulation)[::2] == (f"walk {name}", False)
        assert math.dist(simulation.position_of(0), AT) == pytest.approx(20, abs=0.5)
        simulation.advance(9, Controls())
        assert shown(simulation) == (f"walk {name}", 0, False)  # with no idle animation, it stands on the first step


def test_an_attack_plays_once_and_returns_and_death_removes():
    simulation, controls = lone(Movement.PLAYER, "idle", "walk", "attack", "die"), Controls(steer=Point(-1, 0))
    simulation.advance(5, controls)
    simulation.advance(0, controls := replace(controls, attacks=1))
    seen = [(shown(simulation), simulation.advance(1))[0] for _ in range(18)]
    assert seen == [("attack", tick // 6, True) for tick in range(18)]
    assert simulation.position_of(0) == (45, 30)
    simulation.advance(2)
    assert simulation.state_of(0) is ActorState.WALK
    simulation.advance(17, replace(controls, deaths=1))
    assert shown(simulation) == ("die", 2, True)
    simulation.advance(1)
    assert simulation.state_of(0) is None
    assert (picture_of(simulation) == SKY).all()


def test_a_player_walks_to_a_goal_until_it_is_steered_and_stays_on_the_stage():
    simulation = lone(Movement.PLAYER)
    assert path(simulation, 60, Controls(goal=Point(20, 50), goals=1))[-1].tolist() == [20, 50]
    assert simulation.state_of(0) is ActorState.IDLE
    simulation.advance(10, controls := Controls(goal=Point(900, 50), goals=2))
    simulation.advance(5, replace(controls, steer=Point(0, -1)))
    assert path(simulation, 60, controls)[-1].tolist() == [30, 45]
    assert path(simulation, 200, replace(controls, steer=Point(-1, -1)))[-1].tolist() == [0, 0]


def test_a_held_actor_stays_under_the_mouse():
    assert (path(lone(Movement.BOUNCE), 9, Controls(held=0)) == AT).all()


def crowd(count, movement=Movement.WANDER, **stage):
    return Simulation(blocks("a", "b", crowd=Crowd(movement=movement, count=count), **stage))


@pytest.mark.parametrize("movement", set(Movement) - {Movement.PLAYER})
def test_the_result_does_not_depend_on_how_ticks_are_grouped(movement):
    singly, at_once = crowd(300, movement), crowd(300, movement)
    path(singly, 200)
    at_once.advance(200)
    assert (singly.draw_list() == at_once.draw_list()).all()


def test_the_simulation_is_the_same_on_every_machine():
    """A recorded answer, on purpose: it must come out the same on each processor and version of numpy."""
    digest = hashlib.sha256()
    for movement in (Movement.BOUNCE, Movement.WRAP, Movement.FOLLOW, Movement.WANDER):
        simulation = crowd(1000, movement, seed=7)
        simulation.advance(600)
        digest.update(simulation.draw_list().astype("<i4").tobytes())
    assert digest.hexdigest()[:16] == "91be3055741f4c6d"


def test_a_crowd_follows_its_seed_and_starts_spread_out_in_place_and_phase():
    simulation = crowd(100_000, size=Size(1920, 1080))
    draw_list = simulation.draw_list()
    assert np.bincount(draw_list[:, 2]).max() < 1.1 * 100_000 / 12  # two animations, each way, of three steps
    assert np.histogram2d(simulation.bodies["x"], simulation.bodies["y"], 4)[0].min() > 0.9 * 100_000 / 16
    assert (np.diff(draw_list[:, 1]) >= 0).all()
    assert (crowd(50, size=Size(1920, 1080)).bodies["x"] == simulation.bodies["x"][:50]).all()
    assert (crowd(50, size=Size(1920, 1080), seed=2).bodies["x"] != simulation.bodies["x"][:50]).all()
    assert np.hypot(simulation.bodies["vx"], simulation.bodies["vy"]).max() <= ONE


def test_an_edit_restarts_only_those_whom_it_concerns():
    simulation = lone(Movement.WRAP, crowd=Crowd(count=5))
    simulation.advance(10)
    others = simulation.bodies["x"][1:].copy()
    simulation.follow(
        add_actor(set_actor(simulation.document, 0, scale=2), "walk", Point(9, 9), movement=Movement.WRAP)
    )
    assert [simulation.position_of(0), simulation.position_of(1)] == [(60, 30), (9, 9)]
    assert (simulation.bodies["x"][2:] == others).all()
    simulation.advance(2)
    simulation.follow(set_crowd(remove_actor(simulation.document, 0), count=7))
    assert (simulation.position_of(0), len(simulation.bodies)) == ((10, 9), 8)
    simulation.follow(set_stage(simulation.document, seed=5))
    assert simulation.position_of(0) == (9, 9)


def test_losing_animations_is_harmless():
    simulation = lone(Movement.PLAYER, "walk", "other", crowd=Crowd("walk", count=9))
    whole = simulation.document
    for document in (
        delete_frames(whole, range(3)),
        delete_frames(whole, range(6)),
        whole.but(animations=()),
        whole.but(animations=(Animation("walk"),)),
        whole,
    ):
        simulation.follow(document)
        simulation.advance(3, Controls(attacks=simulation.tick, held=0))
        assert (picture_of(simulation) != SKY).any() == any(animation.steps for animation in document.animations)


@pytest.mark.parametrize("movement", Movement)
@pytest.mark.parametrize("rate", [Fraction(1, 10**30), Fraction(10**30), Fraction(10**20 + 1, 10**19)])
def test_extreme_settings_still_run(movement, rate):
    actor = Actor("", movement, scale=16, top_speed=4000, at=Point(-65535, 65535), velocity=Point(4000, -4000))
    simulation = Simulation(
        blocks("walk", actors=(actor,), size=Size(1, 1), tick_rate=rate, duration=Fraction(10**12, 7))
    )
    simulation.advance(500, Controls(steer=Point(1, 1)))
    assert picture_of(simulation).shape == (1, 1, 3)
