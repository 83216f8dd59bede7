"""The frames that a sheet or an atlas lists, in order, and the run of them that each animation plays."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from core.base.names import unique_names
from core.exporters.job.options import format_of, layout_of
from core.exporters.job.selection import as_cycles, check_has_frames, chosen_animations, played_steps
from core.importers.registry import Family, Format, Holds
from core.importers.tags import stem_and_number
from core.model.animation import DEFAULT_DURATION, Animation, Step
from core.model.document import Document
from core.model.export_job import ExportJob, ExportLayout, Naming
from core.timing.tag_playback import TagSpan, has_active_inner_tag

_MOST_WRITTEN_OUT = 2_000  # steps of one animation
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class ListedAnimation(NamedTuple):
    animation: Animation
    span: range  # of the list's entries

    def cycle(self) -> list[int]:
        """The entries in the order in which one cycle shows them, for a list that keeps directions."""
        return [self.span[step] for step in self.animation.timing.order.tolist()]

    def written_out(self) -> tuple[list[int], int]:
        """The entries from its start to its end, and the times to play them: 1, unless that is very long or endless."""
        cycle, repeat = self.cycle(), self.animation.repeat
        if not 0 < len(cycle) * repeat <= max(_MOST_WRITTEN_OUT, len(cycle)):
            return cycle, repeat
        return cycle * repeat + cycle[:1] * self.animation.timing.returns_to_start, 1


class FrameList(NamedTuple):
    entries: list[Step]  # a frame, with the flips and the offset that are to be built into it
    tags: list[ListedAnimation]

    def unflipped(self) -> "FrameList":
        return FrameList([step.but(flip_x=False, flip_y=False) for step in self.entries], self.tags)

    def milliseconds(self) -> list[int]:
        """Rounding is carried through each animation, so that its length holds."""
        lengths = [max(1, round(step.duration * 1000)) for step in self.entries]
        for _, span in self.tags:
            lengths[span.start : span.stop] = carried_milliseconds(self.entries[n].duration for n in span)
        return lengths


def printable(text: str) -> str:
    """One line that UTF-8 and XML can hold."""
    return _UNPRINTABLE.sub(" ", text).strip()


def carried_milliseconds(durations: Iterable[Fraction]) -> list[int]:
    lengths, time, given = [], Fraction(0), 0
    for duration in durations:
        time += duration
        lengths.append(max(1, round(time * 1000) - given))
        given += lengths[-1]
    return lengths


def list_frames(document: Document, job: ExportJob) -> FrameList:
    """For a sheet or an atlas. Frames keep the document's numbers if the format and the animations allow it."""
    format, layout = format_of(job), layout_of(job)
    if unrolls_directions(format):
        return frames_as_played(document, job)
    if format.family is Family.SHEET and layout is ExportLayout.SHEET:
        return FrameList([], [])
    whole = not job.animations and layout not in (ExportLayout.ROWS, ExportLayout.COLUMNS)
    return (_in_frame_order(document, job) if whole else None) or _step_by_step(document, job, played=False)


def unrolls_directions(format: Format) -> bool:
    """Whether it is an atlas that must list a reversed or ping-pong animation in the order in which it is seen."""
    return format.family is Family.ATLAS and Holds.DIRECTIONS not in format.holds


def frames_as_played(document: Document, job: ExportJob) -> FrameList:
    """Each animation's frames, in the order in which they are seen."""
    return _step_by_step(document, job, played=True)


def animation_names(frame_list: FrameList, clean: Callable[[str], str] = printable) -> list[str]:
    return unique_names((clean(tag.animation.name) or "animation" for tag in frame_list.tags), "-")


def entry_names(document: Document, frame_list: FrameList, naming: Naming | None) -> list[str]:
    return unique_names(wanted_names(document, frame_list, naming), "-")


def wanted_names(
    document: Document, frame_list: FrameList, naming: Naming | None, clean: Callable[[str], str] = printable
) -> list[str]:
    """A name for each entry, perhaps repeated. With no `naming`, frames keep names that spell out their animation."""
    if naming is Naming.NUMBER:
        return [str(number) for number in range(len(frame_list.entries))]
    own = [clean(document.frames[step.frame].name) for step in frame_list.entries]
    names, digits = list(own), max(4, len(str(len(own))))  # engines sort these names as text
    stems = animation_names(frame_list, clean)
    for stem, (_, span) in zip(stems, frame_list.tags, strict=True):
        keep = naming is Naming.OWN or (naming is None and _spell_out(own[span.start : span.stop], stem))
        for position, entry in enumerate(span):
            names[entry] = own[entry] if keep and own[entry] else f"{stem}_{position:0{digits}}"
    names = [name or f"frame_{number:0{digits}}" for number, name in enumerate(names)]
    if naming is not Naming.OWN:  # walk_3, taken out of "walk", would still be played with it
        taken, played = set(stems), {entry for _, span in frame_list.tags for entry in span}
        for entry, name in enumerate(names):
            if entry not in played and taken & {name, stem_and_number(name)[0]}:
                names[entry] = f"unused_{name}"
    return names


def moving_entries(document: Document, frame_list: FrameList) -> set[int]:
    """The entries that are animated. A lone frame whose animation is named after it is a still sprite."""
    return {
        entry
        for animation, span in frame_list.tags
        for entry in span
        if len(span) > 1
        or stem_and_number(document.frames[frame_list.entries[entry].frame].name) != stem_and_number(animation.name)
    }


def _spell_out(names: Sequence[str], animation: str) -> bool:
    """Engines find an animation's frames by how their names start, and sort them: some by number, some as text."""
    numbers = [stem_and_number(name)[1] or 0 for name in names]
    in_order = numbers == sorted(set(numbers)) and list(names) == sorted(names, key=str.lower)
    return in_order and all(name.startswith(animation) for name in names)


def _step_by_step(document: Document, job: ExportJob, played: bool) -> FrameList:
    check_has_frames(document)
    frame_list = FrameList([], [])
    for chosen in chosen_animations(document, job):
        start, animation = len(frame_list.entries), as_cycles(chosen) if played else chosen
        frame_list.entries.extend(played_steps(animation) if played else animation.steps)
        frame_list.tags.append(ListedAnimation(animation, range(start, len(frame_list.entries))))
    if not job.animations:
        used = {step.frame for step in frame_list.entries}
        frame_list.entries.extend(Step(id, DEFAULT_DURATION) for id in document.frames if id not in used)
    return frame_list


def _in_frame_order(document: Document, job: ExportJob) -> FrameList | None:
    check_has_frames(document)
    numbers = {id: number for number, id in enumerate(document.frames)}
    shown: dict[int, Step] = {}
    tags = []
    for animation in chosen_animations(document, job):
        start = numbers[animation.steps[0].frame]
        for number, step in enumerate(animation.steps, start):
            if numbers[step.frame] != number or shown.setdefault(step.frame, step) != step:
                return None
        tags.append(ListedAnimation(animation, range(start, start + len(animation.steps))))
    if has_active_inner_tag([TagSpan(span, each.direction, each.repeat) for each, span in tags]):
        return None
    return FrameList([shown.get(id) or Step(id, DEFAULT_DURATION) for id in document.frames], tags)
