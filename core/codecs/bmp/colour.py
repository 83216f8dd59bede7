"""A colour space as the fields of a BMP's version 4 or 5 header, in and out."""

import struct

from core.codecs.colour_spaces import SRGB_CHROMATICITIES, SRGB_GAMMA, is_near, is_plain_srgb, rgb_profile
from core.imaging.colour_space import ColourSpace

_FILE_HEADER, _INFO, _V4, _V5 = 14, 40, 108, 124
_FIELDS, _FIELDS_AT = "<4s9i3IIII4x", 56
_CALIBRATED, _SRGB, _EMBEDDED = bytes(4), b"BGRs", b"DEBM"
_INTENTS = (4, 2, 1, 8)  # in the order of PNG's numbers
_SCALE, _END_POINT_ONE, _GAMMA_ONE = 100_000, 2**30, 2**16
_D65 = SRGB_CHROMATICITIES[:2]


def colour_space_of(dib: memoryview) -> ColourSpace:
    """`dib` is a file from its information header on."""
    length = int.from_bytes(dib[:4], "little")
    if length not in (_V4, _V5):
        return ColourSpace()
    header = bytes(dib[:length]).ljust(_V5, b"\0")
    kind, *points, _, gamma, _, intent, start, size = struct.unpack_from(_FIELDS, header, _FIELDS_AT)
    if kind == _EMBEDDED:
        return ColourSpace(icc=rgb_profile(bytes(dib[start : start + size])))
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
    info = bytearray(bmp[_FILE_HEADER : _FILE_HEADER + _INFO].ljust(_FIELDS_AT, b"\0"))
    struct.pack_into("<I", info, 0, _V5)
    start, length = struct.unpack_from("<10xII", bmp)
    rest = memoryview(bmp)[_FILE_HEADER + length :]
    end = _V5 + len(rest)
    info += struct.pack(_FIELDS, kind, *points, *[gamma] * 3, _INTENTS[0], end if profile else 0, len(profile))
    file_header = struct.pack("<2sI4xI", b"BM", _FILE_HEADER + end + len(profile), start + _V5 - length)
    return b"".join([file_header, info, rest, profile])
