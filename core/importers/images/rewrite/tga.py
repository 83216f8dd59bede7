"""A TGA's id field, screen position, extension area and developer area."""

import struct

_HEADER_BYTES, _POSITION = 18, slice(8, 12)
_SIGNATURE, _FOOTER_BYTES = b"TRUEVISION-XFILE.\0", 26
_EXTENSION_BYTES, _OFFSETS = 495, slice(482, 494)  # of the colour correction table, the thumbnail and the row table
_CORRECTION_BYTES = 2048
_STRAIGHT, _PREMULTIPLIED = b"\3", b"\4"  # the extension area's last byte


def items(data: bytes) -> list[tuple[str, object]]:
    extension, correction, fields = _areas(data)
    found = {
        "id field": _id(data),
        "screen position": data[_POSITION],
        "author, comments and gamma": extension[: _OFFSETS.start],
        "premultiplied alpha": extension.endswith(_PREMULTIPLIED),
        "colour correction table": correction,
        "thumbnail": any(extension[_OFFSETS][4:8]),
        "developer data": fields,
    }
    return [(name, value) for name, value in found.items() if value]


def carry(old: bytes, new: bytes) -> bytes:
    """The thumbnail and the table of rows would be those of the old pixels."""
    extension, correction, fields = _areas(old)
    end = len(new) - _FOOTER_BYTES * new.endswith(_SIGNATURE)
    out = bytearray(old[:1] + new[1:_HEADER_BYTES] + _id(old) + new[_HEADER_BYTES + new[0] : end])
    out[_POSITION] = old[_POSITION]

    def append(content: bytes) -> int:
        out.extend(content)
        return len(out) - len(content) if content else 0

    entries = b"".join([struct.pack("<HII", tag, append(content), len(content)) for tag, content in fields])
    directory_at = append(entries and struct.pack("<H", len(fields)) + entries)
    offsets = struct.pack("<I8x", append(correction))
    alpha = extension[_OFFSETS.stop :].replace(_PREMULTIPLIED, _STRAIGHT)
    extension_at = append(extension and extension[: _OFFSETS.start] + offsets + alpha)
    return bytes(out) + struct.pack("<II", extension_at, directory_at) + _SIGNATURE


def _id(data: bytes) -> bytes:
    return data[_HEADER_BYTES : _HEADER_BYTES + data[0]]


def _areas(data: bytes) -> tuple[bytes, bytes, list[tuple[int, bytes]]]:
    """The extension area, the colour correction table, and each developer field with its tag."""

    def part(at: int, length: int) -> bytes:
        return data[at : at + length] if 0 < at <= len(data) - length else b""

    if not data.endswith(_SIGNATURE):
        return b"", b"", []
    extension_at, directory_at = struct.unpack_from("<II", data, len(data) - _FOOTER_BYTES)
    extension = part(extension_at, _EXTENSION_BYTES)
    correction = part(int.from_bytes(extension[_OFFSETS][:4], "little"), _CORRECTION_BYTES)
    entries = list(
        struct.iter_unpack("<HII", part(directory_at + 2, 10 * int.from_bytes(part(directory_at, 2), "little")))
    )
    fits = sum(length for *_, length in entries) <= len(data)
    return extension, correction, [(tag, part(at, length)) for tag, at, length in entries if fits]
