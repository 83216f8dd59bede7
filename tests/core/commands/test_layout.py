import numpy as np
import pytest

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.commands import layout, layout_cells, layout_frames
from core.commands.layout_cells import Cells
from core.commands.values import delete_frames
from tests.core.sheets import CELL, KINDS, RED, blank, drawn, picture, poses, text_of, varied


def laid_out(places, size=CELL, anchor=(1, 2), spacing=0):
    return lambda d: layout_cells.lay_out(d, places(d), Cells(size, anchor, Point(spacing, spacing)))


KEEPING = {
    "larger cells": laid_out(layout_cells.present_places, Size(17, 13), (2, 0)),
    "on pivots": laid_out(layout_cells.present_places, Size(20, 20), None),
    "by animation": laid_out(layout_cells.places_by_animation, spacing=2),
    "in columns": laid_out(lambda document: layout_cells.places_in_columns(document, 4)),
    "margins": lambda document: layout.resize_sheet(document, document.sheet.rect.grown(3)),
    "up and down": lambda document: layout.scale_down(layout.scale_up(document, 3), 3),
    "blank frame": lambda document: layout_frames.insert_frame(document, 0, 0, 1, copy=False),
    "copy before": lambda document: layout_frames.insert_frame(document, 4, 1, 1, copy=True, before=True),
    "new row": lambda document: layout_frames.start_animation(document, 2),
    "unique": lambda document: layout_frames.make_unique(document, 0, 3),
}


@pytest.mark.parametrize("name", KEEPING)
@pytest.mark.parametrize(("indexed", "rule"), KINDS)
def test_art_pivots_and_boxes_follow_their_frames(name, indexed, rule):
    document = varied(6, indexed, rule)
    after = KEEPING[name](document)
    assert poses(document).items() <= poses(after).items()
    rects = [frame.rect for frame in after.frames.values()]
    assert all(rect.intersection(after.sheet.rect) == rect for rect in rects)
    assert not any(a.overlaps(b) for number, a in enumerate(rects) for b in rects[:number])


@pytest.mark.parametrize("indexed", [False, True])
def test_a_new_sheet_is_clear_with_an_animation_a_row(indexed):
    document = layout.new_sheet(Size(5, 7), 3, 2, [RED.colour], indexed)
    assert document.sheet.size == (15, 14)
    assert not picture(document).any()
    assert [[step.frame for step in each.steps] for each in document.animations] == [[0, 1, 2], [3, 4, 5]]
    assert RED.colour in (document.sheet.palette if indexed else document.swatches)


def test_sheets_past_the_limits_are_refused():
    with pytest.raises(UserError, match="limit"):
        layout.new_sheet(Size(512, 512), 200, 1)
    with pytest.raises(UserError, match="limit"):
        layout.scale_up(blank(4000, 10), 32)


def test_an_inserted_frame_moves_its_row_along_and_grows_the_sheet():
    document = blank(1, 1, columns=3).but(sheet=drawn("rgb").sheet)
    after = layout_frames.insert_frame(document, 0, 0, 1, copy=True)
    assert text_of(after) == "rrgb"
    assert [after.frames[step.frame].rect.x for step in after.animations[0].steps] == [0, 1, 2, 3]
    assert text_of(layout_frames.insert_frame(document, 1, 0, 1, copy=False, before=True)) == "r.gb"


def test_a_new_frame_never_covers_art_that_is_in_no_frame():
    document = delete_frames(blank(1, 1, columns=2).but(sheet=drawn("rg").sheet), [1])
    assert text_of(layout_frames.insert_frame(document, 0, 0, 1, copy=True)) == "rg r."


def test_making_a_step_unique_gives_it_a_copy():
    after = layout_frames.make_unique(varied(0, False, "key"), 0, 3)
    assert [step.frame for step in after.animations[0].steps] == [0, 1, 2, 6]
    assert poses(after)[6] == poses(after)[1]
    with pytest.raises(UserError, match="unique already"):
        layout_frames.make_unique(after, 0, 3)


@pytest.mark.parametrize(("anchor", "expected"), [((0, 0), "r.. ..."), ((1, 2), "... .r."), ((2, 2), "... ..r")])
def test_the_anchor_places_the_art_in_its_new_cell(anchor, expected):
    document = blank(1, 1).but(sheet=drawn("r").sheet)
    assert text_of(laid_out(layout_cells.present_places, Size(3, 2), anchor)(document)) == expected


def test_cropping_is_foretold_and_loose_art_is_kept():
    document = delete_frames(blank(2, 1, columns=3).but(sheet=drawn("r.rgbb").sheet), [2])
    assert layout_cells.cropped_frames(document, Cells(Size(1, 1), (0, 0))) == 1
    assert text_of(laid_out(layout_cells.present_places, Size(1, 1), (0, 0))(document)) == "rr bb"


def test_scaling_up_makes_blocks_and_scales_the_numbers():
    document = varied(0, True, "mask")
    scaled = layout.scale_up(document, 2)
    assert (picture(scaled) == np.kron(picture(document), np.ones((2, 2, 1), np.uint8))).all()
    frame = scaled.frames[4]
    assert (frame.rect, frame.boxes[0].rect) == (Rect(24, 20, 24, 20), Rect(6, 4, 8, 10))
    assert frame.pivot == tuple(2 * number for number in document.frames[4].pivot)
