"""An immutable raster whose edited versions share every pixel that they did not change."""

from collections.abc import Iterable, Mapping
from itertools import product

import numpy as np

from core.base.geometry import Point, Rect, Size
from core.imaging.pixels import Pixels

TILE = 64


class Plane:
    """A base array, overlaid with the tiles that have been written since.

    A write costs what it covers, whatever the plane's size. That is what makes undo steps small, and lets other
    threads read a document while it is being painted.
    """

    def __init__(self, base: Pixels, tiles: tuple[Mapping[int, Pixels], ...] | None = None) -> None:
        """Takes `base` over: nobody may write to it afterwards."""
        base.flags.writeable = False
        self._base = base
        self._tiles = tiles or ({},) * -(-base.shape[0] // TILE)  # for each row of tiles: column -> pixels
        self._repeats_one_row = base.strides[0] == 0
        self.size = Size(base.shape[1], base.shape[0])
        self.rect = Rect(0, 0, *self.size)

    @classmethod
    def filled(cls, size: Size, value: Pixels) -> "Plane":
        """One stored value all over. It takes the memory of one row, until it is written to."""
        row = np.full((size.w, *value.shape), value, np.uint8)
        return cls(np.broadcast_to(row, (size.h, *row.shape)))

    @property
    def is_rgba(self) -> bool:
        return self._base.ndim == 3

    def read(self, rect: Rect | None = None, step: int = 1) -> Pixels:
        """Every `step`th pixel of `rect`, by default all. Zero past the edges. Copy the result before changing it."""
        rect = rect or self.rect
        inside = rect.intersection(self.rect)
        rows, columns = _tile_ranges(inside)
        written = [
            (self._area(row, column), self._tiles[row][column])
            for row in rows
            if self._tiles[row]
            for column in columns
            if column in self._tiles[row]
        ]
        if inside == rect and not written and not self._repeats_one_row:
            return self._base[rect.slices][::step, ::step]
        out = np.zeros((-(-rect.h // step), -(-rect.w // step), *self._base.shape[2:]), np.uint8)
        for area, source in [(self.rect, self._base), *written]:
            _copy_overlap(source, area, out, rect, step)
        return out

    def written(self, at: Point, pixels: Pixels) -> "Plane":
        """This plane with `pixels` stored at `at`, less what falls outside. The same object if nothing differs."""
        rect = Rect(at.x, at.y, pixels.shape[1], pixels.shape[0])
        changed: dict[int, dict[int, Pixels]] = {}
        for row, column in product(*_tile_ranges(rect.intersection(self.rect))):
            area = self._area(row, column)
            old = self._tiles[row].get(column, self._base[area.slices])
            part = area.intersection(rect)
            new = pixels[part.within(rect).slices]
            if np.array_equal(old[part.within(area).slices], new):
                continue
            tile = old.copy()
            tile[part.within(area).slices] = new
            if row not in changed:
                changed[row] = dict(self._tiles[row])
            changed[row][column] = tile
        if not changed:
            return self
        tiles = list(self._tiles)
        for row, columns in changed.items():
            tiles[row] = columns
        return Plane(self._base, tuple(tiles))

    def differences(self, other: "Plane") -> list[Rect]:
        """Rectangles outside which the two planes are known to be equal. No pixel is compared."""
        if self._base is not other._base:
            return [self.rect]
        areas: list[Rect] = []
        for row, (ours, theirs) in enumerate(zip(self._tiles, other._tiles, strict=True)):
            if ours is theirs:
                continue
            changed = {c for c in ours.keys() | theirs.keys() if ours.get(c) is not theirs.get(c)}
            firsts, lasts = (sorted(c for c in changed if c + side not in changed) for side in (-1, 1))
            for first, last in zip(firsts, lasts, strict=True):
                areas.append(Rect(first * TILE, row * TILE, (last - first + 1) * TILE, TILE).intersection(self.rect))
        return areas

    def unshared_bytes(self, others: Iterable["Plane"]) -> int:
        """The memory that this plane holds and none of `others` does."""
        related = [other for other in others if other._base is self._base]
        total = 0 if related else self._base[0].nbytes if self._repeats_one_row else self._base.nbytes
        for row, tiles in enumerate(self._tiles):
            if tiles and not any(other._tiles[row] is tiles for other in related):
                shared = {id(tile) for other in related for tile in other._tiles[row].values()}
                total += sum(tile.nbytes for tile in tiles.values() if id(tile) not in shared)
        return total

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Plane)
            and self._base.shape == other._base.shape
            and all(np.array_equal(self.read(area), other.read(area)) for area in self.differences(other))
        )

    def __repr__(self) -> str:
        return f"Plane{self._base.shape}"

    def _area(self, row: int, column: int) -> Rect:
        return Rect(column * TILE, row * TILE, TILE, TILE).intersection(self.rect)


def _tile_ranges(rect: Rect) -> tuple[range, range]:
    if rect.empty:
        return range(0), range(0)
    return range(rect.y // TILE, (rect.bottom - 1) // TILE + 1), range(rect.x // TILE, (rect.right - 1) // TILE + 1)


def _copy_overlap(source: Pixels, source_area: Rect, out: Pixels, out_area: Rect, step: int) -> None:
    part = source_area.intersection(out_area)
    if part.empty:
        return
    left, top = -((out_area.x - part.x) // step), -((out_area.y - part.y) // step)
    first_x, first_y = out_area.x + left * step - source_area.x, out_area.y + top * step - source_area.y
    piece = source[first_y : part.bottom - source_area.y : step, first_x : part.right - source_area.x : step]
    out[top : top + piece.shape[0], left : left + piece.shape[1]] = piece
