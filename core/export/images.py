"""Arrays as the bytes of image files."""

import struct
import zlib
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from core.errors import Refusal
from core.pixels import Bits, Pixels, Rgba

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PILLOW_FORMATS = {".png": "PNG", ".bmp": "BMP", ".dib": "BMP", ".pbm": "PPM"}
_PNG_INDEXED = 3


def encoded(image: Image.Image, format: str, **options: Any) -> bytes:
    content = BytesIO()
    image.save(content, format, **options)
    return content.getvalue()


def png_of(pixels: Pixels) -> bytes:
    return encoded(Image.fromarray(pixels), "PNG")


def image_format(path: Path) -> str:
    if path.suffix.lower() not in _PILLOW_FORMATS:
        raise Refusal(f"{path.name} should end in .png or .bmp, or for a 1-bit mask .pbm")
    return _PILLOW_FORMATS[path.suffix.lower()]


def image_file(format: str, pixels: Pixels | Bits) -> bytes:
    """1-bit, grey, RGB or RGBA, as the array is."""
    if format == "PPM" and pixels.dtype != bool:
        raise Refusal("PBM holds only a 1-bit mask; use .png or .bmp for a sprite or a soft mask")
    return encoded(Image.fromarray(pixels), format)


def indexed_file(format: str, indices: Pixels, palette: Sequence[Rgba]) -> bytes:
    """Eight bits a pixel, and a palette of just this length: Pillow's PNG writer gives one or the other."""
    colours = bytes(channel for colour in palette for channel in colour[:3])
    if format == "BMP":
        image = Image.fromarray(indices)
        image.putpalette(colours)
        return encoded(image, format)
    alphas = bytes(colour[3] for colour in palette).rstrip(b"\xff")
    rows = np.pad(indices, ((0, 0), (1, 0)))  # each starts with filter 0
    return b"".join(
        [
            PNG_SIGNATURE,
            png_chunk(b"IHDR", struct.pack(">2I5B", *indices.shape[::-1], 8, _PNG_INDEXED, 0, 0, 0)),
            png_chunk(b"PLTE", colours),
            png_chunk(b"tRNS", alphas) if alphas else b"",
            png_chunk(b"IDAT", zlib.compress(rows.tobytes())),
            png_chunk(b"IEND", b""),
        ]
    )


def png_chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(body, zlib.crc32(kind)))
