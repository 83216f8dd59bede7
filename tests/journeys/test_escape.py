"""Escape takes back a drag, whatever is being dragged."""

import pytest
from PySide6.QtCore import QPointF

from tests.journeys.timeline_hands import open_walk

ON_THE_BODY = [(14, 14), (18, 20), (24, 26)]


@pytest.fixture
def walker(artist, tmp_path):
    open_walk(artist, tmp_path)
    artist.stroke(ON_THE_BODY[0])  # selects the first frame
    return artist


def drag_and_escape(artist, widget, first, second, third):
    """Returns the document as it was just before Escape."""
    artist.press(widget, first)
    artist.move(widget, second)
    dragged = artist.document
    artist.keys("Esc")
    artist.move(widget, third)
    artist.release(widget, third)
    artist.settle()
    return dragged


@pytest.mark.parametrize("tool", ["P", "H", "Shift+C", "V", "B", "E", "L", "U"])
def test_a_drag_on_the_sheet_leaves_no_trace(walker, tool):
    before = walker.document
    walker.keys(tool)
    assert drag_and_escape(walker, walker.viewer, *(walker.on_sheet(*at) for at in ON_THE_BODY)) is not before
    assert walker.document is before
    assert len(walker.editor.tab.history.states) == 1


def test_a_nudge_before_the_drag_stays(walker):
    walker.keys("Shift+C", "Right")
    nudged = walker.document
    assert nudged.frames[0].rect.x == 1
    drag_and_escape(walker, walker.viewer, *(walker.on_sheet(*at) for at in ON_THE_BODY))
    assert walker.document is nudged


def test_a_frame_that_is_being_drawn_is_not_added(walker):
    before = walker.document
    walker.keys("Shift+C")
    walker.click("Slice mode: Draw")
    drag_and_escape(walker, walker.viewer, *(walker.on_sheet(*at) for at in ON_THE_BODY))
    assert walker.document is before


def test_a_band_gives_the_selection_back(walker):
    drag_and_escape(walker, walker.viewer, *(walker.on_sheet(x, 14) for x in (40, 80, 110)))
    assert walker.editor.selection.frames == (0,)


def test_the_figure_goes_back_in_the_preview(walker):
    before, canvas = walker.document, walker.window.preview.canvas
    walker.keys("P")
    assert drag_and_escape(walker, canvas, *(QPointF(x, 90) for x in (150, 190, 220))) is not before
    assert walker.document is before
