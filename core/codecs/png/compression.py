"""A PNG's zlib stream, made of bands that are deflated separately: on all cores, or only where a picture changed."""

import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from typing import NamedTuple

import deflate
import numpy as np

_ZLIB_HEADER = b"\x78\x5e"
_ADLER_MODULUS = 65_521
EMPTY_LAST_BLOCK = b"\x03\x00"
# An empty stored block, which ends on a whole byte. Its first three bits may fit in the padding of the byte before.
_EMPTY_BLOCKS = b"\0\0\xff\xff", b"\0\0\0\xff\xff"
_SEARCHED_BYTES = 2**13  # at a time
_MOST_HEADER_BYTES = 320
_WINDOW = bytes(2**15)


class DeflatedBand(NamedTuple):
    deflated: bytes  # whole blocks that refer to nothing before them
    adler: int
    length: int  # before deflating


def smallest_band(rows: bytes, level: int, last: bool) -> DeflatedBand:
    """By libdeflate, whose levels go up to 12. Only the `last` band ends the stream."""
    packed = bytes(deflate.deflate_compress(rows, level))
    if deflated := packed if last else _left_open(packed, rows):
        return DeflatedBand(deflated, deflate.adler32(rows), len(rows))
    return open_band(rows, min(level, zlib.Z_BEST_COMPRESSION))


def open_band(rows: bytes, level: int) -> DeflatedBand:
    """By zlib. It does not end the stream."""
    deflater = zlib.compressobj(level, wbits=-zlib.MAX_WBITS)
    return DeflatedBand(deflater.compress(rows) + deflater.flush(zlib.Z_FULL_FLUSH), deflate.adler32(rows), len(rows))


def zlib_stream(bands: Sequence[DeflatedBand], ending: bytes = b"") -> bytes:
    low, high = 1, 0  # the halves of the checksum of all the rows
    for band in bands:
        high = (high + (band.adler >> 16) + band.length * (low - 1)) % _ADLER_MODULUS
        low = (low + (band.adler & 0xFFFF) - 1) % _ADLER_MODULUS
    return b"".join([_ZLIB_HEADER, *(band.deflated for band in bands), ending, struct.pack(">HH", high, low)])


def _left_open(packed: bytes, rows: bytes) -> bytes | None:
    """libdeflate always ends its stream, so this finds the bit that marks the last block, and clears it.

    The result is proved by inflating it. None if that block has no codes of its own, as in noise.
    """
    for start in _last_block_headers(packed):
        changed = bytearray(packed)
        changed[start // 8] ^= 1 << start % 8
        for empty in _EMPTY_BLOCKS:
            inflater, band = zlib.decompressobj(-zlib.MAX_WBITS), bytes(changed + empty)
            with suppress(zlib.error):
                same = inflater.decompress(band + EMPTY_LAST_BLOCK, len(rows) + 1) == rows
                if same and inflater.eof and not inflater.unused_data:
                    return band
    return None


def _last_block_headers(packed: bytes) -> Iterator[int]:
    """From the end, the bits at which a last block with codes of its own could start (RFC 1951, 3.2.7)."""
    padded = packed + bytes(16)
    words = np.ndarray(len(packed) + 8, "<u8", padded, strides=1)  # the 64 bits from each byte on
    share = np.array([0, 64, 32, 16, 8, 4, 2, 1], np.uint16)  # of a complete code's 128, by a code's length
    shares = reduce(np.add.outer, [share] * 4).ravel()  # four lengths at once
    for end in range(len(packed), 0, -_SEARCHED_BYTES):
        first = max(0, end - _SEARCHED_BYTES)
        bits = np.unpackbits(np.frombuffer(padded, np.uint8)[first : end + 1], bitorder="little").view(bool)
        starts = np.flatnonzero(bits[:-8] & ~bits[1:-7] & bits[2:-6]) + 8 * first
        count, lengths = (words[at >> 3].view(np.int64) >> (at & 7) for at in (starts + 13, starts + 17))
        lengths &= (1 << 3 * (4 + (count & 15))) - 1
        for start in starts[sum(shares[lengths >> shift & 4095] for shift in range(0, 57, 12)) == 128][::-1].tolist():
            header = int.from_bytes(packed[start // 8 : start // 8 + _MOST_HEADER_BYTES], "little") >> start % 8
            with suppress(zlib.error):
                zlib.decompressobj(-zlib.MAX_WBITS, _WINDOW).decompress(
                    header.to_bytes(_MOST_HEADER_BYTES, "little"), 1
                )
                yield start
