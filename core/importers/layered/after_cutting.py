"""What a layered picture needs once it has its key and its frames."""

from collections.abc import Mapping

from core.base.geometry import Rect
from core.base.wording import list_text
from core.commands.source_tracking import cuts_of
from core.compositor.render_plan import render_plan
from core.importers.imported import Imported
from core.model.document import Document
from core.model.layer import BlendMode, Layer, Overflow
from core.model.sheet import Sheet
from core.model.source_digests import layer_records
from core.model.transparency import Key


def with_off_sheet_art(document: Document, art: Mapping[int, Overflow], frames: Mapping[int, Rect]) -> Document:
    """Each layer's art that lies off the sheet becomes the overflow of its cel in the nearest of these frames."""
    if not (art and frames):
        return document
    layers = list(document.sheet.layers)
    for id, overflow in art.items():
        area, number = Rect(*overflow.origin, *overflow.ink.size), document.sheet.numbers[id]
        frame, rect = min(frames.items(), key=lambda item: _distance(item[1], area))
        moved = overflow.but(origin=area.within(rect).origin)
        layers[number] = layers[number].with_cels({frame: layers[number].cel(frame).but(overflow=moved)})
    return document.but(sheet=document.sheet.but(layers=tuple(layers)))


def with_cels_placed(document: Document, imported: Imported) -> Document:
    """`document` is `imported` once cut. It gets the art off the sheet, which its source is recorded as holding too."""
    frames, source = cuts_of(document), document.source
    if source and not source.frames:
        as_read = with_off_sheet_art(imported.document, imported.off_sheet, frames).sheet
        document = document.but(source=source.but(cuts=frames, layers=layer_records(as_read, frames)))
    return with_off_sheet_art(document, imported.off_sheet, frames)


def with_covered_layers_hidden(document: Document) -> Document:
    """A key clears each layer by itself, so it would bare those that an opaque ground has always covered."""
    sheet = document.sheet
    if not isinstance(document.transparency, Key) or len(plan := render_plan(sheet)) < 2 or sheet.palette:
        return document
    grounds = (at for at in range(len(plan) - 1, 0, -1) if plan[at].opacity == 255 and _covers_all(plan[at].layer))
    covered = {item.number for item in plan[: next(grounds, 0)]}
    layers = tuple(layer.but(visible=False) if n in covered else layer for n, layer in enumerate(sheet.layers))
    return document.but(sheet=sheet.but(layers=layers)) if covered else document


def hidden_notes(before: Sheet, after: Sheet) -> tuple[str, ...]:
    names = [f"“{old.name}”" for old, new in zip(before.layers, after.layers, strict=True) if old.visible > new.visible]
    return (f"Hidden, so as not to show through the key colour above: {list_text(names)}.",) if names else ()


def _covers_all(layer: Layer) -> bool:
    pieces = layer.plane.pieces(layer.plane.rect)
    whole = sum(area.w * area.h for area, _ in pieces) == layer.plane.size.w * layer.plane.size.h
    return whole and layer.blend is BlendMode.NORMAL and all(pixels[..., 3].min() == 255 for _, pixels in pieces)


def _distance(rect: Rect, area: Rect) -> int:
    """Twice that between their centres, along x and y together."""
    return abs(rect.x + rect.right - area.x - area.right) + abs(rect.y + rect.bottom - area.y - area.bottom)
