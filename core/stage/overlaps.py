"""Where the stage's actors touch each other or the crowd: by their boxes, and by their masks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect
from core.compositor.cutout import cut_out
from core.compositor.variants import in_variant
from core.imaging.pixels import Bits, enlarged, ink_bounds
from core.model.change import ChangeKind, change_between
from core.model.document import Document
from core.stage.actor_animations import ActorAnimations, ActorPose
from core.stage.messages import Overlaps
from core.stage.simulation import Simulation

MOST_PAIRS = 128  # a picture; the front ones are tried first


class _HitShape(NamedTuple):
    """A pose's figure and boxes, from its frame's corner. A frame with no named boxes has one round its figure."""

    figure: Bits
    boxes: list[Rect]


class OverlapFinder:
    def __init__(self) -> None:
        self._document: Document | None = None
        self._animations: ActorAnimations | None = None
        self._shapes: dict[int, _HitShape] = {}
        self._reach = np.empty((4, 0), np.int32)  # of each pose's frame and boxes: left, top, right, bottom

    def find(self, simulation: Simulation, draw_list: NDArray[np.int32]) -> Overlaps:
        self._follow(simulation)
        placed = np.flatnonzero(draw_list[:, 3] < len(simulation.stage.actors))[::-1].tolist()
        if not placed:
            return Overlaps()
        left, top, right, bottom = self._reach.take(draw_list[:, 2], 1) + draw_list.T[[0, 1, 0, 1]]
        pairs: list[tuple[int, int]] = []
        untried = np.ones(len(draw_list), bool)
        for one in placed:
            untried[one] = False
            near = untried & (left < right[one]) & (right > left[one]) & (top < bottom[one]) & (bottom > top[one])
            pairs += [(one, other) for other in np.flatnonzero(near)[::-1][: MOST_PAIRS - len(pairs)].tolist()]
            if len(pairs) == MOST_PAIRS:
                break
        shapes = {
            place: self._placed(simulation, *draw_list[place, :3].tolist()) for place in set(placed).union(*pairs)
        }
        outlined, boxes, pixels = set(placed), [], []
        for one, other in pairs:
            (area, shape), (other_area, other_shape) = shapes[one], shapes[other]
            if shared := [a.intersection(b) for a in shape.boxes for b in other_shape.boxes if a.overlaps(b)]:
                boxes += shared
                outlined.add(other)
            if not (part := area.intersection(other_area)).empty:
                both = shape.figure[part.within(area).slices] & other_shape.figure[part.within(other_area).slices]
                if both.any():
                    pixels.append((part.origin, both))
        outlines = tuple(box for place in sorted(outlined) for box in shapes[place][1].boxes)
        return Overlaps(outlines, tuple(boxes), tuple(pixels))

    def _follow(self, simulation: Simulation) -> None:
        before, self._document = self._document, simulation.document
        if simulation.animations is not self._animations:
            self._animations, self._shapes = simulation.animations, {}
            areas = [Rect.around([_frame_of(pose), *_boxes_of(pose)]) for pose in simulation.animations.poses]
            self._reach = np.array([(a.x, a.y, a.right, a.bottom) for a in areas], np.int32).reshape(-1, 4).T.copy()
        elif before and before is not simulation.document:
            redrawn = change_between(before, simulation.document).kinds & (ChangeKind.PIXELS | ChangeKind.VARIANTS)
            self._shapes = {} if redrawn else self._shapes

    def _placed(self, simulation: Simulation, x: int, y: int, index: int) -> tuple[Rect, _HitShape]:
        pose = simulation.animations.poses[index]
        if index not in self._shapes:
            shown = in_variant(simulation.document, simulation.document.variant_named(pose.variant))
            figure = cut_out(shown, pose.frame.rect).flipped(pose.step.flip_x, pose.step.flip_y).figure
            figure = enlarged(figure, pose.scale)
            self._shapes[index] = _HitShape(figure, _boxes_of(pose) or [ink_bounds(figure)])
        figure, boxes = self._shapes[index]
        return _frame_of(pose).moved(x, y), _HitShape(figure, [box.moved(x, y) for box in boxes])


def _frame_of(pose: ActorPose) -> Rect:
    return Rect(0, 0, *pose.place().size)


def _boxes_of(pose: ActorPose) -> list[Rect]:
    return [pose.place(box.rect).within(pose.place()) for box in pose.frame.boxes]
