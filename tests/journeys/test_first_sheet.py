"""A first sheet, from the Open dialog to an exported mask and a reopened project."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from core.base.geometry import Rect
from tests.journeys.artist import CTRL, NO_KEYS, pixels_of

GROUND, BEHIND = (20, 110, 130), (64, 32, 200)
COATS = [(230, 40, 40), (40, 200, 60), (250, 220, 50), (240, 240, 250)]
ART = np.full((22, 2 + 4 * 17, 3), GROUND, np.uint8)  # cells of 16x20 from (2, 1), a pixel apart
_y, _x = np.mgrid[:20, :16]
FIGURE = abs(_x - 7.5) + abs(_y - 9.5) < 8
for _number, _coat in enumerate(COATS):
    ART[1:21, 2 + 17 * _number :][:, :16][FIGURE] = _coat
ART[0], ART[-1], ART[:, 0] = (90, 90, 90), (91, 91, 91), (92, 92, 92)  # so that no key is evident


@pytest.fixture
def sheet(tmp_path):
    Image.fromarray(ART).save(path := tmp_path / "gems.bmp")
    return path


def previewed(artist):
    """The frame as the preview's canvas shows it, a sample for each of its pixels."""
    canvas = artist.window.preview.canvas
    picture, screen = canvas.picture, pixels_of(canvas)
    corner = canvas.transform(picture).map(QPointF(picture.origin.x - 8, picture.origin.y - 20))
    zoom = int(picture.zoom)
    return screen[int(corner.y()) :: zoom, int(corner.x()) :: zoom][:20, :16]


def wait_to_see(artist, coat, ground):
    expected = np.where(FIGURE[..., None], coat, ground)
    artist.wait(lambda: np.array_equal(previewed(artist), expected))


def shown_on_sheet(artist, x, y):
    at = artist.on_sheet(x, y)
    return tuple(pixels_of(artist.viewer)[int(at.y()), int(at.x())])


def test_from_a_first_sheet_to_its_mask_and_project(artist, sheet, tmp_path):
    with artist.answering(sheet):
        artist.keys("Ctrl+O")
    artist.click("Pick the Key")
    artist.stroke((3, 18))
    artist.settle()
    assert shown_on_sheet(artist, 3, 18) != GROUND
    artist.click("View: Pixels")
    assert shown_on_sheet(artist, 3, 18) == GROUND
    artist.click("View: Mask")
    assert [shown_on_sheet(artist, 3, 18), shown_on_sheet(artist, 9, 10)] == [(255, 255, 255), (0, 0, 0)]

    artist.click("Cut as: Grid")
    artist.settle()
    for name, value in (
        ("Offset x", 2),
        ("Offset y", 1),
        ("Spacing x", 1),
        ("Spacing y", 1),
        ("Cell width", 16),
        ("Cell height", 20),
    ):
        artist.type_into(name, value)
    artist.wait(
        lambda: [f.rect for f in artist.document.frames.values()] == [Rect(2 + 17 * n, 1, 16, 20) for n in range(4)]
    )

    def choose_colour(dialog):
        dialog.setCurrentColor("#" + bytes(BEHIND).hex())
        artist.keys("Return")

    with artist.answering(choose_colour):
        artist.find("Background").menu().actions()[1].trigger()
    for coat in COATS:  # it plays by itself
        wait_to_see(artist, coat, BEHIND)
    artist.wait(lambda: artist.window.preview.fps.text().split()[0].isdigit())

    artist.viewer.setFocus()
    artist.keys("Return")
    while artist.window.playback.step != 2:
        artist.keys(".")
    for mode, ground in (
        ("Copy", GROUND),
        ("Key", BEHIND),
        ("Copy", GROUND),
        ("Alpha", BEHIND),
        ("Copy", GROUND),
        ("Mask", BEHIND),
    ):
        artist.click(f"Blit mode: {mode}")
        wait_to_see(artist, COATS[2], ground)
    artist.click("Raw")
    wait_to_see(artist, COATS[2], np.bitwise_or(BEHIND, GROUND))

    def export(dialog):
        artist.type_into("File", tmp_path / "mask.png", then=None)
        artist.wait(lambda: not dialog.preview.working)
        artist.click("Export")

    with artist.answering(export):
        artist.menu("file.export_mask")
    assert np.array_equal(Image.open(tmp_path / "mask.png"), (ART == GROUND).all(2))

    with artist.answering(tmp_path / "gems.loom"):
        artist.keys("Ctrl+S")
    saved = artist.document
    artist.keys("Ctrl+W")
    assert not artist.document.frames
    recent = artist.window.ui_actions["file.recent"].menu()
    recent.popup(QPoint(0, 0))
    artist.drag(recent, recent.actionGeometry(recent.actions()[0]).center())
    artist.settle()
    assert artist.document == saved
    wait_to_see(artist, COATS[0], np.bitwise_or(BEHIND, GROUND))


def test_the_sample_is_playing_at_the_start_and_a_paused_or_hidden_preview_composes_nothing(artist, qtbot):
    playback, loop = artist.window.playback, artist.window.preview.loop
    first = playback.step
    artist.wait(lambda: playback.step != first)

    def composed_in_a_while():
        qtbot.wait(100)
        before = loop.composed
        qtbot.wait(200)
        return loop.composed - before

    artist.keys("Return")
    artist.wait(lambda: composed_in_a_while() == 0)
    artist.keys("Return")
    artist.wait(lambda: composed_in_a_while() > 0)
    artist.window.preview_dock.hide()
    artist.wait(lambda: composed_in_a_while() == 0)


def test_the_wheel_zooms_about_the_cursor_and_the_middle_button_pans(artist):
    viewer, at = artist.viewer, artist.on_sheet(100, 50)
    zoom = viewer.viewport.zoom
    turn = QWheelEvent(
        at, at, QPoint(), QPoint(0, 360), Qt.MouseButton.NoButton, NO_KEYS, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(viewer, turn)
    assert viewer.viewport.zoom > zoom
    assert (artist.on_sheet(100, 50) - at).manhattanLength() <= 1
    artist.drag(viewer, at, at + QPointF(30, -20), button=Qt.MouseButton.MiddleButton)
    assert (artist.on_sheet(100, 50) - at - QPointF(30, -20)).manhattanLength() <= 1
    artist.keys("Ctrl+0")
    assert viewer.viewport.zoom == zoom


def test_frames_are_selected_by_click_drag_and_ctrl(artist):
    artist.stroke((60, 60), (150, 70))
    assert artist.editor.selection.frames == (7, 8, 9)
    artist.stroke((110, 60), modifiers=CTRL)
    assert artist.editor.selection.frames == (7, 9)
    artist.stroke((10, 110))
    assert (artist.editor.selection.frames, artist.editor.animation.name) == ((14,), "attack")
