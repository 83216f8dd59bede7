"""Aseprite has no clipping and no live effects. They are drawn into a new layer, and their own layers hidden."""

from bisect import bisect_left

import numpy as np

from core.base.geometry import Rect
from core.base.progress import Progress
from core.commands.pixels import ink_area
from core.compositor.cutout import cut_out
from core.exporters.writers.aseprite.art import Art
from core.model.document import Document
from core.model.layer import MAX_Z_INDEX, BlendMode, Cel, Layer
from core.model.sheet import Sheet

LayerArt = tuple[Layer, dict[int, Art]]  # its art is by frame id; its plane is not looked at


def baked(document: Document, layers: list[LayerArt], progress: Progress) -> list[LayerArt]:
    """`layers` are the document's. New ones have RGBA art, and negative ids."""
    sheet, result, added, number = document.sheet, list[LayerArt](), [], 0
    while number < len(sheet.layers):
        base, tops = sheet.layers[number], _with_clipped(sheet, number)
        end = sheet.subtree(tops[-1]).stop
        if base.reference or not (base.effects or any(sheet.layers[top].visible for top in tops[1:])):
            result.append(layers[number])
            number += 1
            continue
        blend = BlendMode.NORMAL if base.blend is BlendMode.PASS_THROUGH else base.blend
        cels = {id: Cel(cel.opacity, cel.z_index) for id, cel in base.cels.items() if id in base.adjusted_frames}
        new = Layer(f"{base.name} (baked)", base.plane, base.visible, opacity=base.opacity, blend=blend, cels=cels)
        own = [(layers[n][0].but(visible=False), layers[n][1]) if n in tops else layers[n] for n in range(number, end)]
        own.insert(base.background, (new.but(id=-base.id, parent=base.parent), _drawn(document, number, end, progress)))
        result += own
        added.append(number)
        number = end
    return [(_reaching_as_far(sheet, layer, added), art) for layer, art in result] if added else result


def _reaching_as_far(sheet: Sheet, layer: Layer, added: list[int]) -> Layer:
    """A z-index counts rows, so it grows by those that were added on its way, each above one of these layers."""
    if any(each.group and each.blend is not BlendMode.PASS_THROUGH for each in sheet.layers):
        added = [number for number in added if sheet.layers[number].parent == layer.parent]
    row = sheet.numbers[abs(layer.id)]

    def stretched(z_index: int) -> int:
        more = bisect_left(added, row + z_index) - bisect_left(added, row)
        return max(-MAX_Z_INDEX, min(z_index + more, MAX_Z_INDEX))

    return layer.but(
        cels={id: cel.but(z_index=stretched(cel.z_index)) if cel.z_index else cel for id, cel in layer.cels.items()}
    )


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
