"""Decodes and encodes through Pillow, with the corrections that exact pixels need. It reads JPEG, PNM and TIFF."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, UnidentifiedImageError

from core.base.errors import UserError
from core.base.limits import check_size
from core.base.progress import Progress
from core.codecs import pillow_internals
from core.codecs.binary import CUT_SHORT
from core.codecs.bit_depth import Samples, bits_of, depth_notes, rgba_converter
from core.codecs.orientation import upright
from core.codecs.records import StillPicture
from core.imaging.colour_space import ColourSpace, rgb_profile
from core.imaging.palettes import Palette
from core.imaging.pixels import Bits, Pixels, Rgba

warnings.filterwarnings("ignore", category=UserWarning, module="PIL")  # of damaged metadata, which we never use

# Pillow's own order would import every plug-in, and one of those runs Ghostscript. TGA has no signature, so it is last.
_FORMATS = ("PNG", "JPEG", "PPM", "WEBP", "PCX", "PSD", "TIFF", "TGA")
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, IndexError, KeyError, TypeError, struct.error, zlib.error)
_BAND_PIXELS = 2**16
_OTHER_BYTE_ORDER = {"16B": "16L", "16L": "16B", "16N": "16B" if np.little_endian else "16L"}
_UNREAD = "this picture is cut short, or stored in a way that Spriteloom does not read; save it again as PNG"


class ReportingFile(io.BufferedReader):
    """Pillow decodes as it reads, so reading is where it can be followed and cancelled."""

    def __init__(self, file: Any, progress: Progress) -> None:
        self._progress, self._size = progress, file.seek(0, io.SEEK_END)
        super().__init__(file)

    def read(self, size: int | None = -1) -> bytes:
        self._progress.report(self.tell(), self._size)
        return super().read(size)


def decode(file: IO[bytes], progress: Progress) -> StillPicture:
    with ReportingFile(file, progress) as reporting, opened(reporting) as image:
        space, several = colour_space_of(image), image.format == "TIFF" and getattr(image, "is_animated", False)
        notes = (*depth_notes(bits_of(image)), *["Only the first of its pages was opened."] * several)
        pixels, palette, *_ = _load(image, reporting)
        return StillPicture(
            upright(pixels, image.info.get("exif", b"")), palette, space, notes
        )  # Pillow turns a TIFF itself


def decode_pixels(file: IO[bytes]) -> StillPicture:
    """Only the pixels and the palette, as they are stored."""
    with opened(file) as image:
        return _load(image, file)


def encode(image: Image.Image, format: str, **options: Any) -> bytes:
    image.save(content := io.BytesIO(), format, **options)
    return content.getvalue()


def image_of(pixels: Pixels | Bits, palette: Sequence[Rgba] = (), palette_mode: str = "RGB") -> Image.Image:
    image = Image.fromarray(pixels)
    if palette:
        image.putpalette(b"".join(bytes(colour[: len(palette_mode)]) for colour in palette), palette_mode)
    return image


def open_any_size(file: IO[bytes], formats: tuple[str, ...]) -> ImageFile.ImageFile:
    Image.MAX_IMAGE_PIXELS = None  # core.base.limits decides, and its message gives the size
    return Image.open(file, formats=formats)


@contextmanager
def opened(file: IO[bytes]) -> Iterator[ImageFile.ImageFile]:
    """Only the header has been read. Whatever Pillow raises on a damaged file becomes a UserError."""
    try:
        with open_any_size(file, _FORMATS) as image:
            check_size(*image.size)
            yield image
    except UnidentifiedImageError as error:
        raise UserError(_UNREAD) from error
    except _DAMAGE as error:
        raise UserError(f"{CUT_SHORT} ({error})") from error


def colour_space_of(image: Image.Image) -> ColourSpace:
    profile = image.info.get("icc_profile")
    return ColourSpace(rgb_profile(profile) if isinstance(profile, bytes) else b"")


def read_samples(file: IO[bytes]) -> Samples | None:
    """All 16 bits of a PNG's or TIFF's samples, turned as Pillow turns them. None unless they are plain grey or RGB."""

    def load_as(raw_mode: str) -> NDArray[Any]:
        with opened(file) as image:
            return pillow_internals.load_as(image, raw_mode)

    with opened(file) as image:
        raw_modes = {str(arguments[0]) for arguments in pillow_internals.decoder_arguments(image)}
    channels, _, packing = raw_modes.pop().partition(";")
    if raw_modes or packing not in ("16", *_OTHER_BYTE_ORDER) or channels not in ("I", "LA", "RGB", "RGBA"):
        return None
    if channels == "I":
        return load_as(f"I;{packing}").astype(np.uint16)[..., None]
    if channels == "LA":  # its four bytes, taken as they lie
        return load_as("RGBA").view(">u2").astype(np.uint16)
    # Pillow keeps the high byte. Told the opposite byte order, it keeps the low one.
    high, low = (load_as(f"{channels};{order}") for order in (packing, _OTHER_BYTE_ORDER[packing]))
    return np.asarray(high.astype(np.uint16) << 8 | low, np.uint16)


def _load(image: ImageFile.ImageFile, file: IO[bytes]) -> StillPicture:
    keyed = image.mode == "RGB" and "transparency" in image.info
    deep_key = image.info.pop("transparency") if keyed and bits_of(image) > 8 else None  # Pillow would compare 8 bits
    pixels = np.zeros((image.height, image.width, *(() if image.mode == "P" else (4,))), np.uint8)
    if image.format != "PNG" or keyed or not pillow_internals.load_into(image, pixels):
        _copy(image, pixels)
    if deep_key and (samples := read_samples(file)) is not None:
        pixels[np.equal(samples, deep_key).all(2), 3] = 0
    return StillPicture.indexed(pixels, _palette(image)) if image.mode == "P" else StillPicture(pixels)


def _palette(image: Image.Image) -> Palette:
    sample = image.crop((0, 0, 1, 1))
    sample.apply_transparency()
    values = sample.getpalette("RGBA") or [0, 0, 0, 255]
    return tuple(zip(values[0::4], values[1::4], values[2::4], values[3::4], strict=True))


def _copy(image: Image.Image, out: Pixels) -> None:
    """In bands, because converting it whole would hold three more copies of the picture."""
    rows, convert = max(1, _BAND_PIXELS // image.width), np.asarray if out.ndim == 2 else rgba_converter(image)
    for top in range(0, image.height, rows):
        out[top : top + rows] = convert(image.crop((0, top, image.width, min(top + rows, image.height))))
