import random
from fractions import Fraction as F

import pytest

from core.model.animation import Step
from core.playback.clock import TickClock
from core.playback.play_range import PlayRange, loop_after_edit
from core.playback.transport import Transport
from core.timing.step_timing import Direction, Timing


def run(*tenths, direction=Direction.FORWARD, repeat=0, loop=None):
    return PlayRange(Timing.of([F(length, 10) for length in tenths], direction, repeat), loop)


def test_a_looped_range_plays_for_ever_in_the_animations_direction():
    looped = run(1, 1, 1, 1, 1, direction=Direction.PINGPONG, repeat=1, loop=range(1, 4))
    assert [looped.step_at(F(tenth, 10)) for tenth in range(10)] == [1, 2, 3, 2, 1, 2, 3, 2, 1, 2]
    assert run(1, 1, loop=range(5, 9)).steps == range(2)


@pytest.mark.parametrize("direction", Direction)
def test_the_head_stands_on_the_step_that_shows_and_scrubs_to_the_pointer(direction):
    rng = random.Random(1)
    for _ in range(200):
        tenths = [rng.randint(1, 5) for _ in range(5)]
        playing = run(*tenths, direction=direction, loop=rng.choice([None, range(1, 4)]))
        time = F(rng.randrange(9000), 1000)
        step, spot = playing.step_at(time), playing.spot_at(time)
        assert sum(tenths[:step]) <= spot * 10 <= sum(tenths[: step + 1])
        pointed = F(sum(tenths[:step]), 10) + F(rng.randint(1, 99), 1000)
        assert playing.spot_at(playing.time_at(pointed)) == pointed


def test_the_head_runs_backwards_when_the_animation_does():
    assert [run(1, 1, direction=Direction.REVERSE).spot_at(F(ms, 1000)) * 1000 for ms in (0, 50, 150)] == [200, 150, 50]
    there_and_back = run(1, 1, 1, direction=Direction.PINGPONG)
    assert [there_and_back.spot_at(F(ms, 1000)) * 1000 for ms in (50, 280, 320)] == [50, 280, 180]


def test_scrubbing_past_the_ends_stays_on_the_end_steps():
    playing = run(1, 1, 1, 1, loop=range(1, 3))
    assert [playing.step_at(playing.time_at(F(spot))) for spot in (-5, 5)] == [1, 2]


def test_stepping_wraps_round():
    playing = run(1, 2, 3)
    assert [playing.after_steps(F(15, 100), count) for count in (1, -1, -2)] == [F(3, 10), 0, F(3, 10)]
    assert [playing.after_ticks(F(1, 100), count, F(20)) for count in (1, -1, -2)] == [F(1, 20), 0, F(11, 20)]
    assert run(1, 1, repeat=1).after_ticks(F(3, 20), 1, F(20)) == 0


@pytest.mark.parametrize("direction", Direction)
def test_retiming_after_an_hour_leaves_the_head_on_its_step(direction):
    rng = random.Random(2)
    for _ in range(200):
        before, after = (run(*(rng.randint(1, 9) for _ in range(4)), direction=direction) for _ in range(2))
        time = 3600 + F(rng.randrange(9000), 1000)
        assert after.timing.position_at(after.carried_over(time, before)) == before.timing.position_at(time)


def test_an_edit_neither_restarts_nor_ends_an_animation_that_repeats():
    before, after = run(1, 1, repeat=3), run(1, 4, repeat=3)
    assert after.carried_over(F(45, 100), before) == F(105, 100)
    assert after.timing.finished(after.carried_over(F(9), before))


@pytest.mark.parametrize(
    ("edited", "looped"),
    [
        ("xabcde", "bcd"),
        ("axbcde", "bcd"),
        ("abxcde", "bxcd"),
        ("abcdxe", "bcd"),
        ("bcde", "bcd"),
        ("abde", "bd"),
        ("cde", "cd"),
        ("ab", "b"),
        ("ae", ""),
        ("", ""),
    ],
)
def test_a_looped_range_keeps_its_steps(edited, looped):
    steps = {letter: Step(ord(letter), F(1)) for letter in "abcdex"}
    loop = loop_after_edit(range(1, 4), [steps[letter] for letter in "abcde"], [steps[letter] for letter in edited])
    assert "".join(edited[index] for index in loop or ()) == looped


def test_slow_motion_shows_only_the_games_ticks():
    assert Transport(shift=F(1)).time_at(F(112, 100), F(20)) == F(1, 10)
    assert Transport(playing=False, shift=F(1)).time_at(F(112, 100), F(20)) == F(12, 100)


def test_the_clock_has_not_drifted_after_a_day():
    clock, ticks = TickClock(F(60), 5), 24 * 3600 * 60
    assert clock.deadline(ticks) == 5 + 24 * 3600 * 10**9
    assert (clock.ticks_at(clock.deadline(ticks + 1) - 1), clock.ticks_at(clock.deadline(ticks + 1))) == (
        ticks,
        ticks + 1,
    )


def test_the_head_of_a_ping_pong_that_ends_rests_on_its_first_step():
    once = run(1, 2, 1, direction=Direction.PINGPONG, repeat=1)
    assert [once.spot_at(F(ms, 1000)) * 1000 for ms in (550, 650, 700, 9000)] == [150, 50, 100, 100]
    assert run(1, 2, 2, direction=Direction.PINGPONG, repeat=1).carried_over(F(65, 100), once) == F(75, 100)
