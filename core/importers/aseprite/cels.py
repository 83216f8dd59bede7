"""Unpacks cels and tilemaps, to no more than their stated size and only where they lie on the canvas."""

import math
import zlib
from functools import lru_cache

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect, Size
from core.base.limits import MAX_PIXELS, check_size
from core.codecs.binary import CUT_SHORT
from core.imaging.pixels import Pixels, as_rgba, as_words
from core.importers.aseprite.parse import Cel, Content, Layer, Sprite, Tileset
from core.importers.aseprite.pixel_ratio import stretch_of, stretched

_MOST_WORK = 4 * MAX_PIXELS  # pixels unpacked or drawn; links let a small file ask for any number
_BAND_PIXELS = 2**16


class Cels:
    def __init__(self, sprite: Sprite) -> None:
        self._sprite = sprite
        self._canvas = Rect(0, 0, *sprite.size)
        self._stretch = stretch_of(sprite)
        self._unpack = lru_cache(len(sprite.layers))(self._unpacked)  # links mostly run from frame to frame
        self._tiles = lru_cache(None)(self._unpacked_tiles)
        self._work = 0
        self.spend(sum(math.prod(self.area(n, cel).size) for cels in sprite.cels for n, cel in cels.items()))

    def spend(self, amount: int) -> None:
        self._work += amount
        if self._work > _MOST_WORK:
            raise UserError("its cels hold far more than the limit of 268 million pixels")

    def area(self, layer: int, cel: Cel) -> Rect:
        """The part of its frame that a cel covers."""
        return stretched(self._unstretched_area(layer, cel), self._stretch)

    def _unstretched_area(self, layer: int, cel: Cel) -> Rect:
        size = cel.content.size
        if cel.content.tile_masks:
            tile = self._tileset(self._sprite.layers[layer]).tile
            size = Size(size.w * tile.w, size.h * tile.h)
        return Rect(*cel.at, *size).intersection(self._canvas)

    def stored(self, layer: int, cel: Cel) -> Pixels:
        """The pixels of `area`, which must not be empty: indices, or else RGBA."""
        content, part = cel.content, self._unstretched_area(layer, cel).moved(-cel.at.x, -cel.at.y)
        if content.tile_masks:
            pixels = self._tiled(content, self._tileset(self._sprite.layers[layer]), part)
        else:
            pixels = self._unpack(content, self._sprite.depth)[part.slices]
        if self._stretch != (1, 1):
            pixels = pixels.repeat(self._stretch.h, 0).repeat(self._stretch.w, 1)
        if self._sprite.depth == 2:
            return np.ascontiguousarray(pixels[..., [0, 0, 0, 1]])
        return pixels[..., 0] if self._sprite.depth == 1 else pixels

    def rgba(self, frame: int, layer: int, cel: Cel) -> Pixels:
        sprite, stored = self._sprite, self.stored(layer, cel)
        if sprite.depth != 1:
            return stored
        table, palette = np.zeros((256, 4), np.uint8), sprite.palettes[frame]  # an index past its end is clear
        table[: len(palette)] = np.reshape(palette, (-1, 4))
        if not sprite.layers[layer].background:
            table[sprite.clear_index, 3] = 0
        return as_rgba(as_words(table)[stored])

    def _unpacked(self, content: Content, depth: int) -> Pixels:
        check_size(*content.size)
        return self._inflated(content.data, content.packed, (content.size.h, content.size.w, depth))

    def _unpacked_tiles(self, tileset: Tileset) -> Pixels:
        """Every tile, and an empty one after the last."""
        if tileset.data is None:
            raise UserError("its tiles are kept in another file; embed the tileset and save it again")
        shape = tileset.tile.h, tileset.tile.w, self._sprite.depth
        check_size(*tileset.tile)
        self.spend(math.prod(tileset.tile))
        tiles = self._inflated(tileset.data, True, (tileset.count, *shape))
        return np.concatenate([tiles, np.full((1, *shape), self._blank, np.uint8)])

    def _inflated(self, data: bytes | memoryview, packed: bool, shape: tuple[int, ...]) -> Pixels:
        length = math.prod(shape)
        self.spend(length // shape[-1])
        try:
            data = zlib.decompressobj().decompress(data, length) if packed and length else data
        except zlib.error as error:
            raise UserError(f"{CUT_SHORT} (a cel cannot be unpacked)") from error
        if len(data) < length:
            raise UserError(f"{CUT_SHORT} (a cel has too few pixels)")
        return np.frombuffer(data, np.uint8, length).reshape(shape)

    @property
    def _blank(self) -> int:
        return self._sprite.clear_index if self._sprite.depth == 1 else 0

    def _tileset(self, layer: Layer) -> Tileset:
        if layer.tileset not in self._sprite.tilesets:
            raise UserError(f'the file is damaged: the layer "{layer.name}" has no tileset')
        return self._sprite.tilesets[layer.tileset]

    def _tiled(self, content: Content, tileset: Tileset, part: Rect) -> Pixels:
        if content.tile_bits not in (8, 16, 32):
            raise UserError(f"the file is damaged: it claims {content.tile_bits} bits a tile")
        tiles, (width, height) = self._tiles(tileset), tileset.tile
        cells = self._unpack(content, content.tile_bits // 8).view(f"<u{content.tile_bits // 8}")[..., 0]
        number, flip_x, flip_y, diagonal = (np.uint32(mask) for mask in content.tile_masks)
        columns, xs = np.divmod(np.arange(part.x, part.right), width)
        out = np.empty((part.h, part.w, self._sprite.depth), np.uint8)
        step = max(1, _BAND_PIXELS // part.w)
        for top in range(0, part.h, step):
            rows, ys = np.divmod(np.arange(part.y + top, min(part.y + top + step, part.bottom))[:, None], height)
            codes = cells[rows, columns]
            x, y = np.where(codes & flip_x, width - 1 - xs, xs), np.where(codes & flip_y, height - 1 - ys, ys)
            x, y = np.where(codes & diagonal, y, x), np.where(codes & diagonal, x, y)
            numbers = codes & number
            empty = (numbers >= tileset.count) | (x >= width) | (y >= height) | ((numbers == 0) & tileset.zero_is_empty)
            out[top : top + step] = tiles[np.where(empty, tileset.count, numbers), y % height, x % width]
        return out
