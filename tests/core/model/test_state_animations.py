import pytest

from core.base.geometry import Point
from core.commands.stage import set_state
from core.model.stage import ActorState
from core.model.state_animations import StateAnimations, read_name
from tests.core.stage.blocks import blocks


@pytest.mark.parametrize(
    "name", ["walk up left", "Walk_NW", "WALK-UP-LEFT", "walkUpLeft", "walkupleft", "walk northwest", "left up walk"]
)
def test_a_name_is_read_however_it_is_spelt(name):
    assert read_name(name) == (("walk",), (-1, -1))


@pytest.mark.parametrize("name", ["sleeping", "download", "bright", "épée", "走る", "<b>", "row 2"])
def test_other_words_are_no_directions(name):
    assert read_name(name).way == (0, 0)


@pytest.mark.parametrize(
    ("names", "idle", "walk", "attack", "die"),
    [
        (["Run", "Walk", "Idle", "Death", "Attack2", "Attack"], "Idle", "Walk", "Attack", "Death"),
        (
            ["hero/stand", "hero/running", "hero/slash", "hero/dead"],
            *["hero/stand", "hero/running", "hero/slash", "hero/dead"],
        ),
        (["row 1", "row 2"], "", "row 1", "", ""),
        (["jump", "idle"], "idle", "idle", "", ""),
        (["sleep", "down", "left", "right", "up"], "", "down", "", ""),
    ],
)
def test_states_are_guessed_from_names(names, idle, walk, attack, die):
    states = StateAnimations(blocks(*names)).states
    assert [states[state] for state in (ActorState.IDLE, ActorState.WALK, ActorState.ATTACK, ActorState.DIE)] == [
        idle,
        walk,
        attack,
        die,
    ]


def test_a_missing_direction_borrows_the_nearest_or_its_mirror_image():
    by_state = StateAnimations(blocks("walk_left", "walk_up", "walk_down_right"))
    turns = by_state.turns_in(ActorState.WALK)
    assert by_state.facing(turns, Point(-1, 0), -1) == ("walk_left", False)
    assert by_state.facing(turns, Point(1, 0), 1) == ("walk_left", True)
    assert by_state.facing(turns, Point(0, -1), -1) == ("walk_up", False)
    assert by_state.facing(turns, Point(-1, 1), -1) == ("walk_down_right", True)
    assert by_state.facing(turns, Point(1, -1), 1) == ("walk_left", True)


def test_the_artists_choice_wins_and_brings_its_own_directions():
    document = set_state(blocks("walk left", "run left", "run up", "row 4", "idle"), ActorState.WALK, "run left")
    document = set_state(set_state(document, ActorState.WALK_DOWN, "row 4"), ActorState.IDLE, "")
    by_state = StateAnimations(document)
    assert by_state.turns_in(ActorState.WALK) == {(-1, 0): "run left", (0, -1): "run up", (0, 1): "row 4"}
    assert by_state.states[ActorState.IDLE] == ""
    assert StateAnimations(set_state(document, ActorState.IDLE, None)).states[ActorState.IDLE] == "idle"


def test_an_animation_chosen_for_a_direction_is_shown_as_it_is():
    by_state = StateAnimations(set_state(blocks("row 1", "row 2"), ActorState.WALK_LEFT, "row 2"))
    turns = by_state.turns_in(ActorState.WALK)
    assert by_state.facing(turns, Point(-1, 0), -1) == ("row 2", False)
    assert by_state.facing(turns, Point(1, 0), 1) == ("row 2", True)
