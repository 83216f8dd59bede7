"""Brings a source's new frames and timing into a document. Where both changed the same thing, the document wins."""

from collections import deque
from collections.abc import Callable
from typing import TypeVar

from core.base.geometry import Point
from core.base.limits import check_frame_count
from core.base.value import Model
from core.commands.animations import delete_animation
from core.model.animation import Animation, Frame, Step
from core.model.document import Document
from core.model.source import Source
from core.sources.order_merge import merged_order

Part = TypeVar("Part", bound=Model)


def merge_frames(document: Document, now: Source) -> Document:
    """With the frames and animations of `now` merged in. The sheet, the grid and the source's record are left alone."""
    base = document.source
    assert base
    if not now.frames:
        return document
    frames = _merged_frames(document, base, now)
    check_frame_count(len(frames))
    merged = _with_merged_animations(document, base, now, frames)
    return merged.but(frames=document.frames if list(frames.items()) == list(document.frames.items()) else frames)


def _merged_frames(document: Document, base: Source, now: Source) -> dict[int, Frame]:
    frames = {}
    for id, ours in document.frames.items():
        was, theirs = base.frames.get(id), now.frames.get(id)
        if was is None or not (ours.rect.size == was.rect.size or ours.rect.overlaps(was.rect)):
            frames[id] = ours  # cut here, and none of the source's business
        elif theirs is not None:
            frame = _three_way(was, ours, theirs)
            if ours.rect != was.rect:
                frame = frame.but(rect=ours.rect.within(was.rect).moved(*theirs.rect.origin))
            frames[id] = frame
    frames |= _new_frames(frames, base, now)
    order = merged_order(list(base.frames), list(document.frames), list(now.frames), frames.keys())
    return {id: frames[id] for id in order}


def _new_frames(kept: dict[int, Frame], base: Source, now: Source) -> dict[int, Frame]:
    """Where all the pivots of an animation were moved alike here, its new frames follow, or they would hop."""
    new = {id: frame for id, frame in now.frames.items() if id not in base.frames}
    for animation in now.animations if new else ():
        ids = {step.frame for step in animation.steps}
        pairs = [(kept[id], now.frames[id]) for id in ids if id in kept and id not in new]
        moves = {(ours.pivot.x - theirs.pivot.x, ours.pivot.y - theirs.pivot.y) for ours, theirs in pairs}
        if len(moves) == 1 and all(ours.rect == theirs.rect for ours, theirs in pairs):
            right, down = moves.pop()
            for frame in (now.frames[id] for id in ids if id in new):
                new[frame.id] = frame.but(pivot=Point(frame.pivot.x + right, frame.pivot.y + down))
    return new


def _with_merged_animations(document: Document, base: Source, now: Source, frames: dict[int, Frame]) -> Document:
    was, theirs = ({animation.name: animation for animation in side.animations} for side in (base, now))
    for index, ours in reversed(list(enumerate(document.animations))):
        if ours.name not in theirs and ours == was.get(ours.name):
            document = delete_animation(document, index)
    animations = [
        _merged_animation(was[ours.name], ours, theirs[ours.name], lambda id: id not in base.frames)
        if ours.name in was and ours.name in theirs
        else ours
        for ours in document.animations
    ]
    known = was.keys() | {animation.name for animation in animations}
    animations += [animation for name, animation in theirs.items() if name not in known]
    kept = tuple(a.but(steps=tuple(step for step in a.steps if step.frame in frames)) for a in animations)
    return document if kept == document.animations else document.but(animations=kept)


def _merged_animation(was: Animation, ours: Animation, theirs: Animation, is_new: Callable[[int], bool]) -> Animation:
    merged = _three_way(was, ours, theirs)
    if was.steps in (ours.steps, theirs.steps):
        return merged
    rates = {step.duration for step in ours.steps}
    retimed = len(rates) == 1 and rates != {step.duration for step in was.steps}

    def joining(step: Step) -> Step:
        """A new step falls in with a frame rate that was set here."""
        return step.but(duration=ours.steps[0].duration) if retimed else step

    if [step.frame for step in ours.steps] != [step.frame for step in was.steps]:
        return merged.but(steps=(*ours.steps, *(joining(step) for step in theirs.steps if is_new(step.frame))))
    pairs: dict[int, deque[tuple[Step, Step]]] = {}
    for pair in zip(was.steps, ours.steps, strict=True):
        pairs.setdefault(pair[0].frame, deque()).append(pair)
    steps = (_three_way(*pairs[s.frame].popleft(), s) if pairs.get(s.frame) else joining(s) for s in theirs.steps)
    return merged.but(steps=tuple(steps))


def _three_way(was: Part, ours: Part, theirs: Part) -> Part:
    untouched = (name for name in was.__struct_fields__ if getattr(ours, name) == getattr(was, name))
    return ours.but(**{name: getattr(theirs, name) for name in untouched})
