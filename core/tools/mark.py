"""What all drawing gestures share. A tool says which pixels it covers; this wraps, repeats and paints them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from dataclasses import replace

from core.base.geometry import Rect
from core.commands.layout import grow_to_hold
from core.imaging.region import Region
from core.model.document import Document
from core.tools.brush import Brush
from core.tools.coloured_region import merged
from core.tools.paint import Paint, apply_paint
from core.tools.pointer import Pointer
from core.tools.target import Target
from core.tools.tiling import tiled_rect, wrapped

LIVE_FRAMES = 16  # an edit across more frames than this shows in these, and reaches the rest on release
LIVE_AREA = 2**19  # and a filled shape larger than this shows only its edge until then


class Mark(ABC):
    """Paint that is being put down. `document` always shows all of it so far."""

    def __init__(self, document: Document, target: Target, paint: Paint, brush: Brush) -> None:
        self.document = self._before = document
        self._target, self._live = target, replace(target, others=target.others[:LIVE_FRAMES])
        self._brush, self._paint = brush.loaded(paint, target)
        self._covered: list[Region] = []
        self._inside: Callable[[], Region] | None = None  # makes the filling that is left until the end

    @abstractmethod
    def move_to(self, pointer: Pointer) -> None: ...

    def release(self, pointer: Pointer) -> bool:
        """The button is let go. False if the mark takes more clicks, and follows the pointer until then."""
        return True

    def drop_loose_point(self) -> None:  # noqa: B027
        """Between clicks, shows only what has been clicked."""

    @property
    def area_left(self) -> int:
        """Roughly how many pixels `finished` has to write; none if `document` is complete."""
        sheet, target = self._before.sheet.rect, self._target
        extent = Region.of(Rect.around(region.rect for region in wrapped(target, self._covered)))
        parts = target.spread([extent]) if self._paint.adds_pixels else []
        if any(part.rect.intersection(sheet) != part.rect for part in parts):
            return max(sheet.w * sheet.h, target.area)
        return target.area if self._inside or len(target.others) > LIVE_FRAMES else 0

    @property
    def missed(self) -> bool:
        """None of it fell where paint may land."""
        parts = wrapped(self._target, self._covered)
        return not self._inside and all(region.empty for part in parts for region in self._live.spread([part]))

    def finished(self, document: Document) -> Document:
        """All of it, on a document that has none of it yet.

        That includes what is too slow to show live: many frames, a large filling, and what hangs off the sheet.
        """
        target = self._target
        covered = wrapped(target, [*([self._filling(self._inside)] if self._inside else []), *self._covered])
        if target.others and len(covered) > 1:
            covered = [merged([region.clipped(target.reach) for region in covered])]
        regions = [region.trimmed() for region in target.spread(covered)]
        room = Rect.around([document.sheet.rect, *(region.rect for region in regions if self._paint.adds_pixels)])
        moved = [region.moved(-room.x, -room.y) for region in regions]
        return apply_paint(grow_to_hold(document, room), target.layer, moved, self._paint)

    @property
    def covered(self) -> Region:
        """The pixels that it has passed over, in and just round its own frame."""
        near = self._target.bounds.grown(self._brush.width)
        return Region.union([region.clipped(near) for region in wrapped(self._target, self._covered)]).trimmed()

    def repeated(self, document: Document, target: Target) -> Document:
        """`finished`, as if it had been drawn with another target."""
        mark = copy(self)
        mark._target = target
        return mark.finished(document)

    @property
    def _reach(self) -> Rect:
        """What is covered outside this need not be worked out."""
        return Rect.around([self._target.reach, tiled_rect(self._target)])

    def _painted(self, document: Document, regions: list[Region]) -> Document:
        placed = self._live.spread(wrapped(self._target, regions))
        return apply_paint(document, self._target.layer, placed, self._paint, self._before)

    def _redraw(self, edge: list[Region], inside: Callable[[], Region] | None = None) -> None:
        """Shows a shape in place of the last one."""
        self._covered, self._inside = edge, inside
        w, h = Rect.around(region.rect for region in edge).intersection(self._reach).size
        if inside and w * h * (1 + len(self._live.others)) <= LIVE_AREA:
            self._covered, self._inside = [self._filling(inside), *edge], None
        self.document = self._painted(self._before, self._covered)

    def _filling(self, inside: Callable[[], Region]) -> Region:
        """A shape's inside. A brush from a selection is repeated over it, unless it is a stamp of the plain colour."""
        picture = self._brush.picture
        return picture.texture(inside()) if picture and (picture.own_colours or picture.repeats) else inside()
