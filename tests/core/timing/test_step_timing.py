import random
from fractions import Fraction as F

import numpy as np
import pytest

from core.base.geometry import Point, Rect
from core.model.animation import Animation, Frame, Step
from core.timing.step_timing import Direction, Timing
from core.timing.ticks import PC_TIMER, count_misfits, snapped, tick_fit

ORDERS = {
    Direction.FORWARD: [0, 1, 2, 3],
    Direction.REVERSE: [3, 2, 1, 0],
    Direction.PINGPONG: [0, 1, 2, 3, 2, 1],
    Direction.PINGPONG_REVERSE: [3, 2, 1, 0, 1, 2],
}


def walk_to(time, durations, order):
    """The step at `time`, found by counting through them as a game's loop does."""
    position = 0
    while time >= durations[order[position % len(order)]]:
        time -= durations[order[position % len(order)]]
        position += 1
    return order[position % len(order)]


@pytest.mark.parametrize("direction", Direction)
def test_after_a_stall_it_lands_on_the_right_step(direction):
    rng = random.Random(1)
    for _ in range(40):
        durations = [F(rng.randint(1, 30), rng.choice([60, 100, 24, 7])) for _ in range(4)]
        timing, time = Timing.of(durations, direction, 0), F(0)
        for _ in range(6):
            time += rng.choice([F(1, 60), durations[0], F(rng.randint(1, 3000), 1000)])
            assert timing.step_at(time) == walk_to(time, durations, ORDERS[direction])


def test_no_drift_after_a_day():
    timing = Timing.of([F(1, 12)] * 7, Direction.FORWARD, 0)
    day = 24 * 3600 * 60
    for tick in range(day - 40, day + 40):
        assert timing.step_at(F(tick, 60)) == tick // 5 % 7


@pytest.mark.parametrize(("count", "order"), [(1, [0]), (2, [0, 1]), (3, [0, 1, 2, 1])])
def test_a_ping_pong_does_not_double_its_ends(count, order):
    assert Timing.of([F(1)] * count, Direction.PINGPONG, 0).order.tolist() == order


def test_a_finished_animation_holds_its_last_step():
    timing = Timing.of([F(1), F(1)], Direction.FORWARD, 2)
    assert [timing.step_at(F(t)) for t in range(7)] == [0, 1, 0, 1, 1, 1, 1]
    assert not timing.finished(F(399, 100)) and timing.finished(F(4))


@pytest.mark.parametrize("direction", Direction)
@pytest.mark.parametrize("count", [1, 2, 5])
def test_positions_of_steps(direction, count):
    timing = Timing.of([F(1)] * count, direction, 0)
    order = timing.order.tolist()
    first, last = timing.positions_of(np.arange(count))
    assert first.tolist() == [order.index(step) for step in range(count)]
    assert last.tolist() == [len(order) - 1 - order[::-1].index(step) for step in range(count)]


def test_retiming_agrees_with_starting_afresh_even_past_64_bits():
    rng = random.Random(2)
    animation = Animation("a", (Step(0, F(1, 10)),) * 9, Direction.PINGPONG)
    for _ in range(30):
        animation = animation.retimed({rng.randrange(9): F(rng.randint(1, 999), rng.randint(1, 9999))})
        fresh = Animation("a", animation.steps, Direction.PINGPONG).timing
        time = F(rng.randrange(10**6), 997)
        assert (animation.timing.cycle, animation.timing.step_at(time)) == (fresh.cycle, fresh.step_at(time))
    assert animation.timing.unit > 2**64


def test_bounds_survive_retiming_and_follow_the_frames():
    frames = {0: Frame.standing(0, Rect(0, 0, 4, 6))}
    animation = Animation("a", (Step(0, F(1)), Step(0, F(1), Point(3, 0))))
    bounds = animation.bounds(frames)
    assert bounds == Rect(-2, -6, 7, 6)
    retimed = animation.retimed({0: F(2)})
    assert retimed.bounds(frames) is bounds
    assert retimed.bounds({0: frames[0].but(pivot=Point(0, 0))}) == Rect(0, 0, 7, 6)
    assert retimed.but(steps=retimed.steps[:1]).bounds(frames) == Rect(-2, -6, 4, 6)


def test_a_step_of_no_length_cannot_exist():
    with pytest.raises(ValueError, match="more than zero"):
        Step(0, F(0))


@pytest.mark.parametrize("direction", Direction)
@pytest.mark.parametrize("repeat", [0, 1])
def test_tick_fit_agrees_with_a_game_that_runs_every_loop(direction, repeat):
    rng = random.Random(3)
    for _ in range(25):
        durations = [F(rng.randint(1, 12), rng.choice([100, 60, 120])) for _ in range(4)]
        rate = F(rng.choice([20, 30, 50, 60]))
        seen = [[] for _ in durations]
        time, tick = F(0), 0
        back_to_start = ORDERS[direction][:1] if repeat and "pingpong" in direction else []
        for step in ORDERS[direction] * (repeat or 60) + back_to_start:
            time, first = time + durations[step], tick
            while tick / rate < time:
                tick += 1
            seen[step].append(tick - first)
        fit = tick_fit(Timing.of(durations, direction, repeat), rate)
        assert fit.fewest.tolist() == [min(counts) for counts in seen]
        assert fit.most.tolist() == [max(counts) for counts in seen]
        assert fit.skipped.tolist() == [0 in counts for counts in seen]
        assert fit.uneven.tolist() == [(duration * rate).denominator != 1 for duration in durations]
        assert count_misfits(Timing.of(durations, direction, repeat), rate) == (sum(fit.uneven), sum(fit.skipped))


def test_tick_fit_of_nothing_of_some_and_of_huge_units():
    assert not len(tick_fit(Timing.of([], Direction.FORWARD, 0), F(60)).most)
    timing = Timing.of([F(100, prime) for prime in (1009, 1013, 1019, 1021, 1031, 1033, 9973)], Direction.FORWARD, 0)
    fit = tick_fit(timing, PC_TIMER, [0, 6])
    assert (fit.fewest.tolist(), fit.most.tolist()) == ([1, 0], [2, 1])


def test_snapping_keeps_at_least_one_tick():
    assert [snapped(F(ms, 1000), F(20)) for ms in (1, 74, 75, 125)] == [F(1, 20), F(1, 20), F(2, 20), F(3, 20)]


@pytest.mark.parametrize(
    ("direction", "shown"),
    [(Direction.PINGPONG, "01122221101122221100"), (Direction.PINGPONG_REVERSE, "2222110112222")],
)
def test_a_ping_pong_that_ends_comes_back_to_its_first_step(direction, shown):
    timing = Timing.of([F(1), F(2), F(4)], direction, 2 if direction is Direction.PINGPONG else 1)
    assert "".join(str(timing.step_at(F(t))) for t in range(len(shown))) == shown
    assert timing.total == (19 if direction is Direction.PINGPONG else 13)
    assert not timing.finished(timing.total - F(1, 100)) and timing.finished(timing.total)
    assert timing.step_at(F(99)) == int(shown[0])


def test_misfits_are_counted_exactly_where_length_times_rate_passes_64_bits():
    rate, hair = F(1000), F(1, 10**14)
    timing = Timing.of([F(1024), F(3000), 3000 + hair], Direction.FORWARD, 0)
    assert count_misfits(timing, rate) == (1, 0)
