"""What a game engine is to play: each animation's run of frames, and where their boxes and points are."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple, TypeVar

from core.base.geometry import Rect
from core.base.limits import check_frame_count
from core.base.names import unused_name
from core.exporters.frames.frame_list import FrameList, animation_names, printable
from core.model.animation import Step
from core.model.document import Document
from core.model.export_job import ExportJob

Value = TypeVar("Value")


class Run(NamedTuple):
    name: str
    span: range  # of the frame list's entries
    repeat: int  # 0 is for ever


class Timeline(NamedTuple):
    """A run for an engine that loops for ever or plays once, so that any other repeat count is written out."""

    name: str
    entries: list[int]
    starts: list[Fraction]  # of each entry, in seconds
    length: Fraction
    loops: bool

    def keys(self, values: Iterable[Value | None]) -> list[tuple[Fraction, Value]]:
        """Given a value for each entry, the times at which it changes. None is no change; the first key is at 0."""
        keys: list[tuple[Fraction, Value]] = []
        for start, value in zip(self.starts, values, strict=True):
            if value is not None and (not keys or value != keys[-1][1]):
                keys.append((start if keys else Fraction(0), value))
        return keys

    def events(self, frame_list: FrameList) -> Iterator[tuple[Fraction, str]]:
        for start, entry in zip(self.starts, self.entries, strict=True):
            if event := printable(frame_list.entries[entry].event):
                yield start, event


class PlacedPoint(NamedTuple):
    x: int
    y: int
    angle: float  # in degrees, clockwise
    mirrored: bool


class StepGeometry(NamedTuple):
    """A step's boxes and points by name, in output pixels from where the actor stands."""

    boxes: dict[str, Rect]
    points: dict[str, PlacedPoint]


def runs_of(frame_list: FrameList) -> list[Run]:
    """One for each animation, and a last one for the frames that none of them shows."""
    names = animation_names(frame_list)
    runs = [Run(name, span, animation.repeat) for name, (animation, span) in zip(names, frame_list.tags, strict=True)]
    if rest := range(runs[-1].span.stop if runs else 0, len(frame_list.entries)):
        runs.append(Run(unused_name("other frames" if runs else "default", names), rest, 0))
    return runs


def timelines_of(frame_list: FrameList) -> list[Timeline]:
    runs, timelines = runs_of(frame_list), []
    check_frame_count(sum(len(run.span) * max(0, run.repeat - 1) for run in runs))
    for name, span, repeat in runs:
        entries = list(span) * max(1, repeat)
        *starts, length = accumulate((frame_list.entries[entry].duration for entry in entries), initial=Fraction(0))
        timelines.append(Timeline(name, entries, starts, length, not repeat))
    return timelines


def poses_of(document: Document, job: ExportJob, steps: Sequence[Step]) -> list[StepGeometry]:
    poses, scale = [], job.enlargement
    for step in steps:
        frame = document.frames[step.frame]
        boxes = {box.name: step.place(frame, box.rect).scaled(scale) for box in frame.boxes}
        placed = (step.place_point(frame, point) for point in frame.points)
        points = {p.name: PlacedPoint(p.at.x * scale, p.at.y * scale, p.angle, p.mirrored) for p in placed}
        poses.append(StepGeometry(boxes, points))
    return poses


def box_and_point_names(poses: Sequence[StepGeometry]) -> tuple[list[str], list[str]]:
    boxes = {name for pose in poses for name in pose.boxes}
    return sorted(boxes), sorted({name for pose in poses for name in pose.points})


def decimal(number: float | Fraction) -> str:
    """With no exponent and no needless zeros, so that every engine's parser reads it."""
    return f"{round(float(number), 9) + 0:.9f}".rstrip("0").rstrip(".")
