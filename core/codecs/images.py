"""Arrays as the bytes of image files."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image

from core.base.errors import UserError
from core.codecs.bmp.colour import with_colour_space
from core.codecs.png.writing import png_of
from core.imaging.colour_space import ColourSpace
from core.imaging.pixels import Bits, Pixels, Rgba

_PILLOW_FORMATS = {".png": "PNG", ".bmp": "BMP", ".dib": "BMP", ".pbm": "PPM"}


def encoded(image: Image.Image, format: str, **options: Any) -> bytes:
    content = BytesIO()
    image.save(content, format, **options)
    return content.getvalue()


def image_format(path: Path) -> str:
    if path.suffix.lower() not in _PILLOW_FORMATS:
        raise UserError(f"'{path.name}' should end in .png or .bmp, or for a 1-bit mask .pbm")
    return _PILLOW_FORMATS[path.suffix.lower()]


def image_file(
    format: str, pixels: Pixels | Bits, palette: Sequence[Rgba] = (), space: ColourSpace | None = None
) -> bytes:
    """1-bit, grey, RGB or RGBA, as the array is; with a palette, 8-bit indices into it. A mask has no `space`."""
    if format == "PNG":
        return png_of(pixels, palette, space)
    if format == "PPM" and pixels.dtype != bool:
        raise UserError("PBM holds only a 1-bit mask; use .png or .bmp for a sprite or a soft mask")
    image = Image.fromarray(pixels)
    if palette:
        image.putpalette([channel for colour in palette for channel in colour[:3]])
    content = encoded(image, format)
    return with_colour_space(content, space) if space and format == "BMP" else content
