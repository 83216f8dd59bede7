"""The compiled inner loops of the compositor."""

import numpy as np
from numpy.typing import NDArray

from core.jit import kernel
from core.pixels import Words


@kernel
def _mixed(below: int, above: int, mix: int) -> int:
    if mix == 1:
        return below | (above & 0xFFFFFF)
    if mix == 2:
        return below & (above | 0xFF000000)
    alpha = above >> 24
    above |= 0xFF000000
    low = (above & 0xFF00FF) * alpha + (below & 0xFF00FF) * (255 - alpha) + 0x800080
    high = (above >> 8 & 0xFF00FF) * alpha + (below >> 8 & 0xFF00FF) * (255 - alpha) + 0x800080
    return ((low + (low >> 8 & 0xFF00FF)) >> 8 & 0xFF00FF) | ((high + (high >> 8 & 0xFF00FF)) & 0xFF00FF00)


@kernel
def draw_band(
    target: Words,
    top: int,
    bottom: int,
    words: Words,
    extents: NDArray[np.int32],
    table: NDArray[np.int64],
    xs: NDArray[np.int32],
    ys: NDArray[np.int32],
    numbers: NDArray[np.int32],
) -> None:
    for i in range(len(numbers)):
        first_word, first_row, width, height, mix = table[numbers[i]]
        x, y = xs[i], ys[i]
        for row in range(max(0, top - y), min(height, bottom - y)):
            start, end = extents[first_row + row]
            for column in range(max(start, -x), min(end, target.shape[1] - x)):
                word = words[first_word + row * width + column]
                if word >> 24 == 255:
                    target[y + row, x + column] = word
                elif word >> 24:
                    target[y + row, x + column] = _mixed(target[y + row, x + column], word, mix)
