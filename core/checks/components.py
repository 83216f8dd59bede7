"""The connected parts of a two-colour picture, in many frames at once."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.base.jit import helper, kernel
from core.imaging.pixels import Bits

Int32s: TypeAlias = NDArray[np.int32]
Boxes: TypeAlias = NDArray[np.int32]  # rows of left, top, right, bottom
Runs: TypeAlias = NDArray[np.int32]  # rows of owner, y, left, right; in reading order within a frame


class Components(NamedTuple):
    """Pixels that touch, even by a corner, are one part. No part reaches out of its frame."""

    runs: Runs  # owned by parts
    frame: Int32s
    size: Int32s
    boxes: Boxes

    def runs_where(self, which: Bits) -> Runs:
        """The runs of some parts, owned by their frames."""
        runs = self.runs[which[self.runs[:, 0]]]
        runs[:, 0] = self.frame[runs[:, 0]]
        return runs

    def on_edge(self, frames: Boxes) -> Bits:
        return np.asarray((self.boxes == frames[self.frame]).any(1))


def find_components(bits: Bits, frames: Boxes) -> Components:
    runs = runs_of(bits, frames)
    parents = np.empty(len(runs), np.int32)
    table = np.empty((_join(runs, parents), 6), np.int32)
    _describe(runs, parents, table)
    return Components(runs, table[:, 0].copy(), table[:, 1].copy(), table[:, 2:].copy())


def pixels_of(runs: Runs) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """For each pixel: its run, row and column."""
    lengths = runs[:, 3] - runs[:, 2]
    run = np.repeat(np.arange(len(runs)), lengths)
    return run, runs[run, 1].astype(np.intp), np.arange(len(run)) - (np.cumsum(lengths) - runs[:, 3])[run]


def runs_of(bits: Bits, frames: Boxes) -> Runs:
    """The runs of set pixels in each frame, owned by their frames."""
    runs = np.empty((_count_runs(bits, frames), 4), np.int32)
    _list_runs(bits, frames, runs)
    return runs


@kernel
def _count_runs(bits: Bits, frames: Boxes) -> int:
    count = 0
    for frame in range(len(frames)):
        for y in range(frames[frame, 1], frames[frame, 3]):
            line = bits[y, frames[frame, 0] : frames[frame, 2]]
            if len(line):
                count += line[0]
            for x in range(len(line) - 1):
                count += line[x + 1] > line[x]
    return count


@kernel
def _list_runs(bits: Bits, frames: Boxes, runs: Runs) -> None:
    count = 0
    for frame in range(len(frames)):
        left = frames[frame, 0]
        for y in range(frames[frame, 1], frames[frame, 3]):
            line, inside = bits[y, left : frames[frame, 2]], False
            for x in range(len(line)):
                if line[x] != inside:
                    inside = not inside
                    if inside:
                        runs[count, 0], runs[count, 1], runs[count, 2] = frame, y, left + x
                        runs[count, 3] = frames[frame, 2]
                        count += 1
                    else:
                        runs[count - 1, 3] = left + x


@helper
def _root(parents: Int32s, run: int) -> int:
    while parents[run] != run:
        parents[run] = parents[parents[run]]
        run = parents[run]
    return run


@kernel
def _join(runs: Runs, parents: Int32s) -> int:
    """Gives each run but the first of its part an earlier run of that part. Returns the number of parts."""
    count = above = 0
    for run in range(len(runs)):
        frame, y, left, right = runs[run, 0], runs[run, 1], runs[run, 2], runs[run, 3]
        parents[run] = run
        count += 1
        while runs[above, 0] < frame or runs[above, 1] < y - 1 or (runs[above, 1] < y and runs[above, 3] < left):
            above += 1
        other = above
        while runs[other, 1] < y and runs[other, 2] <= right:
            ours, theirs = _root(parents, run), _root(parents, other)
            parents[max(ours, theirs)] = min(ours, theirs)
            count -= ours != theirs
            other += 1
    return count


@kernel
def _describe(runs: Runs, parents: Int32s, table: Int32s) -> None:
    """Makes parts the runs' owners, and fills in each part's frame, size and box."""
    count = 0
    for run in range(len(runs)):
        y, left, right = runs[run, 1], runs[run, 2], runs[run, 3]
        if parents[run] == run:
            part = table[count]
            part[0], part[1], part[2], part[3], part[4] = runs[run, 0], 0, left, y, right
            runs[run, 0] = count
            count += 1
        else:
            runs[run, 0] = runs[parents[run], 0]  # a parent comes first, so it has its number
            part = table[runs[run, 0]]
        part[1] += right - left
        part[2], part[4], part[5] = min(part[2], left), max(part[4], right), y + 1
