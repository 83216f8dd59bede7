"""Scaling, rotating and skewing by handles and numbers, and the ways to select, in the real window."""

from random import Random

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox

from core.base.geometry import Rect
from tests.core.sheets import inked, picture
from tests.journeys.artist import ALT, NO_KEYS, SHIFT
from tests.journeys.painter import new_sheet

ARM = {(x, 8) for x in range(8, 14)} | {(13, 9)}


@pytest.fixture
def painter(artist):
    """Two frames of 24x24, and in the first an arm in a selection of 6x2."""
    new_sheet(artist, cell=24, columns=2)
    artist.keys("B")
    artist.stroke((8, 8), (13, 8))
    artist.stroke((13, 9))
    artist.keys("M")
    artist.stroke((8, 8), (13, 9))
    return artist


def at(artist, x, y, dx=0, dy=0):
    """A corner between pixels, and then so far on screen."""
    return artist.viewer.viewport.point(x, y) + QPointF(dx, dy)


def drag(artist, *points, modifiers=NO_KEYS):
    artist.drag(artist.viewer, *(at(artist, *point) for point in points), modifiers=modifiers)
    artist.settle()


def selected(artist):
    region = artist.window.paint_context.pixels.region
    return {(x + region.rect.x, y + region.rect.y) for y, x in np.argwhere(region.bits).tolist()}


def test_a_limb_turns_about_a_moved_pivot_and_enter_makes_one_undo_step(painter):
    before, history, playing = painter.document, painter.editor.tab.history, painter.window.playback.playing
    steps = history.position
    painter.keys("Ctrl+T")
    drag(painter, (11, 9), (8.5, 8.5))
    assert painter.document is before
    drag(painter, (14, 8, 14, -14), (14, 3))
    assert inked(painter.document) != ARM
    painter.type_into("Angle", 90)
    assert inked(painter.document) == {(8, y) for y in range(3, 9)} | {(9, 3)}
    painter.keys("Return")
    assert (history.position, painter.window.playback.playing) == (steps + 1, playing)
    assert selected(painter) == {(x, y) for x in (8, 9) for y in range(3, 9)}
    painter.keys("Ctrl+Z")
    assert painter.document is before


def test_shrinking_loses_nothing_until_it_is_committed_and_escape_takes_all_back(painter):
    before, outline = painter.document, selected(painter)
    drag(painter, (14, 10, 4, 4), (10, 9, 4, 4))
    assert len(inked(painter.document)) <= 2
    drag(painter, (10, 9, 4, 4), (20, 12, 4, 4))
    assert inked(painter.document) == {(2 * x - 8 + i, 2 * y - 8 + j) for x, y in ARM for i in (0, 1) for j in (0, 1)}
    painter.keys("Down", "Shift+H", "Escape")
    assert painter.document is before
    assert selected(painter) == outline


def test_shift_keeps_the_shape_alt_scales_about_the_pivot_and_a_side_skews(painter):
    drag(painter, (14, 10, 4, 4), (17, 10, 4, 4), modifiers=SHIFT | ALT)
    assert [painter.find(name).value() for name in ("X", "Y", "Width", "Height")] == [5, 7, 12, 4]
    painter.keys("Escape")
    drag(painter, (11, 8, 0, -16), (13, 8, 0, -16))
    assert painter.find("Skew across").value() == 63
    assert inked(painter.document) == {(x, 8) for x in range(9, 15)} | {(12, 9)}


def test_the_cursor_tells_what_a_drag_would_do(painter):
    shapes = []
    for place in ((14, 10, 4, 4), (11, 10, 0, 4), (14, 10, 14, 14), (10, 9)):
        painter.move(painter.viewer, at(painter, *place))
        shapes.append(painter.viewer.cursor().shape())
    cursor = Qt.CursorShape
    assert shapes == [cursor.SizeFDiagCursor, cursor.SizeVerCursor, cursor.BitmapCursor, cursor.SizeAllCursor]


def test_whole_cels_turn_across_layers_and_frames(artist):
    new_sheet(artist, cell=12, columns=2)
    artist.keys("B", "A")
    artist.stroke((3, 5), (6, 5))
    artist.keys("Shift+N")
    artist.stroke((3, 6))
    artist.editor.select(layer=1, other_layers=(0,))
    before = artist.document
    artist.keys("Ctrl+T")
    artist.type_into("Angle", 180)
    one = {(x, 6) for x in range(3, 7)} | {(6, 5)}
    assert inked(artist.document) == one | {(x + 12, y) for x, y in one}
    artist.type_into("X", 0)
    artist.keys("Ctrl+D", "Ctrl+Z")
    assert artist.document is before


def test_another_edit_commits_and_escape_keeps_an_edit_of_the_timing(painter):
    steps = painter.editor.tab.history.position
    painter.type_into("Width", 12)
    painter.type_into("Height", 4)
    painter.keys("F")
    assert [state.label for state in painter.editor.tab.history.states[steps + 1 :]] == ["Transform", "Fill selection"]
    before = picture(painter.document)
    painter.type_into("Angle", 30)
    painter.editor.apply("Rename", lambda now: now.but(animations=(now.animations[0].but(name="wave"),)))
    painter.keys("Escape")
    assert np.array_equal(picture(painter.document), before)
    assert painter.document.animations[0].name == "wave"


def test_a_large_selection_is_previewed_and_put_down_on_release(artist, tmp_path):
    pixels = np.zeros((700, 700, 4), np.uint8)
    pixels[100:600, 300:400] = 200, 30, 30, 255
    Image.fromarray(pixels).save(path := tmp_path / "post.png")
    artist.drop(path)
    artist.keys("Ctrl+0", "M")
    artist.window.paint_context.toggle("in_frame")
    artist.stroke((50, 50), (649, 649))
    box, before = artist.window.paint_context.pixels.region.rect, artist.document
    artist.press(artist.viewer, at(artist, box.right, box.y, 14, -14))
    artist.move(artist.viewer, end := at(artist, box.x, box.y, -14, -14), SHIFT)
    assert artist.document is before
    artist.release(artist.viewer, end, SHIFT)
    artist.keys("Return")
    rows, columns = np.nonzero(picture(artist.document)[..., 3])
    assert (np.ptp(columns) + 1, np.ptp(rows) + 1, len(rows)) == (500, 100, 50_000)


def test_selecting_an_ellipse_a_colour_and_more_or_less(painter):
    painter.keys("Escape", "Shift+M")
    painter.stroke((1, 1), (4, 4))
    assert selected(painter) == {(x, y) for x in range(1, 5) for y in range(1, 5) if not {x, y} <= {1, 4}}
    with painter.answering("Select"):
        painter.menu("pixels.select_colour")
    assert selected(painter) == ARM
    with painter.answering("Grow"):
        painter.menu("pixels.grow")
    assert selected(painter) == {(x + i, y + j) for x, y in ARM for i, j in ((0, 1), (1, 0), (0, -1), (-1, 0))}
    with painter.answering("Shrink"):
        painter.menu("pixels.shrink")
    assert selected(painter) >= ARM
    assert painter.window.paint_context.pixels.region.rect == Rect(8, 8, 6, 2)


@pytest.mark.parametrize("key", ["M", "Shift+M", "W", "V"])
def test_the_options_fit_a_small_screen(painter, key):
    painter.keys(key)
    strip = painter.find("Angle").parentWidget().parentWidget()
    controls = [each for kind in (QAbstractButton, QAbstractSpinBox) for each in strip.findChildren(kind)]
    shown = [each for each in controls if each.isVisible()]
    assert all(each.visibleRegion().boundingRect().width() == each.width() for each in shown)
    assert key == "W" or painter.find("Skew down") in shown


def test_a_paste_still_floats_after_its_transform_is_taken_back(painter):
    painter.keys("Ctrl+C", "Ctrl+V")
    painter.type_into("Angle", 40)
    painter.keys("Escape", "Shift+Down")
    assert inked(painter.document) == ARM | {(x, y + 8) for x, y in ARM}


@pytest.mark.parametrize("seed", range(3))
def test_escape_takes_back_any_run_of_drags_and_keys(artist, seed):
    random, before = Random(seed), artist.document
    artist.window.playback.set_playing(False)
    artist.viewer.setFocus()
    artist.keys(*[(), ("A",), ("Shift+F",)][seed], "Ctrl+T")
    for _ in range(12):
        transform = artist.window.paint_context.pixels.floating.transform
        x, y = transform.point(random.choice([(0.5, 0.5), (-0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)]))
        away = at(artist, x, y) - at(artist, *transform.point((0, 0)))
        away *= random.choice([4, 10]) / max(1, away.manhattanLength())
        end = x + random.uniform(-5, 5), y + random.uniform(-5, 5)
        drag(artist, (x, y, away.x(), away.y()), end, modifiers=random.choice([NO_KEYS, SHIFT, ALT]))
        assert artist.window.ui_actions["pixels.commit"].isEnabled()
        artist.keys(random.choice(["Left", "Shift+H", "Ctrl+R"]))
        artist.menu(f"pixels.method_{random.choice(['clean', 'nearest', 'mmpx'])}")
        artist.settle()
        assert artist.document.sheet.palette == before.sheet.palette
    assert not np.array_equal(picture(artist.document), picture(before))
    artist.viewer.setFocus()
    artist.keys("Escape")
    assert artist.document is before


def test_a_whole_cel_is_not_left_selected_to_cut_the_next_one(painter):
    painter.keys("Ctrl+D", "Shift+N", "B")
    painter.stroke((2, 2), (5, 2))
    painter.keys("Ctrl+T", "Down", "Return", "Alt+Down", "Ctrl+T", "Right", "Return")
    assert inked(painter.document) == {(x, 3) for x in range(2, 6)} | {(x + 1, y) for x, y in ARM}
    assert painter.window.paint_context.pixels.region is None
