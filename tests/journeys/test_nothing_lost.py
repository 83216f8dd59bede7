"""The window drops no work without a question, and acts on nothing but what the artist is looking at."""

import os
import shutil
import unicodedata
import zipfile

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from app.folders import state_folder
from app.recovery import RecoveryFolder, RecoveryOrigin, write_copy
from core.base.progress import Progress
from core.importers import loom
from tests.journeys.artist import LEFT, NO_KEYS, RIGHT
from tests.journeys.painter import new_sheet
from tests.journeys.timeline_hands import BODIES, CELL, open_walk
from tests.links import make_link

AGAIN = "Choose Another Name"
GREEN = (0, 255, 0, 255)


@pytest.fixture
def walk(artist, tmp_path):
    return open_walk(artist, tmp_path)


@pytest.fixture
def project(artist, walk, tmp_path):
    return save_as(artist, tmp_path / "héro.loom")


def save_as(artist, path, *answers):
    with artist.answering(path, *answers):
        artist.keys("Ctrl+Shift+S")
    return path


def saying(artist, text, button):
    """An answer to a question that must hold `text`."""

    def answer(dialog):
        assert text in dialog.text()
        artist.click(button, dialog)

    return answer


def cancel(dialog):
    dialog.reject()


def opened(path):
    return loom.read(path, Progress()).document


def pixels(artist):
    return artist.document.sheet.layers[0].plane.read()


def frames_changed(artist, before):
    return sorted({int(x) // CELL for x in np.nonzero((pixels(artist) != before).any(axis=(0, 2)))[0]})


def outline(artist, *corners):
    artist.keys("M")
    artist.stroke(*corners)


def copy_green(width, height):
    image = QImage(width, height, QImage.Format.Format_ARGB32)
    image.fill(0xFF00FF00)
    QGuiApplication.clipboard().setImage(image)


def replace_on_disk(project):
    blank = opened(project).but(frames={}, animations=(), source=None)
    project.write_bytes(loom.ProjectEncoder().encode(blank, project, Progress()))


# The only copy


@pytest.mark.parametrize("way_out", ["Ctrl+W", "Ctrl+Q"])
def test_leaving_a_project_that_was_deleted_asks_and_saves_it_again(artist, project, way_out):
    document = artist.document
    project.unlink()
    with artist.answering(saying(artist, "héro.loom has been deleted", "Cancel")):
        artist.keys(way_out)
    assert artist.document is document
    with artist.answering("Save"):
        artist.keys(way_out)
    assert opened(project) == document


def test_closing_a_project_that_was_replaced_asks_and_both_can_be_kept(artist, project, tmp_path):
    document = artist.document
    replace_on_disk(project)
    with artist.answering(saying(artist, "has been replaced", "Save"), "Save As…", tmp_path / "mine.loom"):
        artist.keys("Ctrl+W")
    assert opened(tmp_path / "mine.loom") == document
    assert not opened(project).frames


def test_a_project_that_was_put_back_unchanged_closes_unasked(artist, project):
    content = project.read_bytes()
    project.unlink()
    artist.wait(lambda: artist.editor.tab.modified)
    project.write_bytes(content)
    os.utime(project, (1, 1))
    with artist.answering():
        artist.keys("Ctrl+W")
    assert artist.editor.tab.project is None


def test_closing_a_picture_that_was_deleted_asks(artist, walk, tmp_path):
    (tmp_path / "walker.png").unlink()
    with artist.answering(saying(artist, "walker.png has been deleted", "Cancel")):
        artist.keys("Ctrl+W")
    assert len(artist.document.frames) == 6


def test_a_project_that_goes_missing_has_a_recovery_copy_until_it_is_saved(artist, project):
    def copies():
        return list(state_folder().glob("recovery/*/*.loom"))

    project.unlink()
    artist.wait(copies)
    assert opened(copies()[0]) == artist.document
    assert "•" in artist.window.windowTitle() and "only copy" in artist.notices
    artist.keys("Ctrl+S")
    artist.wait(lambda: not copies())
    assert "•" not in artist.window.windowTitle()
    project.unlink()  # the new file is watched too
    artist.wait(copies)


def test_opening_a_replaced_project_shows_the_file_and_keeps_the_tab(artist, project):
    replace_on_disk(project)
    artist.drop(project)
    artist.drop(project)
    assert [len(tab.document.frames) for tab in artist.editor.tabs] == [6, 0]


def test_opening_a_project_through_a_link_goes_to_its_tab(artist, project, tmp_path):
    link = make_link(tmp_path / "shortcut.loom", project)
    artist.drop(link)
    assert [tab.project for tab in artist.editor.tabs] == [project]


def test_recovered_work_does_not_come_forward_under_a_dialog_about_another_tab(artist, project):
    folder = RecoveryFolder.create()
    write_copy(folder.path / "a.loom", project.read_bytes(), RecoveryOrigin(b"lost"))
    folder.release()
    artist.window.autosave.offer_abandoned_work()

    def wait_and_cancel(dialog):
        artist.settle()
        assert artist.editor.tab.project == project
        dialog.reject()

    with artist.answering(wait_and_cancel):
        artist.find("Recover").click()  # no events between the two: the copy is still being read
        artist.window.ui_actions["file.export"].trigger()
    artist.wait(lambda: artist.editor.tab.name == "lost")


def test_the_sample_stays_if_it_has_work_to_redo(artist, tmp_path):
    artist.keys("Shift+N", "Ctrl+Z")
    open_walk(artist, tmp_path)
    artist.keys("Ctrl+Tab", "Ctrl+Y")
    assert artist.editor.tab.name == "Pip (sample)" and len(artist.document.sheet.layers) == 2


# Save As


def test_save_as_never_takes_another_tabs_project_or_source_by_any_name(artist, project, tmp_path):
    make_link(tmp_path / "link.loom", project)
    make_link(tmp_path / "picture.loom", tmp_path / "walker.png")
    make_link(tmp_path / "folder", tmp_path)
    os.link(project, tmp_path / "hard.loom")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    new_sheet(artist, 8, 2)
    for name in ("héro", "HÉRO.LOOM", unicodedata.normalize("NFD", "héro.loom"), "link.loom", "folder/héro", "hard"):
        save_as(artist, tmp_path / name, saying(artist, "héro.loom is open in another tab", "Cancel"))
    save_as(artist, tmp_path / "picture.loom", saying(artist, "walker.png", AGAIN), cancel)
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before
    save_as(artist, project, AGAIN, tmp_path / "other.loom")
    assert len(opened(tmp_path / "other.loom").frames) == 2


def test_save_as_asks_before_it_replaces_a_file_that_is_not_its_own(artist, project, tmp_path):
    save_as(artist, project)
    (theirs := tmp_path / "hero.v2.loom").write_bytes(b"theirs")
    save_as(artist, tmp_path / "hero.v2", saying(artist, "hero.v2.loom already exists", "Cancel"))
    assert theirs.read_bytes() == b"theirs"
    save_as(artist, theirs, "Replace")
    assert opened(theirs) == artist.document


@pytest.mark.parametrize(("name", "format"), [("hero.png", "PNG sheet"), ("hero.GIF", "GIF"), ("hero.h", "C header")])
def test_save_as_another_format_leads_to_its_export(artist, walk, tmp_path, name, format):
    def export(dialog):
        assert artist.find("File").text() == str(tmp_path / name)
        assert artist.find("Format").currentText() == format
        artist.wait(artist.find("Export").isEnabled)
        artist.click("Export")

    save_as(artist, tmp_path / name, export)
    artist.wait((tmp_path / name).exists)
    assert not list(tmp_path.glob("*.loom"))
    if format != "C header":
        assert Image.open(tmp_path / name).format == format[:3]


def test_an_export_in_place_of_a_save_does_not_close_the_tab(artist, walk, tmp_path):
    artist.keys("Shift+N")
    with artist.answering("Save", tmp_path / "hero.png", cancel):
        artist.keys("Ctrl+W")
    assert len(artist.document.sheet.layers) == 2 and artist.editor.tab.modified


def test_save_as_the_source_itself_leaves_it_alone_and_offers_to_write_back(artist, walk, tmp_path):
    before = (source := tmp_path / "walker.png").read_bytes()
    artist.keys("B")
    artist.stroke((2, 2))
    save_as(artist, source, cancel)
    assert source.read_bytes() == before
    with artist.answering(saying(artist, "walker.png", "Cancel")):
        artist.click(artist.window.ui_actions["file.write_back"].text(), artist.viewer)


def test_save_as_a_format_that_is_only_read_says_so(artist, walk, tmp_path):
    save_as(artist, tmp_path / "hero.jpg", saying(artist, "does not write JPEG", AGAIN), tmp_path / "hero")
    assert [path.name for path in tmp_path.glob("hero*")] == ["hero.loom"]


# Undo history


def test_blank_layers_on_a_large_sheet_leave_the_history_whole(artist):
    new_sheet(artist, 256, 4, 4)
    history, first = artist.editor.tab.history, artist.document
    history.max_bytes = 2**20  # a quarter of one layer
    for _ in range(3):
        artist.keys("Shift+N")
        artist.settle()
    artist.menu("layer.delete")
    artist.settle()
    assert len(artist.document.sheet.layers) == 3 and "undo history" not in artist.notices
    artist.keys(*["Ctrl+Z"] * 4)
    assert artist.document is first


def test_dropping_undo_steps_is_said(artist, walk):
    artist.editor.tab.history.max_bytes = 20_000
    artist.keys("B")
    for y in range(6):
        artist.stroke((2, y), (6, y))
    assert "oldest steps are being dropped" in artist.notices
    assert any("older dropped" in label.text() for label in artist.panel("History").findChildren(QLabel))


# What a later version stored


def test_a_project_with_parts_that_saving_would_drop_is_refused_by_name(artist, project, tmp_path):
    with zipfile.ZipFile(shutil.copy(project, later := tmp_path / "later.loom"), "a") as archive:
        archive.writestr("tilesets/0.png", b"")
    artist.drop(later)
    assert "later.loom" in artist.notices and "tilesets/0.png" in artist.notices
    assert len(artist.editor.tabs) == 1


# Keys go to what is outlined


def test_after_a_click_in_the_timeline_the_edit_keys_act_on_the_outlined_pixels(artist, walk):
    def on_step(step, keys):
        before = pixels(artist)
        walk.click_step(step)
        artist.keys(keys)
        assert walk.frames == list(range(6))
        return frames_changed(artist, before)

    outline(artist, (14, 12), (17, 15))
    assert on_step(2, "Ctrl+C") == []
    assert on_step(4, "Ctrl+V") == [4]
    assert tuple(pixels(artist)[13, 4 * CELL + 15]) == (*BODIES[2], 255)
    assert on_step(1, "Del") == [1]
    assert on_step(3, "Ctrl+X") == [3]
    assert on_step(5, "Ctrl+A") == []
    assert artist.window.paint_context.pixels.region.rect == (5 * CELL, 0, CELL, CELL)
    assert on_step(0, "Ctrl+J") == [0]


@pytest.mark.parametrize("select_none", ["Ctrl+D", "Esc"])
def test_with_nothing_outlined_the_keys_are_the_timelines_again(artist, walk, select_none):
    before = pixels(artist)
    outline(artist, (14, 12), (17, 15))
    walk.click_step(2)
    artist.keys(select_none, "Del")
    assert walk.frames == [0, 1, 3, 4, 5] and frames_changed(artist, before) == []


def test_paste_in_the_timeline_pastes_what_was_copied_last(artist, walk):
    before = pixels(artist)
    outline(artist, (14, 12), (17, 15))
    artist.keys("Ctrl+C", "Ctrl+D")
    walk.click_step(2)
    artist.keys("Ctrl+V", "Ctrl+D")
    walk.click_step(5)
    artist.keys("Ctrl+C", "Ctrl+V")
    assert walk.frames == [0, 1, 2, 3, 4, 5, 5] and frames_changed(artist, before) == [2]


def test_a_picture_from_another_program_is_pasted_into_the_step_that_was_clicked(artist, walk):
    copy_green(50, 4)
    for step in (1, 4, 2):
        before = pixels(artist)
        walk.click_step(step)
        artist.keys("Ctrl+V", "F")
        assert frames_changed(artist, before) == [step]


def test_delete_in_a_panels_list_takes_no_step(artist, walk):
    walk.click_step(2)
    rows = artist.find("History", artist.panel("History"))
    rows.setFocus()
    artist.keys("Del")
    assert walk.frames == list(range(6)) and "Nothing was deleted" in artist.notices


def test_a_steps_own_menu_acts_on_the_step_though_pixels_are_outlined(artist, walk):
    before = pixels(artist)
    outline(artist, (14, 12), (17, 15))
    artist.drag(walk.track, walk.on_step(2), button=RIGHT)
    at = walk.on_step(2).toPoint()
    QApplication.sendEvent(
        walk.track, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, walk.track.mapToGlobal(at))
    )
    menu = QApplication.activePopupWidget()
    QTest.mouseClick(menu, LEFT, NO_KEYS, menu.actionGeometry(artist.window.ui_actions["edit.delete"]).center())
    assert walk.frames == [0, 1, 3, 4, 5] and frames_changed(artist, before) == []


# Paint keeps to its frame


@pytest.mark.parametrize("width", [50, 500])
def test_a_paste_keeps_to_the_frame_unless_that_is_turned_off(artist, walk, width):
    before = pixels(artist)
    copy_green(width, 4)
    artist.keys("M")
    artist.stroke((CELL + 5, 5))
    artist.keys("Ctrl+V")
    assert frames_changed(artist, before) == [1]
    assert "Keep Paint Inside the Frame" in artist.notices
    artist.keys("Ctrl+Z")
    artist.menu("paint.in_frame")
    artist.keys("Ctrl+V")
    assert (pixels(artist) == GREEN).all(axis=2).sum() == width * 4


def test_a_selection_across_frames_is_cut_and_pasted_whole(artist, walk):
    before = pixels(artist)
    artist.keys("M", "Ctrl+A", "Ctrl+A", "Ctrl+X", "Shift+N", "Ctrl+V")
    assert not pixels(artist).any()
    assert np.array_equal(artist.document.sheet.layers[1].plane.read(), before)


@pytest.mark.parametrize("keys", ["Shift+Right", "Ctrl+R", "Ctrl+J"])
def test_pixels_that_are_nudged_turned_or_duplicated_keep_to_their_frame(artist, walk, keys):
    outline(artist, (CELL - 3, 4), (CELL - 1, 20))
    artist.keys("F")
    before = pixels(artist)
    artist.keys(keys)
    assert frames_changed(artist, before) == [0]


def test_dragged_pixels_go_to_the_frame_under_the_pointer_and_to_no_other(artist, walk):
    before = pixels(artist)
    outline(artist, (11, 8), (20, 27))
    artist.stroke((15, 15), (2 * CELL + 1, 15))
    assert frames_changed(artist, before) == [0, 2]
    artist.stroke((2 * CELL + 1, 15), (15, 15))
    assert frames_changed(artist, before) == []


# Notices


def test_a_notice_and_its_buttons_stay_with_their_tab(artist, tmp_path):
    def buttons():
        return [button.text() for button in artist.viewer.findChildren(QPushButton) if button.isVisible()]

    keyed = np.full((16, 16, 3), (255, 0, 255), np.uint8)
    keyed[4:12, 4:12] = 90
    Image.fromarray(keyed).save(tmp_path / "keyed.png")
    artist.drop(tmp_path / "keyed.png")
    artist.keys("B")
    artist.panel("Palette")
    artist.type_into("Hex colour", "#ff00ff")
    artist.stroke((6, 6))
    artist.keys("Del")
    shown = artist.notices
    assert "is the key" in shown and "No pixels are selected" in shown
    new_sheet(artist, 8, 2)
    assert (artist.notices, buttons()) == ("", [])
    artist.keys("Ctrl+Tab")
    assert (artist.notices, buttons()) == (shown, ["Use the Nearest That Shows"])


def test_a_file_that_cannot_be_opened_is_named_whichever_tab_comes_forward(artist, walk, tmp_path):
    (tmp_path / "bad.png").write_text("no picture")
    shutil.copy(tmp_path / "walker.png", tmp_path / "good.png")
    artist.drop(tmp_path / "bad.png", tmp_path / "good.png")
    assert artist.editor.tab.name == "good" and "bad.png" in artist.notices
