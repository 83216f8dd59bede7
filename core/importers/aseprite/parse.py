"""The chunks of an Aseprite file, as its specification (docs/ase-file-specs.md) lays them out. Pixels stay packed."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from core.base.errors import UserError
from core.base.geometry import Point, Rect, Size
from core.base.limits import check_size
from core.base.progress import Progress
from core.codecs.binary import Cursor
from core.imaging.colour_space import ColourSpace
from core.imaging.pixels import Rgba
from core.importers.tags import Slice, SliceKey, Tag, event_of
from core.timing.step_timing import Direction

_FILE_MAGIC, _FRAME_MAGIC = 0xA5E0, 0xF1FA
_OLD_PALETTE, _OLDEST_PALETTE, _LAYER, _CEL, _CEL_EXTRA = 0x0004, 0x0011, 0x2004, 0x2005, 0x2006
_TAGS, _PALETTE, _USER_DATA, _SLICE, _TILESET = 0x2018, 0x2019, 0x2020, 0x2022, 0x2023
_COLOUR_PROFILE, _OLD_SLICES = 0x2007, 0x2021
_SRGB, _ICC = 1, 2
_HSL_MODES = range(12, 16)
_RAW, _LINKED, _PACKED, _TILES = range(4)
_GROUP, _TILEMAP = 1, 2
_SQUARE = Size(1, 1)
_DEEPEST_GROUP = 64
_MOST_PALETTES = 4096  # each is kept whole, however little of it changes


@dataclass(frozen=True)
class Layer:
    name: str  # after its groups' names
    parent: int | None
    place: int  # among its parent's layers, from the bottom
    visible: bool  # and so is every group round it
    locked: bool
    background: bool
    reference: bool
    group: bool
    blend: int
    opacity: int
    tileset: int | None


@dataclass(eq=False)
class Content:
    """What linked cels share."""

    size: Size  # in tiles, for a tilemap
    data: memoryview
    packed: bool = True
    tile_bits: int = 0
    tile_masks: tuple[int, ...] = ()  # number, x flip, y flip and diagonal flip
    event: str = ""


@dataclass(frozen=True)
class Cel:
    at: Point
    opacity: int
    z_index: int
    content: Content


@dataclass(frozen=True, eq=False)
class Tileset:
    count: int
    tile: Size
    data: memoryview | None  # None if it is kept in another file
    zero_is_empty: bool


@dataclass
class Sprite:
    size: Size
    depth: int  # bytes a pixel: 1 is indexed, 2 is grey and 4 is RGBA
    clear_index: int
    layers: list[Layer] = field(default_factory=list)  # bottom first, each group before what it holds
    cels: list[dict[int, Cel]] = field(default_factory=list)  # for each frame, by layer
    durations: list[int] = field(default_factory=list)  # milliseconds
    palettes: list[tuple[Rgba, ...]] = field(default_factory=list)  # for each frame
    tilesets: dict[int, Tileset] = field(default_factory=dict)
    tags: list[Tag] = field(default_factory=list)
    slices: list[Slice] = field(default_factory=list)
    groups_blend: bool = False  # a group is composed by itself first, then blended like a layer
    pixel_ratio: Size = _SQUARE  # a pixel's width to its height, in lowest terms
    colour_space: ColourSpace = field(default_factory=ColourSpace)
    lost_links: int = 0  # cels that link to a missing one, which Aseprite leaves empty

    def groups_of(self, layer: int) -> Iterator[int]:
        """Innermost first."""
        parent = self.layers[layer].parent
        while parent is not None:
            yield parent
            parent = self.layers[parent].parent


def parse(data: bytes, progress: Progress) -> Sprite:
    if data[4:6] != _FILE_MAGIC.to_bytes(2, "little"):
        swatches = " (it holds Adobe colour swatches)" if data.startswith(b"ASEF") else ""
        raise UserError(f"this is not an Aseprite file{swatches}")
    cursor = Cursor(data)
    count, width, height, bits, flags, speed, clear_index, colours, *ratio = cursor.fields("6xHHHHIH8xB3xHBB92x")
    check_size(width, height)
    if bits not in (8, 16, 32) or not count:
        raise UserError(f"the file is damaged: it claims {count} frames of {bits} bits a pixel")
    sprite = Sprite(Size(width, height), bits // 8, clear_index, groups_blend=bool(flags & 2))
    if all(ratio):
        sprite.pixel_ratio = Size(*(side // math.gcd(*ratio) for side in ratio))
    chunks = _Chunks(sprite, has_opacity=bool(flags & 1), colours=min(colours or 256, 256) if bits == 8 else 0)
    for number in range(count):
        progress.report(0)
        length, magic, few_chunks, duration, many_chunks = cursor.fields("IHHH2xI")
        if magic != _FRAME_MAGIC:
            raise UserError(f"the file is damaged at frame {number}")
        sprite.durations.append(duration or speed)
        # Aseprite heeds the second count only where the first is too small to hold it.
        chunk_count = few_chunks if 0 < few_chunks < 0xFFFF else many_chunks or few_chunks
        chunks.read_frame(Cursor(cursor.take(length - 16)), chunk_count)
    return sprite


class _Chunks:
    def __init__(self, sprite: Sprite, has_opacity: bool, colours: int) -> None:
        self._sprite, self._has_opacity = sprite, has_opacity
        self._open_groups: list[int] = []
        self._palette: tuple[Rgba, ...] = ((0, 0, 0, 255),) * colours
        self._members = Counter[int | None]()
        self._palette_count = 0
        self._has_new_palette = False

    def read_frame(self, cursor: Cursor, count: int) -> None:
        sprite, cel = self._sprite, None
        sprite.cels.append({})
        for _ in range(count):
            length, kind = cursor.fields("IH")
            chunk = Cursor(cursor.take(length - 6))
            if kind == _CEL:
                cel = self._cel(chunk)
            elif kind == _USER_DATA:
                if cel and chunk.fields("I")[0] & 1:
                    cel.content.event = event_of(_text(chunk))
            elif kind != _CEL_EXTRA:
                cel = None
                self._other(kind, chunk)
        sprite.palettes.append(self._palette)

    def _other(self, kind: int, chunk: Cursor) -> None:
        if kind == _LAYER:
            self._layer(chunk)
        elif kind == _PALETTE:
            length, entries = _palette(chunk)
            if length or entries:
                self._has_new_palette = True
                self._set_palette(length or len(self._palette), entries)
        elif kind in (_OLD_PALETTE, _OLDEST_PALETTE) and not self._has_new_palette:
            entries = _old_palette(chunk, 255 if kind == _OLD_PALETTE else 63)
            self._set_palette(max(len(self._palette), max(entries, default=-1) + 1), entries)
        elif kind == _TAGS:
            self._sprite.tags += [_tag(chunk) for _ in range(chunk.fields("H8x")[0])]
        elif kind == _SLICE:
            self._sprite.slices.append(_slice(chunk))
        elif kind == _OLD_SLICES:
            self._sprite.slices += [_slice(chunk) for _ in range(chunk.fields("I8x")[0])]
        elif kind == _COLOUR_PROFILE:
            self._sprite.colour_space = _colour_space(chunk)
        elif kind == _TILESET:
            id, flags, count, width, height = chunk.fields("IIIHH16x")
            _text(chunk)
            chunk.take(8 if flags & 1 else 0)
            data = chunk.take(chunk.fields("I")[0] if count else 0) if flags & 2 else None
            self._sprite.tilesets[id] = Tileset(count, Size(width, height), data, bool(flags & 4))

    def _layer(self, chunk: Cursor) -> None:
        layers = self._sprite.layers
        flags, kind, level, blend, opacity = chunk.fields("HHH4xHB3x")
        name, visible, locked, background = _text(chunk), bool(flags & 1), not flags & 2, bool(flags & 8)
        del self._open_groups[level:]
        parent = self._open_groups[-1] if self._open_groups else None
        if parent is not None:
            group = layers[parent]
            name, visible, locked = f"{group.name[-100:]}/{name}", visible and group.visible, locked or group.locked
        if kind == _GROUP:
            self._open_groups.append(len(layers))
            if len(self._open_groups) > _DEEPEST_GROUP:
                raise UserError(f"its layer groups are nested more than {_DEEPEST_GROUP} deep")
        if background or (kind == _GROUP and not self._sprite.groups_blend):
            blend, opacity = 0, 255
        if self._sprite.depth == 2 and blend in _HSL_MODES:  # grey has no hue, so Aseprite draws these as normal
            blend = 0
        opacity = opacity if self._has_opacity else 255
        tileset = chunk.fields("I")[0] if kind == _TILEMAP else None
        kinds = background, bool(flags & 64), kind == _GROUP
        layers.append(Layer(name, parent, self._members[parent], visible, locked, *kinds, blend, opacity, tileset))
        self._members[parent] += 1

    def _cel(self, chunk: Cursor) -> Cel | None:
        cels = self._sprite.cels
        layer, x, y, opacity, kind, z_index = chunk.fields("HhhBHh5x")
        if layer >= len(self._sprite.layers) or self._sprite.layers[layer].group or kind > _TILES:
            raise UserError(f"the file is damaged: frame {len(cels) - 1} has a cel that fits no layer")
        if kind == _LINKED:
            (frame,) = chunk.fields("H")
            if frame >= len(cels) or layer not in cels[frame]:
                self._sprite.lost_links += 1
                return None
            content = cels[frame][layer].content
        elif kind == _TILES:
            width, height, bits, *masks = chunk.fields("HHH4I10x")
            content = Content(Size(width, height), chunk.take(chunk.left), tile_bits=bits, tile_masks=tuple(masks))
        else:
            content = Content(Size(*chunk.fields("HH")), chunk.take(chunk.left), packed=kind == _PACKED)
        cels[-1][layer] = Cel(Point(x, y), opacity, z_index, content)
        return cels[-1][layer]

    def _set_palette(self, length: int, entries: dict[int, Rgba]) -> None:
        self._palette_count += 1
        if self._palette_count > _MOST_PALETTES:
            raise UserError(f"its palette changes more than {_MOST_PALETTES:,} times")
        known = dict(enumerate(self._palette)) | entries
        self._palette = tuple(known.get(index, (0, 0, 0, 255)) for index in range(min(length, 256)))


def _text(chunk: Cursor) -> str:
    return str(chunk.take(chunk.fields("H")[0]), "utf-8", "replace")


def _palette(chunk: Cursor) -> tuple[int, dict[int, Rgba]]:
    length, first, last = chunk.fields("III8x")
    entries = {}
    for index in range(first, last + 1) if length or chunk.left else ():
        flags, red, green, blue, alpha = chunk.fields("H4B")
        entries[index] = red, green, blue, alpha
        if flags & 1:
            _text(chunk)
    return length, entries


def _old_palette(chunk: Cursor, brightest: int) -> dict[int, Rgba]:
    entries, index = {}, 0
    for _ in range(chunk.fields("H")[0]):
        index += chunk.byte()
        for _ in range(chunk.byte() or 256):
            red, green, blue = (min(255, round(level * 255 / brightest)) for level in chunk.take(3))
            entries[index] = red, green, blue, 255
            index += 1
    return entries


def _colour_space(chunk: Cursor) -> ColourSpace:
    kind, flags, gamma = chunk.fields("HHi8x")
    if kind == _ICC:
        profile = bytes(chunk.take(chunk.fields("I")[0]))
        return ColourSpace(icc=profile if profile[16:20] == b"RGB " else b"")  # a grey one does not fit RGBA
    if flags & 1 and gamma > 2**8:
        return ColourSpace(gamma=round(100_000 * 2**16 / gamma))  # PNG states the reciprocal
    return ColourSpace(srgb=0 if kind == _SRGB else None)


def _tag(chunk: Cursor) -> Tag:
    first, last, direction, passes = chunk.fields("HHBH10x")
    directions = list(Direction)
    return Tag(_text(chunk), first, last, directions[direction if direction < len(directions) else 0], passes)


def _slice(chunk: Cursor) -> Slice:
    count, flags = chunk.fields("II4x")
    name, keys = _text(chunk), []
    for _ in range(count):
        frame, *box = chunk.fields("IiiII")
        chunk.take(16 if flags & 1 else 0)  # the middle of a nine-patch
        keys.append(SliceKey(frame, Rect(*box), Point(*chunk.fields("ii")) if flags & 2 else None))
    return Slice(name, keys)
