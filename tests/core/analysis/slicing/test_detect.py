import subprocess
import sys

import numpy as np
import pytest

from core.analysis.slicing.annotations import AnnotatedSheet
from core.analysis.slicing.cut_choices import cut_choices
from core.analysis.slicing.cut_notes import stray_note
from core.analysis.slicing.detect import suggestions
from core.analysis.slicing.file_name_hints import hints_in
from core.base.geometry import Point, Size
from core.commands.slicing import cut_automatically, detect_and_cut
from core.model.grid import Grid
from tests.core.analysis.slicing import drawings, layouts, samples
from tests.core.analysis.slicing.accuracy import rank_of_right_cut
from tests.core.analysis.slicing.sketches import blocks, rects_of


def drawn(draw, w, h, count, seed=0):
    return draw(np.random.default_rng(seed), w, h, count)


def grid_of(case, name=""):
    return cut_automatically(case.document(), name).grid


def test_sheets_that_were_not_fitted_on_are_nearly_all_cut_right():
    ranks = [rank_of_right_cut(case) for case in samples.generated(seed=77, count=120)]
    assert ranks.count(0) >= 0.85 * len(ranks)
    assert ranks.count(None) <= 0.1 * len(ranks)


@pytest.mark.parametrize("draw", [drawings.walker, drawings.burst, drawings.flame, drawings.scene, drawings.spinner])
@pytest.mark.parametrize("counts", [[6], [1] * 6, [5, 3, 4]])
def test_a_plain_grid_is_found_exactly(draw, counts):
    assert grid_of(layouts.on_grid(drawn(draw, 24, 32, sum(counts)), counts)) == Grid(Size(24, 32))


def test_offset_and_spacing_are_found():
    case = layouts.on_grid(drawn(drawings.tiles, 16, 16, 30), [6] * 5, offset=3, spacing=1)
    assert grid_of(case) == Grid(Size(16, 16), Point(3, 3), Point(1, 1))


def test_extruded_edges_are_left_out_and_not_reported():
    case = layouts.on_grid(drawn(drawings.flame, 16, 16, 12), [4] * 3, 1, 2, extruded=1)
    document = cut_automatically(case.document(), "")
    assert document.grid == Grid(Size(16, 16), Point(1, 1), Point(2, 2))
    assert stray_note(document) == ""


@pytest.mark.parametrize("background", [None, (255, 255, 255)])
def test_drawn_lines_are_left_out_and_make_no_frames(background):
    case = layouts.on_grid(drawn(drawings.walker, 32, 32, 10), [4, 4, 2], 1, 1)
    case = layouts.keyed(case, background) if background else case
    case.pixels[::33] = case.pixels[:, ::33] = (90, 90, 90, 255)
    assert rects_of(cut_automatically(case.document(), "")) == case.rects


def test_enlarged_art_has_enlarged_cells():
    assert grid_of(layouts.scaled(layouts.on_grid(drawn(drawings.walker, 16, 16, 8), [4, 4]), 3)) == Grid(Size(48, 48))


def test_one_sprite_is_one_frame():
    assert grid_of(layouts.on_grid(drawn(drawings.walker, 48, 48, 1), [1])) == Grid(Size(48, 48))


@pytest.mark.parametrize("size", [(1, 1), (1, 40), (40, 1), (2, 2), (3, 7), (5, 5), (13, 12), (3000, 2)])
@pytest.mark.parametrize("density", [0, 0.05, 0.5, 1])
def test_any_picture_gets_a_cut_and_an_offer(size, density):
    ys, xs = np.nonzero(np.random.default_rng(0).random(size[::-1]) < density)
    document = blocks(size, *[(x, y, 1, 1) for x, y in zip(xs, ys, strict=True)])
    assert cut_automatically(document, "").animations
    assert cut_choices(document, "", 4).pixels.size


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Run_Strip8.PNG", [(16, 32)]),
        ("hero 32×32", [(32, 32)]),
        ("tiles-16px", [(16, 16)]),
        ("boom_4frames", [(32, 32)]),
        ("boom_2x1", [(64, 32)]),
        ("run_strip7", []),
        ("hero_64x64", []),
        ("hero_128x32", []),
        ("strip0", []),
    ],
)
def test_a_name_is_a_hint_only_where_it_fits(name, cells):
    assert [hint.cell for hint in hints_in(name, Size(128, 32))] == cells


def test_a_frame_count_in_the_name_settles_it():
    case = layouts.on_grid(drawn(drawings.walker, 16, 16, 8), [8])
    assert grid_of(case, "twins_strip4.png") == Grid(Size(32, 16))
    assert grid_of(case, "hero_8x8.png") == Grid(Size(16, 16))


def test_the_runners_up_differ_and_include_islands():
    document = layouts.on_grid(drawn(drawings.walker, 32, 32, 16), [4] * 4).document()
    offered = cut_choices(document, "", 4).suggestions
    assert offered[0].rects == next(suggestions(AnnotatedSheet.of(document), "")).rects
    assert len({tuple(each.rects) for each in offered}) == 4
    assert [each.grid for each in offered].count(None) == 1


def test_a_blank_margin_is_part_of_the_cell():
    frames = [np.pad(frame, [(18, 18), (18, 18), (0, 0)]) for frame in drawn(drawings.walker, 64, 64, 6)]
    assert grid_of(layouts.on_grid(frames, [6])) == Grid(Size(100, 100))


def test_a_spark_that_moves_from_side_to_side_is_one_column():
    places = [(x, 24 * row + 9, 5, 5) for row, x in enumerate([6, 22, 25, 20, 4, 7, 21, 24, 5, 6])]
    assert cut_automatically(blocks((32, 240), *places), "").grid == Grid(Size(32, 24))


def test_a_wrong_cut_is_called_unsure_far_more_often_than_a_right_one():
    flagged = {True: [], False: []}
    for case in samples.awkward(seed=79, count=100):
        document, runner_up = detect_and_cut(case.document(), "")
        flagged[case.plays_right(document)].append(runner_up is not None)
    assert np.mean(flagged[False]) > 2 * np.mean(flagged[True])


def test_cutting_loads_nothing_slow():
    program = (
        "import sys; from tests.core.analysis.slicing.sketches import blocks; from core.commands.slicing import *;"
        "cut_by_islands(cut_automatically(blocks((40, 20), (1, 1, 9, 9), (20, 4, 7, 12)), ''));"
        "sys.exit(bool({'scipy', 'numba'} & sys.modules.keys()))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
