"""Commands that set live effects, and turn them into pixels."""

from collections.abc import Collection
from typing import Any

import numpy as np

from core.base.errors import UserError
from core.commands.inks import stored_colours
from core.commands.layer_merge import merge_layers
from core.commands.layers import add_layer_above, group_layers, set_layer, set_layers
from core.commands.pixels import check_unlocked, drawn_areas, plane_of, show_pixels, with_layers
from core.compositor.cutout import cut_out
from core.imaging.pixels import as_words
from core.imaging.region import Region
from core.model.document import Document
from core.model.effects import Effects
from core.model.layer import BlendMode, Layer


def set_effects(document: Document, chosen: Collection[int], **effects: Any) -> Document:
    """Sets these layers' `outline`, `shadow` or `overlay`, or with None removes it. Their other effects stay."""
    for number in chosen:
        new = (document.sheet.layers[number].effects or Effects()).but(**effects)
        document = set_layer(document, number, effects=None if new == Effects() else new)
    return document


def remove_effects(document: Document, chosen: Collection[int]) -> Document:
    """From these layers and all that they hold."""
    return set_layers(document, document.sheet.with_members(chosen), effects=None)


def bake_effects(document: Document, chosen: Collection[int]) -> Document:
    """The effects of these layers, and of all that they hold, become pixels. The sheet looks the same.

    A group's go on a new layer at its top. Only where that cannot look the same is the group merged.
    """
    numbers = [number for number in document.sheet.with_members(chosen) if document.sheet.layers[number].effects]
    if not numbers:
        raise UserError("there are no live effects on the selected layers to bake")
    for number in numbers:
        check_unlocked(document, number)
    for number in reversed(numbers):  # members before their group, and no number changes before its turn
        document = _bake(_with_clipped_in_a_group(document, number), number)
    return document


def _with_clipped_in_a_group(document: Document, number: int) -> Document:
    """Layers that are clipped to this one would paint over its baked effects, so a group of them all takes those."""
    sheet, base = document.sheet, document.sheet.layers[number]
    above = [n for n in sheet.members_of(next(sheet.groups_of(number), None)) if n > number]
    followers = above[: next((count for count, n in enumerate(above) if not sheet.layers[n].clipped), len(above))]
    if base.clipped or not followers:
        return document
    plain = set_layer(document, number, effects=None, opacity=255, blend=BlendMode.NORMAL, visible=True)
    grouped = group_layers(plain, [number, *followers])
    blend = BlendMode.NORMAL if base.blend is BlendMode.PASS_THROUGH else base.blend
    return set_layer(grouped, number, effects=base.effects, opacity=base.opacity, blend=blend, visible=base.visible)


def _bake(document: Document, number: int) -> Document:
    sheet, own = document.sheet, document.sheet.layers[number]
    members = [sheet.layers[member] for member in sheet.subtree(number)[1:]]
    alone = Layer(own.name, own.plane, id=own.id, group=own.group, effects=own.effects)
    live, plain = (with_layers(document, [each, *members]) for each in (alone, alone.but(effects=None)))
    blend = BlendMode.NORMAL if own.blend is BlendMode.PASS_THROUGH else own.blend  # as it was drawn, with effects
    result, target = set_layer(document, number, effects=None, blend=blend), number
    if own.group:
        target = sheet.subtree(number).stop
        result = set_layer(add_layer_above(set_layer(result, number, collapsed=False), number), target, name="Effects")
    for area in drawn_areas(live):
        after, before = cut_out(live, area), cut_out(plain, area)
        changed = after.ink & (~before.ink | (as_words(after.stored) != as_words(before.stored)))
        if own.group and (changed & before.ink & (after.stored[..., 3] < 255)).any():
            return _merged(document, number)
        pixels = np.array(plane_of(result, target).read(area))
        result, pixels[changed] = stored_colours(result, after.stored[changed])
        result = show_pixels(result, target, Region(area, changed), pixels)
    return result


def _merged(document: Document, group: int) -> Document:
    own = document.sheet.layers[group]
    merged = merge_layers(set_layer(document, group, opacity=255, visible=True), [group])
    return set_layer(merged, group, opacity=own.opacity, visible=own.visible)
