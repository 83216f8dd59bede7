"""Any picture file: tells its format by its content, whatever its suffix, and decodes it; and encodes a still."""

import re
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import IO

from core.base.errors import UserError
from core.base.progress import Progress
from core.codecs import pillow
from core.codecs.bmp.metadata import with_colour_space
from core.codecs.png.writing import png_of
from core.codecs.records import AnimatedPicture, StillPicture
from core.codecs.unsupported import UNKNOWN
from core.imaging.colour_space import ColourSpace
from core.imaging.pixels import Bits, Pixels, Rgba

# How each format starts, and the module that decodes it, which loads on first use. The names are Pillow's.
_FORMATS = {
    "PNG": (rb"\x89PNG", "png.reading"),
    "GIF": (rb"GIF8[79]a", "gif.frames"),
    "BMP": (rb"BM|[\x0c\x28\x34\x38\x6c\x7c]\0\0\0", "bmp.pixels"),  # a DIB starts with the length of its header
    "QOI": (rb"qoif", "qoi"),
    "PSD": (rb"8BPS", "psd"),
    "PCX": (rb"\x0a[\0\2-\5][\0\1][\1\2\4\x08]", "pcx"),
    "JPEG": (rb"\xff\xd8\xff", "pillow"),
    "PPM": (rb"P[1-6][\s#]", "pillow"),
    "WEBP": (rb"RIFF.{4}WEBP", "webp"),
    "TIFF": (rb"II[*+]\0|MM\0[*+]", "pillow"),
    "TGA": (rb"", "tga"),  # it has no signature, so it is last
}
_START_BYTES = 18
_ASEPRITE = rb".{4}\xe0\xa5"
_WRITTEN_FORMATS = {".png": "PNG", ".bmp": "BMP", ".dib": "BMP", ".pbm": "PPM"}


def format_of(data: bytes) -> str:
    """Refuses what is in none of the formats."""
    format = next(name for name, (start, _) in _FORMATS.items() if re.match(start, data, re.DOTALL))
    if format != "TGA" or import_module("core.codecs.tga").could_start(data):
        return format
    if re.match(_ASEPRITE, data, re.DOTALL):
        raise UserError("this is an Aseprite file, not a picture; open it with the suffix .aseprite, or export a PNG")
    raise UserError(UNKNOWN)


def decode(file: IO[bytes], progress: Progress) -> StillPicture | AnimatedPicture:
    """`file` is unbuffered, or in memory. It may be left closed."""
    file.seek(0)
    _, module = _FORMATS[format_of(file.read(_START_BYTES))]
    file.seek(0)
    picture: StillPicture | AnimatedPicture = import_module(f"core.codecs.{module}").decode(file, progress)
    return picture


def image_format(path: Path) -> str:
    if path.suffix.lower() not in _WRITTEN_FORMATS:
        raise UserError(f"'{path.name}' should end in .png or .bmp, or for a 1-bit mask .pbm")
    return _WRITTEN_FORMATS[path.suffix.lower()]


def image_file(
    format: str,
    pixels: Pixels | Bits,
    palette: Sequence[Rgba] = (),
    space: ColourSpace | None = None,
    *,
    compact: bool = False,
    quick: bool = False,
    progress: Progress | None = None,
) -> bytes:
    """Takes what `png_of` does; the options after `space` matter only to PNG. A mask has no `space`."""
    if format == "PNG":
        return png_of(pixels, palette, space, compact=compact, quick=quick, progress=progress)
    if format == "PPM" and pixels.dtype != bool:
        raise UserError("PBM holds only a 1-bit mask; use .png or .bmp for a sprite or a soft mask")
    content = pillow.encode(pillow.image_of(pixels, palette), format)
    return with_colour_space(content, space) if space and format == "BMP" else content
