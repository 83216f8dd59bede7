"""Reads the names of the frames in Aseprite's JSON: which file, layer, tag and frame number each one has."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from core.importers.tags import Tag, without_suffix

_LAYER = re.compile(r"(.*?) \((.*\D.*)\)", re.DOTALL)  # "hero (2)" is a copy of a file
_NUMBER_FIRST = re.compile(r"^(\d+)(.*)", re.DOTALL)
_SEPARATORS = " _-./\\:#()"


class FrameRun(NamedTuple):
    """Entries that follow each other, have one name and count upwards."""

    title: str  # of the source file; for a custom name format, whatever else the name holds
    layer: str
    tag: str
    entries: list[int]
    numbers: list[int]  # counted from 0, or from the start of the tag


def in_default_format(names: Iterable[str]) -> bool:
    """That is "{title} ({layer}) #{tag} {frame}.{extension}", less the parts that an export has no use for."""
    return all(without_suffix(name) != name.strip() for name in names)


def of_aseprite_files(names: Iterable[str]) -> bool:
    return all(name.lower().endswith((".ase", ".aseprite")) for name in names)


def may_be_shuffled(names: Sequence[str]) -> bool:
    """For the keys of a hash: whether they are sorted as text, or are in an order that Aseprite never writes."""
    if len(set(names)) < len(names):
        return False
    if list(names) in (sorted(names), sorted(names, key=str.lower)):
        return True
    parts = [_label_and_number(name, ()) for name in names] if of_aseprite_files(names) else []
    backwards = any(a == b and (later or 0) < (earlier or 0) for (a, earlier), (b, later) in pairwise(parts))
    labels = [label for label, _ in groupby(label for label, _ in parts)]
    return backwards or len(set(labels)) < len(labels)


def runs_of(names: Sequence[str], tags: Sequence[Tag], layers: Collection[str], shuffled: bool) -> list[FrameRun]:
    """If they may be `shuffled`, the entries of one name are put in the order of their numbers."""
    default, lone = in_default_format(names), {tag.name for tag in tags if tag.first == tag.last}
    if all(map(_NUMBER_FIRST.match, names)) and not any(without_suffix(name)[-1].isdigit() for name in names):
        names = [_NUMBER_FIRST.sub(r"\2 \1", without_suffix(name)) for name in names]
    parts = [_label_and_number(name, lone) for name in names]
    order = list(range(len(names)))
    if shuffled:
        firsts = {label: place for place, label in enumerate(dict.fromkeys(label for label, _ in parts))}
        order.sort(key=lambda entry: (firsts[parts[entry][0]], parts[entry][1] or 0))
    runs: list[FrameRun] = []
    for entry in order:
        label, number = parts[entry]
        if not runs or runs[-1].title != label or (number is not None and number <= runs[-1].numbers[-1]):
            runs.append(FrameRun(label, "", "", [], []))
        runs[-1].numbers.append(len(runs[-1].entries) if number is None else number)
        runs[-1].entries.append(entry)
    runs = _with_layers(_with_tags(runs, tags), layers, default, tags)
    base = _first_number(runs, tags, default)
    return [run._replace(title=run.title.strip(_SEPARATORS), numbers=[n - base for n in run.numbers]) for run in runs]


def source_frames(run: FrameRun, tag: Tag) -> list[int] | None:
    """The run's frames in the source file, if it can be that tag's. Names count from the tag's start, or from 0."""
    if run.numbers[-1] <= tag.last - tag.first:
        return [tag.first + number for number in run.numbers]
    return run.numbers if tag.first <= run.numbers[0] and run.numbers[-1] <= tag.last else None


def tags_by_name(tags: Iterable[Tag]) -> dict[str, list[Tag]]:
    """Even one file can have several of a name."""
    by_name: dict[str, list[Tag]] = {}
    for tag in tags:
        by_name.setdefault(tag.name, []).append(tag)
    return by_name


def of_one_file(tags: Sequence[Tag]) -> bool:
    return all(map(can_follow, tags[1:], tags))


def can_follow(tag: Tag, before: Tag) -> bool:
    """A file lists its tags by where they start, the longer first."""
    return (tag.first, -tag.last) >= (before.first, -before.last) and tag[:3] != before[:3]


def words_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", text))


def _label_and_number(name: str, lone_tags: Collection[str]) -> tuple[str, int | None]:
    bare = without_suffix(name)
    label = bare.rstrip("0123456789")
    if label == bare or (" #" in bare and bare.rpartition(" #")[2] in lone_tags):  # one frame gets no number
        return bare, None
    return label.removesuffix(" "), int(bare[len(label) :][-9:])


def _with_tags(runs: list[FrameRun], tags: Sequence[Tag]) -> list[FrameRun]:
    by_name = tags_by_name(tags)
    by_words = {words_of(name): name for name in by_name}  # for --tagname-format "{title}_{tag}"

    def marked(run: FrameRun) -> FrameRun:
        title, mark, name = run.title.rpartition(" #")
        found = name if name in by_name else by_words.get(words_of(f"{title.partition(' (')[0]} {name}"))
        return run._replace(title=title, tag=found) if mark and found else run

    split = list(map(marked, runs))
    if any(run.tag for run in split):
        return split
    pattern = _any_of(by_name)
    split = [run._replace(title=rest, tag=name) for run in runs for rest, name in [_taken_out(run.title, pattern)]]
    named = [(run, by_name[run.tag]) for run in split if run.tag]
    # A file called after its first tag reads the same either way, and a title may hold a tag's name by chance.
    if any(all(tag.first for tag in fitting) for _, fitting in named):
        for base in (0, 1):
            counted = ((run._replace(numbers=[n - base for n in run.numbers]), fitting) for run, fitting in named)
            if all(run.numbers[0] >= 0 and any(source_frames(run, tag) for tag in each) for run, each in counted):
                return split
    return runs


def _with_layers(runs: list[FrameRun], layers: Collection[str], default: bool, tags: Sequence[Tag]) -> list[FrameRun]:
    pattern = _any_of(layers if of_one_file(tags) and len(runs) > 1 else ())

    def split(run: FrameRun) -> FrameRun:
        match = _LAYER.fullmatch(run.title[:1000]) if default else None
        if match and (not layers or match[2] in layers):
            return run._replace(title=match[1], layer=match[2])
        title, layer = _taken_out(run.title, pattern)
        return run._replace(title=title, layer=layer)

    return list(map(split, runs))


def _first_number(runs: Sequence[FrameRun], tags: Sequence[Tag], default: bool) -> int:
    """What stands for frame 0. A format can count from 1, but a missing 0 can also be an empty frame left out."""
    lowest, highest = min(run.numbers[0] for run in runs), max(run.numbers[-1] for run in runs)
    last = max((tag.last for tag in tags), default=highest)
    if any(run.tag for run in runs):
        by_name = tags_by_name(tags)
        past = any(run.tag and not any(source_frames(run, tag) for tag in by_name[run.tag]) for run in runs)
        return min(lowest, 1) if past or not default else 0
    if default:
        return int(lowest == 1 and last == highest - 1 and all(len(run.numbers) == run.numbers[-1] for run in runs))
    return lowest if last < highest else 0


def _any_of(names: Iterable[str]) -> re.Pattern[str] | None:
    choices = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True)))
    return re.compile(rf"(?<![^\W_])(?:{choices})(?![^\W_])") if choices else None


def _taken_out(label: str, pattern: re.Pattern[str] | None) -> tuple[str, str]:
    """The label without the last of the pattern's names in it, and that name."""
    found = list(pattern.finditer(label)) if pattern else []
    return (label[: found[-1].start()] + label[found[-1].end() :], found[-1][0]) if found else (label, "")
