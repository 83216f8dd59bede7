"""Lays a document's animations along one row of frames, with a tag over each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from core.base.errors import UserError
from core.codecs.aseprite.records import MOST, AseTag
from core.exporters.writers.aseprite.original import Original
from core.exporters.writers.aseprite.tags import TagOrigin, origins_of, restore_names, tag_and_run
from core.importers.aseprite.timeline import steps_of, tags_of
from core.importers.tags import tagged_animations
from core.model.animation import DEFAULT_DURATION, Animation, Step
from core.model.document import Document
from core.timing.step_timing import Direction


class FileTimeline(NamedTuple):
    steps: list[Step]  # one for each of the file's frames
    tags: dict[str, AseTag]  # by the animation's name
    untagged: str  # the animation that needs no tag, if there is one
    unused: set[int]  # the ids of frames that no animation shows
    separated: list[str]  # animations whose tags overlapped others, and no longer can


@dataclass(eq=False)
class _Run:
    """An animation that gets frames of its own."""

    steps: list[Step]
    starts: dict[str, int]  # of the animations that lie in it, its own first


def timeline_of(document: Document, original: Original) -> FileTimeline:
    """Frames keep their order, and tags from Aseprite go on sharing frames, wherever all then plays as it does here."""
    animations = [animation for animation in document.animations if animation.steps]
    unused = document.frames.keys() - {step.frame for animation in animations for step in animation.steps}
    origins, apart = origins_of(animations, original), set[str]()
    untagged = _untagged(animations, original, bool(unused))
    while True:
        steps, tags = _Arranger(document, original, origins, apart).arrange(animations, untagged, unused)
        if max(len(steps), len(tags)) > MOST:
            raise UserError(f"{len(steps):,} frames and {len(tags):,} tags are past Aseprite's limit of {MOST:,}")
        tagged = [animation for animation in animations if animation.name in tags]
        played = zip(tagged, tagged_animations(tags_of(tags.values()), steps), strict=True)
        if not (wrong := {ours.name for ours, theirs in played if ours != theirs.but(name=ours.name)} - apart):
            break
        apart |= wrong
    separated = _sharing((name, origin.tag) for name, origin in origins.items()) - _sharing(tags.items())
    restore_names(tags, origins)
    return FileTimeline(steps, tags, untagged, unused, [name for name in tags if name in separated])


def milliseconds_of(timeline: FileTimeline) -> list[int]:
    """What rounding takes from one frame is given to the next, so that a tag's length stays true."""
    starts, lengths, owed = {tag.first for tag in timeline.tags.values()}, [], Fraction(0)
    for number, step in enumerate(timeline.steps):
        exact = step.duration * 1000
        wanted = exact if number in starts or exact.denominator == 1 else exact + owed
        lengths.append(min(max(round(wanted), 1), MOST))
        owed = wanted - round(wanted)
    return lengths


def _untagged(animations: Sequence[Animation], original: Original, has_unused: bool) -> str:
    """The animation that the reader made of untagged frames stays so, if it would make it again."""
    for animation in animations:
        if (animation.name, animation.direction, animation.repeat) == (original.carried.untagged, Direction.FORWARD, 0):
            return animation.name if original.sprite.tags or (len(animations) == 1 and not has_unused) else ""
    return ""


def _sharing(tags: Iterable[tuple[str, AseTag]]) -> set[str]:
    """The names of those that overlap another."""
    names, farthest, reach = set(), "", -1
    for name, tag in sorted(tags, key=lambda each: each[1].first):
        if tag.first <= reach:
            names |= {name, farthest}
        if tag.last > reach:
            farthest, reach = name, tag.last
    return names


class _Arranger:
    def __init__(self, document: Document, original: Original, origins: dict[str, TagOrigin], apart: set[str]) -> None:
        """The animations named in `apart` share frames with no other."""
        self._original, self._origins, self._apart = original, origins, apart
        self._places = {id: place for place, id in enumerate(document.frames)}
        self._in_place: dict[int, Step] = {}  # by frame id
        self._first_frames: dict[str, int] = {}  # of the animations that are in place
        self._runs: list[_Run] = []

    def arrange(
        self, animations: Sequence[Animation], untagged: str, unused: set[int]
    ) -> tuple[list[Step], dict[str, AseTag]]:
        wanted = {a.name: tag_and_run(a, self._origins.get(a.name), a.name in self._apart) for a in animations}
        for name in sorted(wanted, key=lambda name: (name == untagged, -len(wanted[name][1]))):
            run = wanted[name][1]
            if not (self._put_in_a_run(name, run) or self._put_in_place(name, run, name != untagged)):
                self._runs.append(_Run(run, {name: 0}))
        steps, starts = self._joined(unused, {name: number for number, name in enumerate(wanted)})
        tags = {n: replace(tag, first=starts[n], last=starts[n] + len(run) - 1) for n, (tag, run) in wanted.items()}
        return steps, {name: tag for name, tag in tags.items() if name != untagged}

    def _put_in_a_run(self, name: str, steps: list[Step]) -> bool:
        """Within the run of an animation whose tag overlapped its own."""
        if name in self._apart or name not in self._origins:
            return False
        own = self._origins[name].tag
        for run in self._runs:
            host = next(iter(run.starts))
            other = None if host in self._apart else self._origins.get(host)
            if other and other.tag.first <= own.last and own.first <= other.tag.last:
                for start, step in enumerate(run.steps):
                    if step == steps[0] and run.steps[start : start + len(steps)] == steps:
                        run.starts[name] = start
                        return True
        return False

    def _put_in_place(self, name: str, steps: list[Step], tagged: bool) -> bool:
        """On the document's frames as they are numbered."""
        places = [self._places[step.frame] for step in steps]
        if name in self._apart or places != (list(range(places[0], places[-1] + 1)) if tagged else sorted(set(places))):
            return False
        may_share = tagged and self._original.exists
        if any(not (may_share and self._in_place[s.frame] == s) for s in steps if s.frame in self._in_place):
            return False
        self._in_place |= {step.frame: step for step in steps}
        self._first_frames[name] = steps[0].frame
        return True

    def _joined(self, unused: set[int], order: dict[str, int]) -> tuple[list[Step], dict[str, int]]:
        """A run goes where the first of its frames that is free was, or else at the end."""
        runs: dict[int | None, list[_Run]] = {}
        for run in sorted(self._runs, key=lambda run: order[next(iter(run.starts))]):
            free = (step.frame for step in run.steps if step.frame not in self._in_place)
            runs.setdefault(min(free, key=self._places.__getitem__, default=None), []).append(run)
        own = steps_of(self._original.sprite)
        steps, starts, numbers = list[Step](), dict[str, int](), {}
        for id in (*self._places, None):
            for run in runs.get(id, ()):
                starts |= {name: len(steps) + start for name, start in run.starts.items()}
                steps += run.steps
            numbers[id] = len(steps)
            if id in self._in_place:
                steps.append(self._in_place[id])
            elif id in unused:
                number = self._original.frames.get(id)
                steps.append(Step(id, DEFAULT_DURATION if number is None else own[number].duration))
        return steps, starts | {name: numbers[id] for name, id in self._first_frames.items()}
