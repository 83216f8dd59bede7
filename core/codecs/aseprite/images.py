"""A cel's pixels as an array of rows, columns and the bytes of each pixel. Nothing inflates past its stated size."""

import math
import zlib

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect, Size
from core.base.limits import MAX_PIXELS, check_size
from core.codecs.aseprite.fields import pack
from core.codecs.aseprite.records import INDEXED, AseCel, AseImage, AseSprite, AseTileset, CelKind, LayerFlag
from core.codecs.binary import CUT_SHORT, Cursor
from core.imaging.pixels import Pixels

_BAND_PIXELS = 2**16
_ZERO_IS_EMPTY = 4
_ONE = 2**16  # in fixed point


def packed_image(pixels: Pixels) -> AseImage:
    return AseImage(Size(pixels.shape[1], pixels.shape[0]), zlib.compress(pixels.tobytes()))


def precise_bounds(rect: Rect) -> bytes:
    """A cel's extra chunk."""
    return pack("I4i16x", 1, *(min(number * _ONE, 2**31 - 1) for number in rect))


def moved_bounds(extra: bytes, dx: int, dy: int) -> bytes:
    flags, x, y = Cursor(extra).fields("Iii")
    return pack("Iii", flags, x + dx * _ONE, y + dy * _ONE) + extra[12:]


class CelImages:
    """Draws a sprite's cels as Aseprite shows them: tilemaps tile by tile, and references at their precise bounds."""

    def __init__(self, sprite: AseSprite) -> None:
        self._sprite = sprite
        self._tilesets = {tileset.id: tileset for tileset in sprite.tilesets}
        self._tiles: dict[int, Pixels] = {}
        if sum(each.count * math.prod(each.tile) for each in sprite.tilesets if each.data) > MAX_PIXELS:
            raise UserError("its tilesets are past the limit of 268 million pixels")

    def area(self, layer: int, cel: AseCel) -> Rect:
        """Where it lies, on or off the canvas."""
        size = cel.image.size
        if cel.image.kind == CelKind.TILES:
            tile = self._tileset(layer).tile
            return Rect(*cel.at, size.w * tile.w, size.h * tile.h)
        if cel.extra and min(size) and self._sprite.layers[layer].flags & LayerFlag.REFERENCE:
            flags, x, y, w, h = Cursor(cel.extra).fields("I4i")
            if flags & 1 and w > 0 and h > 0:
                x, y, w, h = ((number + _ONE // 2) // _ONE for number in (x, y, w, h))
                return Rect(x, y, max(w, 1), max(h, 1))
        return Rect(*cel.at, *size)

    def pixels(self, layer: int, cel: AseCel) -> Pixels:
        """Those of `area`, which must not be empty."""
        image, size = cel.image, self.area(layer, cel).size
        if image.kind == CelKind.TILES:
            check_size(*size)
            return self._tiled(image, self._tileset(layer), size)
        pixels = image_pixels(image, self._sprite.depth)
        if size == image.size:
            return pixels
        columns, rows = ((2 * np.arange(new) + 1) * old // (2 * new) for old, new in zip(image.size, size, strict=True))
        return np.asarray(pixels[rows[:, None], columns])

    def _tileset(self, number: int) -> AseTileset:
        layer = self._sprite.layers[number]
        if layer.tileset not in self._tilesets:
            raise UserError(f'the file is damaged: the layer "{layer.name}" has no tileset')
        return self._tilesets[layer.tileset]

    def _tiles_of(self, tileset: AseTileset) -> Pixels:
        """Every tile, and an empty one after the last."""
        if tileset.id not in self._tiles:
            depth = self._sprite.depth
            blank = self._sprite.clear_index if depth == INDEXED else 0
            tiles = tile_pixels(tileset, depth)
            self._tiles[tileset.id] = np.concatenate([tiles, np.full((1, *tiles.shape[1:]), blank, np.uint8)])
        return self._tiles[tileset.id]

    def _tiled(self, image: AseImage, tileset: AseTileset, size: Size) -> Pixels:
        bits, *masks = Cursor(image.tile_format).fields("H4I")
        if bits not in (8, 16, 32):
            raise UserError(f"the file is damaged: it claims {bits} bits a tile")
        cells = _inflated(image.data, True, (*image.size[::-1], bits // 8)).view(f"<u{bits // 8}")[..., 0]
        tiles, (width, height) = self._tiles_of(tileset), tileset.tile
        number, flip_x, flip_y, diagonal = (np.uint32(mask) for mask in masks)
        columns, xs = np.divmod(np.arange(size.w), width)
        out = np.empty((size.h, size.w, self._sprite.depth), np.uint8)
        step, zero_is_empty = max(1, _BAND_PIXELS // size.w), bool(tileset.flags & _ZERO_IS_EMPTY)
        for top in range(0, size.h, step):
            rows, ys = np.divmod(np.arange(top, min(top + step, size.h))[:, None], height)
            codes = cells[rows, columns]
            x, y = np.where(codes & flip_x, width - 1 - xs, xs), np.where(codes & flip_y, height - 1 - ys, ys)
            x, y = np.where(codes & diagonal, y, x), np.where(codes & diagonal, x, y)
            numbers = codes & number
            empty = (numbers >= tileset.count) | (x >= width) | (y >= height) | ((numbers == 0) & zero_is_empty)
            out[top : top + step] = tiles[np.where(empty, tileset.count, numbers), y % height, x % width]
        return out


def image_pixels(image: AseImage, depth: int) -> Pixels:
    return _inflated(image.data, image.kind != CelKind.RAW, (*image.size[::-1], depth))


def tile_pixels(tileset: AseTileset, depth: int) -> Pixels:
    if tileset.data is None:
        raise UserError("its tiles are kept in another file; embed the tileset and save it again")
    return _inflated(tileset.data, True, (tileset.count, tileset.tile.h, tileset.tile.w, depth))


def _inflated(data: bytes, packed: bool, shape: tuple[int, ...]) -> Pixels:
    check_size(shape[-2], shape[-3])
    length = math.prod(shape)
    try:
        data = zlib.decompressobj().decompress(data, length) if packed and length else data
    except zlib.error as error:
        raise UserError(f"{CUT_SHORT} (a cel cannot be unpacked)") from error
    if len(data) < length:
        raise UserError(f"{CUT_SHORT} (a cel has too few pixels)")
    return np.frombuffer(data, np.uint8, length).reshape(shape)
