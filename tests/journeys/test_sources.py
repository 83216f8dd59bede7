"""Sheets come in from files of every kind and from the clipboard, and stay linked to where they came from."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from app import source_watch
from core.model.transparency import Mask
from tests.core.importers.samples import assert_frames, frames_of, packed_atlas, rgba_in, runs_of, saved
from tests.core.importers.test_opening import MAGENTA, figure
from tests.core.sources.test_write_back import painted
from tests.journeys.artist import LEFT


def art(first):
    return [figure(seed, size=16) for seed in range(first, first + 4)]


def shows(artist, frames):
    return np.array_equal(frames_of(artist.document), frames)


def paint(artist):
    artist.editor.apply("Paint", lambda document: painted(document, (8, 8), (1, 2, 3, 255)))


def undo_labels(artist):
    return [state.label for state in artist.editor.tab.history.states[1:]]


@pytest.fixture
def source(artist, tmp_path, monkeypatch):
    monkeypatch.setattr(source_watch, "PATIENCE_MS", 400)
    path = saved(np.hstack(art(0)), tmp_path / "hero_strip4.png")
    artist.drop(path)
    assert shows(artist, art(0))
    return path


def test_a_picture_offers_the_cut_of_its_descriptor(artist, tmp_path):
    path, frames = packed_atlas(tmp_path, "hash")
    path.rename(tmp_path / "page.json")
    artist.drop(tmp_path / "page.png")
    artist.click("Use Its Cut")
    artist.settle()
    assert_frames(artist.document, frames)
    assert len(artist.editor.tabs) == 1


def test_one_numbered_picture_offers_the_rest_and_more_can_be_added(artist, tmp_path):
    paths = [saved(pixels, tmp_path / f"walk{number + 8}.png") for number, pixels in enumerate(art(0))]
    artist.drop(paths[1])
    artist.click("Open All as Frames")
    artist.settle()
    assert shows(artist, art(0)) and [tab.name for tab in artist.editor.tabs] == ["walk"]
    with artist.answering(saved(figure(4, MAGENTA, 16), tmp_path / "extra.bmp")):
        artist.menu("file.add_frames")
    assert shows(artist, [*art(0), figure(4, size=16)])
    assert runs_of(artist.document) == {"walk": [0, 1, 2, 3, 4]}
    artist.keys("Ctrl+Z")
    assert shows(artist, art(0))


def test_a_folder_opens_and_is_watched(artist, tmp_path):
    for number, pixels in enumerate(art(0)[:3]):
        saved(pixels, tmp_path / f"{number}.png")
    with artist.answering(tmp_path):
        artist.menu("file.open_folder")
    assert shows(artist, art(0)[:3])
    saved(art(0)[3], tmp_path / "3.png")
    artist.wait(lambda: "1 frame added" in artist.notices)
    assert shows(artist, art(0))


def test_a_mask_beside_its_sprite_is_offered(artist, tmp_path):
    saved(figure(1)[..., 3] == 0, tmp_path / "hero_mask.bmp")
    artist.drop(saved(figure(1, (0, 0, 0, 255))[..., :3], tmp_path / "hero.bmp"))
    artist.click("Use as Mask")
    assert isinstance(artist.document.transparency, Mask)
    np.testing.assert_array_equal(artist.document.transparency.plane.read(), figure(1)[..., 3])


def test_a_sprite_dropped_with_its_mask_makes_one_document(artist, tmp_path):
    mask = saved(figure(1)[..., 3] == 0, tmp_path / "HERO_MASK.BMP")
    artist.drop(mask, saved(figure(1, (0, 0, 0, 255))[..., :3], tmp_path / "hero.bmp"))
    assert [tab.name for tab in artist.editor.tabs] == ["hero"]
    np.testing.assert_array_equal(artist.document.transparency.plane.read(), figure(1)[..., 3])


def test_a_picture_that_is_only_named_like_a_mask_opens_by_itself(artist, tmp_path):
    artist.drop(saved(figure(1), tmp_path / "hero.png"), saved(figure(2), tmp_path / "hero_m.png"))
    artist.click("Open Separately")
    artist.settle()
    assert [tab.name for tab in artist.editor.tabs] == ["hero", "hero_m"]
    assert not any(isinstance(tab.document.transparency, Mask) for tab in artist.editor.tabs)


def test_a_very_long_strip_opens_at_its_start_and_can_be_scrolled_or_fitted(artist, tmp_path):
    artist.drop(saved(np.hstack([figure(seed, size=16) for seed in range(200)]), tmp_path / "long.png"))
    seen = artist.viewer.visible_rect
    assert artist.viewer.viewport.zoom > 1 and seen.x <= 0 and seen.y <= 0 and seen.bottom >= 16
    bar = artist.find("Scroll across")
    QTest.mousePress(bar, LEFT, pos=QPoint(8, 5))
    QTest.mouseMove(bar, end := QPoint(bar.width() - 1, 5))
    QTest.mouseRelease(bar, LEFT, pos=end)
    seen = artist.viewer.visible_rect
    assert 3000 < seen.x < 3200 <= seen.right and not artist.editor.selection.frames
    artist.keys("Ctrl+0")
    assert not bar.isVisible()
    assert artist.viewer.visible_rect.intersection(artist.document.sheet.rect) == artist.document.sheet.rect


def test_the_clipboard_becomes_a_sheet(artist):
    QGuiApplication.clipboard().clear()
    artist.keys("Ctrl+Shift+V")
    assert "no picture on the clipboard" in artist.notices
    pixels = np.hstack([figure(seed, MAGENTA, 16) for seed in range(4)])
    QGuiApplication.clipboard().setImage(QImage(pixels.data, 64, 16, QImage.Format.Format_RGBA8888).copy())
    artist.keys("Ctrl+Shift+V")
    artist.settle()
    QGuiApplication.clipboard().clear()
    assert shows(artist, art(0)) and artist.editor.tab.modified


def test_a_half_written_source_is_waited_for(artist, source):
    content = saved(np.hstack(art(4)), source.with_name("next.png")).read_bytes()
    source.write_bytes(content[:200])
    artist.wait(lambda: "cut short" in artist.notices)
    assert shows(artist, art(0))
    with source.open("ab") as file:
        file.write(content[200:])
    artist.wait(lambda: shows(artist, art(4)))
    assert undo_labels(artist) == ["Reload hero_strip4.png"]
    assert not artist.editor.tab.modified


def test_a_strip_that_gains_a_cell_offers_to_frame_it(artist, source):
    longer = [*art(0), figure(9, size=16)]
    saved(np.hstack(longer), source)
    artist.wait(lambda: "new art" in artist.notices)
    assert shows(artist, art(0))
    artist.click("Cut Again")
    assert shows(artist, longer)
    assert list(runs_of(artist.document).values()) == [[0, 1, 2, 3, 4]]


def test_edits_on_both_sides_are_asked_about(artist, source):
    paint(artist)
    mine = [frames_of(artist.document)[0], *art(4)[1:]]
    saved(np.hstack(art(4)), source)
    artist.wait(lambda: "in frame 0 was edited here too" in artist.notices)
    artist.click("Keep Mine")
    artist.settle()
    assert shows(artist, mine) and undo_labels(artist) == ["Paint", "Reload hero_strip4.png"]
    saved(np.hstack(art(8)), source)
    artist.wait(lambda: "edited here too" in artist.notices)
    artist.click("Load Theirs")
    artist.wait(lambda: shows(artist, art(8)))
    artist.keys("Ctrl+Z")
    assert shows(artist, mine)


def test_a_vanished_source_loses_nothing_and_can_be_found_again(artist, source, tmp_path):
    (tmp_path / "moved").mkdir()
    moved = source.rename(tmp_path / "moved/hero.png")
    artist.wait(lambda: "is missing" in artist.notices)
    assert shows(artist, art(0)) and artist.editor.tab.modified
    with artist.answering(moved):
        artist.click("Locate…")
    saved(np.hstack(art(4)), moved)
    artist.wait(lambda: shows(artist, art(4)))


def test_a_project_catches_up_with_its_source(artist, source, tmp_path):
    with artist.answering(tmp_path / "hero.loom"):
        artist.keys("Ctrl+S")
    artist.keys("Ctrl+W")
    saved(np.hstack(art(4)), source)
    artist.drop(tmp_path / "hero.loom")
    artist.wait(lambda: shows(artist, art(4)))
    assert artist.editor.tab.modified
    artist.keys("Ctrl+Z")
    assert shows(artist, art(0))


def test_the_sheet_is_written_back_and_the_link_goes_on(artist, source):
    paint(artist)
    with artist.answering("Write"):
        artist.keys("Ctrl+Alt+S")
    assert rgba_in(source)[8, 8].tolist() == [1, 2, 3, 255]
    assert not artist.editor.tab.modified
    saved(np.hstack(art(4)), source)
    artist.wait(lambda: shows(artist, art(4)))
    assert undo_labels(artist) == ["Paint", "Reload hero_strip4.png"]


def test_what_the_format_cannot_hold_is_said_first(artist, tmp_path):
    path = saved(np.hstack(art(0))[..., :3], tmp_path / "hero.jpg")
    before = path.read_bytes()
    artist.drop(path)
    paint(artist)

    def read_and_decline(dialog):
        assert isinstance(dialog, QMessageBox) and "cannot hold the exact colour" in dialog.text()
        artist.keys("Return")

    with artist.answering(read_and_decline):
        artist.menu("file.write_back")
    assert path.read_bytes() == before
