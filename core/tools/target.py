"""Where paint may land, and where it is repeated."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from core.animation import Frame
from core.geometry import Point, Rect
from core.region import Region


def shift_between(frame: Frame, other: Frame) -> Point:
    """From a pixel of `frame` to the pixel of `other` that is as far from its pivot."""
    return Point(
        other.rect.x + other.pivot.x - frame.rect.x - frame.pivot.x,
        other.rect.y + other.pivot.y - frame.rect.y - frame.pivot.y,
    )


@dataclass(frozen=True)
class Target:
    layer: int
    bounds: Rect  # the frame, or the sheet
    frame: Frame | None = None
    others: tuple[Frame, ...] = ()  # that get the same edit
    selection: Region | None = None
    mirror_x: bool = False
    mirror_y: bool = False

    @property
    def flips(self) -> list[tuple[bool, bool]]:
        return [(x, y) for x in {False, self.mirror_x} for y in {False, self.mirror_y}]

    def mirrored(self, region: Region) -> list[Region]:
        about = self.frame.rect if self.frame else self.bounds
        return [region.mirrored(about, *flip) for flip in self.flips]

    def places(self) -> Iterator[tuple[Point, Rect]]:
        """For this frame and then each of the others: how far away it is, and its bounds."""
        yield Point(0, 0), self.bounds
        if self.frame is not None:
            yield from ((shift_between(self.frame, other), other.rect) for other in self.others)

    @cached_property
    def reach(self) -> Rect:
        """Painting outside this changes nothing, in any frame."""
        seen = Rect.around(bounds.moved(-shift.x, -shift.y) for shift, bounds in self.places())
        return Rect.around(copy.rect for copy in self.mirrored(Region.of(seen)))

    def spread(self, regions: Iterable[Region]) -> list[Region]:
        """All the pixels that painting `regions` changes."""
        copies = [copy for region in regions for copy in self.mirrored(region)]
        if self.selection is not None:
            copies = [copy & self.selection for copy in copies]
        placed = (copy.moved(*shift).clipped(bounds) for shift, bounds in self.places() for copy in copies)
        return [region for region in placed if not region.rect.empty]
