"""A document's layers as plain RGBA, for a format that has no cels, clipping, effects, key or mask."""

from collections.abc import Iterator

import numpy as np

from core.base.geometry import Point, Rect, bands
from core.base.progress import Progress
from core.compositor.blending import faded
from core.compositor.cutout import cut_out, is_blank_where_unwritten
from core.compositor.render_plan import shown_layers
from core.imaging.pixels import Pixels, ink_bounds, visibly_different
from core.model.document import Document
from core.model.effects import Effects
from core.model.layer import BlendMode, Layer
from core.model.plane import Plane
from core.model.sheet import Arithmetic, Sheet

CORRECTIONS = "Corrections"
_TOLERANCE = 2  # levels, for rounding
_CLEAR = np.zeros(4, np.uint8)


def baked_layers(document: Document, progress: Progress) -> tuple[Sheet, int]:
    """A sheet with the standard arithmetic, and how many pixels its layers alone would show wrongly.

    Those pixels, if there are any, are in a further layer on top.
    """
    sheet, blank = document.sheet, Plane.filled(document.sheet.size, _CLEAR)
    layers = [
        layer.but(plane=blank.with_pieces(_pieces(document, layer)), cels={}, clipped=False, effects=None)
        for layer in progress.through(sheet.layers)
    ]
    plain, bases = Sheet(tuple(layers), arithmetic=Arithmetic.STANDARD), dict[int, int]()
    for number, layer in enumerate(sheet.layers):
        if not layer.clipped or layer.parent not in bases:
            bases[layer.parent] = number
            continue
        base = bases[layer.parent]
        for member in sheet.subtree(number):
            layers[member] = layers[member].but(plane=blank.with_pieces(_clipped(plain, layers[member].plane, base)))
        layers[number] = layers[number].but(visible=layer.visible and sheet.layers[base].visible)
        plain = plain.but(layers=tuple(layers))
    return _corrected(document, plain, progress)


def _pieces(document: Document, layer: Layer) -> Iterator[tuple[Point, Pixels]]:
    """The layer's art with the transparency rule, its live effects and its cels' opacity applied."""
    shown, reach = Layer(layer.name, layer.plane, id=1, effects=layer.effects), (layer.effects or Effects()).reach
    alone, whole = document.but(sheet=document.sheet.but(layers=(shown,))), document.sheet.rect
    faint = [(document.frames[id].rect, cel.opacity) for id, cel in layer.cels.items() if cel.opacity < 255]
    sparse = is_blank_where_unwritten(document, layer.plane)
    for band in () if layer.group else bands(whole):
        area = layer.plane.bounds(band.grown(reach)) if sparse else band
        if area.empty or (area := area.grown(reach).intersection(band)).empty:
            continue
        pixels = cut_out(alone, area).keyed
        for rect, opacity in faint:
            if not (part := rect.intersection(area)).empty:
                pixels[part.within(area).slices] = faded(pixels[part.within(area).slices], opacity)
        yield from _inked(area, pixels)


def _clipped(sheet: Sheet, plane: Plane, base: int) -> Iterator[tuple[Point, Pixels]]:
    first, *members = (sheet.layers[number] for number in sheet.subtree(base))
    first = first.but(parent=0, visible=True, reference=False, blend=BlendMode.NORMAL)
    alone = Document(sheet.but(layers=(first, *members)))
    for area, pixels in plane.pieces(plane.rect):
        pixels = pixels.copy()
        pixels[..., 3] = (pixels[..., 3] * cut_out(alone, area).stored[..., 3].astype(np.uint16) + 127) // 255
        yield from _inked(area, pixels)


def _corrected(document: Document, sheet: Sheet, progress: Progress) -> tuple[Sheet, int]:
    """An opaque pixel on top hides what is wrong. Under one that is not, the shown layers are cleared."""
    layers, top, count = list(sheet.layers), Plane.filled(sheet.size, _CLEAR), 0
    for band in progress.through(list(bands(sheet.rect))):
        wanted = cut_out(document, band).keyed
        wrong = visibly_different(wanted, cut_out(Document(sheet), band).stored, _TOLERANCE)
        count += int(np.count_nonzero(wrong))
        top = top.written(band.origin, wanted, wrong & (wanted[..., 3] > 0))
        if (soft := wrong & (wanted[..., 3] < 255)).any():
            nothing = np.zeros_like(wanted)
            for number in shown_layers(sheet):
                layers[number] = layers[number].but(plane=layers[number].plane.written(band.origin, nothing, soft))
    return sheet.but(layers=(*layers, Layer(CORRECTIONS, top))) if count else sheet, count


def _inked(area: Rect, pixels: Pixels) -> Iterator[tuple[Point, Pixels]]:
    if not (ink := ink_bounds(pixels[..., 3] > 0)).empty:
        art = pixels[ink.slices]
        yield ink.moved(*area.origin).origin, art * (art[..., 3:] > 0)
