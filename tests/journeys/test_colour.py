"""Choosing, making and adjusting colours in the real window."""

from tests.journeys.artist import SHIFT
from tests.journeys.painter import swatch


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
