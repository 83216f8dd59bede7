"""Photoshop's PSD and PSB files, as one flat picture or layer by layer. psd-tools takes the file apart."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from psd_tools import PSDImage
from psd_tools.compression import PSDDecompressionWarning
from psd_tools.constants import ColorMode, Resource

from core.base.errors import UserError
from core.base.limits import check_size
from core.base.progress import Cancelled, Progress
from core.codecs.binary import CUT_SHORT, Cursor
from core.codecs.psd.colours import RgbConversion
from core.codecs.psd.flattened import composed_bands, is_blank, stored_bands, stored_planes
from core.codecs.records import StillPicture
from core.imaging.pixels import Pixels

logging.getLogger("psd_tools").addHandler(logging.NullHandler())  # or its remarks would go to stderr

_HEADER_BYTES = 26
_COMPOSED_NOTE = (
    "It holds no flattened picture, so its layers were put together here, and effects may differ. "
    "Saving it with Maximize Compatibility stores one."
)


def decode(file: Any, progress: Progress) -> StillPicture:
    height, width = Cursor(file.read(_HEADER_BYTES)).fields("14xII4x", ">")
    check_size(width, height)
    file.seek(0)
    progress.report(0)
    with refusing_damage(), io.BufferedReader(file) as buffered:
        return _flattened(PSDImage.open(buffered), progress)


def _flattened(psd: PSDImage, progress: Progress) -> StillPicture:
    if psd.color_mode is ColorMode.INDEXED:
        return _indexed(psd)._replace(colour_space=RgbConversion(psd).colour_space)
    conversion, pixels = RgbConversion(psd), np.empty((psd.height, psd.width, 4), np.uint8)
    planes = stored_planes(psd) if psd.has_preview() or not len(psd) else None
    # Some programs store a blank picture, and do not say that it is only a stand-in.
    bands = composed_bands(psd) if planes is None or (len(psd) and is_blank(planes)) else stored_bands(psd, planes)
    notes = [*conversion.notes, _COMPOSED_NOTE] if planes is None else conversion.notes
    for rows, colour, alpha in bands:
        progress.report(rows.start, psd.height)
        pixels[rows] = conversion.rgba(colour, alpha)
    return StillPicture(pixels, None, conversion.colour_space, tuple(notes))


def _indexed(psd: PSDImage) -> StillPicture:
    indices: Pixels = stored_planes(psd)[0].astype(np.uint8)
    table = np.frombuffer(psd.low_level.color_mode_data.value, np.uint8).reshape(3, 256).T.tolist()
    count = psd.image_resources.get_data(Resource.INDEXED_COLOR_TABLE_COUNT) or len(table)
    clear = psd.image_resources.get_data(Resource.TRANSPARENCY_INDEX)
    used = table[: max(count, int(indices.max()) + 1)]
    return StillPicture(indices, tuple((r, g, b, 0 if index == clear else 255) for index, (r, g, b) in enumerate(used)))


@contextmanager
def refusing_damage() -> Iterator[None]:
    """psd-tools has no error class of its own, and only warns when it puts black in place of a damaged channel."""
    warnings.filterwarnings("error", category=PSDDecompressionWarning)
    try:
        with np.errstate(all="ignore"):
            yield
    except (UserError, Cancelled, MemoryError):
        raise
    except Exception as error:
        raise UserError(f"{CUT_SHORT} ({str(error)[:200]})") from error
