"""Recognises a source's layers and frames after another program has changed it. Files give them no lasting ids."""

from collections import Counter, deque
from collections.abc import Hashable, Iterable, Mapping
from itertools import count

from core.model.source import LOOSE, Source, SourceLayer

Ids = dict[int, int]  # the earlier id, by the new one
Marks = Mapping[int, Hashable]
Layers = dict[int, SourceLayer]


def match_layers(was: Layers, now: Layers, by_index: bool) -> Ids:
    """By art and name together, then by either alone, by what a group holds, and last by place."""
    sides, ids = (was, now), Ids()
    arts = [{id: frozenset(_arts(layer, by_index).values()) for id, layer in side.items()} for side in sides]
    paths = [_paths(side) for side in sides]
    _pair(ids, ({id: (path[id], art[id]) for id in art} for path, art in zip(paths, arts, strict=True)))
    _pair(ids, ({id: art for id, art in side.items() if art} for side in arts), only_unique=True)
    _pair(ids, paths, only_unique=True)
    holders = {art: id for id in was.keys() - ids.values() for art in arts[0][id]}
    _elect(ids, ((id, holders[art]) for id, own in arts[1].items() for art in own if art in holders))
    _pair(ids, paths)
    _pair(ids, ({id: (layer.name, layer.group) for id, layer in side.items()} for side in sides), only_unique=True)
    for id in reversed(now):  # members come after their groups
        if id in ids and now[id].parent and was[ids[id]].parent:
            _elect(ids, [(now[id].parent, was[ids[id]].parent)])
    old, new = _predecessors(was, now, ids)
    _pair(ids, ({id: (old[id], was[id].group) for id in old}, {id: (new[id], now[id].group) for id in new}))
    return ids


def match_frames(was: Source, now: Source, layers: Ids, by_index: bool, known: Ids | None = None) -> Ids:
    """By all their cels, then by name, by some of their cels, and last by the frame that they follow."""
    assert was.layers is not None and now.layers is not None
    sides, ids = (was, now), dict(known or {})
    names = [{id: frame.name for id, frame in side.frames.items() if frame.name} for side in sides]
    if not ids and len(names[0]) == len(was.frames) == len(now.frames) and [*names[0].values()] == [*names[1].values()]:
        return dict(zip(now.frames, was.frames, strict=True))
    cels = [(_arts(was.layers[old], by_index), _arts(now.layers[new], by_index)) for new, old in layers.items()]
    arts = [{id: tuple(pair[n].get(id) for pair in cels) for id in side.frames} for n, side in enumerate(sides)]
    if len(was.frames) == len(now.frames):
        _pair(ids, ({id: (number, side[id]) for number, id in enumerate(side)} for side in arts))
    _pair(ids, ({id: art for id, art in side.items() if any(art)} for side in arts), only_unique=True)
    _pair(ids, names)
    ballots: list[tuple[int, int]] = []
    for old_arts, new_arts in cels:
        _pair(found := Ids(), (old_arts, new_arts), only_unique=True)
        ballots += found.items()
    numbered = set(zip(now.frames, was.frames, strict=False))
    _elect(ids, sorted(ballots, key=lambda pair: pair not in numbered))
    tags = [{step.frame: animation.name for animation in side.animations for step in animation.steps} for side in sides]
    for marks, anywhere in ((arts, False), (arts, True), (tags, False), ([{}, {}], False)):
        after = _predecessors(was.frames, now.frames, ids)
        _pair(ids, ({id: (anywhere or after[n][id], marks[n].get(id)) for id in after[n]} for n in (0, 1)))
    return ids


def with_new_ids(ids: Ids, all_ids: Iterable[int], first_unused: int) -> Ids:
    unused = count(first_unused)
    return {id: ids[id] if id in ids else next(unused) for id in all_ids}


def renumbered(source: Source, frames: Ids, layers: Ids | None = None) -> Source:
    """A record with other ids. Frames and layers that are not mentioned keep theirs."""
    own = layers or {}
    return source.but(
        frames={frames[id]: frame.but(id=frames[id]) for id, frame in source.frames.items()},
        animations=tuple(a.but(steps=tuple(s.but(frame=frames[s.frame]) for s in a.steps)) for a in source.animations),
        layers={
            own.get(id, id): layer.but(
                parent=own.get(layer.parent, layer.parent),
                cels={frames.get(frame, frame): cel for frame, cel in layer.cels.items()},
            )
            for id, layer in (source.layers or {}).items()
        },
    )


def _arts(layer: SourceLayer, by_index: bool) -> dict[int, int]:
    return {id: cel.art[by_index] for id, cel in layer.cels.items() if id != LOOSE and cel.art[by_index]}


def _paths(layers: Layers) -> dict[int, tuple[str, bool]]:
    """Format 1 had no groups, and gave a layer its path for a name, so such a layer is found too."""
    paths: dict[int, tuple[str, bool]] = {}
    for id, layer in layers.items():
        paths[id] = f"{paths[layer.parent][0]}/{layer.name}" if layer.parent in paths else layer.name, layer.group
    return paths


def _pair(ids: Ids, marks: Iterable[Marks], only_unique: bool = False) -> None:
    """Pairs off, in order, those not yet paired that have the same mark. `marks` has the earlier ones, then the new."""
    was, now = marks
    taken, waiting = set(ids.values()), dict[Hashable, deque[int]]()
    for id, mark in was.items():
        if id not in taken:
            waiting.setdefault(mark, deque()).append(id)
    rivals = Counter(mark for id, mark in now.items() if id not in ids)
    for id, mark in now.items():
        if id not in ids and waiting.get(mark) and not (only_unique and len(waiting[mark]) + rivals[mark] > 2):
            ids[id] = waiting[mark].popleft()


def _elect(ids: Ids, ballots: Iterable[tuple[int, int]]) -> None:
    """Pairs those not yet paired, the most often proposed first."""
    taken = set(ids.values())
    for (new, old), _ in Counter(ballots).most_common():
        if new not in ids and old not in taken:
            ids[new] = old
            taken.add(old)


def _predecessors(was: Iterable[int], now: Iterable[int], ids: Ids) -> list[dict[int, int | None]]:
    """For each side: the earlier id of the last paired item before each that is not paired."""
    sides: list[dict[int, int | None]] = [{}, {}]
    for found, order, paired in zip(sides, (was, now), ({id: id for id in ids.values()}, ids), strict=True):
        last = None
        for id in order:
            if id in paired:
                last = paired[id]
            else:
                found[id] = last
    return sides
