"""Tells whether a file has changed. Dates cannot: copying and version control rewrite them."""

import time
from contextlib import suppress
from pathlib import Path

import deflate

from core.base.errors import UserError
from core.model.source import SourceFile

_CHUNK_BYTES = 2**20


def source_file(path: Path, read_at: float | None = None) -> SourceFile:
    """The path with a digest of its content, which is empty if it is unreadable or was written after `read_at`."""
    try:
        if not path.is_file():
            return SourceFile(path, _digest_in_zip(path))
        length = checksum = 0
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                length, checksum = length + len(chunk), deflate.crc32(chunk, checksum)
        rewritten = read_at is not None and read_at <= path.stat().st_mtime <= time.time()
    except OSError:
        return SourceFile(path, "")
    return SourceFile(path, "" if rewritten else f"{length}:{checksum:08x}")


def _digest_in_zip(path: Path) -> str:
    """A zip lists the very length and checksum that make a digest."""
    from core.importers.archives import archive_of, entries_of

    with suppress(UserError):
        if (archive := archive_of(path)) and (entry := entries_of(archive).get(path)):
            return f"{entry.file_size}:{entry.CRC:08x}"
    return ""
