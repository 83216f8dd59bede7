"""Tells whether a file has changed. Dates cannot: copying and version control rewrite them."""

import time
import zlib
from pathlib import Path

from core.model.source import SourceFile

_CHUNK_BYTES = 2**20


def source_file(path: Path, read_at: float | None = None) -> SourceFile:
    """The path with a digest of its content, which is empty if it is unreadable or was written after `read_at`."""
    try:
        if not path.is_file():
            return SourceFile(path, "")
        length = checksum = 0
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                length, checksum = length + len(chunk), zlib.crc32(chunk, checksum)
        rewritten = read_at is not None and read_at <= path.stat().st_mtime <= time.time()
    except OSError:
        return SourceFile(path, "")
    return SourceFile(path, "" if rewritten else f"{length}:{checksum:08x}")
