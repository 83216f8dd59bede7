"""PCX. Pillow refuses several depths and runs that cross rows, and misreads rows with more than a byte of padding."""

from typing import IO

import numpy as np

from core.base.errors import UserError
from core.base.limits import check_size
from core.base.progress import Progress
from core.codecs.binary import CUT_SHORT, Cursor, unpacked_rows
from core.codecs.records import StillPicture
from core.imaging.palettes import opaque_palette
from core.imaging.pixels import Pixels

_LAYOUTS = {(1, 1), (1, 2), (1, 3), (1, 4), (2, 1), (4, 1), (8, 1), (8, 3), (8, 4)}  # bits, planes
_NO_PALETTE = (0, 3)  # versions
_EGA = bytes.fromhex("000000 0000aa 00aa00 00aaaa aa0000 aa00aa aa5500 aaaaaa") + bytes.fromhex(
    "555555 5555ff 55ff55 55ffff ff5555 ff55ff ffff55 ffffff"
)
_PALETTE_MARK, _PALETTE_BYTES = 12, 768
_RUN = 0xC0
_BLOCK_BYTES = 2**17


def decode(file: IO[bytes], progress: Progress) -> StillPicture:
    data = file.read()
    cursor = Cursor(data)
    version, has_runs, bits, left, top, right, bottom, table, planes, stride = cursor.fields("xBBB4H4x48sxBH60x")
    width, height = right - left + 1, bottom - top + 1
    check_size(width, height)
    if (bits, planes) not in _LAYOUTS:
        raise UserError(f"Spriteloom does not read a PCX of {planes} planes of {bits} bits; convert it to PNG")
    if stride * 8 < width * bits:
        raise UserError(f"{CUT_SHORT} (its rows are shorter than its width)")
    length = height * planes * stride
    stored = _expand_runs(cursor, length, progress) if has_runs else np.frombuffer(cursor.take(length), np.uint8)
    rows = unpacked_rows(stored.reshape(height, planes, stride), bits)[..., :width]
    if bits == 8 and planes > 1:
        pixels = np.full((height, width, 4), 255, np.uint8)
        for plane in range(planes):
            pixels[..., plane] = rows[:, plane]
        return StillPicture(pixels)
    indices = np.bitwise_or.reduce(rows << np.arange(planes, dtype=np.uint8)[:, None], axis=1)
    if bits == 8:
        table = _last_palette(bytes(cursor.take(cursor.left)))
    elif bits * planes == 1 and (version in _NO_PALETTE or table[:3] == table[3:6]):
        table = b"\0\0\0\xff\xff\xff"
    elif version in _NO_PALETTE:
        table = _EGA
    return StillPicture.indexed(indices, opaque_palette(table)[: 1 << bits * planes])


def _last_palette(rest: bytes) -> bytes:
    """The 256 colours that follow the pixels, at the end or else straight after them. With none, it is grey."""
    for start in (len(rest) - _PALETTE_BYTES - 1, 0):
        if len(rest) > _PALETTE_BYTES and rest[start] == _PALETTE_MARK:
            return rest[start + 1 : start + 1 + _PALETTE_BYTES]
    if len(rest) == _PALETTE_BYTES:
        return rest
    if rest.startswith(bytes([_PALETTE_MARK])):
        raise UserError(CUT_SHORT)
    return bytes(level for level in range(256) for _ in "rgb")


def _expand_runs(cursor: Cursor, length: int, progress: Progress) -> Pixels:
    """Leaves the cursor just after the last run."""
    expanded = bytearray()
    while len(expanded) < length:
        progress.report(len(expanded), length)
        start, block = cursor.position, np.frombuffer(cursor.take(min(cursor.left, _BLOCK_BYTES)), np.uint8)
        # In a row of high bytes, counts and values take turns.
        places = np.arange(len(block))
        is_count = (places - np.maximum.accumulate(np.where(block < _RUN, places, -1))) & 1 == 1
        values = np.flatnonzero(~is_count)
        if not len(values):
            raise UserError(CUT_SHORT)
        counts = np.where(is_count[values - 1] & (values > 0), block[values - 1] & 0x3F, 1)
        needed = int(np.searchsorted(np.cumsum(counts), length - len(expanded))) + 1
        expanded += np.repeat(block[values[:needed]], counts[:needed]).tobytes()
        cursor.position = start + int(values[:needed][-1]) + 1
    return np.frombuffer(expanded, np.uint8, length)
