"""A figure that jumps aside and back, all of it at once.

Bobbing, hopping and swaying are drawn on purpose, so a jump must stand out from the moves round it, or be sideways
and have no run-up. The centre of mass picks the suspects, and laying the pictures on each other decides.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Point, Rect
from core.base.progress import Progress
from core.checks.comparison import Displacement, best_move
from core.checks.finding import Finding, FindingKind, Fix
from core.checks.frame_cache import FrameCache
from core.checks.step_table import StepTable
from core.commands.pivots import set_pivots
from core.compositor.cutout import cut_out
from core.imaging.pixels import ALPHA_BITS, Bits, Words, as_words
from core.model.document import Document

_NEARBY = 4  # steps on either side
_LEAST_DRIFT, _PLAIN = 0.6, 1.4  # pixels
_RECOGNISED, _CLOSE, _RIGID = 0.15, 0.3, 0.9  # shares of the edges that match
_SAME_SHAPE = 0.7
_WAYS = (("left", "right"), ("up", "down"))


class _Suspect(NamedTuple):
    axis: int
    into: int  # the row of the first step that is out of place
    back: int  # and of the step after the last
    jump: float  # from halfway between the steps on either side
    usual: float  # the largest move nearby


def check(survey: FrameCache) -> Iterator[Finding]:
    if survey.is_tile_set:
        return
    play = survey.playlist
    shifts: dict[int, tuple[int, list[int], bool]] = {}
    for suspect in _suspects(survey):
        survey.progress.report(0, 0)
        if verdict := _judge(survey, suspect):
            for row in {suspect.into, int(play.before[suspect.back])}:
                first, shift, minor = shifts.get(int(play.frame[row]), (row, [0, 0], True))
                if minor or not verdict[1]:
                    shift[suspect.axis] = verdict[0] * int(play.facing[row, suspect.axis])
                shifts[int(play.frame[row])] = first, shift, minor and verdict[1]
    for number, (row, shift, minor) in shifts.items():
        frame, rect = survey.index.frames[number], _ink_rect(survey, number)
        text = " and ".join(f"{abs(by)} px {ways[by > 0]}" for by, ways in zip(shift, _WAYS, strict=True) if by)
        yield Finding(
            FindingKind.JITTER,
            f"jumps {text}",
            minor,
            (STEADY,),
            frame.id,
            rect,
            shift=Point(*shift),
            **play.place(row),
        )


def _suspects(survey: FrameCache) -> Iterator[_Suspect]:
    play, art = survey.playlist, survey.art
    ink, before = survey.ink[play.frame], play.before
    alike = (before >= 0) & (2 * np.minimum(ink, ink[before]) > np.maximum(ink, ink[before]))
    alike &= (play.facing == play.facing[before]).all(1) & ~survey.filled[play.frame]
    for axis, track in ((0, art["centre"][:, 0]), (1, art["centre"][:, 1]), (1, art["ink"]["box"][:, 3])):  # the feet
        places = (track - survey.anchors[:, axis])[play.frame] * play.facing[:, axis] + play.offset[:, axis]
        yield from _spikes(play, places.astype(float), alike, axis)


def _spikes(play: StepTable, places: NDArray[np.float64], alike: Bits, axis: int) -> Iterator[_Suspect]:
    """`alike` says which steps could be the step before, moved."""
    # Row -1, which is no step, does not move.
    drift = np.append((places - places[play.before]) * (play.before >= 0), 0)
    alike, before, after = np.append(alike, False), np.append(play.before, -1), np.append(play.after, -1)
    aside = places - play.median(places)
    for span, ends in ((1, play.after), (2, after[play.after])):
        out, home = drift[:-1], drift[ends]
        least = np.minimum(abs(out), abs(home))
        turns = (out * home < 0) & (2 * least >= _LEAST_DRIFT) & alike[:-1] & alike[ends] & (play.length > 2 * span)
        if span == 2:
            turns &= alike[play.after] & (abs(drift[play.after]) < least / 3)
        into = np.flatnonzero(turns)
        back, least, usual = ends[into], least[into], np.zeros(len(into))
        for near, onward in ((into, before), (back, after)):
            for _ in range(_NEARBY):
                near = onward[near]
                counts = (near != into) & (near != back) & (play.step[near] > 0)  # not a loop's way home
                usual = np.maximum(usual, abs(drift[near]) * counts)
        jump = (drift[into] - drift[back]) / 2
        kept = least >= usual + _LEAST_DRIFT
        if axis == 0 and span == 1:
            approach = np.array([drift[before[into]], -drift[after[back]]]) / jump
            astray = (approach.min(0) > -0.5) | (aside[into] / jump >= 0.5)  # of a zigzag, only one side is
            kept |= (abs(jump) >= _PLAIN) & astray & (approach.max(0) < 0.5)
        for row in zip(*(column[kept].tolist() for column in (into, back, jump, usual)), strict=True):
            yield _Suspect(axis, *row)


def _judge(survey: FrameCache, suspect: _Suspect) -> tuple[int, bool] | None:
    """How far the figure is out of place, as drawn, and whether that looks deliberate."""
    play, (axis, into, back, jump, usual) = survey.playlist, suspect
    moves = [_move(survey, int(play.frame[play.before[row]]), int(play.frame[row])) for row in (into, back)]
    offsets = [int(play.offset[row, axis] - play.offset[play.before[row], axis]) for row in (into, back)]
    out, home = (move[axis] * int(play.facing[into, axis]) + by for move, by in zip(moves, offsets, strict=True))
    match, typed = min(move.match for move in moves), not any(move[axis] for move in moves)
    if out * jump <= 0 or home * jump >= 0 or match < _RECOGNISED or typed:
        return None
    seen = (out - home) / 2
    shift = round(seen + (jump - seen) / 100)  # a half goes the way of the centre of mass
    if abs(shift) == 1:
        return shift, not (axis == 0 and match >= _RIGID and usual < _LEAST_DRIFT)
    if 2 * abs(shift) > max(_ink_rect(survey, int(play.frame[into])).size):  # a leap, or another thing elsewhere
        return shift, True
    whole = all(move.match >= 1.5 * move.unmoved for move in moves)
    stands_out = min(abs(out), abs(home)) > usual and abs(seen) >= 2 * usual
    return shift, not (whole and (stands_out or (axis == 0 and match >= _CLOSE and abs(seen) >= 2)))


def _move(survey: FrameCache, first: int, second: int) -> Displacement:
    """From one frame's figure to the other's, with their pivots together."""
    art, pair = survey.art, [first, second]
    boxes = art["ink"]["box"][pair] - np.tile(survey.anchors[pair], 2)
    still, drift = boxes[0, :2] - boxes[1, :2], np.diff(art["centre"][pair] - survey.anchors[pair], axis=0)[0]
    key = (*art["digest"][pair].tolist(), *still.tolist())
    if key not in survey.moves:
        same_box = (boxes[1, 2:] - boxes[0, 2:] == -still).all()
        if same_box and survey.ink[first] == survey.ink[second] and abs(drift + still).max() < 1e-6:
            return Displacement(-key[2], -key[3], 1, 0)
        pictures, guess = [_picture(survey, number) for number in pair], Point(*drift.round().astype(int).tolist())
        move = best_move(pictures[0], pictures[1], Point(*key[2:]), guess)
        if move.match < _CLOSE:  # a figure that changes colour
            shape = best_move((pictures[0] > 0) * ALPHA_BITS, (pictures[1] > 0) * ALPHA_BITS, Point(*key[2:]), guess)
            move = shape if shape.match >= _SAME_SHAPE else move
        survey.moves[key] = move
    return survey.moves[key]


def _ink_rect(survey: FrameCache, number: int) -> Rect:
    left, top, right, bottom = survey.art["ink"]["box"][number].tolist()
    return Rect(left, top, right - left, bottom - top)


def _picture(survey: FrameCache, number: int) -> Words:
    cutout = cut_out(survey.document, _ink_rect(survey, number))
    return as_words(cutout.stored) * cutout.ink


def _steadied(document: Document, findings: Sequence[Finding], _: Progress) -> Document:
    frames = ((document.frames[each.frame], each.shift) for each in findings if each.frame is not None)
    return set_pivots(document, {f.id: Point(f.pivot.x + shift.x, f.pivot.y + shift.y) for f, shift in frames})


STEADY = Fix("Steady", "Move the frame's pivot with the figure. No pixel moves", _steadied)
