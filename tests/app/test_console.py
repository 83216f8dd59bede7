"""The command line with no streams, with a closed pipe, and with what Windows shells hand it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import resources
from app.cli.main import main

PROGRAM = [sys.executable, "-c", "import sys; from app.cli.main import main; sys.exit(main())"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    shutil.copy(resources.FOLDER / "samples" / "pip.png", "pip.png")


def test_a_windowed_program_exports_and_fails_with_no_streams(monkeypatch):
    for name in ("stdin", "stdout", "stderr"):
        monkeypatch.setattr(sys, name, None)
    assert main(["export", "pip.png", "-o", "pip.gif"]) == 0
    assert Path("pip.gif").read_bytes().startswith(b"GIF89a")
    assert main(["info", "missing.png"]) == 1
    sys.stdout.close()
    sys.stderr.close()


def test_output_to_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*PROGRAM, "info", "pip.png"], stdout=writing, stderr=subprocess.PIPE, timeout=300)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_name_in_any_script_reaches_a_pipe_as_utf8():
    Path("pip.png").rename("歩く é.png")
    found = subprocess.run([*PROGRAM, "check", "歩く é.png"], capture_output=True, timeout=300)
    missing = subprocess.run([*PROGRAM, "info", "走る.png"], capture_output=True, timeout=300)
    assert "歩く é.png" in found.stdout.decode() and "走る.png" in missing.stderr.decode()


@pytest.mark.skipif(sys.platform != "win32", reason="other systems' shells expand wildcards")
def test_wildcards_are_expanded_on_windows(capsys):
    Path("art [old]").mkdir()
    for name in ("cat.png", "DOG.PNG", "notes.txt"):
        shutil.copy("pip.png", f"art [old]/{name}")
    assert main(["export", r"art [old]\*.png", "-o", "out/{name}.gif"]) == 0
    assert {path.name for path in Path("out").glob("*.gif")} == {"cat.gif", "DOG.gif"}
    assert main(["export", "*.bmp", "-o", "out/{name}.gif"]) == 1
    assert "*.bmp" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "win32", reason="other systems allow these names")
@pytest.mark.parametrize("name", ["what?.json", "nul.json", "aux/pip.json"])
def test_an_output_that_windows_cannot_name_is_refused_by_that_name(name, capsys):
    assert main(["export", "pip.png", "-o", name]) == 1
    said = capsys.readouterr().err
    assert str(Path(name).with_suffix("")) in said and "Windows" in said and ".spriteloom" not in said
    assert os.listdir() == ["pip.png"]  # noqa: PTH208
