import random

import numpy as np
import pytest

from core.analysis.alignment.pivots import Alignment
from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.commands import boxes, pivots, steps
from core.model.sheet import Sheet
from tests.core.figures import CELL, still, strip


def pivots_of(document):
    return [frame.pivot for frame in document.frames.values()]


@pytest.mark.parametrize("method", Alignment)
def test_aligning_takes_out_exactly_the_jitter(method):
    rng = random.Random(5)
    for _ in range(10):
        shifts = [(rng.randint(-8, 8), rng.randint(-9, 4)) for _ in range(5)]
        aligned = pivots.align_frames(strip(shifts), range(5), method)
        assert len({(x - dx, y - dy) for (x, y), (dx, dy) in zip(pivots_of(aligned), shifts, strict=True)}) == 1
        assert pivots.align_frames(aligned, range(5), method) is aligned


@pytest.mark.parametrize("method", Alignment)
def test_only_the_stray_frame_moves(method):
    aligned = pivots.align_frames(strip([(2, -1), (0, 0), None, (0, 0)]), range(4), method)
    assert pivots_of(aligned) == [(14, 23), (12, 24), (12, 24), (12, 24)]


def test_a_sword_does_not_pull_the_feet_or_the_overlap():
    document = strip([(0, 0), (-3, 0), (0, 0)])
    pixels = np.array(document.sheet.layers[0].plane.read())
    pixels[11:13, CELL + 12 : CELL + 23] = 255
    document = document.but(sheet=Sheet.of(pixels))
    x = {method: pivots.align_frames(document, range(3), method).frames[1].pivot.x for method in Alignment}
    assert x[Alignment.FEET] == x[Alignment.OVERLAP] == 9 < x[Alignment.MASS]


def walk(shifts):
    """Head and trunk keep their place but for `shifts`, while a long leg swings and lifts."""
    pixels = np.zeros((CELL, CELL * len(shifts), 4), np.uint8)
    for cell, (dx, dy) in enumerate(shifts):
        reach, lifted = ((6, 0), (3, 1), (0, 0), (-3, 1), (-6, 0), (0, 0))[cell]
        for part in (Rect(9, 4, 6, 8), Rect(11 + min(0, reach), 12, 2 + abs(reach), 7 - lifted)):
            pixels[part.moved(cell * CELL + dx, dy).slices] = 255
    return strip(shifts).but(sheet=Sheet.of(pixels))


def test_aligning_by_feet_leaves_a_clean_walk_alone():
    document = walk([(0, 0)] * 6)
    assert pivots.align_frames(document, range(6), Alignment.FEET) is document


@pytest.mark.parametrize("stray", range(6))
def test_aligning_by_feet_takes_the_jitter_out_of_a_walk_and_no_more(stray):
    shifts = [(3, 2) if cell == stray else (0, 0) for cell in range(6)]
    aligned = pivots.align_frames(walk(shifts), range(6), Alignment.FEET)
    assert pivots_of(aligned) == [(12 + dx, 24 + dy) for dx, dy in shifts]


@pytest.mark.parametrize("heights", [(0, 5, 8, 5, 0), (0, 4, 7, 8, 8, 7, 4), (0, 0, 3, 6, 8), (0, 0, 2, 4, 0, 0, 2, 4)])
def test_aligning_by_feet_keeps_a_jump_and_steadies_it_sideways(heights):
    shifts = [(2 * (cell == 2), -height) for cell, height in enumerate(heights)]
    aligned = pivots.align_frames(strip(shifts), range(len(shifts)), Alignment.FEET)
    assert pivots_of(aligned) == [(12 + dx, 24) for dx, _ in shifts]


def test_a_frame_that_has_sunk_does_not_make_the_others_a_jump():
    aligned = pivots.align_frames(strip([(0, 3), (0, 0), (0, 0), (0, 0)]), range(4), Alignment.FEET)
    assert pivots_of(aligned) == [(12, 27), (12, 24), (12, 24), (12, 24)]


def test_aligning_needs_ink():
    with pytest.raises(UserError, match="two frames"):
        pivots.align_frames(strip([(0, 0), None]), [0, 1], Alignment.FEET)


def test_presets_and_nudges():
    document = strip([(0, 0), (2, 1), None])
    assert pivots_of(pivots.preset_pivots(document, [0], 2, 1))[0] == (24, 12)
    assert pivots_of(pivots.preset_pivots(document, range(3), 1, 2, of_ink=True)) == [(12, 20), (14, 21), (12, 24)]
    assert pivots_of(pivots.nudge_pivots(document, [0, 2], 1, -2)) == [(13, 22), (12, 24), (13, 22)]


def test_a_box_stays_with_its_frame_when_another_is_inserted_before_it():
    document = boxes.put_boxes(still(100, 100), "hit", {1: Rect(14, 2, 5, 3)})
    document = steps.insert_frames(document, 0, 0, [0])
    assert [bool(document.frames[step.frame].boxes) for step in document.animations[0].steps] == [False, False, True]


def test_a_box_follows_a_flip():
    document = steps.set_steps(boxes.put_boxes(still(100), "hit", {0: Rect(14, 2, 5, 3)}), 0, [0], flip_x=True)
    frame = document.frames[0]
    assert document.animations[0].steps[0].place(frame, frame.boxes[0].rect) == Rect(-7, -22, 5, 3)


def test_fitting():
    document = boxes.fit_boxes(strip([(0, 0), (2, 1), None]), range(3), "hurt")
    assert [[box.rect for box in f.boxes] for f in document.frames.values()] == [
        [(9, 10, 6, 10)],
        [(11, 11, 6, 10)],
        [],
    ]
    loose = boxes.put_boxes(document, "head", {0: Rect(-4, -4, 40, 17)})
    assert boxes.fit_boxes(loose, [0], "head", shrink=True).frames[0].box("head").rect == (9, 10, 6, 3)


def test_copies_keep_their_place_from_the_pivot():
    document = boxes.put_boxes(pivots.set_pivots(still(100, 100), {1: Point(10, 20)}), "hit", {0: Rect(5, 5, 2, 2)})
    assert boxes.copy_boxes(document, 0, [0, 1]).frames[1].box("hit").rect == (3, 1, 2, 2)


def test_renaming_and_deleting():
    document = boxes.fit_boxes(boxes.fit_boxes(still(100), [0], "a"), [0], "b")
    assert [box.name for box in boxes.rename_boxes(document, [0], "a", "c").frames[0].boxes] == ["c", "b"]
    assert [box.name for box in boxes.delete_boxes(document, [0], "a").frames[0].boxes] == ["b"]
    for name in ("b", " "):
        with pytest.raises(UserError):
            boxes.rename_boxes(document, [0], "a", name)
