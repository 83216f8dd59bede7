"""Aseprite's tags, slices and cels count the frames of their source file. This finds those among the ones exported."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.base.geometry import Rect
from core.importers.atlas.aseprite_files import AsepriteFile, files_of, owners_of, tags_by_file
from core.importers.atlas.aseprite_names import (
    FrameRun,
    in_default_format,
    of_one_file,
    runs_of,
    source_frames,
    tags_by_name,
)
from core.importers.atlas.descriptor import Descriptor, SourceTimeline
from core.importers.tags import Slice, SliceKey, Tag, check_items


class LayerEvents(NamedTuple):
    name: str
    events: dict[int, str]  # by frame


class AsepriteMeta(NamedTuple):
    tags: list[Tag]
    slices: list[Slice]
    layers: list[LayerEvents]


def add_by_position(descriptor: Descriptor, meta: AsepriteMeta, start: int) -> None:
    """For a list that is one whole timeline. It is the descriptor's entries from `start` on."""
    entries = list(range(start, len(descriptor.entries)))
    _add_files(
        descriptor, meta, [(AsepriteFile("", [FrameRun("", "", "", entries, list(range(len(entries))))]), meta.tags)]
    )


def add_by_name(descriptor: Descriptor, meta: AsepriteMeta, start: int, shuffled: bool, renumbered: bool) -> None:
    """`shuffled`: a tool may have sorted the list. `renumbered`: tags may already allow for frames left out."""
    names, tags = [entry.name for entry in descriptor.entries[start:]], meta.tags
    runs = runs_of(names, tags, {layer.name for layer in meta.layers}, shuffled)
    if renumbered and not any(run.tag or run.layer for run in runs):
        longest = max(len(run.entries) for run in runs)
        if tags and all(tag.last < longest for tag in tags):
            runs = [run._replace(numbers=list(range(len(run.entries)))) for run in runs]
    files = files_of([run._replace(entries=[start + entry for entry in run.entries]) for run in runs])
    if _one_for_each_tag(runs, tags):
        files = files_of([file.runs[0]._replace(tag=tag.name) for file, tag in zip(files, tags, strict=True)])
    elif _count_the_list(tags, names, runs, files):
        return add_by_position(descriptor, meta, start)
    elif len(files) == 1 and not any(run.tag for run in runs):
        files = [_from_its_first_frame(files[0], tags, descriptor.notes)]
    shares = tags_by_file(files, tags, shuffled)
    if tags and any(not held and len(file.runs[0].entries) > 1 for file, held in shares):
        descriptor.notes.append("Only some of its files have tags, and the JSON does not say which: check the tags.")
    return _add_files(descriptor, meta, shares)


def _one_for_each_tag(runs: Sequence[FrameRun], tags: Sequence[Tag]) -> bool:
    """Whether these are split tags whose names hold only a number."""
    alike = len({run[:3] for run in runs}) == 1 and not any(run.numbers[0] or run.tag for run in runs)
    return alike and len(runs) > 1 and [len(run.entries) for run in runs] == [t.last - t.first + 1 for t in tags]


def _count_the_list(
    tags: Sequence[Tag], names: Sequence[str], runs: Sequence[FrameRun], files: Sequence[AsepriteFile]
) -> bool:
    """Whether the tags can only mean places in the list, as they do where the names say nothing or a script made it."""
    if not tags:
        return not in_default_format(names)
    last = max(tag.last for tag in tags)
    if last >= len(names) or not of_one_file(tags):
        return False
    if any(run.tag for run in runs):
        inside = _within_their_tags([run._replace(numbers=run.entries) for run in runs], tags)
        return inside and len(set(names)) < len(names) and len({run.title for run in runs}) == 1
    if len(files) == 1:
        return False
    return last >= max(max(len(run.numbers), run.numbers[-1] + 1) for run in runs) or (
        last == len(names) - 1 and not any(run.layer for run in runs)
    )


def _from_its_first_frame(file: AsepriteFile, tags: Sequence[Tag], notes: list[str]) -> AsepriteFile:
    """One tag or a range of frames is numbered from 0, and nothing says where it began."""
    count, wanted = max(run.numbers[-1] for run in file.runs) + 1, max((tag.last + 1 for tag in tags), default=0)
    if wanted <= count:
        return file
    fitting = [tag for tag in tags if tag.last - tag.first + 1 == count]
    taken = f'the tag "{fitting[0].name[:80]}"' if len(fitting) == 1 else "the first ones"
    notes.append(
        f"Its tags count {wanted:,} frames, but only {count:,} were exported and the JSON does not say which. "
        f"They were taken as {taken}; export all frames, or with Split Tags, to be sure."
    )
    return (
        AsepriteFile(file.title, [run._replace(tag=fitting[0].name) for run in file.runs])
        if len(fitting) == 1
        else file
    )


def _add_files(descriptor: Descriptor, meta: AsepriteMeta, shares: Sequence[tuple[AsepriteFile, list[Tag]]]) -> None:
    files = [file for file, _ in shares]
    clashes = Counter(name for _, tags in shares for name in {tag.name for tag in tags})
    placed = [list(_numbered_as_in_the_source(file.runs, tags)) for file, tags in shares]
    for (file, tags), runs in zip(shares, placed, strict=True):
        layers: dict[str, list[FrameRun]] = {}
        for run in runs:
            layers.setdefault(run.layer, []).append(run)
        check_items(len(layers) * len(tags), "animations")
        for layer, own in layers.items():
            timeline = _timeline(own, tags)
            for index, tag in enumerate(timeline.tags):
                name = f"{file.title}/{tag.name}" if clashes[tag.name] > 1 and file.title else tag.name
                timeline.tags[index] = tag._replace(name=f"{name} ({layer})" if len(layers) > 1 else name)
            descriptor.timelines.append(timeline)
    slices = list(zip(meta.slices, owners_of([each.name for each in meta.slices], files), strict=True))
    cels = list(zip(meta.layers, owners_of([each.name for each in meta.layers], files), strict=True))
    check_items(sum(len(placed[n]) * (len(each.keys) + 1) for each, n in slices if n is not None), "slice keys")
    check_items(sum(len(placed[n]) * len(each.events) for each, n in cels if n is not None), "events")
    descriptor.slices += [_slice(each, run) for each, n in slices if n is not None for run in placed[n]]
    for each, owner in cels:
        for run in placed[owner] if owner is not None and each.events else ():
            if run.layer in ("", each.name):
                held = zip(run.entries, run.numbers, strict=True)
                descriptor.events |= {entry: each.events[frame] for entry, frame in held if frame in each.events}
    if any(n is None for _, n in slices) or any(n is None and each.events for each, n in cels):
        descriptor.notes.append("Some slices or events were left out: the JSON does not say which file they are from.")


def _numbered_as_in_the_source(runs: Sequence[FrameRun], tags: Sequence[Tag]) -> Iterator[FrameRun]:
    by_name, already = tags_by_name(tags), _within_their_tags(runs, tags)
    for run in runs:
        if not run.tag or already:
            yield run
        elif frames := next(filter(None, (source_frames(run, tag) for tag in by_name.get(run.tag, ()))), None):
            yield run._replace(numbers=frames)


def _within_their_tags(runs: Sequence[FrameRun], tags: Sequence[Tag]) -> bool:
    by_name = tags_by_name(tags)
    return all(
        any(tag.first <= run.numbers[0] and run.numbers[-1] <= tag.last for tag in by_name.get(run.tag, ()))
        for run in runs
        if run.tag
    )


def _timeline(runs: Sequence[FrameRun], tags: Sequence[Tag]) -> SourceTimeline:
    """With split tags, a frame is exported once for each tag that has it, and each tag plays its own."""
    entry_of: dict[int, int] = {}
    own: dict[str, dict[int, int]] = {}
    for run in runs:
        for entry, frame in zip(run.entries, run.numbers, strict=True):
            own.setdefault(run.tag, {})[entry_of.setdefault(frame, entry)] = entry
    frames = sorted(entry_of)
    timeline = SourceTimeline([entry_of[frame] for frame in frames], [], [])
    for tag in tags:
        first, stop = bisect_left(frames, tag.first), bisect_right(frames, tag.last)
        if first < stop and ("" in own or tag.name in own or stop - first > tag.last - tag.first):
            timeline.tags.append(tag._replace(first=first, last=stop - 1))
            timeline.copies.append(own.get(tag.name, {}))
    return timeline


def _slice(source: Slice, run: FrameRun) -> Slice:
    """Its keys by entry, for this run alone."""
    keys = {bisect_left(run.numbers, key.frame): key for key in sorted(source.keys, key=lambda key: key.frame)}
    keys.pop(len(run.entries), None)
    hidden = SliceKey(0, Rect(0, 0, 0, 0))
    if run.entries == list(range(run.entries[0], run.entries[-1] + 1)):
        at = {run.entries[place]: key for place, key in keys.items()} | {run.entries[-1] + 1: hidden}
    else:  # sorted by name, so other entries lie between these
        at, key = dict.fromkeys((entry + 1 for entry in run.entries), hidden), hidden
        for place, entry in enumerate(run.entries):
            at[entry] = key = keys.get(place, key)
    return Slice(source.name, [key._replace(frame=entry) for entry, key in at.items()])
