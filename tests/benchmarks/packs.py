"""Opening a pack of 300 strips and 5,000 frames, beside one a tenth of its size; and reloading one of its files."""

import tempfile
import time
from pathlib import Path

import numpy as np

from core.base.progress import Progress
from core.importers.opening import OpenOptions
from core.sources.opening import open_up_to_date
from core.sources.packs.reload import update_pack
from tests.core.analysis.slicing import drawings
from tests.core.importers.packs.samples import MAGENTA, save_strip

CELLS = 32, 48, 64


def save_walk(folder, number, count):
    cell = CELLS[number // 10 % len(CELLS)]
    frames = drawings.walker(np.random.default_rng(number), cell, cell, count)
    return save_strip(folder / f"hero {number // 10}/{'abcdefghij'[number % 10]}.png", frames, MAGENTA * (number % 2))


def timed(work):
    start = time.process_time()
    result = work()
    return result, time.process_time() - start


def measure(folder, files):
    paths = [save_walk(folder, number, 16 + (number % 3 > 0)) for number in range(files)]
    runs = [timed(lambda: open_up_to_date([folder], OpenOptions(), Progress()).document) for _ in range(3)]
    document, opening = min(runs, key=lambda run: run[1])
    save_walk(folder, 1, 19)
    update, reloading = timed(lambda: update_pack(document, Progress(), only=paths[1:2]))
    assert update.reloaded == paths[1:2]
    print(f"{files:4} files {len(document.frames):6} frames: open {opening:5.2f} s, reload one {reloading:5.2f} s")
    return opening


def main():
    with tempfile.TemporaryDirectory() as folder:
        small, large = (measure(Path(folder, str(files)), files) for files in (30, 300))
    print(f"ten times the pack takes {large / small:.1f}x the time")


if __name__ == "__main__":
    main()
