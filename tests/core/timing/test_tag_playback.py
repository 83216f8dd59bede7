import random
from fractions import Fraction as F

import pytest

from core.base.errors import UserError
from core.timing.step_timing import Direction, Timing
from core.timing.tag_playback import TagSpan, has_active_inner_tag, tag_animations

FORWARD, REVERSE, PINGPONG, PINGPONG_REVERSE = Direction


def span(first, last, direction=FORWARD, passes=0):
    return TagSpan(range(first, last + 1), direction, passes)


def seen(*spans):
    """The frames that the first tag shows, a second each, until it ends or has looped once."""
    frames, direction, repeat = tag_animations(spans)[0]
    timing = Timing.of([F(1)] * len(frames), direction, repeat)
    return "".join(str(frames[timing.step_at(F(second))]) for second in range(int(timing.total)))


@pytest.mark.parametrize(
    ("spans", "frames"),
    [
        ([span(0, 2, PINGPONG, 0)], "0121"),
        ([span(0, 2, PINGPONG, 1)], "012"),
        ([span(0, 2, PINGPONG, 2)], "01210"),
        ([span(0, 2, PINGPONG, 3)], "0121012"),
        ([span(0, 2, PINGPONG, 4)], "012101210"),
        ([span(0, 2, PINGPONG_REVERSE, 1)], "210"),
        ([span(0, 2, PINGPONG_REVERSE, 3)], "2101210"),
        ([span(0, 1, PINGPONG, 2)], "010"),
        ([span(1, 1, PINGPONG, 3)], "111"),
        ([span(0, 3), span(1, 2, FORWARD, 3)], "01212123"),
        ([span(0, 3), span(1, 2)], "0123"),
        ([span(0, 3), span(1, 2, REVERSE)], "0123"),
        ([span(0, 3), span(1, 2, REVERSE, 1)], "0213"),
        ([span(0, 4), span(1, 3, PINGPONG, 2)], "0123214"),
        ([span(0, 3, REVERSE), span(1, 2, FORWARD, 2)], "321210"),
        ([span(0, 4, REVERSE), span(1, 3, PINGPONG, 2)], "4321230"),
        ([span(0, 3, PINGPONG), span(1, 2, FORWARD, 2)], "0121232121"),
        ([span(0, 3, PINGPONG), span(1, 2, PINGPONG, 2)], "01213212"),
        ([span(0, 4), span(1, 3, FORWARD, 2), span(2, 2, FORWARD, 2)], "0122312234"),
        ([span(0, 3), span(0, 1, FORWARD, 2), span(2, 3, FORWARD, 2)], "01012323"),
        ([span(0, 2), span(0, 2, REVERSE, 2)], "012"),
        ([span(0, 2), span(2, 3, FORWARD, 2)], "012"),
    ],
)
def test_tags_play_as_in_aseprite(spans, frames):
    assert seen(*spans) == frames


def test_a_tag_keeps_its_direction_and_count_where_they_can_say_it():
    assert tag_animations([span(1, 3, PINGPONG, 4)]) == [([1, 2, 3], PINGPONG, 2)]


def test_tags_that_change_no_other_play_as_they_would_alone():
    rng = random.Random(1)
    for _ in range(500):
        ends = [sorted(rng.choices(range(6), k=2)) for _ in range(3)]
        spans = [span(*pair, rng.choice(list(Direction)), rng.randrange(3)) for pair in ends]
        inside = any(set(a.frames) < set(b.frames) and not a.plain for a in spans for b in spans)
        assert has_active_inner_tag(spans) == inside
        assert inside or tag_animations(spans) == [tag_animations([each])[0] for each in spans]


def test_repeats_within_repeats_are_refused_past_the_limit():
    with pytest.raises(UserError, match="1,000,000 steps"):
        tag_animations([span(n, 20 - n, FORWARD, 65_535) for n in range(10)])


@pytest.mark.parametrize(
    ("spans", "frames"),
    [
        ([span(0, 7), span(3, 4, FORWARD, 2)], "0123434567"),
        ([span(0, 7, REVERSE), span(3, 4, FORWARD, 2)], "7654343210"),
        ([span(0, 2, PINGPONG, 5)], "01210121012"),
        ([span(0, 4), span(1, 3, PINGPONG, 4)], "01232123214"),
    ],
)
def test_longer_tags_and_more_passes(spans, frames):
    assert seen(*spans) == frames


def test_a_tag_of_the_first_frame_alone_is_inside_no_other():
    assert not has_active_inner_tag([span(0, 0, FORWARD, 2), span(1, 2)])
