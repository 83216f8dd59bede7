"""Arrays as the bytes of image files."""

from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image

from core.errors import Refusal
from core.pixels import Bits, Pixels

_PILLOW_FORMATS = {".png": "PNG", ".bmp": "BMP", ".dib": "BMP", ".pbm": "PPM"}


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


def image_file(path: Path, pixels: Pixels | Bits) -> bytes:
    """1-bit, grey, RGB or RGBA as the array is, in the format that the name says."""
    format = image_format(path)
    if format == "PPM" and pixels.dtype != bool:
        raise Refusal(f"{path.name}: PBM holds only a 1-bit mask; use .png or .bmp")
    return encoded(Image.fromarray(pixels), format)
