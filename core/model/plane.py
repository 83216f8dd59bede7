"""An immutable raster whose edited versions share every pixel that they did not change."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from itertools import product

import numpy as np

from core.base.geometry import Point, Rect, Size, bands
from core.imaging.pixels import Bits, Pixels, filled_with, ink_bounds, one_per_pixel
from core.model.patches import TILE, Patch, TileRow, copy_overlap, split_at_tiles, tile_ranges

Piece = tuple[Rect, Pixels]

_NOWHERE = Rect(0, 0, 0, 0)


class Plane:
    """One value all over (`fill`), under a base array if there is one, under the patches written since.

    A write costs what it covers, whatever the plane's size. That is what makes undo steps small, and lets other
    threads read a document while it is being painted. A plane with no base is sparse: it holds only its art.
    """

    def __init__(self, base: Pixels) -> None:
        """Takes `base` over: nobody may write to it afterwards."""
        base.flags.writeable = False
        self._base: Pixels | None = base
        self.fill: Pixels = np.zeros(base.shape[2:], np.uint8)
        self.size = Size(base.shape[1], base.shape[0])
        self.rect = self._base_rect = Rect(0, 0, *self.size)
        self.tile_rows: tuple[TileRow, ...] = ({},) * -(-self.size.h // TILE)

    @classmethod
    def filled(cls, size: Size, value: Pixels) -> "Plane":
        """A sparse plane of one stored value."""
        plane = cls(np.zeros((0, 0, *value.shape), np.uint8))
        plane._base = None
        return plane.grown(size, value)

    @classmethod
    def sparse(cls, pixels: Pixels, fill: Pixels) -> "Plane":
        """A sparse plane that holds copies of the pixels that differ from `fill`."""
        plane = cls.filled(Size(pixels.shape[1], pixels.shape[0]), fill)
        for band in bands(plane.rect, TILE):
            area = ink_bounds(one_per_pixel(pixels[band.slices]) != one_per_pixel(fill[None, None])).moved(0, band.y)
            plane = plane.written(area.origin, pixels[area.slices])
        return plane

    @property
    def is_rgba(self) -> bool:
        return self.fill.ndim == 1

    @property
    def is_sparse(self) -> bool:
        return self._base is None

    def read(self, rect: Rect | None = None, step: int = 1) -> Pixels:
        """Every `step`th pixel of `rect`, by default all. Zero past the edges. Copy the result before changing it."""
        rect = rect or self.rect
        inside = rect.intersection(self.rect)
        return self._composed(rect, inside, self._patches_touching(inside), step)

    def pieces(self, rect: Rect) -> list[Piece]:
        """Parts of `rect` that do not overlap, with their pixels. All the rest of the plane there is `fill`."""
        rect = rect.intersection(self.rect)
        if not self.is_sparse:
            return [] if rect.empty else [(band, self.read(band)) for band in bands(rect)]
        parts = ((area.intersection(rect), area, pixels) for area, pixels in self._patches_touching(rect))
        return [(part, pixels[part.within(area).slices]) for part, area, pixels in parts if not part.empty]

    def bounds(self, rect: Rect) -> Rect:
        """A part of `rect` outside which the plane is all `fill`."""
        if self._base is not None:
            return rect.intersection(self.rect)
        # Every layer is asked this for every picture, and most have nothing there, so it is written for speed.
        x, y, w, h = rect
        right, bottom, found = x + w, y + h, []
        first_row = max(0, y // TILE)
        for row, tiles in enumerate(self.tile_rows[first_row : max(0, (bottom - 1) // TILE + 1)], first_row):
            for column in range(x // TILE, (right - 1) // TILE + 1) if tiles else ():
                if patch := tiles.get(column):
                    left, top, width, height = patch.area
                    left, top = left + column * TILE, top + row * TILE
                    if left < right and x < left + width and top < bottom and y < top + height:
                        found.append(Rect(left, top, width, height))
        if not found:
            return _NOWHERE
        return (found[0] if len(found) == 1 else Rect.around(found)).intersection(rect)

    def written(self, at: Point, pixels: Pixels, where: Bits | None = None) -> "Plane":
        """This plane with `pixels` stored at `at`, less what falls outside. The same object if nothing differs."""
        return self.written_at([at], pixels, where)

    def written_at(self, places: Iterable[Point], pixels: Pixels, where: Bits | None = None) -> "Plane":
        """`written`, at each of several places. Sparse tiles that were shared and change alike stay shared."""
        changed: dict[int, TileRow] = {}
        results: dict[object, tuple[Patch | None, Patch | None]] = {}  # with the old patch, so that its id stays taken
        for at in places:
            rect = Rect(at.x, at.y, pixels.shape[1], pixels.shape[0])
            for row, column in product(*tile_ranges(rect.intersection(self.rect))):
                tile, old = self._tile(row, column), changed.get(row, self.tile_rows[row]).get(column)
                key = (id(old), tile.within(rect)) if self._base is None else (tile, at)
                if key not in results:
                    results[key] = old, self._rewritten(tile, old, rect, pixels, where)
                if (new := results[key][1]) is not old:
                    self._put(changed, row, column, new)
        return self._with_rows(changed)

    def with_pieces(self, pieces: Iterable[tuple[Point, Pixels]]) -> "Plane":
        """This plane with arrays laid on it, which it takes over. Nothing is compared, and little is copied."""
        stacks: dict[tuple[int, int], list[Patch]] = {}
        splits: dict[object, tuple[Pixels, list[tuple[int, int, Patch]]]] = {}
        for at, pixels in pieces:
            rect = Rect(at.x, at.y, pixels.shape[1], pixels.shape[0])
            part = rect.intersection(self.rect)
            (first_row, y), (first_column, x) = divmod(part.y, TILE), divmod(part.x, TILE)
            if (key := (id(pixels), x, y, part.within(rect))) not in splits:
                splits[key] = pixels, list(split_at_tiles(Rect(x, y, *part.size), pixels[part.within(rect).slices]))
            for row, column, patch in splits[key][1]:
                stacks.setdefault((first_row + row, first_column + column), []).append(patch)
        changed: dict[int, TileRow] = {}
        for (row, column), stack in stacks.items():
            if old := self.tile_rows[row].get(column):
                stack.insert(0, old)
            self._put(changed, row, column, stack[0] if len(stack) == 1 else self._joined(row, column, stack))
        return self._with_rows(changed)

    def with_tile_rows(self, rows: Sequence[TileRow]) -> "Plane":
        return self._with_rows(dict(enumerate(rows)))

    def cleared(self, rect: Rect) -> "Plane":
        """A sparse plane with `fill` all over `rect`."""
        assert self.is_sparse
        changed: dict[int, TileRow] = {}
        for area, pixels in self._patches_touching(rect.intersection(self.rect)):
            row, column, part = area.y // TILE, area.x // TILE, area.intersection(rect)
            if part == area:
                self._put(changed, row, column, None)
            elif not part.empty:
                old, blank = (
                    self.tile_rows[row][column],
                    np.broadcast_to(self.fill, (part.h, part.w, *pixels.shape[2:])),
                )
                self._put(changed, row, column, self._rewritten(self._tile(row, column), old, part, blank, None))
        return self._with_rows(changed)

    def can_grow_with(self, fill: Pixels) -> bool:
        return self._base_rect == self.rect or np.array_equal(fill, self.fill)

    def grown(self, size: Size, fill: Pixels) -> "Plane":
        """With more room to the right and below, at no cost. See `can_grow_with`."""
        plane = copy(self)
        plane.fill, plane.size, plane.rect = fill, size, Rect(0, 0, *size)
        plane.tile_rows += ({},) * (-(-size.h // TILE) - len(self.tile_rows))
        return plane

    def mapped(self, change: Callable[[Pixels], Pixels]) -> "Plane":
        """With every pixel changed by a function of its own value alone."""
        fill = np.array(change(self.fill[None, None])[0, 0])
        if not self.is_sparse:
            pixels = np.empty((self.size.h, self.size.w, *fill.shape), np.uint8)
            for band in bands(self.rect):
                pixels[band.slices] = change(self.read(band))
            return Plane(pixels)
        distinct = {id(patch): patch for row in self.tile_rows for patch in row.values()}
        new = {key: Patch(area, change(pixels)) for key, (area, pixels) in distinct.items()}
        rows = [{column: new[id(patch)] for column, patch in row.items()} for row in self.tile_rows]
        return Plane.filled(self.size, fill).with_tile_rows(rows)

    def differences(self, other: "Plane") -> list[Rect]:
        """Rectangles outside which the two planes are known to be equal. No pixel is compared."""
        if self._base is not other._base or self.size != other.size or self.fill.tobytes() != other.fill.tobytes():
            return [self.rect]
        areas: list[Rect] = []
        for row, (ours, theirs) in enumerate(zip(self.tile_rows, other.tile_rows, strict=True)):
            if ours is theirs:
                continue
            changed = {c for c in ours.keys() | theirs.keys() if ours.get(c) is not theirs.get(c)}
            firsts, lasts = (sorted(c for c in changed if c + side not in changed) for side in (-1, 1))
            for first, last in zip(firsts, lasts, strict=True):
                areas.append(Rect(first * TILE, row * TILE, (last - first + 1) * TILE, TILE).intersection(self.rect))
        return areas

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Plane) or (self.size, self.is_rgba) != (other.size, other.is_rgba):
            return False
        parts = (band for area in self.differences(other) for band in bands(area))
        return all(np.array_equal(self.read(part), other.read(part)) for part in parts)

    def __repr__(self) -> str:
        return f"Plane{self.size.h, self.size.w, *self.fill.shape}"

    def _tile(self, row: int, column: int) -> Rect:
        x, y = column * TILE, row * TILE
        return Rect(x, y, min(TILE, self.size.w - x), min(TILE, self.size.h - y))

    def _patches_touching(self, rect: Rect) -> list[Piece]:
        rows, columns = tile_ranges(rect)
        return [
            (patch.area.moved(column * TILE, row * TILE), patch.pixels)
            for row in rows
            if (tiles := self.tile_rows[row])
            for column in columns
            if (patch := tiles.get(column))
        ]

    def _composed(self, rect: Rect, inside: Rect, patches: Sequence[Piece], step: int = 1) -> Pixels:
        if len(patches) == 1 and patches[0][0] == rect and step == 1:
            return patches[0][1]
        covered = self._base is not None and inside.right <= self._base_rect.w and inside.bottom <= self._base_rect.h
        if self._base is not None and covered and inside == rect and not patches:
            return self._base[rect.slices][::step, ::step]
        size = Size(-(-rect.w // step), -(-rect.h // step))
        if inside == rect and not covered:
            out = filled_with(size, self.fill)
        else:
            out = np.zeros((size.h, size.w, *self.fill.shape), np.uint8)
            if not covered:
                copy_overlap(
                    np.broadcast_to(self.fill, (inside.h, inside.w, *self.fill.shape)), inside, out, rect, step
                )
        if self._base is not None:
            copy_overlap(self._base, self._base_rect, out, rect, step)
        for area, pixels in patches:
            copy_overlap(pixels, area, out, rect, step)
        return out

    def _rewritten(self, tile: Rect, old: Patch | None, rect: Rect, pixels: Pixels, where: Bits | None) -> Patch | None:
        """A tile's patch once `pixels` lie at `rect`: `old` if nothing differs, and None if it needs none."""
        part = tile.intersection(rect)
        here, there = part.within(tile).slices, part.within(rect).slices
        if where is not None and not where[there].any():
            return old
        if old and old.area.size == tile.size:
            before = old.pixels
        else:
            before = self._composed(tile, tile, [(old.area.moved(tile.x, tile.y), old.pixels)] if old else [])
        new = one_per_pixel(pixels[there])
        differs = one_per_pixel(before[here]) != new
        if where is not None:
            differs &= where[there]
        if not differs.any():
            return old
        after = before.copy()
        np.copyto(one_per_pixel(after[here]), new, where=differs)
        if not self.is_sparse:
            return Patch(Rect(0, 0, *tile.size), after)
        area = ink_bounds(one_per_pixel(after) != one_per_pixel(self.fill[None, None]))
        return None if area.empty else Patch(area, after if area.size == tile.size else after[area.slices].copy())

    def _joined(self, row: int, column: int, stack: Sequence[Patch]) -> Patch:
        area, corner = Rect.around(patch.area for patch in stack), (column * TILE, row * TILE)
        rect = area.moved(*corner)
        return Patch(area, self._composed(rect, rect, [(patch.area.moved(*corner), patch.pixels) for patch in stack]))

    def _put(self, changed: dict[int, TileRow], row: int, column: int, patch: Patch | None) -> None:
        if row not in changed:
            changed[row] = dict(self.tile_rows[row])
        if patch is None:
            del changed[row][column]
        else:
            changed[row][column] = patch

    def _with_rows(self, changed: Mapping[int, TileRow]) -> "Plane":
        if not changed:
            return self
        plane, rows = copy(self), list(self.tile_rows)
        for row, tiles in changed.items():
            rows[row] = tiles
        plane.tile_rows = tuple(rows)
        return plane


def unshared_bytes(planes: Iterable[Plane], others: Iterable[Plane]) -> int:
    """The memory that `planes` hold and `others` do not. Planes that are in both cost nothing to look at."""
    ours, theirs = {id(plane): plane for plane in planes}, {id(plane): plane for plane in others}
    gone = [plane for key, plane in ours.items() if key not in theirs]
    new = [plane for key, plane in theirs.items() if key not in ours]
    kept_bases = {id(plane._base) for plane in theirs.values()}
    bases = {id(base): base for plane in gone if (base := plane._base) is not None and id(base) not in kept_bases}
    old_rows, new_rows = ({id(row): row for plane in side for row in plane.tile_rows if row} for side in (gone, new))
    kept = {id(patch) for key in new_rows.keys() - old_rows.keys() for patch in new_rows[key].values()}
    patches = {id(patch): patch for key in old_rows.keys() - new_rows.keys() for patch in old_rows[key].values()}
    lost = (patch.pixels for key, patch in patches.items() if key not in kept)
    return sum(pixels.nbytes for pixels in (*bases.values(), *lost))
