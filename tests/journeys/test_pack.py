"""A folder of strips, from the drop to the engine's files, and again whenever the art changes."""

import shutil

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app import source_watch
from tests.core.importers.packs.samples import (
    MAGENTA,
    assert_plays,
    figures,
    layered_sprite,
    played,
    save_document,
    save_strip,
)
from tests.core.importers.samples import opened, rgba_in
from tests.journeys.test_export import caught_up, open_dialog, press_export


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(source_watch, "PATIENCE_MS", 200)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "knight"


@pytest.fixture
def art(folder):
    art = {name: figures(number, 6) for number, name in enumerate(("Attack1", "Attack2", "Idle"))}
    for name, frames in art.items():
        save_strip(folder / f"{name}.png", frames, MAGENTA if name == "Idle" else None)
    save_strip(folder / "Preview.png", figures(9, 1, (60, 40)), MAGENTA)
    return art


def choose_file(artist, name):
    artist.panel("Sources")
    files = artist.find("Source files")
    (item,) = files.findItems(name, Qt.MatchFlag.MatchExactly)
    files.scrollToItem(item)
    QTest.mouseClick(files.viewport(), Qt.MouseButton.LeftButton, pos=files.visualItemRect(item).center())
    return item


def test_drop_fix_one_cut_export_and_change_one_source(artist, folder, art, tmp_path):
    artist.drop(folder)
    assert_plays(artist.document, art)
    assert "Preview.png" in artist.notices

    choose_file(artist, "Attack2.png")  # each of its frames is really two figures wide
    artist.type_into("Cell width", 32)
    artist.wait(lambda: len(played(artist.document)["Attack2"]) == 3)
    art["Attack2"] = np.hsplit(np.hstack(art["Attack2"]), 3)
    assert_plays(artist.document, art)
    assert artist.editor.animation.name == "Attack2"

    open_dialog(artist)
    artist.choose("Format", "JSON atlas (hash)")
    artist.type_into("File", tmp_path / "game/knight.json", then="Tab")
    caught_up(artist)
    press_export(artist)
    assert_plays(opened(tmp_path / "game/knight.json").document, art)

    before = artist.document
    save_strip(folder / "Attack2.png", new := figures(7, 8))
    artist.wait(lambda: "Reloaded Attack2.png. 1 frame added." in artist.notices)
    assert_plays(artist.document, art | {"Attack2": np.hsplit(np.hstack(new), 4)})
    assert all(artist.document.frames[id] == frame for id, frame in before.frames.items())
    artist.viewer.setFocus()
    artist.keys("Ctrl+Z")
    assert_plays(artist.document, art)


@pytest.mark.parametrize("by_notice", [True, False])
def test_a_reload_offers_to_export_again_until_that_is_done(artist, folder, art, tmp_path, by_notice):
    artist.drop(folder)
    open_dialog(artist)
    artist.choose("Format", "JSON atlas (hash)")
    artist.type_into("File", atlas := tmp_path / "game/knight.json", then="Tab")
    caught_up(artist)
    press_export(artist)
    save_strip(folder / "Attack2.png", new := figures(7, 6))
    artist.wait(lambda: "changed since it was exported" in artist.notices)
    artist.click("Repeat Export") if by_notice else artist.keys("Ctrl+Shift+X")
    artist.settle()
    assert_plays(opened(atlas).document, art | {"Attack2": new})
    assert "changed since" not in artist.notices


def test_new_and_set_aside_files_are_added_and_a_source_unlinked(artist, folder, art):
    artist.drop(folder)
    save_strip(folder / "Jump.png", jump := figures(5, 4))
    artist.wait(lambda: "Jump.png is new" in artist.notices)
    artist.click("Add")
    artist.settle()
    assert_plays(artist.document, art | {"Jump": jump})
    choose_file(artist, "Preview.png")
    artist.click("Add to the sheet")
    artist.settle()
    assert "Preview" in played(artist.document)
    choose_file(artist, "Idle.png")
    artist.click("Unlink")
    assert choose_file(artist, "Idle.png").text(1) == "unlinked"


def test_a_moved_pack_is_relinked_from_one_file(artist, folder, art, tmp_path):
    artist.drop(folder)
    moved = shutil.move(folder, tmp_path / "moved")
    artist.wait(lambda: "missing" in artist.notices)
    assert choose_file(artist, "Idle.png").text(1) == "missing"
    save_strip(moved / "Attack1.png", new := figures(7, 6))
    with artist.answering(moved / "Idle.png"):
        artist.click("Relink")
    artist.wait(lambda: "Reloaded Attack1.png" in artist.notices)
    assert_plays(artist.document, art | {"Attack1": new})
    assert choose_file(artist, "Idle.png").text(1) == "6 frames, 16×16"


def test_each_character_of_a_pack_can_have_its_own_tab(artist, folder):
    for number, name in enumerate(("elf/Idle", "elf/Run", "orc/Idle", "orc/Run")):
        save_strip(folder / f"{name}.png", figures(number, 4))
    artist.drop(folder)
    artist.click("Open Each Separately")
    artist.settle()
    assert {tab.name: list(played(tab.document)) for tab in artist.editor.tabs} == {
        "elf": ["Idle", "Run"],
        "orc": ["Idle", "Run"],
    }


def test_paint_is_written_back_to_its_own_file(artist, folder, art):
    artist.drop(folder)
    before = {path: rgba_in(path) for path in folder.iterdir()}
    artist.keys("B")
    artist.stroke(artist.document.frames[7].rect.origin)
    with artist.answering("Write"):
        artist.menu("file.write_back")
    changed = {path.name: np.argwhere((rgba_in(path) != old).any(2)).tolist() for path, old in before.items()}
    assert {name: places for name, places in changed.items() if places} == {"Attack2.png": [[0, 16]]}
    assert not artist.editor.tab.modified


def test_closing_a_layered_file_offers_to_write_it_back(artist, tmp_path):
    artist.drop(path := save_document(layered_sprite(1, ["body", "hat"]), tmp_path / "hero.aseprite"))
    artist.keys("B")
    artist.stroke((0, 0))
    tab = artist.editor.tab
    with artist.answering("Write Back"):
        artist.keys("Ctrl+W")
    assert tab not in artist.editor.tabs
    assert played(opened(path).document)["Animation 1"][0][0, 0, 3] == 255
