import json
import threading

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QListWidget, QProgressBar

from app.cli.main import main
from core.exporters.job.options import format_of
from core.importers.registry import WRITABLE
from core.model.export_job import ExportJob
from tests.core.exporters.engines import read_json
from tests.core.exporters.samples import MAGENTA, exported, keyed_document
from tests.core.importers.samples import opened, runs_of
from tests.journeys.artist import PATIENCE_MS, pixels_of

RED, CELL = (200, 40, 40), 24


@pytest.fixture
def sheet(tmp_path):
    """Two rows of four figures, each a little wider than the last."""
    pixels = np.full((2 * CELL, 4 * CELL, 3), MAGENTA, np.uint8)
    for row, column in np.ndindex(2, 4):
        cell = pixels[row * CELL :, column * CELL :]
        cell[8 + row : 22, 8 - column : 16 + column] = RED
        cell[12, 10 : 12 + column] = 255, 255, 255
    (tmp_path / "art").mkdir()
    Image.fromarray(pixels).save(tmp_path / "art/hero_24x24.png")
    return tmp_path.resolve() / "art/hero_24x24.png"


def open_dialog(artist, action="file.export"):
    artist.menu(action)
    dialog = QApplication.activeModalWidget()
    dialog.activateWindow()
    caught_up(artist)
    return dialog


def caught_up(artist):
    artist.wait(lambda: not QApplication.activeModalWidget().preview.working)


def name_it(artist, path):
    artist.type_into("File", path, then=None)
    caught_up(artist)


def press_export(artist):
    artist.click("Export")
    artist.activate()
    artist.settle()


def colours_shown(artist):
    return set(map(tuple, pixels_of(artist.find("Picture of the output")).reshape(-1, 3).tolist()))


def project_with(folder, *jobs):
    path = folder / "theirs.loom"
    path.write_bytes(*exported(keyed_document(0).but(jobs=jobs), path, "loom").files.values())
    return path


def test_a_sheet_is_exported_for_aseprite(artist, sheet):
    artist.drop(sheet)
    open_dialog(artist)
    artist.choose("Format", "Aseprite")
    name_it(artist, path := sheet.with_name("hero.aseprite"))
    assert RED in colours_shown(artist)
    press_export(artist)
    assert runs_of(opened(path).document) == {"row 1": [0, 1, 2, 3], "row 2": [4, 5, 6, 7]}


def test_export_then_fix_a_finding_and_repeat_the_export(artist, sheet):
    clean = np.array(Image.open(sheet))
    specked = clean.copy()
    specked[2, 3] = RED
    Image.fromarray(specked).save(sheet)
    artist.drop(sheet)
    artist.keys("Ctrl+E")
    artist.choose("Format", "JSON atlas (array)")
    artist.click("Trim clear edges")
    caught_up(artist)
    press_export(artist)

    def first_frame():
        files = {path: path.read_bytes() for path in sheet.parent.glob("hero_24x24-atlas.*")}
        return read_json(files)[artist.document.animations[0].name][0].pixels[..., 3] > 0

    assert np.array_equal(first_frame(), (specked[:CELL, :CELL] != MAGENTA).any(2))
    panel = artist.panel("Checks")
    artist.wait(lambda: panel.updater.current, PATIENCE_MS)
    artist.click("Fix")
    artist.settle()
    artist.keys("Ctrl+Shift+X")
    artist.settle()
    assert np.array_equal(first_frame(), (clean[:CELL, :CELL] != MAGENTA).any(2))
    assert np.array_equal(Image.open(sheet), specked)


def test_the_picture_and_the_size_follow_the_settings(artist, sheet):
    artist.drop(sheet)
    open_dialog(artist)
    assert RED in colours_shown(artist) and MAGENTA not in colours_shown(artist)
    view = artist.find("Picture of the output")
    artist.wait(lambda: view.frame > 0)
    artist.choose("Blit mode", "Copy")
    artist.type_into("Scale", 3, then=None)
    artist.find("Animations").menu().popup(view.mapToGlobal(view.pos()))
    names = QApplication.activePopupWidget().findChild(QListWidget)
    for row in (2, 1):  # the second animation in place of the first
        at = names.visualItemRect(names.item(row)).center()
        QTest.mouseClick(names.viewport(), Qt.MouseButton.LeftButton, pos=at)
    QApplication.activePopupWidget().close()
    caught_up(artist)
    assert MAGENTA in colours_shown(artist)
    assert artist.find("Size of the picture").text() == "72×72  ·  4 frames  ·  0.40 s"
    size = artist.find("Size on disk").text()
    press_export(artist)
    with Image.open(sheet.with_name("hero_24x24-row 2.gif")) as gif:
        assert (gif.size, gif.n_frames, gif.convert("RGB").getpixel((0, 0))) == ((72, 72), 4, MAGENTA)
    assert f"Exported hero_24x24-row 2.gif ({size})" in artist.notices and not artist.editor.tab.modified


def test_each_animation_gets_a_gif_of_its_own_with_the_same_settings(artist, sheet):
    artist.drop(sheet)
    open_dialog(artist)
    artist.type_into("Scale", 2, then=None)
    name_it(artist, first := sheet.parents[1] / "first.gif")
    press_export(artist)
    written = first.read_bytes()
    artist.keys("PgDown")
    open_dialog(artist)
    press_export(artist)
    with Image.open(first.with_name("hero_24x24-row 2.gif")) as gif:
        assert (gif.size, gif.n_frames, gif.convert("RGBA").getbbox()[1]) == ((48, 48), 4, 2 * 9)
    assert first.read_bytes() == written
    artist.keys("PgUp")
    assert open_dialog(artist, "file.export_animation").job.output == first
    artist.click("Cancel")


def test_only_a_single_clip_starts_with_a_single_animation(artist, sheet):
    artist.drop(sheet)
    dialog = open_dialog(artist)

    def offered():
        return dialog.job.output.name, dialog.job.animations

    assert offered() == ("hero_24x24-row 1.gif", ("row 1",))
    artist.click("A file for each animation")
    assert offered() == ("hero_24x24-{animation}.gif", ())
    artist.click("A file for each animation")
    artist.choose("Format", "Godot 4 SpriteFrames")
    assert offered() == ("hero_24x24-atlas.tres", ())
    artist.choose("Format", "WebP")
    assert offered() == ("hero_24x24-row 1.webp", ("row 1",))
    name_it(artist, "all.json")
    assert offered() == ("all.json", ())
    artist.click("Cancel")


def test_every_format_has_a_live_output_and_a_name_that_is_safe(artist, sheet):
    artist.drop(sheet)
    dialog = open_dialog(artist)
    for format in WRITABLE:
        artist.choose("Format", format.label)
        caught_up(artist)
        assert format_of(dialog.job) is format and not dialog.preview.problem
        assert artist.find("Size on disk").text()[0].isdigit()
    name_it(artist, sheet.with_suffix(".json"))
    assert "would replace hero_24x24.png" in dialog.preview.problem and not artist.find("Export").isEnabled()
    artist.click("Cancel")
    assert list(sheet.parent.iterdir()) == [sheet] and not artist.document.jobs


def test_a_mask_is_shown_with_its_sprite_and_the_result(artist, sheet):
    artist.drop(sheet)
    open_dialog(artist, "file.export_mask")
    artist.choose("Convention", "OR-AND: white figure")
    artist.click("File type: BMP")
    caught_up(artist)
    panes = artist.find("Picture of the output").panes
    assert [(pane.title, pane.images[0].pixelColor(12, 20).getRgb()[:3]) for pane in panes] == [
        ("Mask", (255, 255, 255)),
        ("Prepared sprite", RED),
        ("Result", RED),
    ]
    press_export(artist)
    figure = (np.array(Image.open(sheet)) != MAGENTA).any(2)
    assert np.array_equal(Image.open(sheet.with_name("hero_24x24-mask.bmp")), figure)
    assert (np.array(Image.open(sheet.with_name("hero_24x24-sprite.bmp")))[~figure] == 255).all()


def test_a_sprite_that_came_with_a_mask_is_offered_as_that_pair(artist, sheet):
    pixels = np.array(Image.open(sheet))
    figure = (pixels != MAGENTA).any(2)
    pixels[~figure] = 255
    Image.fromarray(pixels).save(sprite := sheet.with_name("old.bmp"))
    Image.fromarray(figure).save(mask := sheet.with_name("old_mask.bmp"))
    artist.drop(sprite, mask)
    open_dialog(artist)
    press_export(artist)
    assert np.array_equal(Image.open(sheet.with_name("old-mask.bmp")), figure)
    assert np.array_equal(Image.open(sheet.with_name("old-sprite.bmp")), pixels)


def test_the_dialog_says_what_it_takes_from_the_preview_and_what_it_chooses(artist, sheet):
    artist.drop(sheet)
    artist.keys("Ctrl+3")
    artist.click("Raw")
    dialog = open_dialog(artist)
    assert artist.find("Blit mode").currentText() == "As in the preview (raw mask)"
    assert (255, 128, 255) in colours_shown(artist) and "Raw" in artist.find("Notes").text()
    artist.choose("Format", "PNG sheet")
    assert artist.find("Layout").currentText() == "Automatic (sheet)"
    artist.click("Trim clear edges")
    assert artist.find("Layout").currentText() == "Automatic (rows)" and dialog.job.layout is None
    artist.click("Cancel")


def test_the_mask_of_a_bmp_is_a_bmp(artist, sheet):
    Image.open(sheet).save(bmp := sheet.with_name("old.bmp"))
    artist.drop(bmp)
    job = open_dialog(artist, "file.export_mask").job
    assert (job.output.name, job.sprite) == ("old-mask.bmp", "old-sprite.bmp")
    artist.click("Cancel")


def test_a_file_that_is_there_is_replaced_only_if_the_artist_says_so(artist, sheet):
    precious = sheet.with_name("atlas.png")
    precious.write_text("other work")
    artist.drop(sheet)
    for answer, kept in (("Cancel", True), ("Replace", False)):
        open_dialog(artist)
        name_it(artist, "atlas.json")
        with artist.answering("Export", answer):
            pass
        assert (precious.read_bytes() == b"other work") == kept == (not artist.document.jobs)


def test_a_kept_export_that_gains_a_file_asks_before_replacing_it(artist, sheet):
    painted = sheet.with_name("atlas-mask.png")
    painted.write_text("other work")
    artist.drop(project_with(sheet.parent, ExportJob(sheet.with_name("atlas.json"), "json-hash")))
    open_dialog(artist)
    artist.click("Add a mask")
    caught_up(artist)
    with artist.answering("Export", "Cancel"):
        pass
    assert painted.read_text() == "other work"


def test_a_kept_export_runs_on_save_and_from_the_command_line(artist, sheet):
    out, project = sheet.parents[1] / "game/hero.json", sheet.with_name("hero.loom")
    artist.drop(sheet)
    open_dialog(artist)
    name_it(artist, out)
    artist.click("Export on every save")
    press_export(artist)
    out.unlink()
    with artist.answering(project):
        artist.keys("Ctrl+S")
    assert len(json.loads(out.read_text())["frames"]) == 8
    out.unlink()
    assert main(["export", str(project)]) == 0 and out.exists()  # the artist chose that folder
    out.unlink()
    artist.keys("Ctrl+S")
    artist.window.close()
    assert out.exists()


def test_a_strangers_job_waits_for_consent_and_can_be_forgotten(artist, sheet):
    outside = sheet.parents[1] / "elsewhere/a.gif"
    artist.drop(project_with(sheet.parent, ExportJob(outside, "gif", on_save=True)))
    for keys in ("Ctrl+S", "Ctrl+Shift+X"):
        artist.keys(keys)
        artist.settle()
        assert str(outside.parent) in artist.notices and not outside.parent.exists()
    artist.click("Allow and Export")
    artist.settle()
    outside.unlink()
    artist.keys("Ctrl+Shift+X")
    artist.settle()
    assert outside.exists()
    open_dialog(artist)
    artist.click("Forget this saved export")
    artist.click("Cancel")
    assert not artist.document.jobs


def test_an_export_runs_off_the_ui_thread_and_can_be_cancelled(artist, sheet, monkeypatch):
    from core.exporters.writers import gif

    held, write = threading.Event(), gif.write
    monkeypatch.setattr(gif, "write", lambda *arguments: held.wait(30) and write(*arguments))
    artist.drop(project_with(sheet.parent, ExportJob(sheet.with_name("a.gif"), "gif")))
    artist.keys("Ctrl+Shift+X")
    artist.wait(artist.window.statusBar().findChild(QProgressBar).isVisible)
    artist.click("Cancel", artist.window.statusBar())
    held.set()
    artist.settle()
    assert not sheet.with_name("a.gif").exists() and "Exported" not in artist.notices


def test_recording_the_stage(artist, tmp_path):
    open_dialog(artist, "file.export_stage")
    artist.type_into("Record stage", 1, then=None)
    name_it(artist, tmp_path / "stage.webp")
    press_export(artist)
    with Image.open(tmp_path / "stage.webp") as recording:
        assert recording.size == artist.document.stage.size and recording.n_frames > 5


def test_exporting_again_for_unity_keeps_what_was_set_there(artist, sheet):
    artist.drop(sheet)
    dialog = open_dialog(artist)
    artist.choose("Format", "Unity sprites and clips")
    caught_up(artist)
    picture = dialog.job.output
    assert RED in colours_shown(artist)
    press_export(artist)
    meta = picture.with_name(f"{picture.name}.meta")
    meta.write_text(settings := meta.read_text().replace("spritePixelsToUnits: 100", "spritePixelsToUnits: 24"))
    picture.unlink()
    artist.keys("Ctrl+Shift+X")
    artist.settle()
    assert picture.exists() and meta.read_text() == settings and "Units: 24" in settings
    assert len(list(picture.parent.glob("*.anim"))) == 2
