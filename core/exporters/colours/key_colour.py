"""Chooses the colour, or the palette entry, that stands for "clear" in a file that has no alpha."""

from collections.abc import Container, Sequence

import numpy as np

from core.base.errors import UserError
from core.imaging.key_colours import unused_key_colour
from core.imaging.pixels import Rgb, Rgba, Words, hex_colour, word_of
from core.model.document import Document
from core.model.export_job import ExportJob
from core.model.transparency import Key

_SAMPLED_SIDE = 512


def key_colour(document: Document, job: ExportJob, used: Words) -> Rgb:
    """A colour that is not among `used`, which have no alpha: the job's, else the document's, else a usual one."""
    if job.key_colour:
        if word_of(job.key_colour) in used:
            raise UserError(f"the art uses {hex_colour(job.key_colour)}, so it cannot be the key; choose another")
        return job.key_colour
    for colour in own_key_colours(document):
        if word_of(colour) not in used:
            return colour
    flags = np.zeros(2**24, bool)
    flags[used] = True
    return unused_key_colour(flags)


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
