"""Making, playing, casting and exporting variants in the real window."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from core.commands.variants import add_variant
from core.model.variant import Variant
from tests.core.sheets import picture
from tests.journeys.artist import PATIENCE_MS, pixels_of
from tests.journeys.painter import choose_colour, new_sheet
from widgets.common.images import to_qimage

RED, DARK_RED, GREEN, BLUE, DARK_BLUE = (200, 0, 0), (100, 0, 0), (0, 160, 0), (0, 0, 200), (0, 0, 100)


def line(artist, colour, *points):
    choose_colour(artist, colour)
    artist.viewer.setFocus()
    artist.keys("B")
    artist.stroke(*points)


@pytest.fixture(autouse=True)
def knight(artist):
    """Red, with a green hat on a layer of its own."""
    new_sheet(artist, 16, 1)
    line(artist, RED, (4, 8), (11, 8))
    line(artist, DARK_RED, (4, 9), (11, 9))
    artist.keys("Shift+N")
    line(artist, GREEN, (6, 5), (9, 5))


def in_preview(artist, colour):
    return int((pixels_of(artist.window.preview.canvas) == colour).all(2).sum())


def on_stage(artist, colour):
    """In the back buffer, since a small preview shrinks the stage and blends its pixels."""
    return bool((artist.window.preview.canvas.picture.buffer & 0xFFFFFF == int.from_bytes(bytes(colour))).any())


def make_blue_team(artist, button="OK"):
    def fill_in(_):
        artist.type_into("Variant name", "blue team", then=None)
        artist.settle()
        view = artist.find("Variant picture")
        view.grab()
        artist.drag(view, view.drawn.topLeft() + QPointF(6.5, 8.5) * view.drawn.width() / 16)
        artist.click("With its shades")
        artist.type_into("Hex colour", "#0000c8")
        artist.click("Show Layer 2")
        artist.wait(lambda: in_preview(artist, DARK_BLUE))
        artist.click(button)

    with artist.answering(fill_in):
        artist.menu("variants.edit")


def test_a_variant_is_made_in_one_step_and_plays_beside_the_art_as_it_is_painted(artist):
    before = artist.document
    make_blue_team(artist, "Cancel")
    assert artist.document is before
    make_blue_team(artist)
    assert artist.document.variants == (Variant("blue team", ((DARK_RED, DARK_BLUE), (RED, BLUE)), hidden=(2,)),)
    artist.keys("Ctrl+Z")
    assert artist.document is before
    artist.keys("Ctrl+Shift+Z", "Alt+Down")
    artist.wait(lambda: in_preview(artist, BLUE) == in_preview(artist, RED) == 2 * in_preview(artist, GREEN) > 0)
    line(artist, RED, (4, 11), (11, 11))
    artist.wait(lambda: in_preview(artist, BLUE) == in_preview(artist, RED) == 4 * in_preview(artist, GREEN))
    artist.menu("variants.play")
    artist.wait(lambda: not in_preview(artist, BLUE))


def test_an_actor_is_cast_as_a_variant_and_follows_its_changes(artist):
    make_blue_team(artist)
    artist.panel("Stage")
    artist.menu("stage.add_actor")
    artist.choose("Actor variant", "blue team")
    artist.wait(lambda: on_stage(artist, BLUE) and not on_stage(artist, RED), PATIENCE_MS)

    def delete(_):
        artist.click("Delete variant")
        artist.click("OK")

    with artist.answering(delete):
        artist.menu("variants.edit")
    assert artist.document.stage.actors[0].variant == ""
    artist.wait(lambda: on_stage(artist, RED) and not on_stage(artist, BLUE))


def test_a_variant_comes_from_a_recoloured_file_or_the_clipboard(artist, tmp_path):
    copy = picture(artist.document).repeat(2, 0).repeat(2, 1)
    copy[(copy[..., :3] == RED).all(2)] = *BLUE, 255
    Image.fromarray(copy).save(tmp_path / "navy.png")
    with artist.answering(tmp_path / "navy.png"):
        artist.menu("variants.from_file")
    assert artist.document.variants == (Variant("navy", ((RED, BLUE),)),)
    QApplication.clipboard().setImage(to_qimage(copy[:, :15].copy()))
    artist.menu("variants.from_clipboard")
    artist.settle()
    assert "shape of no frame" in artist.notices
    assert len(artist.document.variants) == 1


def test_each_variant_is_exported_to_a_file(artist, tmp_path):
    artist.editor.apply("Variant", lambda document: add_variant(document, Variant("blue", ((RED, BLUE),))))

    def fill_in(_):
        artist.type_into("File", tmp_path / "knight.png", then="Tab")
        artist.click("A file for each variant")
        artist.settle()
        artist.click("Export")

    with artist.answering(fill_in):
        artist.keys("Ctrl+E")
    for name, colour in (("plain", RED), ("blue", BLUE)):
        assert tuple(np.asarray(Image.open(tmp_path / f"knight-{name}.png").convert("RGB"))[8, 6]) == colour


def test_the_dialog_shows_the_frame_being_painted_wherever_the_play_head_is(artist):
    artist.keys("Alt+B")
    line(artist, GREEN, (6, 4))
    artist.keys("Return")
    artist.window.playback.show_step(1)

    def look(_):
        assert (pixels_of(artist.find("Variant picture")) == RED).all(2).any()
        artist.click("Cancel")

    with artist.answering(look):
        artist.menu("variants.edit")
