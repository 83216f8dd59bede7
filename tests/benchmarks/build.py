"""`spriteloom build` on 50 outputs, as whole processes: all stale, one stale and none.

python -m tests.benchmarks.build [STRIPS]

Each output is an atlas of a folder of STRIPS strips (6 by default), each of 17 frames of 64x64.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from tests.benchmarks.export import SPRITELOOM, figure, new_palette, timed

OUTPUTS, FRAMES, SIDE = 50, 17, 64


def strips(count):
    for seed in range(count):
        palette = new_palette(np.random.default_rng(seed))
        yield np.hstack([figure(np.random.default_rng(seed), SIDE, SIDE, palette, n / 3) for n in range(FRAMES)])


def save(strip, path, tint):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(strip ^ np.array([tint, 0, 0, 0], np.uint8)).save(path, compress_level=1)


def main(count):
    with tempfile.TemporaryDirectory() as temporary:
        folder, art = Path(temporary), list(strips(count))
        for pack, number in np.ndindex(OUTPUTS, count):
            save(art[number], folder / f"pack{pack}/move {number} side.png", pack)
        tables = (f'[[output]]\nto = "game/{n}.json"\nfrom = "pack{n}"\ntrim = true\n' for n in range(OUTPUTS))
        (folder / "spriteloom.toml").write_text("\n".join(tables))
        command = [SPRITELOOM, "build", folder]

        def one_stale(tint):
            save(art[0], folder / "pack7/move 0 side.png", tint)
            return timed(command)

        full = np.array(timed(command))
        one, none = np.min([one_stale(n) for n in (100, 101, 102)], 0), np.min([timed(command) for _ in range(3)], 0)
    print(f"{OUTPUTS} outputs of {count} files and {count * FRAMES:,} frames each")
    for title, times in (("all stale", full), ("one stale", one), ("none stale", none)):
        clock, cpu = times / full.clip(1e-9)  # Windows does not count the processor's time
        print(f"{title:11}{times[0]:6.2f} s ({clock:4.0%})   processor {times[1]:6.2f} s ({cpu:4.0%})")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 6)
