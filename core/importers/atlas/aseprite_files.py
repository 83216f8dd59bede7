"""Finds the source file of each tag, slice and layer. Aseprite's JSON lists them file after file, with no divider."""

from collections.abc import Sequence
from typing import NamedTuple

from core.importers.atlas.aseprite_names import FrameRun, can_follow, words_of
from core.importers.tags import Tag, check_items

# The cost of each way in which a tag can sit badly in a file. Tags usually cover their file from end to end.
_GAP, _OVERLAP, _PAST_THE_END, _NOT_NAMED, _OUT_OF_ORDER = 1, 2, 4, 8, 50


class AsepriteFile(NamedTuple):
    title: str
    runs: list[FrameRun]


def files_of(runs: Sequence[FrameRun]) -> list[AsepriteFile]:
    """Files from different folders can have one title: the second starts where a run's name comes again."""
    files: list[AsepriteFile] = []
    latest: dict[str, tuple[AsepriteFile, dict[tuple[str, str], int]]] = {}
    for run in runs:
        file, highest = latest.get(run.title, (None, {}))
        if file is None or highest.get((run.layer, run.tag), -1) >= run.numbers[0]:
            file, highest = latest[run.title] = AsepriteFile(run.title, []), {}
            files.append(file)
        file.runs.append(run)
        highest[run.layer, run.tag] = run.numbers[-1]
    return files


def tags_by_file(
    files: list[AsepriteFile], tags: Sequence[Tag], shuffled: bool
) -> list[tuple[AsepriteFile, list[Tag]]]:
    """The files in the order in which they were exported, each with its tags."""
    if len(files) == 1 or not tags:
        return [(file, list(tags)) for file in files]
    groups = _groups(tags, nested=False)
    if not shuffled and [max(tag.last for tag in group) for group in groups] == list(map(_last_frame, files)):
        return list(zip(files, groups, strict=True))
    check_items(len(files) * len(tags), "pairs of a tag and a source file")
    orders = [files, *(_in_order_of_tags(files, _groups(tags, nested)) for nested in (False, True) if shuffled)]
    (_, owners), files = min(((_cheapest(order, tags), order) for order in orders), key=lambda each: each[0][0])
    shares: list[tuple[AsepriteFile, list[Tag]]] = [(file, []) for file in files]
    for tag, owner in zip(tags, owners, strict=True):
        shares[owner][1].append(tag)
    return shares


def owners_of(names: Sequence[str], files: Sequence[AsepriteFile]) -> list[int | None]:
    """The file of each slice or layer, where it can be told: a name that comes again starts the next file's."""
    if len(files) == 1:
        return [0] * len(names)
    owners: list[int | None] = []
    owner, seen = 0, set[str]()
    for name in names:
        if name in seen:
            owner, seen = owner + 1, set()
        seen.add(name)
        owners.append(owner)
    if owner + 1 == len(files):
        return owners
    if len(names) == len(files):
        return list(range(len(files)))
    check_items(len(files) * len(names), "pairs of a name and a source file")
    titles = [words_of(file.title) for file in files]
    return [next((n for n, title in enumerate(titles) if title and title <= w), None) for w in map(words_of, names)]


def _last_frame(file: AsepriteFile) -> int | None:
    """None if its frames are counted within their tags."""
    return None if any(run.tag for run in file.runs) else max(run.numbers[-1] for run in file.runs)


def _cheapest(files: Sequence[AsepriteFile], tags: Sequence[Tag]) -> tuple[float, list[int]]:
    """The lowest cost of dealing the tags out in order, and the file that each then has."""
    lasts, titles = list(map(_last_frame, files)), [words_of(file.title) for file in files]
    exported = [{run.tag for run in file.runs} for file in files]
    any_exported = set[str]().union(*exported)
    costs, trail = [0.0] * len(files), []
    for before, tag in zip((None, *tags), tags, strict=False):
        words = words_of(tag.name)
        named = [tag.name in exported[n] if tag.name in any_exported else bool(title) and title <= words
                 for n, title in enumerate(titles)]  # fmt: skip
        staying = _cost_of_following(tag, before) if before else float("inf")
        leaving, left, any_named = (float("inf") if before else 0.0), 0, any(named)
        sources = []
        for n, last in enumerate(lasts):
            moving, cost = leaving + _GAP * (tag.first > 0), costs[n]
            sources.append(n if cost + staying <= moving else left)
            costs[n] = min(cost + staying, moving) + _NOT_NAMED * (any_named and not named[n])
            costs[n] += 0 if last is None else _PAST_THE_END * ((tag.last > last) + (tag.first > last))
            leaving += _GAP * (last != 0)  # a file of several frames with no tag
            if before and (ending := cost + _GAP * (last not in (None, before.last))) < leaving:
                leaving, left = ending, n
        trail.append(sources)
    untagged = 0
    for n, last in reversed(list(enumerate(lasts))):
        costs[n] += _GAP * (untagged + (last not in (None, tags[-1].last)))
        untagged += last != 0
    owners = [costs.index(min(costs))]
    for sources in reversed(trail[1:]):
        owners.append(sources[owners[-1]])
    return min(costs), owners[::-1]


def _cost_of_following(tag: Tag, before: Tag) -> int:
    if not can_follow(tag, before):
        return _OUT_OF_ORDER
    return _OVERLAP if tag.first <= before.last else _GAP * (tag.first > before.last + 1)


def _groups(tags: Sequence[Tag], nested: bool) -> list[list[Tag]]:
    """The runs of tags that could each be one file's. If they are `nested`, several can start at its first frame."""
    groups: list[list[Tag]] = []
    for tag in tags:
        if not groups or not can_follow(tag, groups[-1][-1]) or not (tag.first or nested):
            groups.append([])
        groups[-1].append(tag)
    return groups


def _in_order_of_tags(files: Sequence[AsepriteFile], groups: Sequence[Sequence[Tag]]) -> list[AsepriteFile]:
    """Recovers the order of sorted files. A group of tags takes the file that it names, or whose length it has."""
    left = {n: (words_of(f.title), {run.tag for run in f.runs}, _last_frame(f)) for n, f in enumerate(files)}
    order = []
    for group in groups[: len(files)]:
        words, names, end = words_of(group[0].name), {tag.name for tag in group}, max(tag.last for tag in group)
        fits = {n: (title <= words, len(held & names), last == end) for n, (title, held, last) in left.items()}
        order.append(max(fits, key=fits.__getitem__))
        del left[order[-1]]
    return [files[n] for n in (*order, *left)]
