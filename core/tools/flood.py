"""Areas of one colour, for the fill and the wand."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Point, Rect, bands
from core.commands.inks import rgba_of
from core.commands.pixels import MASK, check_paintable, plane_of, with_only_layer
from core.compositor.cutout import cut_out
from core.imaging.pixels import Bits, as_words, near_colour
from core.imaging.region import Region
from core.model.document import Document
from core.tools.paint import Paint, apply_paint
from core.tools.target import Target
from core.tools.tiling import joined_at_edges, wrapped_point

_FIRST_REACH = 128


@dataclass(frozen=True)
class FloodOptions:
    tolerance: int = 0  # in levels of any one channel
    contiguous: bool = True
    all_layers: bool = False  # look at the whole picture, to colour under line art


class Flood:
    """The pixels that are like the one at `sample`. All clear pixels are alike, whatever colour they hide."""

    def __init__(self, document: Document, layer: int, sample: Point, options: FloodOptions) -> None:
        self._options, self._sample = options, Rect(*sample, 1, 1)
        self._plane = plane_of(document, layer)
        self._picture = document if options.all_layers or layer == MASK else with_only_layer(document, layer)
        cutout = cut_out(self._picture, self._sample)
        self._clear, self._colour = not cutout.ink[0, 0], cutout.stored[0, 0]
        exact_entry = not (self._plane.is_rgba or options.tolerance or self._clear)
        self._by_stored_value = (layer == MASK or exact_entry) and not options.all_layers

    @property
    def of_ground(self) -> bool:
        """Whether it spreads through clear pixels, and so round the whole figure unless a line stops it."""
        return self._clear and self._options.contiguous

    def region(self, seed: Point, bounds: Region, hint: Region | None, wraps: tuple[bool, bool]) -> Region:
        """What a flood from `seed` reaches; or with the `hint` of another frame's flood, the area most like that."""
        from scipy import ndimage

        if not self._options.contiguous:
            return bounds.where(self._alike(bounds.rect)).trimmed()
        reach = max(bounds.rect.size) * 2 if any(wraps) else _FIRST_REACH
        while True:  # look further only while the area runs up to the edge of what was looked at
            window = bounds.clipped(Rect(*seed, 1, 1).grown(reach))
            if window.rect.empty:
                return window
            labels, _ = ndimage.label(window.where(self._alike(window.rect)).bits)
            if any(wraps):
                labels = joined_at_edges(labels, *wraps)
            if hint is None:
                label = labels[seed.y - window.rect.y, seed.x - window.rect.x]
            else:
                label = _most_like(labels, hint.bits_in(window.rect))
            found = Region(window.rect, labels == (label or -1)).trimmed()
            edge = found.rect.grown(1).intersection(bounds.rect)
            if found.rect.empty or edge.intersection(window.rect) == edge:
                return found
            reach *= 8

    def _alike(self, rect: Rect) -> Bits:
        alike = np.empty((rect.h, rect.w), bool)
        for band in bands(rect):
            alike[band.within(rect).slices] = self._alike_in(band)
        return alike

    def _alike_in(self, rect: Rect) -> Bits:
        if self._by_stored_value:  # equal palette entries are different colours
            return np.asarray(self._plane.read(rect) == self._plane.read(self._sample))
        cutout, tolerance = cut_out(self._picture, rect), self._options.tolerance
        if self._clear:
            return cutout.cleared | (cutout.stored[..., 3] <= tolerance)
        if not tolerance:
            return np.asarray((as_words(cutout.stored) == as_words(self._colour)) & ~cutout.cleared)
        return cutout.ink & near_colour(cutout.stored, rgba_of(self._colour), tolerance)


def _most_like(labels: NDArray[np.signedinteger], hint: Bits) -> int:
    """The label whose area shares most with `hint`, for the size of the two together; 0 if none touches it."""
    areas = np.bincount(labels.ravel())
    shared = np.bincount(labels[hint], minlength=len(areas))
    shared[0] = 0
    return int((shared / np.maximum(1, areas + hint.sum() - shared)).argmax())


def _is_enclosed(region: Region, bounds: Rect) -> bool:
    return region.rect.intersection(bounds.grown(-1)) == region.rect


def flooded(document: Document, target: Target, at: Point, options: FloodOptions) -> list[Region]:
    """Each frame is flooded by itself, since a shape is seldom the same in two of them."""
    regions = []
    for copy in target.mirrored(Region.of(Rect(*wrapped_point(target, at), 1, 1))):
        seed, hint = copy.rect.origin, None
        flood = Flood(document, target.layer, seed, options)
        for placement, bounds in target.places():
            allowed = Region.of(bounds.intersection(document.sheet.rect))
            if target.selection is not None:
                allowed = allowed & placement.region(target.selection)
            if hint is None and not allowed.bits_in(copy.rect).any():
                break
            wraps = target.wrap_x and allowed.rect.w == bounds.w, target.wrap_y and allowed.rect.h == bounds.h
            found = flood.region(placement.pixel(seed), allowed, hint and placement.region(hint), wraps)
            if hint is None:
                hint = found
            elif flood.of_ground and _is_enclosed(hint, target.bounds) and not _is_enclosed(found, bounds):
                continue  # this frame lacks the shape, or its outline is open
            regions.append(found)
    return regions


def fill(document: Document, target: Target, at: Point, options: FloodOptions, paint: Paint) -> Document:
    check_paintable(document, target.layer)
    return apply_paint(document, target.layer, flooded(document, target, at, options), paint)
