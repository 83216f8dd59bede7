"""Commands on the stack of layers. Each takes layers by number."""

from collections.abc import Collection, Sequence
from itertools import count
from typing import Any

from core.base.errors import UserError
from core.base.geometry import Rect, bands
from core.base.limits import MAX_GROUP_DEPTH, check_layer_count
from core.base.names import tidied, unused_name
from core.commands.inks import erased_pixel
from core.commands.jobs import follow_layer_paths
from core.commands.layout import grow_to_hold
from core.commands.pixels import (
    MASK,
    NO_FIGURE,
    check_unlocked,
    covered_by_others,
    ink_areas,
    place_cutout,
    plane_of,
    store,
    with_layer,
    with_layers,
    with_plane,
)
from core.compositor.blending import combined_opacity
from core.compositor.cutout import cut_out
from core.imaging.region import Region
from core.model.animation import shift_between
from core.model.document import Document
from core.model.layer import BlendMode, Layer
from core.model.plane import Plane
from core.model.sheet import Sheet
from core.model.transparency import Mask


def add_layer(document: Document, at: int, name: str | None = None) -> Document:
    """A blank layer, which gets the number `at`: just below the layer that had it, or on top of all."""
    layers = document.sheet.layers
    return _add_blank(document, at, name, parent=layers[at].parent if at < len(layers) else 0)


def add_layer_above(document: Document, layer: int, group: bool = False) -> Document:
    """A blank layer or an empty group above this one, or at the top of it if it is an open group."""
    below = document.sheet.layers[layer]
    parent = below.id if below.group and not below.collapsed else below.parent
    clipped = _is_under_clipped(document.sheet, layer) and parent == below.parent  # or they would clip to the new one
    add = _add_group if group else _add_blank
    return add(document, document.sheet.subtree(layer).stop, parent=parent, clipped=clipped)


def duplicate_layers(document: Document, chosen: Collection[int]) -> Document:
    """Each copy comes just above its original. A group is copied with all that it holds."""
    for number in reversed(outermost(document.sheet, chosen)):
        sheet, span = document.sheet, document.sheet.subtree(number)
        originals = sheet.layers[span.start : span.stop]
        ids = dict(zip((layer.id for layer in originals), count(document.next_layer_id), strict=False))
        copies = [layer.but(id=ids[layer.id], parent=ids.get(layer.parent, layer.parent)) for layer in originals]
        copies[0] = copies[0].but(name=_unused_name(sheet, f"{copies[0].name} copy"), background=False)
        document = _restacked(document, [*sheet.layers[: span.stop], *copies, *sheet.layers[span.stop :]])
    return document


def delete_layers(document: Document, chosen: Collection[int]) -> Document:
    """A group goes with all that it holds."""
    doomed = document.sheet.with_members(chosen)
    if set(doomed).issuperset(document.sheet.pixel_layers):
        raise UserError("a sheet needs one layer, so the last cannot be deleted")
    for number in doomed:
        check_unlocked(document, number)
    for number in reversed(doomed):
        layers = document.sheet.layers
        if isinstance(document.transparency, Mask) and not layers[number].group:
            document = _without_silhouette(document, number)
        document = with_layers(document, (*layers[:number], *layers[number + 1 :]))
    return document


def set_layer(document: Document, layer: int, **fields: Any) -> Document:
    old = document.sheet.layers[layer]
    if all(getattr(old, name) == value for name, value in fields.items()):
        return document
    if fields.get("background") and (layer or old.group):
        raise UserError("only the bottom layer, outside any group, can be the background")
    if fields.get("blend") is BlendMode.PASS_THROUGH and not old.group:
        raise UserError(f"“{old.name}” is not a group, so it cannot pass through")
    return with_layer(document, layer, old.but(**fields))


def set_layers(document: Document, chosen: Collection[int], **fields: Any) -> Document:
    for number in chosen:
        document = set_layer(document, number, **fields)
    return document


def rename_layer(document: Document, layer: int, name: str) -> Document:
    """Export jobs name their layers, so they follow, and the name must be new in the layer's group."""
    name, old = tidied(name), document.sheet.layers[layer]
    if not name:
        raise UserError("a layer needs a name")
    if name != old.name and any((other.name, other.parent) == (name, old.parent) for other in document.sheet.layers):
        raise UserError(f"there is already a layer called “{name}”")
    return follow_layer_paths(document, set_layer(document, layer, name=name))


def move_layers(document: Document, chosen: Collection[int], group: int | None, place: int) -> Document:
    """Into a group, or with None out of all, above the lowest `place` of the members that it has now."""
    sheet, tops = document.sheet, outermost(document.sheet, chosen)
    moving, members = set(sheet.with_members(tops)), sheet.members_of(group)
    if group in moving:
        raise UserError("a group cannot be put inside itself")
    end = len(sheet.layers) if group is None else sheet.subtree(group).stop
    at, parent = members[place] if place < len(members) else end, 0 if group is None else sheet.layers[group].id
    moved = [sheet.layers[n].but(parent=parent) if n in tops else sheet.layers[n] for n in sorted(moving)]
    below, above = (
        [sheet.layers[n] for n in part if n not in moving] for part in (range(at), range(at, len(sheet.layers)))
    )
    layers = [*below, *moved, *above]
    unmoved = [(layer.id, layer.parent) for layer in layers] == [(layer.id, layer.parent) for layer in sheet.layers]
    return document if unmoved else _restacked(document, layers)


def shift_layers(document: Document, chosen: Collection[int], up: bool) -> Document:
    """One place up or down, past a neighbour; from the end of a group, out of it."""
    sheet, tops = document.sheet, outermost(document.sheet, chosen)
    leader = tops[-1] if up else tops[0]
    group = next(sheet.groups_of(leader), None)
    members = sheet.members_of(group)
    if leader != members[-1 if up else 0]:
        return move_layers(document, tops, group, members.index(leader) + (2 if up else -1))
    if group is None:
        return document
    outer = next(sheet.groups_of(group), None)
    return move_layers(document, tops, outer, sheet.members_of(outer).index(group) + up)


def group_layers(document: Document, chosen: Collection[int]) -> Document:
    """Into a new group at the place of the topmost. It passes through, so neighbours look as they did."""
    tops, id = outermost(document.sheet, chosen), document.next_layer_id
    ids, top = [document.sheet.layers[number].id for number in tops], document.sheet.layers[tops[-1]]
    at = document.sheet.subtree(tops[-1]).stop
    clipped = all(document.sheet.layers[number].clipped for number in tops)  # the group then does it for them
    document = set_layers(document, tops if clipped else (), clipped=False)
    document = _add_group(document, at, parent=top.parent, clipped=clipped)
    return move_layers(document, [document.sheet.numbers[each] for each in ids], document.sheet.numbers[id], 0)


def ungroup_layers(document: Document, chosen: Collection[int]) -> Document:
    """The members of these groups take their places, and stay hidden, locked or faded if the group made them so."""
    groups = [document.sheet.layers[number].id for number in chosen if document.sheet.layers[number].group]
    if not groups:
        raise UserError("select a group to take apart")
    for id in groups:
        group = document.sheet.layers[document.sheet.numbers[id]]
        rest = (layer for layer in document.sheet.layers if layer.id != id)
        document = _restacked(document, [_released(layer, group) if layer.parent == id else layer for layer in rest])
    return document


def outermost(sheet: Sheet, chosen: Collection[int]) -> list[int]:
    """Those of the layers that are in no chosen group, bottom first."""
    return sorted(number for number in set(chosen) if not any(group in chosen for group in sheet.groups_of(number)))


def add_sheet_as_layer(document: Document, other: Document, name: str) -> Document:
    """What `other` shows, on a new top layer. The sheet grows if `other` is the larger."""
    top = len(document.sheet.layers)
    moves = _frame_by_frame(document, other)
    if moves is None:
        moves = [(band, band) for band in bands(other.sheet.rect)]
        document = grow_to_hold(document, other.sheet.rect)
    document = add_layer(document, top, name)
    for source, target in moves:
        document = place_cutout(document, top, cut_out(other, source), target)
    return document


def _frame_by_frame(document: Document, other: Document) -> list[tuple[Rect, Rect]] | None:
    """A sheet of another size with as many frames is laid out differently, so its frames are matched by pivot."""
    if other.sheet.size == document.sheet.size or not 1 < len(other.frames) == len(document.frames):
        return None
    moves = []
    for ours, theirs in zip(document.frames.values(), other.frames.values(), strict=True):
        target = theirs.rect.moved(*shift_between(theirs, ours))
        if target.intersection(ours.rect) != target:
            return None
        moves.append((theirs.rect, target))
    return moves


def _add_group(document: Document, at: int, **fields: Any) -> Document:
    name = f"Group {sum(layer.group for layer in document.sheet.layers) + 1}"
    return _add_blank(document, at, name, group=True, blend=BlendMode.PASS_THROUGH, **fields)


def _add_blank(document: Document, at: int, name: str | None = None, **fields: Any) -> Document:
    sheet = document.sheet
    name = _unused_name(sheet, name or f"Layer {len(sheet.pixel_layers) + 1}")
    layer = Layer(name, sheet.layers[0].plane, id=document.next_layer_id, **fields)
    stacked, value = erased_pixel(_restacked(document, [*sheet.layers[:at], layer, *sheet.layers[at:]]), at)
    return with_plane(stacked, at, Plane.filled(sheet.size, value))


def _restacked(document: Document, layers: Sequence[Layer]) -> Document:
    """A background that is no longer at the bottom becomes a normal layer, or it would still be drawn first."""
    check_layer_count(len(layers))
    stacked = with_layers(
        document, (each.but(background=False) if n and each.background else each for n, each in enumerate(layers))
    )
    if any(sum(1 for _ in stacked.sheet.groups_of(number)) > MAX_GROUP_DEPTH for number in range(len(layers))):
        raise UserError(f"groups can be nested only {MAX_GROUP_DEPTH} deep")
    return follow_layer_paths(document, stacked)


def _released(layer: Layer, group: Layer) -> Layer:
    return layer.but(
        parent=group.parent,
        visible=layer.visible and group.visible,
        locked=layer.locked or group.locked,
        opacity=combined_opacity(layer.opacity, group.opacity),
        clipped=layer.clipped or group.clipped,
    )


def _is_under_clipped(sheet: Sheet, number: int) -> bool:
    above = sheet.layers[sheet.subtree(number).stop :][:1]
    return any(layer.clipped and layer.parent == sheet.layers[number].parent for layer in above)


def _without_silhouette(document: Document, layer: int) -> Document:
    """Clears the mask where only this layer has art, or mask mode would go on drawing its shape."""
    for area in ink_areas(document, layer):
        own = document.sheet.colours_of(plane_of(document, layer).read(area))[..., 3] > 0
        document = store(document, MASK, Region(area, own & ~covered_by_others(document, layer, area)), NO_FIGURE)
    return document


def _unused_name(sheet: Sheet, name: str) -> str:
    return unused_name(name, {layer.name for layer in sheet.layers})
