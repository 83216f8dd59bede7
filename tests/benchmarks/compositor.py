"""The compositor beside SDL (pygame-ce) at 1920x1080, on all cores and on one.

python -m tests.benchmarks.compositor [MODE ...]
"""

import os
import sys
import time

import numpy as np
from PIL import Image

from core.compositor.back_buffer import BackBuffer, Composition
from core.compositor.bank import SpriteBank
from core.compositor.blit_modes import prepare
from core.compositor.buffers import opaque_buffer
from core.compositor.cutout import Cutout
from core.compositor.draw import Batch
from core.compositor.thread_pool import THREADS
from core.imaging.pixels import as_rgba
from core.model.blit import Blit, BlitMode
from resources import FOLDER

WIDTH, HEIGHT, ROUNDS = 1920, 1080, 9
SCENES = {16: (200, 5_000, 20_000), 48: (200, 5_000, 20_000), 96: (200, 5_000, 20_000), 384: (10, 200, 1_000)}
KEY = (255, 1, 254)


def product_renderer(frames, mode, background, threads=THREADS):
    """Draws as the stage does. Gives a function from places and frame numbers to the BGRA back buffer."""
    bank, buffer, behind = SpriteBank(), BackBuffer(threads), opaque_buffer(background)
    for frame in frames:
        bank.add(prepare(Cutout(frame, np.zeros(frame.shape[:2], bool)), Blit(BlitMode(mode))))
    return lambda xs, ys, numbers: as_rgba(buffer.show(Composition(behind, Batch(bank, xs, ys, numbers))))


def load_pygame():
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    import pygame

    return pygame


def sdl_surface(pixels, mode, rle):
    pygame = load_pygame()
    if mode in ("key", "mask"):  # a colour key gives a mask's picture in one pass
        pixels = np.where(pixels[..., 3:] > 0, pixels, np.uint8((*KEY, 255)))
    surface = pygame.image.frombuffer(pixels.tobytes(), pixels.shape[1::-1], "RGBA")
    surface = surface.convert_alpha() if mode == "alpha" else surface.convert()
    if mode == "alpha":
        surface.set_alpha(255, pygame.RLEACCEL * rle)
    elif mode != "copy":
        surface.set_colorkey(KEY, pygame.RLEACCEL * rle)
    return surface


def sample_frames(side, mode):
    sheet = np.array(Image.open(FOLDER / "samples" / "pip.png").convert("RGBA"))
    sheet[(sheet == sheet[0, 0]).all(2)] = 0
    cells = [Image.fromarray(sheet[48:96, x : x + 48]) for x in range(0, sheet.shape[1], 48)]
    frames = [np.array(cell.resize((side, side), Image.Resampling.NEAREST)) for cell in cells if cell.getbbox()]
    if mode == "alpha":  # so that blending has work to do
        for frame in frames:
            frame[2 * side // 3 :, :, 3] //= 2
    return frames


def race(frames, mode, count, background, rng):
    """Median seconds a picture: ours on all threads, ours on one, and SDL's faster path."""
    ours = [product_renderer(frames, mode, background, threads) for threads in (THREADS, 1)]
    screen, behind = (sdl_surface(background, "copy", False) for _ in range(2))
    theirs = [[sdl_surface(frame, mode, rle) for frame in frames] for rle in (False, True)]
    times = []
    for _ in range(ROUNDS):
        scene = [rng.integers(*span, count, np.int32) for span in ((-20, WIDTH), (-20, HEIGHT), (0, len(frames)))]
        for draw in ours:
            start = time.perf_counter()
            picture = draw(*scene)
            times.append(time.perf_counter() - start)
        for sprites in reversed(theirs):
            calls = [(sprites[n], (x, y)) for x, y, n in np.transpose(scene).tolist()]
            start = time.perf_counter()
            screen.blit(behind, (0, 0))
            screen.fblits(calls)
            times.append(time.perf_counter() - start)
    wanted = load_pygame().surfarray.array3d(screen).swapaxes(0, 1).astype(int)
    assert np.abs(wanted - picture[..., 2::-1]).max() <= (8 if mode == "alpha" else 0), "the pictures differ"
    threaded, single, *sdl = np.median(np.reshape(times, (ROUNDS, 4))[2:], 0)
    return threaded, single, min(sdl)


def main():
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    load_pygame().display.set_mode((8, 8), depth=32)
    rng = np.random.default_rng(0)
    background = rng.integers(0, 256, (HEIGHT, WIDTH, 4), dtype=np.uint8)
    crowds, scenes = [], []
    print(f"mode   side sprites     SDL ms   {THREADS} threads ms         1 thread ms")
    for mode in sys.argv[1:] or list(BlitMode):
        for side, counts in SCENES.items():
            for count in counts:
                threaded, single, sdl = race(sample_frames(side, mode), mode, count, background, rng)
                scenes.append((sdl / threaded, sdl / single))
                crowds += scenes[-1:] * (count > counts[0])
                figures = "".join(f"{ours * 1e3:11.2f} {sdl / ours:5.1f}x" for ours in (threaded, single))
                print(f"{mode:6}{side:5}{count:8}{sdl * 1e3:11.2f}{figures}")
    for name, (threaded, single) in ("crowds", np.exp(np.log(crowds).mean(0))), ("worst scene", np.min(scenes, 0)):
        print(f"{name}: {threaded:.2f}x SDL, {single:.2f}x on one thread")


if __name__ == "__main__":
    main()
