"""Finding what would look wrong, going to it, and putting it right."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QContextMenuEvent
from PySide6.QtWidgets import QApplication

from app.cli.main import main
from core.base.geometry import Rect
from core.compositor.cutout import cut_out
from tests.core.checks.planted_flaws import painted
from tests.core.checks.sheets import walkers
from tests.journeys.artist import PATIENCE_MS, pixels_of
from widgets.common.theme import theme

HOLE = Rect(47, 19, 2, 2)
SPECKS = [Rect(98, 3, 1, 1), Rect(162, 35, 1, 1), Rect(34, 99, 1, 1)]


@pytest.fixture
def sheet(tmp_path):
    document = painted(walkers(rows=4), HOLE, ..., (255, 0, 255, 255))
    for speck in SPECKS:
        document = painted(document, speck, ..., 255)
    Image.fromarray(cut_out(document).stored).convert("RGB").save(tmp_path / "walkers.png")
    return tmp_path / "walkers.png"


def summary(artist):
    panel = artist.panel("Checks")
    artist.wait(lambda: panel.updater.current, PATIENCE_MS)
    artist.settle()
    return artist.find("Summary of the checks").text()


def click_row(artist, text):
    rows = artist.find("Findings")
    (item,) = rows.findItems(text, Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchRecursive)
    rows.scrollToItem(item)
    rows.setFocus()
    artist.drag(rows.viewport(), rows.visualItemRect(item).center())
    artist.settle()
    return rows.visualItemRect(item).center()


def marked(artist):
    return np.argwhere((pixels_of(artist.viewer) == QColor(theme().problem).getRgb()[:3]).all(2))


def test_the_sample_is_quiet(artist):
    assert summary(artist) == "Nothing looks wrong"


def test_going_to_a_finding_fixing_it_and_undoing(artist, sheet):
    artist.drop(sheet)
    assert summary(artist) == "4 findings"
    artist.keys("6")
    click_row(artist, "Frame 19")
    assert (artist.editor.selection.frames, artist.editor.selection.animation) == ((19,), 3)
    at = artist.on_sheet(*SPECKS[2].origin)
    assert marked(artist).mean(0) == pytest.approx([at.y(), at.x()], abs=2)
    artist.click("Fix")
    assert summary(artist) == "3 findings"
    assert not cut_out(artist.document, SPECKS[2]).ink.any()
    artist.keys("Ctrl+Z")
    assert summary(artist) == "4 findings"


def test_fixing_a_whole_kind_is_one_step(artist, sheet):
    artist.drop(sheet)
    summary(artist)
    click_row(artist, "Stray pixels (3)")
    artist.click("Fix all")
    assert summary(artist) == "1 finding"
    artist.click("Fix")
    assert summary(artist) == "Nothing looks wrong"
    assert (cut_out(artist.document).stored == cut_out(walkers(rows=4)).stored).all()
    assert artist.editor.tab.history.position == 2
    assert not len(marked(artist))


def test_by_keyboard_alone(artist, sheet):
    artist.drop(sheet)
    artist.keys("F9")
    summary(artist)
    assert artist.editor.selection.frames == (1,)
    artist.keys("Shift+F9")
    assert artist.editor.selection.frames == (19,)
    playing = artist.window.playback.playing
    artist.keys("Return")
    assert summary(artist) == "3 findings"
    assert artist.window.playback.playing == playing


def test_it_follows_the_pencil_and_rests_while_hidden(artist):
    summary(artist)
    artist.keys("B")
    artist.stroke((50, 50))
    assert summary(artist) == "1 finding"
    panel = artist.panel("Checks")
    artist.panel("History")
    assert not len(marked(artist))
    artist.keys("Ctrl+Z")
    assert not panel.updater.busy and not panel.updater.current
    assert summary(artist) == "Nothing looks wrong"


def test_each_document_has_its_own_findings(artist, sheet, tmp_path):
    Image.fromarray(cut_out(walkers()).stored).save(tmp_path / "clean.png")
    artist.drop(sheet)
    assert summary(artist) == "4 findings"
    artist.drop(tmp_path / "clean.png")
    assert summary(artist) == "Nothing looks wrong"


def test_what_is_ignored_is_saved_and_passes_the_command(artist, sheet, tmp_path):
    artist.drop(sheet)
    summary(artist)
    artist.click("Ignore")
    assert summary(artist) == "3 findings"
    at, rows = click_row(artist, "Frame 3:"), artist.find("Findings").viewport()
    QApplication.sendEvent(rows, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, rows.mapToGlobal(at)))
    menu = QApplication.activePopupWidget()
    artist.drag(menu, menu.actionGeometry(next(a for a in menu.actions() if a.text() == "Ignore All")).center())
    artist.activate()
    assert summary(artist) == "Nothing looks wrong"
    with artist.answering(tmp_path / "walkers.loom"):
        artist.keys("Ctrl+S")
    assert main(["check", str(tmp_path / "walkers.loom")]) == 0
    artist.click("Show minor findings")
    artist.settle()
    click_row(artist, "Frame 1 (ignored)")
    artist.click("Restore")
    assert summary(artist) == "1 finding"


def test_the_keys_stay_with_the_findings_when_a_button_goes(artist, sheet):
    artist.drop(sheet)
    summary(artist)
    click_row(artist, "Frame 19")
    artist.find("Fix all").setFocus()
    artist.click("Fix all")
    assert summary(artist) == "1 finding"
    assert artist.find("Findings").hasFocus()
    artist.keys("Return")
    assert summary(artist) == "Nothing looks wrong"
    assert artist.viewer.hasFocus()
