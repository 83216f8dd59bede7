"""Each cel's pixels, cut down to its ink, with the key or the mask applied."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.base.geometry import Point, Rect, Size
from core.commands.pixels import with_only_layer
from core.compositor.cutout import cut_out, is_blank_where_unwritten
from core.imaging.pixels import Bits, Pixels, as_rgba, as_words, ink_bounds
from core.imaging.region import Region
from core.model.animation import Frame
from core.model.document import Document
from core.model.transparency import OwnAlpha

NO_INDEX = 256  # marks a clear pixel of indexed art, until the file's clear index is chosen


@dataclass(frozen=True, slots=True, eq=False)
class Art:
    at: Point
    pixels: NDArray[Any]  # RGBA, or indices of 16 bits

    @classmethod
    def trimmed(cls, at: Point, pixels: NDArray[Any]) -> "Art | None":
        ink = ink_of(pixels)
        if ink.size and ink[0].any() and ink[-1].any() and ink[:, 0].any() and ink[:, -1].any():
            return cls(at, pixels)
        rect = ink_bounds(ink)
        return None if rect.empty else cls(rect.moved(*at).origin, pixels[rect.slices].copy())

    @property
    def rect(self) -> Rect:
        return Rect(*self.at, self.pixels.shape[1], self.pixels.shape[0])

    def placed(self, frame: Size, corner: Point, flip_x: bool, flip_y: bool) -> "Art":
        """Once its frame is flipped and lies at `corner`."""
        if not (flip_x or flip_y or corner.x or corner.y):
            return self
        rect = self.rect
        x, y = frame.w - rect.right if flip_x else rect.x, frame.h - rect.bottom if flip_y else rect.y
        return Art(Point(corner.x + x, corner.y + y), self.pixels[:: -1 if flip_y else 1, :: -1 if flip_x else 1])

    def cleared(self, where: Bits) -> "Art | None":
        pixels = self.pixels.copy()
        pixels[where] = NO_INDEX if pixels.ndim == 2 else 0
        return Art.trimmed(self.at, pixels)

    def colours(self, palette: Pixels | None) -> Pixels:
        """As RGBA, with no colour under clear pixels. `palette` has 256 rows."""
        rgba = self.pixels
        if palette is not None and rgba.ndim == 2:
            rgba = as_rgba(np.append(as_words(palette), np.uint32(0))[rgba])
        return np.asarray(rgba * (rgba[..., 3:] > 0))


def ink_of(pixels: NDArray[Any]) -> Bits:
    return np.asarray(pixels != NO_INDEX if pixels.ndim == 2 else pixels[..., 3] > 0)


def layer_art(document: Document, number: int, unseen: Collection[int] = ()) -> dict[int, Art]:
    """By frame id, from the frame's corner, overflow included. Linked cels share theirs.

    Clear palette entries count as no art, except those in `unseen`.
    """
    layer, arts, links = document.sheet.layers[number], {}, dict[int, tuple[Art | None, Art | None]]()
    if layer.group:
        return {}
    cutter = _Cutter(with_only_layer(document, number), unseen)
    for frame in document.frames.values():
        cel = layer.cel(frame.id)
        art = inside = cutter.inside(frame)
        if cel.link in links and _is_same(inside, links[cel.link][0]):  # a mask or a key may tell them apart
            art = links[cel.link][1]
        elif cel.overflow:
            extra = cel.overflow.art.without(Region.of(Rect(0, 0, *frame.rect.size)))  # there, it would show
            art = _joined(inside, Art(extra.region.rect.origin, cutter.marked(extra.pixels, ~extra.region.bits)))
        if cel.link:
            links.setdefault(cel.link, (inside, art))
        if art:
            arts[frame.id] = art
    return arts


class _Cutter:
    """For a document of one layer."""

    def __init__(self, document: Document, unseen: Collection[int]) -> None:
        self._document, self._plane = document, document.sheet.layers[0].plane
        self._is_sparse = is_blank_where_unwritten(document, self._plane)
        self._indices = None
        if (table := document.sheet.palette_table) is not None:
            self._indices = np.where(table[:, 3] > 0, np.arange(256), NO_INDEX).astype(np.uint16)
            self._indices[list(unseen)] = list(unseen)

    def inside(self, frame: Frame) -> Art | None:
        rect = self._plane.bounds(frame.rect) if self._is_sparse else frame.rect.intersection(self._plane.rect)
        if rect.empty:
            return None
        has_rule = not isinstance(self._document.transparency, OwnAlpha)
        pixels = self.marked(self._plane.read(rect), cut_out(self._document, rect).cleared if has_rule else None)
        return Art.trimmed(rect.within(frame.rect).origin, pixels)

    def marked(self, stored: Pixels, cleared: Bits | None) -> NDArray[Any]:
        if self._indices is not None:
            return self._indices[stored] if cleared is None else np.where(cleared, NO_INDEX, self._indices[stored])
        return stored if cleared is None else stored * ~cleared[..., None]


def _is_same(art: Art | None, other: Art | None) -> bool:
    return art.at == other.at and np.array_equal(art.pixels, other.pixels) if art and other else art is other


def _joined(inside: Art | None, outside: Art) -> Art | None:
    if inside is None:
        return Art.trimmed(outside.at, outside.pixels)
    rect, like = Rect.around([inside.rect, outside.rect]), inside.pixels
    pixels = np.full((rect.h, rect.w, *like.shape[2:]), NO_INDEX if like.ndim == 2 else 0, like.dtype)
    pixels[outside.rect.within(rect).slices] = outside.pixels
    pixels[inside.rect.within(rect).slices] = inside.pixels
    return Art.trimmed(rect.origin, pixels)
