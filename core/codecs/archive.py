"""Reads the members of a zip archive, never unpacking more than its caller allows."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from core.base.errors import UserError
from core.codecs.binary import CUT_SHORT

_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, RuntimeError, UnicodeError)


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self._members = {info.filename.replace("\\", "/"): info for info in file.infolist()}

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def start_of(self, name: str, count: int) -> bytes:
        """At most `count` bytes of a member."""
        if name not in self:
            raise UserError(f"its part {name[:80]!r} is missing")
        info = self._members[name]
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or info.header_offset < 0:
            raise UserError(CUT_SHORT)
        with self._file.open(info) as member:
            return member.read(count)

    def read(self, name: str, most: int) -> bytes:
        """A whole member, which is refused if it unpacks to more than `most` bytes."""
        if name in self and self._members[name].file_size > most:
            raise UserError(f"its part {name[:80]!r} unpacks to more than the limit of {most:,} bytes")
        return self.start_of(name, most + 1)


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        with zipfile.ZipFile(path) as file:
            yield Archive(file)
    except _DAMAGE as error:
        raise UserError(CUT_SHORT) from error
