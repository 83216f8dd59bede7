"""Ready-made mask files, which come beside a sprite in one of two conventions."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from core.base.errors import FileError, UserError
from core.base.file_lookup import files_named
from core.base.geometry import Size, bands
from core.base.progress import Progress
from core.compositor.cutout import SOLID_ALPHA, cut_out
from core.imaging.pixels import COLOUR_BITS, Bits, Pixels, Words, as_words
from core.importers import images
from core.importers.file_groups import mask_names
from core.model.blit import BlitMode, Convention
from core.model.document import Document
from core.model.plane import Plane
from core.model.transparency import Mask, OwnAlpha

_SAMPLE_SIDE = 512
_NEARLY_ALL = 0.9
_BORDER_WEIGHT = 3  # a border that is all one side's outvotes one of the other signs, but not two


def with_mask_file(document: Document, path: Path, convention: Convention | None) -> Document:
    """The document with this mask, drawn in mask mode. With no convention, it is recognised from the pair."""
    white = _white_part(path, document.sheet.size)
    if convention is None:
        step = int(white.size**0.5 / _SAMPLE_SIDE) | 1
        border = np.concatenate([white[0], white[-1], white[:, 0], white[:, -1]])
        sprite = cut_out(document.but(transparency=OwnAlpha()), step=step).stored
        convention = _recognised(sprite, white[::step, ::step], _share(border))
    on_white = np.uint8(0 if convention is Convention.AND_OR else 255)
    figure = np.where(white, on_white, ~on_white)
    blit = document.stage.blit.but(mode=BlitMode.MASK, convention=convention)
    return document.but(transparency=Mask(Plane(figure)), stage=document.stage.but(blit=blit))


def mask_beside(sprite: Path) -> Path | None:
    with suppress(OSError):
        return next(files_named(sprite.parent, mask_names(sprite)), None)
    return None


def is_mask_of(sprite: Path, path: Path) -> bool:
    """Whether a picture is of the other's size, and all black and white. hero_m.png may be just the male hero."""
    with suppress(UserError):  # opening each by itself will say what is wrong
        mask = images.read(path, Progress()).document
        if mask.sheet.size == images.read(sprite, Progress()).document.sheet.size:
            return all(_is_black_and_white(cut_out(mask, band).stored) for band in bands(mask.sheet.rect))
    return False


def _is_black_and_white(pixels: Pixels) -> bool:
    colours = as_words(pixels) & COLOUR_BITS
    return bool(((colours == 0) | (colours == COLOUR_BITS) | (pixels[..., 3] == 0)).all())


def _recognised(sprite: Pixels, white: Bits, white_border: float) -> Convention:
    """Guesses which of the mask's colours is background: it runs round the edge, over clear or plain pixels."""
    clear, colours = sprite[..., 3] == 0, as_words(sprite) & COLOUR_BITS
    under_white, under_black = colours[white], colours[~white]
    lead = _share(clear[white]) - _share(clear[~white])  # of and-or, whose ground is white
    if abs(lead) < 0.5:
        prepared = int(_share(under_white == 0) > _NEARLY_ALL) - int(_share(under_black == COLOUR_BITS) > _NEARLY_ALL)
        lead = prepared + _is_plain(under_white) - _is_plain(under_black) + _BORDER_WEIGHT * (white_border - 0.5)
    return Convention.AND_OR if lead >= 0 else Convention.OR_AND


def _white_part(path: Path, size: Size) -> Bits:
    mask = images.read(path, Progress()).document
    if mask.sheet.size != size:
        raise FileError(path, "the mask is {}x{}, but the sheet is {}x{}".format(*mask.sheet.size, *size))
    white = np.empty((size.h, size.w), bool)
    solid = light = 0
    for band in bands(mask.sheet.rect):
        rgba = cut_out(mask, band).stored
        white[band.slices] = rgba[..., 0].astype(np.uint16) + rgba[..., 1] + rgba[..., 2] >= 3 * 128
        shown = rgba[..., 3] >= SOLID_ALPHA
        solid, light = solid + int(np.count_nonzero(shown)), light + int(np.count_nonzero(white[band.slices] & shown))
    if solid < white.size:  # a silhouette on a clear ground stands for one on the opposite colour
        for band in bands(mask.sheet.rect):
            white[band.slices][cut_out(mask, band).stored[..., 3] < SOLID_ALPHA] = 2 * light < solid
    return white


def _share(bits: Bits) -> float:
    return np.count_nonzero(bits) / max(bits.size, 1)


def _is_plain(colours: Words) -> int:
    return int(len(colours) > 0 and np.unique(colours, return_counts=True)[1].max() > _NEARLY_ALL * len(colours))
