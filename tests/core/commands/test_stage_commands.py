import json
import zipfile

import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.base.progress import Progress
from core.commands.animations import rename_animation
from core.commands.stage import (
    add_actor,
    add_four_modes,
    add_player,
    duplicate_actor,
    put_clip,
    resize_stage,
    set_actor,
    set_state,
)
from core.importers.loom.reading import read
from core.importers.loom.writing import ProjectEncoder
from core.model.animation import Frame
from core.model.blit import BlitMode
from core.model.plane import Plane
from core.model.stage import MAX_ACTORS, MAX_SPEED, Actor, ActorState, Background, Crowd, Fit, Movement, Stage
from tests.core.stage.blocks import blocks


def full_stage():
    return blocks(
        "a",
        "b",
        background=Background((1, 2, 3), Plane(np.ones((2, 3, 4), np.uint8)), Fit.SCROLLING, Point(4, 5)),
        actors=(Actor("b", Movement.PLAYER, BlitMode.KEY, 2, -3, 70, Point(5, 6), Point(7, -8), 1, True),),
        crowd=Crowd("b", Movement.WRAP, count=99),
        clips=(Rect(1, 2, 3, 4),),
        states={ActorState.DIE: "b", ActorState.IDLE: ""},
        faces_left=True,
        seed=12,
    )


def saved(document, folder):
    path = folder / "stage.loom"
    path.write_bytes(ProjectEncoder().encode(document, path, Progress()))
    return path


def test_the_stage_is_saved_with_the_project(tmp_path):
    assert read(saved(full_stage(), tmp_path), Progress()).document.stage == full_stage().stage


@pytest.mark.parametrize(
    "damage",
    [
        {"size": [5000, 10]},
        {"actors": [{"scale": 0}]},
        {"actors": [{"at": [0, 2**40]}]},
        {"actors": [{"still": -1}]},
        {"actors": [{}] * 257},
        {"crowd": {"count": 100_001}},
        {"crowd": {"movement": "player"}},
        {"clips": [[0, 0, 0, 5]]},
        {"states": {"dance": "a"}},
        {"seed": -1},
    ],
)
def test_a_stage_out_of_range_is_refused(tmp_path, damage):
    path = saved(blocks("a"), tmp_path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["project.json"])
    manifest["document"]["stage"] |= damage
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    with pytest.raises(UserError, match=r"stage\.loom: the project is damaged"):
        read(path, Progress())


def test_actors_crowd_and_states_follow_a_renamed_animation():
    stage = rename_animation(full_stage(), 1, "new").stage
    assert stage.actors[0].animation == stage.crowd.animation == stage.states[ActorState.DIE] == "new"
    document = full_stage()
    assert rename_animation(document, 0, "new").stage is document.stage


def test_new_actors_stand_apart_and_head_where_their_art_faces():
    document = add_actor(add_actor(blocks("walk left", "walk up"), "walk left"), "walk up")
    first, second = document.stage.actors
    assert abs(first.at.x - second.at.x) >= 8
    assert (np.sign([first.velocity, second.velocity]) == [(-1, 0), (0, -1)]).all()
    assert add_player(add_player(document)).stage.players == [2]


def test_an_untouched_stage_grows_for_large_art():
    document = blocks("a").but(stage=Stage())
    large = document.but(frames={id: frame.but(rect=Rect(0, 0, 150, 400)) for id, frame in document.frames.items()})
    assert add_four_modes(document, "a").stage.size == Stage().size
    assert add_four_modes(large, "a").stage.size == Size(640, 480)


def test_a_velocity_past_the_top_speed_raises_it():
    assert set_actor(full_stage(), 0, velocity=Point(300, 400)).stage.actors[0].top_speed == 500


def test_an_edit_that_changes_nothing_is_no_undo_step():
    document = full_stage()
    assert set_actor(document, 0, scale=2) is put_clip(document, 5, None) is document
    assert set_state(document, ActorState.DIE, "b") is document


def test_limits_are_refused_in_words():
    with pytest.raises(UserError, match="needs an animation"):
        add_actor(blocks("a").but(animations=()), "")
    with pytest.raises(UserError, match="Use the crowd"):
        add_actor(blocks("a", actors=(Actor(),) * MAX_ACTORS), "a")


def test_a_player_walks_with_the_selected_animation_only_if_no_name_says_walk():
    assert add_player(blocks("row 1", "row 2"), "row 2").stage.states == {ActorState.WALK: "row 2"}
    assert add_player(blocks("run", "row 2"), "row 2").stage.states == {}


def test_resizing_keeps_things_about_the_middle_and_actors_on_the_stage():
    larger = resize_stage(full_stage(), Size(301, 100))
    assert (larger.stage.actors[0].at, larger.stage.clips) == ((105, 26), (Rect(101, 22, 3, 4),))
    assert resize_stage(larger, Size(100, 60)).stage == full_stage().stage
    assert resize_stage(larger, Size(20, 60)).stage.actors[0].at == (0, 6)


def test_the_four_modes_stand_clear_of_an_actor_that_is_there():
    document = add_four_modes(add_player(blocks("a"), "a"), "a")
    bounds = document.animations[0].bounds(document.frames)
    player, *row = (bounds.moved(*actor.at) for actor in document.stage.actors)
    assert [0 <= each.y < each.bottom <= player.y for each in row] == [True] * 4


def test_the_four_modes_stand_evenly_across_the_stage_just_in_front_of_the_rest():
    document = blocks("walk", size=Size(160, 60), actors=(Actor("walk", depth=3),))
    modes = add_four_modes(document, "walk").stage.actors[1:]
    assert [(actor.at.x, actor.depth) for actor in modes] == [(20, 4), (60, 4), (100, 4), (140, 4)]


def test_a_duplicate_stands_beside_its_original_and_stays_on_the_stage():
    document = blocks("walk", actors=(Actor("walk", at=Point(30, 40)), Actor("walk", at=Point(90, 20))))
    assert [duplicate_actor(document, index).stage.actors[2].at for index in (0, 1)] == [(46, 40), (6, 20)]


def test_a_very_tall_actor_is_no_faster_than_a_project_can_hold():
    document = blocks("walk")
    document = document.but(frames={id: Frame.standing(id, Rect(0, 0, 8, 8000)) for id in document.frames})
    assert add_actor(document, "walk").stage.actors[0].top_speed <= MAX_SPEED
