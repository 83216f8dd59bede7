import numpy as np

from core.base.geometry import Point, Rect, Size
from core.commands.layout_cells import Cells, lay_out, present_places
from core.commands.layout_frames import start_animation
from core.model.animation import Frame
from core.model.grid import Grid
from tests.core.sheets import drawn, picture, text_of, varied


def framed(document, *rects, grid=None):
    return document.but(frames={id: Frame.standing(id, Rect(*rect)) for id, rect in enumerate(rects)}, grid=grid)


def test_frames_on_a_grid_keep_their_cells_gaps_and_all():
    document = framed(drawn("r.r ... .r."), (0, 0, 1, 1), (2, 0, 1, 1), (1, 2, 1, 1), grid=Grid(Size(1, 1)))
    assert present_places(document) == {0: (0, 0), 1: (2, 0), 2: (1, 2)}


def test_loose_frames_make_rows_by_height_and_go_left_to_right():
    rects = (9, 0, 4, 6), (0, 2, 4, 4), (5, 6, 4, 4), (0, 7, 4, 4), (0, 20, 4, 4)
    assert present_places(framed(drawn("r"), *rects)) == {0: (1, 0), 1: (0, 0), 2: (1, 1), 3: (0, 1), 4: (0, 2)}


def test_art_in_no_frame_goes_under_the_new_grid_one_gap_away():
    document = framed(drawn("r.g.bbbb"), (0, 0, 1, 1), (2, 0, 1, 1))
    after = lay_out(document, {0: Point(0, 0), 1: Point(0, 1)}, Cells(Size(1, 1), spacing=Point(1, 1)))
    assert text_of(after) == "r... .... g... .... bbbb"


def test_a_new_animation_starts_with_a_blank_frame_on_a_row_of_its_own():
    before = varied(1, False, "alpha")
    after = start_animation(before, 0)
    (step,) = after.animations[-1].steps
    frame = after.frames[step.frame]
    assert (after.animations[-1].name, frame.rect, frame.boxes) == ("Animation 3", (0, 20, 12, 10), ())
    assert not picture(after, frame.rect).any()
    assert np.array_equal(picture(after, before.sheet.rect), picture(before))
