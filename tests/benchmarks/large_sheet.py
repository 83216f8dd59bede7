"""The sample character repeated over a large keyed RGB sheet, no two frames alike."""

import numpy as np
from PIL import Image

import resources

CELL = 64


def write_large_sheet(path, side=8192, frames=16_000):
    art = np.array(Image.open(resources.FOLDER / "samples" / "pip.png").convert("RGB"))
    sheet = np.full((side, side, 3), (255, 0, 255), np.uint8)
    for number in range(frames):
        top, left = (CELL * place + 8 for place in divmod(number, side // CELL))
        sheet[top : top + 48, left : left + 48] = art[48:96, number % 8 * 48 :][:, :48]
        sheet[top + 36, left + 22] = (number % 128, number // 128, 160)
    Image.fromarray(sheet).save(path, compress_level=1)
    return path
