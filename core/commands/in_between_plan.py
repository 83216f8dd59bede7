"""What is to be filled in between two steps, and the path that the motion takes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import accumulate

import numpy as np

from core.base.geometry import ORIGIN, Point, Rect
from core.commands.overflow import cel_art
from core.model.animation import Frame, Step
from core.model.document import Document
from core.timing.easing import Easing

Spot = tuple[float, float]


@dataclass(frozen=True)
class InBetweens:
    animation: int
    first: int  # the two key steps, as they are numbered before any is added
    last: int
    layers: tuple[int, ...] = ()  # whose cels move and fade
    added: int = 0  # new steps, which go in front of the last
    easing: Easing = Easing.EVEN
    offset: bool = True
    position: bool = False  # of the cels. With this, dragging the path moves them and not the offsets.
    opacity: bool = False
    boxes: bool = False  # and points
    first_moved: Point = ORIGIN
    last_moved: Point = ORIGIN
    bends: Mapping[int, Point] = field(default_factory=dict)  # off the straight path, by place in `steps`

    @property
    def steps(self) -> range:
        """From one key step to the other, once the new ones are added."""
        return range(self.first, self.last + self.added + 1)

    def times(self, steps: Sequence[Step]) -> list[float]:
        """When each of its steps starts, from 0 to 1. `steps` are the whole animation's, with the new ones."""
        starts = list(accumulate((steps[index].duration for index in self.steps[:-1]), initial=Fraction(0)))
        return [float(start / starts[-1]) for start in starts]

    def bent(self, times: Sequence[float]) -> list[Point]:
        """How far each step is off the straight path. One bend makes a parabola, as in a jump."""
        places = sorted(self.bends)
        if not places:
            return [ORIGIN] * len(times)
        arch, known = np.array([time * (1 - time) for time in times]), [times[place] for place in places]
        heights = np.array([self.bends[place] for place in places]) / arch[places, None]
        xs, ys = (np.interp(times, known, axis) * arch for axis in heights.T)
        return [Point(whole(x), whole(y)) for x, y in zip(xs, ys, strict=True)]

    def dragged(self, steps: Sequence[Step], place: int, by: Point) -> "InBetweens":
        """With one point of the path moved. Those that were dragged before keep their distance from the straight."""
        if place == 0:
            return replace(self, first_moved=Point(self.first_moved.x + by.x, self.first_moved.y + by.y))
        if place == len(self.steps) - 1:
            return replace(self, last_moved=Point(self.last_moved.x + by.x, self.last_moved.y + by.y))
        x, y = self.bent(self.times(steps))[place]
        return replace(self, bends={**self.bends, place: Point(x + by.x, y + by.y)})


def whole(number: float) -> int:
    """The nearest whole number. Halves go away from zero, so that a motion and its mirror image match."""
    return int(math.copysign(math.floor(abs(number) + 0.5 + 1e-9), number))


def middle(step: Step, frame: Frame, part: Rect) -> Spot:
    """Of a part of a frame as a step shows it, from the pivot."""
    x, y, w, h = step.but(offset=ORIGIN).place(frame, part)
    return x + w / 2, y + h / 2


def moving_layers(document: Document, plan: InBetweens) -> list[int]:
    """Those of the plan's layers that have art in both key steps. `document` is the one before it is carried out."""
    steps, sheet = document.animations[plan.animation].steps, document.sheet
    frames = [document.frames[steps[index].frame] for index in (plan.first, plan.last)]
    layers = [layer for layer in sheet.with_members(plan.layers) if not sheet.layers[layer].group]
    return [layer for layer in layers if not any(cel_art(document, layer, frame).region.empty for frame in frames)]


def suggested(document: Document, animation: int, first: int, last: int, layers: Sequence[int]) -> InBetweens:
    """Fills in what differs between the two steps, adding steps if there are none between them.

    Cels are moved only if they hold the same drawing in both, since poses drawn by hand are where they should be.
    """
    plan = InBetweens(animation, first, last, tuple(layers), added=3 if last == first + 1 else 0)
    a, b = (document.animations[animation].steps[index] for index in (first, last))
    one, other = document.frames[a.frame], document.frames[b.frame]
    position = opacity = False
    for layer in moving_layers(document, plan):
        start, end = cel_art(document, layer, one), cel_art(document, layer, other)
        moved = middle(a, one, start.region.rect) != middle(b, other, end.region.rect)
        position |= moved and np.array_equal(start.region.bits, end.region.bits)
        opacity |= len({document.sheet.layers[layer].cel(step.frame).opacity for step in (a, b)}) > 1
    boxes = any(other.box(box.name) not in (None, box) for box in one.boxes)
    boxes |= any(other.point(point.name) not in (None, point) for point in one.points)
    offset = a.offset != b.offset or not (position or opacity or boxes)
    return replace(plan, offset=offset, position=position, opacity=opacity, boxes=boxes)


def motion_path(before: Document, after: Document, plan: InBetweens) -> list[Spot]:
    """For each step, round an actor at (0, 0): the middle of the top cel that moves, or else the pivot."""
    layers, path = moving_layers(before, plan) if plan.position else [], []
    for index in plan.steps:
        step = after.animations[plan.animation].steps[index]
        frame = after.frames[step.frame]
        x, y = middle(step, frame, cel_art(after, max(layers), frame).region.rect) if layers else ORIGIN
        path.append((x + step.offset.x, y + step.offset.y))
    return path
