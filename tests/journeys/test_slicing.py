"""Correcting a cut, and cutting by hand."""

from fractions import Fraction

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QLabel

from core.base.geometry import Point, Size
from core.commands.animations import rename_animation
from core.compositor.cutout import cut_out
from core.model.grid import Grid
from tests.core.analysis.slicing import drawings, layouts
from tests.core.analysis.slicing.sketches import ambiguous, blocks, rects_of, steps_of
from tests.journeys.artist import SHIFT, pixels_of

BODIES = [(3, 6, 10, 20), (30, 6, 10, 20), (71, 6, 10, 20), (92, 6, 10, 20)]
ARMS = [(40, 10, 13, 3), (62, 10, 9, 3)]
CHESTS = [(9, 40, 26, 11), (47, 34, 15, 17)]


def opened(artist, path, pixels):
    Image.fromarray(pixels).save(path)
    artist.drop(path)
    assert artist.editor.tab.name == path.stem


def panel_text(artist):
    return " ".join(each.text() for each in artist.window.sheet_panel.findChildren(QLabel) if each.isVisible())


@pytest.fixture
def twins(artist, tmp_path):
    """Eight 16x16 frames, under a name that says there are four."""
    frames = drawings.walker(np.random.default_rng(0), 16, 16, 8)
    opened(artist, tmp_path / "twins_strip4.png", layouts.on_grid(frames, [8]).pixels)
    assert artist.document.grid == Grid(Size(32, 16))
    return frames


@pytest.fixture
def irregular(artist, tmp_path):
    opened(artist, tmp_path / "ripped.png", cut_out(blocks((112, 56), *BODIES, *ARMS, *CHESTS)).stored)


def test_a_wrong_guess_is_corrected_with_one_click_and_keeps_its_animation(artist, twins):
    artist.editor.apply("Rename", lambda document: rename_animation(document, 0, "run"))
    wrong = artist.document
    artist.click("Slice")
    artist.settle()
    assert artist.find("Cut: 32×16").isChecked()
    artist.click("Cut: 16×16")
    artist.settle()

    assert list(steps_of(artist.document)) == ["run"]
    played = [cut_out(artist.document, rect).stored for rect in steps_of(artist.document)["run"]]
    assert np.array_equal(played, twins)
    assert artist.find("Cut: 16×16").isChecked()
    assert (artist.find("Cell width").value(), artist.find("Columns").value()) == (16, 8)
    artist.keys("Ctrl+Z")
    assert artist.document is wrong


def test_an_unsure_cut_says_so_and_one_click_takes_the_runner_up(artist, tmp_path):
    opened(artist, tmp_path / "posts.png", cut_out(ambiguous()).stored)
    artist.settle()
    assert artist.document.grid.cell == (24, 16)
    assert "The cut is unsure" in artist.notices
    assert "unsure. Runner-up: 12×16" in panel_text(artist)
    artist.click("Use 12×16 (4 frames)")
    artist.settle()
    assert artist.document.grid.cell == (12, 16)
    assert "unsure" not in panel_text(artist) + artist.notices


def test_the_grid_follows_the_typing_and_a_half_typed_size_costs_nothing(artist, twins):
    artist.editor.apply("Retime", lambda d: d.but(animations=(d.animations[0].retimed({3: Fraction(1)}),)))
    before = artist.document
    artist.type_into("Cell width", 128, then=None)
    artist.wait(lambda: artist.document.grid.cell.w == 128)
    artist.type_into("Columns", 8)
    artist.settle()
    assert artist.document.grid == Grid(Size(16, 16))
    assert [step.duration for step in artist.document.animations[0].steps] == [Fraction(1, 10)] * 6 + [1, 1]

    artist.type_into("Offset x", 2)
    artist.type_into("Spacing x", 1)
    artist.settle()
    assert artist.document.grid == Grid(Size(16, 16), Point(2, 0), Point(1, 0))
    assert "padded" in panel_text(artist)
    artist.menu("edit.undo")
    assert artist.document is before


def test_a_grid_that_misses_the_art_is_explained_and_not_applied(artist, twins):
    before = artist.document
    artist.type_into("Offset y", 500)
    artist.settle()
    assert artist.document is before
    assert "Not cut" in panel_text(artist)


def test_strips_and_the_whole_sheet_are_a_click_each(artist, tmp_path):
    frames = drawings.walker(np.random.default_rng(0), 24, 24, 12)
    opened(artist, tmp_path / "hero.png", layouts.on_grid(frames, [4] * 3).pixels)
    for way, cell in (("Row", (24, 72)), ("Column", (96, 24)), ("Whole", (96, 72)), ("Grid", (24, 24))):
        artist.click(f"Cut as: {way}")
        artist.settle()
        assert artist.document.grid.cell == cell
        assert artist.find(f"Cut as: {way}").isChecked()


def test_an_irregular_sheet_becomes_an_animation_that_does_not_jump(artist, irregular):
    document = artist.document
    assert [len(each.steps) for each in document.animations] == [4, 2]
    frames = [document.frames[step.frame] for step in document.animations[0].steps]
    assert {
        (x - f.rect.x - f.pivot.x, y - f.rect.y - f.pivot.y) for f, (x, y, _, _) in zip(frames, BODIES, strict=True)
    } == {(-5, -20)}

    artist.type_into("Merge distance", 40)
    artist.settle()
    assert rects_of(artist.document) == [(3, 6, 99, 45)]
    artist.type_into("Merge distance", 1)
    artist.settle()
    assert steps_of(artist.document) == steps_of(document)


def test_sprites_are_framed_by_clicking_them_in_the_order_they_play(artist, irregular):
    artist.viewer.setFocus()
    artist.keys("Shift+C", "Ctrl+A", "Delete")
    assert not artist.document.frames
    for x, y, _, _ in (BODIES[3], BODIES[1], BODIES[0]):
        artist.stroke((x + 4, y + 9))
    assert steps_of(artist.document)["row 1"] == [BODIES[3], (30, 6, 23, 20), BODIES[0]]
    assert {frame.pivot for frame in artist.document.frames.values()} == {(5, 20)}


def test_frames_are_drawn_moved_resized_split_merged_and_deleted(artist, irregular):
    def newest():
        return rects_of(artist.document)[6:]

    start = artist.document
    artist.viewer.setFocus()
    artist.keys("Shift+C")
    artist.stroke((70, 32), (80, 40), (89, 47))
    assert newest() == [(70, 32, 20, 16)]
    artist.stroke((80, 40), (82, 41), (85, 42))
    assert newest() == [(75, 34, 20, 16)]
    artist.stroke((94, 49), (100, 50), (104, 51))
    assert newest() == [(75, 34, 30, 18)]
    artist.keys("Left")
    assert newest() == [(74, 34, 30, 18)]

    artist.click("Slice mode: Knife")
    artist.drag(artist.viewer, artist.viewer.viewport.point(84, 40))
    assert newest() == [(74, 34, 10, 18), (84, 34, 20, 18)]
    assert steps_of(artist.document)["row 1"][4:] == newest()
    artist.click("Slice mode: Edit")
    artist.stroke((94, 43), modifiers=SHIFT)
    artist.keys("Ctrl+Shift+M")
    assert newest() == [(74, 34, 30, 18)]
    artist.keys("Delete")
    assert steps_of(artist.document) == steps_of(start)
    artist.keys(*["Ctrl+Z"] * 7)
    assert artist.document is start


@pytest.mark.parametrize("by_rename", [False, True])
def test_a_sheet_saved_elsewhere_reloads_as_one_step_while_it_plays(artist, tmp_path, by_rename):
    path, red, green, blue = tmp_path / "slime_strip4.png", (200, 30, 30), (30, 200, 30), (30, 30, 200)

    def save(colour):
        strip = np.zeros((16, 64, 4), np.uint8)
        for number in range(4):
            strip[4 + number :, 16 * number + 3 : 16 * number + 13] = *colour, 255
        Image.fromarray(strip).save(target := path.with_name("saving.png") if by_rename else path)
        target.replace(path)

    def wait_to_see(colour):
        artist.wait(lambda: (pixels_of(artist.window.preview.canvas) == colour).all(2).any())

    save(red)
    artist.drop(path)
    artist.editor.apply("Rename", lambda document: rename_animation(document, 0, "ooze"))
    artist.editor.apply("Retime", lambda d: d.but(animations=(d.animations[0].retimed({1: Fraction(1, 60)}),)))
    before, steps = artist.document, artist.editor.tab.history.position
    wait_to_see(red)
    for colour in (green, blue):  # the second save shows that the first did not end the watch
        save(colour)
        wait_to_see(colour)

    assert artist.window.playback.playing
    assert (artist.document.frames, artist.document.animations) == (before.frames, before.animations)
    assert artist.editor.tab.history.position == steps + 2
    artist.keys("Ctrl+Z", "Ctrl+Z")
    wait_to_see(red)
    assert artist.document is before
