"""Merges all about layers but their art: which there are, their order and groups, their settings and their cels'.

Where both sides changed the same setting, the document wins.
"""

from collections.abc import Callable, Collection, Hashable, Iterator
from typing import TypeVar

from core.base.errors import UserError
from core.base.limits import MAX_GROUP_DEPTH, check_layer_count
from core.model.layer import PLAIN_CEL, Cel, Layer
from core.model.sheet import Sheet
from core.model.source import SourceLayer
from core.model.source_digests import setting_defaults, setting_digests
from core.sources.order_merge import merged_order

Part = TypeVar("Part", Layer, Cel)


def merged_stack(
    base: dict[int, SourceLayer], ours: Sheet, theirs: Sheet, kept: Collection[int], blank: Callable[[Layer], Layer]
) -> tuple[Layer, ...]:
    """The layers with the `kept` ids. `blank` gives one of theirs a plane that fits our sheet."""
    check_layer_count(len(kept))
    own, given = ({layer.id: layer for layer in sheet.layers} for sheet in (ours, theirs))
    layers = {id: own[id] if id in own else blank(given[id]) for id in kept}
    parents = {id: layer.parent for id, layer in (given | own).items()}
    for id in given:
        if id in base and id in own and id in kept:
            layers[id] = with_their_settings(base[id].settings, own[id], given[id])
    regrouped = [id for id in given if id in own and id in base and own[id].parent == base[id].parent]
    parents |= dict.fromkeys(regrouped, 0)
    for id in regrouped:  # unless that would put a group inside itself
        parents[id] = next((p for p in (given[id].parent, own[id].parent) if id not in _chain(parents, p)), 0)
    members: dict[int, list[int]] = {}
    for id in kept:
        members.setdefault(next((group for group in _chain(parents, parents[id]) if group in kept), 0), []).append(id)

    def stacked(group: int, depth: int) -> Iterator[Layer]:
        ids = set(members.get(group, ()))
        if ids and depth > MAX_GROUP_DEPTH:
            raise UserError(f"groups can be nested only {MAX_GROUP_DEPTH} deep")
        was = [id for id in base if id in ids and base[id].parent == group]
        here = [id for id in own if id in ids and (id not in given or own[id].parent == group)]
        order = merged_order(was, here, [id for id in given if id in ids], ids)
        for id in order:
            yield layers[id] if layers[id].parent == group else layers[id].but(parent=group)
            yield from stacked(id, depth + 1)

    return tuple(each.but(background=False) if n and each.background else each for n, each in enumerate(stacked(0, 0)))


def with_their_settings(base: dict[str, int], ours: Part, theirs: Part) -> Part:
    """With each of their settings that was not changed here. `base` is `setting_digests` of both, as they were."""
    own = setting_digests(ours)
    untouched = (name for name in setting_defaults(type(ours)) if own.get(name) == base.get(name))
    changes = {name: getattr(theirs, name) for name in untouched if getattr(theirs, name) != getattr(ours, name)}
    return ours.but(**changes) if changes else ours


def with_merged_cels(
    base: SourceLayer, ours: Layer, theirs: Layer, frames: Collection[int], art: Callable[[int], Hashable]
) -> Layer:
    """With the settings and links of the cels in the source's `frames` merged. `art` tells cels apart by their art."""
    cels = dict(ours.cels)
    for id in (ours.cels.keys() | theirs.cels.keys()).intersection(frames):
        cels[id] = with_their_settings(base.cel(id).settings, ours.cel(id), theirs.cel(id))
    sets: dict[Hashable, list[int]] = {}
    for id, leader in _link_leaders(base, ours, theirs, frames).items():
        shared = setting_digests(cels[id].but(z_index=0))
        sets.setdefault((leader, art(id), *shared.items()), []).append(id)  # only cels that are alike stay linked
    linked = [ids for ids in sets.values() if len(ids) > 1]
    if {frozenset(ids) for ids in linked} != {frozenset(ids) for ids in ours.links.values()}:
        links = {id: link for link, ids in enumerate(linked, 1) for id in ids}
        cels = {id: cel.but(link=links.get(id, 0)) for id, cel in cels.items()}
    cels = {id: cel for id, cel in cels.items() if cel != PLAIN_CEL}
    return ours if cels == ours.cels else ours.but(cels=cels)


def _link_leaders(base: SourceLayer, ours: Layer, theirs: Layer, frames: Collection[int]) -> dict[int, int]:
    """One frame of its set for each linked cel. Cels are linked if both sides link them, or if one newly does."""
    given = [[id for id in ids if id in frames] for ids in theirs.links.values()]
    leaders = {id: id for ids in (*ours.links.values(), *given) for id in ids}

    def leader(id: int) -> int:
        while leaders[id] != id:
            leaders[id] = id = leaders[leaders[id]]
        return id

    on_both: dict[tuple[int, int], list[int]] = {}
    for id in leaders:
        if ours.cel(id).link and theirs.cel(id).link:
            on_both.setdefault((ours.cel(id).link, theirs.cel(id).link), []).append(id)
    new = (ids for ids in (*ours.links.values(), *given) if len({base.cel(id).link or -1 - id for id in ids}) > 1)
    for first, *others in (*on_both.values(), *new):
        for id in others:
            leaders[leader(id)] = leader(first)
    return {id: leader(id) for id in leaders}


def _chain(parents: dict[int, int], id: int) -> Iterator[int]:
    """A layer and the groups that hold it."""
    while id:
        yield id
        id = parents.get(id, 0)
