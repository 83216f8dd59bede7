"""Building, retiming, aligning and boxing a walk cycle, by mouse and keyboard."""

from fractions import Fraction as F

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QLabel, QListWidget

from core.base.progress import Progress
from core.importers import loom
from core.timing.step_timing import Direction
from tests.journeys.artist import ALT, CTRL, SHIFT, pixels_of
from tests.journeys.timeline_hands import BODIES, CELL, JITTER, open_walk
from widgets.common.theme import theme
from widgets.frames.drawing import box_colour

TICK = F(1000, 60)


@pytest.fixture
def hands(artist, tmp_path):
    return open_walk(artist, tmp_path)


def where(widget, colour):
    """The left, top, right and bottom of what a widget shows in a colour; None if there is none."""
    rgb = QColor(colour).getRgb()[:3] if isinstance(colour, str) else colour
    ys, xs = np.nonzero((pixels_of(widget) == rgb).all(2))
    return (xs.min(), ys.min(), xs.max(), ys.max()) if len(xs) else None


def test_a_walk_cycle_is_built_retimed_aligned_boxed_and_saved(artist, hands, tmp_path):
    artist.stroke((8, 4), (CELL * 3 + 8, 20))
    artist.click("New Animation")
    hands.type("walk right")
    artist.stroke((CELL * 5 + 8, 4))
    artist.drag(hands.list.viewport(), hands.on_row(1))
    hands.drop_selected_frames(hands.track, hands.on_edge(1))
    artist.drag(hands.track, hands.on_step(1), hands.on_step(3), hands.on_edge(5))
    assert (hands.names[1], hands.frames) == ("walk right", [0, 1, 2, 3, 5])

    artist.keys("Escape", "T")
    hands.type("12fps")
    artist.drag(hands.track, hands.on_edge(1), hands.on_edge(1, 20), hands.on_edge(1, 55))
    hands.double_click(hands.track, hands.on_step(2))
    hands.type("0,2 s")
    artist.keys("Right", "Down")
    artist.type_into("Event", "footstep")
    assert hands.ms == [8 * TICK, 5 * TICK, 200, 4 * TICK, 5 * TICK]
    assert hands.playback.playing and set(hands.watch(8)) <= {0, 1, 2, 3, 5}

    artist.panel("Frame")
    artist.click("Align by Feet")
    artist.settle()
    places = set()
    for _ in hands.frames:
        artist.keys("Shift+F4" if hands.playback.view.trail else "Escape", ".")
        places.add(where(artist.window.preview.canvas, BODIES[hands.showing()[0].frame.id]))
    assert len(places) == 1 and None not in places

    artist.keys("H")
    artist.stroke((11, 8), (15, 20), (20, 27))
    artist.click("Copy across")
    artist.choose("Box to draw", "hit")
    artist.stroke((CELL * 2 + 16, 12), (CELL * 2 + 25, 15))
    artist.stroke((CELL * 2 + 25.5, 13.5), (CELL * 2 + 28.5, 13.5))
    artist.click("Mirror Animation")
    with artist.answering(project := tmp_path / "walker.loom"):
        artist.keys("Ctrl+S")

    saved = loom.read(project, Progress()).document
    right, left = saved.animations[1:]
    assert [step.event for step in right.steps] == ["", "", "", "footstep", ""]
    for id in hands.frames:
        assert saved.frames[id].box("hurt").rect == (11 + JITTER[id][0], 8 + JITTER[id][1], 10, 20)
    hit = saved.frames[2].box("hit").rect
    assert hit == (16, 12, 13, 4)
    assert (left.name, left.steps[2].place(saved.frames[2], hit)) == ("walk left", (-13, -20, 13, 4))

    opened = artist.editor.tab.history.states[0].document
    artist.keys(*["Ctrl+Z"] * artist.editor.tab.history.position)
    assert artist.document is opened


@pytest.mark.parametrize(("text", "cause"), [("0", "more than zero"), ("-3t", "more than zero"), ("soon", "100ms")])
def test_a_bad_duration_is_refused_in_place(artist, hands, text, cause):
    before = artist.document
    hands.double_click(hands.track, hands.on_step(1))
    hands.type(text)
    field = artist.find("Duration of the step")
    assert field.hasFocus() and field.text() == text
    assert any(cause in label.text() and label.isVisible() for label in artist.window.findChildren(QLabel))
    assert artist.document is before
    hands.type("3t")
    assert hands.ms[:3] == [100, 50, 100] and not field.isVisible() and hands.track.hasFocus()


def test_undoing_a_deletion_restores_the_durations(artist, hands):
    for step, text in ((1, "200"), (2, "60"), (3, "180")):
        hands.click_step(step)
        artist.type_into("Duration", text)
    hands.click_step(1, SHIFT)
    artist.keys("Del")
    assert hands.frames == [0, 4, 5]
    artist.keys("Ctrl+Z")
    assert hands.ms == [100, 200, 60, 180, 100, 100]


def test_a_box_stays_with_its_frame_when_another_is_inserted_before_it(artist, hands):
    hands.click_step(1)
    artist.menu("frame.add_box")
    artist.stroke((CELL * 4 + 8, 4))
    hands.drop_selected_frames(hands.track, hands.on_edge(0))
    assert [bool(artist.document.frames[id].boxes) for id in hands.frames] == [0, 0, 1, 0, 0, 0, 0]


def test_deleting_what_is_playing_is_harmless(artist, hands):
    artist.keys("F3", "F4", "Shift+F4", "F7", "Ctrl+L")
    artist.panel("Frame")
    artist.stroke((CELL * (removed := hands.playback.frame.id) + 8, 4))
    artist.keys("Del")
    assert removed not in hands.watch(7)
    artist.click("Delete Animation")
    assert hands.showing()[0].frame is None
    artist.keys(",", ".", ">", "Return", "Return", "T", "F8", "PgDown")
    hands.click_step(0)
    artist.keys("Ctrl+A", "Del", "Up", "Ctrl+Z", "Ctrl+Z")
    assert len(set(hands.watch(7))) > 1 and artist.notices == ""


def test_steps_are_cut_pasted_duplicated_reversed_and_moved(artist, hands):
    hands.click_step(0)
    hands.click_step(2, CTRL)
    artist.keys("Ctrl+X", "End", "Ctrl+V")
    assert hands.frames == [1, 3, 4, 5, 0, 2]
    artist.keys("Ctrl+J", "Ctrl+Left")
    assert hands.frames == [1, 3, 4, 5, 0, 0, 2, 2]
    artist.keys("Home", "Shift+Right", "Shift+Right")
    artist.menu("steps.reverse")
    assert hands.frames[:4] == [4, 3, 1, 5]
    artist.drag(hands.track, hands.on_edge(0, -1) - QPointF(6, 0), hands.on_step(1))
    assert artist.editor.selection.steps == (0, 1)


def test_a_drag_is_one_undo_step_and_escape_takes_it_back(artist, hands):
    before, edge = artist.document, hands.on_edge(2)
    artist.press(hands.track, edge)
    artist.move(hands.track, edge + QPointF(60, 0))
    assert hands.ms[1] > 100
    artist.keys("Escape")
    artist.release(hands.track, edge + QPointF(60, 0))
    assert artist.document is before and artist.editor.tab.history.undo_label is None
    artist.drag(hands.track, edge, hands.on_edge(2, 20), hands.on_edge(2, 50), modifiers=CTRL)
    assert hands.ms[:3] == [100, 150, 50]
    artist.drag(hands.track, hands.on_edge(1), hands.on_edge(1, 7), modifiers=SHIFT)
    assert hands.ms[0] == 107
    artist.keys("Ctrl+Z", "Ctrl+Z")
    assert artist.document is before


def test_steps_are_offset_and_flipped_with_their_boxes(artist, hands):
    artist.keys("Return", "F4")
    hands.click_step(1)
    artist.menu("frame.add_box")
    artist.type_into("Offset X", "2")
    artist.click("Flip Steps Horizontally")
    cell, canvas = hands.showing()[0], artist.window.preview.canvas
    assert cell.step.place(cell.frame, cell.frame.boxes[0].rect) == (-6, -25, 10, 20)
    corner = canvas.transform(canvas.picture).map(QPointF(cell.origin.x + 4, cell.origin.y - 5)).toPoint()
    assert where(canvas, box_colour("hurt").name())[2:] == corner.toTuple()


def test_stretching_and_easing(artist, hands):
    hands.click_step(0)
    hands.click_step(3, SHIFT)
    artist.type_into("Total length", "48t")
    artist.menu("steps.ease_in")
    assert [ms / TICK for ms in hands.ms] == [18, 14, 10, 6, 6, 6]


def test_the_game_lane_marks_what_a_slow_timer_would_skip_until_it_is_snapped(artist, hands):
    hands.click_step(1)
    artist.type_into("Duration", "30ms")
    artist.choose("Tick rate", "20 Hz")
    left, _, right, _ = where(hands.track, theme().problem)
    assert hands.track.edge_x(1) - 1 <= left < right <= hands.track.edge_x(2)
    assert "1 skipped" in artist.find("Snap to ticks").text()
    artist.click("Snap to ticks")
    assert hands.ms[:3] == [100, 50, 100] and where(hands.track, theme().problem) is None
    artist.choose("Tick rate", "Custom…")
    artist.activate()
    artist.type_into("Custom tick rate", "70")
    artist.click("ticks")
    assert (artist.document.stage.tick_rate, artist.find("Duration").text()) == (70, "3.50 t")


def test_playing_scrubbing_and_stepping(artist, hands):
    artist.keys("Return")
    assert not hands.playback.playing
    artist.drag(hands.track, hands.on_ruler(50), hands.on_ruler(350))
    assert hands.showing()[0].frame.id == 3 and where(artist.window.preview.canvas, BODIES[3])
    artist.keys(".", ".", ".", ",")
    assert (hands.playback.time, artist.editor.selection.frames) == (F(1, 2), (5,))
    assert artist.find("Time").text() == "500 ms"
    artist.keys("<")
    assert (hands.playback.time * 60, hands.playback.step) == (29, 4)
    hands.click_step(2, SHIFT)
    artist.choose("Playback speed", "2×")
    artist.keys("Ctrl+L", "Return")
    assert set(hands.watch(9)) <= {2, 3, 4} and hands.playback.transport.speed == 2


def test_an_animation_that_ends_rests_on_its_last_step_and_enter_plays_it_again(artist, hands):
    artist.choose("Direction", "Reverse")
    artist.type_into("Repeat", "1")
    artist.wait(lambda: not hands.playback.playing)
    assert (artist.editor.animation.direction, hands.showing()[0].frame.id) == (Direction.REVERSE, 0)
    hands.track.setFocus()
    artist.keys("Return")
    assert hands.playback.playing and not hands.playback.finished


def test_compare_keeps_the_old_timing_and_all_animations_picks_one(artist, hands):
    artist.keys("Return", "F7")
    artist.type_into("Duration", "200ms")
    artist.drag(hands.track, hands.on_ruler(450))
    assert [cell.frame.id for cell in hands.showing()] == [4, 2]
    artist.click("Duplicate Animation")
    artist.keys("F8")
    canvas, first = artist.window.preview.canvas, hands.showing()[0].area
    hands.double_click(canvas, canvas.transform(canvas.picture).map(QPointF(first.x + first.w / 2, first.h / 2)))
    assert artist.editor.selection.animation == 0 and not hands.playback.view.all_animations


def test_a_stroke_shows_in_the_steps_thumbnail(artist, hands):
    artist.keys("Return", "E")
    artist.wait(lambda: where(hands.track, BODIES[2]))
    before = (pixels_of(hands.track) == BODIES[2]).all(2).sum()
    artist.stroke((CELL * 2 + 15, 10), (CELL * 2 + 15, 25))
    artist.wait(lambda: 0 < (pixels_of(hands.track) == BODIES[2]).all(2).sum() < 0.95 * before)


def test_onion_skin_shows_on_the_sheet(artist, hands):
    def seen(x):
        at = artist.on_sheet(x, 18).toPoint()
        return pixels_of(artist.viewer)[at.y(), at.x()].astype(int)

    plain = seen(CELL * 2 + 22), seen(CELL * 2 + 9)
    artist.keys("F3")
    before, after = seen(CELL * 2 + 22) - plain[0], seen(CELL * 2 + 9) - plain[1]
    assert before[0] > before[2] and after[2] > after[0]


def test_pivots_are_dragged_nudged_and_preset(artist, hands):
    def pivots():
        return [frame.pivot for frame in artist.document.frames.values()][:2]

    artist.keys("P")
    artist.stroke((5, 5))
    assert pivots() == [(16, 32), (16, 32)]
    artist.stroke((15.5, 31.5), (13.5, 27.5))
    artist.keys("Right", "Shift+Up")
    assert pivots() == [(15, 20), (16, 32)]
    canvas = artist.window.preview.canvas
    artist.keys(".", ",")
    hands.click_step(1)
    hands.showing()
    artist.drag(canvas, QPointF(50, 50), QPointF(50 - 3 * canvas.picture.zoom, 50))
    assert pivots() == [(15, 20), (19, 32)]
    artist.panel("Frame")
    hands.click_step(0, SHIFT)
    artist.click("Presets go by the ink")
    artist.click("Pivot at bottom")
    artist.type_into("Pivot Y", "30")
    assert pivots() == [(16, 30), (19, 30)]


def test_the_frame_panel_names_a_frame_and_its_boxes(artist, hands):
    artist.panel("Frame")
    hands.click_step(1)
    artist.type_into("Frame name", "<b>contact</b>")
    artist.type_into("Frame width", "30")
    artist.click("Add Box")
    artist.click("Add Box")
    artist.type_into("Box height", "4")
    artist.click("Rename box")
    hands.type("hurt")
    assert "already" in QApplication.focusWidget().error
    hands.type("head")
    frame = artist.document.frames[1]
    assert (frame.name, frame.rect.w) == ("<b>contact</b>", 30)
    assert [(box.name, box.rect) for box in frame.boxes] == [("hurt", (14, 7, 10, 20)), ("head", (14, 7, 10, 4))]
    artist.keys("Del")
    assert [box.name for box in artist.document.frames[1].boxes] == ["hurt"]


def test_animations_are_renamed_reordered_and_found(artist, hands):
    artist.click("Duplicate Animation")
    first = hands.names[0]
    hands.double_click(hands.list.viewport(), hands.on_row(1))
    hands.type(first)
    assert "already" in QApplication.focusWidget().error
    hands.type("run")
    artist.drag(hands.list.viewport(), hands.on_row(1), hands.on_row(0) - QPointF(0, 10))
    assert (hands.names, artist.editor.animation.name) == (["run", first], "run")
    artist.keys("Ctrl+Down", *["Ctrl+J"] * 12)
    artist.type_into("Find an animation", first.upper())
    assert (hands.list.model().rowCount(), artist.editor.selection.animation) == (1, 0)


def test_frames_dropped_on_the_list_make_an_animation_and_the_track_shows_all_of_a_longer_one(artist, hands):
    artist.stroke((CELL * 3 + 8, 4))
    artist.stroke((CELL + 8, 4), modifiers=CTRL)
    hands.drop_selected_frames(hands.list.viewport(), hands.on_row(0))
    assert (artist.editor.selection.animation, hands.frames) == (1, [3, 1])
    hands.click_step(0)
    artist.keys("Ctrl+A", *["Ctrl+J"] * 4)
    assert len(hands.frames) == 10 and hands.track.edge_x(10) < hands.track.width()


def test_a_name_being_typed_never_lands_on_another_animation(artist, hands):
    artist.click("Duplicate Animation")
    names = hands.names
    hands.double_click(hands.list.viewport(), hands.on_row(1))
    artist.type_into("Animation name", "jump", then="Up")
    assert artist.editor.selection.animation == 1
    artist.keys("PgUp", "Return")
    assert hands.names == names


def test_the_ruler_zooms_about_the_pointer_and_the_track_scrolls(artist, hands):
    at, width = hands.on_ruler(300), hands.track.card_of(2).width()
    hands.turn_wheel(at, 4)
    assert hands.track.card_of(2).width() > 2 * width and abs(hands.track.edge_x(3) - at.x()) < 1
    hands.turn_wheel(hands.on_step(2), 1)
    assert abs(hands.track.edge_x(3) - at.x() - 120) < 1
    artist.click("Fit Timeline")
    assert 0 < hands.track.edge_x(0) < hands.track.edge_x(6) < hands.track.width()


def test_steps_dragged_with_ctrl_or_alt_are_copied(artist, tmp_path):
    hands = open_walk(artist, tmp_path)
    hands.click_step(0)
    hands.click_step(1, CTRL)
    artist.drag(hands.track, hands.on_step(1), hands.on_step(2), hands.on_edge(4), modifiers=CTRL)
    assert (hands.frames, artist.editor.selection.steps) == ([0, 1, 2, 3, 0, 1, 4, 5], (4, 5))
    hands.click_step(5, CTRL)
    assert artist.editor.selection.steps == (4,)
    artist.drag(hands.track, hands.on_step(2), hands.on_step(1), hands.on_edge(0), modifiers=ALT)
    assert hands.frames == [2, 0, 1, 2, 3, 0, 1, 4, 5]


def test_f2_renames_the_animation_unless_a_box_has_the_focus(artist, tmp_path):
    hands = open_walk(artist, tmp_path)
    artist.stroke((16, 16))
    artist.keys("F2")
    hands.type("stroll")
    panel = artist.panel("Frame")
    artist.click("Add Box", panel)
    artist.settle()
    panel.findChild(QListWidget).setFocus()
    artist.keys("F2")
    hands.type("body")
    assert (hands.names, [box.name for box in artist.document.frames[0].boxes]) == (["stroll"], ["body"])


def test_equal_steps_are_worded_alike_at_every_zoom(artist, hands):
    artist.keys("Return")
    hands.playback.seek(F(0), playing=False)
    track = hands.track
    for _ in range(60):
        track.zoom(0.985, 0)
        queue = pixels_of(track)[track.cards.bottom() + 2 : -3]
        inks = []
        for card in map(track.card_of, range(1, len(JITTER))):
            cell = queue[:, card.left() + 1 : card.right() - 1]
            inks.append(np.ptp(np.flatnonzero((cell != cell[0, 0]).any((0, 2)))))
        assert max(inks) - min(inks) <= 2


def test_an_animation_made_from_steps_keeps_their_timing(artist, hands):
    hands.click_step(3)
    artist.type_into("Duration", "250")
    hands.click_step(2, SHIFT)
    artist.click("New Animation")
    hands.type("hop")
    assert (hands.names[1], hands.frames, hands.ms) == ("hop", [2, 3], [100, 250])

    hands.click_step(0)
    artist.stroke((CELL * 5 + 8, 4))
    artist.click("New Animation")
    hands.type("rest")
    assert hands.frames == [5]
