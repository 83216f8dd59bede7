"""TGA. Pillow inverts the alpha of 16-bit pixels, and refuses 15-bit ones and runs that cross rows."""

import struct
from typing import IO, NamedTuple

import numpy as np

from core.base.errors import UserError
from core.base.limits import check_size
from core.base.progress import Progress
from core.codecs.binary import CUT_SHORT, Cursor
from core.codecs.pillow_internals import expand_tga_runs
from core.codecs.records import Metadata, StillPicture
from core.imaging.pixels import ALPHA_BITS, Pixels, as_rgba, as_words, unpremultiply

_LAYOUT, _HEADER_BYTES, _POSITION = "BBBHHB4xHHBB", 18, slice(8, 12)
_MAPPED, _COLOUR, _GREY, _RUNS = 1, 2, 3, 8
_DEPTHS = {_MAPPED: (8, 16), _COLOUR: (15, 16, 24, 32), _GREY: (1, 8, 16)}
_ALPHA_DEPTH, _RIGHT_TO_LEFT, _TOP_DOWN = 0x0F, 0x10, 0x20
_FOOTER, _FOOTER_BYTES = b"TRUEVISION-XFILE.\0", 26
_EXTENSION_BYTES, _OFFSETS = 495, slice(482, 494)  # of the colour correction table, the thumbnail and the row table
_CORRECTION_BYTES = 2048
_STRAIGHT, _PREMULTIPLIED = 3, 4  # the types below these say that the attribute bits are not alpha


class _TgaHeader(NamedTuple):
    id_length: int
    has_map: int
    type: int
    first_entry: int
    entries: int
    entry_bits: int
    width: int
    height: int
    bits: int
    flags: int

    @property
    def kind(self) -> int:
        return self.type & ~_RUNS


def could_start(start: bytes) -> bool:
    """A TGA has no signature, so this tells whether its header would make sense."""
    if len(start) < _HEADER_BYTES:
        return False
    header = _TgaHeader(*Cursor(start).fields(_LAYOUT))
    sound_map = header.has_map == 1 and header.entry_bits in _DEPTHS[_COLOUR]
    no_map = header.has_map == 0 or (header.has_map, header.entries) == (1, 0)
    if not (sound_map or (no_map and header.kind != _MAPPED)):
        return False
    return header.bits in _DEPTHS.get(header.kind, ()) and header.width * header.height > 0


def decode(file: IO[bytes], progress: Progress) -> StillPicture:
    data = file.read()
    cursor = Cursor(data)
    header = _TgaHeader(*cursor.fields(_LAYOUT))
    check_size(header.width, header.height)
    progress.report(0, 0)
    cursor.take(header.id_length)
    entry_bytes = (header.entry_bits + 7) // 8
    table = np.frombuffer(cursor.take(header.has_map * header.entries * entry_bytes), np.uint8)
    stored = _stored_pixels(cursor, header, progress)
    if header.kind != _MAPPED:
        return StillPicture(_colours(stored, header.bits, header, _alpha_type(data)))
    if not header.entries:
        raise UserError(f"{CUT_SHORT} (its colour map is empty)")
    colours = np.full(2**17, ALPHA_BITS, np.uint32)
    end = header.first_entry + header.entries
    entries = _colours(table.reshape(1, -1, entry_bytes), header.entry_bits, header, _alpha_type(data))
    colours[header.first_entry : end] = as_words(entries)[0]
    indices = np.array(stored.view("<u2" if header.bits == 16 else np.uint8)[..., 0])
    if header.bits == 16:
        return StillPicture(as_rgba(colours[indices]))
    return StillPicture.indexed(indices, tuple(map(tuple, as_rgba(colours[: min(end, 256)]).tolist())))


def metadata(data: bytes) -> Metadata:
    extension, correction, fields = _areas(data)
    found = {
        "id field": _id(data),
        "screen position": data[_POSITION],
        "author, comments and gamma": extension[: _OFFSETS.start],
        "premultiplied alpha": extension.endswith(bytes([_PREMULTIPLIED])),
        "colour correction table": correction,
        "thumbnail": any(extension[_OFFSETS][4:8]),
        "developer data": fields,
    }
    return [(name, value) for name, value in found.items() if value]


def copy_metadata(old: bytes, new: bytes) -> bytes:
    """All but the thumbnail and the table of rows, which would be those of the old pixels."""
    extension, correction, fields = _areas(old)
    end = len(new) - _FOOTER_BYTES * new.endswith(_FOOTER)
    out = bytearray(old[:1] + new[1:_HEADER_BYTES] + _id(old) + new[_HEADER_BYTES + new[0] : end])
    out[_POSITION] = old[_POSITION]

    def append(content: bytes) -> int:
        out.extend(content)
        return len(out) - len(content) if content else 0

    entries = b"".join([struct.pack("<HII", tag, append(content), len(content)) for tag, content in fields])
    directory_at = append(entries and struct.pack("<H", len(fields)) + entries)
    offsets = struct.pack("<I8x", append(correction))
    alpha = extension[_OFFSETS.stop :].replace(bytes([_PREMULTIPLIED]), bytes([_STRAIGHT]))
    extension_at = append(extension and extension[: _OFFSETS.start] + offsets + alpha)
    return bytes(out) + struct.pack("<II", extension_at, directory_at) + _FOOTER


def _id(data: bytes) -> bytes:
    return data[_HEADER_BYTES : _HEADER_BYTES + data[0]]


def _areas(data: bytes) -> tuple[bytes, bytes, list[tuple[int, bytes]]]:
    """The extension area, the colour correction table, and each developer field with its tag."""

    def part(at: int, length: int) -> bytes:
        return data[at : at + length] if 0 < at <= len(data) - length else b""

    if not data.endswith(_FOOTER):
        return b"", b"", []
    extension_at, directory_at = struct.unpack_from("<II", data, len(data) - _FOOTER_BYTES)
    extension = part(extension_at, _EXTENSION_BYTES)
    correction = part(int.from_bytes(extension[_OFFSETS][:4], "little"), _CORRECTION_BYTES)
    entries = list(
        struct.iter_unpack("<HII", part(directory_at + 2, 10 * int.from_bytes(part(directory_at, 2), "little")))
    )
    fits = sum(length for *_, length in entries) <= len(data)
    return extension, correction, [(tag, part(at, length)) for tag, at, length in entries if fits]


def _stored_pixels(cursor: Cursor, header: _TgaHeader, progress: Progress) -> Pixels:
    """Each pixel's bytes, from the top left."""
    each = (header.bits + 7) // 8
    stride = (header.width + 7) // 8 if header.bits == 1 else header.width * each
    if header.type & _RUNS:
        rows = _expand_runs(cursor, each, stride, header.height, progress)
    else:
        rows = np.frombuffer(cursor.take(stride * header.height), np.uint8).reshape(-1, stride)
    if header.bits == 1:
        rows = np.unpackbits(rows, axis=1, count=header.width) * np.uint8(255)
    pixels = rows.reshape(header.height, header.width, each)
    return pixels[:: 1 if header.flags & _TOP_DOWN else -1, :: -1 if header.flags & _RIGHT_TO_LEFT else 1]


def _expand_runs(cursor: Cursor, each: int, stride: int, height: int, progress: Progress) -> Pixels:
    """Pillow's decoder is quick, and does for the files whose runs end with their rows."""
    packed = bytes(cursor.take(cursor.left))
    try:
        return expand_tga_runs(packed, stride, height, each)
    except ValueError:
        expanded, at = bytearray(), 0
    for row in progress.through(range(height)):
        while len(expanded) < (row + 1) * stride:
            if at >= len(packed):
                raise UserError(CUT_SHORT)
            count = (packed[at] & 0x7F) + 1
            length, times = (each, count) if packed[at] & 0x80 else (each * count, 1)
            expanded += packed[at + 1 : at + 1 + length] * times
            at += 1 + length
    if at > len(packed):
        raise UserError(CUT_SHORT)
    return np.frombuffer(expanded, np.uint8, stride * height).reshape(height, stride)


def _alpha_type(data: bytes) -> int | None:
    """What the extension area, if there is one, says that the attribute bits hold."""
    extension = _areas(data)[0]
    return extension[-1] if extension and extension[-1] <= _PREMULTIPLIED else None


def _colours(stored: Pixels, bits: int, header: _TgaHeader, alpha_type: int | None) -> Pixels:
    """Stored pixels, or the entries of the colour map, as RGBA."""
    packed = header.kind != _GREY and bits in (15, 16)
    if packed:
        words = np.arange(2**16)
        channels = [((words >> shift & 31) * 255 + 15) // 31 for shift in (10, 5, 0)]
        table = np.stack([*channels, (words >> 15) * 255], axis=1).astype(np.uint8)
        pixels = as_rgba(as_words(table)[stored.view("<u2")[..., 0]])
    else:
        pixels = np.empty((*stored.shape[:2], 4), np.uint8)
        for channel, byte in enumerate((0, 0, 0, -1) if header.kind == _GREY else (2, 1, 0, -1)):
            pixels[..., channel] = stored[..., byte]
    if bits not in (16, 32) or not _has_alpha(pixels, packed, bool(header.flags & _ALPHA_DEPTH), alpha_type):
        pixels[..., 3] = 255
    elif alpha_type == _PREMULTIPLIED:
        unpremultiply(pixels)
    return pixels


def _has_alpha(pixels: Pixels, packed: bool, declared: bool, alpha_type: int | None) -> bool:
    """Without an extension area, writers often declare a 16-bit alpha that they never set, or omit a 32-bit one."""
    if alpha_type is not None:
        return alpha_type >= _STRAIGHT
    if packed:
        return declared and bool(pixels[..., 3].any() or (pixels == pixels[0, 0]).all())
    return declared or bool(pixels[..., 3].any())
