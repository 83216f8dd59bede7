"""What an Aseprite file holds. Pixels stay packed, and bytes that mean nothing yet are kept as `reserved` or `tail`."""

from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from typing import NamedTuple

from core.base.geometry import ORIGIN, Point, Rect, Size
from core.imaging.pixels import Rgba

FILE_MAGIC, FRAME_MAGIC = 0xA5E0, 0xF1FA
MOST = 65_535  # frames, tags, milliseconds, repeats, and bytes of text
INDEXED, GREY, RGBA = 1, 2, 4  # bytes a pixel
OPAQUE_BLACK = (0, 0, 0, 255)

# In the notation of `struct`.
HEADER = "IHHHHHIH8sB3sHBBhhHH84s"
FRAME_HEADER = "IHHH2sI"
LAYER_FIELDS = "HHH4sHB3s"
CEL_FIELDS = "HhhBHh5s"
TAG_FIELDS = "HHBH6s3BB"


class ChunkKind(IntEnum):
    OLD_PALETTE = 0x0004
    OLDEST_PALETTE = 0x0011
    LAYER = 0x2004
    CEL = 0x2005
    CEL_EXTRA = 0x2006
    COLOUR_PROFILE = 0x2007
    EXTERNAL_FILES = 0x2008
    TAGS = 0x2018
    PALETTE = 0x2019
    USER_DATA = 0x2020
    OLD_SLICES = 0x2021
    SLICE = 0x2022
    TILESET = 0x2023


class FileFlag(IntFlag):
    LAYER_OPACITY = 1
    GROUPS_BLEND = 2  # a group is composed by itself first, then blended like a layer
    LAYER_UUIDS = 4


class LayerFlag(IntFlag):
    VISIBLE = 1
    EDITABLE = 2
    BACKGROUND = 8
    COLLAPSED = 32
    REFERENCE = 64


class LayerKind(IntEnum):
    IMAGE = 0
    GROUP = 1
    TILEMAP = 2


class CelKind(IntEnum):
    RAW = 0
    LINKED = 1
    PACKED = 2
    TILES = 3


class Chunk(NamedTuple):
    kind: int
    data: bytes


@dataclass(frozen=True, slots=True)
class AseUserData:
    text: str | None = None
    colour: Rgba | None = None
    flags: int = 0  # other than those for the text and the colour
    tail: bytes = b""  # the properties


@dataclass(slots=True)
class AseLayer:
    name: str
    flags: int = 0
    kind: int = LayerKind.IMAGE
    level: int = 0  # how many groups hold it
    blend: int = 0
    opacity: int = 255
    tileset: int = 0
    uuid: bytes = b""
    user_data: AseUserData | None = None
    reserved: tuple[bytes, bytes] = (bytes(4), bytes(3))
    tail: bytes = b""


@dataclass(frozen=True, slots=True)
class AseImage:
    size: Size  # in tiles, for a tilemap
    data: bytes
    kind: int = CelKind.PACKED
    tile_format: bytes = b""  # bits a tile, then the masks of its number and its x, y and diagonal flips


@dataclass(slots=True)
class AseCel:
    image: AseImage
    at: Point = ORIGIN
    opacity: int = 255
    z_index: int = 0
    link: int | None = None  # the first frame that has this cel; its user data counts for all
    extra: bytes | None = None  # the chunk that gives a reference layer's precise bounds
    user_data: AseUserData | None = None
    reserved: bytes = bytes(5)


@dataclass(frozen=True)
class AsePalette:
    colours: tuple[Rgba, ...] = ()
    names: dict[int, str] = field(default_factory=dict)
    chunks: tuple[Chunk, ...] | None = field(default=None, compare=False)  # that stated it, if in the first frame


@dataclass(slots=True)
class AseFrame:
    duration: int  # milliseconds; 0 stands for the sprite's `speed`
    palette: AsePalette
    cels: dict[int, AseCel] = field(default_factory=dict)  # by the layer's number
    unknown: list[Chunk] = field(default_factory=list)  # the first frame's are the sprite's
    reserved: bytes = bytes(2)


@dataclass(slots=True)
class AseTag:
    name: str
    first: int = 0
    last: int = 0
    direction: int = 0
    passes: int = 0
    colour: tuple[int, ...] = (0, 0, 0)  # for old versions; newer ones use that of the user data
    user_data: AseUserData | None = None
    reserved: tuple[bytes, int] = (bytes(6), 0)


class AseSliceKey(NamedTuple):
    frame: int  # it holds from this frame until the next key
    rect: Rect  # empty while the slice is hidden
    centre: Rect | None = None  # of a nine-patch, from the slice's corner
    pivot: Point | None = None  # from the slice's corner


@dataclass(slots=True)
class AseSlice:
    name: str
    keys: list[AseSliceKey] = field(default_factory=list)
    flags: int = 0  # other than those for centres and pivots
    user_data: AseUserData | None = None
    reserved: bytes = bytes(4)
    tail: bytes = b""


@dataclass(slots=True)
class AseTileset:
    id: int
    flags: int
    count: int
    tile: Size
    description: bytes  # its base index, its name and its link to another file
    data: bytes | None  # None if the tiles are only in another file
    tail: bytes = b""
    user_data: list[AseUserData] = field(default_factory=list)  # its own, then each tile's


@dataclass
class AseSprite:
    size: Size
    depth: int = RGBA
    clear_index: int = 0
    flags: int = FileFlag.LAYER_OPACITY
    speed: int = 100
    colour_count: int = 0
    pixel_ratio: tuple[int, int] = (1, 1)  # a pixel's width to its height; square if either is 0
    grid: tuple[int, ...] = (0, 0, 16, 16)
    reserved: tuple[bytes, ...] = (bytes(8), bytes(3), bytes(84))
    layers: list[AseLayer] = field(default_factory=list)  # bottom first, each group before what it holds
    frames: list[AseFrame] = field(default_factory=list)
    tags: list[AseTag] = field(default_factory=list)
    slices: list[AseSlice] = field(default_factory=list)
    tilesets: list[AseTileset] = field(default_factory=list)
    user_data: AseUserData | None = None
    profile: bytes | None = None  # the colour profile chunk
    external_files: list[Chunk] = field(default_factory=list)
    unknown: list[Chunk] = field(default_factory=list)
    lost_links: int = 0  # cels that link to a missing one, which Aseprite leaves empty
