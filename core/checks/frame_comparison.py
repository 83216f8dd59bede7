"""Whether two pictures are the same, and how far one has moved from the other."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Point
from core.base.jit import helper, kernel
from core.checks.components import Int32s, Runs
from core.imaging.pixels import COLOUR_BITS, Bits, Words

Sums = NDArray[np.uint64]

_SEARCH = 3  # pixels round the guess
_SAMPLES = 400  # edges; when there are more, every third is kept
_ALIKE = 36  # levels, summed over the channels


class Displacement(NamedTuple):
    x: int
    y: int
    match: float  # the share of the first picture's edges that the move lays on the second's
    unmoved: float  # and that lie on them with no move


def digests(words: Words, runs: Runs, corners: NDArray[np.int64]) -> tuple[Sums, Bits]:
    """For each frame, a hash of its pixels and their places from its corner, and whether they are of one colour."""
    sums, ones, zeros = np.zeros((3, len(corners)), np.uint64)
    _digest(words, runs, corners.astype(np.int32, order="C"), sums, ones, zeros)
    return sums, ones & zeros & COLOUR_BITS == 0


@kernel
def _digest(words: Words, runs: Runs, corners: Int32s, sums: Sums, ones: Sums, zeros: Sums) -> None:
    """`ones` and `zeros` gather the bits that are set in some pixel, and clear in some pixel."""
    for run in range(len(runs)):
        frame, y, left = runs[run, 0], runs[run, 1], runs[run, 2]
        place = (y - corners[frame, 1]) * 65536 + left - corners[frame, 0]
        line = words[y, left : runs[run, 3]]
        total = one = zero = np.uint64(0)
        for x in range(len(line)):
            mixed = np.uint64(place + x) << np.uint64(32) | np.uint64(line[x])
            mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
            mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
            total += mixed ^ mixed >> np.uint64(31)
            one, zero = one | np.uint64(line[x]), zero | ~np.uint64(line[x])
        sums[frame] += total
        ones[frame] |= one
        zeros[frame] |= zero


def best_move(before: Words, after: Words, still: Point, guess: Point) -> Displacement:
    """The move near `guess` that lays most edges of `before` on those of `after`.

    Clear pixels are 0. With no move, the corner of `before` lies at `still` in `after`.
    """
    return Displacement(*_best_move(before, after, *still, *guess, np.empty((_SAMPLES, 3), np.int32)))


@helper
def _at(words: Words, y: int, x: int) -> int:
    return int(words[y, x]) if 0 <= y < words.shape[0] and 0 <= x < words.shape[1] else 0


@helper
def _alike(a: int, b: int) -> bool:
    if a == b:
        return True
    difference = 0
    for shift in (0, 8, 16, 24):
        difference += abs((a >> shift & 255) - (b >> shift & 255))
    return difference <= _ALIKE


@kernel
def _best_move(
    before: Words, after: Words, left: int, top: int, guess_x: int, guess_y: int, edges: Int32s
) -> tuple[int, int, float, float]:
    # An edge is a pixel and its unlike neighbour above or to the left. A flat area would match at any move.
    count, met, stride = 0, 0, 1
    for y in range(before.shape[0] + 1):
        for x in range(before.shape[1] + 1):
            for down in range(2):
                if _alike(_at(before, y, x), _at(before, y - down, x - 1 + down)):
                    continue
                if met % stride == 0:
                    edges[count, 0], edges[count, 1], edges[count, 2] = y, x, down
                    count += 1
                    if count == len(edges):
                        count, stride = count // 3 + 1, stride * 3
                        for kept in range(count):
                            for column in range(3):
                                edges[kept, column] = edges[3 * kept, column]
                met += 1
    side = 2 * _SEARCH + 1
    best, best_x, best_y, unmoved = -1, 0, 0, 0
    for trial in range(-2, side * side):  # no move and the guess come first: a good score cuts the others short
        dx, dy = guess_x + trial % side - _SEARCH, guess_y + trial // side - _SEARCH
        if trial < 0:
            dx, dy = guess_x * (trial + 2), guess_y * (trial + 2)
        score = count
        for edge in range(count):
            y, x, down = edges[edge, 0], edges[edge, 1], edges[edge, 2]
            v, u = y + top + dy, x + left + dx
            same = _alike(_at(before, y, x), _at(after, v, u))
            score -= not (same and _alike(_at(before, y - down, x - 1 + down), _at(after, v - down, u - 1 + down)))
            if score <= best:
                break
        if trial == -2:
            unmoved = score
        if score > best:
            best, best_x, best_y = score, dx, dy
    return best_x, best_y, best / max(count, 1), unmoved / max(count, 1)
