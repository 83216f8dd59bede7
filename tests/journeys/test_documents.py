"""Opening, saving and closing: unsaved work is marked, and asked about on every way out."""

import numpy as np
import pytest
from PIL import Image

from core.base.progress import Progress
from core.importers import loom


@pytest.fixture
def sheet(tmp_path):
    pixels = np.zeros((16, 64, 4), np.uint8)
    for frame in range(4):
        pixels[3:14, 16 * frame + 4 : 16 * frame + 12] = (60 * frame, 200, 90, 255)
    Image.fromarray(pixels).save(path := tmp_path / "héro & co.png")
    return path


def delete_a_frame(artist, x=8):
    artist.keys("S")
    artist.stroke((x, 8))
    artist.keys("Del")


def frame_count(path):
    return len(loom.read(path, Progress()).document.frames)


def test_a_dropped_sheet_takes_the_samples_place_and_a_second_gets_a_tab(artist, sheet, tmp_path):
    Image.open(sheet).save(other := tmp_path / "other.bmp")
    artist.drop(sheet)
    artist.drop(other)
    artist.drop(sheet)
    assert [tab.path for tab in artist.editor.tabs] == [sheet, other]
    assert artist.window.windowTitle() == "héro & co.png – Spriteloom"


def test_a_bad_file_is_named_and_the_open_document_is_untouched(artist, sheet, tmp_path):
    artist.drop(sheet)
    before = artist.document
    (bad := tmp_path / "broken.png").write_bytes(sheet.read_bytes()[:60])
    artist.drop(bad)
    assert "broken.png" in artist.notices
    assert artist.document is before
    assert len(artist.editor.tabs) == 1


@pytest.mark.parametrize("way_out", ["Ctrl+W", "Ctrl+Q"])
def test_leaving_asks_and_cancel_keeps_the_work(artist, sheet, way_out):
    artist.drop(sheet)
    delete_a_frame(artist)
    assert "•" in artist.window.windowTitle()
    with artist.answering("Cancel"):
        artist.keys(way_out)
    assert artist.window.isVisible()
    assert len(artist.document.frames) == 3


def test_quitting_saves_and_joins_the_loop(artist, sheet, tmp_path):
    artist.drop(sheet)
    delete_a_frame(artist)
    with artist.answering("Save", tmp_path / "kept"):
        artist.keys("Ctrl+Q")
    assert frame_count(tmp_path / "kept.loom") == 3
    assert not artist.window.isVisible()
    assert not artist.window.preview.loop.isRunning()


def test_a_save_that_fails_keeps_the_window_open(artist, sheet, tmp_path):
    artist.drop(sheet)
    with artist.answering(project := tmp_path / "a.loom"):
        artist.keys("Ctrl+S")
    delete_a_frame(artist)
    project.unlink()
    project.mkdir()
    with artist.answering("Save", "Replace"):
        artist.keys("Ctrl+Q")
    assert artist.window.isVisible()
    assert "a.loom" in artist.notices


def test_saving_over_a_project_that_changed_on_disk_asks(artist, sheet, tmp_path):
    artist.drop(sheet)
    with artist.answering(project := tmp_path / "a.loom"):
        artist.keys("Ctrl+S")
    delete_a_frame(artist)
    artist.keys("Ctrl+S")
    artist.settle()
    assert frame_count(project) == 3

    project.write_bytes(b"someone else's work")
    with artist.answering("Cancel"):
        artist.keys("Ctrl+S")
    assert project.read_bytes() == b"someone else's work"
    with artist.answering("Replace"):
        artist.keys("Ctrl+S")
    assert frame_count(project) == 3


def test_the_history_panel_goes_back_and_forward(artist, sheet):
    artist.drop(sheet)
    delete_a_frame(artist)
    delete_a_frame(artist, 24)
    steps = artist.find("History", artist.panel("History"))
    for row, frames in ((0, 4), (2, 2), (1, 3)):
        artist.drag(steps.viewport(), steps.visualRect(steps.model().index(row)).center())
        assert len(artist.document.frames) == frames


def test_none_of_many_bad_files_is_refused_in_silence(artist, tmp_path):
    paths = [tmp_path / f"{name}.png" for name in "abcdef"]
    for path in paths:
        path.write_text("no picture")
    artist.drop(*paths)
    assert [path.name for path in paths if path.name not in artist.notices] == []


def test_closing_the_last_document_offers_a_way_to_begin(artist):
    artist.keys("Ctrl+W")
    assert not artist.document.animations
    artist.click("Export a pack")
    artist.settle()
    assert [tab.name for tab in artist.editor.tabs] == ["slime"]
