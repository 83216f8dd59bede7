"""Decides which layers of different files are one layer of the document."""

from collections.abc import Collection, Sequence

from core.model.layer import Layer
from core.model.sheet import Sheet

_LOOKS = "name", "group", "visible", "opacity", "blend", "reference", "effects", "clipped"


def joined_ids(stack: Sequence[Layer], sheet: Sheet, taken: Collection[int] = ()) -> dict[int, int]:
    """The id in `stack` of each of the sheet's layers that can share one: by path, if no frame would look different.

    A z-index and a clipping layer depend on their neighbours, so a file that has either shares nothing.
    """
    if any(layer.clipped or any(cel.z_index for cel in layer.cels.values()) for layer in sheet.layers):
        return {}
    ids: dict[int, int] = {0: 0}
    start = 0  # only layers above the last that was joined will do, or the order would change
    for layer in sheet.layers:
        for number, other in enumerate(stack[start:], start):
            alike = all(getattr(layer, name) == getattr(other, name) for name in _LOOKS)
            if alike and other.parent == ids.get(layer.parent) and other.id not in taken:
                ids[layer.id], start = other.id, number + 1
                break
    del ids[0]
    return ids


def with_layers_joined(stack: list[Layer], sheet: Sheet) -> dict[int, int]:
    """Adds to `stack` those of the sheet's layers that share none of it, and gives the id there of every one."""
    ids, place = joined_ids(stack, sheet), None
    lowest = next((number for number, layer in enumerate(stack) if layer.id in ids.values()), len(stack))
    for layer in sheet.layers:
        if layer.id not in ids:
            ids[layer.id], parent = len(stack) + 1, ids.get(layer.parent, 0)
            place = lowest if place is None else place
            while place < len(stack) and _lies_deeper(stack, stack[place], parent):
                place += 1
            stack.insert(place, layer.but(id=ids[layer.id], parent=parent, cels={}, background=False))
        place = next(number for number, other in enumerate(stack) if other.id == ids[layer.id]) + 1
    return ids


def _lies_deeper(stack: Sequence[Layer], layer: Layer, group: int) -> bool:
    """Whether a layer is in a group that is itself somewhere in `group`."""
    parents, above = {each.id: each.parent for each in stack}, layer.parent
    while above and parents[above] != group:
        above = parents[above]
    return bool(above)
