"""Choosing, making and adjusting colours in the real window."""

import numpy as np

from tests.core.sheets import picture
from tests.journeys.artist import SHIFT
from tests.journeys.painter import choose_colour, new_sheet, shown_at, swatch


def test_a_run_of_swatches_is_selected_by_a_drag_a_shift_click_or_the_keys(artist):
    artist.panel("Palette")
    grid, context, before = artist.find("Palette colours"), artist.window.paint_context, artist.document
    artist.drag(grid, swatch(grid, 5), swatch(grid, 4), swatch(grid, 2))
    assert [ink.colour for ink in context.ramp] == [before.sheet.palette[entry] for entry in (5, 4, 3, 2)]
    artist.drag(grid, swatch(grid, 7), modifiers=SHIFT)
    assert [ink.entry for ink in context.ramp] == [5, 6, 7]
    artist.drag(grid, swatch(grid, 1))
    assert context.ramp == ()
    grid.setFocus()
    artist.keys("Shift+Right", "Shift+Right")
    assert [ink.entry for ink in context.ramp] == [1, 2, 3]
    assert artist.document is before


def test_rgb_and_hsv_numbers_follow_each_other(artist):
    choose_colour(artist, (255, 0, 0))
    artist.type_into("Green number", 255)
    assert [artist.find(f"{name} number").value() for name in ("Hue", "Saturation", "Value")] == [60, 100, 100]
    artist.type_into("Hue number", 240)
    artist.type_into("Value number", 40)
    assert artist.window.paint_context.colours[0].colour == (0, 0, 102, 255)
    assert artist.find("Blue number").value() == 102


def test_a_ramp_joins_the_palette_and_is_selected(artist):
    context, before = artist.window.paint_context, artist.document
    choose_colour(artist, (240, 0, 0))
    artist.keys("X")
    choose_colour(artist, (60, 0, 0))

    def fill_in(_):
        artist.type_into("Colours", 3, then=None)
        artist.type_into("Hue shift", 60)

    with artist.answering(fill_in):
        artist.click("Make Ramp…")
    made = (60, 0, 0, 255), (150, 150, 0, 255), (240, 0, 0, 255)
    assert artist.document.sheet.palette == (*before.sheet.palette, *made)
    assert tuple(ink.colour for ink in context.ramp) == made
    artist.keys("Ctrl+Z")
    assert artist.document is before


def test_an_adjustment_shows_in_the_preview_as_it_is_set_and_cancel_leaves_no_trace(artist):
    before = artist.document

    def try_it(_):
        artist.type_into("Hue", 120, then=None)
        artist.settle()
        assert np.array_equal(picture(artist.document), picture(before)[..., [2, 0, 1, 3]])
        artist.wait(lambda: artist.window.preview.loop.take().snapshot.document is artist.document)
        artist.click("Cancel")

    with artist.answering(try_it):
        artist.keys("Ctrl+U")
    assert artist.document is before
    assert len(artist.editor.tab.history.states) == 1


def test_adjusting_selected_pixels_across_frames_is_one_undo_step(artist):
    new_sheet(artist, cell=8, columns=2)
    choose_colour(artist, (200, 0, 0))
    artist.keys("B", "A")
    artist.stroke((1, 1), (5, 1))
    artist.keys("M")
    artist.stroke((0, 0), (2, 2))
    before = artist.document

    def fill_in(_):
        artist.type_into("Hue", -120, then=None)
        artist.type_into("Brightness", -50)

    with artist.answering(fill_in):
        artist.keys("Ctrl+U")
    assert [shown_at(artist, x, 1)[:3] for x in (2, 3, 10, 11)] == [(0, 0, 100), (200, 0, 0)] * 2
    artist.keys("Ctrl+Z")
    assert artist.document is before


def test_cancelling_an_adjustment_keeps_what_could_be_redone(artist):
    new_sheet(artist, 8, 1)
    artist.stroke((1, 1))
    artist.stroke((3, 3))
    both = artist.document
    artist.keys("Ctrl+Z")
    one = artist.document

    def try_and_cancel(_):
        artist.type_into("Brightness", 50, then="Tab")
        artist.wait(lambda: artist.document is not one)
        artist.click("Cancel")

    with artist.answering(try_and_cancel):
        artist.keys("Ctrl+U")
    artist.keys("Ctrl+Y")
    assert artist.document is both
