"""Commands that make one layer of several."""

from collections.abc import Collection

import numpy as np

from core.base.errors import UserError
from core.base.geometry import Rect
from core.commands.inks import erased_pixel, stored_colours
from core.commands.jobs import follow_layer_paths
from core.commands.layers import move_layers, outermost
from core.commands.mask import remove_mask
from core.commands.pixels import (
    check_unlocked,
    cut_layer,
    drawn_areas,
    ink_areas,
    make_clear,
    store,
    with_layer,
    with_layers,
    with_plane,
)
from core.compositor.cutout import cut_out
from core.compositor.render_plan import hidden_by, shown_layers
from core.imaging.pixels import as_words
from core.imaging.region import Region, RegionPixels
from core.model.animation import Frame
from core.model.document import Document
from core.model.layer import BlendMode, Cel, Layer, Overflow
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.transparency import Key, Mask, OwnAlpha


def merge_down(document: Document, layer: int) -> Document:
    """With the layer or group below it in its own group."""
    siblings = document.sheet.members_of(next(document.sheet.groups_of(layer), None))
    if layer == siblings[0]:
        raise UserError("there is no layer below this one to merge it into")
    return merge_layers(document, [siblings[siblings.index(layer) - 1], layer])


def merge_layers(document: Document, chosen: Collection[int]) -> Document:
    """These layers and groups become one layer that looks as they did together.

    It takes the place, name and blend mode of the lowest.
    """
    sheet, numbers = document.sheet, document.sheet.with_members(chosen)
    _check_mergeable(document, numbers)
    at, lowest = numbers[0], sheet.layers[numbers[0]]
    parts = remove_mask(document).but(sheet=_by_themselves(sheet, numbers))
    merged = lowest.but(opacity=255, group=False, collapsed=False, effects=None, cels={})
    if merged.blend is BlendMode.PASS_THROUGH:
        merged = merged.but(blend=BlendMode.NORMAL)
    result = with_layers(
        document, [merged if n == at else each for n, each in enumerate(sheet.layers) if n not in numbers[1:]]
    )
    if lowest.group:
        result, value = erased_pixel(result, at)
        result = with_plane(result, at, Plane.filled(sheet.size, value))
    result = _draw(parts, result, at)
    records = _records(parts)
    for frame in {frame for layer in parts.sheet.layers for frame in layer.overflows}:
        result, overflow = _merged_overflow(parts, result, frame)
        records[frame] = records.get(frame, Cel()).but(overflow=overflow)
    result = with_layer(result, at, result.sheet.layers[at].with_cels(records))
    return follow_layer_paths(document, result)


def flatten_layers(document: Document) -> Document:
    """All that shows becomes one layer. Hidden and reference layers are kept, outside any group that is merged."""
    sheet = document.sheet
    shown = {each for number in shown_layers(sheet) for each in (number, *sheet.groups_of(number))}
    if len(shown) < 2:
        raise UserError("there is nothing to flatten: fewer than two layers show")
    kept = outermost(sheet, set(range(len(sheet.layers))) - shown)
    lowest = min(shown.intersection(sheet.pixel_layers))
    for below in (True, False):
        numbers = [document.sheet.numbers[sheet.layers[n].id] for n in kept if (n < lowest) == below]
        document = move_layers(document, numbers, None, 0 if below else len(sheet.layers))
    return merge_layers(document, {document.sheet.numbers[sheet.layers[number].id] for number in shown})


def _check_mergeable(document: Document, numbers: list[int]) -> None:
    if len(numbers) < 2:
        raise UserError("select two or more layers, or a group, to merge")
    for number in numbers:
        layer = document.sheet.layers[number]
        check_unlocked(document, number)
        if (hidden := hidden_by(document.sheet, number)) and not hidden.visible:
            raise UserError(f"the layer “{hidden.name}” is hidden; show it first, to see what merging will make")
        if layer.effects and isinstance(document.transparency, Mask):
            raise UserError(f"bake the effects of “{layer.name}” first, so that the mask takes them in")
        if layer.reference:
            raise UserError(f"“{layer.name}” is a reference layer, which is no part of the art; make it a normal one")


def _by_themselves(sheet: Sheet, numbers: list[int]) -> Sheet:
    """Only these layers. The lowest keeps its blend mode and clipping for the merged layer, so has none here."""
    lowest, *others = (sheet.layers[number] for number in numbers)
    ids = {lowest.id, *(layer.id for layer in others)}
    alone = [lowest.but(parent=0, clipped=False, blend=lowest.blend if lowest.group else BlendMode.NORMAL)]
    for layer in others:
        on_top = layer.parent not in ids
        alone.append(layer.but(parent=0, clipped=layer.clipped and not lowest.clipped) if on_top else layer)
    return sheet.but(layers=tuple(alone))


def _draw(parts: Document, document: Document, at: int) -> Document:
    """Make layer `at` show what `parts` do. Pixels that come through unblended are copied as they are stored."""
    sheet, rule = parts.sheet, parts.transparency
    for rect in drawn_areas(parts):
        shown, pixels = cut_out(parts, rect), document.sheet.layers[at].plane.read(rect).copy()
        blended = ink = shown.ink
        for number in shown_layers(sheet):
            own = cut_layer(parts, number, rect)
            same = ink & own.ink & (as_words(own.stored) == as_words(shown.stored))
            pixels[same], blended = sheet.layers[number].plane.read(rect)[same], blended & ~same
        if blended.any():
            document, pixels[blended] = stored_colours(document, shown.stored[blended])
        document = store(document, at, Region(rect, ink), pixels)
    # Where cels are fully faded, or two layers together shut in ground that each left open, nothing must show.
    if any(not layer.opacity or layer.cels for layer in sheet.layers) or (isinstance(rule, Key) and rule.outside_only):
        for area in ink_areas(document, at):
            stray = cut_layer(remove_mask(document), at, area).ink & ~cut_out(parts, area).ink
            document = make_clear(document, at, Region(area, stray))
    return document


def _records(parts: Document) -> dict[int, Cel]:
    """The lowest layer's z-index, the first user data, and a link wherever all the layers' cels were alike."""
    layers = [(number, parts.sheet.layers[number]) for number in parts.sheet.pixel_layers]
    links: dict[object, int] = {}
    records = {}
    for id in sorted({frame for _, layer in layers for frame in layer.cels} & parts.frames.keys()):
        cels, rect = [layer.cel(id) for _, layer in layers], parts.frames[id].rect
        alike = tuple(
            (cel.link, cel.z_index) if cel.link else id if cel.overflow or cut_layer(parts, n, rect).ink.any() else None
            for (n, _), cel in zip(layers, cels, strict=True)
        )
        link = links.setdefault((rect.size, alike), len(links) + 1) if any(cel.link for cel in cels) else 0
        notes = next((cel.user_data for cel in cels if cel.user_data != Cel().user_data), cels[0].user_data)
        records[id] = Cel(z_index=cels[0].z_index, link=link, user_data=notes)
    return records


def _merged_overflow(parts: Document, document: Document, frame: int) -> tuple[Document, Overflow | None]:
    """Blends the cels' overflows as a small sheet of their own."""
    arts = [(cel.overflow.art if (cel := layer.cel(frame)).overflow else None) for layer in parts.sheet.layers]
    rect = Rect.around(art.region.rect for art in arts if art)
    layers: list[Layer] = []
    for layer, art in zip(parts.sheet.layers, arts, strict=True):
        plane = Plane.filled(rect.size, np.zeros(4, np.uint8))
        if art:
            plane = plane.written(
                art.region.rect.within(rect).origin, parts.sheet.colours_of(art.pixels), art.region.bits
            )
        layers.append(layer.but(plane=plane, effects=None))
    frames = {frame: Frame.standing(frame, Rect(0, 0, *rect.size))}
    shown = cut_out(Document(parts.sheet.but(layers=tuple(layers), palette=None), OwnAlpha(), frames))
    stored = np.zeros(shown.stored.shape if document.sheet.palette is None else shown.ink.shape, np.uint8)
    document, stored[shown.ink] = stored_colours(document, shown.stored[shown.ink])
    return document, Overflow.of(RegionPixels(Region(rect, shown.ink), stored))
