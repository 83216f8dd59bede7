"""Edits across frames that follow a bobbing head, by mouse and keyboard."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from core.base.geometry import Point
from core.commands.cels import link_cels
from core.commands.palette_modes import to_indexed
from core.commands.pixels import MASK
from tests.core.sheets import picture, stored
from tests.core.walkers import walk
from tests.journeys.artist import pixels_of
from tests.journeys.painter import choose_colour
from widgets.session.tab import Tab

RED = (220, 40, 40, 255)
BOBS = [(0, 0), (1, -2), (-2, 1), (0, 2)]
BRIM = [Point(x, 6) for x in range(12, 22)]


def begin(artist, change=lambda document: document, **options):
    document, true = walk(1, BOBS, **options)
    artist.window.documents.add(Tab(change(document), "walk"))
    artist.settle()
    choose_colour(artist, RED)
    artist.viewer.setFocus()
    artist.keys("B", "A")
    return true


def red(artist):
    return {Point(x, y) for y, x in np.argwhere((picture(artist.document) == RED).all(2)).tolist()}


def placed(pixels, placements):
    return {placement.pixel(pixel) for pixel in pixels for placement in placements}


def grip(artist, frame):
    return artist.viewer.viewport.point(32 * (frame + 1), 0) + QPointF(-9, 9)


@pytest.mark.parametrize("change", [lambda document: document, to_indexed])
def test_a_hat_follows_the_head_in_one_undo_step(artist, change):
    true = begin(artist, change, flipped=[2])
    artist.keys("Shift+N")
    artist.stroke(BRIM[0], BRIM[-1])
    assert red(artist) == placed(BRIM, true)
    artist.stroke((14, 5), (14, 3))
    assert red(artist) == placed([*BRIM, Point(14, 5), Point(14, 4), Point(14, 3)], true)
    artist.keys("Ctrl+Z", "Ctrl+Z")
    assert not red(artist)


def test_the_brush_shows_where_it_would_land(artist):
    true = begin(artist)
    artist.move(artist.viewer, artist.on_sheet(15, 5))
    at = artist.on_sheet(*true[1].pixel(Point(15, 5))).toPoint()
    artist.wait(lambda: np.subtract(*pixels_of(artist.viewer)[at.y(), at.x(), :2].astype(int)) > 60)
    assert not red(artist)


def test_a_fixed_distance_is_still_to_be_had(artist):
    begin(artist)
    artist.menu("across.fixed")
    artist.stroke(BRIM[0], BRIM[-1])
    assert red(artist) == {Point(x + 32 * frame, y) for x, y in BRIM for frame in range(4)}


def test_one_frame_is_nudged_and_the_next_stroke_lands_with_it(artist):
    true = begin(artist)
    artist.stroke(BRIM[0], BRIM[-1])
    scale = artist.viewer.viewport.scale
    artist.drag(artist.viewer, grip(artist, 1), grip(artist, 1) + QPointF(2 * scale, 0))
    artist.keys("Up", "Esc")
    true[1] = true[1].moved(2, -1)
    assert red(artist) == placed(BRIM, true)
    artist.stroke((15, 5))
    assert red(artist) == placed([*BRIM, Point(15, 5)], true)
    artist.keys("Ctrl+Z", "Ctrl+Z")
    assert not red(artist) and not artist.editor.tab.modified


def test_a_frame_with_no_match_waits_to_be_placed(artist):
    true = begin(artist, blank=[2])
    artist.stroke(BRIM[0], BRIM[-1])
    found = placed(BRIM, [true[0], true[1], true[3]])
    assert red(artist) == found and "1 frame with no clear match" in artist.notices
    artist.keys("Shift+A", "Down")
    assert red(artist) == found | {Point(x + 64, y + 1) for x, y in BRIM}
    artist.keys("Del")
    assert red(artist) == found
    artist.stroke((15, 5))
    artist.drag(artist.viewer, grip(artist, 2))
    assert Point(79, 6) in red(artist)


def test_a_linked_cel_is_painted_once(artist):
    true = begin(artist)
    artist.keys("Shift+N")
    artist.editor.apply("Link", lambda document: link_cels(document, [1], [1, 3]))
    artist.stroke(BRIM[0], BRIM[-1])
    assert red(artist) == placed(BRIM, [*true[:3], true[1].moved(64, 0)])


def test_a_selection_is_placed_before_it_is_filled(artist):
    true = begin(artist, flipped=[2])
    artist.keys("M")
    artist.stroke((13, 8), (14, 9))
    artist.wait(lambda: artist.window.paint_context.tracker.landing)
    artist.keys("Shift+A", "Right", "Return", "F")
    true[1] = true[1].moved(1, 0)
    assert red(artist) == placed([Point(x, y) for x in (13, 14) for y in (8, 9)], true)


def test_mirrored_strokes_follow_too(artist):
    true = begin(artist)
    artist.menu("paint.mirror_x")
    artist.stroke((13, 6))
    assert red(artist) == placed([Point(13, 6), Point(18, 6)], true)


def test_the_mask_is_painted_where_the_art_has_gone(artist):
    true = begin(artist)
    artist.menu("mask.paint")
    artist.settle()
    before = stored(artist.document, MASK).copy()
    artist.keys("E")
    artist.stroke((15, 9))
    changed = np.argwhere(stored(artist.document, MASK) != before).tolist()
    assert {Point(x, y) for y, x in changed} == placed([Point(15, 9)], true)


def test_a_pasted_hat_follows_and_is_corrected_after_it_has_been_moved(artist):
    true = begin(artist, flipped=[2])
    artist.keys("A", "Shift+N")
    artist.stroke(BRIM[0], BRIM[-1])
    artist.keys("M")
    artist.stroke((12, 5), (21, 6))
    artist.keys("Ctrl+X", "A", "Ctrl+V", "Right")
    moved = [Point(x + 1, y) for x, y in BRIM]
    assert red(artist) == placed(moved, true)
    artist.keys("Shift+A", "Up", "Up")
    true[1] = true[1].moved(0, -2)
    assert red(artist) == placed(moved, true)


def test_all_the_strokes_of_a_hat_are_corrected_as_one(artist):
    true = begin(artist, blank=[2])
    crown = [Point(x, 5) for x in range(13, 18)]
    artist.stroke(BRIM[0], BRIM[-1])
    artist.stroke(crown[0], crown[-1])
    artist.keys("Shift+A", "Left", "H")
    turned = {Point(64 + 32 - x, y) for x, y in BRIM + crown}
    assert red(artist) == placed(BRIM + crown, [true[0], true[1], true[3]]) | turned
    artist.keys("Ctrl+Z", "Ctrl+Z")
    assert not artist.editor.tab.modified


def test_slow_tracking_and_nudging_leave_the_ui_thread_and_end_the_same(artist, monkeypatch):
    for module in ("widgets.session.editor", "widgets.painting.part_tracker"):
        monkeypatch.setattr(f"{module}.QUICK_PIXELS", 0)
    true = begin(artist, flipped=[2])
    artist.stroke(BRIM[0], BRIM[-1])
    artist.settle()
    artist.keys("Shift+A", "Up", "Up", "Left")
    artist.settle()
    true[1] = true[1].moved(-1, -2)
    assert red(artist) == placed(BRIM, true) and artist.editor.tab.history.position == 1


def test_a_fill_follows(artist):
    true = begin(artist)
    artist.keys("G")
    artist.stroke((13, 9))
    filled = red(artist)
    hair = [pixel for pixel in filled if pixel.x < 32]
    assert len(hair) > 20 and filled == placed(hair, true)
