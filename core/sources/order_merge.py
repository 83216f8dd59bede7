"""Merges two reorderings of one list of ids."""

from collections.abc import Collection
from difflib import SequenceMatcher


def merged_order(base: list[int], ours: list[int], theirs: list[int], kept: Collection[int]) -> list[int]:
    """`kept` in their order, except that what was moved or added here follows the same item as it does here."""
    stayed = set(base)
    was, now = ([id for id in one if id in other] for one, other in ((base, set(ours)), (ours, stayed)))
    if was != now:
        blocks = SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks()
        stayed -= set(now).difference(id for start, _, count in blocks for id in was[start : start + count])
    moved = {id for id in ours if id not in stayed} | (set(ours) - set(theirs))
    followers: dict[int | None, list[int]] = {}
    leader = None
    for id in ours:
        if id in moved:
            followers.setdefault(leader, []).append(id)
        else:
            leader = id
    rest = (each for id in theirs if id not in moved for each in (id, *followers.get(id, ())))
    return [id for id in (*followers.get(None, ()), *rest) if id in kept]
