"""Sorts the pixels beside the key into art and fringe."""

import numpy as np
from numpy.typing import NDArray

from core.analysis.keying.fringe import DEFAULT_TOLERANCE
from core.base.jit import helper, kernel
from core.checks.components import Boxes, Int32s
from core.checks.frame_batch import FrameBatch
from core.imaging.pixels import Bits, Pixels, Words

ColourCounts = NDArray[np.int64]  # at a colour's hash: a frame's number with the colour, and a count

_NEAR = 2 * DEFAULT_TOLERANCE  # to a vivid key
_INVISIBLE = 12  # nobody could see what they drew so near the key
_MISS = 14  # of a mix, from the line between the key and the art
_LEAST_KEY, _LEAST_STEP = 0.2, 32  # in a mix: the key's share, and the levels that it makes
_VIVID_RIM, _PLAIN_RIM = 0.2, 0.4  # how much of the rim must be mixed
_SMOOTH = 8  # so many colours are the work of smoothing; a shade towards black or white is a mix too
_NOISY, _RINGED = 3, 0.6  # colours near the key; the share of the rim that is
_BRIGHT_BITS = 0xE0E0E0
_ONES = 0x010101
_LEAST_TINT = 12 * 510  # levels of red and blue over green, with a magenta key
_SLOTS = 4093
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
_MIXED, _ALMOST, _CERTAIN = 1, 2, 3


def mark_fringe(batch: FrameBatch, vivid: bool) -> tuple[Bits, Bits]:
    """Which pixels are fringe, and which frames have any."""
    marks, fringed = np.zeros(batch.ink.shape, np.uint8), np.zeros(len(batch.frames), bool)
    inner, seen = np.full((2, _SLOTS, 2), -1)
    _mark(batch.words, batch.ink, batch.cleared, batch.frames, vivid, inner, seen, marks, fringed)
    return marks > 0, fringed


@helper
def _dot(a: int, b: int, key: int) -> int:
    """The dot product of two colours, as vectors from the key."""
    total = 0
    for shift in (0, 8, 16):
        origin = key >> shift & 255
        total += ((a >> shift & 255) - origin) * ((b >> shift & 255) - origin)
    return total


@helper
def _tinted(own: int, key: int) -> bool:
    """Whether it leans to the key's hue. A grey outline lies between magenta and green, but is no mix of them."""
    return 3 * _dot(own, key, 0) - _dot(own, _ONES, 0) * _dot(key, _ONES, 0) > _LEAST_TINT


@helper
def _classify(words: Words, ink: Bits, cleared: Bits, y: int, x: int, vivid: bool) -> int:
    own = int(words[y, x])
    for dy, dx in _SIDES:
        if not cleared[y + dy, x + dx]:
            continue
        key = int(words[y + dy, x + dx])
        distance = _dot(own, own, key)  # squared, like the other lengths
        if distance <= _INVISIBLE**2:
            return _CERTAIN if vivid else _ALMOST
        if vivid and distance <= _NEAR**2:
            return _ALMOST
        if vivid and not _tinted(own, key):
            continue
        for depth in (1, 2):
            art = int(words[y - depth * dy, x - depth * dx])
            if art != own and ink[y - depth * dy, x - depth * dx]:
                length, along = _dot(art, art, key), _dot(own, art, key)
                share = along / max(length, 1)
                keyed = 0 < share <= 1 - _LEAST_KEY and (1 - share) * (1 - share) * length >= _LEAST_STEP**2
                if keyed and distance - share * along <= _MISS**2:
                    return _MIXED
    return 0


@helper
def _add_colour(counts: ColourCounts, frame: int, word: int) -> None:
    counts[word % _SLOTS, 1] = _count(counts, frame, word) + 1
    counts[word % _SLOTS, 0] = frame << 32 | word


@helper
def _count(counts: ColourCounts, frame: int, word: int) -> int:
    return counts[word % _SLOTS, 1] if counts[word % _SLOTS, 0] == frame << 32 | word else 0


@helper
def _count_inner_colours(words: Words, ink: Bits, cleared: Bits, box: Int32s, frame: int, inner: ColourCounts) -> None:
    for y in range(box[1], box[3]):
        for x in range(box[0], box[2]):
            if ink[y, x]:
                beside_key = False
                for row in range(y - 1, y + 2):
                    beside_key |= cleared[row, x - 1] | cleared[row, x] | cleared[row, x + 1]
                if not beside_key:
                    _add_colour(inner, frame, words[y, x])


@kernel
def _mark(
    words: Words,
    ink: Bits,
    cleared: Bits,
    frames: Boxes,
    vivid: bool,
    inner: ColourCounts,
    seen: ColourCounts,
    marks: Pixels,
    fringed: Bits,
) -> None:
    for frame in range(len(frames)):
        box = frames[frame]
        rim = mixed = almost = colours = sides = 0
        for y in range(box[1], box[3]):
            for x in range(box[0], box[2]):
                if ink[y, x] and cleared[y - 1, x] | cleared[y + 1, x] | cleared[y, x - 1] | cleared[y, x + 1]:
                    rim += 1
                    mark = _classify(words, ink, cleared, y, x, vivid)
                    if mark:
                        marks[y, x] = mark
                        mixed, almost = mixed + (mark == _MIXED), almost + (mark != _MIXED)
        if not mixed + almost:
            continue
        enough = rim * (_VIVID_RIM if vivid else _PLAIN_RIM)
        if almost or mixed >= enough:
            _count_inner_colours(words, ink, cleared, box, frame, inner)
        # A fringe fills the figure's creases too, so with a vivid key a few inner pixels prove nothing.
        in_use = (mixed + almost) // 4 + 1 if vivid else 1
        mixed = almost = near_colours = 0
        black = False
        for y in range(box[1], box[3]):
            for x in range(box[0], box[2]):
                if marks[y, x]:
                    if _count(inner, frame, words[y, x]) >= in_use and marks[y, x] != _CERTAIN:
                        marks[y, x] = 0
                        continue
                    mixed, almost = mixed + (marks[y, x] == _MIXED), almost + (marks[y, x] != _MIXED)
                    new = _count(seen, frame, words[y, x]) == 0
                    colours, near_colours = colours + new, near_colours + (new and marks[y, x] != _MIXED)
                    black |= words[y, x] & _BRIGHT_BITS == 0
                    _add_colour(seen, frame, words[y, x])
                    for side in range(4):
                        sides |= cleared[y + _SIDES[side][0], x + _SIDES[side][1]] << side
        all_round = sides in (0b0111, 0b1011, 0b1101, 0b1110, 0b1111)  # light falls on one or two sides
        smoothed = all_round and mixed + almost >= enough and (vivid or colours >= _SMOOTH)
        # On a plain key, one colour just off it is how an artist draws in the key's colour: often a black outline.
        noisy, ringed = near_colours >= _NOISY, almost >= _RINGED * rim and not black
        fringed[frame] = smoothed or (almost > 0 and (vivid or noisy or ringed))
        if not smoothed:
            for y in range(box[1], box[3]):
                for x in range(box[0], box[2]):
                    marks[y, x] &= _ALMOST
