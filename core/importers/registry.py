"""Every file format, once. Dialogs, drag and drop and the command line all draw on this table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from core.base.progress import Progress
    from core.exporters.output import Output
    from core.importers.imported import Imported
    from core.model.document import Document
    from core.model.export_job import ExportJob


class Family(Enum):
    PROJECT = "Project"
    ANIMATION = "Animation"
    SHEET = "Sheet"
    ATLAS = "Atlas"
    FRAMES = "Frames"
    MASK = "Mask"
    CODE = "Code"


@dataclass(frozen=True)
class Format:
    """`reader` names a function in this package and `writer` one in core.exporters.writers; each loads on first use."""

    name: str
    label: str
    family: Family
    suffixes: tuple[str, ...]
    reader: str | None = None
    writer: str | None = None
    other_suffixes: tuple[str, ...] = ()  # that it may be written under, though they stand for another format
    mark: str = ""  # a regular expression that is found only in a descriptor that Spriteloom wrote

    def read(self, path: Path, progress: "Progress") -> "Imported":
        return cast("Callable[..., Imported]", resolve_name(f"{__package__}.{self.reader}"))(path, progress)

    def write(self, document: "Document", job: "ExportJob", progress: "Progress") -> "Output":
        return cast("Callable[..., Output]", resolve_name(f"core.exporters.writers.{self.writer}"))(
            document, job, progress
        )


_JSON_MARK = r'"app"\s*:\s*"Spriteloom"'

# Where formats share a suffix, the first is the default.
FORMATS = (
    Format("loom", "Spriteloom project", Family.PROJECT, (".loom",), "loom:read", "project:write"),
    Format("gif", "GIF", Family.ANIMATION, (".gif",), "images:read", "gif:write"),
    Format("apng", "Animated PNG", Family.ANIMATION, (".apng",), "images:read", "apng:write", (".png",)),
    Format("webp", "WebP", Family.ANIMATION, (".webp",), "images:read", "webp:write"),
    Format("aseprite", "Aseprite", Family.ANIMATION, (".aseprite", ".ase"), "aseprite:read"),
    Format("png", "PNG sheet", Family.SHEET, (".png",), "images:read", "sheet:write"),
    Format("bmp", "BMP sheet", Family.SHEET, (".bmp", ".dib"), "images:read", "sheet:write"),
    Format("tga", "TGA", Family.SHEET, (".tga",), "images:read"),
    Format("pcx", "PCX", Family.SHEET, (".pcx",), "images:read"),
    Format("jpeg", "JPEG", Family.SHEET, (".jpg", ".jpeg"), "images:read"),
    Format("qoi", "QOI", Family.SHEET, (".qoi",), "images:read"),
    Format("tiff", "TIFF", Family.SHEET, (".tif", ".tiff"), "images:read"),
    Format("psd", "Photoshop (flattened)", Family.SHEET, (".psd", ".psb"), "images:read"),
    Format("pnm", "Netpbm", Family.SHEET, (".pbm", ".pgm", ".ppm", ".pnm"), "images:read"),
    Format(
        "json-hash", "JSON atlas (hash)", Family.ATLAS, (".json",), "atlas:read", "json_atlas:write", mark=_JSON_MARK
    ),
    Format("json-array", "JSON atlas (array)", Family.ATLAS, (".json",), None, "json_atlas:write", mark=_JSON_MARK),
    Format(
        "sparrow",
        "Sparrow XML atlas",
        Family.ATLAS,
        (".xml",),
        "atlas:read",
        "sparrow:write",
        mark=r'<SubTexture [^>]* duration="',
    ),
    Format(
        "libgdx",
        "libGDX atlas",
        Family.ATLAS,
        (".atlas",),
        "atlas:read",
        "libgdx:write",
        mark=r"\n  pivot: .*\n  duration: ",
    ),
    Format("godot", "Godot 4 SpriteFrames", Family.ATLAS, (".tres",), None, "godot:write", mark=r'id="AtlasTexture_0"'),
    Format("frames", "Numbered PNG frames", Family.FRAMES, (), None, "frames:write"),
    Format("mask", "Mask", Family.MASK, (".png", ".bmp", ".pbm"), None, "mask:write"),
    Format("c-header", "C header", Family.CODE, (".h",), None, "c_header:write"),
)
READABLE = tuple(format for format in FORMATS if format.reader)
WRITABLE = tuple(format for format in FORMATS if format.writer)
PICTURE_SUFFIXES = tuple(  # sheets first, as the likelier page of an atlas
    suffix
    for format in sorted(READABLE, key=lambda format: format.family is not Family.SHEET)
    if format.reader == "images:read"
    for suffix in format.suffixes
)
BY_NAME = {format.name: format for format in FORMATS}


def format_for(path: Path, among: Iterable[Format]) -> Format | None:
    return next((format for format in among if path.suffix.lower() in format.suffixes), None)
