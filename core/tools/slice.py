"""What the Slice tool takes hold of, and what dragging does to it."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.base.geometry import Point, Rect
from core.model.animation import Frame
from core.model.document import Document
from core.model.frame_index import index_of
from core.tools.pointer import Pointer, side_at

_FIRST_REACH, _FURTHEST_REACH = 128, 2048  # how far round a click its sprite is looked for


@dataclass(frozen=True)
class FrameHandle:
    frame: Frame
    x: int = 0  # -1 holds the left edge and 1 the right
    y: int = 0

    @property
    def resizes(self) -> bool:
        return bool(self.x or self.y)


def grip_at(document: Document, selected: Sequence[int], pointer: Pointer) -> FrameHandle | None:
    """An edge or corner of a selected frame, or else the frame under the pointer."""
    index = index_of(document.frames)
    for frame in index.touching(Rect(*pointer.pixel, 1, 1).grown(int(pointer.reach) + 1)):
        if frame.id in selected:
            x, y, w, h = frame.rect
            across, down = side_at(pointer.x - x, w, pointer.reach), side_at(pointer.y - y, h, pointer.reach)
            if across is not None and down is not None and (across or down):
                return FrameHandle(frame, across, down)
    under = index.at(pointer.pixel)
    return FrameHandle(under) if under else None


def dragged(frames: Sequence[Frame], grip: FrameHandle, by: Point, sheet: Rect) -> list[Frame]:
    """Moved together, or each with the held edges moved. None leaves the sheet or shrinks to nothing."""
    if grip.resizes:
        return [frame.reframed(_resized(frame.rect, grip, by, sheet)) for frame in frames]
    bounds = Rect.around(frame.rect for frame in frames)
    dx = min(max(by.x, min(0, -bounds.x)), max(0, sheet.right - bounds.right))
    dy = min(max(by.y, min(0, -bounds.y)), max(0, sheet.bottom - bounds.bottom))
    return [frame.but(rect=frame.rect.moved(dx, dy)) for frame in frames]


def sprite_at(document: Document, point: Point, distance: int | None = None) -> Rect | None:
    """The sprite round a pixel, with its fragments, or with all ink within `distance`."""
    from core.analysis.slicing.fragments import join_fragments
    from core.analysis.slicing.islands import find_islands, islands_within
    from core.compositor.cutout import cut_out

    sheet, reach = document.sheet.rect, _FIRST_REACH
    while sheet.contains(point):
        area = Rect(*point, 1, 1).grown(reach).intersection(sheet)
        ink = cut_out(document, area).ink
        if not ink.any():
            return None
        islands = join_fragments(find_islands(ink)) if distance is None else islands_within(ink, distance)
        holding = [found for rect in islands.rects if (found := rect.moved(*area.origin)).contains(point)]
        sprite = min(holding, key=lambda rect: rect.w * rect.h, default=None)
        if sprite is None or reach >= _FURTHEST_REACH:
            return sprite
        around = sprite.grown(1 + (distance or 0)).intersection(sheet)
        if area.intersection(around) == around:
            return sprite
        reach *= 4
    return None


def _resized(rect: Rect, grip: FrameHandle, by: Point, sheet: Rect) -> Rect:
    def ends(start: int, stop: int, held: int, by: int, limit: int) -> tuple[int, int]:
        if held < 0:
            start = min(max(start + by, min(0, start)), stop - 1)
        elif held > 0:
            stop = max(min(stop + by, max(limit, stop)), start + 1)
        return start, stop

    left, right = ends(rect.x, rect.right, grip.x, by.x, sheet.w)
    top, bottom = ends(rect.y, rect.bottom, grip.y, by.y, sheet.h)
    return Rect(left, top, right - left, bottom - top)
