import random
from fractions import Fraction as F

import pytest

from core.base.errors import UserError
from core.base.geometry import Point
from core.commands import animations, steps
from core.commands.steps import Ease
from core.commands.values import delete_frames
from core.model.animation import Step
from core.model.history import History
from tests.core.figures import milliseconds, shown, still


def test_undoing_a_deletion_restores_the_durations():
    history = History(still(100, 200, 60, 180, 100))
    history.record("Delete", steps.delete_steps(history.document, 0, [1, 2, 3]))
    assert shown(history.document) == [0, 4]
    history.undo()
    assert milliseconds(history.document) == [100, 200, 60, 180, 100]


def test_rearranging():
    document = still(10, 20, 30, 40, 50)
    assert shown(steps.move_steps(document, 0, [0, 2], 4)) == [1, 3, 0, 2, 4]
    assert milliseconds(steps.move_steps(document, 0, [4], 0)) == [50, 10, 20, 30, 40]
    assert shown(steps.reverse_steps(document, 0, [0, 1, 4])) == [4, 1, 2, 3, 0]
    assert shown(steps.duplicate_steps(document, 0, [2, 0])) == [0, 1, 2, 0, 2, 3, 4]
    assert milliseconds(steps.insert_frames(document, 0, 2, [4, 4])) == [10, 20, 20, 20, 30, 40, 50]


def test_what_changes_nothing_is_no_undo_step():
    document = still(100, 100)
    assert steps.move_steps(document, 0, [0], 1) is document
    assert steps.retime_steps(document, 0, {0: F(1, 10)}) is document
    assert steps.snap_to_ticks(document, 0) is document
    assert steps.set_steps(document, 0, [0], event="") is document


def test_steps_of_a_deleted_frame_cannot_be_pasted():
    with pytest.raises(UserError, match="no longer"):
        steps.insert_steps(delete_frames(still(100, 100), [1]), 0, 0, [Step(1, F(1))])


@pytest.mark.parametrize("duration", [F(0), F(-1), F(10**9)])
def test_an_impossible_duration_is_refused(duration):
    with pytest.raises(UserError):
        steps.retime_steps(still(100), 0, {0: duration})


def test_snapping():
    assert milliseconds(steps.snap_to_ticks(still(1, 83, 83, 110), 0)) == [F(50, 3), F(250, 3), F(250, 3), F(350, 3)]


def test_stretching_keeps_the_proportions_and_hits_the_total():
    assert milliseconds(steps.stretch_steps(still(100, 7, 200), 0, [0, 2], F(1))) == [F(1000, 3), 7, F(2000, 3)]


@pytest.mark.parametrize("ease", Ease)
def test_an_ease_keeps_the_total(ease):
    rng = random.Random(4)
    for _ in range(30):
        before = [rng.choice([50, 100, rng.randint(1, 300)]) for _ in range(rng.randint(3, 9))]
        after = milliseconds(steps.ease_steps(still(*before), 0, range(len(before)), ease))
        assert sum(after) == sum(before)
        half = len(after) // 2
        if ease is Ease.IN_OUT:
            assert min(after[0], after[-1]) >= after[half]
        else:
            assert after == sorted(after, reverse=ease is Ease.IN)


def test_an_ease_stays_on_ticks():
    eased = steps.ease_steps(still(100, 100, 100, 100), 0, range(4), Ease.IN)
    assert [ms * 60 / 1000 for ms in milliseconds(eased)] == [9, 7, 5, 3]


@pytest.mark.parametrize(
    ("name", "mirrored"),
    [
        ("walk right", "walk left"),
        ("RunLeft", "RunRight"),
        ("GO_EAST", "GO_WEST"),
        ("fright", "fright mirrored"),
        ("upleft", "upright"),
        ("walkRight2", "walkLeft2"),
        ("northeast", "northwest"),
        ("run_NE", "run_NW"),
        ("idle-l", "idle-r"),
        ("jumpL", "jumpR"),
        ("IDLE", "IDLE mirrored"),
        ("turn left to right", "turn right to left"),
        ("beast", "beast mirrored"),
    ],
)
def test_mirroring(name, mirrored):
    document = steps.set_steps(animations.rename_animation(still(100), 0, name), 0, [0], offset=Point(3, 1))
    document = animations.mirror_animation(document, 0)
    assert [animation.name for animation in document.animations] == [name, mirrored]
    one, other = (animation.steps[0].place(document.frames[0]) for animation in document.animations)
    assert (other.x, other.right, other.y) == (-one.right, -one.x, one.y)


def test_the_list_of_animations_keeps_its_names_unique():
    document = animations.duplicate_animation(animations.duplicate_animation(still(100, 100), 0), 0)
    document = animations.move_animation(animations.create_animation(document, [1, 0], "jump"), 3, 0)
    assert [a.name for a in document.animations] == ["jump", "walk right", "walk right copy 2", "walk right copy"]
    assert shown(document) == [1, 0]
    for name in ("walk right", "  "):
        with pytest.raises(UserError):
            animations.rename_animation(document, 0, name)
    assert animations.delete_animation(document, 0).animations == document.animations[1:]


@pytest.mark.parametrize(
    ("held", "selected", "by", "roll", "ticks"),
    [
        (0, [0], 2.4, False, {0: 8}),
        (0, [0], -50, False, {0: 1}),
        (1, [0, 1, 2], 4, False, {0: 8, 1: 5, 2: 8}),
        (0, [0], 1, True, {0: 7, 1: 2}),
        (0, [0], 50, True, {0: 8, 1: 1}),
        (2, [2], 1, True, {2: 7}),
    ],
)
def test_a_dragged_edge_follows_the_pointer_in_whole_ticks(held, selected, by, roll, ticks):
    durations = steps.dragged_durations(still(100, 50, 100).animations[0], held, selected, F(by) / 60, F(1, 60), roll)
    assert {index: duration * 60 for index, duration in durations.items()} == ticks


def test_lengthening_lands_on_ticks_and_keeps_one():
    assert milliseconds(steps.lengthen_steps(still(110, 20, 7), 0, [0, 1], -1)) == [100, F(50, 3), 7]


def test_snapping_every_animation():
    snapped = steps.snap_all_to_ticks(animations.duplicate_animation(still(90, 100), 0))
    assert milliseconds(snapped, 0) == milliseconds(snapped, 1) == [F(250, 3), 100]
    assert steps.snap_all_to_ticks(snapped) is snapped
