"""The Godot engine's compressed files: a header, a table of block sizes, and blocks of Zstandard."""

from collections.abc import Iterator
from io import RawIOBase
from typing import Any

import zstandard

from core.base.errors import UserError
from core.codecs.binary import CUT_SHORT, Cursor

SIGNATURE = b"GCPF"
_ZSTANDARD = 2
_LARGEST_BLOCK = 2**24


class BlockReader(RawIOBase):
    """The content, unpacked a block at a time as it is read."""

    def __init__(self, data: bytes) -> None:
        self._blocks, self._rest = _blocks(Cursor(data, len(SIGNATURE))), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._blocks, b""))
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        return count


def _blocks(cursor: Cursor) -> Iterator[bytes]:
    method, block_size, total = cursor.fields("III")
    if method != _ZSTANDARD or not 0 < block_size <= _LARGEST_BLOCK:
        raise UserError(CUT_SHORT)
    sizes, decompressor = Cursor(cursor.take(4 * (total // block_size + 1))), zstandard.ZstdDecompressor()
    for start in range(0, total, block_size):
        wanted = min(block_size, total - start)
        try:
            block = decompressor.stream_reader(cursor.take(*sizes.fields("I"))).read(wanted)
        except zstandard.ZstdError as error:
            raise UserError(CUT_SHORT) from error
        if len(block) != wanted:
            raise UserError(CUT_SHORT)
        yield block
