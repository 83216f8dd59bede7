"""Other sprites that the preview hangs on an animation's attachment points."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from core.base.geometry import Rect
from core.compositor.cutout import cut_out
from core.imaging.pixels import Pixels
from core.model.animation import Animation, AttachmentPoint, Frame, Step
from core.model.document import Document


@dataclass(frozen=True, eq=False)
class Hung:
    """An animation, with at least one step, whose pivot goes on the point of this name."""

    point: str
    document: Document
    animation: Animation
    behind: bool = False
    key: object = field(default_factory=object, init=False)  # for caches, which must not keep the document alive

    def step_at(self, time: Fraction) -> Step:
        """The step shown at `time`, looping."""
        timing = self.animation.timing
        return self.animation.steps[timing.step_at(time % timing.cycle)]

    def bounds(self, host: Animation, frames: dict[int, Frame]) -> Rect:
        """All that it can cover while the host plays, if that stands at (0, 0)."""
        own = self.animation.bounds(self.document.frames)
        shown = ((step, frames[step.frame]) for step in host.steps if step.frame in frames)
        points = {step.place_point(frame, point) for step, frame in shown if (point := frame.point(self.point))}
        return Rect.around(turned_bounds(own, point).moved(*point.at) for point in points)


def _axes(point: AttachmentPoint) -> tuple[float, float, float, float]:
    """Where a hung sprite's x axis goes, and then its y axis."""
    cos, sin = (round(part(math.radians(point.angle)), 12) for part in (math.cos, math.sin))
    return (cos, sin, sin, -cos) if point.mirrored else (cos, sin, -sin, cos)


def turned_bounds(rect: Rect, point: AttachmentPoint) -> Rect:
    """Of a rectangle that is mirrored and turned about (0, 0) as the point says."""
    xx, xy, yx, yy = _axes(point)
    corners = [(x * xx + y * yx, x * xy + y * yy) for x in (rect.x, rect.right) for y in (rect.y, rect.bottom)]
    xs, ys = zip(*corners, strict=True)
    return Rect.from_edges(math.floor(min(xs)), math.floor(min(ys)), math.ceil(max(xs)), math.ceil(max(ys)))


def turned_pixels(document: Document, step: Step, point: AttachmentPoint, shrink: int) -> Pixels:
    """Every `shrink`th pixel of the step's `turned_bounds`."""
    from PIL import Image  # the window starts without it

    frame = document.frames[step.frame]
    own = step.place(frame)
    area, (xx, xy, yx, yy) = turned_bounds(own, point), _axes(point)
    art = Image.fromarray(cut_out(document, frame.rect, shrink).flipped(step.flip_x, step.flip_y).keyed)
    left, top = (area.x * xx + area.y * xy - own.x) / shrink, (area.x * yx + area.y * yy - own.y) / shrink
    size = -(-area.w // shrink), -(-area.h // shrink)
    return np.array(art.transform(size, Image.Transform.AFFINE, (xx, xy, left, yx, yy, top)))
