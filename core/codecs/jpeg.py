"""A JPEG's application segments and comments: EXIF, XMP, ICC profile, IPTC and resolution."""

from core.codecs.binary import Cursor
from core.codecs.records import Metadata

_JFIF, _ICC, _ADOBE, _COMMENT, _SCAN = 0xE0, 0xE2, 0xEE, 0xFE, 0xDA
_FRAME_HEADERS = (0xC0, 0xC1, 0xC2, 0xC9, 0xCA)


def metadata(data: bytes) -> Metadata:
    segments, _ = _split(data)
    return [("colour profile" if each[1] == _ICC else "metadata", each) for each in segments if _is_metadata(each)]


def copy_metadata(old: bytes, new: bytes) -> bytes:
    (was, _), (now, scans) = _split(old), _split(new)
    cmyk = any(each[1] in _FRAME_HEADERS and each[9] == 4 for each in was)  # its profile would be wrong for RGB
    kept = [each for each in was if _is_metadata(each) and not (cmyk and each[1] == _ICC)]
    return b"".join([new[:2], *kept, *(each for each in now if not _is_metadata(each)), scans])


def _is_metadata(segment: bytes) -> bool:
    """Adobe's segment says how the pixels are coded."""
    return segment[1] == _COMMENT or (segment[1] & 0xF0 == _JFIF and segment[1] != _ADOBE)


def _split(data: bytes) -> tuple[list[bytes], bytes]:
    """The segments before the first scan, and the rest."""
    cursor, segments = Cursor(data, 2), list[bytes]()
    while True:
        if cursor.byte() != 0xFF or data[cursor.position : cursor.position + 1] in (b"\xff", b"\0"):
            continue  # padding
        start = cursor.position - 1
        marker, length = cursor.fields("BH", ">")
        if marker == _SCAN:
            return segments, data[start:]
        cursor.take(length - 2)
        segments.append(data[start : cursor.position])
