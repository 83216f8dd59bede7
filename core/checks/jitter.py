"""A figure that jumps aside and back, all of it at once.

Bobbing, hopping and swaying are drawn on purpose, so a jump must stand out from the moves round it, or be sideways
and have no run-up. The centre of mass picks the suspects, and laying the pictures on each other decides.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.checks.finding import Finding, Fix, Flaw
from core.checks.likeness import Move, best_move
from core.checks.survey import Survey
from core.commands.pivots import set_pivots
from core.compositor.cutout import cut_out
from core.document import Document
from core.geometry import Point, Rect
from core.pixels import ALPHA_BITS, Words, as_words
from core.progress import Progress

_NEARBY = 4  # steps on either side
_LEAST_DRIFT = 0.6
_RECOGNISED, _CLOSE, _RIGID = 0.2, 0.5, 0.9  # shares of the edges that match
_SAME_SHAPE = 0.7
_TILE_FILL = 0.8  # of its cell
_WAYS = (("left", "right"), ("up", "down"))


class _Suspect(NamedTuple):
    axis: int
    into: int  # the row of the first step that is out of place
    back: int  # and of the step after the last
    usual: float  # the largest move nearby


def check(survey: Survey) -> Iterator[Finding]:
    play = survey.playlist
    shifts: dict[int, tuple[int, list[int], bool]] = {}
    for suspect in _suspects(survey):
        survey.progress.report(0, 0)
        if verdict := _judge(survey, suspect):
            for row in {suspect.into, int(play.before[suspect.back])}:
                first, shift, minor = shifts.get(int(play.frame[row]), (row, [0, 0], True))
                shift[suspect.axis] = verdict[0] * int(play.facing[row, suspect.axis])
                shifts[int(play.frame[row])] = first, shift, minor and verdict[1]
    for number, (row, shift, minor) in sorted(shifts.items()):
        frame = survey.index.frames[number]
        text = "jumps " + " and ".join(
            f"{abs(by)} px {ways[by > 0]}" for by, ways in zip(shift, _WAYS, strict=True) if by
        )
        rect = _ink_rect(survey, number)
        yield Finding(Flaw.JITTER, text, minor, (STEADY,), frame.id, rect, shift=Point(*shift), **play.place(row))


def _suspects(survey: Survey) -> Iterator[_Suspect]:
    play = survey.playlist
    before, after, ink = play.before, play.after, survey.ink[play.frame]
    places = (survey.art["centre"] - survey.anchors)[play.frame] * play.facing + play.offset
    alike = (
        (before >= 0)
        & (play.facing == play.facing[before]).all(1)
        & (2 * np.minimum(ink, ink[before]) > np.maximum(ink, ink[before]))
    )
    tile = survey.ink > _TILE_FILL * (survey.boxes[:, 2:] - survey.boxes[:, :2]).prod(1)
    alike &= ~(tile & (survey.document.grid is not None))[play.frame]
    # Row -1, which is no step, does not move.
    drift = np.append(np.where((before >= 0)[:, None], places - places[before], 0), [[0, 0]], 0)
    alike, before, after = np.append(alike, False), np.append(before, -1), np.append(after, -1)
    into = np.arange(len(ink))
    for span, back in ((1, after[into]), (2, after[after[into]])):
        jump = np.minimum(abs(drift[into]), abs(drift[back])) * (drift[into] * drift[back] < 0)
        jump *= (alike[into] & alike[back] & (play.length > 2 * span))[:, None]
        if span == 2:
            jump *= alike[after[into], None] & (abs(drift[after[into]]) < jump / 3)
        for axis in (0, 1):
            rows = np.flatnonzero(jump[:, axis] >= _LEAST_DRIFT)
            usual, ends = np.zeros(len(rows)), (rows, back[rows])
            for near, onward in zip(ends, (before, after), strict=True):
                for _ in range(_NEARBY):
                    near = onward[near]
                    counts = (near != ends[0]) & (near != ends[1]) & (play.step[near] > 0)  # not a loop's way home
                    usual = np.maximum(usual, abs(drift[near, axis]) * counts)
            size, out = jump[rows, axis], drift[rows, axis]
            stands_out = size >= usual + _LEAST_DRIFT
            run_up = np.maximum(drift[before[rows], axis] / out, -drift[after[back[rows]], axis] / out) > 0.4
            returns = abs(out + drift[back[rows], axis]) <= size
            aside = (places[rows, axis] - play.median(places[:, axis])[rows]) * np.sign(out) >= size / 2
            kept = stands_out | ((axis == 0) & (span == 1) & (size >= 2 * _LEAST_DRIFT) & returns & aside & ~run_up)
            for row, end, most in zip(rows[kept].tolist(), ends[1][kept].tolist(), usual[kept].tolist(), strict=True):
                yield _Suspect(axis, row, end, most)


def _judge(survey: Survey, suspect: _Suspect) -> tuple[int, bool] | None:
    """How far the figure is out of place, as drawn, and whether that looks deliberate."""
    play, axis = survey.playlist, suspect.axis
    moves = [_move(survey, int(play.frame[play.before[row]]), int(play.frame[row])) for row in suspect[1:3]]
    offsets = [int(play.offset[row, axis] - play.offset[play.before[row], axis]) for row in suspect[1:3]]
    out, home = (
        move[axis] * int(play.facing[suspect.into, axis]) + by for move, by in zip(moves, offsets, strict=True)
    )
    match = min(move.match for move in moves)
    if out * home >= 0 or match < _RECOGNISED:
        return None
    shift = int(min(out, -home, key=abs))
    if any(offsets) and not any(move[axis] for move in moves):  # the artist typed it
        return None
    if abs(shift) == 1:
        plain = axis == 0 and match >= _RIGID and suspect.usual < _LEAST_DRIFT
    else:
        whole = all(move.match >= 1.5 * move.unmoved for move in moves)
        plain = whole and (abs(shift) >= 1.5 * suspect.usual or (axis == 0 and match >= _CLOSE))
    return shift, not plain


def _move(survey: Survey, first: int, second: int) -> Move:
    """From one frame's figure to the other's, with their pivots together."""
    art, pair = survey.art, [first, second]
    boxes = art["ink"]["box"][pair] - np.tile(survey.anchors[pair], 2)
    still, drift = boxes[0, :2] - boxes[1, :2], np.diff(art["centre"][pair] - survey.anchors[pair], axis=0)[0]
    key = (*art["digest"][pair].tolist(), *still.tolist())
    if key not in survey.moves:
        same_box = (boxes[1, 2:] - boxes[0, 2:] == -still).all()
        if same_box and survey.ink[first] == survey.ink[second] and abs(drift + still).max() < 1e-6:
            return Move(-key[2], -key[3], 1, 0)
        pictures, guess = [_picture(survey, number) for number in pair], Point(*drift.round().astype(int).tolist())
        move = best_move(pictures[0], pictures[1], Point(*key[2:]), guess)
        if move.match < _RECOGNISED:  # a figure that changes colour
            shape = best_move((pictures[0] > 0) * ALPHA_BITS, (pictures[1] > 0) * ALPHA_BITS, Point(*key[2:]), guess)
            move = shape if shape.match >= _SAME_SHAPE else move
        survey.moves[key] = move
    return survey.moves[key]


def _ink_rect(survey: Survey, number: int) -> Rect:
    left, top, right, bottom = survey.art["ink"]["box"][number].tolist()
    return Rect(left, top, right - left, bottom - top)


def _picture(survey: Survey, number: int) -> Words:
    cutout = cut_out(survey.document, _ink_rect(survey, number))
    return as_words(cutout.stored) * cutout.ink


def _steadied(document: Document, findings: Sequence[Finding], _: Progress) -> Document:
    frames = ((document.frames[each.frame], each.shift) for each in findings if each.frame is not None)
    return set_pivots(document, {f.id: Point(f.pivot.x + shift.x, f.pivot.y + shift.y) for f, shift in frames})


STEADY = Fix("Steady", "Move the frame's pivot with the figure. No pixel moves", _steadied)
