"""The formats that Pillow decodes for us, with the corrections that exact pixels need."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from core.animation import DEFAULT_DURATION
from core.document import Document
from core.errors import Refusal
from core.formats.binary import CUT_SHORT
from core.formats.imported import Imported
from core.formats.layout import Layout, played_in_order
from core.geometry import Size
from core.limits import check_frame_count, check_size
from core.pixels import Pixels, Rgba
from core.progress import Progress
from core.sheet import Sheet

Image.MAX_IMAGE_PIXELS = None  # core.limits decides, and its message gives the size

# Pillow's own order would import every plug-in, and one of those runs Ghostscript. TGA has no signature, so it is last.
_FORMATS = ("PNG", "JPEG", "PPM", "WEBP", "QOI", "PCX", "PSD", "TIFF", "TGA")
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, IndexError, KeyError, TypeError, struct.error, zlib.error)
_BAND_PIXELS = 2**16
_APNG_FINEST = 65_535  # a delay is a fraction of two 16-bit numbers
_TGA_DESCRIPTOR = 17


class _ReportingFile(io.BufferedReader):
    """Pillow decodes as it reads, so reading is where it can be followed and cancelled."""

    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(io.FileIO(path))
        self._progress, self._size = progress, path.stat().st_size

    def read(self, size: int | None = -1) -> bytes:
        self._progress.report(self.tell(), self._size)
        return super().read(size)


def read(path: Path, progress: Progress) -> Imported:
    with _ReportingFile(path, progress) as file, opened(file) as image:
        if image.format in ("PNG", "WEBP") and getattr(image, "n_frames", 1) > 1:
            return Imported(_animation(image, path.stem, progress))
        deep = is_deep(image)
        sheet = _still(image, file)
        return Imported(Document(sheet), ("Its 16 bits a channel were reduced to 8.",) if deep else ())


@contextmanager
def opened(file: IO[bytes]) -> Iterator[ImageFile.ImageFile]:
    """Only the header has been read. Whatever Pillow raises on a damaged file becomes a refusal."""
    try:
        with Image.open(file, formats=_FORMATS) as image:
            check_size(*image.size)
            yield image
    except UnidentifiedImageError as error:
        raise Refusal("this is not a picture that Spriteloom can read, or its start is damaged") from error
    except _DAMAGE as error:
        raise Refusal(f"{CUT_SHORT} ({error})") from error


def is_deep(image: ImageFile.ImageFile) -> bool:
    """Whether the file has 16 bits a channel. Ask before it is loaded."""
    return image.mode.startswith("I") or (image.format == "PNG" and ";16" in str(image.tile[0].args))


def sheet_of(image: Image.Image) -> Sheet:
    palette = _palette(image)
    pixels = np.empty((image.height, image.width) if palette else (image.height, image.width, 4), np.uint8)
    _copy(image, pixels)
    return Sheet.of(pixels, palette and covering(palette, pixels))


def covering(palette: tuple[Rgba, ...], indices: Pixels) -> tuple[Rgba, ...]:
    """The palette, with black for any index past its end."""
    return (*palette, *[(0, 0, 0, 255)] * (int(indices.max()) + 1 - len(palette)))


def _still(image: ImageFile.ImageFile, file: IO[bytes]) -> Sheet:
    if image.mode == "RGB" and "transparency" in image.info and is_deep(image):
        return _deep_keyed(image, file)
    if image.format == "JPEG":
        ImageOps.exif_transpose(image, in_place=True)
    if image.format == "TGA" and image.mode == "RGBA":
        file.seek(_TGA_DESCRIPTOR)
        if file.read(1)[0] & 0x0F == 0 and image.getchannel("A").getbbox() is None:  # padding, not alpha
            image.putalpha(255)
    if image.format == "PCX" and image.mode == "L":  # Pillow drops a palette that is a ramp of greys
        image.putpalette(bytes(level for level in range(256) for _ in "rgb"))
    return sheet_of(image)


def _deep_keyed(image: ImageFile.ImageFile, file: IO[bytes]) -> Sheet:
    """The clear colour is given in 16 bits, and Pillow keeps only the high bytes; so decode the low ones too."""
    high, low = np.divmod(image.info.pop("transparency"), 256)
    pixels = np.array(image.convert("RGBA"))
    with opened(file) as again:
        again.tile = [tile._replace(args="RGB;16L") for tile in again.tile]
        pixels[((pixels[..., :3] == high) & (np.asarray(again) == low)).all(2), 3] = 0
    return Sheet.of(pixels)


def _animation(image: ImageFile.ImageFile, name: str, progress: Progress) -> Document:
    count = getattr(image, "n_frames", 1)
    check_frame_count(count)
    numbers = range(int(image.info.get("default_image", False)), count)  # an APNG may start with a poster
    layout = Layout([Size(*image.size)] * len(numbers))
    repeat, palette = image.info.get("loop", 0), _palette(image)
    clear = next((index for index, colour in enumerate(palette or ()) if colour[3] == 0), 0)
    pixels, durations = layout.blank(clear if palette else None), []
    for number, rect in zip(numbers, layout.rects, strict=True):
        progress.report(number, count)
        image.seek(number)
        _copy(image, pixels[rect.slices])
        duration = (Fraction(image.info.get("duration", 0)) / 1000).limit_denominator(_APNG_FINEST)
        durations.append(duration or DEFAULT_DURATION)
    sheet = Sheet.of(pixels, palette and covering(palette, pixels))
    return layout.document(sheet, [played_in_order(name, durations, repeat)])


def _palette(image: Image.Image) -> tuple[Rgba, ...] | None:
    if image.mode != "P":
        return None
    sample = image.crop((0, 0, 1, 1))
    sample.apply_transparency()
    values = sample.getpalette("RGBA") or [0, 0, 0, 255]
    return tuple(zip(values[0::4], values[1::4], values[2::4], values[3::4], strict=True))


def _copy(image: Image.Image, out: Pixels) -> None:
    """In bands, because converting it whole would hold three more copies of the picture."""
    rows = max(1, _BAND_PIXELS // image.width)
    for top in range(0, image.height, rows):
        band = image.crop((0, top, image.width, min(top + rows, image.height)))
        if band.mode.startswith("I"):  # Pillow would clip these, not scale them
            levels, clear = np.asarray(band), band.info.get("transparency", -1)
            out[top : top + rows, :, :3] = (levels >> 8)[..., None]
            out[top : top + rows, :, 3] = np.where(levels == clear, 0, 255)
        else:
            out[top : top + rows] = np.asarray(band if out.ndim == 2 or band.mode == "RGBA" else band.convert("RGBA"))
