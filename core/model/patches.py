"""Patches: the blocks of pixels that a plane holds, at most one in each tile."""

from collections.abc import Iterator
from typing import NamedTuple

from core.base.geometry import Rect
from core.imaging.pixels import Pixels

TILE = 64


class Patch(NamedTuple):
    area: Rect  # from its tile's corner, so that tiles with equal content can share one patch
    pixels: Pixels


TileRow = dict[int, Patch]  # by column; replaced, never changed


def tile_ranges(rect: Rect) -> tuple[range, range]:
    """The rows and the columns of the tiles that `rect` touches."""
    x, y, w, h = rect
    if w <= 0 or h <= 0:
        return range(0), range(0)
    return range(y // TILE, (y + h - 1) // TILE + 1), range(x // TILE, (x + w - 1) // TILE + 1)


def split_at_tiles(rect: Rect, pixels: Pixels) -> Iterator[tuple[int, int, Patch]]:
    """The row, column and patch for each tile that `pixels` touch if they lie at `rect`. Nothing is copied."""
    rows, columns = tile_ranges(rect)
    for row in rows:
        for column in columns:
            tile = Rect(column * TILE, row * TILE, TILE, TILE)
            part = tile.intersection(rect)
            yield row, column, Patch(part.within(tile), pixels[part.within(rect).slices])


def copy_overlap(source: Pixels, source_area: Rect, out: Pixels, out_area: Rect, step: int = 1) -> None:
    """Copies where the two areas overlap. `out` holds every `step`th pixel of its area."""
    part = source_area.intersection(out_area)
    if part.empty:
        return
    left, top = -((out_area.x - part.x) // step), -((out_area.y - part.y) // step)
    first_x, first_y = out_area.x + left * step - source_area.x, out_area.y + top * step - source_area.y
    piece = source[first_y : part.bottom - source_area.y : step, first_x : part.right - source_area.x : step]
    out[top : top + piece.shape[0], left : left + piece.shape[1]] = piece
