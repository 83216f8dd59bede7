"""The start screen's tasks, each done to the end on its sample."""

import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtWidgets import QApplication, QFrame

import resources
from app.folders import samples_folder
from core.compositor.cutout import cut_out
from core.importers.images import read_rgba
from tests.core.importers.samples import opened
from tests.journeys.test_export import name_it, open_dialog, press_export
from widgets.manual.window import ManualWindow
from widgets.shell.start_bar import StartBar

ORIGINALS = resources.FOLDER / "samples"


@pytest.fixture(autouse=True)
def installation_is_left_alone():
    def contents():
        return {path: path.read_bytes() for path in ORIGINALS.rglob("*") if path.is_file()}

    before = contents()
    yield
    assert contents() == before


def start(artist, task):
    artist.click(task)
    artist.settle()


def export(artist, format, path):
    open_dialog(artist)
    artist.choose("Format", format)
    name_it(artist, path)
    press_export(artist)


def test_the_layered_character_goes_back_to_aseprite_and_the_copy_is_kept(artist):
    start(artist, "Edit layers")
    layers = artist.document.sheet.paths
    assert {"shadow", "Moss/cap", "lantern"} <= set(layers) and len(artist.editor.tabs) == 1
    artist.keys("B")
    artist.stroke((2, 2))
    with artist.answering("Write"):
        artist.keys("Ctrl+Alt+S")
    artist.wait(lambda: "Wrote" in artist.notices)
    written = opened(samples_folder() / "moss.aseprite").document
    assert written.sheet.paths == layers and cut_out(written).ink[2, 2]
    artist.keys("Ctrl+W")
    start(artist, "Edit layers")
    assert cut_out(artist.document).ink[2, 2]


def test_the_pack_goes_to_godot(artist, tmp_path):
    start(artist, "Export a pack")
    assert {each.name: len(each.steps) for each in artist.document.animations} == {"Hop": 8, "Hurt": 4, "Idle": 6}
    export(artist, "Godot 4 scene", tmp_path / "slime.tscn")
    assert all(f'"{name}"' in (tmp_path / "slime.tres").read_text() for name in ("Hop", "Hurt", "Idle"))


def test_the_blurry_picture_becomes_a_clean_gif(artist, tmp_path):
    start(artist, "Restore art")
    artist.wait(lambda: "enlarged" in artist.notices)
    assert len(artist.window.notices.texts) == 1
    start(artist, "Restore")
    export(artist, "GIF", tmp_path / "walk.gif")
    with Image.open(tmp_path / "walk.gif") as gif:
        frames = np.array([np.array(frame.convert("RGBA")) for frame in ImageSequence.Iterator(gif)])
    assert frames.shape == (6, 48, 48, 4) and not frames[:, 0, 0, 3].any()
    assert len(np.unique(frames.reshape(-1, 4), axis=0)) < 24


def test_a_new_sheet_is_one_click_away(artist):
    with artist.answering(lambda dialog: dialog.accept()):
        artist.click("Start drawing")
    assert not cut_out(artist.document).ink.any() and not artist.window.findChild(StartBar).isVisible()


def test_show_me_how_opens_the_page(artist):
    artist.menu("sample.sheet")
    artist.settle()
    artist.click("Show Me How")
    (manual,) = [each for each in QApplication.topLevelWidgets() if isinstance(each, ManualWindow) and each.isVisible()]
    assert manual.page.source().fileName() == "first-sheet.md"


def test_a_deleted_file_of_a_sample_comes_back(artist):
    start(artist, "Export a pack")
    artist.keys("Ctrl+W")
    (samples_folder() / "slime" / "Hop.png").unlink()
    start(artist, "Export a pack")
    assert np.array_equal(read_rgba(samples_folder() / "slime" / "Hop.png"), read_rgba(ORIGINALS / "slime" / "Hop.png"))


def test_with_nowhere_to_put_the_copy_it_says_so_above_the_tasks(artist):
    samples_folder().write_text("a file in the folder's place")
    start(artist, "Edit layers")
    assert "moss.aseprite" in artist.notices and artist.editor.tab.path is None
    card = artist.window.findChild(QFrame, "notice")
    assert card.geometry().bottom() < artist.window.findChild(StartBar).y()


@pytest.mark.parametrize("how", ["paint", "close"])
def test_the_tasks_give_way(artist, how):
    bar = artist.window.findChild(StartBar)
    assert bar.isVisible()
    if how == "paint":
        artist.keys("B")
        artist.stroke((2, 2))
        artist.keys("Ctrl+Z")
    else:
        artist.click("Hide the ways to start")
    assert not bar.isVisible()


def test_the_tasks_never_overhang_the_sheet(artist):
    bar = artist.window.findChild(StartBar)
    artist.window.resize(1200, 768)
    artist.settle()
    assert bar.isVisible() and artist.viewer.rect().contains(bar.geometry())
    artist.keys("Shift+F3")
    assert not bar.isVisible()
