"""Inks, patterns, brushes, the gradient, curve, polygon, contour and spray, and the tiled view, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from core.commands.inks import Ink
from tests.core.sheets import COLOURS, inked, picture, text_of
from tests.journeys.artist import ALT, RIGHT, pixels_of
from tests.journeys.painter import choose_colour, new_sheet, shown_at, swatch

RED, BLUE = COLOURS["r"], COLOURS["b"]


@pytest.fixture
def painter(artist):
    """Two blank frames of 4x4, with a red pencil, and blue as the second colour."""
    new_sheet(artist, cell=4, columns=2)
    choose_colour(artist, BLUE)
    artist.keys("X")
    choose_colour(artist, RED)
    return artist


def rows(artist):
    return text_of(artist.document).split()


def steps(artist):
    return artist.editor.tab.history.position


def pick_from_list(artist, menu, text):
    artist.drag(menu, menu.actionGeometry(next(each for each in menu.actions() if each.text() == text)).center())


def option(artist, button, text):
    """Chooses from the list of a button on the options strip."""
    (menu := artist.find(button).menu()).popup(QPoint())
    pick_from_list(artist, menu, text)
    artist.activate()
    artist.viewer.setFocus()


def clicks(artist, *pixels):
    for pixel in pixels:
        artist.stroke(pixel)


@pytest.mark.parametrize("colours", ["RGBA", "Indexed"])
def test_shading_along_swatches_selected_in_the_palette(artist, colours):
    new_sheet(artist, cell=4, columns=2, colours=colours)
    artist.panel("Palette")
    grid = artist.find("Palette colours")
    artist.drag(grid, swatch(grid, 3))
    artist.stroke((0, 0), (3, 0))
    option(artist, "Ink", "Shade Ink")
    artist.stroke((0, 0))
    assert "Select a ramp" in artist.notices
    artist.drag(grid, swatch(grid, 2), swatch(grid, 4))
    assert artist.find("Shading ramp").width()
    artist.stroke((0, 0), (1, 0), (0, 0), (0, 3))
    artist.stroke((3, 0), button=RIGHT)
    artist.stroke((3, 0), button=RIGHT)
    assert [shown_at(artist, x, 0) for x in range(4)] == [grid.colours[place] for place in (2, 2, 3, 4)]
    assert (len(inked(artist.document)), steps(artist)) == (4, 3)
    assert "further along the ramp" in artist.notices
    artist.click("Stop Shading")
    artist.stroke((1, 2))
    assert (1, 2) in inked(artist.document)


def test_blending_and_locked_alpha(painter):
    painter.stroke((0, 0), (1, 0))
    option(painter, "Ink", "Lock Alpha Ink")
    painter.stroke((1, 0), (3, 0), button=RIGHT)
    assert rows(painter)[0] == "rb......"
    option(painter, "Ink", "Blend Ink")
    painter.window.paint_context.set_colour(Ink((0, 0, 0, 128)))
    painter.stroke((0, 0), (2, 0), (0, 0))
    assert [shown_at(painter, x, 0) for x in (0, 2)] == [(100, 15, 15, 255), (0, 0, 0, 128)]


def test_a_pattern_fills_across_frames_and_erases(painter):
    painter.keys("G", "A")
    option(painter, "Pattern", "Checker 50%")
    option(painter, "Pattern", "Other Colour in the Gaps")
    painter.stroke((1, 1))
    assert rows(painter) == ["rbrbrbrb", "brbrbrbr"] * 2
    painter.keys("E", "A")
    painter.stroke((0, 0), (3, 0))
    assert rows(painter)[0] == ".b.brbrb"


def test_a_brush_from_a_selection(painter):
    painter.stroke((0, 0))
    painter.stroke((1, 1), button=RIGHT)
    painter.keys("M")
    painter.stroke((0, 0), (2, 2))
    painter.keys("Ctrl+B")
    painter.stroke((5, 1))
    option(painter, "Brush", "Brush Keeps Its Own Colours")
    painter.stroke((7, 1))
    painter.keys("Esc")
    painter.stroke((3, 3))
    assert rows(painter) == ["r...r.r.", ".b...b.r", "........", "...r...."]


def test_a_gradient_shows_as_it_is_dragged_and_escape_takes_it_back(painter):
    painter.keys("Shift+G")
    painter.choose("Dither", "Bayer 2")
    painter.press(painter.viewer, painter.on_sheet(0, 0))
    painter.move(painter.viewer, painter.on_sheet(2, 0))
    assert rows(painter) == ["rbbb....", "rrbb...."] * 2
    painter.keys("Esc")
    painter.release(painter.viewer, painter.on_sheet(2, 0))
    assert (inked(painter.document), steps(painter)) == (set(), 0)
    painter.click("Radial")
    painter.stroke((5, 1), (6, 1), button=RIGHT)
    assert (rows(painter), steps(painter)) == (["....rrrr", "....rbrr", "....rrrr", "....rrrr"], 1)


def test_a_large_gradient_is_drawn_on_release_as_one_step(artist):
    new_sheet(artist, cell=1500, columns=1)
    choose_colour(artist, RED)
    artist.keys("Shift+G")
    artist.stroke((200, 700), (700, 700), (1300, 700))
    artist.settle()
    assert (shown_at(artist, 0, 1499), shown_at(artist, 1499, 0), steps(artist)) == (RED, (0, 0, 0, 0), 1)
    assert (picture(artist.document)[..., 3] > 0).mean() == pytest.approx(0.5, abs=0.02)


def test_a_polygon_follows_the_pointer_between_clicks_and_is_one_step(painter):
    painter.keys("Shift+D")
    clicks(painter, (0, 0), (3, 0))
    painter.move(painter.viewer, painter.on_sheet(3, 3))
    assert rows(painter) == ["rrrr....", ".rrr....", "..rr....", "...r...."]
    clicks(painter, (0, 3), (0, 3))
    painter.move(painter.viewer, painter.on_sheet(3, 3))
    assert (rows(painter), steps(painter)) == (["rrrr....", "rrr.....", "rr......", "r......."], 1)
    clicks(painter, (4, 0), (7, 0), (7, 3))
    painter.keys("Esc")
    painter.move(painter.viewer, painter.on_sheet(4, 3))
    assert (len(inked(painter.document)), steps(painter)) == (10, 1)


@pytest.mark.parametrize(("key", "left"), [("B", 4), ("Ctrl+Z", 0)])
def test_another_tool_ends_a_polygon_at_its_last_click_and_undo_removes_it(painter, key, left):
    painter.keys("Shift+D")
    clicks(painter, (0, 0), (3, 0))
    painter.move(painter.viewer, painter.on_sheet(3, 3))
    painter.keys(key)
    painter.move(painter.viewer, painter.on_sheet(0, 3))
    assert (len(inked(painter.document)), steps(painter)) == (left, bool(left))


def test_a_curve_is_a_drag_and_two_clicks(artist):
    new_sheet(artist, cell=9, columns=1)
    choose_colour(artist, RED)
    artist.keys("Shift+L")
    artist.stroke((0, 4), (8, 4))
    clicks(artist, (0, 0), (8, 0))
    assert (rows(artist)[1:5], steps(artist)) == (["..rrrrr..", ".r.....r.", "r.......r", "r.......r"], 1)


def test_the_contour_and_the_spray(painter):
    painter.keys("D")
    painter.stroke((0, 0), (3, 0), (3, 3), (0, 3))
    assert rows(painter) == ["rrrr...."] * 4
    painter.keys("Shift+B")
    painter.type_into("Spray width", 3)
    painter.type_into("Spray density", 100)
    painter.stroke(*[(5, 1), (6, 1)] * 30)
    assert (rows(painter)[1][5:7], rows(painter)[3]) == ("rr", "rrrr....")
    assert steps(painter) == 2


def test_tools_share_a_button(painter):
    painter.click("Line")
    painter.click("Line")
    pick_from_list(painter, QApplication.activePopupWidget(), "Curve")
    assert painter.viewer.tool.id == "curve"
    painter.keys("B")
    painter.click("Curve")
    assert painter.viewer.tool.id == "curve"


def test_the_tiled_view_shows_copies_and_paint_wraps(painter):
    painter.menu("view.tile_both")
    painter.stroke((3, 1), (5, 1))
    painter.keys("U")
    painter.stroke((-1, -1), (0, 0), button=RIGHT)
    assert rows(painter) == ["b..b....", "rr.r....", "........", "b..b...."]
    painter.move(painter.viewer, QPoint(1, 1), ALT)
    screen = pixels_of(painter.viewer)
    for x, y in ((1, 1), (5, 1), (-3, -3), (1, 5)):
        assert tuple(screen[painter.on_sheet(x, y).toPoint().toTuple()[::-1]]) == RED[:3]
    painter.keys("G")
    painter.stroke((-4, 4), modifiers=ALT)
    assert painter.window.paint_context.colours[0].colour == BLUE
    choose_colour(painter, COLOURS["g"])
    painter.stroke((7, 7))
    assert rows(painter) == ["g..g....", "rr.r....", "........", "g..g...."]

    painter.menu("view.tile_x")
    before = picture(painter.document)
    painter.keys("B")
    painter.stroke((2, 6))
    assert np.array_equal(picture(painter.document), before)
    painter.menu("view.tile_x")
    painter.stroke((6, 2))
    assert rows(painter)[2] == "......g."


def test_every_tool_s_options_fit_a_small_screen(artist):
    artist.panel("Palette")
    grid = artist.find("Palette colours")
    artist.keys("B")
    option(artist, "Ink", "Shade Ink")
    artist.drag(grid, swatch(grid, 2), swatch(grid, 5))
    for keys in ("B", "Shift+B", "E", "G", "Shift+G", "L", "Shift+L", "U", "Shift+U", "D", "Shift+D"):
        artist.keys(keys)
        artist.settle()
        options = artist.find("Keep Paint Inside the Frame").parentWidget()
        assert options.sizeHint().width() <= options.parentWidget().width(), keys


def test_the_ramp_stays_while_a_base_colour_is_taken_from_it(painter):
    grid, context = painter.find("Palette colours"), painter.window.paint_context
    for clearing in (3, 7):
        painter.drag(grid, swatch(grid, 2), swatch(grid, 4))
        painter.drag(grid, swatch(grid, 3))
        assert len(context.ramp) == 3 and context.colours[0].colour == grid.colours[3]
        painter.drag(grid, swatch(grid, clearing))
        assert not context.ramp
