"""Aseprite has no clipping and no live effects. They are drawn into a new layer, and their own layers hidden."""

import numpy as np

from core.base.geometry import Rect
from core.base.progress import Progress
from core.commands.pixels import ink_area
from core.compositor.cutout import cut_out
from core.exporters.writers.aseprite.art import Art
from core.model.document import Document
from core.model.layer import BlendMode, Cel, Layer
from core.model.sheet import Sheet

LayerArt = tuple[Layer, dict[int, Art]]  # its art is by frame id; its plane is not looked at


def baked(document: Document, layers: list[LayerArt], progress: Progress) -> list[LayerArt]:
    """`layers` are the document's. New ones have RGBA art, and negative ids."""
    sheet, result, number = document.sheet, list[LayerArt](), 0
    while number < len(sheet.layers):
        base, tops = sheet.layers[number], _with_clipped(sheet, number)
        end = sheet.subtree(tops[-1]).stop
        if base.reference or not (base.effects or any(sheet.layers[top].visible for top in tops[1:])):
            result.append(layers[number])
            number += 1
            continue
        for each in range(number, end):
            layer, art = layers[each]
            result.append((layer.but(visible=False) if each in tops else layer, art))
        blend = BlendMode.NORMAL if base.blend is BlendMode.PASS_THROUGH else base.blend
        cels = {id: Cel(cel.opacity, cel.z_index) for id, cel in base.cels.items() if id in base.adjusted_frames}
        new = Layer(f"{base.name} (baked)", base.plane, base.visible, opacity=base.opacity, blend=blend, cels=cels)
        result.append((new.but(id=-base.id, parent=base.parent), _drawn(document, number, end, progress)))
        number = end
    return result


def _with_clipped(sheet: Sheet, base: int) -> list[int]:
    """A layer's number, and those of the layers that are clipped to it."""
    tops = [base]
    while (after := sheet.subtree(tops[-1]).stop) < len(sheet.layers):
        if not sheet.layers[after].clipped or sheet.layers[after].parent != sheet.layers[base].parent:
            break
        tops.append(after)
    return tops


def _drawn(document: Document, start: int, end: int, progress: Progress) -> dict[int, Art]:
    """These layers by themselves, with the first at full strength."""
    base, *rest = document.sheet.layers[start:end]
    first = base.but(visible=True, opacity=255, blend=BlendMode.NORMAL, clipped=False, cels={})
    layers = (layer.but(parent=0) if layer.parent == base.parent else layer for layer in (first, *rest))
    alone = document.but(sheet=(sheet := document.sheet.but(layers=tuple(layers))))
    arts = {}
    for frame in document.frames.values():
        progress.report(0)
        inked = Rect.around(ink_area(alone, number, frame.rect) for number in sheet.pixel_layers)
        if not inked.empty:
            cutout = cut_out(alone, rect := inked.grown(sheet.effects_reach or 0).intersection(frame.rect))
            if art := Art.trimmed(rect.within(frame.rect).origin, np.asarray(cutout.stored * cutout.ink[..., None])):
                arts[frame.id] = art
    return arts
