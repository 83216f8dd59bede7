"""Ready-made mask files, which come beside a sprite in one of two conventions."""

from pathlib import Path

import numpy as np

from core.blit import Convention, Mode
from core.compositor.cutout import SOLID_ALPHA, cut_out
from core.document import Document
from core.errors import FileRefusal
from core.formats.images import read_rgba
from core.pixels import COLOUR_BITS, Bits, Pixels, as_words
from core.plane import Plane
from core.transparency import Mask, OwnAlpha

_CLEAR_LEAD = 0.1  # a smaller difference between the two readings is chance


def with_mask_file(document: Document, path: Path, convention: Convention | None) -> Document:
    """The document with this mask, drawn in mask mode. With no convention, it is recognised from the pair."""
    mask = read_rgba(path)
    width, height = document.sheet.size
    if mask.shape[:2] != (height, width):
        raise FileRefusal(path, f"the mask is {mask.shape[1]}x{mask.shape[0]}, but the sheet is {width}x{height}")
    white = _white_part(mask)
    convention = convention or recognise_convention(cut_out(document.but(transparency=OwnAlpha())).stored, white)
    figure = ~white if convention is Convention.AND_OR else white
    blit = document.stage.blit.but(mode=Mode.MASK, convention=convention)
    return document.but(transparency=Mask(Plane(figure * np.uint8(255))), stage=document.stage.but(blit=blit))


def recognise_convention(sprite: Pixels, white: Bits) -> Convention:
    """Which side of the mask is the ground, judged by the best evidence that tells the two apart."""
    colours = as_words(sprite) & COLOUR_BITS
    under_white, under_black = colours[white], colours[~white]
    border = np.concatenate([white[0], white[-1], white[:, 0], white[:, -1]])
    leads_of_and_or = (
        _share(sprite[..., 3][white] == 0) - _share(sprite[..., 3][~white] == 0),
        _share(under_white == 0) - _share(under_black == COLOUR_BITS),  # a prepared sprite's ground
        _flatness(under_white) - _flatness(under_black) if len(under_white) and len(under_black) else 0,
    )
    lead = next((lead for lead in leads_of_and_or if abs(lead) > _CLEAR_LEAD), _share(border) - 0.5)
    return Convention.AND_OR if lead >= 0 else Convention.OR_AND


def _white_part(mask: Pixels) -> Bits:
    light = mask[..., :3].sum(axis=2, dtype=np.uint16) >= 3 * 128
    solid = mask[..., 3] >= SOLID_ALPHA
    # A silhouette on a clear ground stands for one on the opposite colour.
    return np.where(solid, light, _share(light[solid]) < 0.5) if not solid.all() else light


def _share(bits: Bits) -> float:
    return np.count_nonzero(bits) / max(bits.size, 1)


def _flatness(colours: Pixels | np.ndarray[tuple[int], np.dtype[np.uint32]]) -> float:
    sample = colours[:: len(colours) // 4096 + 1]
    return float(np.unique(sample, return_counts=True)[1].max() / len(sample))
