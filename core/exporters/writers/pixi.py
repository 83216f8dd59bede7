"""A PixiJS spritesheet whose animations play right in an `AnimatedSprite` that is left at its defaults.

That takes its anchor from its first texture, so the frames share a canvas; and it shows a texture for a sixtieth of a
second, so each is listed for as many sixtieths as it lasts.
"""

from fractions import Fraction

from core.base.errors import UserError
from core.base.names import unique_names
from core.exporters.frames.frame_list import FrameList, animation_names, moving_entries, printable, wanted_names
from core.exporters.job.file_names import page_path
from core.exporters.output import Output
from core.exporters.pages.layout import Atlas
from core.exporters.writers.json_records import frame_records, frames_by_name, json_files, meta_record
from core.model.document import Document
from core.model.export_job import ExportJob

_TICKS_A_SECOND = 60
_MOST_HOURS = 5


def describe(document: Document, job: ExportJob, atlas: Atlas) -> Output:
    frame_list = atlas.frame_list
    atlas = atlas._replace(regions=atlas.aligned(moving_entries(document, frame_list)))
    names, records = _names(document, job, frame_list), frame_records(document, job, atlas)
    runs, trees = _ticks(frame_list), {}
    pages = {name: {atlas.regions[entry].page for entry in run} for name, run in runs.items()}
    for number, entries in enumerate(atlas.entries_by_page()):
        listed = [name for name in runs if number == 0 or pages[name] == {number}]  # the first is what a game loads
        trees[page_path(job.output, number)] = {
            "frames": frames_by_name([names[entry] for entry in entries], [records[entry] for entry in entries]),
            "animations": {name: [names[entry] for entry in runs[name]] for name in listed},
            "meta": meta_record(document, job, atlas, entries, number),
        }
    notes = []
    if len(trees) > 1:
        notes.append("It has several pages, so play it with AnimatedSprite.fromFrames(sheet.data.animations[name]).")
    if ending := [tag.animation.name for tag in frame_list.tags if tag.animation.repeat]:
        notes.append(f"PixiJS loops every animation: set loop to false for those that end, such as '{ending[0]}'.")
    return json_files(trees, *notes)


def _names(document: Document, job: ExportJob, frame_list: FrameList) -> list[str]:
    """PixiJS keeps the frames of all atlases in one cache, so automatic names start with this one's."""
    wanted, stem = wanted_names(document, frame_list, job.names), printable(job.output.stem)
    if job.names is None:
        moving = moving_entries(document, frame_list)
        own = (document.frames[step.frame].name for step in frame_list.entries)
        still = {entry for entry, name in enumerate(own) if name and entry not in moving}
        wanted = [name if entry in still else f"{stem}/{name}" for entry, name in enumerate(wanted)]
    return unique_names(wanted, "-")


def _ticks(frame_list: FrameList) -> dict[str, list[int]]:
    """By animation, the entry that each tick shows. A step ends on the tick nearest to its true end."""
    runs, total = {}, Fraction(0)
    for name, tag in zip(animation_names(frame_list), frame_list.tags, strict=True):
        entries, time, run = tag.written_out()[0], Fraction(0), list[int]()
        for entry in entries:
            time += frame_list.entries[entry].duration
            if total + time > _MOST_HOURS * 3600:
                raise UserError(f"these animations last over {_MOST_HOURS} hours, too long to list for PixiJS")
            run += [entry] * (round(time * _TICKS_A_SECOND) - len(run))
        runs[name], total = run or entries[:1], total + time
    return runs
