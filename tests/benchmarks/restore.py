"""Restoration beside ai2pixelart, proper-pixel-art and perfect-pixel, on the same damaged sheets in one run.

    python -m venv /tmp/peers && /tmp/peers/bin/pip install ai2pixelart proper-pixel-art perfect-pixel
    python -m tests.benchmarks.restore --peers /tmp/peers/bin/python [--art SHEET.png ...]

The peers are no dependencies, and one is for non-commercial use only, so they run in an interpreter of their own. Each
gets its default settings. Every program is timed from an array to an array, in processor time on one thread, after a
first call that is not counted. A sheet is restored if 99% of its art's pixels come back within 24 levels. The peers
remove no ground, so that count leaves the ground and the number of colours out; the strict count puts them in.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"

import argparse
import subprocess
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
from PIL import Image

import resources
from core.analysis.restoration.restore import restore
from core.base.progress import Progress
from core.model.restoration import Restoration
from tests.core.analysis.restoration import damage
from tests.core.analysis.restoration.art import sheet

PEERS = "ai2pixelart", "proper-pixel-art", "perfect-pixel"
REACH = 8  # pixels by which a result may be larger or smaller, and a figure out of place


def own_art():
    pip = np.array(Image.open(resources.FOLDER / "samples" / "pip.png").convert("RGBA"))
    pip[(pip == pip[0, 0]).all(2)] = 0
    return [pip[:96, :192], pip[96:, :192], sheet(100), sheet(101, side=32)]


def ours(picture):
    return restore([picture], Restoration(), Progress()).pictures[0]


def run_ours(pictures):
    ours(pictures[-1])  # a checkerboard, which loads all that any of them needs
    for picture in pictures:
        start = time.process_time()
        yield ours(picture), time.process_time() - start


def run_peer(python, name, folder, count):
    subprocess.run(
        [python, "-P", Path(__file__).with_name("restore_peer.py"), name, folder], check=True, capture_output=True
    )
    for number in range(count):
        saved = np.load(folder / f"{name} {number}.npz")
        yield saved["result"], float(saved["seconds"])


def report(name, cases, outcomes):
    """Prints a row, and returns the count of sheets restored and the mean time."""
    results, seconds = zip(*outcomes, strict=True)
    right = [
        damage.share_restored(art, got, reach=REACH) >= 0.99 for (_, art, _), got in zip(cases, results, strict=True)
    ]
    strict = sum(damage.is_restored(art, got) for (_, art, _), got in zip(cases, results, strict=True))
    kinds = [sum(int(ok) for ok, case in zip(right, cases, strict=True) if case[0] is harm) for harm in damage.DAMAGE]
    times = f"mean {np.mean(seconds) * 1000:7.1f} ms, median {np.median(seconds) * 1000:7.1f}"
    print(f"{name:17} {sum(right):3} of {len(cases)}, strictly {strict:3}; {times}; by damage {kinds}", flush=True)
    return sum(right), np.mean(seconds)


def large_sheet():
    art = damage.flattened(sheet(0, 16, 16), (20, 230, 30))
    picture = damage.compressed(damage.resized(art, 2048 / len(art)), 85)
    start = time.process_time()
    ours(picture)
    seconds = time.process_time() - start
    tracemalloc.start()
    ours(picture)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"2048x2048: {seconds * 1000:.0f} ms, and {peak / picture.nbytes:.1f} times the picture's memory at most")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--peers", help="a Python that has the three peers")
    parser.add_argument("--art", nargs="+", help="clean pixel art with alpha, in place of our own")
    arguments = parser.parse_args()
    sheets = [np.array(Image.open(path).convert("RGBA")) for path in arguments.art or ()] or own_art()
    rng = np.random.default_rng(100)
    cases = [(harm, art, harm(art, rng)) for harm in damage.DAMAGE for art in sheets]
    print("Damage:", ", ".join(harm.__name__ for harm in damage.DAMAGE))
    count, seconds = report("Spriteloom", cases, run_ours([picture for *_, picture in cases]))
    large_sheet()
    if arguments.peers:
        with tempfile.TemporaryDirectory() as name:
            for number, (*_, picture) in enumerate(cases):
                np.save(Path(name, f"{number}.npy"), picture)
            peers = [report(peer, cases, run_peer(arguments.peers, peer, Path(name), len(cases))) for peer in PEERS]
        print(f"{count / max(1, *(right for right, _ in peers)):.1f} times the best peer's count (target 2)")
        print(f"{min(mean for _, mean in peers) / seconds:.1f} times the fastest peer's speed (target 3)")


if __name__ == "__main__":
    main()
