"""Each tool's gestures and keys, and the ways in which other editors lose work."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPointingDevice, QTabletEvent
from PySide6.QtWidgets import QApplication

from core.base.progress import Progress
from core.importers import loom
from core.importers.registry import BY_NAME
from tests.core.sheets import COLOURS, inked, picture, stored, text_of
from tests.journeys.artist import ALT, CTRL, LEFT, NO_KEYS, RIGHT, SHIFT, pixels_of
from tests.journeys.painter import choose_colour, click_layer, new_sheet, shown_at, swatch
from tests.journeys.test_export import name_it, open_dialog, press_export

RED, GREEN, BLUE = (COLOURS[letter] for letter in "rgb")


@pytest.fixture
def painter(artist):
    """Two blank frames of 4x4, with a red pencil."""
    new_sheet(artist, cell=4, columns=2)
    choose_colour(artist, RED)
    return artist


def rows(artist):
    return text_of(artist.document).split()


def selected(artist):
    region = artist.window.paint_context.pixels.region
    return 0 if region is None else np.count_nonzero(region.bits)


def test_two_colours_the_picker_and_the_frames_edge(painter):
    painter.keys("X")
    choose_colour(painter, BLUE)
    painter.stroke((0, 0), (7, 0))
    painter.stroke((5, 1), button=RIGHT)
    painter.stroke((5, 1), modifiers=ALT)
    painter.click("Keep Paint Inside the Frame")
    painter.stroke((2, 2), (5, 2))
    painter.click("Mirror Strokes Left and Right")
    painter.stroke((4, 3))
    assert rows(painter) == ["bbbb....", ".....r..", "..rrrr..", "....r..r"]


def test_the_cursor_shows_the_brush(painter):
    painter.keys("]", "]")
    painter.move(painter.viewer, painter.on_sheet(1, 1))
    screen = pixels_of(painter.viewer)
    points = {(x, y): painter.on_sheet(x, y).toPoint() for x in range(8) for y in range(4)}
    shown = {pixel for pixel, at in points.items() if tuple(screen[at.y(), at.x()]) == RED[:3]}
    assert not inked(painter.document)
    painter.stroke((1, 1))
    assert shown == inked(painter.document) == {(1, 0), (0, 1), (1, 1), (2, 1), (1, 2)}


def test_a_pens_pressure_sets_the_size(artist):
    new_sheet(artist, cell=16, columns=2)
    artist.type_into("Brush size", 8)
    artist.click("Square brush")
    for x, pressure in ((8, 0.25), (24, 1.0)):
        at, pen = artist.on_sheet(x, 8), QPointingDevice.primaryPointingDevice()
        touch = QTabletEvent(QEvent.Type.TabletPress, pen, at, QPointF(), pressure, 0, 0, 0, 0, 0, NO_KEYS, LEFT, LEFT)
        QApplication.sendEvent(artist.viewer, touch)
        artist.stroke((x, 8))
    assert [np.count_nonzero(half[..., 3]) for half in np.hsplit(picture(artist.document), 2)] == [4, 64]


def test_undo_with_the_button_still_held_ends_the_stroke_first(painter):
    painter.stroke((0, 3))
    painter.press(painter.viewer, painter.on_sheet(0, 0))
    painter.move(painter.viewer, painter.on_sheet(2, 0))
    painter.keys("Ctrl+Z")
    painter.move(painter.viewer, painter.on_sheet(3, 2))
    painter.release(painter.viewer, painter.on_sheet(3, 2))
    assert inked(painter.document) == {(0, 3)}
    painter.keys("Ctrl+Y")
    assert inked(painter.document) == {(0, 3), (0, 0), (1, 0), (2, 0)}


def test_escape_takes_a_stroke_back_and_a_command_ends_it(painter):
    for keys, frames, left in (("Esc", 2, set()), ("Alt+B", 3, {(0, 0)})):
        painter.press(painter.viewer, painter.on_sheet(0, 0))
        painter.keys(keys)
        painter.move(painter.viewer, painter.on_sheet(3, 3))
        painter.release(painter.viewer, painter.on_sheet(3, 3))
        assert (len(painter.document.frames), inked(painter.document)) == (frames, left)


def test_erasing_an_rgb_image_with_no_key_gives_transparency(artist, tmp_path):
    Image.fromarray(np.random.default_rng(0).integers(1, 255, (9, 9, 3), np.uint8)).save(tmp_path / "photo.bmp")
    artist.drop(tmp_path / "photo.bmp")
    artist.keys("E")
    artist.stroke((4, 4))
    assert np.argwhere(picture(artist.document)[..., 3] == 0).tolist() == [[4, 4]]


def test_painting_with_the_key_colour_says_so_and_offers_a_cure(artist):
    artist.keys("B")
    choose_colour(artist, (255, 0, 255, 255))
    artist.stroke((1, 1))
    assert "is the key" in artist.notices
    artist.click("Use the Nearest That Shows")
    artist.stroke((1, 1))
    assert shown_at(artist, 1, 1)[3] == 255


def test_twin_palette_entries_stay_distinct(artist):
    new_sheet(artist, cell=4, columns=1, colours="Indexed")
    grid = artist.find("Palette colours")
    artist.drag(grid, swatch(grid, 9))
    artist.stroke((0, 0))
    artist.click("Add Colour")
    artist.stroke((1, 0))
    artist.click("Recolour")
    choose_colour(artist, GREEN)
    assert (shown_at(artist, 0, 0), shown_at(artist, 1, 0)) == (grid.colours[9], GREEN)


def test_selecting_with_add_and_subtract(painter):
    painter.stroke((0, 0), (2, 0))
    painter.keys("M")
    painter.stroke((0, 1), (3, 2))
    painter.stroke((4, 1), (5, 1), modifiers=SHIFT)
    painter.stroke((0, 1), (1, 1), modifiers=ALT)
    assert selected(painter) == 8
    painter.keys("W")
    painter.stroke((1, 0), modifiers=SHIFT)
    painter.keys("Q")
    painter.stroke((2, 1), (3, 1), (3, 2), button=RIGHT)
    painter.keys("F")
    assert rows(painter) == ["rrr.....", "....rr..", "rrr.....", "........"]
    painter.keys("B")
    painter.stroke((7, 3))
    assert "Only selected pixels" in painter.notices
    painter.keys("Del", "Esc")
    assert (inked(painter.document), selected(painter)) == (set(), 0)


def test_moving_nudging_flipping_and_turning(painter):
    painter.stroke((0, 0), (1, 0))
    choose_colour(painter, BLUE)
    painter.stroke((2, 0))
    painter.stroke((5, 1))
    painter.keys("M")
    painter.stroke((0, 0), (2, 0))
    painter.stroke((0, 0), (4, 1))
    assert rows(painter)[:2] == ["........", "....rrb."]
    painter.keys("Down", "Shift+H")
    assert rows(painter) == ["........", ".....b..", "....brr.", "........"]
    painter.keys("Ctrl+R")
    painter.stroke((5, 2), (1, 2), modifiers=CTRL)
    assert rows(painter) == ["........", ".b...b..", ".r...r..", ".r...r.."]
    painter.keys("Ctrl+Z", "Ctrl+Z", "Down")  # the outline came back too, and it still floats
    assert rows(painter) == ["........", ".....b..", "........", "....brr."]


def test_with_no_pixels_selected_a_flip_is_for_the_selected_frames(painter):
    painter.stroke((0, 0))
    painter.stroke((4, 1))
    painter.keys("Shift+H", "S", "Ctrl+A", "Shift+V")
    assert inked(painter.document) == {(0, 3), (7, 2)}
    painter.keys("M", "Del")
    assert "No pixels are selected" in painter.notices
    painter.stroke((0, 0), (1, 3))
    painter.keys("Ctrl+Shift+I", "F")
    assert rows(painter) == ["..rr....", "..rr....", "..rr...r", "r.rr...."]


def test_a_floating_selection_is_not_lost_on_save_export_or_a_change_of_tool(painter, tmp_path):
    painter.stroke((0, 0))
    painter.keys("M")
    painter.stroke((0, 0), (1, 1))
    painter.keys("Ctrl+X", "Ctrl+V", "Right", "Down")
    with painter.answering(tmp_path / "a.loom"):
        painter.keys("Ctrl+S")
    assert inked(loom.read(tmp_path / "a.loom", Progress()).document) == {(1, 1)}
    painter.keys("Right")
    open_dialog(painter)
    painter.choose("Format", BY_NAME["png"].label)
    name_it(painter, tmp_path / "a.png")
    press_export(painter)
    assert np.argwhere(np.array(Image.open(tmp_path / "a.png").convert("RGBA"))[..., 3]).tolist() == [[1, 2]]
    painter.viewer.setFocus()
    painter.keys("Down", "B")
    assert inked(painter.document) == {(2, 2)}


def test_after_a_click_on_a_swatch_or_a_layer_the_keys_are_still_for_the_sheet(painter):
    painter.stroke((0, 0))
    painter.keys("Shift+N", "Alt+Down", "Ctrl+A")
    grid = painter.find("Palette colours")
    painter.drag(grid, swatch(grid, 3))
    painter.keys("Ctrl+X")
    painter.panel("Layers")
    click_layer(painter, row=0, column=2)
    painter.keys("Ctrl+V", "Right")
    assert [np.argwhere(stored(painter.document, layer)[..., 3]).tolist() for layer in (0, 1)] == [[], [[0, 1]]]


def test_the_system_clipboard_carries_transparency_both_ways(painter):
    choose_colour(painter, (10, 20, 30, 7))
    painter.stroke((1, 0))
    painter.keys("Ctrl+A", "Ctrl+C")
    image = QApplication.clipboard().image()
    assert [image.pixelColor(x, 0).getRgb() for x in (0, 1)] == [(0, 0, 0, 0), (10, 20, 30, 7)]

    foreign = QImage(2, 1, QImage.Format.Format_ARGB32)
    foreign.fill(Qt.GlobalColor.transparent)
    foreign.setPixelColor(1, 0, QColor(200, 100, 50, 90))
    QApplication.clipboard().setImage(foreign)
    painter.keys("Ctrl+V", "Up")
    assert [shown_at(painter, x, 0) for x in (1, 2)] == [(10, 20, 30, 7), (200, 100, 50, 90)]
    QApplication.clipboard().setText("not a picture")
    painter.keys("Ctrl+V")
    assert "no picture on the clipboard" in painter.notices


def test_edits_too_large_for_the_ui_thread_are_still_one_step_each(artist):
    new_sheet(artist, cell=1200, columns=1)
    choose_colour(artist, RED)
    artist.keys("U")  # and again below, which fills it
    for keys, points in (("U", [(0, 0), (1099, 1099)]), ("V", [(500, 500), (550, 550), (600, 600)]), ("G", [(8, 8)])):
        artist.keys(keys)
        artist.stroke(*points)
        artist.settle()
    assert [state.label for state in artist.editor.tab.history.states[1:]] == ["Rectangle", "Move pixels", "Fill"]
    assert (picture(artist.document) == RED).all()
    artist.keys("Ctrl+Z")
    assert (shown_at(artist, 99, 99)[3], shown_at(artist, 100, 100), shown_at(artist, 1199, 1199)) == (0, RED, RED)
