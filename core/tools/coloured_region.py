"""A region whose pixels take different inks, as those of a gradient or of a brush with its own colours do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Rect
from core.imaging.pixels import Bits
from core.imaging.region import Region


@dataclass(frozen=True, eq=False)
class ColouredRegion(Region):
    """It is moved, mirrored and clipped like any region, and its numbers go along."""

    numbers: NDArray[np.int32]  # of the rectangle's size: each pixel's place among the inks of a `Paint`

    def clipped(self, rect: Rect) -> "ColouredRegion":
        part = super().clipped(rect)
        return ColouredRegion(part.rect, part.bits, self.numbers[part.rect.within(self.rect).slices])

    def moved(self, dx: int, dy: int) -> "ColouredRegion":
        return ColouredRegion(self.rect.moved(dx, dy), self.bits, self.numbers)

    def mirrored(self, about: Rect, flip_x: bool, flip_y: bool) -> "ColouredRegion":
        part = super().mirrored(about, flip_x, flip_y)
        return ColouredRegion(part.rect, part.bits, self.numbers[:: -1 if flip_y else 1, :: -1 if flip_x else 1])

    def where(self, bits: Bits) -> "ColouredRegion":
        return ColouredRegion(self.rect, super().where(bits).bits, self.numbers)


def merged(regions: Sequence[Region]) -> Region:
    """`Region.union`, keeping the ink numbers if there are any. Where regions overlap, the last counts."""
    union = Region.union(regions)
    coloured = [region for region in regions if isinstance(region, ColouredRegion) and not region.rect.empty]
    if not coloured:
        return union
    numbers = np.zeros(union.bits.shape, np.int32)
    for region in coloured:
        np.copyto(numbers[region.rect.within(union.rect).slices], region.numbers, where=region.bits)
    return ColouredRegion(union.rect, union.bits, numbers)
