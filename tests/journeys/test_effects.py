"""Live effects in the real window."""

import numpy as np

from tests.core.sheets import inked, picture
from tests.journeys.painter import choose_colour, new_sheet

RED = 200, 30, 30


def dot(artist, *at):
    choose_colour(artist, RED)
    artist.viewer.setFocus()
    artist.keys("B")
    artist.stroke(at)


def set_effects(artist, change, button="OK"):
    def fill_in(_):
        change()
        artist.click(button)

    with artist.answering(fill_in):
        artist.menu("layer.effects")


def cross(x, y):
    return {(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}


def test_effects_show_at_once_follow_strokes_and_are_baked_or_removed(artist):
    new_sheet(artist, 16, 2)
    dot(artist, 5, 5)
    plain = artist.document

    def change():
        artist.click("Outline")
        assert inked(artist.document) == cross(5, 5)
        artist.type_into("Shadow y", 4, then=None)
        assert artist.find("Drop shadow").isChecked()

    set_effects(artist, change, "Cancel")
    assert artist.document is plain
    set_effects(artist, change)
    assert inked(artist.document) == cross(5, 5) | cross(6, 9)
    artist.keys("Ctrl+Z")
    assert artist.document is plain
    artist.keys("Ctrl+Shift+Z")
    dot(artist, 22, 3)
    assert inked(artist.document) == cross(5, 5) | cross(6, 9) | cross(22, 3) | cross(23, 7)
    assert "cut off" not in artist.notices
    live = artist.document
    artist.menu("layer.bake_effects")
    assert artist.document.sheet.layers[0].effects is None
    assert np.array_equal(picture(artist.document), picture(live))
    artist.keys("Ctrl+Z")
    artist.menu("layer.remove_effects")
    assert inked(artist.document) == {(5, 5), (22, 3)}


def test_room_is_offered_where_a_frame_cuts_an_outline_off(artist):
    new_sheet(artist, 16, 2)
    dot(artist, 15, 5)
    set_effects(artist, lambda: artist.click("Outline"))
    assert len(inked(artist.document)) == 4
    assert "cut off at the edge of 1 frame" in artist.notices
    artist.click("Make Room")
    artist.settle()
    assert inked(artist.document) == cross(16, 5)
    assert {frame.rect.size for frame in artist.document.frames.values()} == {(18, 16)}
