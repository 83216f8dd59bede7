"""Finds frames that are empty, that repeat another, or that no animation shows."""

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

_DELIBERATE_COUNT = 3  # so many blanks, holds or copies are taken to be deliberate


def check_empty(cache: FrameCache) -> Iterator[Finding]:
    """Blank frames. One is minor if it ends an effect that fades, has an event or boxes, or is part of a blink."""
    table, ink = cache.step_table, cache.ink
    if not len(ink):
        yield Finding(FindingKind.EMPTY, "it has no frames")
    blank = ink[table.frame] == 0
    fullest = np.zeros(len(cache.document.animations), np.int64)
    np.maximum.at(fullest, table.animation, ink[table.frame])
    at_an_end = (table.step == 0) | (table.step == table.length - 1)
    nearest = np.where(table.step == 0, table.after, table.before)
    fades = at_an_end & (2 * ink[table.frame[nearest]] < fullest[table.animation])
    deliberate = fades | table.has_event | (table.total(blank) >= _DELIBERATE_COUNT)
    mistakes = set(table.frame[blank & ~deliberate].tolist())
    for number in np.flatnonzero(ink == 0).tolist():
        frame, row = cache.index.frames[number], table.first_row[number]
        minor = bool(frame.boxes or frame.points) or (row >= 0 and number not in mistakes)
        text = "nothing is drawn in it" if frame.rect.overlaps(cache.document.sheet.rect) else "it lies off the sheet"
        yield Finding(FindingKind.EMPTY, text, bool(minor), (DELETE,), frame.id, frame.rect, **table.place(row))


def check_unused(cache: FrameCache) -> Iterator[Finding]:
    """Frames that no animation shows. They are minor if most of the sheet's frames are like that."""
    unused = cache.step_table.first_row < 0
    stills = 2 * np.count_nonzero(unused) > len(unused)
    for number in np.flatnonzero(unused & (cache.ink > 0)).tolist():
        frame = cache.index.frames[number]
        minor = bool(stills) or frame.name == CAPTION
        yield Finding(FindingKind.UNUSED, "no animation shows it", minor, (ANIMATE, DELETE), frame.id, frame.rect)


def check_duplicates(cache: FrameCache) -> Iterator[Finding]:
    """Frames that repeat another. They are minor if the sheet has many, or if the pose seems reused on purpose."""
    table, frames = cache.step_table, cache.index.frames
    originals = _originals(cache)
    if not (copies := np.flatnonzero(originals != np.arange(len(frames)))).size:
        return
    pictures, before = originals[table.frame], table.before
    stalls = (before >= 0) & (pictures == pictures[before]) & (table.frame != table.frame[before])
    stalls &= (table.offset == table.offset[before]).all(1) & (table.facing == table.facing[before]).all(1)
    rows = np.flatnonzero(stalls)
    rows = np.where(table.step[rows] == 0, before[rows], rows)  # of a loop's two ends, the last is the copy
    rows = rows[~table.has_event[rows]]  # it is there for its event, which must not be dropped with it
    stalled = dict(zip(table.frame[rows].tolist(), rows.tolist(), strict=True))
    frozen = len(copies) == len(frames) - 1
    holds, reuses = len(stalled) >= _DELIBERATE_COUNT and not frozen, len(copies) >= _DELIBERATE_COUNT
    latest: dict[int, int] = {}  # copy of each original
    for number in copies.tolist():
        frame, original, row = frames[number], int(originals[number]), stalled.get(number)
        text, fixes = f"the same as frame {original}", (MERGE,) if row is None else (MERGE, DROP)
        text += "" if row is None else ": it stalls"
        place = table.place(table.first_row[number] if row is None else row)
        minor = (reuses or _is_reused_pose(table, number, latest.get(original, original))) if row is None else holds
        latest[original] = number
        yield Finding(
            FindingKind.DUPLICATE, text, minor, fixes, frame.id, frame.rect, original=frames[original].id, **place
        )


def _is_reused_pose(table: StepTable, copy: int, original: int) -> bool:
    """Whether the copy is in another animation, two steps on, or half a cycle on like a walk's passing pose."""
    ours, theirs = table.first_row[[copy, original]]
    if min(ours, theirs) < 0:
        return False
    gap, length = abs(ours - theirs), table.length[ours]
    return bool(table.animation[ours] != table.animation[theirs] or gap == 2 or 2 * gap == length)


def _originals(cache: FrameCache) -> NDArray[np.intp]:
    """For each frame, the first that draws the same pixels in the same place and has the same boxes and points."""
    art, frames = cache.art, cache.index.frames
    originals = np.arange(len(frames))
    _, groups, counts = np.unique(art["digest"], return_inverse=True, return_counts=True)
    numbers = np.flatnonzero((counts[groups] > 1) & (cache.ink > 0))
    places = art["ink"]["box"][numbers, :2] - cache.anchors[numbers]
    first: dict[object, int] = {}
    for number, group, (x, y) in zip(numbers.tolist(), groups[numbers].tolist(), places.tolist(), strict=True):
        pivot = frames[number].pivot
        boxes = tuple((box.name, box.rect.moved(-pivot.x, -pivot.y)) for box in frames[number].boxes)
        points = tuple(point.moved(-pivot.x, -pivot.y) for point in frames[number].points)
        originals[number] = first.setdefault((group, x, y, boxes, points), number)
    return originals


def _ids(findings: Sequence[Finding]) -> list[int]:
    return [finding.frame for finding in findings if finding.frame is not None]


def _merge(document: Document, findings: Sequence[Finding], _: Progress) -> Document:
    originals = {finding.frame: finding.original for finding in findings}
    animations = tuple(
        animation.but(steps=tuple(step.but(frame=originals.get(step.frame, step.frame)) for step in animation.steps))
        for animation in document.animations
    )
    return delete_frames(document.but(animations=animations), _ids(findings))


def _drop_steps(document: Document, findings: Sequence[Finding], progress: Progress) -> Document:
    dropped: dict[int, list[int]] = {}
    for finding in findings:
        if finding.animation is not None:
            dropped.setdefault(finding.animation, []).extend(finding.steps)
    for animation, steps in dropped.items():
        document = delete_steps(document, animation, steps)
    return _merge(document, findings, progress)


MERGE = Fix("Merge", "Show the first of them in its place, and delete this frame. The animation looks the same", _merge)
DROP = Fix("Drop Step", "Delete this frame and the step that stalls. The animation gets shorter", _drop_steps)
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
