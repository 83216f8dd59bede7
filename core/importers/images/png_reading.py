"""Reads a PNG. Pillow is given only the chunks that make the pixels, as it refuses a file over its metadata."""

import io
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from core.base.errors import UserError
from core.base.limits import check_size
from core.base.progress import Progress
from core.codecs.binary import CUT_SHORT
from core.codecs.png import chunks as png
from core.codecs.png.colour import colour_space_of
from core.importers.images import apng, pillow
from core.importers.images.alpha import unpremultiply
from core.importers.images.depths import depth_notes
from core.importers.images.orientation import upright
from core.importers.imported import Imported
from core.model.document import Document
from core.model.sheet import Sheet

_HEADER_BYTES = 64
_MOST_BYTES_A_PIXEL = 9  # with a filter byte on the narrowest of rows


def read(path: Path, progress: Progress) -> Imported:
    with path.open("rb") as file:
        check_size(*png.Header.of(file.read(_HEADER_BYTES))[:2])
    return decode(path.read_bytes(), path.stem, progress)


def decode(data: bytes, name: str, progress: Progress) -> Imported:
    """`name` is for its animation, if it has one."""
    header = png.Header.of(data)
    check_size(header.width, header.height)
    before, packed = _parts(data)
    # One frame that is also the still picture is no animation.
    if int.from_bytes(before.get(b"acTL", b"")[:4]) > (b"fcTL" in before):
        imported = apng.read(data, name, progress)
    else:
        apple = b"CgBI" in before
        still = png.still(header, before, _with_zlib_header(packed, header) if apple else packed)
        del data, packed  # a large file is held only once while it is decoded
        sheet = pillow.decode(pillow.ReportingFile(io.BytesIO(still), len(still), progress))
        imported = Imported(Document(upright(_from_apple(sheet) if apple else sheet, before.get(b"eXIf", b""))))
    document = imported.document.but(colour_space=colour_space_of(before))
    return replace(imported, document=document, notes=depth_notes(header.depth))


def _parts(data: bytes) -> tuple[Mapping[bytes, bytes], list[memoryview]]:
    """The first chunk of each kind that comes before the pixels, and the pixels."""
    before: dict[bytes, bytes] = {}
    packed = []
    for kind, content in png.chunks(data):
        if kind == b"IDAT":
            packed.append(content)
        elif kind not in before and (not packed or kind == b"tRNS"):
            before[kind] = bytes(content)
    if not packed:
        raise UserError(CUT_SHORT)
    return before, packed


def _with_zlib_header(packed: Iterable[memoryview], header: png.Header) -> list[memoryview]:
    """Xcode writes bare deflate data."""
    most = header.width * header.height * _MOST_BYTES_A_PIXEL
    try:
        return [memoryview(zlib.compress(zlib.decompressobj(-zlib.MAX_WBITS).decompress(b"".join(packed), most), 0))]
    except zlib.error as error:
        raise UserError(f"{CUT_SHORT} ({error})") from error


def _from_apple(sheet: Sheet) -> Sheet:
    """Xcode stores premultiplied BGRA."""
    if sheet.palette:
        return sheet
    pixels = sheet.layers[0].plane.read().take((2, 1, 0, 3), axis=2)
    unpremultiply(pixels)
    return Sheet.of(pixels)
