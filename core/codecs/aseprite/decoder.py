"""Reads a file's chunks into records."""

from dataclasses import replace

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.base.limits import check_layer_count, check_size
from core.base.progress import Progress
from core.codecs.aseprite import records
from core.codecs.aseprite.fields import read_rest, read_text, read_user_data
from core.codecs.aseprite.palettes import PALETTE_KINDS, PaletteReader
from core.codecs.aseprite.records import (
    AseCel,
    AseFrame,
    AseImage,
    AseLayer,
    AseSlice,
    AseSliceKey,
    AseSprite,
    AseTag,
    AseTileset,
    CelKind,
    Chunk,
    ChunkKind,
    FileFlag,
    LayerKind,
)
from core.codecs.binary import Cursor

_Owner = AseSprite | AseLayer | AseCel | AseTag | AseSlice | AseTileset


def decode(data: bytes, progress: Progress) -> AseSprite:
    if data[4:6] != records.FILE_MAGIC.to_bytes(2, "little"):
        swatches = " (it holds Adobe colour swatches)" if data.startswith(b"ASEF") else ""
        raise UserError(f"this is not an Aseprite file{swatches}")
    cursor = Cursor(data)
    _, _, count, width, height, bits, flags, speed, unused, clear, ignored, colours, *rest = cursor.fields(
        records.HEADER
    )
    check_size(width, height)
    if bits not in (8, 16, 32) or not count:
        raise UserError(f"the file is damaged: it claims {count} frames of {bits} bits a pixel")
    ratio, grid, reserved = (rest[0], rest[1]), tuple(rest[2:6]), (unused, ignored, rest[6])
    sprite = AseSprite(Size(width, height), bits // 8, clear, flags, speed, colours, ratio, grid, reserved)
    reader = _FrameReader(sprite)
    for number in range(count):
        progress.report(0)
        length, magic, few_chunks, duration, spare, many_chunks = cursor.fields(records.FRAME_HEADER)
        if magic != records.FRAME_MAGIC:
            raise UserError(f"the file is damaged at frame {number}")
        # Aseprite heeds the second count only where the first is too small to hold it.
        chunk_count = few_chunks if 0 < few_chunks < 0xFFFF else many_chunks or few_chunks
        reader.read(Cursor(cursor.take(length - 16)), chunk_count, duration, spare)
    return sprite


class _FrameReader:
    def __init__(self, sprite: AseSprite) -> None:
        self._sprite = sprite
        self._palettes = PaletteReader(min(sprite.colour_count or 256, 256) if sprite.depth == records.INDEXED else 0)
        self._owners: list[_Owner] = [sprite]  # of the user data chunks to come, the next one last
        self._last_cel: AseCel | None = None

    def read(self, cursor: Cursor, count: int, duration: int, reserved: bytes) -> None:
        sprite, palette_chunks = self._sprite, []
        sprite.frames.append(frame := AseFrame(duration, self._palettes.palette, reserved=reserved))
        is_first = len(sprite.frames) == 1
        for _ in range(count):
            length, kind = cursor.fields("IH")
            chunk = Cursor(content := cursor.take(length - 6))
            if kind in PALETTE_KINDS:
                self._palettes.read(kind, chunk)
                palette_chunks.append(Chunk(kind, bytes(content)))
                if not (self._owners or sprite.layers or sprite.user_data):
                    self._owners = [sprite]
            elif not self._read_known(kind, chunk):
                (sprite.unknown if is_first else frame.unknown).append(Chunk(kind, bytes(content)))
                self._owners = []
        if is_first:
            self._palettes.palette = replace(self._palettes.palette, chunks=tuple(palette_chunks))
        frame.palette = self._palettes.palette

    def _read_known(self, kind: int, chunk: Cursor) -> bool:
        sprite = self._sprite
        match kind:
            case ChunkKind.CEL:
                self._cel(chunk)
            case ChunkKind.USER_DATA if self._owners:
                if isinstance(owner := self._owners[-1], AseTileset):
                    owner.user_data.append(read_user_data(chunk))
                else:
                    owner.user_data = read_user_data(chunk)
                    self._owners.pop()
            case ChunkKind.CEL_EXTRA:
                if self._last_cel:
                    self._last_cel.extra = read_rest(chunk)
            case ChunkKind.LAYER:
                sprite.layers.append(_layer(chunk, bool(sprite.flags & FileFlag.LAYER_UUIDS)))
                check_layer_count(len(sprite.layers))
                self._owners = [sprite.layers[-1]]
            case ChunkKind.TAGS:
                tags = [_tag(chunk) for _ in range(chunk.fields("H8x")[0])]
                sprite.tags += tags
                self._owners = [*reversed(tags)]
            case ChunkKind.SLICE:
                sprite.slices.append(_slice(chunk))
                sprite.slices[-1].tail = read_rest(chunk)
                self._owners = [sprite.slices[-1]]
            case ChunkKind.OLD_SLICES:
                sprite.slices += [_slice(chunk) for _ in range(chunk.fields("I8x")[0])]
            case ChunkKind.TILESET:
                sprite.tilesets.append(_tileset(chunk))
                self._owners = [sprite.tilesets[-1]]
            case ChunkKind.COLOUR_PROFILE:
                sprite.profile = read_rest(chunk)
            case ChunkKind.EXTERNAL_FILES:
                sprite.external_files.append(Chunk(kind, read_rest(chunk)))
            case _:
                return False
        return True

    def _cel(self, chunk: Cursor) -> None:
        layers, frames = self._sprite.layers, self._sprite.frames
        layer, x, y, opacity, kind, z_index, reserved = chunk.fields(records.CEL_FIELDS)
        if layer >= len(layers) or layers[layer].kind == LayerKind.GROUP or kind > CelKind.TILES:
            raise UserError(f"the file is damaged: frame {len(frames) - 1} has a cel that fits no layer")
        if kind != CelKind.LINKED:
            size, tile_format = Size(*chunk.fields("HH")), bytes(chunk.take(28 if kind == CelKind.TILES else 0))
            image = AseImage(size, read_rest(chunk), kind, tile_format)
            cel = owner = AseCel(image, Point(x, y), opacity, z_index, reserved=reserved)
        elif (number := chunk.fields("H")[0]) < len(frames) - 1 and (other := frames[number].cels.get(layer)):
            cel = owner = AseCel(other.image, Point(x, y), opacity, z_index, reserved=reserved)
            first = number if other.link is None else other.link
            if (cel.at, cel.opacity) == (other.at, other.opacity):
                cel.link, owner = first, frames[first].cels[layer]
            else:  # as in Aseprite, it is a copy
                cel.user_data = frames[first].cels[layer].user_data
        else:
            self._sprite.lost_links += 1
            self._owners, self._last_cel = [AseCel(AseImage(Size(0, 0), b""))], None  # its user data goes with it
            return
        frames[-1].cels[layer] = self._last_cel = cel
        self._owners = [owner]


def _layer(chunk: Cursor, has_uuid: bool) -> AseLayer:
    flags, kind, level, size, blend, opacity, spare = chunk.fields(records.LAYER_FIELDS)
    name = read_text(chunk)
    tileset = chunk.fields("I")[0] if kind == LayerKind.TILEMAP else 0
    uuid = bytes(chunk.take(min(16, chunk.left) if has_uuid else 0))
    return AseLayer(name, flags, kind, level, blend, opacity, tileset, uuid, None, (size, spare), read_rest(chunk))


def _tag(chunk: Cursor) -> AseTag:
    first, last, direction, passes, spare, *colour, extra = chunk.fields(records.TAG_FIELDS)
    return AseTag(read_text(chunk), first, last, direction, passes, tuple(colour), None, (spare, extra))


def _slice(chunk: Cursor) -> AseSlice:
    count, flags, reserved = chunk.fields("II4s")
    name, keys = read_text(chunk), []
    for _ in range(count):
        frame, *box = chunk.fields("IiiII")
        centre = Rect(*chunk.fields("iiII")) if flags & 1 else None
        keys.append(AseSliceKey(frame, Rect(*box), centre, Point(*chunk.fields("ii")) if flags & 2 else None))
    return AseSlice(name, keys, flags & ~3, None, reserved)


def _tileset(chunk: Cursor) -> AseTileset:
    id, flags, count, width, height = chunk.fields("IIIHH")
    start = bytes(chunk.take(18))  # it ends with the length of the name
    description = start + chunk.take(int.from_bytes(start[16:], "little") + (8 if flags & 1 else 0))
    data = bytes(chunk.take(chunk.fields("I")[0] if count or chunk.left else 0)) if flags & 2 else None
    return AseTileset(id, flags, count, Size(width, height), description, data, read_rest(chunk))
