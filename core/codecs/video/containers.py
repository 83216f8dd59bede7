"""Opens a video's container so that FFmpeg reads the one file that it is handed, and nothing else."""

import os
from typing import IO

import av
from av.container import InputContainer

from core.base.errors import UserError

_MATROSKA, _SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"
_FIRST_BOXES = b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip"
_MOST_BOXES = 100_000


def demuxer_for(file: IO[bytes]) -> str | None:
    """FFmpeg's name for the container, by its first bytes. None for any but MP4, MOV, WebM and Matroska."""
    file.seek(0)
    start = file.read(8)
    return "matroska" if start[:4] == _MATROSKA else "mov" if start[4:] in _FIRST_BOXES else None


def open_container(file: IO[bytes]) -> InputContainer:
    """The demuxer is named, so that none for playlists is tried, and no protocol is allowed for further files."""
    if (demuxer := demuxer_for(file)) is None:
        raise UserError("this is not an MP4, MOV or WebM video")
    length = file.seek(0, os.SEEK_END)
    if (_segment_end(file) if demuxer == "matroska" else _media_end(file, length)) > length:
        raise UserError("the video is cut short; it may not have been copied or downloaded whole")
    file.seek(0)
    options = {"protocol_whitelist": "none", "format_whitelist": demuxer}
    return av.open(file, "r", format=demuxer, container_options=options)


def _segment_end(file: IO[bytes]) -> int:
    """Where a Matroska file says that it ends. Zero for a live recording, which does not say."""
    file.seek(0)
    header, _, rest = file.read(256).partition(_SEGMENT)
    if not rest or not rest[0]:
        return 0
    width = 9 - rest[0].bit_length()
    unknown = (1 << 7 * width) - 1
    size = int.from_bytes(rest[:width]) & unknown
    return 0 if size == unknown else len(header) + len(_SEGMENT) + width + size


def _media_end(file: IO[bytes], length: int) -> int:
    """Where an MP4's or a MOV's last box of pictures or of their index ends. Cameras may add other data after it."""
    at = end = 0
    for _ in range(_MOST_BOXES):
        file.seek(at)
        header = file.read(16)
        size = int.from_bytes(header[:4])
        size = int.from_bytes(header[8:]) if size == 1 else size
        at += size
        end = at if header[4:8] in (b"mdat", b"moov") else end
        if size < 8 or at >= length:
            break
    return end
