"""Packs rectangles into the smallest page that it can find."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from core.base.geometry import Point, Size

_PLACEMENTS_TRIED = 8_000  # in all: a few rectangles get many page widths, and a great many get few
_MOST_WIDTHS = 150
_SLACK = 1.03  # what a good packing wastes


class PackedPage(NamedTuple):
    size: Size
    places: list[Point]
    turned: frozenset[int] = frozenset()  # the rectangles that lie on their sides


def pack(
    sizes: Sequence[Size],
    cap: int,
    padding: int = 0,
    power_of_two: bool = False,
    smallest: bool = True,
    rotate: bool = False,
) -> PackedPage | None:
    """None if they do not fit within `cap` a side. `padding` lies between rectangles, not round the page."""
    padded = [Size(w + padding, h + padding) for w, h in sizes]
    area, widest, room = sum(w * h for w, h in padded), max(w for w, _ in padded), cap + padding
    if area > room * room or max(widest, *(h for _, h in padded)) > room:
        return None
    if not smallest:
        widths = set()
    elif power_of_two:
        near = [round_up(math.isqrt(area)) * 2 // divisor for divisor in (1, 2, 4)]
        widths = {min(room, max(width, round_up(widest - padding)) + padding) for width in near}
    else:
        widths = {min(room, width) for width in _widths_to_try(padded, area, widest)}

    def packings(widths: set[int]) -> Iterator[PackedPage]:
        for width, snug, turning in product(sorted(widths), (True, False), (False, True)[: 1 + rotate]):
            (w, h), places, turned = _fill(padded, width, snug, turning)
            size = Size(w - padding, h - padding)
            if size.h <= cap:
                yield PackedPage(Size(*map(round_up, size)) if power_of_two else size, places, turned)

    return min(list(packings(widths)) or packings({room} - widths), key=_cost, default=None)


def round_up(side: int) -> int:
    """To a power of two."""
    return 1 << (side - 1).bit_length()


def _cost(packing: PackedPage) -> tuple[int, int, int]:
    return packing.size.w * packing.size.h, max(packing.size), packing.size.h


def _widths_to_try(sizes: Sequence[Size], area: int, widest: int) -> set[int]:
    """Near square: a long thin page may be smaller, but is the first to pass a graphics card's limit."""
    count = max(2, min(_MOST_WIDTHS, _PLACEMENTS_TRIED // (2 * len(sizes))))
    side = min(math.sqrt(area * _SLACK), area * _SLACK / max(h for _, h in sizes))
    spread = min(0.6, 0.03 * count)
    return {max(widest, math.ceil(side * (1 + spread * (2 * n / (count - 1) - 1)))) for n in range(count)}


def _fill(sizes: Sequence[Size], width: int, snug: bool, rotate: bool) -> PackedPage:
    """Always fills the lowest gap in the skyline, with the tallest that fits or, if `snug`, one exactly as wide."""
    waiting: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for number, (w, h) in enumerate(sizes):
        waiting[w].append((h, -number))
        if rotate and w != h and h <= width:  # it waits both ways up, until one is placed
            waiting[h].append((w, -number))
    widths = sorted(waiting)
    queues = [sorted(waiting[w]) for w in widths]
    tallest = [queue[-1][0] << 20 | w for queue, w in zip(queues, widths, strict=True)]  # ties go to the wider
    edges, levels = [0, width], [0]  # the skyline: level n runs from edge n to edge n + 1
    places = [Point(0, 0)] * len(sizes)
    right = bottom = 0
    turned = set()

    def take(choice: int, position: int) -> None:
        del queues[choice][position]
        if queues[choice]:
            tallest[choice] = queues[choice][-1][0] << 20 | widths[choice]
        else:
            del widths[choice], queues[choice], tallest[choice]

    while widths:
        y = min(levels)
        n = levels.index(y)
        gap = edges[n + 1] - edges[n]
        before = levels[n - 1] if n else math.inf
        after = levels[n + 1] if n + 1 < len(levels) else math.inf
        if not (fitting := bisect_right(widths, gap)):
            levels[n] = int(min(before, after))
        else:
            choice = fitting - 1 if snug and widths[fitting - 1] == gap else tallest.index(max(tallest[:fitting]))
            w, (h, negated) = widths[choice], queues[choice][-1]
            take(choice, -1)
            if rotate and w != h and h <= width:
                other = bisect_left(widths, h)
                take(other, bisect_left(queues[other], (w, negated)))
                if w != sizes[-negated].w:
                    turned.add(-negated)
            if w < gap:
                edges.insert(n + 1, edges[n] + w)
                levels.insert(n, y)
            levels[n] = y + h
            places[-negated] = Point(edges[n], y)
            right, bottom = max(right, edges[n + 1]), max(bottom, y + h)
        for joint in (n + 1, n):
            if 0 < joint < len(levels) and levels[joint - 1] == levels[joint]:
                del levels[joint], edges[joint]
    return PackedPage(Size(right, bottom), places, frozenset(turned))
