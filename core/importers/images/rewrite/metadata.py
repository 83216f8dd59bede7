"""All that a picture file holds besides its pixels: carried into a new file, and compared with it."""

from collections.abc import Callable
from typing import NamedTuple

from core.importers.images.rewrite import bmp, gif, jpeg, png, pnm, tga, tiff, webp

Items = list[tuple[str, object]]  # what the artist would call each thing, and its value


class _Format(NamedTuple):
    items: Callable[[bytes], Items]
    carry: Callable[[bytes, bytes], bytes]  # the old file and the new one give the new one with the old one's items


def _header_field(name: str, start: int, end: int) -> _Format:
    return _Format(lambda data: [(name, data[start:end])], lambda old, new: new[:start] + old[start:end] + new[end:])


_FORMATS = {
    "BMP": _Format(bmp.items, bmp.carry),
    "GIF": _Format(gif.items, gif.carry),
    "JPEG": _Format(jpeg.items, jpeg.carry),
    "PCX": _header_field("resolution", 12, 16),
    "PNG": _Format(png.items, png.carry),
    "PPM": _Format(pnm.items, pnm.carry),
    "QOI": _header_field("colour space", 13, 14),
    "TGA": _Format(tga.items, tga.carry),
    "TIFF": _Format(tiff.items, tiff.carry),
    "WEBP": _Format(webp.items, webp.carry),
}


def carried(format: str, old: bytes, new: bytes) -> bytes:
    """`new`, with as much of the metadata of `old` as is still true of it."""
    return _FORMATS[format].carry(old, new)


def lost(format: str, old: bytes, new: bytes) -> list[str]:
    """The names of what `old` holds and `new` does not."""
    kept = _FORMATS[format].items(new)
    return list(dict.fromkeys(item[0] for item in _FORMATS[format].items(old) if item not in kept))
