from fractions import Fraction

import numpy as np
import pytest

from core.analysis.slicing.cut_notes import padding_note, stray_note
from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.commands.slicing import cut_by_grid, cut_by_islands, cut_in_shape, cut_whole
from core.commands.values import put_frames, set_animation
from core.model.animation import Animation, AttachmentPoint, Box, Frame, Step
from core.model.grid import Grid, GridShape
from tests.core.analysis.slicing.sketches import blocks, rects_of, steps_of

SHEET = blocks((64, 32), *[(x + 4, y + 4, 8, 10) for y in (0, 16) for x in range(0, 64, 16)])
RIGHT, WIDE = Grid(Size(16, 16)), Grid(Size(32, 16))
TOP, BOTTOM = ([(x, y, 16, 16) for x in range(0, 64, 16)] for y in (0, 16))


def test_a_grid_skips_empty_cells_and_honours_offset_and_spacing():
    document = cut_by_grid(
        blocks((40, 30), (3, 3, 2, 2), (27, 3, 2, 2), (15, 15, 2, 2)), Grid(Size(10, 10), Point(2, 2), Point(2, 2))
    )
    assert steps_of(document) == {"row 1": [(2, 2, 10, 10), (26, 2, 10, 10)], "row 2": [(14, 14, 10, 10)]}


def test_a_single_column_is_one_animation():
    assert list(map(len, steps_of(cut_by_grid(SHEET, Grid(Size(64, 16)))).values())) == [2]


def test_partial_cells_are_padded_and_art_left_out_is_reported():
    document = cut_by_grid(SHEET, Grid(Size(25, 16)))
    assert rects_of(document)[2] == (50, 0, 25, 16)
    assert padding_note(document).startswith("2 frames reach past")
    assert stray_note(document) == ""
    assert stray_note(cut_by_grid(SHEET, RIGHT.but(offset=Point(16, 0)))) == "160 pixels lie in no frame, from 4, 4."


def test_a_blank_sheet_keeps_every_cell_but_a_grid_that_misses_the_art_is_refused():
    assert rects_of(cut_by_grid(blocks((64, 16)), RIGHT)) == TOP
    with pytest.raises(UserError, match="no cell"):
        cut_by_grid(SHEET, RIGHT.but(offset=Point(62, 0)))


@pytest.mark.parametrize(("offset", "spacing", "far"), [(0, 0, 0), (2, 1, 2), (3, 2, 0), (0, 2, 2)])
def test_columns_and_rows_give_the_cell(offset, spacing, far):
    size = Size(offset + 7 * 20 + 6 * spacing + far, offset + 5 * 12 + 4 * spacing + far)
    grid = Grid(Size(1, 1), Point(offset, offset), Point(spacing, spacing)).with_columns(7, size).with_rows(5, size)
    assert (grid.cell, grid.counts(size)) == ((20, 12), (7, 5))


@pytest.mark.parametrize("shape", [GridShape.TABLE, GridShape.ROW, GridShape.COLUMN])
@pytest.mark.parametrize("document", [SHEET, blocks((50, 20)), blocks((9, 9), (0, 0, 9, 9))])
def test_a_shape_that_is_asked_for_is_given(document, shape):
    assert cut_in_shape(document, shape, "").grid.shape(document.sheet.size) is shape


def test_untouched_rows_give_way_but_keep_their_speed():
    wide = cut_by_grid(SHEET, WIDE)
    wide = wide.but(animations=tuple(a.retimed({0: Fraction(1, 8), 1: Fraction(1, 8)}) for a in wide.animations))
    document = cut_by_grid(wide, RIGHT)
    assert steps_of(document) == {"row 1": TOP, "row 2": BOTTOM}
    assert {step.duration for each in document.animations for step in each.steps} == {Fraction(1, 8)}
    assert cut_by_grid(document, RIGHT) is document


def test_an_edited_animation_follows_a_split_and_a_merge():
    steps = Step(1, Fraction(1, 4), event="hit"), Step(0, Fraction(1, 2), flip_x=True)
    wide = set_animation(cut_by_grid(SHEET, WIDE), 0, name="attack", steps=steps, repeat=2)
    document = cut_by_grid(wide, RIGHT)
    assert steps_of(document) == {"attack": TOP[2:] + TOP[:2], "row 2": BOTTOM}
    attack = document.animations[0]
    assert [(s.duration, s.event, s.flip_x) for s in attack.steps] == [
        (0.25, "hit", 0),
        (0.25, "", 0),
        *[(0.5, "", 1)] * 2,
    ]
    back = cut_by_grid(document, WIDE)
    assert steps_of(back) == steps_of(wide)
    assert back.animations[0].but(steps=steps) == wide.animations[0]


def test_a_row_with_one_step_retimed_or_removed_is_work():
    document = cut_by_grid(SHEET, RIGHT)
    first, second = document.animations
    document = document.but(animations=(first.retimed({1: Fraction(1)}), second.but(steps=second.steps[:3])))
    assert cut_by_grid(document, RIGHT.but(offset=Point(1, 1))).animations == document.animations


def test_a_point_alone_keeps_a_frame_and_stays_on_its_art():
    document = cut_by_grid(SHEET, RIGHT)
    marked = put_frames(document, [document.frames[1].but(points=(AttachmentPoint("hand", Point(6, 7), 30.0),))])
    assert cut_by_islands(marked).frames[1].points == (AttachmentPoint("hand", Point(2, 3), 30.0),)


def test_names_boxes_and_pivots_stay_on_their_art():
    document = cut_by_grid(SHEET, RIGHT)
    marked = document.frames[1].but(name="punch", pivot=Point(5, 14), boxes=(Box("hit", Rect(6, 6, 3, 3)),))
    frame = cut_by_islands(put_frames(document, [marked])).frames[1]
    assert frame == Frame(1, Rect(20, 4, 8, 10), Point(1, 10), "punch", (Box("hit", Rect(2, 2, 3, 3)),))


def test_a_pivot_common_to_all_cells_is_kept_in_proportion():
    document = cut_by_grid(SHEET, WIDE)
    document = put_frames(document, [frame.but(pivot=Point(16, 8)) for frame in document.frames.values()])
    assert {frame.pivot for frame in cut_by_grid(document, RIGHT).frames.values()} == {(8, 8)}


def test_a_blank_frame_that_is_shown_survives():
    document = put_frames(cut_by_grid(SHEET, RIGHT), [Frame.standing(9, Rect(0, 0, 3, 3))])
    document = document.but(animations=(Animation("blink", (Step(0, Fraction(1)), Step(9, Fraction(1)))),))
    assert steps_of(cut_by_islands(document))["blink"] == [(4, 4, 8, 10), (0, 0, 3, 3)]


@pytest.mark.parametrize("seed", range(30))
def test_any_series_of_cuts_leaves_a_sound_document(seed):
    rng = np.random.default_rng(seed)
    document = set_animation(cut_by_grid(SHEET, RIGHT), 1, name="mine")
    for _ in range(4):
        grid = Grid(Size(*rng.integers(3, 40, 2).tolist()), Point(*rng.integers(-3, 4, 2).tolist()))
        document = [cut_by_islands, cut_whole, lambda each, grid=grid: cut_by_grid(each, grid)][
            min(2, rng.integers(5))
        ](document)
        names = [each.name for each in document.animations]
        assert "mine" in names
        assert len(set(names)) == len(names)
        assert all(id == frame.id for id, frame in document.frames.items())
        assert all(step.frame in document.frames for each in document.animations for step in each.steps)
