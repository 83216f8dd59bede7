from fractions import Fraction

import numpy as np
import pytest

from core.base.geometry import Point, Rect
from core.checks.finding import FindingKind
from core.commands.animations import mirror_animation
from core.commands.pivots import nudge_pivots
from core.commands.steps import delete_steps, retime_steps, set_steps
from core.commands.values import put_frames, set_stage
from core.compositor.cutout import cut_out
from core.model.animation import Box
from tests.core.checks.planted_flaws import painted
from tests.core.checks.sheets import document_of, fixed, report_of, serious, walkers
from tests.core.figures import shown


def blocks(*shifts):
    """A block of a new colour in each cell."""
    pixels = np.zeros((32, 32 * len(shifts), 4), np.uint8)
    for cell, (dx, dy) in enumerate(shifts):
        pixels[Rect(32 * cell + 10 + dx, 9 + dy, 12, 14).slices] = (30 * cell, 250 - 30 * cell, 99, 255)
    return document_of(pixels, 32)


def copied(document, source, target):
    pixels = cut_out(document, document.frames[source].rect).stored
    return painted(document, document.frames[target].rect, ..., pixels)


def at_rate(fps):
    return retime_steps(walkers(rows=1), 0, dict.fromkeys(range(6), 1 / Fraction(fps)))


STILL = (0, 0)


@pytest.mark.parametrize("shift", [(1, 0), (-2, 0), (0, 3), (3, -2)])
@pytest.mark.parametrize("places", [[0], [2], [5], [2, 3]])
def test_a_jump_is_steadied_by_its_pivot(shift, places):
    flawed = blocks(*(shift if place in places else STILL for place in range(6)))
    assert serious(flawed) == [(FindingKind.JITTER, place) for place in places]
    mended = fixed(flawed, FindingKind.JITTER)
    assert [frame.pivot for frame in mended.frames.values()] == [
        (16 + shift[0], 32 + shift[1]) if place in places else (16, 32) for place in range(6)
    ]


def test_a_zigzag_is_steadied_at_once():
    mended = fixed(blocks(*[STILL, (3, 0)] * 3), FindingKind.JITTER)
    assert [frame.pivot.x for frame in mended.frames.values()] == [16, 19] * 3


def test_a_mirrored_copy_does_not_double_the_fix():
    clean = mirror_animation(walkers(rows=1), 0)
    assert fixed(nudge_pivots(clean, [3], 3, 0), FindingKind.JITTER).frames == clean.frames


@pytest.mark.parametrize(
    "path",
    [
        [(0, 0), (0, -1), (0, 0), (0, 0)],
        [(0, 0), (0, -2), (0, 0), (0, -2)],
        [(0, 0), (0, -4), (0, -6), (0, -4), (0, 0), (0, 0)],
        [(0, 0), (2, 0), (4, 0), (2, 0)],
        [(-6, 0), (-3, 0), (0, 0), (3, 0), (6, 0)],
    ],
    ids=["bob", "bounce", "hop", "sway", "travel"],
)
def test_drawn_motion_is_no_jitter(path):
    assert serious(blocks(*path)) == []


def test_an_offset_is_the_artists_word():
    assert serious(set_steps(blocks(*[STILL] * 5), 0, [2], offset=Point(4, 0))) == []
    assert serious(set_steps(blocks(STILL, STILL, (4, 0), STILL, STILL), 0, [2], offset=Point(-4, 0))) == []


def test_a_stall_is_merged_or_dropped():
    flawed = copied(walkers(rows=1), 2, 3)
    assert serious(flawed) == [(FindingKind.DUPLICATE, 3)]
    merged, dropped = fixed(flawed, FindingKind.DUPLICATE), fixed(flawed, FindingKind.DUPLICATE, "Drop Step")
    assert (shown(merged), shown(dropped)) == ([0, 1, 2, 2, 4, 5], [0, 1, 2, 4, 5])
    assert list(merged.frames) == list(dropped.frames) == [0, 1, 2, 4, 5]
    assert serious(merged) == []


def test_a_step_with_an_event_is_never_dropped():
    held = set_steps(copied(walkers(rows=1), 2, 3), 0, [3], event="thud")
    (finding,) = (each for each in report_of(held).findings if each.kind is FindingKind.DUPLICATE)
    assert [fix.label for fix in finding.fixes] == ["Merge"]
    assert fixed(held, FindingKind.DUPLICATE).animations[0].steps[3].event == "thud"


def test_a_loop_that_ends_on_its_first_picture_stalls():
    assert shown(fixed(copied(walkers(rows=1), 0, 5), FindingKind.DUPLICATE, "Drop Step")) == [0, 1, 2, 3, 4]


def test_colour_under_clear_pixels_makes_no_difference():
    flawed = painted(copied(walkers(rule="alpha"), 2, 3), Rect(97, 1, 2, 2), ..., (9, 9, 9, 0))
    assert serious(flawed) == [(FindingKind.DUPLICATE, 3)]


def test_another_pivot_or_box_makes_another_frame():
    twins = copied(walkers(), 2, 3)
    for other in (
        nudge_pivots(twins, [3], 0, 1),
        put_frames(twins, [twins.frames[3].but(boxes=(Box("hit", Rect(0, 0, 4, 4)),))]),
    ):
        assert FindingKind.DUPLICATE not in [finding.kind for finding in report_of(other).findings]


def test_a_passing_pose_is_minor():
    walk = copied(walkers(poses=4), 0, 2)
    assert [(each.frame, each.minor) for each in report_of(walk).findings if each.kind is FindingKind.DUPLICATE] == [
        (2, True)
    ]


def test_an_empty_frame_goes_with_its_step():
    clean = walkers(rule="alpha")
    flawed = painted(clean, clean.frames[4].rect, ..., 0)
    assert serious(flawed) == [(FindingKind.EMPTY, 4)]
    assert shown(fixed(flawed, FindingKind.EMPTY)) == [0, 1, 2, 3, 5]


def test_an_effect_may_fade_to_nothing():
    pixels = np.zeros((16, 64, 4), np.uint8)
    for cell, radius in enumerate((6, 4, 2)):
        pixels[Rect(16 * cell + 8, 8, 0, 0).grown(radius).slices] = 255
    assert serious(document_of(pixels, 16)) == []


def test_an_unused_frame_is_animated_or_deleted():
    flawed = delete_steps(walkers(), 1, [5])
    assert serious(flawed) == [(FindingKind.UNUSED, 11)]
    assert shown(fixed(flawed, FindingKind.UNUSED), 2) == [11]
    assert 11 not in fixed(flawed, FindingKind.UNUSED, "Delete Frame").frames
    assert serious(flawed.but(animations=())) == []  # a sheet of stills


@pytest.mark.parametrize("fps", [8, 10, 12, 15, 30, 60, Fraction(1000, 33), Fraction(1000, 16)])
def test_timing_that_looks_even_is_quiet(fps):
    assert serious(at_rate(fps)) == []


@pytest.mark.parametrize(("fps", "words", "ticks"), [(24, "uneven", 3), (45, "uneven", 1), (100, "skipped", 1)])
def test_timing_is_snapped_to_ticks(fps, words, ticks):
    (finding,) = [each for each in report_of(at_rate(fps)).findings if not each.minor]
    assert (finding.kind, finding.animation, words in finding.text) == (FindingKind.TIMING, 0, True)
    assert {step.duration * 60 for step in fixed(at_rate(fps), FindingKind.TIMING).animations[0].steps} == {ticks}
    assert serious(set_stage(at_rate(fps), tick_rate=Fraction(fps))) == []
