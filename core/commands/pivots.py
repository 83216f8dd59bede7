"""Commands that move frames' pivots."""

from collections.abc import Collection, Iterable, Mapping

from core.analysis.alignment.pivots import Alignment, aligned_pivots
from core.analysis.alignment.steadying import steadied_pivots
from core.base.errors import UserError
from core.base.geometry import Point, Rect
from core.base.progress import Progress, SubProgress
from core.commands.values import put_frames
from core.compositor.cutout import cut_out
from core.imaging.pixels import ink_bounds
from core.model.animation import MAX_REACH
from core.model.document import Document


def set_pivots(document: Document, pivots: Mapping[int, Point]) -> Document:
    """By frame id."""
    if any(abs(number) > MAX_REACH for pivot in set(pivots.values()) for number in pivot):
        raise UserError("That pivot is too far from its frame")
    return put_frames(document, (document.frames[id].but(pivot=pivot) for id, pivot in pivots.items()))


def nudge_pivots(document: Document, ids: Iterable[int], dx: int, dy: int) -> Document:
    pivots = {id: document.frames[id].pivot for id in ids}
    return set_pivots(document, {id: Point(x + dx, y + dy) for id, (x, y) in pivots.items()})


def preset_pivots(
    document: Document,
    ids: Collection[int],
    column: int,
    row: int,
    of_ink: bool = False,
    progress: Progress | None = None,
) -> Document:
    """At one of nine spots on each frame, or on its ink: `column` and `row` are 0, 1 for the middle, or 2."""
    pivots = {}
    for id in (progress or Progress()).through(ids):
        rect = document.frames[id].rect
        area = ink_bounds(cut_out(document, rect).ink) if of_ink else Rect(0, 0, *rect.size)
        if not area.empty:
            pivots[id] = Point(area.x + area.w * column // 2, area.y + area.h * row // 2)
    return set_pivots(document, pivots)


def align_frames(
    document: Document, ids: Iterable[int], method: Alignment, progress: Progress | None = None
) -> Document:
    """Move the pivots so that the figure holds still. `ids` are in the order in which the frames are seen."""
    pivots = aligned_pivots(document, ids, method, progress)
    if len(pivots) < 2:
        raise UserError("Aligning needs at least two frames with something drawn in them")
    return set_pivots(document, pivots)


def steady_animations(document: Document, progress: Progress | None = None) -> Document:
    """Takes the jitter out of each animation. A frame that several show is steadied with the first.

    An animation whose steps have different offsets was placed by hand, and stays as it is.
    """
    pivots: dict[int, Point] = {}
    placed = [each for each in document.animations if len({step.offset for step in each.steps}) > 1]
    done = {step.frame for each in placed for step in each.steps}
    for number, animation in enumerate(document.animations):
        ids = [step.frame for step in animation.steps]
        if not done.issuperset(ids):
            frames = [document.frames[id].but(pivot=pivots.get(id, document.frames[id].pivot)) for id in ids]
            part = SubProgress(progress or Progress(), number, len(document.animations))
            pivots |= steadied_pivots(document, frames, part, done)
            done.update(ids)
    return set_pivots(document, pivots)
