"""Sorts the pixels beside the key into art and fringe."""

import numpy as np
from numpy.typing import NDArray

from core.checks.batch import Batch
from core.checks.parts import Boxes, Numbers
from core.fringe import DEFAULT_TOLERANCE
from core.jit import helper, kernel
from core.pixels import Bits, Pixels, Words

Stamps = NDArray[np.int64]  # a frame's number and a colour, at the colour's hash

_NEAR = 2 * DEFAULT_TOLERANCE  # a garish key
_INVISIBLE = 12  # nobody could see what they drew so near the key
_MISS = 14  # of a mix, from the line between the key and the art
_LEAST_KEY, _LEAST_STEP = 0.2, 32  # in a mix: the key's share, and the levels that it makes
_GARISH_RIM, _PLAIN_RIM = 0.2, 0.4  # how much of the rim must be mixed
_SMOOTH = 8  # so many colours are the work of smoothing; a shade towards black or white is a mix too
_SEEN = 3  # fewer pixels of nearly black or white make no halo
_SLOTS = 4093
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
_MIXED, _ALMOST, _CERTAIN = 1, 2, 3


def mark_fringe(batch: Batch, garish: bool) -> tuple[Bits, Bits]:
    """The pixels, and the frames that have any."""
    marks, fringed = np.zeros(batch.ink.shape, np.uint8), np.zeros(len(batch.frames), bool)
    inner, seen = np.full((2, _SLOTS), -1)
    _mark(batch.words, batch.ink, batch.cleared, batch.frames, garish, inner, seen, marks, fringed)
    return marks > 0, fringed


@helper
def _product(a: int, b: int, key: int) -> int:
    """Of two colours, as vectors from the key."""
    total = 0
    for shift in (0, 8, 16):
        origin = key >> shift & 255
        total += ((a >> shift & 255) - origin) * ((b >> shift & 255) - origin)
    return total


@helper
def _suspicion(words: Words, ink: Bits, cleared: Bits, y: int, x: int, garish: bool) -> int:
    own = np.int64(words[y, x])
    for dy, dx in _SIDES:
        if not cleared[y + dy, x + dx]:
            continue
        key = np.int64(words[y + dy, x + dx])
        distance = _product(own, own, key)  # squared, like the other lengths
        if distance <= _INVISIBLE**2:
            return _CERTAIN if garish else _ALMOST
        if garish and distance <= _NEAR**2:
            return _ALMOST
        for depth in (1, 2):
            art = np.int64(words[y - depth * dy, x - depth * dx])
            if art != own and ink[y - depth * dy, x - depth * dx]:
                length, along = _product(art, art, key), _product(own, art, key)
                share = along / max(length, 1)
                keyed = 0 < share <= 1 - _LEAST_KEY and (1 - share) * (1 - share) * length >= _LEAST_STEP**2
                if keyed and distance - share * along <= _MISS**2:
                    return _MIXED
    return 0


@helper
def _stamp_inner_colours(words: Words, ink: Bits, cleared: Bits, box: Numbers, frame: int, inner: Stamps) -> None:
    for y in range(box[1], box[3]):
        for x in range(box[0], box[2]):
            if ink[y, x]:
                beside = False
                for row in range(y - 1, y + 2):
                    beside |= cleared[row, x - 1] | cleared[row, x] | cleared[row, x + 1]
                if not beside:
                    inner[words[y, x] % _SLOTS] = frame << 32 | words[y, x]


@kernel
def _mark(
    words: Words,
    ink: Bits,
    cleared: Bits,
    frames: Boxes,
    garish: bool,
    inner: Stamps,
    seen: Stamps,
    marks: Pixels,
    fringed: Bits,
) -> None:
    for frame in range(len(frames)):
        box = frames[frame]
        rim = mixed = almost = colours = 0
        for y in range(box[1], box[3]):
            for x in range(box[0], box[2]):
                if ink[y, x] and cleared[y - 1, x] | cleared[y + 1, x] | cleared[y, x - 1] | cleared[y, x + 1]:
                    rim += 1
                    mark = _suspicion(words, ink, cleared, y, x, garish)
                    if mark:
                        marks[y, x] = mark
                        mixed, almost = mixed + (mark == _MIXED), almost + (mark != _MIXED)
        if not mixed + almost:
            continue
        enough = rim * (_GARISH_RIM if garish else _PLAIN_RIM)
        if almost or mixed >= enough:
            _stamp_inner_colours(words, ink, cleared, box, frame, inner)
        mixed = almost = 0
        for y in range(box[1], box[3]):
            for x in range(box[0], box[2]):
                if marks[y, x]:
                    slot, stamp = words[y, x] % _SLOTS, frame << 32 | words[y, x]
                    if inner[slot] == stamp and marks[y, x] != _CERTAIN:  # the art uses this colour
                        marks[y, x] = 0
                        continue
                    mixed, almost = mixed + (marks[y, x] == _MIXED), almost + (marks[y, x] != _MIXED)
                    colours += seen[slot] != stamp
                    seen[slot] = stamp
        smoothed = mixed + almost >= enough and (garish or colours >= _SMOOTH)
        fringed[frame] = smoothed or almost >= (1 if garish else _SEEN)
        if not smoothed:
            for y in range(box[1], box[3]):
                for x in range(box[0], box[2]):
                    marks[y, x] &= _ALMOST
