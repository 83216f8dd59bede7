"""A set of pixels of any shape: a selection, or what a brush covers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from core.base.geometry import Point, Rect
from core.imaging.pixels import Bits, Pixels, ink_bounds, one_per_pixel


@dataclass(frozen=True, eq=False)
class Region:
    rect: Rect
    bits: Bits  # of the rectangle's size; never written to

    @classmethod
    def of(cls, rect: Rect) -> "Region":
        """The whole rectangle. It takes no memory, however large."""
        return cls(rect, np.broadcast_to(True, (rect.h, rect.w)))

    @classmethod
    def union(cls, regions: Sequence["Region"]) -> "Region":
        rect = Rect.around(region.rect for region in regions)
        bits = np.zeros((rect.h, rect.w), bool)
        for region in regions:
            if not region.rect.empty:
                bits[region.rect.within(rect).slices] |= region.bits
        return cls(rect, bits)

    @property
    def is_rectangle(self) -> bool:
        """Made by `of`, which is known without looking at a pixel."""
        return self.bits.strides == (0, 0)

    @property
    def empty(self) -> bool:
        return self.rect.empty or not (self.is_rectangle or self.bits.any())

    def contains(self, point: Point) -> bool:
        return self.rect.contains(point) and bool(self.bits[point.y - self.rect.y, point.x - self.rect.x])

    def bits_in(self, rect: Rect) -> Bits:
        """Which pixels of `rect` belong to the region."""
        part = self.clipped(rect)
        if part.rect == rect:
            return part.bits
        bits = np.zeros((rect.h, rect.w), bool)
        if not part.rect.empty:
            bits[part.rect.within(rect).slices] = part.bits
        return bits

    def clipped(self, rect: Rect) -> "Region":
        part = self.rect.intersection(rect)
        return Region(part, self.bits[part.within(self.rect).slices])

    def trimmed(self) -> "Region":
        """The same pixels in the smallest rectangle."""
        return self if self.is_rectangle else self.clipped(ink_bounds(self.bits).moved(*self.rect.origin))

    def moved(self, dx: int, dy: int) -> "Region":
        return Region(self.rect.moved(dx, dy), self.bits)

    def mirrored(self, about: Rect, flip_x: bool, flip_y: bool) -> "Region":
        x = about.x + about.right - self.rect.right if flip_x else self.rect.x
        y = about.y + about.bottom - self.rect.bottom if flip_y else self.rect.y
        return Region(Rect(x, y, *self.rect.size), self.bits[:: -1 if flip_y else 1, :: -1 if flip_x else 1])

    def where(self, bits: Bits) -> "Region":
        """Those of its pixels that are also set in `bits`, which covers its rectangle."""
        return Region(self.rect, bits if self.is_rectangle else self.bits & bits)

    def __and__(self, other: "Region") -> "Region":
        part = self.clipped(other.rect)
        return part if other.is_rectangle else part.where(other.clipped(part.rect).bits)

    def __sub__(self, other: "Region") -> "Region":
        return self.where(~other.bits_in(self.rect))


@dataclass(frozen=True, eq=False)
class RegionPixels:
    """Stored pixels in a shape of any kind."""

    region: Region
    pixels: Pixels  # of the region's rectangle; those outside the region mean nothing

    def moved(self, dx: int, dy: int) -> "RegionPixels":
        return RegionPixels(self.region.moved(dx, dy), self.pixels)

    def clipped(self, rect: Rect) -> "RegionPixels":
        region = self.region.clipped(rect)
        return RegionPixels(region, self.pixels[region.rect.within(self.region.rect).slices])

    def trimmed(self) -> "RegionPixels":
        return self.clipped(self.region.trimmed().rect)

    def without(self, region: Region) -> "RegionPixels":
        return RegionPixels(self.region - region, self.pixels)

    def mapped(self, change: Callable[[Pixels], Pixels]) -> "RegionPixels":
        """With each of its pixels changed by a function of its own value alone."""
        changed = change(self.pixels[self.region.bits][None])[0]
        pixels = np.zeros((*self.region.bits.shape, *changed.shape[1:]), np.uint8)
        pixels[self.region.bits] = changed
        return RegionPixels(self.region, pixels)

    @classmethod
    def stacked(cls, parts: Sequence["RegionPixels"]) -> "RegionPixels":
        """One or more as one. Where they overlap, the last counts."""
        region = Region.union([part.region for part in parts])
        pixels = np.zeros((*region.bits.shape, *parts[0].pixels.shape[2:]), np.uint8)
        for part in parts:
            if not part.region.rect.empty:
                into = one_per_pixel(pixels)[part.region.rect.within(region.rect).slices]
                np.copyto(into, one_per_pixel(part.pixels), where=part.region.bits)
        return cls(region, pixels)
