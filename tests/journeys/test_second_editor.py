"""An Aseprite file is open here and in another editor at once."""

from fractions import Fraction

import pytest

from app import source_watch
from core.commands.layers import rename_layer
from tests.core.importers.samples import ase_cel, ase_layer, opened
from tests.core.sources.test_layered_write_back import saved_elsewhere
from tests.core.sources.test_merge import art, cels_of, drawn, save


@pytest.fixture
def path(artist, tmp_path, monkeypatch):
    monkeypatch.setattr(source_watch, "PATIENCE_MS", 400)
    frames = [[ase_cel(0, art(n)), ase_cel(1, art(n + 10))] for n in range(3)]
    frames[0][:0] = ase_layer("body"), ase_layer("hat")
    artist.drop(path := save(tmp_path / "hero.aseprite", frames))
    artist.keys("B")
    artist.stroke((5, 1), (6, 2))
    assert cels_of(artist.document)[1][1] != art(11).tobytes()
    return path


def paint_elsewhere(path, layer, frame):
    saved_elsewhere(rename_layer(drawn(opened(path).document, layer, frame, art(50)), 0, "torso"), path)


def test_both_editors_changes_are_merged_and_saved_in_place(artist, path):
    expected = cels_of(drawn(artist.document, 0, 1, art(50)))
    paint_elsewhere(path, 0, 1)
    artist.wait(lambda: "Reloaded" in artist.notices)
    assert cels_of(artist.document) == expected and artist.editor.tab.modified
    with artist.answering("Write"):
        artist.keys("Ctrl+Alt+S")
    artist.wait(lambda: "Wrote" in artist.notices)
    written = opened(path).document
    assert cels_of(written) == expected and written.sheet.paths == ["torso", "hat"]
    assert not artist.editor.tab.modified
    artist.keys("Ctrl+W")
    assert all(tab.name != "hero" for tab in artist.editor.tabs)


@pytest.mark.parametrize("answer", ["Keep Mine", "Load Theirs"])
def test_a_cel_painted_in_both_is_asked_about_before_anything_is_written(artist, path, answer):
    artist.stroke((1, 1))
    mine = artist.document
    paint_elsewhere(path, 1, 1)
    on_disk = path.read_bytes()
    artist.wait(lambda: "“hat” in frame 1 was edited here too" in artist.notices)
    artist.keys("Ctrl+Alt+S")
    artist.settle()
    assert artist.document is mine and path.read_bytes() == on_disk
    with artist.answering("Write"):
        artist.click(answer)
        artist.wait(lambda: "Wrote" in artist.notices)
    written = opened(path).document
    assert cels_of(written) == cels_of(mine if answer == "Keep Mine" else drawn(mine, 1, 1, art(50)))
    assert written.sheet.paths == ["torso", "hat"]


def test_an_answer_never_covers_a_cel_that_was_painted_after_the_question(artist, path):
    saved_elsewhere(drawn(drawn(opened(path).document, 1, 0, art(50)), 1, 1, art(51)), path)
    artist.wait(lambda: "“hat” in frame 1 was" in artist.notices)
    artist.stroke((1, 1))
    mine = artist.document
    artist.click("Load Theirs")
    artist.wait(lambda: "“hat” in frames 0 and 1 was" in artist.notices)
    assert artist.document is mine


def test_save_asks_once_and_from_then_on_writes_the_file_itself(artist, path):
    with artist.answering("Write Back"):
        artist.keys("Ctrl+S")
    assert cels_of(opened(path).document) == cels_of(artist.document) and not artist.editor.tab.modified
    artist.stroke((0, 0), (1, 1))
    assert artist.editor.tab.modified
    with artist.answering():
        artist.keys("Ctrl+S")
    assert cels_of(opened(path).document) == cels_of(artist.document) and not artist.editor.tab.modified
    assert not list(path.parent.glob("*.loom"))


def test_save_can_make_a_project_instead_and_then_never_touches_the_file(artist, path):
    before = path.read_bytes()
    with artist.answering("Cancel"):
        artist.keys("Ctrl+S")
    with artist.answering("Save a Project…", project := path.with_suffix(".loom")):
        artist.keys("Ctrl+S")
    artist.stroke((0, 0), (1, 1))
    with artist.answering():
        artist.keys("Ctrl+S")
    assert path.read_bytes() == before and cels_of(opened(project).document) == cels_of(artist.document)


def test_after_writing_back_with_a_loss_closing_says_why_it_still_asks(artist, path):
    artist.editor.apply("Retime", lambda now: now.but(animations=(now.animations[0].retimed({0: Fraction(100, 3)}),)))

    def agree(dialog):
        assert [button.text() for button in dialog.buttons()] == ["Write Anyway", "Cancel"]
        assert dialog.defaultButton().text() == "Cancel"
        artist.click("Write Anyway", dialog)

    def discard(dialog):
        assert "was written, but cannot hold all of this" in dialog.text()
        artist.click("Don’t Save", dialog)

    with artist.answering(agree):
        artist.keys("Ctrl+Alt+S")
    artist.wait(lambda: "counts as unsaved" in artist.notices)
    with artist.answering(discard):
        artist.keys("Ctrl+W")
