"""`spriteloom mask` and `export` beside ImageMagick and free-tex-packer-core, as whole processes.

python -m tests.benchmarks.export [mask] [atlas] [pack] [gif]

Run `npm install` in tests/consumers first. $CONVERT names ImageMagick's command, if it is not `convert`.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence

CONSUMERS = Path(__file__).parents[1] / "consumers"
SPRITELOOM = shutil.which("spriteloom", path=Path(sys.executable).parent)
MOVES = "idle", "walk", "run", "jump", "fall", "attack", "hurt", "die", "climb", "swim"
CONVERT = os.environ.get("CONVERT", "convert")


def figure(random, width, height, palette, phase=0.0):
    """Overlapping shaded discs with a little grain, and a clear margin."""
    y, x = np.mgrid[:height, :width]
    pixels = np.zeros((height, width, 4), np.uint8)
    for _ in range(7):
        cx, cy = random.uniform(0.3, 0.7, 2) + 0.08 * np.sin(phase + random.uniform(0, 6, 2))
        reach = np.hypot(x / width - cx, y / height - cy) / random.uniform(0.12, 0.28)
        shade = random.integers(len(palette) - 5) + (reach * 4).astype(int).clip(0, 3) + (random.random(x.shape) < 0.06)
        pixels[reach < 1] = palette[shade[reach < 1]]
    return pixels


def new_palette(random):
    return np.column_stack([random.integers(0, 250, (48, 3)), np.full(48, 255)]).astype(np.uint8)


def timed(command):
    """Seconds on the clock, and of the processor."""
    start, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - used


def race(title, ours, theirs, rounds=5):
    times = [(timed([SPRITELOOM, *ours]), timed(theirs)) for _ in range(rounds)]
    (clock, cpu), (their_clock, their_cpu) = np.min(times, axis=0)
    cpu_ratio = f" ({their_cpu / cpu:.1f}x in processor time)" if cpu else ""  # Windows does not count it
    print(f"{title:52}{clock:6.2f} s against {their_clock:6.2f} s: {their_clock / clock:5.1f}x{cpu_ratio}")


def mask_sheets(random, side):
    """Each file's name, its picture, and whether it is keyed on magenta."""
    palette, count = new_palette(random), side // 64
    cells = [figure(random, 64, 64, palette) for _ in range(256)]
    sheet = np.vstack([np.hstack([cells[n] for n in random.integers(256, size=count)]) for _ in range(count)])
    grainy = sheet ^ random.integers(0, 8, sheet.shape, np.uint8) * np.uint8([1, 1, 1, 0])

    def keyed(pixels):
        return Image.fromarray(np.where(pixels[..., 3:] > 0, pixels[..., :3], np.uint8([255, 0, 255])))

    yield "keyed.png", keyed(sheet), True
    yield "keyed.bmp", keyed(sheet), True
    yield "indexed.png", keyed(sheet).quantize(64), True
    yield "painted.png", keyed(grainy), True
    yield "alpha.png", Image.fromarray(sheet), False
    yield "sparse.png", Image.fromarray(sheet * (np.arange(side) % 512 < 64)[:, None]), False


def mask(folder, random):
    ours, theirs = folder / "ours.png", folder / "theirs.png"
    for side in 4096, 1024:
        for name, picture, keyed in mask_sheets(random, side):
            picture.save(source := folder / name)
            peer = [CONVERT, source, *["-transparent", "#ff00ff"] * keyed, "-alpha", "extract", "-negate", theirs]
            key = ["--key", "#ff00ff"] * keyed
            race(f"mask of {name}, {side}x{side}, ImageMagick", ["mask", source, *key, "-o", ours], peer)
            assert Image.open(ours).convert("L").tobytes() == Image.open(theirs).convert("L").tobytes()
            if name == "keyed.png":
                race("  with the key left to be found", ["mask", source, "-o", ours], peer)


def atlas(folder, random):
    palette, frames = new_palette(random), folder / "frames"
    frames.mkdir()
    for number in range(1000):
        Image.fromarray(figure(random, *random.integers(12, 97, 2), palette)).save(frames / f"frame_{number:04}.png")
    ours = ["export", *sorted(frames.iterdir()), "--trim", "-o", folder / "ours/atlas.json"]
    race(
        "atlas of 1,000 mixed frames, free-tex-packer-core",
        ours,
        ["node", CONSUMERS / "pack.js", frames, folder / "theirs"],
    )
    compare_areas(folder)


def compare_areas(folder):
    areas = [
        sum(np.prod(Image.open(page).size) for page in (folder / side).glob("*.png")) for side in ("ours", "theirs")
    ]
    print(f"  area {areas[0]:,} against {areas[1]:,}: {areas[0] / areas[1]:.1%}")


def write_pack(folder, random, strips, cut=None):
    """Characters of ten strips each, with 5,000 frames to 300 strips. `cut` is a folder for the frames one by one."""
    palette = new_palette(random)
    for strip in range(strips):
        side, count = (32, 48, 64)[strip // 10 % 3], (14, 16, 20)[strip % 3]
        frames = [figure(np.random.default_rng(strip), side, side, palette, n / 3) for n in range(count)]
        character = folder / f"character{strip // 10:02}"
        character.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.hstack(frames)).save(character / f"{MOVES[strip % 10]}.png")
        for number, frame in enumerate(frames if cut else ()):
            Image.fromarray(frame).save(cut / f"{character.name}_{MOVES[strip % 10]}_{number:02}.png")


def pack(folder, random):
    (frames := folder / "frames").mkdir()
    write_pack(folder / "pack", random, 300, frames)
    write_pack(folder / "small", random, 30)
    options = ["--trim", "--max-size", 2048, "-o"]  # as the peer does by default
    ours = ["export", folder / "pack", *options, folder / "ours/atlas.json"]
    peer = ["node", CONSUMERS / "pack.js", frames, folder / "theirs"]
    race("300 strips of 5,000 frames, free-tex-packer-core", ours, peer, 1)
    compare_areas(folder)
    found = sum(len(json.loads(page.read_bytes())["frames"]) for page in (folder / "ours").glob("*.json"))
    assert found == 5000, found
    large, small = (
        timed([SPRITELOOM, "export", folder / name, *options, folder / f"again/{name}.json"])
        for name in ("pack", "small")
    )
    print(f"  ten times the pack takes {large[0] / small[0]:.1f}x the time")


def gif(folder, random):
    palette = new_palette(random)
    for side in (64, 256):
        frames = [figure(np.random.default_rng(side), side, side, palette, n / 5) for n in range(200)]
        source, ours, theirs = folder / "sheet.png", folder / "ours.gif", folder / "theirs.gif"
        Image.fromarray(np.vstack([np.hstack(frames[n : n + 20]) for n in range(0, 200, 20)])).save(source)
        cell = f"{side}x{side}"
        peer = [CONVERT, "-delay", 5, "-dispose", "background", source, "-crop", cell, "+repage", "-loop", 0, theirs]
        race(
            f"GIF of 200 frames of {cell}, ImageMagick",
            ["export", source, "--grid", cell, "--fps", 20, "-o", ours],
            peer,
            1,
        )
        assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(Image.open(ours))) == 200 * 50
        print(f"  {ours.stat().st_size:,} bytes against {theirs.stat().st_size:,}")


if __name__ == "__main__":
    benchmarks = {"mask": mask, "atlas": atlas, "pack": pack, "gif": gif}
    for name in sys.argv[1:] or benchmarks:
        with tempfile.TemporaryDirectory() as scratch:
            benchmarks[name](Path(scratch), np.random.default_rng(7))
