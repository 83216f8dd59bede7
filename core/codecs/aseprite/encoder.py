"""Writes records as a file, with the chunks in the order that Aseprite writes them."""

from collections.abc import Iterator

from core.codecs.aseprite import records
from core.codecs.aseprite.fields import pack, pack_text, pack_user_data
from core.codecs.aseprite.palettes import palette_chunk
from core.codecs.aseprite.records import (
    AseCel,
    AseLayer,
    AseSlice,
    AseSprite,
    AseTag,
    AseTileset,
    AseUserData,
    CelKind,
    Chunk,
    ChunkKind,
    FileFlag,
    LayerKind,
)


def encode(sprite: AseSprite) -> bytes:
    parts = []
    for number, frame in enumerate(sprite.frames):
        chunks = [] if number else list(_sprite_chunks(sprite))
        if number and frame.palette != sprite.frames[number - 1].palette:
            chunks.append(palette_chunk(frame.palette))
        for layer, cel in frame.cels.items():
            chunks += _cel_chunks(layer, cel)
        chunks += frame.unknown if number else sprite.unknown + frame.unknown
        length, count = 16 + sum(6 + len(chunk.data) for chunk in chunks), len(chunks)
        fields = records.FRAME_MAGIC, min(count, 0xFFFF), frame.duration, frame.reserved, count
        parts.append(pack(records.FRAME_HEADER, length, *fields))
        for kind, data in chunks:
            parts += pack("IH", 6 + len(data), kind), data
    return b"".join([_header(sprite, 128 + sum(map(len, parts))), *parts])


def _header(sprite: AseSprite, length: int) -> bytes:
    unused, ignored, future = sprite.reserved
    start = length, records.FILE_MAGIC, len(sprite.frames), *sprite.size, sprite.depth * 8, sprite.flags, sprite.speed
    rest = sprite.clear_index, ignored, sprite.colour_count, *sprite.pixel_ratio, *sprite.grid
    return pack(records.HEADER, *start, unused, *rest, future)


def _sprite_chunks(sprite: AseSprite) -> Iterator[Chunk]:
    yield from sprite.external_files
    if sprite.profile is not None:
        yield Chunk(ChunkKind.COLOUR_PROFILE, sprite.profile)
    palette = sprite.frames[0].palette
    yield from [palette_chunk(palette)] if palette.chunks is None else palette.chunks
    yield from _user_data(sprite.user_data)
    for tileset in sprite.tilesets:
        yield Chunk(ChunkKind.TILESET, _tileset(tileset))
        yield from _user_data(*tileset.user_data)
    if tags := sprite.tags:
        yield Chunk(ChunkKind.TAGS, pack("H8x", len(tags)) + b"".join(map(_tag, tags)))
        if any(tag.user_data for tag in tags):  # they are matched by their order, so all have one or none has
            yield from _user_data(*(tag.user_data or AseUserData(colour=_opaque(*tag.colour)) for tag in tags))
    for layer in sprite.layers:
        yield Chunk(ChunkKind.LAYER, _layer(layer, bool(sprite.flags & FileFlag.LAYER_UUIDS)))
        yield from _user_data(layer.user_data)
    for slice in sprite.slices:
        yield Chunk(ChunkKind.SLICE, _slice(slice))
        yield from _user_data(slice.user_data)


def _opaque(red: int, green: int, blue: int) -> tuple[int, int, int, int]:
    return red, green, blue, 255


def _user_data(*items: AseUserData | None) -> list[Chunk]:
    return [Chunk(ChunkKind.USER_DATA, pack_user_data(data)) for data in items if data]


def _cel_chunks(layer: int, cel: AseCel) -> list[Chunk]:
    image = cel.image
    if cel.link is None:
        kind, content = image.kind, pack("HH", *image.size) + image.tile_format + image.data
    else:
        kind, content = CelKind.LINKED, pack("H", cel.link)
    fields = pack(records.CEL_FIELDS, layer, *cel.at, cel.opacity, kind, cel.z_index, cel.reserved)
    extra = [] if cel.extra is None else [Chunk(ChunkKind.CEL_EXTRA, cel.extra)]
    return [Chunk(ChunkKind.CEL, fields + content), *extra, *_user_data(cel.user_data)]


def _layer(layer: AseLayer, has_uuid: bool) -> bytes:
    size, spare = layer.reserved
    fields = pack(records.LAYER_FIELDS, layer.flags, layer.kind, layer.level, size, layer.blend, layer.opacity, spare)
    tileset = pack("I", layer.tileset) if layer.kind == LayerKind.TILEMAP else b""
    return fields + pack_text(layer.name) + tileset + (pack("16s", layer.uuid) if has_uuid else b"") + layer.tail


def _tag(tag: AseTag) -> bytes:
    spare, extra = tag.reserved
    fields = pack(records.TAG_FIELDS, tag.first, tag.last, tag.direction, tag.passes, spare, *tag.colour, extra)
    return fields + pack_text(tag.name)


def _slice(slice: AseSlice) -> bytes:
    centres, pivots = any(key.centre for key in slice.keys), any(key.pivot for key in slice.keys)
    parts = [pack("II4s", len(slice.keys), slice.flags | centres | 2 * pivots, slice.reserved), pack_text(slice.name)]
    for key in slice.keys:
        parts.append(pack("IiiII", key.frame, *key.rect))
        parts.append(pack("iiII", *(key.centre or (0, 0, 0, 0))) if centres else b"")
        parts.append(pack("ii", *(key.pivot or (0, 0))) if pivots else b"")
    return b"".join(parts) + slice.tail


def _tileset(tileset: AseTileset) -> bytes:
    data = b"" if tileset.data is None else pack("I", len(tileset.data)) + tileset.data
    fields = pack("IIIHH", tileset.id, tileset.flags, tileset.count, *tileset.tile)
    return fields + tileset.description + data + tileset.tail
