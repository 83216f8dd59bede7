"""Does the main job with an installed Spriteloom, in an empty folder and home, with nothing on the path.

    python .ci/check_install.py PROGRAM [--bundle] [--time ROUNDS]

On Linux it also starts the editor on an X server of its own, and watches the screen until the sample plays.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np
from PIL import Image
from psd_tools import PSDImage

ROOT = Path(__file__).resolve().parents[1]
SAMPLES = ROOT / "resources" / "samples"
WIDTH, HEIGHT = 1366, 768
PATIENCE = 180  # seconds


def bare_environment(home: str | Path) -> dict[str, str]:
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "TEMP", "USERPROFILE") if name in os.environ}
    return kept | {"PATH": str(home), "HOME": str(home), "LANG": "C.UTF-8"}


def check_exports(program: Path, folder: Path, is_bundle: bool) -> None:
    """Each step needs a library, or a part of one, that the steps before it do not."""

    def run(words: str, check: bool = True) -> subprocess.CompletedProcess[str]:
        errors, environment = None if check else subprocess.PIPE, bare_environment(folder)
        command = [program, *words.split()]
        return subprocess.run(command, cwd=folder, env=environment, stderr=errors, encoding="utf-8", check=check)

    sheet = Image.open(shutil.copy(SAMPLES / "pip.png", folder)).convert("RGB")
    run("export pip.png -o pip.loom")
    run("export pip.loom -o pip.aseprite")
    run("export pip.aseprite -o atlas.json")
    assert len(json.loads((folder / "atlas.json").read_bytes())["frames"]) == 28
    sheet.crop((0, 48, 384, 96)).save(folder / "walk.qoi")  # read by a kernel that is compiled when it is needed
    run("export walk.qoi --grid 48x48 --fps 10 -o walk.gif")
    with Image.open(folder / "walk.gif") as gif:
        assert (gif.n_frames, gif.info["duration"]) == (8, 100)
    PSDImage.frompil(sheet).save(folder / "flat.psd")
    run("mask flat.psd -o shapes.json --tolerance 1 --convex")
    assert all(frame["polygons"] for frame in json.loads((folder / "shapes.json").read_bytes())["frames"])
    if is_bundle:
        assert "video is not in this download" in run("export pip.png -o pip.mp4", check=False).stderr


@contextmanager
def running(command: list, **options) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def colours_of(sample: str) -> np.ndarray:
    return np.array(Image.open(SAMPLES / sample).convert("RGB")) @ (2**16, 2**8, 1)


def seconds_until_playing(program: Path, home: Path) -> float:
    """Until the meadow is on screen, and something on it has moved."""
    in_meadow = np.zeros(2**24, bool)
    in_meadow[colours_of("meadow.png")] = True
    in_meadow[colours_of("pip.png")] = False
    server = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", home]
    with running(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        environment = bare_environment(home) | {"DISPLAY": f":{xvfb.stdout.readline().strip()}"}
        dump = np.memmap(home / "Xvfb_screen0", np.uint8, "r")  # a header, then the pixels
        screen = dump[-4 * WIDTH * HEIGHT :].view(np.uint32).reshape(HEIGHT, WIDTH)[::4, ::4]
        started, before = time.perf_counter(), None
        with running([program], cwd=home, env=environment) as editor:
            while editor.poll() is None and (seconds := time.perf_counter() - started) < PATIENCE:
                meadow = in_meadow[screen & 0xFFFFFF]
                if before is not None and (before & ~meadow).any():
                    return seconds
                before = meadow if meadow.sum() > 1000 else None
                time.sleep(0.01)
    sys.exit("The editor did not play its sample.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=lambda name: Path(name).absolute())
    parser.add_argument("--bundle", action="store_true", help="it must start without compiling, and lack video")
    parser.add_argument("--time", type=int, metavar="ROUNDS", help="only compare first starts with warm ones")
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        program, folder = arguments.program, Path(name)
        if arguments.time:
            homes = [Path(mkdtemp(dir=folder)) for _ in range(arguments.time)]
            rounds = [[seconds_until_playing(program, home) for _ in range(2)] for home in homes]
            first, warm = map(statistics.median, zip(*rounds, strict=True))
            print(f"first start {first:.2f} s, warm {warm:.2f} s: {first / warm:.2f}x  (target 2x)")
            return
        if sys.platform == "linux":
            print(f"The sample played after {seconds_until_playing(program, folder):.1f} s.")
            assert not (arguments.bundle and any(folder.rglob("*.nbc"))), "a kernel had to be compiled"
        check_exports(program, folder, arguments.bundle)
    print(f"{program} does the main job.")


if __name__ == "__main__":
    main()
