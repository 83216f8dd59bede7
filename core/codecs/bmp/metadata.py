"""A BMP's resolution, colour space and profile, which are fields of its information header."""

import struct

from core.codecs.records import Metadata
from core.imaging.colour_space import SRGB_CHROMATICITIES, SRGB_GAMMA, ColourSpace, is_near, is_plain_srgb, rgb_profile

_FILE_HEADER, _INFO, _V4, _V5 = 14, 40, 108, 124
_RESOLUTION, _COLOUR_SPACE = slice(24, 32), slice(56, 112)
_COLOUR_FIELDS = "<4s9i3II"  # the kind, the end points, three gammas and the intent
_PROFILE_AT = 112  # its offset from the header, and then its length
_CALIBRATED, _SRGB, _EMBEDDED = bytes(4), b"BGRs", b"DEBM"
_INTENTS = (4, 2, 1, 8)  # in the order of PNG's numbers
_SCALE, _END_POINT_ONE, _GAMMA_ONE = 100_000, 2**30, 2**16
_D65 = SRGB_CHROMATICITIES[:2]


def file_header(length: int, pixels_at: int) -> bytes:
    """For a DIB of this length, whose pixels start at this offset."""
    return struct.pack("<2sI4xI", b"BM", _FILE_HEADER + length, _FILE_HEADER + pixels_at)


def colour_space_of(data: bytes) -> ColourSpace:
    if len(header := _header(data)) < _V4:
        return ColourSpace()
    kind, *points, _, gamma, _, intent = struct.unpack(_COLOUR_FIELDS, header.ljust(_V5, b"\0")[_COLOUR_SPACE])
    if kind == _EMBEDDED:
        return ColourSpace(icc=rgb_profile(_profile(data)))
    if kind == _SRGB:
        return ColourSpace(srgb=_INTENTS.index(intent) if intent in _INTENTS else 0)
    primaries = points[:3], points[3:6], points[6:]
    filled_in = _GAMMA_ONE <= gamma < 5 * _GAMMA_ONE and min(points) >= 0 and all(map(sum, primaries))
    if kind != _CALIBRATED or not filled_in:  # most that are marked as calibrated have only left the fields empty
        return ColourSpace()
    xy = [round(_SCALE * value / sum(primary)) for primary in primaries for value in primary[:2]]
    return ColourSpace(gamma=round(_SCALE * _GAMMA_ONE / gamma), chromaticities=(*_D65, *xy))


def is_calibrated(space: ColourSpace) -> bool:
    """Whether it is only a gamma and primaries that the header can hold, which has no field for the white."""
    if space.cicp or rgb_profile(space.icc) or is_plain_srgb(space) or len(space.chromaticities) not in (0, 8):
        return False
    in_range = _SCALE // 5 < (space.gamma or SRGB_GAMMA) <= _SCALE and max(space.chromaticities, default=0) <= _SCALE
    return in_range and is_near(space.chromaticities, _D65)


def with_colour_space(bmp: bytes, space: ColourSpace) -> bytes:
    """Gives a file a version 5 header if it needs one to state its colour space.

    Any other keeps the 40-byte header, which every game's loader reads and which means sRGB.
    """
    profile = rgb_profile(space.icc)
    if not (profile or is_calibrated(space)):
        return bmp
    kind, points, gamma = _EMBEDDED, [0] * 9, 0
    if is_calibrated(space):
        xy = (space.chromaticities or SRGB_CHROMATICITIES)[2:]
        xyz = [value for x, y in zip(xy[::2], xy[1::2], strict=True) for value in (x, y, max(0, _SCALE - x - y))]
        kind, points = _CALIBRATED, [value * _END_POINT_ONE // _SCALE for value in xyz]
        gamma = round(_SCALE * _GAMMA_ONE / (space.gamma or SRGB_GAMMA))
    fields = struct.pack(_COLOUR_FIELDS, kind, *points, *[gamma] * 3, _INTENTS[0])
    return _with_header(
        bmp, (_header(bmp)[:_INFO].ljust(_COLOUR_SPACE.start, b"\0") + fields).ljust(_V5, b"\0"), profile
    )


def metadata(data: bytes) -> Metadata:
    header = _header(data)
    found = {
        "resolution": header[_RESOLUTION] * (len(header) >= _INFO),
        "colour space": header[_COLOUR_SPACE] * (len(header) >= _V4),
        "colour profile": _profile(data),
    }
    return [(name, value) for name, value in found.items() if value]


def copy_metadata(old: bytes, new: bytes) -> bytes:
    was, header = _header(old), bytearray(_header(new))
    if len(was) >= _INFO:
        header[_RESOLUTION] = was[_RESOLUTION]
    if len(was) >= _V4:
        header[:] = header.ljust(_V4, b"\0")[: _COLOUR_SPACE.start] + was[_COLOUR_SPACE.start :]
    return _with_header(new, bytes(header), _profile(old))


def _with_header(data: bytes, header: bytes, profile: bytes) -> bytes:
    """The file with another information header, and the profile at its end."""
    start, old_length, new = _start(data), len(_header(data)), bytearray(header)
    rest = memoryview(data)[start + old_length :]
    struct.pack_into("<I", new, 0, len(new))
    if profile:
        struct.pack_into("<II", new, _PROFILE_AT, len(new) + len(rest), len(profile))
    pixels_at = int.from_bytes(data[10:14], "little") - start - old_length + len(new)
    return b"".join([file_header(len(new) + len(rest) + len(profile), pixels_at) if start else b"", new, rest, profile])


def _start(data: bytes) -> int:
    return _FILE_HEADER if data.startswith(b"BM") else 0


def _header(data: bytes) -> bytes:
    start = _start(data)
    return data[start : start + int.from_bytes(data[start : start + 4], "little")]


def _profile(data: bytes) -> bytes:
    if len(header := _header(data)) < _V5:
        return b""
    at, length = struct.unpack_from("<II", header, _PROFILE_AT)
    return data[_start(data) + at : _start(data) + at + length]
