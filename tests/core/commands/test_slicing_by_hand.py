import pytest

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.commands.slicing import cut_by_grid, cut_by_islands, cut_whole
from core.commands.slicing_by_hand import add_frame, fit_frames, merge_frames, renumber_frames, split_in_two
from core.commands.values import put_frames
from core.model.animation import Box
from core.model.grid import Grid
from core.tools.pointer import Pointer
from core.tools.slice import FrameHandle, dragged, grip_at, sprite_at
from tests.core.analysis.slicing.sketches import blocks, rects_of, steps_of

PAIR = blocks((40, 20), (2, 4, 10, 14), (24, 6, 12, 12))
CELLS = cut_by_grid(PAIR, Grid(Size(20, 20)))


def test_new_frames_build_an_animation_in_which_the_body_stands_still():
    document = blocks((60, 24), (4, 2, 8, 20), (34, 2, 8, 20), (42, 6, 12, 2))
    for point in (Point(6, 9), Point(36, 9)):
        document = add_frame(document, sprite_at(document, point), animation=0)
    assert steps_of(document) == {"animation": [(4, 2, 8, 20), (34, 2, 20, 20)]}
    assert [frame.pivot for frame in document.frames.values()] == [(4, 20), (4, 20)]


def test_a_click_finds_a_sprite_of_any_size_or_nothing():
    document = blocks((900, 700), (10, 10, 800, 600), (850, 10, 30, 30))
    assert sprite_at(document, Point(400, 300), 0) == (10, 10, 800, 600)
    assert sprite_at(document, Point(860, 20), 0) == (850, 10, 30, 30)
    assert sprite_at(document, Point(860, 650)) is None
    assert sprite_at(document, Point(-5, 20)) is None


@pytest.mark.parametrize(
    ("document", "halves"),
    [
        (blocks((40, 20), (1, 1, 9, 18), (12, 1, 27, 18)), [(0, 0, 12, 20), (12, 0, 28, 20)]),
        (blocks((30, 20), (1, 1, 28, 8), (1, 11, 28, 8)), [(0, 0, 30, 10), (0, 10, 30, 10)]),
        (blocks((10, 40)), [(0, 0, 10, 20), (0, 20, 10, 20)]),
    ],
)
def test_a_frame_splits_where_its_art_parts(document, halves):
    assert steps_of(split_in_two(cut_whole(document), [0])) == {"row 1": halves}


def test_one_pixel_cannot_be_split():
    with pytest.raises(UserError):
        split_in_two(cut_whole(blocks((1, 1))), [0])


def test_merging_keeps_the_body_and_every_box_in_place():
    document = cut_by_islands(PAIR)
    document = put_frames(document, [document.frames[0].but(boxes=(Box("hit", Rect(1, 1, 2, 2)),))])
    body, merged = document.frames[1], merge_frames(document, [0, 1])
    assert steps_of(merged) == {"row 1": [(2, 4, 34, 14)]}
    assert merged.frames[1].pivot == (body.pivot.x + 22, body.pivot.y + 2)
    assert merged.frames[1].boxes == (Box("hit", Rect(1, 1, 2, 2)),)


def test_fitting_moves_nothing():
    fitted = fit_frames(CELLS, [0, 1])
    assert [(frame.rect, frame.pivot) for frame in fitted.frames.values()] == [
        ((2, 4, 10, 14), (8, 16)),
        ((24, 6, 12, 12), (6, 14)),
    ]
    assert fitted.grid is None


def test_renumbering_leaves_the_animations_alone():
    document = add_frame(add_frame(PAIR, Rect(20, 0, 20, 20), 0), Rect(0, 0, 20, 20), 0)
    assert rects_of(renumber_frames(document)) == rects_of(CELLS)
    assert steps_of(renumber_frames(document)) == steps_of(document)


def test_only_a_selected_frame_has_handles():
    first, second = CELLS.frames.values()
    assert grip_at(CELLS, [0], Pointer(20.5, 19.5, reach=1)) == FrameHandle(first, 1, 1)
    assert grip_at(CELLS, [], Pointer(20.5, 19.5, reach=1)) == FrameHandle(second)
    assert grip_at(CELLS, [0], Pointer(10, 10, reach=40)) == FrameHandle(first)


def test_dragging_stops_at_the_sheet_and_at_one_pixel():
    frame, sheet = CELLS.frames[0], PAIR.sheet.rect
    assert dragged([frame], FrameHandle(frame), Point(99, -5), sheet)[0].rect == (20, 0, 20, 20)
    (narrow,) = dragged([frame], FrameHandle(frame, -1, 1), Point(99, 99), sheet)
    assert (narrow.rect, narrow.pivot) == ((19, 0, 1, 20), (-9, 20))


def test_a_split_goes_through_a_gap_far_from_the_middle_sooner_than_leave_one_half_blank():
    document = cut_whole(blocks((800, 6), (0, 0, 8, 6), (10, 0, 8, 6)))
    assert rects_of(split_in_two(document, [0])) == [(0, 0, 10, 6), (10, 0, 790, 6)]
