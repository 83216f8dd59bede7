"""Every file format, as one row. Opening, exporting, their warnings, the dialogs and the command line all read it."""

from collections.abc import Iterable, Mapping
from enum import Enum, Flag, auto
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, cast

from core.model.export_job import Depth

if TYPE_CHECKING:
    from core.base.progress import Progress
    from core.importers.imported import Imported
    from core.model.source import Source
    from core.model.video_choice import VideoChoice


class Family(Enum):
    """What kind of file it is, in the order of the export dialog's list."""

    ANIMATION = auto()
    SHEET = auto()
    ATLAS = auto()
    MASK = auto()
    FRAMES = auto()
    CODE = auto()
    PROJECT = auto()


class Holds(Flag):
    """What a written file can hold, so that the programs that usually read it act on it."""

    SOFT_ALPHA = auto()
    GAMMA = auto()
    COLOUR_SPACE = auto()  # any that PNG can state; without this, only an ICC profile
    ANIMATIONS = auto()  # several, by name
    TIMING = auto()
    DIRECTIONS = auto()
    REPEATS = auto()
    PIVOTS = auto()
    BOXES = auto()  # and attachment points
    EVENTS = auto()
    PAGES = auto()  # several under one descriptor; without this, each page gets its own
    LAYERS = auto()


class OnEdit(Enum):
    """What an export does with a kind of file that people go on to edit in their engine."""

    ASK = auto()  # before replacing an edit, even if the user named the file
    KEEP = auto()  # leaves an edited one as it is, and writes the rest
    MERGE = auto()  # it holds another file's settings, which the writer reads and carries over


class TimeBase(NamedTuple):
    """How a format counts time: in ticks, of which a picture lasts from `shortest` to `longest`."""

    ticks_a_second: int
    shortest: int
    longest: int


class Format(NamedTuple):
    """Its reader and its writer are named, not imported, so that each loads on first use."""

    name: str
    label: str
    family: Family
    suffixes: tuple[str, ...]
    reader: str | None = None  # a function in this package
    writer: str | None = None  # a module in core.exporters.writers
    holds: Holds = Holds(0)
    options: tuple[str, ...] = ()  # the fields of ExportJob that it uses
    depths: tuple[Depth, ...] = (Depth.RGBA, Depth.RGB, Depth.INDEXED)  # the most faithful first
    time_base: TimeBase | None = None
    image_type: str = ""  # what encodes its pixels, as a warning names it
    subject: str = ""  # how a warning names it, if not by its label
    timing_advice: str = ""  # what to do about frames that last unequally, if it holds no timing
    other_suffixes: tuple[str, ...] = ()  # that it may be written under, though they stand for another format
    any_text_suffix: bool = False  # it may be written under any suffix but a picture's or a project's
    parser: str = ""  # the function in core.importers.atlas that reads its descriptor
    mark: str = ""  # a regular expression that is found only in a descriptor that Spriteloom wrote
    one_stored_size: bool = False  # its engines move a sprite whenever the stored size of its frame changes
    turn: int = 0  # how it stores a rotated frame: -1 is a quarter turn clockwise, and 1 anticlockwise
    rotation_note: str = ""  # for when some of the engines that read it draw a rotated frame wrongly
    defaults: Mapping[str, object] = {}  # the settings that a new job starts with, where they are not ExportJob's
    for_engine: bool = False  # it is made for one game engine, and the export dialog lists it among those
    parts: str = ""  # a regular expression for the names of its files that are named after animations
    on_edit: tuple[tuple[str, OnEdit], ...] = ()  # by suffix
    lossy: bool = False
    repacked: bool = False  # its engine packs the pages anew, so a smaller PNG would save the game nothing
    layered_picture: bool = False  # one canvas, which may serve as a page, a mask or one of a series of frames
    video: bool = False  # its reader also takes the choice of frames

    def read(self, path: Path, progress: "Progress", *choice: "VideoChoice") -> "Imported":
        return cast("Imported", resolve_name(f"{__package__}.{self.reader}")(path, progress, *choice))


_PICTURE_OPTIONS = ("layers", "variants", "scale")
_FRAME_OPTIONS = (*_PICTURE_OPTIONS, "more_scales", "animations", "trim")
_ANIMATION_OPTIONS = (*_FRAME_OPTIONS, "stage_seconds", "mode", "background")
_LAYOUT_OPTIONS = ("layout", "padding", "extrude", "power_of_two", "max_size")
_COLOUR_OPTIONS = ("colours", "dither")
_PIXEL_OPTIONS = (*_COLOUR_OPTIONS, "depth")
_SHEET_OPTIONS = (*_FRAME_OPTIONS, *_LAYOUT_OPTIONS, *_PIXEL_OPTIONS, "key_colour", "with_mask", "palette_strip")
_ATLAS_OPTIONS = (*_SHEET_OPTIONS, "merge", "align")
_TURNING_OPTIONS = (*_ATLAS_OPTIONS, "names", "rotate")
MASK_OPTIONS = ("convention", "threshold", "grow")
POLYGON_OPTIONS = ("tolerance", "convex", "threshold", "grow")  # used when a format's "polygons" is on

_AS_PNG = Holds.SOFT_ALPHA | Holds.COLOUR_SPACE
_AS_ATLAS = _AS_PNG | Holds.ANIMATIONS
_PLAYBACK = Holds.TIMING | Holds.REPEATS
_AS_SCENE = _AS_ATLAS | _PLAYBACK | Holds.PAGES | Holds.PIVOTS | Holds.BOXES | Holds.EVENTS
_NOT_IN_PHASER = "Some frames are rotated, which Phaser cannot draw."
# Browser engines smooth by default, which would blend in a neighbour; and 4096 is what every phone can load.
_FOR_BROWSERS = {"trim": True, "padding": 2, "max_size": 4096}
VIDEO_GROUND = 128, 128, 128  # both dark outlines and light art show on it

# fmt: off
_MP4 = Format("mp4", "MP4 video", Family.ANIMATION, (".mp4", ".m4v"), "video.reader:read", "mp4", _PLAYBACK,
    (*_ANIMATION_OPTIONS, "enlarge_to"), time_base=TimeBase(6000, 24, 360_000), image_type="MP4", video=True,
    defaults={"enlarge_to": 720, "background": VIDEO_GROUND})
_PNG = Format("png", "PNG sheet", Family.SHEET, (".png",), "images:read", "sheet", _AS_PNG, _SHEET_OPTIONS,
    image_type="PNG", subject="A plain sheet", timing_advice="a JSON atlas can hold that")
_JSON = Format("json-hash", "JSON atlas (hash)", Family.ATLAS, (".json",), "atlas:read", "json_atlas",
    _AS_ATLAS | _PLAYBACK | Holds.DIRECTIONS | Holds.PIVOTS | Holds.BOXES | Holds.EVENTS,
    (*_TURNING_OPTIONS, "polygons"), turn=-1, rotation_note=_NOT_IN_PHASER,
    parser="json_atlas:parse", mark=r'"app"\s*:\s*"Spriteloom"')

# The first of a suffix, and the first of a family that has a writer, is the default for it.
FORMATS = (
    Format("loom", "Spriteloom project", Family.PROJECT, (".loom",), "loom:read", "project", ~Holds(0)),
    Format("gif", "GIF", Family.ANIMATION, (".gif",), "images:read", "gif", _PLAYBACK,
        (*_ANIMATION_OPTIONS, *_COLOUR_OPTIONS), time_base=TimeBase(100, 2, 65_535), image_type="GIF"),
    Format("apng", "Animated PNG", Family.ANIMATION, (".apng",), "images:read", "apng", _AS_PNG | _PLAYBACK,
        _ANIMATION_OPTIONS, image_type="APNG", other_suffixes=(".png",),
        time_base=TimeBase(6000, 66, 65_535)),  # whole ticks for milliseconds, and for 12, 24 and 60 a second
    Format("webp", "WebP", Family.ANIMATION, (".webp",), "images:read", "webp", Holds.SOFT_ALPHA | _PLAYBACK,
        _ANIMATION_OPTIONS, time_base=TimeBase(1000, 11, 2**24 - 1), image_type="WebP"),
    _MP4,
    _MP4._replace(name="webm", label="WebM video", suffixes=(".webm",), writer="webm", image_type="WebM",
        holds=Holds.SOFT_ALPHA | _PLAYBACK, defaults={"enlarge_to": 720}),
    Format("mov", "QuickTime or Matroska video", Family.ANIMATION, (".mov", ".mkv"), _MP4.reader, video=True),
    Format("aseprite", "Aseprite", Family.ANIMATION, (".aseprite", ".ase"), "aseprite:read", "aseprite",
        ~Holds.PAGES, time_base=TimeBase(1000, 1, 65_535)),
    Format("openraster", "OpenRaster", Family.ANIMATION, (".ora",), "layered.openraster:read", "openraster",
        ~Holds.PAGES, ("layers",), layered_picture=True),
    Format("pixelorama", "Pixelorama", Family.ANIMATION, (".pxo",), "layered.pixelorama:read", holds=Holds.LAYERS),
    Format("piskel", "Piskel", Family.ANIMATION, (".piskel",), "layered.piskel:read", holds=Holds.LAYERS),
    _PNG,
    _PNG._replace(name="bmp", label="BMP sheet", suffixes=(".bmp", ".dib"), holds=Holds.GAMMA,
        depths=(Depth.RGB, Depth.INDEXED), image_type="BMP"),
    Format("tga", "TGA", Family.SHEET, (".tga",), "images:read"),
    Format("pcx", "PCX", Family.SHEET, (".pcx",), "images:read"),
    Format("jpeg", "JPEG", Family.SHEET, (".jpg", ".jpeg"), "images:read", lossy=True),
    Format("qoi", "QOI", Family.SHEET, (".qoi",), "images:read"),
    Format("tiff", "TIFF", Family.SHEET, (".tif", ".tiff"), "images:read"),
    Format("psd", "Photoshop", Family.SHEET, (".psd", ".psb"), "layered.psd:read", layered_picture=True),
    Format("pnm", "Netpbm", Family.SHEET, (".pbm", ".pgm", ".ppm", ".pnm"), "images:read"),
    _JSON,
    _JSON._replace(name="json-array", label="JSON atlas (array)", reader=None),
    _JSON._replace(name="phaser", label="Phaser", reader=None, writer="phaser", holds=_JSON.holds | Holds.PAGES,
        options=(*_ATLAS_OPTIONS, "names", "polygons"), for_engine=True, defaults=_FOR_BROWSERS),  # no rotation
    _JSON._replace(name="pixi", label="PixiJS", reader=None, writer="pixi", rotation_note="",
        for_engine=True, defaults=_FOR_BROWSERS),
    Format("sparrow", "Sparrow XML atlas", Family.ATLAS, (".xml",), "atlas:read", "sparrow", _AS_ATLAS,
        _TURNING_OPTIONS, turn=-1, parser="sparrow:parse", mark=r'<SubTexture [^>]* duration="', one_stored_size=True,
        rotation_note=_NOT_IN_PHASER,
        subject="Sparrow XML", timing_advice="your game must apply each one's extra 'duration', in ms"),
    Format("libgdx", "libGDX atlas", Family.ATLAS, (".atlas",), "atlas:read", "libgdx", _AS_ATLAS | Holds.PAGES,
        _TURNING_OPTIONS, turn=1, for_engine=True, parser="libgdx:parse", mark=r"\n  pivot: .*\n  duration: ",
        subject="A libGDX atlas", timing_advice='your game must apply each region\'s findValue("duration"), in ms'),
    Format("cocos", "Cocos atlas", Family.ATLAS, (".plist",), "atlas:read", parser="cocos:parse"),
    Format("godot", "Godot 4 SpriteFrames", Family.ATLAS, (".tres",), None, "godot",
        _AS_ATLAS | _PLAYBACK | Holds.PAGES, _ATLAS_OPTIONS, mark=r'id="AtlasTexture_0"', subject="SpriteFrames",
        for_engine=True),
    Format("godot-scene", "Godot 4 scene", Family.ATLAS, (".tscn",), None, "godot_scene", _AS_SCENE,
        (*_ATLAS_OPTIONS, *POLYGON_OPTIONS), on_edit=((".tscn", OnEdit.ASK),), for_engine=True),
    Format("unity", "Unity sprites and clips", Family.ATLAS, (".png",), None, "unity", _AS_SCENE,
        (*_ATLAS_OPTIONS, *POLYGON_OPTIONS), parts=r"[^/\\]+\.anim", for_engine=True, repacked=True,
        on_edit=((".meta", OnEdit.MERGE), (".prefab", OnEdit.KEEP), (".controller", OnEdit.KEEP))),
    Format("love", "LÖVE module", Family.ATLAS, (".lua",), None, "love", _AS_SCENE, _ATLAS_OPTIONS,
        mark="^-- Made by Spriteloom", for_engine=True),
    Format("jinja", "Another engine, by a template", Family.ATLAS, (".css",), None, "template",
        _JSON.holds | Holds.PAGES, (*_JSON.options, "template"), turn=-1, for_engine=True, any_text_suffix=True),
    Format("frames", "Numbered PNG frames", Family.FRAMES, (), None, "frames", _AS_PNG,
        (*_FRAME_OPTIONS, *_PIXEL_OPTIONS), (Depth.RGBA,)),
    Format("mask", "Mask", Family.MASK, (".png", ".bmp", ".pbm"), None, "mask",
        options=(*_PICTURE_OPTIONS, *MASK_OPTIONS, "soft", "arrangement", "sprite")),
    Format("polygons", "Collision polygons", Family.MASK, (".json",), None, "polygons",
        options=(*_PICTURE_OPTIONS, *POLYGON_OPTIONS)),
    Format("c-header", "C header", Family.CODE, (".h",), None, "c_header",
        Holds.ANIMATIONS | _PLAYBACK | Holds.PIVOTS | Holds.BOXES | Holds.EVENTS,
        (*_FRAME_OPTIONS, *MASK_OPTIONS, "depth"), (Depth.RGBA, Depth.RGB565, Depth.INDEXED)),
    Format("packed-mask", "Packed 1-bit mask", Family.MASK, (".bin", ".h"), None, "packed_mask",
        options=(*_FRAME_OPTIONS, *MASK_OPTIONS, "target", "packing", "bit_order", "picture")),
    Format("gamemaker", "GameMaker strips", Family.CODE, (".gml",), None, "gamemaker",
        _AS_ATLAS | Holds.TIMING | Holds.PIVOTS, _FRAME_OPTIONS, subject="A strip", parts=r"\w+_strip\d+\.png",
        for_engine=True),
)
# fmt: on
READABLE = tuple(format for format in FORMATS if format.reader)
WRITABLE = tuple(format for format in FORMATS if format.writer)
PICTURE_SUFFIXES = tuple(  # sheets first, as the likelier page of an atlas
    suffix
    for format in sorted(READABLE, key=lambda format: format.family is not Family.SHEET)
    if format.reader == _PNG.reader or format.layered_picture
    for suffix in format.suffixes
)
LAYERED = tuple(format for format in READABLE if Holds.LAYERS in format.holds and format.family is not Family.PROJECT)
BY_NAME = {format.name: format for format in FORMATS}
POLYGONS = BY_NAME["polygons"]
_LOSSY = tuple(format for format in FORMATS if format.lossy)
DEFAULTS = {format.family: format for format in reversed(WRITABLE)}


def format_for(path: Path, among: Iterable[Format]) -> Format | None:
    suffix = path.suffix.lower()
    return next((format for format in among if suffix in format.suffixes), None)


def keeps_suffix(format: Format, path: Path) -> bool:
    """Whether the format is written under this path's suffix, as it stands."""
    if format.any_text_suffix and path.suffix:
        other = format_for(path, FORMATS)
        return other is None or other.family in (Family.ATLAS, Family.CODE)
    return path.suffix.lower() in format.suffixes


def layered_format(source: "Source | None") -> Format | None:
    """The source's format, if a document can be written back to it with its layers."""
    format = format_for(source.path, READABLE) if source and len(source.files) == 1 else None
    return format if format and format.writer and Holds.LAYERS in format.holds else None


def is_lossy(source: "Source | None") -> bool:
    """Whether compression has blurred the flat colours in any of its files."""
    return source is not None and (source.lossy or any(format_for(file.path, _LOSSY) for file in source.files))
