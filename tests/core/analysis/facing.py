"""Sheets of a small figure that faces each way."""

import numpy as np
from PIL import Image

MAKER, LPC = ("down", "left", "right", "up"), ("up", "left", "down", "right")


def figure(size, direction, step, seed=0):
    """A nose shows the way it faces, and a foot the step."""
    w, h = size
    cell = np.zeros((h, w, 4), np.uint8)
    colour = (*np.random.default_rng(seed).integers(20, 230, 3), 255)
    cell[h // 4 : h - 4, w // 2 - 4 : w // 2 + 4] = colour
    cell[h - 4 : h - 1, w // 2 - 4 + step % 6 : w // 2 - 1 + step % 6] = 30, 30, 30, 255
    top = h // 4 + 3 * ("down" in direction) + 6 * ("up" not in direction)
    if direction in ("down", "up"):
        cell[top : top + 3, w // 2 - 2 : w // 2 + 2] = 250, 220, 180, 255
    else:
        cell[top : top + 5, w // 2 : w // 2 + 9] = 250, 220, 180, 255
    return cell[:, ::-1] if "left" in direction else cell


def character(size, order, steps, seed=0):
    return np.vstack([np.hstack([figure(size, way, step, seed) for step in steps]) for way in order])


def eight_characters(size, order):
    return np.vstack([np.hstack([character(size, order, (0, 2, 4), 4 * y + x) for x in range(4)]) for y in range(2)])


def lpc_sheet():
    pixels = np.zeros((21 * 64, 13 * 64, 4), np.uint8)
    for block, width in enumerate((7, 8, 9, 6, 13)):
        pixels[block * 256 :][:256, : width * 64] = character((64, 64), LPC, range(width))
    pixels[-64:, : 6 * 64] = character((64, 64), ["down"], range(6))
    return pixels


def saved(pixels, path):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(pixels).save(path)
    return path
