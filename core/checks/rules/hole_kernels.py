"""Measures the ink round the gaps in a figure. `filled` is the ink together with the gaps that it shuts in."""

import numpy as np
from numpy.typing import NDArray

from core.base.jit import helper, kernel
from core.checks.components import Boxes, Components, Int32s, Runs
from core.checks.frame_batch import FrameBatch
from core.imaging.pixels import Bits, Words

Floats = NDArray[np.float64]

_THICK_WALL = 16
_SHADES = 4096
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))


def wall_thickness(gaps: Components, filled: Bits, frames: Boxes) -> Int32s:
    """How many whole rings of the figure lie round each gap's box, inside its frame."""
    walls = np.zeros(len(gaps.size), np.int32)
    _walls(filled, frames, gaps.frame, gaps.boxes, walls)
    return walls


def rim_shares(batch: FrameBatch, filled: Bits, runs: Runs) -> Floats:
    """A shade's share is how much of it lies on the figure's rim, so an outline's is high.

    For each gap that has runs: the mean share of the pixels that line it, of those on the rim, and of all the ink.
    """
    shares, counts = np.zeros((len(batch.gaps.size), 4)), np.empty((2, _SHADES))
    _rim_shares(batch.words, batch.ink, filled, batch.frames, batch.gaps.frame, runs, counts[0], counts[1], shares)
    return shares[:, :3]


@kernel
def _walls(filled: Bits, frames: Boxes, owners: Int32s, boxes: Boxes, walls: Int32s) -> None:
    for gap in range(len(boxes)):
        box, frame = boxes[gap], frames[owners[gap]]
        room = min(box[0] - frame[0], box[1] - frame[1], frame[2] - box[2], frame[3] - box[3], _THICK_WALL)
        for ring in range(1, room + 1):
            left, top, right, bottom = box[0] - ring, box[1] - ring, box[2] + ring - 1, box[3] + ring - 1
            whole = True
            for x in range(left, right + 1):
                whole &= filled[top, x] & filled[bottom, x]
            for y in range(top, bottom):
                whole &= filled[y, left] & filled[y, right]
            if not whole:
                break
            walls[gap] = ring


@helper
def _shade(word: int) -> int:
    return (word >> 4 & 0xF) | (word >> 8 & 0xF0) | (word >> 12 & 0xF00)


@kernel
def _rim_shares(
    words: Words,
    ink: Bits,
    filled: Bits,
    frames: Boxes,
    owners: Int32s,
    runs: Runs,
    anywhere: Floats,
    on_rim: Floats,
    shares: Floats,
) -> None:
    frame, rim_share, ink_share = -1, 0.0, 0.0
    for run in range(len(runs)):
        gap, row = runs[run, 0], runs[run, 1]
        if owners[gap] != frame:
            frame = owners[gap]
            for shade in range(_SHADES):
                anywhere[shade] = on_rim[shade] = 0
            for y in range(frames[frame, 1], frames[frame, 3]):
                for x in range(frames[frame, 0], frames[frame, 2]):
                    if ink[y, x]:
                        inner = filled[y - 1, x] & filled[y + 1, x] & filled[y, x - 1] & filled[y, x + 1]
                        anywhere[_shade(words[y, x])] += 1
                        on_rim[_shade(words[y, x])] += not inner
            inked = rim = weighted = 0.0
            for shade in range(_SHADES):
                if anywhere[shade]:
                    inked, rim = inked + anywhere[shade], rim + on_rim[shade]
                    weighted += on_rim[shade] * on_rim[shade] / anywhere[shade]
            rim_share, ink_share = weighted / max(rim, 1), rim / max(inked, 1)
        shares[gap, 1], shares[gap, 2] = rim_share, ink_share
        for column in range(runs[run, 2], runs[run, 3]):
            for dy, dx in _SIDES:
                if ink[row + dy, column + dx]:
                    shade = _shade(words[row + dy, column + dx])
                    shares[gap, 3] += 1
                    shares[gap, 0] += (on_rim[shade] / anywhere[shade] - shares[gap, 0]) / shares[gap, 3]
