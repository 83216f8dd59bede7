"""Files that the system opens reach the running editor. Each editor here is a process, started as the command is."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from PIL import Image

import resources
from app.desktop_entry import install_desktop_entry
from app.windows_file_types import register_file_types

ROOT = Path(__file__).parents[2]
DESKTOP_TOOLS = ("gio", "update-desktop-database", "update-mime-database")


@pytest.fixture
def start(tmp_path, tmp_path_factory):
    (tmp_path / "pack").mkdir()
    for name in ("knight.png", "größe 1.png", "mage.png", "pack/idle.png", "pack/walk.png"):
        Image.new("RGB", (8, 8), "red").save(tmp_path / name)
    state = str(tmp_path_factory.mktemp("state"))
    environment = os.environ | {"PYTHONPATH": str(ROOT), "SPRITELOOM_STATE": state, "XDG_CONFIG_HOME": state}
    with ExitStack() as processes:

        def start(*arguments, cwd=tmp_path, **variables):
            command = [sys.executable, "-m", "tests.journeys.reporting_editor", *arguments]
            editor = subprocess.Popen(
                command, cwd=cwd, env=environment | variables, stdout=subprocess.PIPE, encoding="utf-8"
            )
            processes.enter_context(editor)
            processes.callback(editor.kill)
            return editor

        yield start


def said(editor, lines=1):
    return sorted(editor.stdout.readline().rstrip("\n") for _ in range(lines))


def handed_over(editor):
    """Whether it ended well, with no window of its own."""
    return said(editor) == [""] and editor.wait() == 0


def test_a_second_start_passes_its_files_to_the_first(start, tmp_path):
    first = start()
    assert said(first) == ["started"]
    assert handed_over(start("../größe 1.png", cwd=tmp_path / "pack"))
    assert said(first) == ["größe 1"]


def test_jobs_options_and_other_displays_keep_their_files(start, tmp_path):
    first = start()
    assert said(first) == ["started"]
    assert start("export", "knight.png", "-o", "knight.gif").wait() == 0
    assert (tmp_path / "knight.gif").exists()
    for arguments, variables in ((["--new-window"], {}), (["--whole"], {}), ([], {"SESSIONNAME": "another"})):
        other = start("knight.png", *arguments, **variables)
        assert said(other, 2) == ["knight", "started"]
        other.kill()
    assert handed_over(start("mage.png"))
    assert said(first) == ["mage"]


def test_what_a_crash_leaves_does_not_stop_the_next_editor_from_receiving(start):
    crashed = start()
    assert said(crashed) == ["started"]
    crashed.kill()
    crashed.wait()
    second = start("knight.png")
    assert said(second, 2) == ["knight", "started"]
    assert handed_over(start("mage.png"))
    assert said(second) == ["mage"]


@pytest.mark.skipif(sys.platform == "win32", reason="no signal stops a process there")
def test_a_hung_editor_is_passed_by_and_does_not_open_the_file_when_it_wakes(start):
    hung = start()
    assert said(hung) == ["started"]
    hung.send_signal(signal.SIGSTOP)
    second = start("knight.png")
    assert said(second, 2) == ["knight", "started"]
    hung.send_signal(signal.SIGCONT)
    assert handed_over(start("mage.png"))
    assert said(hung) == ["mage"]

    hung.kill()
    hung.wait()
    time.sleep(3)  # the second looks for the lock every second
    assert handed_over(start("mage.png"))
    assert said(second) == ["mage"]


def test_the_editor_opens_with_nowhere_to_keep_a_socket(start, tmp_path):
    assert said(start("knight.png", SPRITELOOM_STATE=str(tmp_path / "mage.png" / "state")), 2) == ["knight", "started"]


def test_files_from_finder_open_together_and_the_command_line_is_not_opened_twice(start, tmp_path):
    knight, *pack = (str(tmp_path / name) for name in ("knight.png", "pack/idle.png", "pack/walk.png"))
    editor = start(knight, FROM_FINDER=json.dumps([knight, *pack]))
    assert said(editor, 3) == ["knight", "pack", "started"]


@pytest.mark.skipif(not all(map(shutil.which, DESKTOP_TOOLS)), reason="needs a desktop's tools")
def test_a_linux_desktop_knows_a_project_its_icon_and_its_editor(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(data := tmp_path / "data"))
    subprocess.run(["desktop-file-validate", install_desktop_entry()], check=True)
    shutil.make_archive(tmp_path / "hero", "zip", resources.FOLDER / "templates")
    about = subprocess.check_output(["gio", "info", (tmp_path / "hero.zip").rename(tmp_path / "hero.loom")], text=True)
    assert "standard::content-type: application/x-spriteloom\n" in about
    assert "standard::icon: spriteloom," in about
    assert (data / "icons/hicolor/256x256/apps/spriteloom.png").is_file()
    assert "spriteloom.desktop" in subprocess.check_output(["gio", "mime", "application/x-spriteloom"], text=True)


@pytest.mark.skipif(sys.platform != "win32", reason="needs the registry")
def test_windows_knows_a_project_its_icon_and_its_editor(monkeypatch):
    import winreg

    monkeypatch.setattr("app.windows_file_types._CLASSES", classes := r"Software\Spriteloom tests")
    register_file_types()
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, classes) as key:
        kind = winreg.QueryValue(key, ".loom")
        assert winreg.QueryValue(key, rf"{kind}\shell\open\command").endswith('spriteloom-gui.exe" "%1"')
        with Image.open(winreg.QueryValue(key, rf"{kind}\DefaultIcon")) as icon:
            assert {(16, 16), (256, 256)} <= icon.info["sizes"]
    subprocess.run(["reg", "delete", rf"HKCU\{classes}", "/f"], check=True)
