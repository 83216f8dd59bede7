"""Reads a PNG or APNG. Pillow is given only the chunks that make the pixels, as it refuses a file over its metadata."""

import io
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import IO

from core.base.errors import UserError
from core.base.geometry import Size
from core.base.limits import check_size
from core.base.progress import Progress
from core.codecs import pillow
from core.codecs.binary import CUT_SHORT
from core.codecs.bit_depth import Samples, depth_notes
from core.codecs.orientation import upright
from core.codecs.pillow_internals import expand_png_rgba
from core.codecs.png import animation
from core.codecs.png.chunks import RGBA, PngHeader, bare_file, chunks, image_data, is_full_colour
from core.codecs.png.metadata import colour_space_of
from core.codecs.records import AnimatedPicture, StillPicture
from core.imaging.pixels import unpremultiply

_HEADER_BYTES = 64
_SMALL_PIXELS = 2**16  # Pillow takes longer to open such a file than to unpack it, and a folder may hold thousands
_MOST_BYTES_A_PIXEL = 9  # with a filter byte on the narrowest of rows


def decode(file: IO[bytes], progress: Progress) -> StillPicture | AnimatedPicture:
    header = PngHeader.of(file.read(_HEADER_BYTES))
    check_size(header.width, header.height)
    file.seek(0)
    before, packed = _parts(data := file.read())
    space, notes = colour_space_of(before), depth_notes(header.depth)
    # One frame that is also the still picture is no animation.
    if int.from_bytes(before.get(b"acTL", b"")[:4]) > (b"fcTL" in before):
        return animation.decode(data, progress)._replace(colour_space=space, notes=notes)
    from_xcode = b"CgBI" in before
    if header[2:] == (8, RGBA, 0) and header.width * header.height <= _SMALL_PIXELS and not from_xcode:
        progress.report(0)
        with suppress(ValueError):  # the usual way will say what is wrong
            pixels = expand_png_rgba(b"".join(packed), Size(header.width, header.height))
            return StillPicture(upright(pixels, before.get(b"eXIf", b"")), None, space, notes)
    still = bare_file(header, before, _with_zlib_header(packed, header) if from_xcode else packed)
    del data, packed  # a large file is held only once while it is decoded
    stored = pillow.decode_pixels(pillow.ReportingFile(io.BytesIO(still), progress))
    pixels, palette = (stored.rgba(), None) if is_full_colour(before) else stored[:2]
    if from_xcode and not palette:  # it stores premultiplied BGRA
        unpremultiply(pixels := pixels.take((2, 1, 0, 3), axis=2))
    return StillPicture(upright(pixels, before.get(b"eXIf", b"")), palette, space, notes)


def read_samples(data: bytes) -> Samples:
    """All 16 bits of each sample of a 16-bit file."""
    found = pillow.read_samples(io.BytesIO(bare_file(PngHeader.of(data), {}, image_data(data))))
    assert found is not None
    return found


def _parts(data: bytes) -> tuple[Mapping[bytes, bytes], list[memoryview]]:
    """The first chunk of each kind that comes before the pixels, and the pixels."""
    before: dict[bytes, bytes] = {}
    packed = []
    for kind, content in chunks(data):
        if kind == b"IDAT":
            packed.append(content)
        elif kind not in before and (not packed or kind == b"tRNS"):
            before[kind] = bytes(content)
    if not packed:
        raise UserError(CUT_SHORT)
    return before, packed


def _with_zlib_header(packed: Iterable[memoryview], header: PngHeader) -> list[memoryview]:
    """Xcode writes bare deflate data."""
    most = header.width * header.height * _MOST_BYTES_A_PIXEL
    try:
        return [memoryview(zlib.compress(zlib.decompressobj(-zlib.MAX_WBITS).decompress(b"".join(packed), most), 0))]
    except zlib.error as error:
        raise UserError(f"{CUT_SHORT} ({error})") from error
