"""Frames that are empty, that repeat another, or that nothing shows."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from core.analysis.slicing.cut import CAPTION
from core.base.progress import Progress
from core.checks.finding import Finding, FindingKind, Fix
from core.checks.frame_cache import FrameCache
from core.checks.step_table import StepTable
from core.commands.animations import create_animation
from core.commands.steps import delete_steps
from core.commands.values import delete_frames
from core.model.document import Document

_HABIT = 3  # what a sheet does so many times, it does on purpose


def check_empty(survey: FrameCache) -> Iterator[Finding]:
    """A blank at either end of an effect that dwindles is how it comes and goes; several blanks are a blink."""
    play, ink = survey.playlist, survey.ink
    if not len(ink):
        yield Finding(FindingKind.EMPTY, "it has no frames")
    blank = ink[play.frame] == 0
    fullest = np.zeros(len(survey.document.animations), np.int64)
    np.maximum.at(fullest, play.animation, ink[play.frame])
    at_an_end = (play.step == 0) | (play.step == play.length - 1)
    nearest = np.where(play.step == 0, play.after, play.before)
    dwindles = at_an_end & (2 * ink[play.frame[nearest]] < fullest[play.animation])
    meant = dwindles | play.has_event | (play.total(blank) >= _HABIT)
    slips = set(play.frame[blank & ~meant].tolist())
    for number in np.flatnonzero(ink == 0).tolist():
        frame, row = survey.index.frames[number], play.first_row[number]
        minor = bool(frame.boxes) or (row >= 0 and number not in slips)
        text = "nothing is drawn in it" if frame.rect.overlaps(survey.document.sheet.rect) else "it lies off the sheet"
        yield Finding(FindingKind.EMPTY, text, bool(minor), (DELETE,), frame.id, frame.rect, **play.place(row))


def check_unused(survey: FrameCache) -> Iterator[Finding]:
    """On a sheet that is mostly stills, a still is no oversight."""
    unused = survey.playlist.first_row < 0
    stills = 2 * np.count_nonzero(unused) > len(unused)
    for number in np.flatnonzero(unused & (survey.ink > 0)).tolist():
        frame = survey.index.frames[number]
        minor = bool(stills) or frame.name == CAPTION
        yield Finding(FindingKind.UNUSED, "no animation shows it", minor, (ANIMATE, DELETE), frame.id, frame.rect)


def check_duplicates(survey: FrameCache) -> Iterator[Finding]:
    """A sheet that has many is drawn that way, and so is one with many holds."""
    play, frames = survey.playlist, survey.index.frames
    originals = _originals(survey)
    if not (copies := np.flatnonzero(originals != np.arange(len(frames)))).size:
        return
    looks, before = originals[play.frame], play.before
    stalls = (before >= 0) & (looks == looks[before]) & (play.frame != play.frame[before])
    stalls &= (play.offset == play.offset[before]).all(1) & (play.facing == play.facing[before]).all(1)
    rows = np.flatnonzero(stalls)
    rows = np.where(play.step[rows] == 0, before[rows], rows)  # of a loop's two ends, the last is the copy
    rows = rows[~play.has_event[rows]]  # it is there for its event, which must not be dropped with it
    stalled = dict(zip(play.frame[rows].tolist(), rows.tolist(), strict=True))
    frozen = len(copies) == len(frames) - 1
    holds, reuses = len(stalled) >= _HABIT and not frozen, len(copies) >= _HABIT
    latest: dict[int, int] = {}  # copy of each original
    for number in copies.tolist():
        frame, original, row = frames[number], int(originals[number]), stalled.get(number)
        text, fixes = f"the same as frame {original}", (MERGE,) if row is None else (MERGE, DROP)
        text += "" if row is None else ": it stalls"
        place = play.place(play.first_row[number] if row is None else row)
        minor = (reuses or _comes_back(play, number, latest.get(original, original))) if row is None else holds
        latest[original] = number
        yield Finding(
            FindingKind.DUPLICATE, text, minor, fixes, frame.id, frame.rect, original=frames[original].id, **place
        )


def _comes_back(play: StepTable, copy: int, original: int) -> bool:
    """In another animation, after one other pose, or half a cycle on, as the passing pose of a walk does."""
    ours, theirs = play.first_row[[copy, original]]
    if min(ours, theirs) < 0:
        return False
    gap, length = abs(ours - theirs), play.length[ours]
    return bool(play.animation[ours] != play.animation[theirs] or gap == 2 or 2 * gap == length)


def _originals(survey: FrameCache) -> NDArray[np.intp]:
    """For each frame, the first that draws the same pixels in the same place and has the same boxes."""
    art, frames = survey.art, survey.index.frames
    originals = np.arange(len(frames))
    _, groups, counts = np.unique(art["digest"], return_inverse=True, return_counts=True)
    numbers = np.flatnonzero((counts[groups] > 1) & (survey.ink > 0))
    places = art["ink"]["box"][numbers, :2] - survey.anchors[numbers]
    first: dict[object, int] = {}
    for number, group, (x, y) in zip(numbers.tolist(), groups[numbers].tolist(), places.tolist(), strict=True):
        pivot = frames[number].pivot
        boxes = tuple((box.name, box.rect.moved(-pivot.x, -pivot.y)) for box in frames[number].boxes)
        originals[number] = first.setdefault((group, x, y, boxes), number)
    return originals


def _ids(findings: Sequence[Finding]) -> list[int]:
    return [finding.frame for finding in findings if finding.frame is not None]


def _merged(document: Document, findings: Sequence[Finding], _: Progress) -> Document:
    originals = {finding.frame: finding.original for finding in findings}
    animations = tuple(
        animation.but(steps=tuple(step.but(frame=originals.get(step.frame, step.frame)) for step in animation.steps))
        for animation in document.animations
    )
    return delete_frames(document.but(animations=animations), _ids(findings))


def _dropped(document: Document, findings: Sequence[Finding], progress: Progress) -> Document:
    doomed: dict[int, list[int]] = {}
    for finding in findings:
        if finding.animation is not None:
            doomed.setdefault(finding.animation, []).extend(finding.steps)
    for animation, steps in doomed.items():
        document = delete_steps(document, animation, steps)
    return _merged(document, findings, progress)


MERGE = Fix(
    "Merge", "Show the first of them in its place, and delete this frame. The animation looks the same", _merged
)
DROP = Fix("Drop Step", "Delete this frame and the step that stalls. The animation gets shorter", _dropped)
DELETE = Fix(
    "Delete Frame",
    "Delete the frame and its steps. The sheet's pixels stay",
    lambda document, findings, _: delete_frames(document, _ids(findings)),
)
ANIMATE = Fix(
    "Animate",
    "Make a new animation that shows it",
    lambda document, findings, _: create_animation(document, _ids(findings), "unused"),
)
