"""A BMP's resolution, colour space and profile."""

import struct

_INFO, _V4, _V5 = 40, 108, 124  # the lengths of the headers
_RESOLUTION, _COLOUR_SPACE, _INTENT = slice(24, 32), slice(56, 108), slice(108, 112)
_PROFILE_AT = 112  # its offset from the header, and then its length


def items(data: bytes) -> list[tuple[str, object]]:
    header = _header(data)
    found = {
        "resolution": header[_RESOLUTION] * (len(header) >= _INFO),
        "colour space": (header[_COLOUR_SPACE] + header[_INTENT]) * (len(header) >= _V4),
        "colour profile": _profile(data),
    }
    return [(name, value) for name, value in found.items() if value]


def carry(old: bytes, new: bytes) -> bytes:
    was, now, start, profile = _header(old), _header(new), _start(new), _profile(old)
    header, rest = bytearray(now), new[start + len(now) :]
    if len(was) >= _INFO:
        header[_RESOLUTION] = was[_RESOLUTION]
    if len(was) >= _V4:
        header[:] = header.ljust(_V4, b"\0")[: _COLOUR_SPACE.start] + was[_COLOUR_SPACE.start :]
        header[:4] = was[:4]
    if profile:
        struct.pack_into("<I", header, _PROFILE_AT, len(header) + len(rest))
    body = bytes(header) + rest + profile
    if not start:
        return body
    pixels_at = int.from_bytes(new[10:14], "little") + len(header) - len(now)
    return struct.pack("<2sI4xI", b"BM", start + len(body), pixels_at) + body


def _start(data: bytes) -> int:
    return 14 if data.startswith(b"BM") else 0


def _header(data: bytes) -> bytes:
    start = _start(data)
    return data[start : start + int.from_bytes(data[start : start + 4], "little")]


def _profile(data: bytes) -> bytes:
    if len(header := _header(data)) < _V5:
        return b""
    at, length = struct.unpack_from("<II", header, _PROFILE_AT)
    return data[_start(data) + at :][:length]
