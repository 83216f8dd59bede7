"""Tells whether a file or a sheet has changed. Dates cannot: copying and version control rewrite them."""

import time
import zlib
from pathlib import Path

import numpy as np

from core.base.geometry import bands
from core.model.sheet import Sheet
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


def sheet_digest(sheet: Sheet) -> str:
    """A checksum of all that decides how the sheet looks."""
    settings = tuple(sheet.size), sheet.palette, [(layer.visible, layer.opacity) for layer in sheet.layers]
    checksum = zlib.crc32(repr(settings).encode())
    for layer in sheet.layers:
        for band in bands(sheet.rect):
            checksum = zlib.crc32(np.ascontiguousarray(layer.plane.read(band)).data, checksum)
    return f"{checksum:08x}"
