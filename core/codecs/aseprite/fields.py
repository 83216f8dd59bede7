"""Text, user data and colour profiles, in both directions."""

import struct
from typing import Any

from core.base.errors import UserError
from core.codecs.aseprite.records import MOST, AseUserData
from core.codecs.binary import Cursor
from core.imaging.colour_space import ColourSpace, is_plain_srgb

_HAS_TEXT, _HAS_COLOUR = 1, 2
_SRGB, _ICC = 1, 2
_GAMMA_SCALE = 100_000 * 2**16  # PNG states the reciprocal, in other units


def pack(layout: str, *values: Any) -> bytes:
    return struct.pack("<" + layout, *values)


def read_rest(chunk: Cursor) -> bytes:
    return bytes(chunk.take(chunk.left))


def read_text(chunk: Cursor) -> str:
    """Bytes that are not UTF-8 become surrogates, so that they can be written back."""
    return str(chunk.take(chunk.fields("H")[0]), "utf-8", "surrogateescape")


def pack_text(text: str) -> bytes:
    if len(content := text.encode(errors="surrogateescape")) > MOST:
        raise UserError(f'the text "{text[:20]}…" is past Aseprite\'s limit of {MOST:,} bytes')
    return pack("H", len(content)) + content


def read_user_data(chunk: Cursor) -> AseUserData:
    (flags,) = chunk.fields("I")
    text = read_text(chunk) if flags & _HAS_TEXT else None
    colour = chunk.fields("4B") if flags & _HAS_COLOUR else None
    return AseUserData(text, colour, flags & ~(_HAS_TEXT | _HAS_COLOUR), read_rest(chunk))


def pack_user_data(data: AseUserData) -> bytes:
    flags = data.flags | _HAS_TEXT * (data.text is not None) | _HAS_COLOUR * (data.colour is not None)
    text = b"" if data.text is None else pack_text(data.text)
    return pack("I", flags) + text + bytes(data.colour or ()) + data.tail


def colour_space_of(profile: bytes | None) -> ColourSpace:
    if profile is None:
        return ColourSpace()
    chunk = Cursor(profile)
    kind, flags, gamma = chunk.fields("HHi8x")
    if kind == _ICC:
        icc = bytes(chunk.take(chunk.fields("I")[0]))
        return ColourSpace(icc=icc if icc[16:20] == b"RGB " else b"")  # a grey one does not fit RGBA
    if flags & 1 and gamma > 2**8:
        return ColourSpace(gamma=round(_GAMMA_SCALE / gamma))
    return ColourSpace(srgb=0 if kind == _SRGB else None)


def profile_of(space: ColourSpace) -> bytes | None:
    if space.icc:
        return pack("HHi8xI", _ICC, 0, 0, len(space.icc)) + space.icc
    if space.gamma and not is_plain_srgb(space):
        return pack("HHi8x", _SRGB, 1, min(round(_GAMMA_SCALE / space.gamma), 2**31 - 1))
    return None if space == ColourSpace() else pack("HHi8x", _SRGB, 0, 0)
