"""Where each step's frame lies on the one canvas that all of a sprite's frames share."""

from collections.abc import Sequence
from typing import NamedTuple

from core.base.geometry import ORIGIN, Point, Rect, Size
from core.base.limits import check_size
from core.exporters.writers.aseprite.baking import LayerArt
from core.model.animation import Frame, Step


class Place(NamedTuple):
    corner: Point  # of the frame, once it is flipped
    pivot: Point


def canvas_of(
    frames: dict[int, Frame], steps: Sequence[Step], layers: Sequence[LayerArt], keep_size: bool
) -> tuple[Size, list[Place]]:
    """Frames of one size are the canvas, unless steps move them and it need not be kept. Others stand on one pivot."""
    sizes = {frame.rect.size for frame in frames.values()}
    if len(sizes) == 1 and (keep_size or not any(map(is_posed, steps))):
        return sizes.pop(), [_in_own_frame(frames[step.frame], step, layers) for step in steps]
    rects = [step.place(frames[step.frame]) for step in steps]
    whole = Rect.around(rects)
    check_size(*whole.size)
    return whole.size, [Place(rect.within(whole).origin, Point(-whole.x, -whole.y)) for rect in rects]


def is_posed(step: Step) -> bool:
    return step.flip_x or step.flip_y or step.offset != ORIGIN


def _in_own_frame(frame: Frame, step: Step, layers: Sequence[LayerArt]) -> Place:
    """The art moves, if it is all on the canvas before and after. Otherwise the pivot moves the other way."""
    if not is_posed(step):
        return Place(ORIGIN, frame.pivot)
    canvas, rect = Rect(0, 0, *frame.rect.size), step.place(frame)
    ink = Rect.around(art[frame.id].rect for _, art in layers if frame.id in art)
    if ink.empty or Rect.around([canvas, ink, step.place(frame, ink).moved(*frame.pivot)]) == canvas:
        return Place(rect.moved(*frame.pivot).origin, frame.pivot)
    return Place(ORIGIN, Point(-rect.x, -rect.y))
