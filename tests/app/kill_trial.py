"""Kills a command before each of its renames in turn. Every file must be whole, and the next run must go through."""

import os
import shutil
import signal
import sys
from contextlib import chdir, redirect_stdout
from io import StringIO
from itertools import count
from pathlib import Path

from PIL import Image

from app.cli.main import main

COMMANDS = [
    "export art -o out/hero.aseprite",
    "export art -o out/hero.json --max-size 24",
    "export art -o out/hero.tscn",
    "export art -o out/hero.png --format unity",
    "export art -o out/hero.lua",
    "export art -o out/hero.gml",
    "build",
]


def draw(version):
    """Each version has a frame fewer, so that pages are removed too."""
    Path("art").mkdir(exist_ok=True)
    strip = Image.new("RGBA", (16 * (4 - version), 16))
    for frame in range(4 - version):
        strip.paste((40 * frame, 90 * version, 9, 255), (16 * frame + 1, 1, 16 * frame + 15, 15))
    strip.save("art/walk_16x16.png")


def run(command):
    with redirect_stdout(StringIO()):
        return main(command.split())


def outputs():
    return {path: path.read_bytes() for path in Path("out").rglob("*") if path.is_file() and path.name[0] != "."}


def killed(command, renames):
    """False if it ended with no more renames than that."""
    if (child := os.fork()) == 0:
        left, replace = count(renames, -1), Path.replace
        Path.replace = lambda *paths: replace(*paths) if next(left) else os.kill(os.getpid(), signal.SIGKILL)
        os._exit(run(command))
    status = os.waitpid(child, 0)[1]
    assert status in (0, signal.SIGKILL), f"{command} failed by itself"
    return status != 0


def start_again():
    for path in Path().iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    Path("spriteloom.toml").write_text('[[output]]\nto = "out/hero.json"\nfrom = "art"\nmax-size = 24\n')


def trial(command, first):
    """With `first`, the run that is killed is the first to write there. Gives the number of kills."""
    start_again()
    whole = []
    for version in range(3):
        draw(version)
        assert run(command) == 0
        whole.append(outputs())
    for renames in count():
        start_again()
        draw(0)
        assert first or run(command) == 0
        draw(1)
        if not killed(command, renames):
            break
        for path, content in outputs().items():
            assert content in (whole[0].get(path), whole[1].get(path)), f"{command}: {path} after {renames}"
        draw(2)
        assert run(command) == 0 and outputs() == whole[2], f"{command}: after {renames}, {sorted(outputs())}"
    return renames


if __name__ == "__main__":
    with chdir(sys.argv[1]):
        print(sum(trial(command, first) for command in COMMANDS for first in (False, True)))
