"""Picture files, still or animated. They are known by their content, whatever their suffix."""

import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from core.base.errors import UserError, file_errors
from core.base.progress import Progress
from core.codecs.binary import check_readable
from core.codecs.unsupported import UNKNOWN, explaining_unsupported
from core.compositor.cutout import cut_out
from core.imaging.pixels import Pixels
from core.importers.imported import Imported, PageRegion
from core.importers.registry import DEFAULTS, Family

# The module for each way in which a file can start. A DIB starts with the length of its header.
_READERS = {
    "png_reading": rb"\x89PNG",
    "gif": rb"GIF8[79]a",
    "bmp": rb"BM|[\x0c\x28\x34\x38\x6c\x7c]\0\0\0",
    "qoi": rb"qoif",
    "psd": rb"8BPS",
    "pcx": rb"\x0a[\0\2-\5][\0\1][\1\2\4\x08]",
    "pillow": rb"\xff\xd8\xff|P[1-6][\s#]|RIFF.{4}WEBP|II[*+]\0|MM\0[*+]",
}
_START_BYTES = 18
_ASEPRITE = rb".{4}\xe0\xa5"


def read(path: Path, progress: Progress) -> Imported:
    with file_errors(path), explaining_unsupported(path):
        check_readable(path)
        with path.open("rb") as file:
            start = file.read(_START_BYTES)
        if not (reader := kind_of(start)):
            raise UserError(_why_not_a_picture(path, start))
        module = "core.importers.psd" if reader == "psd" else f"{__package__}.{reader}"
        imported: Imported = import_module(module).read(path, progress)
    regions = tuple(PageRegion(0, frame.rect, frame.rect.size) for frame in imported.document.frames.values())
    return replace(imported, inputs=(path,), pages=(path,), regions=regions)


def kind_of(start: bytes) -> str | None:
    """The module that reads a picture with these first bytes."""
    if known := next((name for name, pattern in _READERS.items() if re.match(pattern, start, re.DOTALL)), None):
        return known
    from core.importers.images import tga

    return "tga" if tga.could_start(start) else None


def _why_not_a_picture(path: Path, start: bytes) -> str:
    if re.match(_ASEPRITE, start, re.DOTALL):
        return "this is an Aseprite file, not a picture; open it with the suffix .aseprite, or export a PNG"
    if path.suffix.lower() in DEFAULTS[Family.PROJECT].suffixes:
        return "this is a Spriteloom project, not a picture; export a PNG from it"
    return UNKNOWN


def read_rgba(path: Path) -> Pixels:
    """A picture, or an animation's first frame. Copy it before changing it."""
    document = read(path, Progress()).document
    return cut_out(document, document.frames[0].rect if document.frames else None).stored
