"""Reads the little-endian fields of a binary file, refusing to run past its end."""

import stat
import struct
from pathlib import Path
from typing import Any

from core.errors import Refusal

CUT_SHORT = "the file is damaged or cut short"


def check_readable(path: Path) -> None:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Refusal("this is a folder or a device, not a file")
    if not status.st_size:
        raise Refusal("the file is empty")


class Cursor:
    def __init__(self, data: bytes | memoryview, position: int = 0) -> None:
        self._data, self.position = memoryview(data), position

    @property
    def left(self) -> int:
        return len(self._data) - self.position

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= self.left:
            raise Refusal(CUT_SHORT)
        self.position += count
        return self._data[self.position - count : self.position]

    def fields(self, layout: str) -> tuple[Any, ...]:
        """`layout` is in the notation of `struct`."""
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def byte(self) -> int:
        return self.take(1)[0]
