"""In the window, an export asks before it replaces a file that is not its own."""

from PIL import Image

from app.cli.main import main
from core.model.export_job import ExportJob
from tests.journeys.test_export import (  # noqa: F401 (a fixture)
    name_it,
    open_dialog,
    press_export,
    project_with,
    sheet,
)


def test_a_saved_export_leaves_a_strangers_file_until_the_artist_agrees(artist, tmp_path):
    (neighbour := tmp_path / "walk.gif").write_text("other work")
    artist.drop(project_with(tmp_path, ExportJob(tmp_path / "{animation}.gif", "gif", on_save=True)))
    for keys in ("Ctrl+S", "Ctrl+Shift+X"):
        artist.keys(keys)
        artist.settle()
        assert "walk.gif was not written by this export" in artist.notices
        assert neighbour.read_text() == "other work" and not (tmp_path / "idle.gif").exists()
    artist.click("Replace and Export")
    artist.settle()
    assert Image.open(neighbour).format == "GIF"


def test_agreeing_to_one_file_is_not_agreeing_to_one_that_comes_later(artist, tmp_path):
    (tmp_path / "walk.gif").write_text("other work")
    artist.drop(project_with(tmp_path, ExportJob(tmp_path / "{animation}.gif", "gif")))
    artist.keys("Ctrl+Shift+X")
    artist.settle()
    (later := tmp_path / "idle.gif").write_text("newer work")
    artist.click("Replace and Export")
    artist.settle()
    assert later.read_text() == "newer work" and "idle.gif" in artist.notices


def test_an_export_that_was_edited_since_is_asked_about(artist, sheet):  # noqa: F811
    artist.drop(sheet)
    for scale in (1, 2):  # its own files need no question
        open_dialog(artist)
        name_it(artist, "atlas.json")
        artist.type_into("Scale", scale, then=None)
        press_export(artist)
    (page := sheet.with_name("atlas.png")).write_text("touched up")
    open_dialog(artist)
    with artist.answering("Export", "Cancel"):
        pass
    artist.keys("Ctrl+Shift+X")
    artist.settle()
    assert page.read_text() == "touched up" and "atlas.png has been changed" in artist.notices


def test_the_first_save_keeps_the_exports_and_a_copy_elsewhere_must_ask(artist, sheet):  # noqa: F811
    out, project = sheet.with_name("a.gif"), sheet.with_name("hero.loom")
    artist.drop(sheet)
    open_dialog(artist)
    name_it(artist, out)
    press_export(artist)
    with artist.answering(project):
        artist.keys("Ctrl+S")
    first = out.read_bytes()
    assert main(["export", str(project), "--fps", "5"]) == 0 and out.read_bytes() != first
    with artist.answering(sheet.parents[1] / "copy.loom"):
        artist.menu("file.save_as")
    artist.keys("Ctrl+Shift+X")
    artist.settle()
    assert "a.gif was not written by this export" in artist.notices and out.read_bytes() != first


def test_braces_in_a_name_stay_text(artist, sheet):  # noqa: F811
    artist.drop(sheet.rename(sheet.with_name("{name}{x}_24x24.png")))
    open_dialog(artist)
    press_export(artist)
    assert sheet.with_name("(name)(x)_24x24-row 1.gif").exists()
