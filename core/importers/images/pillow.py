"""The formats that Pillow decodes for us, with the corrections that exact pixels need."""

import io
import struct
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image, ImageFile, UnidentifiedImageError

from core.base.errors import UserError
from core.base.geometry import Size
from core.base.limits import check_frame_count, check_size
from core.base.progress import Progress
from core.codecs.binary import CUT_SHORT
from core.codecs.colour_spaces import rgb_profile
from core.imaging.colour_space import ColourSpace
from core.imaging.pixels import Pixels, Rgba
from core.importers.images.delays import as_played
from core.importers.images.depths import bits_of, converter, depth_notes
from core.importers.images.orientation import upright
from core.importers.imported import Imported
from core.importers.layout import SheetLayout, played_in_order
from core.model.document import Document
from core.model.sheet import Sheet

warnings.filterwarnings("ignore", category=UserWarning, module="PIL")  # of damaged metadata, which we never use

# Pillow's own order would import every plug-in, and one of those runs Ghostscript. TGA has no signature, so it is last.
_FORMATS = ("PNG", "JPEG", "PPM", "WEBP", "PCX", "PSD", "TIFF", "TGA")
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, IndexError, KeyError, TypeError, struct.error, zlib.error)
_BAND_PIXELS = 2**16
_MAPPED_MODES = {"P": "P", "RGBA": "RGBA", "RGB": "RGBX"}  # Pillow keeps RGB in four bytes, and sets the last to 255
_UNREAD = "this picture is cut short, or stored in a way that Spriteloom does not read; save it again as PNG"


class ReportingFile(io.BufferedReader):
    """Pillow decodes as it reads, so reading is where it can be followed and cancelled."""

    def __init__(self, file: io.FileIO | io.BytesIO, size: int, progress: Progress) -> None:
        super().__init__(file)
        self._progress, self._size = progress, size

    def read(self, size: int | None = -1) -> bytes:
        self._progress.report(self.tell(), self._size)
        return super().read(size)


def read(path: Path, progress: Progress) -> Imported:
    with ReportingFile(io.FileIO(path), path.stat().st_size, progress) as file, opened(file) as image:
        space = ColourSpace(rgb_profile(_profile(image)))
        several = image.format in ("WEBP", "TIFF") and getattr(image, "is_animated", False)
        if several and image.format == "WEBP":
            return Imported(_webp_animation(image, path.stem, progress).but(colour_space=space))
        notes = (*depth_notes(bits_of(image)), *["Only the first of its pages was opened."] * several)
        sheet = upright(_still(image, file), image.info.get("exif", b""))  # Pillow turns a TIFF itself
        return Imported(Document(sheet, colour_space=space), notes)


def decode(file: IO[bytes]) -> Sheet:
    """A still picture that is part of another file."""
    with opened(file) as image:
        return _still(image, file)


def open_any_size(file: IO[bytes], formats: tuple[str, ...]) -> ImageFile.ImageFile:
    Image.MAX_IMAGE_PIXELS = None  # core.base.limits decides, and its message gives the size
    return Image.open(file, formats=formats)


@contextmanager
def opened(file: IO[bytes]) -> Iterator[ImageFile.ImageFile]:
    """Only the header has been read. Whatever Pillow raises on a damaged file becomes a refusal."""
    try:
        with open_any_size(file, _FORMATS) as image:
            check_size(*image.size)
            yield image
    except UnidentifiedImageError as error:
        raise UserError(_UNREAD) from error
    except _DAMAGE as error:
        raise UserError(f"{CUT_SHORT} ({error})") from error


def _profile(image: Image.Image) -> bytes:
    profile = image.info.get("icc_profile")
    return profile if isinstance(profile, bytes) else b""


def covering(palette: tuple[Rgba, ...], indices: Pixels) -> tuple[Rgba, ...]:
    """The palette, with black for any index past its end."""
    return (*palette, *[(0, 0, 0, 255)] * (int(indices.max()) + 1 - len(palette)))


def _still(image: ImageFile.ImageFile, file: IO[bytes]) -> Sheet:
    if image.mode == "RGB" and "transparency" in image.info and bits_of(image) > 8:
        return _deep_keyed(image, file)
    pixels = np.zeros((image.height, image.width, *(() if image.mode == "P" else (4,))), np.uint8)
    if not _decode_in_place(image, pixels):
        _copy(image, pixels)
    palette = _palette(image)
    return Sheet.of(pixels, palette and covering(palette, pixels))


def _decode_in_place(image: ImageFile.ImageFile, pixels: Pixels) -> bool:
    """Hands Pillow our array as the picture's memory, which halves the peak. False if it used its own."""
    keyed = image.mode == "RGB" and "transparency" in image.info
    if image.format != "PNG" or image.mode not in _MAPPED_MODES or keyed:
        return False
    mode = _MAPPED_MODES[image.mode]
    image.im = memory = Image.frombuffer(mode, image.size, pixels, "raw", mode, 0, 1).im
    image.load()
    return image.im is memory


def _deep_keyed(image: ImageFile.ImageFile, file: IO[bytes]) -> Sheet:
    """The clear colour is given in 16 bits, and Pillow keeps only the high bytes; so decode the low ones too."""
    high, low = np.divmod(image.info.pop("transparency"), 256)
    pixels = np.array(image.convert("RGBA"))
    with opened(file) as again:
        again.tile = [tile._replace(args="RGB;16L") for tile in again.tile]
        pixels[((pixels[..., :3] == high) & (np.asarray(again) == low)).all(2), 3] = 0
    return Sheet.of(pixels)


def _webp_animation(image: ImageFile.ImageFile, name: str, progress: Progress) -> Document:
    count = getattr(image, "n_frames", 1)
    check_frame_count(count)
    layout = SheetLayout([Size(*image.size)] * count)
    pixels, durations = layout.blank(), []
    for number, rect in enumerate(layout.rects):
        progress.report(number, count)
        image.seek(number)
        _copy(image, pixels[rect.slices])  # its duration is known only once it is loaded
        durations.append(as_played(Fraction(image.info["duration"], 1000)))
    return layout.document(Sheet.of(pixels), [played_in_order(name, durations, image.info.get("loop", 0))])


def _palette(image: Image.Image) -> tuple[Rgba, ...] | None:
    if image.mode != "P":
        return None
    sample = image.crop((0, 0, 1, 1))
    sample.apply_transparency()
    values = sample.getpalette("RGBA") or [0, 0, 0, 255]
    return tuple(zip(values[0::4], values[1::4], values[2::4], values[3::4], strict=True))


def _copy(image: Image.Image, out: Pixels) -> None:
    """In bands, because converting it whole would hold three more copies of the picture."""
    rows, convert = max(1, _BAND_PIXELS // image.width), np.asarray if out.ndim == 2 else converter(image)
    for top in range(0, image.height, rows):
        out[top : top + rows] = convert(image.crop((0, top, image.width, min(top + rows, image.height))))
