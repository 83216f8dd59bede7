"""Work outlives a kill, a fault, and folders that cannot be written."""

import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from app.crash_handler import CrashHandler
from app.folders import state_folder
from app.recovery import RecoveryFolder, RecoveryOrigin, write_copy
from core.base.progress import Progress
from core.importers import loom
from core.importers.loom.writing import ProjectEncoder
from tests.journeys.artist import Artist
from widgets.session.actions import Menu

STROKE = [(3, 2), (12, 2)]


@pytest.fixture
def sheet(tmp_path):
    pixels = np.zeros((16, 32, 4), np.uint8)
    pixels[6:14, 4:12] = pixels[6:14, 20:28] = (200, 60, 60, 255)
    Image.fromarray(pixels).save(path := tmp_path / "knight.png")
    return path


@pytest.fixture
def other_editor(sheet, artist):
    """A second process that has painted on the sheet and not saved."""
    command = [sys.executable, "-m", "tests.journeys.other_editor", sheet]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "painted\n"
            artist.wait(copies)
            yield process
        finally:
            process.kill()


@pytest.fixture
def next_start(qtbot):
    started = []

    def start():
        started.append(Artist(qtbot))
        return started[-1]

    yield start
    for artist in started:
        artist.window.shut_down()
        artist.window.close()
        artist.window.deleteLater()


def copies():
    return list(state_folder().glob("recovery/*/*.loom"))


def painted(document):
    return bool(document.sheet.layers[0].plane.read()[2, 3:13, 3].all())


def paint(artist, sheet):
    artist.drop(sheet)
    artist.keys("B")
    artist.stroke(*STROKE)


def test_painted_work_is_offered_back_after_a_real_kill(other_editor, next_start, sheet, tmp_path):
    assert "unsaved work" not in next_start().notices  # not while its editor still runs
    other_editor.kill()
    other_editor.wait()

    artist = next_start()
    assert "knight" in artist.notices
    assert "unsaved work" not in next_start().notices  # and to one editor only
    artist.activate()
    artist.click("Recover")
    artist.settle()
    assert painted(artist.document)
    assert artist.editor.tab.modified
    assert artist.document.source.path == sheet
    assert len(copies()) == 1  # a second crash would lose nothing

    with artist.answering(project := tmp_path / "knight.loom"):
        artist.keys("Ctrl+S")
    assert painted(loom.read(project, Progress()).document)
    assert copies() == []


def test_an_offer_that_is_not_answered_comes_again_until_it_is_discarded(other_editor, next_start):
    other_editor.kill()
    other_editor.wait()
    next_start().window.close()
    artist = next_start()
    with artist.answering("Cancel"):
        artist.click("Discard…")
    assert len(copies()) == 1
    with artist.answering("Delete"):
        artist.click("Discard…")
    assert copies() == []


def test_the_latest_work_is_recovered_in_front(artist, next_start):
    folder = RecoveryFolder.create()
    for when, name in enumerate("cab"):
        copy = folder.path / f"{name}.loom"
        write_copy(copy, ProjectEncoder().encode(artist.document, copy, Progress()), RecoveryOrigin(name.encode()))
        os.utime(copy, (10**9 + when, 10**9 + when))
    folder.release()
    artist = next_start()
    artist.click("Recover")
    artist.settle()
    assert [tab.name for tab in artist.editor.tabs] == ["c", "a", "b"]
    assert artist.editor.tab.name == "b"


def test_giving_up_the_changes_leaves_no_copy(artist, sheet):
    paint(artist, sheet)
    artist.wait(copies)
    with artist.answering("Don’t Save"):
        artist.keys("Ctrl+Q")
    assert copies() == []


def test_a_fault_is_logged_and_explained_and_the_work_is_copied(artist, sheet, monkeypatch):
    paint(artist, sheet)
    for hook in ("sys.excepthook", "threading.excepthook", "faulthandler.enable"):
        monkeypatch.setattr(hook, lambda *_: None)
    CrashHandler(artist.window).install()
    artist.window.ui_actions.add("test.fault", "Fault", lambda: 1 / 0, menu=Menu.HELP, keys="F12")
    artist.keys("F12")
    artist.settle()
    assert "recovery copy" in artist.notices
    assert "ZeroDivisionError" not in artist.notices
    assert "ZeroDivisionError" in (state_folder() / "spriteloom.log").read_text()
    assert painted(loom.read(copies()[0], Progress()).document)


@pytest.mark.parametrize("held", [False, True])
def test_a_full_log_is_set_aside_unless_windows_forbids_it_and_faults_are_still_logged(held, artist, monkeypatch):
    (log := state_folder() / "spriteloom.log").write_bytes(bytes(2**21))
    for hook in ("sys.excepthook", "threading.excepthook", "faulthandler.enable"):
        monkeypatch.setattr(hook, lambda *_: None)
    with log.open("rb") if held else nullcontext():  # as by another editor
        CrashHandler(artist.window).install()
        sys.excepthook(KeyError, KeyError("歩く"), None)
    artist.settle()
    assert "歩く" in log.read_text("utf-8")
    assert log.with_suffix(".log.1").exists() != (held and sys.platform == "win32")


def test_the_editor_paints_with_no_writable_cache_settings_or_state_folder(sheet, tmp_path):
    (blocked := tmp_path / "a file, not a folder").touch()
    names = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "SPRITELOOM_STATE", "NUMBA_CACHE_DIR")
    environment = os.environ | {name: str(blocked / name) for name in names}
    command = [sys.executable, "-m", "tests.journeys.other_editor", sheet, "No recovery copy can be kept"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, capture_output=True, timeout=600)
    assert (done.returncode, done.stdout) == (0, b"painted\n"), done.stderr
