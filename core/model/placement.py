"""Where a source's pixels lie on a sheet that was rearranged after they were read."""

from collections.abc import Iterable, Iterator

from core.base.geometry import ORIGIN, Point, Rect
from core.base.value import Model
from core.model.animation import Frame
from core.model.frame_index import FrameIndex


class SourcePart(Model, frozen=True):
    rect: Rect  # on the document's sheet
    origin: Point  # where its top-left corner is on the source's

    @property
    def source_rect(self) -> Rect:
        return Rect(*self.origin, *self.rect.size)

    def clipped(self, rect: Rect) -> "SourcePart":
        """The part of it that lies in `rect` of the document's sheet."""
        inside = self.rect.intersection(rect)
        return SourcePart(inside, inside.within(self.rect).moved(*self.origin).origin)

    def inverted(self) -> "SourcePart":
        """With the two sheets changing roles."""
        return SourcePart(self.source_rect, self.rect.origin)


def copied(parts: tuple[SourcePart, ...], copies: Iterable[tuple[Rect, Point]]) -> tuple[SourcePart, ...]:
    """The parts on a new sheet, to which each of these rectangles of the old one was copied."""
    index = FrameIndex({number: Frame(number, part.rect, ORIGIN) for number, part in enumerate(parts)})
    found = ((parts[each.id].clipped(rect), rect, to) for rect, to in copies for each in index.touching(rect))
    return tuple(part.but(rect=part.rect.within(rect).moved(*to)) for part, rect, to in found if not part.rect.empty)


def without(parts: tuple[SourcePart, ...], hole: Rect) -> tuple[SourcePart, ...]:
    """The parts, less a rectangle of the document's sheet."""
    return tuple(rest for part in parts for rest in _around(part, hole))


def _around(part: SourcePart, hole: Rect) -> Iterator[SourcePart]:
    if not part.rect.overlaps(hole):
        yield part
        return
    rect, hole = part.rect, hole.intersection(part.rect)
    above, below = rect._replace(h=hole.y - rect.y), rect._replace(y=hole.bottom, h=rect.bottom - hole.bottom)
    left, right = hole._replace(x=rect.x, w=hole.x - rect.x), hole._replace(x=hole.right, w=rect.right - hole.right)
    yield from (part.clipped(side) for side in (above, left, right, below) if not side.empty)
