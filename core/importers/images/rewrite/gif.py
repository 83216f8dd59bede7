"""A GIF's comments, application blocks and pixel ratio."""

from collections.abc import Iterator

from core.codecs.binary import Cursor

_EXTENSION, _IMAGE, _TRAILER = 0x21, 0x2C, 0x3B
_CONTROL, _PLAIN_TEXT = 0xF9, 0x01
_LOOPING = (b"!\xff\x0bNETSCAPE2.0\x03\x01", b"!\xff\x0bANIMEXTS1.0\x03\x01")
_SCREEN_BYTES, _BACKGROUND, _RATIO = 13, 11, 12


def items(data: bytes) -> list[tuple[str, object]]:
    names = {_PLAIN_TEXT: "text overlay", 0xFE: "comment"}
    found: list[tuple[str, object]] = [(names.get(b[1], "application data"), b) for b in _extensions(data)]
    return [*found, ("pixel ratio", data[_RATIO])]


def carry(old: bytes, new: bytes) -> bytes:
    """A text overlay is timed among the frames, so it is not carried."""
    kept = b"".join(block for block in _extensions(old) if block[1] != _PLAIN_TEXT)
    # Some players look for the loop count only in the first block.
    at = next(start for start, block in _blocks(new) if not block.startswith(_LOOPING))
    background = old[_BACKGROUND] if 3 * old[_BACKGROUND] < _table_bytes(new[10]) else 0
    return b"GIF89a" + new[6:_BACKGROUND] + bytes([background, old[_RATIO]]) + new[_SCREEN_BYTES:at] + kept + new[at:]


def _extensions(data: bytes) -> list[bytes]:
    """Those that say nothing of timing."""
    return [b for _, b in _blocks(data) if b[0] == _EXTENSION and b[1] != _CONTROL and not b.startswith(_LOOPING)]


def _blocks(data: bytes) -> Iterator[tuple[int, bytes]]:
    cursor = Cursor(data, _SCREEN_BYTES + _table_bytes(data[10]))
    while cursor.left and (kind := cursor.byte()) != _TRAILER:
        start = cursor.position - 1
        if kind in (_EXTENSION, _IMAGE):
            cursor.take(1 if kind == _EXTENSION else _table_bytes(cursor.take(9)[8]) + 1)
            for length in iter(cursor.byte, 0):
                cursor.take(length)
            yield start, data[start : cursor.position]


def _table_bytes(flags: int) -> int:
    return 6 << (flags & 7) if flags & 0x80 else 0
