"""Runs one peer of the `restore` benchmark on a folder of arrays, in the peers' own interpreter."""

import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image


def peer_named(name):
    """A function from a picture, given both as RGBA and as RGB, to the peer's result."""
    if name == "ai2pixelart":
        from ai2pixelart import clean

        return lambda rgba, rgb: clean(rgb).image
    if name == "perfect-pixel":
        from perfect_pixel import get_perfect_pixel

        return lambda rgba, rgb: get_perfect_pixel(rgb)[2]
    from proper_pixel_art import pixelate

    return lambda rgba, rgb: pixelate(Image.fromarray(rgba)).image


def main(name, folder):
    peer = peer_named(name)
    for number in [0, *range(len(list(folder.glob("*.npy"))))]:
        rgba = np.load(folder / f"{number}.npy")
        rgb = np.ascontiguousarray(rgba[..., :3])
        start = time.process_time()
        try:
            result = peer(rgba, rgb)
        except Exception:  # a refusal restores nothing
            result = rgba
        seconds = time.process_time() - start
        result = Image.fromarray(np.asarray(result, np.uint8)).convert("RGBA")
        np.savez(folder / f"{name} {number}.npz", result=result, seconds=seconds)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
