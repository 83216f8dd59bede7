"""A BMP's pixels. Pillow misreads some palettes, refuses many bit layouts, and writes only three depths."""

import io
import struct
from dataclasses import dataclass
from typing import IO

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Size
from core.base.limits import check_size
from core.base.progress import Progress
from core.codecs import pillow
from core.codecs.binary import CUT_SHORT, Cursor, packed_rows, unpacked_rows
from core.codecs.bmp.metadata import colour_space_of, file_header
from core.codecs.records import StillPicture
from core.codecs.unsupported import UNKNOWN
from core.imaging.palettes import Palette
from core.imaging.pixels import ALPHA_BITS, Pixels, as_words

_CORE, _INFO, _OS2, _V4 = 12, 40, 64, 108  # the lengths of the headers, which are also their versions
_HEADERS = (_CORE, 16, _INFO, 52, 56, _OS2, _V4, 124)
_PLAIN, _RLE8, _RLE4, _MASKS, _JPEG, _PNG, _ALPHA_MASKS = range(7)
_USUAL_MASKS = {16: (0x7C00, 0x3E0, 0x1F, 0), 24: (0xFF0000, 0xFF00, 0xFF, 0), 32: (0xFF0000, 0xFF00, 0xFF, 0xFF000000)}
_BAND_PIXELS = 2**16


@dataclass(frozen=True)
class BmpHeader:
    size: Size
    top_down: bool
    bits: int
    compression: int
    masks: tuple[int, ...]  # red, green, blue and alpha
    palette: Palette
    start: int  # of the pixels
    bare: bool  # a DIB, which has no file header


def decode(file: IO[bytes], progress: Progress) -> StillPicture:
    data = file.read()
    return _decode_pixels(data, progress)._replace(colour_space=colour_space_of(data))


def _decode_pixels(data: bytes, progress: Progress) -> StillPicture:
    header = parse_header(data)
    if header.compression in (_JPEG, _PNG):
        return pillow.decode_pixels(io.BytesIO(data[header.start :]))
    (width, height), cursor = header.size, Cursor(data, header.start)
    stride = _stride(width, header.bits)
    if header.compression in (_RLE8, _RLE4):
        return StillPicture.indexed(_expand_runs(cursor, header, progress), header.palette)
    length = (width * header.bits + 7) // 8  # some writers leave out the last row's padding
    rows = np.ndarray((height, length), np.uint8, cursor.take(stride * (height - 1) + length), strides=(stride, 1))
    if common := header.bits == 24 and header.compression == _PLAIN:
        # Read backwards with the byte before it, a pixel's blue, green and red are one of our words.
        rows = np.ndarray((height, width), ">u4", data, header.start - 1, (stride, 3))
    rows = rows if header.top_down else rows[::-1]
    pixels = np.empty((height, width) if header.bits <= 8 else (height, width, 4), np.uint8)
    step = max(1, _BAND_PIXELS // width)
    for top in range(0, height, step):
        progress.report(top, height)
        band, out = rows[top : top + step], pixels[top : top + step]
        if header.bits <= 8:
            out[:] = unpacked_rows(band, header.bits)[:, :width]
        elif common:
            np.bitwise_or(band, ALPHA_BITS, out=as_words(out))
        else:
            _split_channels(band, header, out)
    if header.bits == 32 and header.compression == _PLAIN and not pixels[..., 3].any():
        pixels[..., 3] = 255  # the fourth byte is padding, unless the writer put something there
    return StillPicture.indexed(pixels, header.palette) if header.bits <= 8 else StillPicture(pixels)


def parse_header(data: bytes) -> BmpHeader:
    cursor, bare = Cursor(data), data[:2] != b"BM"
    start = 0 if bare else cursor.fields("10xI")[0]
    (length,) = cursor.fields("I")
    if length not in _HEADERS:
        raise UserError(UNKNOWN)
    fields = Cursor(bytes(cursor.take(length - 4)).ljust(_V4, b"\0"))
    width, height, bits, compression, colours, *masks = fields.fields(
        "HH2xHII4I" if length == _CORE else "ii2xHI12xI4x4I"
    )
    check_size(width, abs(height))
    depths = {_PLAIN: (1, 2, 4, 8, 16, 24, 32), _RLE8: (8,), _RLE4: (4,), _JPEG: (0,), _PNG: (0,)}
    depths |= dict.fromkeys((_MASKS, _ALPHA_MASKS), (16, 24, 32))
    if bits not in depths.get(compression, ()):
        raise UserError(f"Spriteloom cannot read a BMP of {bits} bits a pixel with compression {compression}")
    if compression not in (_MASKS, _ALPHA_MASKS):
        masks = list(_USUAL_MASKS.get(bits, ()))
    elif length == _INFO:
        masks = [*cursor.fields("3I"), cursor.fields("I")[0] if compression == _ALPHA_MASKS else 0]
    entry = 3 if length == _CORE else 4
    colours = colours or (1 << bits if 0 < bits <= 8 else 0)
    if start <= cursor.position:
        start = cursor.position + colours * entry
    count = min(colours, (start - cursor.position) // entry, 1 << bits) if bits <= 8 else 0
    palette = tuple((red, green, blue, 255) for blue, green, red, *_ in map(cursor.take, [entry] * count))
    return BmpHeader(Size(width, abs(height)), height < 0, bits, compression, tuple(masks), palette, start, bare)


def encode(pixels: Pixels, palette: Palette | None, like: BmpHeader) -> bytes:
    """An uncompressed file of the depth, masks and row order of `like`. A palette must fit that depth."""
    (height, width), bits = pixels.shape[:2], like.bits
    if palette:
        packed = packed_rows(pixels, bits)
    else:
        words = np.zeros((height, width), "<u4")
        for channel, mask in enumerate(like.masks):
            shift, top = _field(mask)
            words |= ((np.arange(256) * top + 127) // 255 << shift).astype("<u4")[pixels[..., channel]]
        packed = words[..., None].view(np.uint8)[..., : bits // 8].reshape(height, -1)
    rows = np.pad(packed, ((0, 0), (0, _stride(width, bits) - packed.shape[1])))[:: 1 if like.top_down else -1]
    masked = like.compression in (_MASKS, _ALPHA_MASKS)
    extra = struct.pack("<4I4s48x", *like.masks, b"BGRs") if masked else b""
    shape = width, -height if like.top_down else height, 1, bits, _MASKS if masked else _PLAIN, rows.size
    info = struct.pack("<IiiHHII8xI4x", _INFO + len(extra), *shape, len(palette or ())) + extra
    info += b"".join(bytes((blue, green, red, 0)) for red, green, blue, _ in palette or ())
    return (b"" if like.bare else file_header(len(info) + rows.size, len(info))) + info + rows.tobytes()


def _stride(width: int, bits: int) -> int:
    return (width * bits + 31) // 32 * 4


def _field(mask: int) -> tuple[int, int]:
    """Where a channel's bits start, and its greatest value."""
    shift = max(0, (mask & -mask).bit_length() - 1)
    return shift, mask >> shift


def _split_channels(rows: Pixels, header: BmpHeader, out: Pixels) -> None:
    parts = rows.reshape(len(rows), -1, header.bits // 8)
    for channel, mask in enumerate(header.masks):
        shift, top = _field(mask & ((1 << header.bits) - 1))
        if not top:
            out[..., channel] = 255 if channel == 3 else 0
        elif top == 255 and shift % 8 == 0:
            out[..., channel] = parts[..., shift // 8]
        else:
            words = sum(parts[..., byte].astype(np.int64) << 8 * byte for byte in range(parts.shape[2]))
            out[..., channel] = ((words >> shift & top) * 255 + top // 2) // top


def _expand_runs(cursor: Cursor, header: BmpHeader, progress: Progress) -> Pixels:
    """Pixels that the runs skip take index 0."""
    width, height = header.size
    pixels = np.zeros((height, width), np.uint8)
    rows = pixels if header.top_down else pixels[::-1]
    expanded = [part.tobytes() for part in unpacked_rows(np.arange(256, dtype=np.uint8)[:, None], header.bits)]
    x, y, row = 0, 0, rows[0].data
    while True:
        if not cursor.left and y < height - 1:
            raise UserError(CUT_SHORT)
        count, value = cursor.take(2) if cursor.left else (0, 1)
        if count:
            run = expanded[value] * count
        elif value > 2:
            count, length = value, (value * header.bits + 7) // 8
            run = b"".join([expanded[byte] for byte in cursor.take(length + length % 2)])
        else:  # the end of a row, the end of the picture, or a jump
            right, down = cursor.take(2) if value == 2 else (-x, 1 if value == 0 else height)
            x, y = x + right, y + down
            if y >= height:
                return pixels
            progress.report(y, height)
            row = rows[y].data
            continue
        room = max(0, min(count, width - x))
        row[x : x + room] = run[:room]
        x += count
