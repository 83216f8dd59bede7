"""A document's layers as one, for formats that have no layers. Palette indices are kept wherever they can be."""

import numpy as np

from core.base.geometry import Rect, bands
from core.compositor.cutout import Cutout, cut_out, is_blank_where_unwritten
from core.compositor.render_plan import shown_layers, sole_layer
from core.imaging.pixels import Pixels, as_words
from core.model.document import Document
from core.model.sheet import Sheet
from core.model.transparency import Key


def shown_indices(document: Document, rect: Rect, cutout: Cutout) -> Pixels:
    """For each pixel of an indexed sheet's cutout, the index in the topmost layer that shows its colour.

    A colour that none of them has, such as an effect's, is looked up in the palette. Failing that the index is wrong.
    """
    sheet, rule = document.sheet, document.transparency
    if layer := sole_layer(sheet):
        return layer.plane.read(rect)
    planes = [sheet.layers[number].plane for number in shown_layers(sheet)]
    indices = planes[0].read(rect).copy() if planes else np.zeros((rect.h, rect.w), np.uint8)
    for plane in planes[1:]:
        area = plane.bounds(rect) if is_blank_where_unwritten(document, plane) else rect
        stored, part = plane.read(area), area.within(rect).slices
        if stored.size:
            same = (as_words(sheet.colours_of(stored)) == as_words(cutout.stored[part])) & (
                cutout.stored[part][..., 3] > 0
            )
            if isinstance(rule, Key):
                same &= ~rule.matches(stored, sheet.palette_table)
            np.copyto(indices[part], stored, where=same)
    wanted = as_words(cutout.stored)
    if (unmatched := cutout.ink & (as_words(sheet.colours_of(indices)) != wanted)).any():
        entries = np.arange(len(sheet.palette or ()), dtype=np.uint8)
        if isinstance(rule, Key):
            entries = entries[~rule.matches(entries, sheet.palette_table)]
        words, firsts = np.unique(as_words(sheet.colours_of(entries)), return_index=True)
        if len(words):
            indices[unmatched] = entries[firsts[np.searchsorted(words, wanted[unmatched]).clip(max=len(words) - 1)]]
    return indices


def flat_sheet(document: Document, rect: Rect | None = None) -> Sheet:
    """One layer that is stored as the document's pixels are, key colour and all. It is RGBA if layers mix colours.

    It covers `rect`, by default the whole sheet.
    """
    sheet, rect = document.sheet, rect or document.sheet.rect
    if layer := sole_layer(sheet):
        return Sheet.of(np.ascontiguousarray(layer.plane.read(rect)), sheet.palette)
    colours = np.empty((rect.h, rect.w, 4), np.uint8)
    indices = None if sheet.palette is None else np.empty((rect.h, rect.w), np.uint8)
    for band in bands(rect):
        cutout, rows = cut_out(document, band), band.within(rect).slices
        colours[rows] = cutout.stored
        if indices is not None:
            indices[rows] = shown_indices(document, band, cutout)
            if not np.array_equal(as_words(sheet.colours_of(indices[rows])), as_words(cutout.stored)):
                indices = None
    return Sheet.of(colours) if indices is None else Sheet.of(indices, sheet.palette)
