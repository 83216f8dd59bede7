"""Chooses the colour, or the palette entry, that stands for "clear" in a file that has no alpha."""

from collections.abc import Container, Sequence
from itertools import chain

import numpy as np

from core.base.errors import UserError
from core.imaging.pixels import Rgb, Rgba, Words, hex_colour, word_of
from core.model.document import Document
from core.model.export_job import ExportJob
from core.model.transparency import Key

_USUAL_KEYS = (255, 0, 255), (0, 255, 0), (0, 255, 255)
_SAMPLED_SIDE = 512


def key_colour(document: Document, job: ExportJob, used: Words) -> Rgb:
    """A colour that is not among `used`, which have no alpha: the job's, else the document's, else a usual one."""
    if job.key_colour:
        if word_of(job.key_colour) in used:
            raise UserError(f"the art uses {hex_colour(job.key_colour)}, so it cannot be the key; choose another")
        return job.key_colour
    for colour in chain(own_key_colours(document), _USUAL_KEYS):
        if word_of(colour) not in used:
            return colour
    free = np.ones(2**24, bool)
    free[used] = False
    start = int(word_of(_USUAL_KEYS[0]))  # look down from magenta, so that the key still looks like one
    found = (start - int(np.roll(free, -start - 1)[::-1].argmax())) % 2**24
    if not free[found]:
        raise UserError("the art uses every colour, so none is left for a key")
    red, green, blue = found.to_bytes(3, "little")
    return red, green, blue


def own_key_colours(document: Document) -> list[Rgb]:
    rule, palette = document.transparency, document.sheet.palette
    if not isinstance(rule, Key):
        return []
    by_index = [palette[rule.index][:3]] if palette and rule.index is not None and rule.index < len(palette) else []
    return by_index + [colours.low for colours in rule.ranges]


def own_clear_index(document: Document, palette: Sequence[Rgba], used: Container[int]) -> int | None:
    """The sheet's commonest palette index that is clear and is not among `used`."""
    sheet, rule = document.sheet, document.transparency
    clear = np.array([colour[3] == 0 for colour in palette])
    if isinstance(rule, Key):
        clear |= rule.matches(np.arange(len(palette), dtype=np.uint8), sheet.palette_table)
    sample = sheet.layers[sheet.pixel_layers[0]].plane.read(step=max(sheet.size) // _SAMPLED_SIDE + 1)
    counts = np.bincount(sample.ravel(), minlength=len(palette))
    free = [index for index in np.flatnonzero(clear).tolist() if index not in used]
    return max(free, key=lambda index: counts[index], default=None)
