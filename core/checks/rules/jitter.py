"""Finds a figure that jumps aside and back, all of it at once.

Bobbing, hopping and swaying are drawn on purpose, so a jump must stand out from the moves round it, or be sideways
and sudden. Spikes in the path of the centre of mass are the candidates, and comparing the pictures decides.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.analysis.alignment.steadying import steadied_pivots
from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.checks.finding import Finding, FindingKind, Fix
from core.checks.frame_cache import FrameCache
from core.checks.frame_comparison import Displacement, best_move
from core.checks.step_table import StepTable
from core.commands.pivots import set_pivots
from core.compositor.cutout import cut_out
from core.imaging.pixels import ALPHA_BITS, Bits, Words, as_words
from core.model.document import Document

_NEARBY = 4  # steps on either side
_LEAST_DRIFT, _VISIBLE_JUMP = 0.6, 1.4  # pixels
_RECOGNISED, _CLOSE, _RIGID = 0.15, 0.3, 0.9  # shares of the edges that match
_SAME_SHAPE = 0.7
_DIRECTIONS = (("left", "right"), ("up", "down"))


class _Spike(NamedTuple):
    axis: int
    into: int  # the row of the first step that is out of place
    back: int  # and of the step after the last
    jump: float  # from halfway between the steps on either side
    usual: float  # the largest move nearby


def check(cache: FrameCache) -> Iterator[Finding]:
    if cache.is_tile_set:
        return
    table = cache.step_table
    shifts: dict[int, tuple[int, list[int], bool]] = {}
    for spike in _all_spikes(cache):
        cache.progress.report(0, 0)
        if measured := _measure_jump(cache, spike):
            for row in {spike.into, int(table.before[spike.back])}:
                first, shift, minor = shifts.get(int(table.frame[row]), (row, [0, 0], True))
                if minor or not measured[1]:
                    shift[spike.axis] = measured[0] * int(table.facing[row, spike.axis])
                shifts[int(table.frame[row])] = first, shift, minor and measured[1]
    for number, (row, shift, minor) in shifts.items():
        frame, rect = cache.index.frames[number], _ink_rect(cache, number)
        text = " and ".join(f"{abs(by)} px {ways[by > 0]}" for by, ways in zip(shift, _DIRECTIONS, strict=True) if by)
        text, place = f"jumps {text}", table.place(row)
        yield Finding(FindingKind.JITTER, text, minor, (STEADY,), frame.id, rect, shift=Point(*shift), **place)


def _all_spikes(cache: FrameCache) -> Iterator[_Spike]:
    table, art = cache.step_table, cache.art
    ink, before = cache.ink[table.frame], table.before
    alike = (before >= 0) & (2 * np.minimum(ink, ink[before]) > np.maximum(ink, ink[before]))
    alike &= (table.facing == table.facing[before]).all(1) & ~cache.filled[table.frame]
    for axis, track in ((0, art["centre"][:, 0]), (1, art["centre"][:, 1]), (1, art["ink"]["box"][:, 3])):  # the feet
        places = (track - cache.anchors[:, axis])[table.frame] * table.facing[:, axis] + table.offset[:, axis]
        yield from _spikes(table, places.astype(float), alike, axis)


def _spikes(table: StepTable, places: NDArray[np.float64], alike: Bits, axis: int) -> Iterator[_Spike]:
    """Where the path goes out and straight back. `alike` says which steps could be the step before, moved."""
    # Row -1, which is no step, does not move.
    drift = np.append((places - places[table.before]) * (table.before >= 0), 0)
    alike, before, after = np.append(alike, False), np.append(table.before, -1), np.append(table.after, -1)
    aside = places - table.median(places)
    for span, ends in ((1, table.after), (2, after[table.after])):
        out, home = drift[:-1], drift[ends]
        least = np.minimum(abs(out), abs(home))
        turns = (out * home < 0) & (2 * least >= _LEAST_DRIFT) & alike[:-1] & alike[ends] & (table.length > 2 * span)
        if span == 2:
            turns &= alike[table.after] & (abs(drift[table.after]) < least / 3)
        into = np.flatnonzero(turns)
        back, least, usual = ends[into], least[into], np.zeros(len(into))
        for near, onward in ((into, before), (back, after)):
            for _ in range(_NEARBY):
                near = onward[near]
                counts = (near != into) & (near != back) & (table.step[near] > 0)  # not a loop's way home
                usual = np.maximum(usual, abs(drift[near]) * counts)
        jump = (drift[into] - drift[back]) / 2
        kept = least >= usual + _LEAST_DRIFT
        if axis == 0 and span == 1:
            approach = np.array([drift[before[into]], -drift[after[back]]]) / jump
            misplaced = (approach.min(0) > -0.5) | (aside[into] / jump >= 0.5)  # of a zigzag, only one side is
            kept |= (abs(jump) >= _VISIBLE_JUMP) & misplaced & (approach.max(0) < 0.5)
        for row in zip(*(column[kept].tolist() for column in (into, back, jump, usual)), strict=True):
            yield _Spike(axis, *row)


def _measure_jump(cache: FrameCache, spike: _Spike) -> tuple[int, bool] | None:
    """How far the figure is out of place, as drawn, and whether that looks deliberate."""
    table, (axis, into, back, jump, usual) = cache.step_table, spike
    moves = [_move(cache, int(table.frame[table.before[row]]), int(table.frame[row])) for row in (into, back)]
    offsets = [int(table.offset[row, axis] - table.offset[table.before[row], axis]) for row in (into, back)]
    out, home = (move[axis] * int(table.facing[into, axis]) + by for move, by in zip(moves, offsets, strict=True))
    match, offset_only = min(move.match for move in moves), not any(move[axis] for move in moves)
    if out * jump <= 0 or home * jump >= 0 or match < _RECOGNISED or offset_only:
        return None
    seen = (out - home) / 2
    shift = round(seen + (jump - seen) / 100)  # a half goes the way of the centre of mass
    if abs(shift) == 1:
        return shift, not (axis == 0 and match >= _RIGID and usual < _LEAST_DRIFT)
    if 2 * abs(shift) > max(_ink_rect(cache, int(table.frame[into])).size):  # a leap, or another thing elsewhere
        return shift, True
    whole = all(move.match >= 1.5 * move.unmoved for move in moves)
    stands_out = min(abs(out), abs(home)) > usual and abs(seen) >= 2 * usual
    return shift, not (whole and (stands_out or (axis == 0 and match >= _CLOSE and abs(seen) >= 2)))


def _move(cache: FrameCache, first: int, second: int) -> Displacement:
    """How far the figure moves from one frame to the other, with their pivots together."""
    art, pair = cache.art, [first, second]
    boxes = art["ink"]["box"][pair] - np.tile(cache.anchors[pair], 2)
    still, drift = boxes[0, :2] - boxes[1, :2], np.diff(art["centre"][pair] - cache.anchors[pair], axis=0)[0]
    key = (*art["digest"][pair].tolist(), *still.tolist())
    if key not in cache.moves:
        same_box = (boxes[1, 2:] - boxes[0, 2:] == -still).all()
        if same_box and cache.ink[first] == cache.ink[second] and abs(drift + still).max() < 1e-6:
            return Displacement(-key[2], -key[3], 1, 0)
        pictures, guess = [_picture(cache, number) for number in pair], Point(*drift.round().astype(int).tolist())
        move = best_move(pictures[0], pictures[1], Point(*key[2:]), guess)
        if move.match < _CLOSE:  # a figure that changes colour
            shape = best_move((pictures[0] > 0) * ALPHA_BITS, (pictures[1] > 0) * ALPHA_BITS, Point(*key[2:]), guess)
            move = shape if shape.match >= _SAME_SHAPE else move
        cache.moves[key] = move
    return cache.moves[key]


def _ink_rect(cache: FrameCache, number: int) -> Rect:
    return Rect.from_edges(*cache.art["ink"]["box"][number].tolist())


def _picture(cache: FrameCache, number: int) -> Words:
    cutout = cut_out(cache.document, _ink_rect(cache, number))
    return as_words(cutout.stored) * cutout.ink


def _steady(document: Document, findings: Sequence[Finding], progress: Progress) -> Document:
    """Steadies the findings' animations. Where Steady takes a reported jump to be meant, the jumps move as measured."""
    jumps: dict[int, dict[int, Point]] = {}
    for each in findings:
        if each.animation is not None and each.frame is not None:
            pivot = document.frames[each.frame].pivot
            jumps.setdefault(each.animation, {})[each.frame] = Point(pivot.x + each.shift.x, pivot.y + each.shift.y)
    pivots: dict[int, Point] = {}
    for number, measured in jumps.items():
        steps = document.animations[number].steps
        frames = [document.frames[step.frame] for step in steps]
        kept = {f.id for f in frames if f.id not in measured and _is_ignored(document, f.id)}
        steadied = steadied_pivots(document, frames, progress, kept) if len({s.offset for s in steps}) == 1 else {}
        moved = {id: pivot for id, pivot in steadied.items() if pivot != document.frames[id].pivot}
        pivots |= moved if moved.keys() >= measured.keys() else measured
    return set_pivots(document, pivots)


def _is_ignored(document: Document, frame: int) -> bool:
    return Finding(FindingKind.JITTER, "", frame=frame).key(document) in document.ignored


STEADY = Fix("Steady", "Take the jitter out of the animation by moving pivots. No pixel moves", _steady)
