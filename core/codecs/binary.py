"""Reads the fields of a binary file, refusing to run past its end."""

import stat
import struct
from pathlib import Path
from typing import Any

import numpy as np

from core.base.errors import UserError
from core.imaging.pixels import Pixels

CUT_SHORT = "the file is damaged or cut short"


def check_readable(path: Path) -> None:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise UserError("this is a folder or a device, not a file")
    if not status.st_size:
        raise UserError("the file is empty")


def packed_rows(values: Pixels, bits: int) -> Pixels:
    """Rows of values of 1, 2, 4 or 8 bits, several to a byte with the first at the top."""
    if bits == 1:
        return np.ascontiguousarray(np.packbits(values, axis=1))
    each, values = 8 // bits, values.astype(np.uint8, copy=False)
    packed = values[:, ::each] << np.uint8(8 - bits)
    for place in range(1, each):
        part = values[:, place::each]
        packed[:, : part.shape[1]] |= part << np.uint8(8 - bits * (place + 1))
    return np.ascontiguousarray(packed)


def unpacked_rows(packed: Pixels, bits: int) -> Pixels:
    """The reverse of `packed_rows`, with the padding still at the end of each row."""
    if bits == 8:
        return packed
    parts = packed[..., None] >> np.arange(8 - bits, -1, -bits, dtype=np.uint8) & np.uint8((1 << bits) - 1)
    return parts.reshape(*packed.shape[:-1], -1)


class Cursor:
    """A position in some bytes, which moves on as they are read."""

    def __init__(self, data: bytes | memoryview, position: int = 0) -> None:
        self._data, self.position = memoryview(data), position

    @property
    def left(self) -> int:
        return len(self._data) - self.position

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= self.left:
            raise UserError(CUT_SHORT)
        self.position += count
        return self._data[self.position - count : self.position]

    def fields(self, layout: str, order: str = "<") -> tuple[Any, ...]:
        """In the notation of `struct`."""
        return struct.unpack(order + layout, self.take(struct.calcsize(order + layout)))

    def byte(self) -> int:
        return self.take(1)[0]
