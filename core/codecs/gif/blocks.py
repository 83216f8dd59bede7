"""The GIF container: the one reader and the one writer of its blocks, and what a rewritten file keeps."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect, Size
from core.base.limits import check_frame_count, check_size
from core.codecs.binary import CUT_SHORT, Cursor
from core.codecs.pillow_internals import compress_lzw, expand_lzw
from core.codecs.records import Metadata
from core.imaging.pixels import Pixels

KEEP, THEN_CLEAR, THEN_RESTORE = 1, 2, 3  # what becomes of a frame's area before the next is drawn
_OLD_RESTORE = 4  # an early specification's number for it, which browsers honour
_EXTENSION, _IMAGE, _TRAILER = 0x21, 0x2C, 0x3B
_PLAIN_TEXT, _CONTROL, _COMMENT, _APPLICATION = 0x01, 0xF9, 0xFE, 0xFF
_LOOPING = (b"NETSCAPE2.0\x01", b"ANIMEXTS1.0\x01")
_ICC = b"ICCRGBG1012"
_HAS_TABLE, _EIGHT_BIT_COLOUR, _INTERLACED = 0x80, 0x70, 0x40
_BLOCK_BYTES = 255


class GifFrame(NamedTuple):
    """What one frame draws over the last."""

    rect: Rect
    packed: bytes | memoryview  # the LZW code size, and the sub-blocks
    table: bytes = b""  # three bytes a colour. If empty, the file's is used
    transparent: int | None = None
    disposal: int = 0
    delay: int = 0  # hundredths of a second
    interlaced: bool = False

    def unpack(self) -> Pixels:
        if self.rect.empty:
            return np.zeros((self.rect.h, self.rect.w), np.uint8)
        try:
            return expand_lzw(bytes(self.packed[1:]), self.rect.size, self.packed[0], self.interlaced)
        except ValueError as error:
            raise UserError(f"{CUT_SHORT} ({error})") from error


class GifFile(NamedTuple):
    size: Size
    table: bytes
    frames: Sequence[GifFrame]
    repeat: int = 1  # 0 is for ever
    extensions: Sequence[bytes] = ()  # whole blocks, other than those that time the frames
    background: int = 0
    pixel_ratio: int = 0

    @property
    def profile(self) -> bytes:
        contents = (_sub_blocks(Cursor(block, 2)) for block in reversed(self.extensions) if block[1] == _APPLICATION)
        return next((content.removeprefix(_ICC) for content in contents if content.startswith(_ICC)), b"")


def parse(data: bytes) -> GifFile:
    """Each frame is given the colour table that it uses."""
    cursor = Cursor(data)
    width, height, flags, background, ratio = cursor.fields("6xHHBBB")
    shared, frames, extensions = _read_table(cursor, flags), list[GifFrame](), list[bytes]()
    repeat, control = 1, (0, 0, 0)
    while cursor.left and (kind := cursor.byte()) != _TRAILER:
        if kind == _EXTENSION:
            start, label, content = cursor.position - 1, cursor.byte(), _sub_blocks(cursor)
            if label == _CONTROL:
                control = Cursor(content).fields("BHB")
            elif label == _APPLICATION and content.startswith(_LOOPING):
                (again,) = Cursor(content).fields("12xH")
                repeat = again and again + 1
            else:
                extensions.append(data[start : cursor.position])
        elif kind == _IMAGE:
            *box, flags = cursor.fields("HHHHB")
            table, start, _ = _read_table(cursor, flags) or shared, cursor.position, cursor.byte()
            _sub_blocks(cursor)
            (options, delay, index), control = control, (0, 0, 0)
            disposal = THEN_RESTORE if options >> 2 & 7 == _OLD_RESTORE else options >> 2 & 7
            packed, clear = memoryview(data)[start : cursor.position], index if options & 1 else None
            frames.append(GifFrame(Rect(*box), packed, table, clear, disposal, delay, bool(flags & _INTERLACED)))
            check_frame_count(len(frames))
    if not frames:
        raise UserError(CUT_SHORT)
    check_size(*(size := Size(max(width, frames[0].rect.right), max(height, frames[0].rect.bottom))))
    return GifFile(size, shared, frames, repeat, extensions, background, ratio)


def encode(gif: GifFile) -> bytes:
    flags, table = _padded_table(gif.table)
    screen = struct.pack("<HHBBB", *gif.size, _EIGHT_BIT_COLOUR | flags, gif.background, gif.pixel_ratio)
    # The count is of plays after the first, so a single play has none. Some players look only in the first block.
    loop = b"" if gif.repeat == 1 else b"!\xff\x0bNETSCAPE2.0\x03\x01" + struct.pack("<Hx", max(0, gif.repeat - 1))
    parts: list[bytes | memoryview] = [b"GIF89a", screen, table, loop, *gif.extensions]
    for frame in gif.frames:
        options = frame.disposal << 2 | (frame.transparent is not None)
        if options or frame.delay or len(gif.frames) > 1:
            parts.append(b"!\xf9\x04" + struct.pack("<BHBx", options, frame.delay, frame.transparent or 0))
        flags, table = _padded_table(b"" if frame.table == gif.table else frame.table)
        parts += [b"," + struct.pack("<4HB", *frame.rect, flags | _INTERLACED * frame.interlaced), table, frame.packed]
    return b"".join([*parts, b";"])


def pack(indices: Pixels, code_size: int = 8) -> bytes:
    return bytes([code_size]) + compress_lzw(indices, code_size) + b"\0"


def profile_block(icc: bytes) -> bytes:
    parts = [_ICC, *(icc[start : start + _BLOCK_BYTES] for start in range(0, len(icc), _BLOCK_BYTES)), b""]
    return b"!\xff" + b"".join(bytes([len(part)]) + part for part in parts) if icc else b""


def metadata(data: bytes) -> Metadata:
    gif, names = parse(data), {_PLAIN_TEXT: "text overlay", _COMMENT: "comment"}
    named = [(names.get(block[1], "application data"), block) for block in gif.extensions]
    return [*named, ("pixel ratio", gif.pixel_ratio)]


def copy_metadata(old: bytes, new: bytes) -> bytes:
    """All but a text overlay, which is timed among the frames."""
    was, now = parse(old), parse(new)
    kept = [block for block in was.extensions if block[1] != _PLAIN_TEXT]
    background = was.background if 3 * was.background < len(now.table) else 0
    return encode(now._replace(extensions=kept, background=background, pixel_ratio=was.pixel_ratio))


def _read_table(cursor: Cursor, flags: int) -> bytes:
    return bytes(cursor.take(6 << (flags & 7))) if flags & _HAS_TABLE else b""


def _padded_table(table: bytes) -> tuple[int, bytes]:
    """The flags that state its size, and the table filled up to a power of two."""
    bits = max(2, (len(table) // 3 - 1).bit_length())
    return (_HAS_TABLE | bits - 1, table.ljust(3 << bits, b"\0")) if table else (0, b"")


def _sub_blocks(cursor: Cursor) -> bytes:
    return b"".join([cursor.take(length) for length in iter(cursor.byte, 0)])
