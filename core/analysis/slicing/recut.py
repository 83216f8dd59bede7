"""Carries the artist's work over from a document's frames to those of a new cut."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import count, groupby

import numpy as np

from core.analysis.slicing.cut import CAPTION, Cut, CutFrame
from core.base.geometry import Point, Rect
from core.imaging.pixels import Bits
from core.model.animation import DEFAULT_DURATION, Animation, Frame, Step
from core.model.document import Document

_ROW_NAME = re.compile(r"row \d+")


def recut(document: Document, cut: Cut, ink: Bits) -> Document:
    """The document with the cut's frames. Unedited rows are replaced; other animations follow their art."""
    old, pieces = document.frames, [piece for row in cut.rows for piece in row]
    rows = untouched_rows(document)
    edited_animations = [animation for animation in document.animations if animation.name not in rows]
    pivot_of = _KeptPivots(document, cut)
    shown = {step.frame for animation in edited_animations for step in animation.steps}
    edited = [
        f
        for f in old.values()
        if f.id in shown or f.name not in ("", CAPTION) or f.boxes or f.points or pivot_of.follows_art
    ]
    successors = dict(zip((frame.id for frame in edited), _successors(edited, pieces, ink), strict=True))

    origins: dict[int, Frame] = {}
    for frame in edited:
        if len(successors[frame.id]) == 1 and successors[frame.id][0] not in origins:
            origins[successors[frame.id][0]] = frame
    fresh_ids = count(document.next_frame_id if edited else 0)
    frames = [
        origin.reframed(piece.rect).but(pivot=pivot_of(piece, origin))
        if (origin := origins.get(number))
        else Frame(next(fresh_ids), piece.rect, pivot_of(piece, None), CAPTION if piece.rect in cut.captions else "")
        for number, piece in enumerate(pieces)
    ]
    ids = {id: [frames[number].id for number in numbers] for id, numbers in successors.items()}
    # A blank frame that an animation shows is a pause, which no cut would find again.
    pauses = [f for f in edited if f.id in shown and not ids[f.id] and not _ink_in(ink, f.rect)]
    ids |= {frame.id: [frame.id] for frame in pauses}

    kept = [new for each in edited_animations if (new := with_frames_replaced(each, ids)).steps or not each.steps]
    durations = set(rows.values())
    new_rows = _row_animations(cut, frames, kept, durations.pop() if len(durations) == 1 else DEFAULT_DURATION)
    numbered = sorted(frames + pauses, key=lambda frame: frame.name == CAPTION)  # so that a row's numbers have no gap
    return document.but(frames={f.id: f for f in numbered}, animations=(*kept, *new_rows), grid=cut.grid)


def with_frames_replaced(animation: Animation, ids: dict[int, list[int]]) -> Animation:
    """With the frames in `ids` replaced: by several if split, by none if gone. Parts shown in turn become one step."""
    if all(step.frame not in ids or ids[step.frame] == [step.frame] for step in animation.steps):
        return animation
    steps: list[Step] = []
    parts: set[int] = set()  # the old frames that the last step stands for
    for step in animation.steps:
        for place, id in enumerate(ids.get(step.frame, [step.frame])):
            if steps and steps[-1].frame == id and step.frame not in parts:
                steps[-1] = steps[-1].but(event=steps[-1].event or step.event)
                parts.add(step.frame)
            else:
                steps.append(step.but(frame=id, event="" if place else step.event))
                parts = {step.frame}
    return animation.but(steps=tuple(steps))


class _KeptPivots:
    """Keeps the artist's pivots: as a share of the cell if all were alike, else at their place in the art."""

    def __init__(self, document: Document, cut: Cut) -> None:
        kinds = {(frame.rect.size, frame.pivot) for frame in document.frames.values()}
        guessed = all(pivot == (w // 2, h) for (w, h), pivot in kinds) or bool(cut.grid and not document.grid)
        self._common = next(iter(kinds)) if len(kinds) == 1 and cut.grid and not guessed else None
        self.follows_art = not guessed and not self._common

    def __call__(self, piece: CutFrame, origin: Frame | None) -> Point:
        if origin and (self.follows_art or origin.rect == piece.rect):
            return origin.reframed(piece.rect).pivot
        if self._common:
            (w, h), (x, y) = self._common
            return Point(round(x * piece.rect.w / w), round(y * piece.rect.h / h))
        return piece.pivot


def untouched_rows(document: Document) -> dict[str, Fraction]:
    """The animations that are still as a cut made them, but for their speed, and how long their steps are."""
    order = list(document.frames)
    numbers = {id: number for number, id in enumerate(order)}
    shown = {step.frame for animation in document.animations for step in animation.steps}
    shown |= {frame.id for frame in document.frames.values() if frame.name == CAPTION}
    rows = {}
    for animation in document.animations:
        if animation.steps and _ROW_NAME.fullmatch(animation.name):
            first, duration = numbers[animation.steps[0].frame], animation.steps[0].duration
            end = first + len(animation.steps)
            as_cut = Animation(animation.name, tuple(Step(id, duration) for id in order[first:end]))
            if animation == as_cut and shown.issuperset(order[max(0, first - 1) : end + 1]):
                rows[animation.name] = duration
    # One row at a speed of its own is work that was done on it.
    speeds = set(rows.values())
    return {name: duration for name, duration in rows.items() if len(speeds) == 1 or duration == DEFAULT_DURATION}


def _successors(frames: list[Frame], pieces: list[CutFrame], ink: Bits) -> Iterator[list[int]]:
    """For each frame, the pieces that hold most of its ink, or that have most of theirs from it."""
    same = {piece.rect: number for number, piece in enumerate(pieces)} if frames else {}
    x, y, w, h = np.array(list(same), int).reshape(-1, 4).T
    numbers = np.array(list(same.values()), int)
    by_top = np.argsort(y, kind="stable")
    tops, tallest = y[by_top], h.max(initial=0)
    for frame in frames:
        rect = frame.rect
        if rect in same:
            yield [same[rect]]
            continue
        near = by_top[tops.searchsorted(rect.y - tallest, "right") : tops.searchsorted(rect.bottom)]
        near = np.sort(numbers[near[(x[near] < rect.right) & (x[near] + w[near] > rect.x)]]).tolist()
        shares = {n: share for n in near if (share := _ink_in(ink, pieces[n].rect.intersection(rect)))}
        own = _ink_in(ink, rect)
        most = [n for n, share in shares.items() if 2 * share > min(own, _ink_in(ink, pieces[n].rect))]
        yield most or sorted(shares, key=shares.__getitem__)[-1:]


def _ink_in(ink: Bits, rect: Rect) -> int:
    return int(np.count_nonzero(ink[max(0, rect.y) : max(0, rect.bottom), max(0, rect.x) : max(0, rect.right)]))


def _row_animations(cut: Cut, frames: list[Frame], kept: list[Animation], duration: Fraction) -> Iterator[Animation]:
    """An animation for each row of which no kept animation shows a frame."""
    shown, taken = {step.frame for animation in kept for step in animation.steps}, {a.name for a in kept}
    row_numbers = [number for number, row in enumerate(cut.rows, 1) for _ in row]
    spare = (name for number in count(len(cut.rows) + 1) if (name := f"row {number}") not in taken)
    for number, members in groupby(zip(row_numbers, frames, strict=True), lambda member: member[0]):
        ids = [frame.id for _, frame in members if frame.name != CAPTION]
        if ids and shown.isdisjoint(ids):
            name = f"row {number}"
            yield Animation(next(spare) if name in taken else name, tuple(Step(id, duration) for id in ids))
