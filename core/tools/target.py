"""Where paint may land, and where it is repeated."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from core.base.geometry import Point, Rect
from core.commands.pixels import MASK
from core.imaging.placement import Placement
from core.imaging.region import Region
from core.model.animation import Frame, shift_between
from core.model.document import Document
from core.model.frame_index import index_of

LEAST_AREA = 64 * 64  # a smaller frame costs as much, in calls


def place_at(document: Document, at: Point, reach: int = 0) -> tuple[Frame | None, Rect]:
    """The frame that paint set down here belongs to, and its bounds; failing a frame, the grid's cell or the sheet.

    A stroke may start off the sheet, in a gutter, or with only the rim of the brush (`reach`) on its frame.
    """
    sheet, index = document.sheet.rect, index_of(document.frames)
    nearest = Point(min(max(at.x, 0), sheet.w - 1), min(max(at.y, 0), sheet.h - 1))
    frame = index.at(at) or index.at(nearest)
    if frame is None and document.grid is not None:
        cell = document.grid.cell_at(nearest)
        frame = index.at(cell.origin)
        if frame is None and cell.overlaps(sheet):
            return None, cell.intersection(sheet)
    frame = frame or next(iter(index.touching(Rect(*nearest, 1, 1).grown(reach))), None)
    return frame, frame.rect if frame else sheet


def frame_holding(document: Document, rect: Rect) -> Frame | None:
    """The frame at the middle of `rect`, else any that it touches."""
    index = index_of(document.frames)
    middle = index.at(Point(rect.x + rect.w // 2, rect.y + rect.h // 2))
    return middle or next((index.frames[number] for number in index.numbers_touching(rect)[:1]), None)


def with_other_cels(document: Document, layers: Iterable[int], frame: Frame, others: Iterable[Frame]) -> list[Frame]:
    """One of the others for each cel that is not `frame`'s. Paint reaches the rest through their links."""
    stack = [document.sheet.layers[layer] for layer in layers if layer != MASK]
    if not stack or not all(layer.links for layer in stack):
        return list(others)
    firsts: dict[object, Frame] = {}
    for each in (frame, *others):
        firsts.setdefault(tuple(layer.cel(each.id).link or each.rect for layer in stack), each)
    return list(firsts.values())[1:]


@dataclass(frozen=True)
class Target:
    layer: int
    bounds: Rect  # the frame, or the sheet
    frame: Frame | None = None
    others: tuple[Frame, ...] = ()  # that get the same edit
    selection: Region | None = None
    mirror_x: bool = False
    mirror_y: bool = False
    fenced: bool = False  # even a selection that is moved stays in bounds, since nothing else is in sight
    in_frame: bool = False  # pixels that are pasted, or lifted from within the frame, keep to it
    wrap_x: bool = False  # paint that leaves the bounds at one side comes in at the other
    wrap_y: bool = False
    # Where the edit lands in others, by frame id. In one that is not here, it is as far from the pivot.
    placements: Mapping[int, Placement] = field(default_factory=dict)
    unplaced: tuple[Frame, ...] = ()  # that would be among the others, if it were known where the edit goes in them

    @property
    def flips(self) -> list[tuple[bool, bool]]:
        return [(x, y) for x in {False, self.mirror_x} for y in {False, self.mirror_y}]

    @property
    def area(self) -> int:
        """Roughly how many pixels an edit of the whole selection, or else of all in bounds, has to look at."""
        w, h = (self.selection.rect if self.selection else self.bounds).size
        return max(w * h, LEAST_AREA) * (1 + len(self.others))

    def mirrored(self, region: Region) -> list[Region]:
        about = self.frame.rect if self.frame else self.bounds
        return [region.mirrored(about, *flip) for flip in self.flips]

    def places(self) -> Iterator[tuple[Placement, Rect]]:
        """For this frame and then each of the others: where this frame's pixels go in it, and its bounds."""
        yield Placement(), self.bounds
        if self.frame is not None:
            for other in self.others:
                yield self.placements.get(other.id) or Placement(shift_between(self.frame, other)), other.rect

    @cached_property
    def reach(self) -> Rect:
        """Painting outside this changes nothing, in any frame."""
        seen = Rect.around(placement.inverse.rect(bounds) for placement, bounds in self.places())
        return Rect.around(copy.rect for copy in self.mirrored(Region.of(seen)))

    def spread(self, regions: Iterable[Region]) -> list[Region]:
        """All the pixels that painting `regions` changes."""
        copies = [copy for region in regions for copy in self.mirrored(region)]
        if self.selection is not None:
            copies = [copy & self.selection for copy in copies]
        placed = (placement.region(copy).clipped(bounds) for placement, bounds in self.places() for copy in copies)
        return [region for region in placed if not region.rect.empty]
